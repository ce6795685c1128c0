//! `contest stress`.

use crate::cli::{self, Mode};
use crate::generators::TestSource;
use crate::generators::jury::JuryProgram;
use crate::generators::outside::{last_stderr, with_input};
use crate::judging::hazards::CheckedBuild;
use crate::judging::{self, report};
use crate::system::files;
use crate::terminal::{Progress, print};
use crate::workspace::{Invocation, ProblemCrate, overwrite};
use anyhow::{Context, Result, bail};
use contest_judge::{Judgement, Limit, Referee, Verdict};
use contest_jury::protocol::{Reply, Request};
use contest_jury::{Attempt, shrink};
use contest_problem::{Grading, excerpt, read_text};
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
    judgement: Judgement,
    /// The texts that explain a failure.
    details: String,
}

impl Run {
    fn has_failed(&self) -> bool {
        !self.judgement.outcome.is_accepted()
    }
}

/// How a search ends.
enum Finding {
    /// This says what was tried.
    Nothing(String),
    Failure(Box<Run>),
}

struct Search<'s> {
    referee: Referee<'s>,
    checked: Option<CheckedBuild<'s>>,
    source: &'s TestSource,
    scratch: &'s Path,
    progress: Progress,
}

pub fn stress(invocation: &Invocation, arguments: &cli::Stress) -> Result<ExitCode> {
    let workspace = invocation.workspace()?;
    let subject = &arguments.subject;
    let problem = judging::open(workspace, workspace.find(&subject.program.selection)?, subject)?;
    if let Some(path) = &arguments.output {
        overwrite::check(workspace, path)?;
    }
    let referee = judging::referee_for(&problem, subject)?;
    let source = &TestSource::new(&problem, arguments)?;
    let mut checked = None;
    if subject.cmd.is_none() && subject.program.mode() == Mode::Release {
        checked = Some(CheckedBuild::new(&problem, problem.binary(subject.program.bin.as_deref())?)?);
    }
    let scratch = files::scratch()?;
    let mut search = Search { referee, checked, source, scratch: scratch.path(), progress: Progress::new() };

    let seed = arguments.seed.unwrap_or_else(|| fastrand::u64(..1_000_000));
    let failure = match search.run(seed, arguments.runs.map(u64::from))? {
        Finding::Nothing(summary) => {
            drop(search);
            print::result(format_args!("no failure with seed {seed} in {summary}"));
            return Ok(ExitCode::SUCCESS);
        }
        Finding::Failure(failure) => match source.generating_jury() {
            Some(jury) => search.shrink(jury, *failure)?,
            None => *failure,
        },
    };
    let checked = search.checked.take();
    drop(search);

    let Run { test, judgement, details } = &failure;
    print::result(format_args!(
        "{}  with seed {seed}\n  {}{details}",
        report::figures(judgement),
        judgement.outcome.message()
    ));
    if let Some(mut checked) = checked
        && judgement.outcome.verdict() == Verdict::WrongAnswer
    {
        checked.run(&test.write_case(scratch.path())?, "this input")?.into_iter().for_each(print::warning);
    }
    print::result(save(test, &problem, arguments.output.as_deref())?);
    Ok(ExitCode::FAILURE)
}

