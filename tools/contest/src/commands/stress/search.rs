//! Trying random inputs on every core, and then the largest, up to the first failure.
//!
//! Runs that share the machine can disturb each other: they slow each other down, or write the same file. So a failure
//! counts only if it happens again with nothing else running.

use super::{Run, Stress};
use crate::generators::outside::last_stderr;
use crate::judging::report;
use crate::system::files;
use crate::terminal::print;
use anyhow::{Context, Result, bail};
use contest_builder::hash_of;
use contest_judge::parallel::{self, Worker};
use contest_judge::{Limit, Verdict};
use contest_jury::protocol::{Reply, Request};
use contest_problem::{Grading, excerpt};
use std::collections::{HashSet, VecDeque};
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use tempfile::TempDir;

const RUNS: u64 = 1000;
/// How long the search takes at most without `--runs`.
const SEARCH_TIME: Duration = Duration::from_secs(120);
/// How often a wrong answer or a crash is tried alone. A solution may fail at random, as through a hash map's order.
const TRIES_ALONE: usize = 10;
/// The checked build runs on the first inputs, and then on one in every few. It would be a quarter of the time.
const ALL_CHECKED: u64 = 100;
const CHECKED_STRIDE: u64 = 5;
/// A few inputs may be the same by chance, so a generator gets this many runs to show a second one.
const RUNS_TO_VARY: u64 = 50;
/// So few runs are asked for only to see that the programs work together. The summary still counts distinct inputs.
const TRIAL_RUNS: u64 = 3;

/// How a search ends.
pub enum Finding {
    /// This says what was tried.
    Nothing(String),
    /// `number` counts the runs from 0.
    Failure { run: Box<Run>, number: u64 },
}

/// Does random runs in a folder of its own.
struct Runner<'r> {
    stress: &'r Stress<'r>,
    scratch: TempDir,
    /// The tests that the jury has given ahead, with their numbers.
    ahead: VecDeque<(u64, Reply)>,
    /// Whether the checked build's panic has been reported, so that it need not run again.
    has_warned: &'r AtomicBool,
}

/// A run that passed.
struct Pass {
    input_hash: String,
    /// The checked build's warning.
    warning: Option<String>,
}

/// A failed run, or the error of a program that is not the solution.
type Failure = Result<Box<Run>>;

