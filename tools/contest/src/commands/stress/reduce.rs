//! Making a failure smaller. A smaller input counts only if it gets the same verdict, so that one bug is not traded for
//! another.

use super::{Run, Stress};
use crate::generators::jury::JuryProgram;
use crate::judging::failing_test;
use anyhow::Result;
use contest_judge::{Limit, Verdict};
use contest_jury::Attempt;
use contest_jury::protocol::{Reply, Request};
use std::collections::hash_map::{Entry, HashMap};
use std::path::Path;
use std::time::{Duration, Instant};

const SHRINK_TIME: Duration = Duration::from_secs(30);
/// How long the search goes on after a failure that cannot shrink, and for how many runs at most.
const FURTHER_TIME: Duration = Duration::from_secs(5);
const FURTHER_RUNS: u64 = 200;

/// Returns the smallest failure that it finds. If that is one test of many, the text says which.
pub fn reduce(stress: &Stress, failure: Run, number: u64, scratch: &Path) -> Result<(Run, String)> {
    if let Some(jury) = stress.source.generating_jury() {
        return Ok((shrink(stress, jury, failure, scratch)?, String::new()));
    }
    if let Some(one_test) = isolate(stress, &failure, scratch) {
        return Ok(one_test);
    }
    let smallest = look_for_smaller(stress, failure.clone(), number, scratch);
    if smallest.test.input != failure.test.input
        && let Some(one_test) = isolate(stress, &smallest, scratch)
    {
        return Ok(one_test);
    }
    Ok((smallest, String::new()))
}

/// The first of the input's many tests that fails, if it also does so alone.
fn isolate(stress: &Stress, failure: &Run, scratch: &Path) -> Option<(Run, String)> {
    let reference = |input: &str, time| stress.source.try_answer(input, time, scratch);
    let test = failing_test::with_reference(&stress.referee, &failure.test.input, &failure.judgement, &reference)?;
    let input = test.alone();
    let answer = stress.source.answer(&input, scratch).ok()?;
    let run = stress.judge(Reply { input, answer, choices: Vec::new() }, scratch).ok()?;
    if !fails_with(stress, failure.verdict(), &run) {
        return None;
    }
    Some((run, format!(", on test {} of {} alone", test.number, test.count)))
}

/// Tries the runs after `failed_run` briefly, and keeps the smallest input that fails.
fn look_for_smaller(stress: &Stress, mut best: Run, failed_run: u64, scratch: &Path) -> Run {
    let started = Instant::now();
    let verdict = best.verdict();
    let size = |test: &Reply| (test.input.split_whitespace().count(), test.input.len());
    let bytes = best.test.input.len();
    stress.progress.step(format_args!("{}; looking for an input smaller than {bytes} bytes", verdict.code()));
    for number in (failed_run + 1..=failed_run + FURTHER_RUNS).take_while(|_| started.elapsed() < FURTHER_TIME) {
        let attempt = stress.source.random(stress.seed, number, scratch).and_then(|test| {
            if size(&test) < size(&best.test) {
                let run = stress.judge(test, scratch)?;
                if fails_with(stress, verdict, &run) {
                    best = run;
                }
            }
            Ok(())
        });
        if let Err(error) = attempt {
            stress.warn(format_args!("stopped looking for a smaller input: {error:#}"));
            break;
        }
    }
    best
}

fn shrink(stress: &Stress, jury: &JuryProgram, mut best: Run, scratch: &Path) -> Result<Run> {
    let started = Instant::now();
    let verdict = best.verdict();
    stress.progress.step(format_args!("{}; shrinking {} bytes", verdict.code(), best.test.input.len()));
    let mut runs = HashMap::from([(best.test.input.clone(), best.clone())]);
    contest_jury::shrink(best.test.choices.clone(), |choices| {
        if started.elapsed() > SHRINK_TIME {
            return Ok(Attempt::Stop);
        }
        // A generator that rejects and retries may never finish on simplified choices.
        let Ok(Some(test)) = stress.source.generated(jury, &Request::Replay(choices.into()), scratch) else {
            return Ok(Attempt::Passes(choices.len()));
        };
        let run = match runs.entry(test.input.clone()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(stress.judge(test.clone(), scratch)?),
        };
        let made = test.choices.clone();
        if !fails_with(stress, verdict, run) {
            return Ok(Attempt::Passes(made.len()));
        }
        if measure(&test) < measure(&best.test) {
            stress.progress.detail(format_args!("{}; shrinking {} bytes", verdict.code(), test.input.len()));
            best = Run { test, ..run.clone() };
        }
        Ok(Attempt::Fails(made))
    })?;
    Ok(best)
}

/// Whether the run clearly has this verdict.
fn fails_with(stress: &Stress, verdict: Verdict, run: &Run) -> bool {
    // Just over a limit, an input would pass or fail by chance.
    let is_clear = verdict != Verdict::Exceeded(Limit::Time) || !run.judgement.usage.status.success();
    run.verdict() == verdict && is_clear && !stress.has_empty_answer(run)
}

/// Fewer tokens come first, then simpler choices.
fn measure(test: &Reply) -> (usize, usize, &[u64]) {
    (test.input.split_whitespace().count(), test.choices.len(), &test.choices)
}