impl Search<'_> {
    /// Tries random inputs and then the largest, up to the first failure.
    fn run(&mut self, seed: u64, runs: Option<u64>) -> Result<Finding> {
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
                let tests = self.source.random_from(seed, done, self.scratch);
                waiting.extend(tests.with_context(|| format!("in run {} with seed {seed}", done + 1))?);
            }
            let run = self.judge(waiting.pop_front().context("the jury gave no test")?)?;
            if self.has_empty_answer(&run) {
                bail!(
                    "the reference's answer is empty in run {} with seed {seed}, which is probably a bug{}{}{}",
                    done + 1,
                    last_stderr(self.scratch),
                    print::section("input", &excerpt(&run.test.write_case(self.scratch)?.input)?),
                    print::section("the solution's output", &run.judgement.stdout)
                );
            }
            if run.has_failed() {
                let smallest =
                    if self.source.generating_jury().is_some() { run } else { self.look_for_smaller(run, seed, done) };
                return Ok(Finding::Failure(smallest.into()));
            }
            done += 1;
            self.run_checked(&run.test, &format!("random input {done} of seed {seed}"))?;
        }
        self.try_largest(seed, print::count(done as usize, "random input"))
    }

    /// `tried` says what has passed so far.
    fn try_largest(&mut self, seed: u64, tried: String) -> Result<Finding> {
        // An outside reference would be too slow for it, so the answer is always the jury's own.
        let Some(jury) = self.source.generating_jury() else { return Ok(Finding::Nothing(tried)) };
        let Some(test) = jury.test(&Request::Largest(seed), self.scratch)? else {
            return Ok(Finding::Nothing(format!("{tried}; jury.rs has no `largest`, so the limits were not tested")));
        };
        self.progress.step("the largest input");
        let run = self.judge(test)?;
        if run.has_failed() {
            return Ok(Finding::Failure(run.into()));
        }
        self.run_checked(&run.test, "the largest input")?;
        let is_graded = self.referee.task.can_grade(&run.test.write_case(self.scratch)?);
        let remark = if is_graded { "" } else { " (limits only)" };
        Ok(Finding::Nothing(format!("{tried} and the largest{remark}: {}", report::figures(&run.judgement))))
    }

    /// Tries the runs after `failed_run` briefly, and keeps the smallest input that gets the same verdict.
    fn look_for_smaller(&self, mut best: Run, seed: u64, failed_run: u64) -> Run {
        let (started, verdict) = (Instant::now(), best.judgement.outcome.verdict());
        let size = |test: &Reply| (test.input.split_whitespace().count(), test.input.len());
        self.progress.step(format_args!(
            "{}; looking for an input smaller than {} bytes",
            verdict.code(),
            best.test.input.len()
        ));
        for index in (failed_run + 1..=failed_run + FURTHER_RUNS).take_while(|_| started.elapsed() < FURTHER_TIME) {
            let attempt = self.source.random(seed, index, self.scratch).and_then(|test| {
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
        let is_clear = verdict != Verdict::Exceeded(Limit::Time) || !run.judgement.usage.status.success();
        run.judgement.outcome.verdict() == verdict && is_clear && !self.has_empty_answer(run)
    }

    /// A reference that prints nothing where the solution prints something has more likely failed than answered.
    fn has_empty_answer(&self, run: &Run) -> bool {
        let is_compared = self.referee.task.grading == Grading::Comparison;
        let is_empty = run.test.answer.as_ref().is_some_and(|answer| answer.trim().is_empty());
        is_compared && is_empty && run.has_failed() && !run.judgement.stdout.trim().is_empty()
    }

    /// A smaller input counts only if it gets the same verdict, so that one bug is not traded for another.
    fn shrink(&self, jury: &JuryProgram, mut best: Run) -> Result<Run> {
        let (started, verdict) = (Instant::now(), best.judgement.outcome.verdict());
        self.progress.step(format_args!("{}; shrinking {} bytes", verdict.code(), best.test.input.len()));
        let mut runs = HashMap::from([(best.test.input.clone(), best.clone())]);
        shrink(best.test.choices.clone(), |choices| {
            if started.elapsed() > SHRINK_TIME {
                return Ok(Attempt::Stop);
            }
            // A generator that rejects and retries may never finish on simplified choices.
            let Ok(Some(test)) = self.source.generated(jury, &Request::Replay(choices.into()), self.scratch) else {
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
        let case = test.write_case(self.scratch)?;
        let dir = files::scratch()?;
        let judgement = self.referee.judge(&case, dir.path());
        let judgement = judgement.map_err(|error| with_input(&error, &test.input, self.scratch))?;
        let details = match judgement.outcome.verdict() {
            Verdict::Accepted => String::new(),
            _ => report::details(self.referee.task, &case, &judgement, dir.path())?,
        };
        Ok(Run { test, judgement, details })
    }
}

/// Fewer tokens come first, then simpler choices.
fn measure(test: &Reply) -> (usize, usize, &[u64]) {
    (test.input.split_whitespace().count(), test.choices.len(), &test.choices)
}

/// Saves the failure without touching any case that exists, and says where it is.
fn save(test: &Reply, problem: &ProblemCrate, path: Option<&Path>) -> Result<String> {
    if let Some(path) = path {
        overwrite::write(problem.workspace, path, &test.input)?;
        return Ok(format!("saved to {}", path.display()));
    }
    if let Some(case) =
        problem.task.cases()?.iter().find(|case| read_text(&case.input).is_ok_and(|input| input == test.input))
    {
        return Ok(format!("this is already the case {}", files::shown(&case.input).display()));
    }
    let path = files::add_case(&problem.task.cases_dir(), "stress", &test.input, test.answer.as_deref())?;
    Ok(format!("saved as {}", files::shown(&path).display()))
}
