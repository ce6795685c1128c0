//! `contest stress`.

use crate::compile::Compiler;
use crate::compile::Mode;
use crate::hazards::{self, CheckedBuild};
use crate::print::{self, Progress};
use crate::test_source::TestSource;
use crate::workspace::{self, Workspace};
use crate::{cli, files, jury, overwrite, trial};
use anyhow::{Context, Result, bail};
use contest_judge::{Judge, Limit, Report, Setup, Verdict};
use contest_jury::protocol::Reply;
use contest_jury::{Attempt, shrink};
use contest_problem::{Problem, excerpt, read_text};
use std::collections::VecDeque;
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

/// A test, and what the solution did on it.
#[derive(Clone)]
struct Run {
    test: Reply,
    report: Report,
    /// The texts that explain a failure.
    details: String,
}

impl Run {
    fn has_failed(&self) -> bool {
        self.report.verdict != Verdict::Accepted
    }
}

/// How a search ends.
enum Finding {
    /// This says what was tried.
    Nothing(String),
    Failure(Box<Run>),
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
    let mut judge =
        trial::judge(&workspace, package, &problem, trial::program(&workspace, package, &problem, subject)?)?;
    let scratch = files::scratch()?;
    let compiler = Compiler {
        workspace: &workspace,
        package,
        problem: &problem,
        solution: workspace::binary(package, subject.program.bin.as_deref()).ok(),
    };
    let source = TestSource::new(arguments, &compiler, scratch.path())?;
    let mut setup;
    (judge.limits, setup) = hazards::conditions(subject.program.mode(), judge.limits);
    // Otherwise each run would read the manifests for it.
    setup.stack = setup.stack.or(Some(contest_judge::stack_of(&problem, judge.limits)?));
    let mut checked = None;
    if subject.cmd.is_none() && subject.program.mode() == Mode::Release {
        checked = Some(CheckedBuild::new(
            &workspace,
            package,
            workspace::binary(package, subject.program.bin.as_deref())?,
            &problem,
            judge.jury.clone(),
        )?);
    }
    let mut session = Session { judge, setup, checked, source, scratch: scratch.path(), progress: Progress::new() };

    let seed = arguments.seed.unwrap_or_else(|| fastrand::u64(..1_000_000));
    let failure = match session.search(seed, arguments.runs.map(u64::from))? {
        Finding::Nothing(summary) => {
            drop(session);
            print::result(format_args!("no failure with seed {seed} in {summary}"));
            return Ok(ExitCode::SUCCESS);
        }
        Finding::Failure(failure) if session.source.can_shrink() => session.shrink(*failure)?,
        Finding::Failure(failure) => *failure,
    };
    let checked = session.checked.take();
    drop(session);

    let Run { test, report, details } = &failure;
    print::result(format_args!("{}  with seed {seed}\n  {}{details}", trial::figures(report), report.reason));
    if let Some(mut checked) = checked.filter(|_| report.verdict == Verdict::WrongAnswer) {
        checked.run(&test.write_case(scratch.path())?, "this input")?.into_iter().for_each(print::warning);
    }
    print::result(save(test, &workspace, &problem, arguments.output.as_deref())?);
    Ok(ExitCode::FAILURE)
}

