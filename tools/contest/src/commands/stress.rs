//! `contest stress`.

use crate::compile::{self, Mode};
use crate::hazards::{self, CheckedBuild};
use crate::print::{self, Progress};
use crate::workspace::{self, Workspace};
use crate::{cli, files, jury, overwrite, trial};
use anyhow::{Context, Result, ensure};
use contest_judge::{Judge, Limit, Report, Setup, Verdict};
use contest_jury::protocol::{Reply, Request};
use contest_jury::{Attempt, shrink};
use contest_problem::{Expected, Problem, excerpt, read_text};
use std::collections::hash_map::{Entry, HashMap};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

const RUNS: u64 = 1000;
/// How long the search takes at most without `--runs`, and how long shrinking does.
const SEARCH_TIME: Duration = Duration::from_secs(120);
const SHRINK_TIME: Duration = Duration::from_secs(30);

struct Failure {
    test: Reply,
    report: Report,
}

struct Session<'s> {
    judge: Judge<'s>,
    setup: Setup,
    checked: Option<CheckedBuild<'s>>,
    jury: PathBuf,
    scratch: &'s Path,
    progress: Progress,
}

pub fn stress(manifest: Option<&Path>, arguments: &cli::Stress) -> Result<ExitCode> {
    let workspace = Workspace::open(manifest)?;
    let (package, problem) = trial::select(&workspace, &arguments.subject)?;
    arguments.output.iter().try_for_each(|path| overwrite::check(&workspace, path))?;
    let (subject, jury) = (&arguments.subject, compile::jury(package)?);
    let mut judge = trial::judge(package, &problem, trial::program(package, &problem, subject)?)?;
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
    let scratch = files::scratch()?;
    let mut session = Session { judge, setup, checked, jury, scratch: scratch.path(), progress: Progress::new() };

    let seed = arguments.seed.unwrap_or_else(|| fastrand::u64(..1_000_000));
    let failure = match session.search(seed, arguments.runs.map(u64::from))? {
        Ok(summary) => {
            drop(session);
            print::result(format_args!("no failure with seed {seed} in {summary}"));
            return Ok(ExitCode::SUCCESS);
        }
        Err(failure) => session.shrink(failure)?,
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
            let test = self
                .ask(&Request::Random { seed, run: done })
                .with_context(|| format!("in run {} with seed {seed}", done + 1))?;
            ensure!(
                !test.input.is_empty(),
                "{} generates no input yet",
                files::shown(&self.judge.problem.dir.join("jury.rs")).display()
            );
            let report = self.judge(&test)?;
            if report.verdict != Verdict::Accepted {
                return Ok(Err(Failure { test, report }));
            }
            done += 1;
            self.run_checked(&test, &format!("random input {done} of seed {seed}"))?;
        }
        let (test, tried) = (self.ask(&Request::Largest(seed))?, print::count(done as usize, "random input"));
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

    /// A smaller input counts only if it gets the same verdict, so that one bug is not traded for another.
    fn shrink(&self, mut best: Failure) -> Result<Failure> {
        let (started, verdict) = (Instant::now(), best.report.verdict);
        // Just over a limit, an input would pass or fail by chance.
        let is_clear = |report: &Report| verdict != Verdict::Exceeded(Limit::Time) || !report.usage.status.success();
        self.progress.step(format_args!("{}; shrinking {} bytes", verdict.code(), best.test.input.len()));
        let mut reports = HashMap::from([(best.test.input.clone(), best.report.clone())]);
        shrink(best.test.choices.clone(), |choices| {
            if started.elapsed() > SHRINK_TIME {
                return Ok(Attempt::Stop);
            }
            // A generator that rejects and retries may never finish on simplified choices.
            let Some(test) = self.ask(&Request::Replay(choices.into())).ok().filter(|test| !test.input.is_empty())
            else {
                return Ok(Attempt::Passes(choices.len()));
            };
            let report = match reports.entry(test.input.clone()) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(self.judge(&test)?),
            };
            let made = test.choices.clone();
            if report.verdict != verdict || !is_clear(report) {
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

    fn ask(&self, request: &Request) -> Result<Reply> {
        jury::ask(&self.jury, request, self.scratch)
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