pub fn search(stress: &Stress, runs: Option<u64>, scratch: &Path) -> Result<Finding> {
    let started = Instant::now();
    let total = runs.unwrap_or(RUNS);
    let has_warned = AtomicBool::new(false);
    let mut cores = parallel::cores();
    let mut done = 0;
    let mut input_hashes = HashSet::new();
    show_progress(stress, done, total);
    loop {
        let runners = (0..cores).map(|_| Runner::new(stress, &has_warned)).collect::<Result<_>>()?;
        let block = stress.source.series_len() as u64;
        let failure = parallel::first_failure(done..total, block, runners, |number, pass: Pass| {
            input_hashes.insert(pass.input_hash);
            if let Some(warning) = pass.warning
                && !has_warned.swap(true, Ordering::Relaxed)
            {
                stress.warn(warning);
            }
            done = number + 1;
            show_progress(stress, done, total);
            let is_late = runs.is_none() && started.elapsed() > SEARCH_TIME;
            if is_late { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        let Some((number, failure)) = failure else { break };
        if let Ok(run) = &failure {
            input_hashes.insert(hash_of(&run.test.input));
        }
        let is_slow = failure.as_ref().is_ok_and(|run| run.verdict() == Verdict::Exceeded(Limit::Time));
        let confirmed = if cores == 1 { Some(*failure?) } else { try_alone(stress, number, &failure, scratch)? };
        match confirmed {
            Some(run) => {
                ensure_answered(stress, &run, number, scratch)?;
                return Ok(Finding::Failure { run: run.into(), number });
            }
            None if is_slow => {}
            None => stress.warn(format_args!(
                "run {} failed beside other runs, but passes alone. Perhaps a program writes a file, or acts at random",
                number + 1
            )),
        }
        cores = 1;
        done = number + 1;
    }
    if done > TRIAL_RUNS && input_hashes.len() == 1 {
        ensure_varies(stress, done, &input_hashes, scratch)?;
    }
    let tried = print::count(done as usize, "random input");
    Ok(match try_largest(stress, tried, has_warned.into_inner(), scratch)? {
        Finding::Nothing(tried) => {
            Finding::Nothing(format!("{tried}; {}", print::count(input_hashes.len(), "distinct input")))
        }
        failure => failure,
    })
}

/// Fails unless one of the next runs has an input that has not been seen.
fn ensure_varies(stress: &Stress, done: u64, seen: &HashSet<String>, scratch: &Path) -> Result<()> {
    for number in done..RUNS_TO_VARY {
        if !seen.contains(&hash_of(&stress.source.random(stress.seed, number, scratch)?.input)) {
            return Ok(());
        }
    }
    let help = match stress.source.generating_jury() {
        Some(_) => "`generate` in jury.rs must take its decisions from `choices`",
        None => "seed its random numbers with its last argument",
    };
    stress.progress.clear();
    bail!("the generator printed the same input for every seed, so only 1 distinct input was tested\nhelp: {help}")
}

fn show_progress(stress: &Stress, done: u64, total: u64) {
    let line = format_args!("run {} of {total}, seed {}", done + 1, stress.seed);
    if done < total && done.is_multiple_of(total.div_ceil(10)) {
        stress.progress.step(line);
    } else if done < total {
        stress.progress.detail(line);
    }
}

impl<'r> Runner<'r> {
    fn new(stress: &'r Stress<'r>, has_warned: &'r AtomicBool) -> Result<Self> {
        Ok(Self { stress, scratch: files::scratch()?, ahead: VecDeque::new(), has_warned })
    }

    fn judge(&mut self, number: u64) -> Result<Run> {
        let (stress, scratch) = (self.stress, self.scratch.path());
        if self.ahead.front().is_none_or(|(next, _)| *next != number) {
            let tests =
                stress.source.random_from(stress.seed, number, scratch).with_context(|| place(stress, number))?;
            self.ahead = (number..).zip(tests).collect();
        }
        let (_, test) = self.ahead.pop_front().context("the jury gave no test")?;
        let run = stress.judge(test, scratch)?;
        ensure_answered(stress, &run, number, scratch)?;
        Ok(run)
    }
}

impl Worker for Runner<'_> {
    type Pass = Pass;
    type Failure = Failure;

    fn run(&mut self, number: u64) -> Result<Pass, Failure> {
        let run = self.judge(number).map_err(Err)?;
        if run.has_failed() {
            return Err(Ok(run.into()));
        }
        let input_hash = hash_of(&run.test.input);
        let is_checked = number < ALL_CHECKED || number.is_multiple_of(CHECKED_STRIDE);
        if !is_checked || self.has_warned.load(Ordering::Relaxed) {
            return Ok(Pass { input_hash, warning: None });
        }
        let name = format!("random input {} of seed {}", number + 1, self.stress.seed);
        let warning = self.stress.run_checked(&run.test, &name, self.scratch.path()).map_err(Err)?;
        Ok(Pass { input_hash, warning })
    }
}

/// Does a failed run again, and returns it if it still fails.
fn try_alone(stress: &Stress, number: u64, failure: &Failure, scratch: &Path) -> Result<Option<Run>> {
    let test = match failure {
        // A generator may ignore its seed, so the input is kept.
        Ok(run) => Reply { answer: stress.source.answer(&run.test.input, scratch)?, ..run.test.clone() },
        Err(_) => stress.source.random(stress.seed, number, scratch).with_context(|| place(stress, number))?,
    };
    let is_over_a_limit = failure.as_ref().is_ok_and(|run| matches!(run.verdict(), Verdict::Exceeded(_)));
    for _ in 0..if is_over_a_limit { 1 } else { TRIES_ALONE } {
        let run = stress.judge(test.clone(), scratch)?;
        if run.has_failed() {
            return Ok(Some(run));
        }
    }
    Ok(None)
}

fn ensure_answered(stress: &Stress, run: &Run, number: u64, scratch: &Path) -> Result<()> {
    if stress.has_empty_answer(run) {
        bail!(
            "the reference's answer is empty {}, which is probably a bug{}{}{}",
            place(stress, number),
            last_stderr(scratch),
            print::section("input", &excerpt(&run.test.write_case(scratch)?.input)?),
            print::section("the solution's output", &run.judgement.stdout)
        );
    }
    Ok(())
}

fn place(stress: &Stress, number: u64) -> String {
    format!("in run {} with seed {}", number + 1, stress.seed)
}

/// `tried` says what has passed so far.
fn try_largest(stress: &Stress, mut tried: String, has_warned: bool, scratch: &Path) -> Result<Finding> {
    let task = stress.referee.task;
    if task.grading == Grading::AnyAnswer {
        tried += " (limits only)";
    }
    // An outside reference would be too slow for it, so the answer is always the jury's own.
    let Some(jury) = stress.source.generating_jury() else { return Ok(Finding::Nothing(tried)) };
    let Some(test) = jury.test(&Request::Largest(stress.seed), scratch)? else {
        return Ok(Finding::Nothing(format!("{tried}; jury.rs has no `largest`, so the limits were not tested")));
    };
    stress.progress.step("the largest input");
    let run = stress.judge(test, scratch)?;
    if run.has_failed() {
        return Ok(Finding::Failure { run: run.into(), number: 0 });
    }
    if !has_warned && let Some(warning) = stress.run_checked(&run.test, "the largest input", scratch)? {
        stress.warn(warning);
    }
    let remark = if run.judgement.outcome.only_ran() { " (limits only)" } else { "" };
    Ok(Finding::Nothing(format!("{tried} and the largest{remark}: {}", report::figures(&run.judgement))))
}