impl Session<'_> {
    /// Tries random inputs and then the largest, up to the first failure.
    fn search(&mut self, seed: u64, runs: Option<u64>) -> Result<Finding> {
        let (started, total, mut done) = (Instant::now(), runs.unwrap_or(RUNS), 0);
        let mut waiting = VecDeque::new();
        while done < total && (runs.is_some() || started.elapsed() < SEARCH_TIME) {
            let line = format!("run {} of {total}, seed {seed}", done + 1);
            if done % total.div_ceil(10) == 0 {
                self.progress.step(line)
            } else {
                self.progress.detail(line)
            }
            if waiting.is_empty() {
                let tests = self.source.random_from(seed, done);
                waiting.extend(tests.with_context(|| format!("in run {} with seed {seed}", done + 1))?);
            }
            let run = self.judge(waiting.pop_front().context("the jury gave no test")?)?;
            if self.has_empty_answer(&run) {
                bail!(
                    "the reference's answer is empty in run {} with seed {seed}, which is probably a bug{}{}{}",
                    done + 1,
                    self.source.last_stderr(),
                    print::section("input", &excerpt(&run.test.write_case(self.scratch)?.input)?),
                    print::section("the solution's output", &run.report.stdout)
                );
            }
            if run.has_failed() {
                let smallest = if self.source.can_shrink() { run } else { self.look_for_smaller(run, seed, done) };
                return Ok(Finding::Failure(smallest.into()));
            }
            done += 1;
            self.run_checked(&run.test, &format!("random input {done} of seed {seed}"))?;
        }
        self.try_largest(seed, print::count(done as usize, "random input"))
    }

    /// `tried` says what has passed so far.
    fn try_largest(&mut self, seed: u64, tried: String) -> Result<Finding> {
        let Some(test) = self.source.largest(seed)? else { return Ok(Finding::Nothing(tried)) };
        if test.input.is_empty() {
            return Ok(Finding::Nothing(format!("{tried}; jury.rs has no `largest`, so the limits were not tested")));
        }
        self.progress.step("the largest input");
        let run = self.judge(test)?;
        if run.has_failed() {
            return Ok(Finding::Failure(run.into()));
        }
        self.run_checked(&run.test, "the largest input")?;
        let is_graded = self.judge.problem.can_grade(&run.test.write_case(self.scratch)?);
        let remark = if is_graded { "" } else { " (limits only)" };
        Ok(Finding::Nothing(format!("{tried} and the largest{remark}: {}", trial::figures(&run.report))))
    }

    /// Tries the runs after `failed_run` briefly, and keeps the smallest input that gets the same verdict.
    fn look_for_smaller(&self, mut best: Run, seed: u64, failed_run: u64) -> Run {
        let (started, verdict) = (Instant::now(), best.report.verdict);
        let size = |test: &Reply| (test.input.split_whitespace().count(), test.input.len());
        self.progress.step(format_args!(
            "{}; looking for an input smaller than {} bytes",
            verdict.code(),
            best.test.input.len()
        ));
        for index in (failed_run + 1..=failed_run + FURTHER_RUNS).take_while(|_| started.elapsed() < FURTHER_TIME) {
            let attempt = self.source.random(seed, index).and_then(|test| {
                if size(&test) < size(&best.test) {
                    let run = self.judge(test)?;
                    if self.fails_with(verdict, &run) {
                        best = run;
                    }
                }
                Ok(())
            });
            if let Err(error) = attempt {
                self.progress.clear();
                print::warning(format_args!("stopped looking for a smaller input: {error:#}"));
                break;
            }
        }
        best
    }

    /// Whether the run clearly has this verdict.
    fn fails_with(&self, verdict: Verdict, run: &Run) -> bool {
        // Just over a limit, an input would pass or fail by chance.
        let is_clear = verdict != Verdict::Exceeded(Limit::Time) || !run.report.usage.status.success();
        run.report.verdict == verdict && is_clear && !self.has_empty_answer(run)
    }

    /// A reference that prints nothing where the solution prints something has more likely failed than answered.
    fn has_empty_answer(&self, run: &Run) -> bool {
        let metadata = &self.judge.problem.metadata;
        let is_compared = metadata.checker.is_none() && metadata.interactor.is_none();
        let is_empty = run.test.answer.as_ref().is_some_and(|answer| answer.trim().is_empty());
        is_compared && is_empty && run.has_failed() && !run.report.stdout.trim().is_empty()
    }

    /// A smaller input counts only if it gets the same verdict, so that one bug is not traded for another.
    fn shrink(&self, mut best: Run) -> Result<Run> {
        let (started, verdict) = (Instant::now(), best.report.verdict);
        self.progress.step(format_args!("{}; shrinking {} bytes", verdict.code(), best.test.input.len()));
        let mut runs = HashMap::from([(best.test.input.clone(), best.clone())]);
        shrink(best.test.choices.clone(), |choices| {
            if started.elapsed() > SHRINK_TIME {
                return Ok(Attempt::Stop);
            }
            // A generator that rejects and retries may never finish on simplified choices.
            let Some(test) = self.source.replay(choices).ok().filter(|test| !test.input.is_empty()) else {
                return Ok(Attempt::Passes(choices.len()));
            };
            let run = match runs.entry(test.input.clone()) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(self.judge(test.clone())?),
            };
            let made = test.choices.clone();
            if !self.fails_with(verdict, run) {
                return Ok(Attempt::Passes(made.len()));
            }
            if measure(&test) < measure(&best.test) {
                self.progress.detail(format_args!("{}; shrinking {} bytes", verdict.code(), test.input.len()));
                best = Run { test, ..run.clone() };
            }
            Ok(Attempt::Fails(made))
        })?;
        Ok(best)
    }

    fn run_checked(&mut self, test: &Reply, name: &str) -> Result<()> {
        let Some(checked) = &mut self.checked else { return Ok(()) };
        let case = test.write_case(self.scratch)?;
        if let Some(warning) = checked.run(&case, name)? {
            self.progress.clear();
            print::warning(warning);
        }
        Ok(())
    }

    fn judge(&self, test: Reply) -> Result<Run> {
        let (case, dir) = (test.write_case(self.scratch)?, files::scratch()?);
        let report = self.judge.judge_in(&case, self.setup, dir.path());
        let report = report.map_err(|error| jury::with_input(&error, &test.input, self.scratch))?;
        let details = match report.verdict {
            Verdict::Accepted => String::new(),
            _ => trial::details(self.judge.problem, &case, &report, dir.path())?,
        };
        Ok(Run { test, report, details })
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
