//! `contest stress`.

use crate::compile::Mode;
use crate::hazards::{self, CheckedBuild};
use crate::print::{self, Progress};
use crate::single_file::Compiler;
use crate::test_source::TestSource;
use crate::workspace::{self, Workspace};
use crate::{cli, files, overwrite, trial};
use anyhow::{Context, Result, bail};
use contest_judge::{Judge, Limit, Report, Setup, Verdict};
use contest_jury::protocol::Reply;
use contest_jury::{Attempt, shrink};
use contest_problem::{Expected, Problem, excerpt, read_text};
use std::collections::hash_map::{Entry, HashMap};
use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};

const RUNS: u64 = 1000;
/// How long the search takes at most without `--runs`, and how long shrinking does.
const SEARCH_TIME: Duration = Duration::from_secs(120);
const SHRINK_TIME: Duration = Duration::from_secs(30);
/// How long the search goes on after a failure that cannot shrink, and for how many runs at most.
const FURTHER_TIME: Duration = Duration::from_secs(5);
const FURTHER_RUNS: u64 = 200;

struct Failure {
    test: Reply,
    report: Report,
}

struct Session<'s> {
    judge: Judge<'s>,
    setup: Setup,
    checked: Option<CheckedBuild<'s>>,
    source: TestSource<'s>,
    scratch: &'s Path,
    progress: Progress,
}

pub fn stress(manifest: Option<&Path>, arguments: &cli::Stress) -> Result<ExitCode> {
    let workspace = Workspace::open(manifest)?;
    let (package, problem) = trial::select(&workspace, &arguments.subject)?;
    arguments.output.iter().try_for_each(|path| overwrite::check(&workspace, path))?;
    let subject = &arguments.subject;
    let mut judge = trial::judge(package, &problem, trial::program(package, &problem, subject)?)?;
    let scratch = files::scratch()?;
    let compiler = Compiler {
        package,
        problem: &problem,
        solution: workspace::binary(package, subject.program.bin.as_deref()).ok(),
        target_dir: workspace.metadata.target_directory.as_std_path(),
    };
    let source = TestSource::new(arguments, &compiler, scratch.path())?;
    let setup;
    (judge.limits, setup) = hazards::conditions(subject.program.mode(), judge.limits);
    let mut checked = None;
    if subject.cmd.is_none() && subject.program.mode() == Mode::Release {
        checked = Some(CheckedBuild::new(
            package,
            workspace::binary(package, subject.program.bin.as_deref())?,
            &problem,
            judge.jury.clone(),
        )?);
    }
    let mut session = Session { judge, setup, checked, source, scratch: scratch.path(), progress: Progress::new() };

    let seed = arguments.seed.unwrap_or_else(|| fastrand::u64(..1_000_000));
    let failure = match session.search(seed, arguments.runs.map(u64::from))? {
        Ok(summary) => {
            drop(session);
            print::result(format_args!("no failure with seed {seed} in {summary}"));
            return Ok(ExitCode::SUCCESS);
        }
        Err(failure) if session.source.can_shrink() => session.shrink(failure)?,
        Err(failure) => failure,
    };
    let checked = session.checked.take();
    drop(session);

    let Failure { test, report } = &failure;
    let case = test.write_case(scratch.path())?;
    let expected = if let Expected::Answer(path) = &case.expected { excerpt(path)? } else { String::new() };
    let answers = print::section("expected", &expected) + &print::section("output", &report.stdout);
    print::result(format_args!(
        "{}  with seed {seed}\n  {}{}{answers}",
        trial::figures(report),
        report.reason,
        trial::details(&case, report)
    ));
    if let Some(mut checked) = checked.filter(|_| report.verdict == Verdict::WrongAnswer) {
        checked.run(&case, "this input")?;
    }
    print::result(save(test, &workspace, &problem, arguments.output.as_deref())?);
    Ok(ExitCode::FAILURE)
}

impl Session<'_> {
    /// Returns what was tried, or the first failure.
    fn search(&mut self, seed: u64, runs: Option<u64>) -> Result<Result<String, Failure>> {
        let (started, total, mut done) = (Instant::now(), runs.unwrap_or(RUNS), 0);
        while done < total && (runs.is_some() || started.elapsed() < SEARCH_TIME) {
            let line = format!("run {} of {total}, seed {seed}", done + 1);
            if done % total.div_ceil(10) == 0 {
                self.progress.step(line)
            } else {
                self.progress.detail(line)
            }
            let test =
                self.source.random(seed, done).with_context(|| format!("in run {} with seed {seed}", done + 1))?;
            let report = self.judge(&test)?;
            if self.rests_on_empty_answer(&test, &report) {
                let input = excerpt(&test.write_case(self.scratch)?.input)?;
                bail!(
                    "the reference's answer is empty in run {} with seed {seed}, so it is not trusted{}{}{}",
                    done + 1,
                    self.source.last_stderr(),
                    print::section("input", &input),
                    print::section("the solution's output", &report.stdout)
                );
            }
            if report.verdict != Verdict::Accepted {
                let failure = Failure { test, report };
                if self.source.can_shrink() {
                    return Ok(Err(failure));
                }
                return Ok(Err(self.look_for_smaller(failure, seed, done)));
            }
            done += 1;
            self.run_checked(&test, &format!("random input {done} of seed {seed}"))?;
        }
        let tried = print::count(done as usize, "random input");
        if !self.source.can_shrink() {
            return Ok(Ok(tried));
        }
        let test = self.source.largest(seed)?;
        if test.input.is_empty() {
            return Ok(Ok(format!("{tried}; jury.rs has no `largest` to try the limits with")));
        }
        self.progress.step("the largest input");
        let report = self.judge(&test)?;
        if report.verdict == Verdict::Accepted {
            self.run_checked(&test, "the largest input")?;
        }
        let checked = if self.judge.problem.can_grade(&test.write_case(self.scratch)?) { "" } else { " (limits only)" };
        Ok(match report.verdict {
            Verdict::Accepted => Ok(format!("{tried} and the largest{checked}: {}", trial::figures(&report))),
            _ => Err(Failure { test, report }),
        })
    }

    /// Tries the runs after `failed_run` briefly, and keeps the smallest input that gets the same verdict.
    fn look_for_smaller(&self, mut best: Failure, seed: u64, failed_run: u64) -> Failure {
        let (started, verdict) = (Instant::now(), best.report.verdict);
        let size = |test: &Reply| (test.input.split_whitespace().count(), test.input.len());
        self.progress.step(format_args!("{}; looking for less than {} bytes", verdict.code(), best.test.input.len()));
        for run in (failed_run + 1..=failed_run + FURTHER_RUNS).take_while(|_| started.elapsed() < FURTHER_TIME) {
            let attempt = self.source.random(seed, run).and_then(|test| {
                if size(&test) < size(&best.test) {
                    let report = self.judge(&test)?;
                    if self.fails_alike(verdict, &test, &report) {
                        best = Failure { test, report };
                    }
                }
                Ok(())
            });
            if let Err(error) = attempt {
                self.progress.suspend(|| print::warning(format_args!("stopped looking for less: {error:#}")));
                break;
            }
        }
        best
    }

    /// Whether the test clearly gets this verdict too.
    fn fails_alike(&self, verdict: Verdict, test: &Reply, report: &Report) -> bool {
        // Just over a limit, an input would pass or fail by chance.
        let is_clear = verdict != Verdict::Exceeded(Limit::Time) || !report.usage.status.success();
        report.verdict == verdict && is_clear && !self.rests_on_empty_answer(test, report)
    }

    /// A reference that prints nothing where the solution prints something has more likely failed than answered.
    fn rests_on_empty_answer(&self, test: &Reply, report: &Report) -> bool {
        let metadata = &self.judge.problem.metadata;
        let is_compared = metadata.checker.is_none() && metadata.interactor.is_none();
        let is_empty = test.answer.as_ref().is_some_and(|answer| answer.trim().is_empty());
        is_compared && is_empty && report.verdict != Verdict::Accepted && !report.stdout.trim().is_empty()
    }

    /// A smaller input counts only if it gets the same verdict, so that one bug is not traded for another.
    fn shrink(&self, mut best: Failure) -> Result<Failure> {
        let (started, verdict) = (Instant::now(), best.report.verdict);
        self.progress.step(format_args!("{}; shrinking {} bytes", verdict.code(), best.test.input.len()));
        let mut reports = HashMap::from([(best.test.input.clone(), best.report.clone())]);
        shrink(best.test.choices.clone(), |choices| {
            if started.elapsed() > SHRINK_TIME {
                return Ok(Attempt::Stop);
            }
            // A generator that rejects and retries may never finish on simplified choices.
            let Some(test) = self.source.replay(choices).ok().filter(|test| !test.input.is_empty()) else {
                return Ok(Attempt::Passes(choices.len()));
            };
            let report = match reports.entry(test.input.clone()) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(self.judge(&test)?),
            };
            let made = test.choices.clone();
            if !self.fails_alike(verdict, &test, report) {
                return Ok(Attempt::Passes(made.len()));
            }
            if measure(&test) < measure(&best.test) {
                self.progress.detail(format_args!("{}; shrinking {} bytes", verdict.code(), test.input.len()));
                best = Failure { test, report: report.clone() };
            }
            Ok(Attempt::Fails(made))
        })?;
        Ok(best)
    }

    fn run_checked(&mut self, test: &Reply, name: &str) -> Result<()> {
        let Some(checked) = &mut self.checked else { return Ok(()) };
        let case = test.write_case(self.scratch)?;
        self.progress.suspend(|| checked.run(&case, name))
    }

    fn judge(&self, test: &Reply) -> Result<Report> {
        let case = test.write_case(self.scratch)?;
        self.judge.judge_in(&case, self.setup, files::scratch()?.path()).map_err(|error| {
            anyhow::anyhow!("{error:#}{}", print::section("input", &excerpt(&case.input).unwrap_or_default()))
        })
    }
}

/// Fewer tokens come first, then simpler choices.
fn measure(test: &Reply) -> (usize, usize, &[u64]) {
    (test.input.split_whitespace().count(), test.choices.len(), &test.choices)
}

/// Saves the failure without touching any case that exists, and says where it is.
fn save(test: &Reply, workspace: &Workspace, problem: &Problem, path: Option<&Path>) -> Result<String> {
    if let Some(path) = path {
        overwrite::write(workspace, path, &test.input)?;
        return Ok(format!("saved to {}", path.display()));
    }
    if let Some(case) =
        problem.cases()?.iter().find(|case| read_text(&case.input).is_ok_and(|input| input == test.input))
    {
        return Ok(format!("this is already the case {}", files::shown(&case.input).display()));
    }
    let path = files::add_case(&problem.cases_dir(), "stress", &test.input, test.answer.as_deref())?;
    Ok(format!("saved as {}", files::shown(&path).display()))
}
