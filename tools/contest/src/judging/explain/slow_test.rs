//! Which of an input's many tests takes the time, if one does.
//!
//! The solution runs on more and more of the first tests. What a step adds to its time is at least what any one test of
//! that step takes. A step that adds too much is halved, until it is one test.

use super::Failure;
use crate::judging::batch::{Batch, lowest};
use crate::judging::probe::{Probe, ends_with_tokens, filled_lines, read_if_small, without_case_numbers};
use crate::judging::report::short_section;
use anyhow::Result;
use contest_judge::{Limit, Referee, Verdict};
use contest_problem::Expected;
use std::path::Path;
use std::time::Duration;

/// A test is slow if it takes more than the time limit divided by this.
const SLOW_SHARE: u32 = 4;
/// The search gives up after this many time limits, or after the longest search if that is sooner.
const LIMITS_FOR_SEARCH: u32 = 20;
const LONGEST_SEARCH: Duration = Duration::from_secs(30);
/// This many of the first tests are enough to show that an input is made of tests.
const SAMPLE: usize = 4;

pub enum Slowness {
    /// One test breaks the time limit by itself.
    Endless(Suspect),
    /// One test finishes alone, and not after those before it.
    EndlessAfterOthers(Suspect),
    /// One test is slow, and takes this long alone.
    Slow(Suspect, Duration),
    /// None of the first tests is slow, and together they take this long.
    Spread { tests: usize, count: usize, time: Duration },
}

pub struct Suspect {
    number: usize,
    count: usize,
    /// The line of the input where it starts.
    line: usize,
    /// Its lines, if a run shows where they end.
    text: Option<String>,
}

impl Slowness {
    pub fn describe(&self, scratch: &Path) -> Result<String> {
        let (test, fault) = match self {
            Self::Endless(test) => (test, "does not finish in the time limit, also when it runs alone".into()),
            Self::EndlessAfterOthers(test) => {
                (test, "finishes alone, and does not finish in time after the tests before it".into())
            }
            Self::Slow(test, time) => {
                (test, format!("is the first slow test, and takes {} ms alone", time.as_millis()))
            }
            Self::Spread { tests, count, time } => {
                let scope =
                    if tests < count { format!("the first {tests} of {count}") } else { format!("all {count}") };
                return Ok(format!(
                    "no single test is slow among {scope}, and together they take {} ms\n  \
                     help: look for work done per test, such as clearing an array of the largest size",
                    time.as_millis()
                ));
            }
        };
        let sentence = format!("test {} of {} {fault}", test.number, test.count);
        Ok(match &test.text {
            Some(text) => sentence + &short_section(&format!("test {}", test.number), text, scratch)?,
            None => format!("{sentence}\n  it starts at line {} of the input", test.line),
        })
    }
}

pub(super) fn find(referee: &Referee, failure: &Failure) -> Option<Slowness> {
    let limit = referee.limits.time;
    let has_waited = failure.run.judgement.usage.time < limit;
    if has_waited || referee.task.grading.interactor().is_some() {
        return None;
    }
    let input = read_if_small(&failure.case.input)?;
    let batch = Batch::parse(&input)?;
    let answer = match &failure.case.expected {
        Expected::Answer(file) => Some(without_case_numbers(&read_if_small(file)?)),
        _ => None,
    };
    if answer.as_ref().is_some_and(|answer| filled_lines(answer).len() < batch.count) {
        return None;
    }
    let probe = Probe::new(referee, limit, limit.saturating_mul(LIMITS_FOR_SEARCH).min(LONGEST_SEARCH))?;
    let without_tests = probe.judge(&batch.input(0, 0..0), None)?;
    let setup = match without_tests.outcome.verdict() {
        Verdict::Accepted => without_tests.usage.time,
        Verdict::Exceeded(_) => return None,
        Verdict::WrongAnswer | Verdict::RuntimeError => Duration::ZERO,
    };
    let brief = Probe::new(referee, setup + limit / SLOW_SHARE, LONGEST_SEARCH)?;
    Search { probe, brief, batch, answer, limit, setup }.run()
}

struct Search<'s> {
    probe: Probe<'s>,
    /// For the many runs that are expected not to finish.
    brief: Probe<'s>,
    batch: Batch<'s>,
    answer: Option<String>,
    limit: Duration,
    /// What the solution takes before any test, as for a sieve. No test's time includes it.
    setup: Duration,
}

enum Timing {
    Finished(Duration),
    Unfinished,
}

impl Search<'_> {
    fn run(&self) -> Option<Slowness> {
        let count = self.batch.count;
        let slow = self.limit / SLOW_SHARE;
        let (mut done, mut step, mut time) = (0, 1, self.setup);
        let mut first_slow = None;
        // The fewest tests that are known to have been too many for one step.
        let mut too_many = 0;
        while done < count && !self.has_seen_enough(done, time, first_slow.as_ref()) {
            let next = count.min(done + step);
            let Some(timing) = self.time(&self.batch.first(next), time + slow) else { return first_slow };
            match timing {
                Timing::Finished(longer) => {
                    if longer < time + slow / 2 {
                        step *= 2;
                    }
                    (done, time) = (next, longer);
                }
                Timing::Unfinished if next > done + 1 => too_many = next,
                Timing::Unfinished => match self.examine(next, time) {
                    // A later test may never finish.
                    Some(found @ Slowness::Slow(_, alone)) => {
                        (done, step, time) = (next, 1, time + alone);
                        first_slow.get_or_insert(found);
                    }
                    found => return found.or(first_slow),
                },
            }
            if too_many > done {
                step = (too_many - done).div_ceil(2);
            }
        }
        let time = time.saturating_sub(self.setup);
        if first_slow.is_none() && time >= self.limit / 2 && self.are_apart(done) {
            return Some(Slowness::Spread { tests: done, count, time });
        }
        first_slow
    }

    /// Whether the first tests have broken the limit, or have evenly used half of it at a pace too slow for the rest.
    fn has_seen_enough(&self, done: usize, time: Duration, first_slow: Option<&Slowness>) -> bool {
        let is_far_behind = time > self.setup + self.limit / 2 && self.batch.count > 4 * done;
        time > self.limit || done >= SAMPLE && first_slow.is_none() && is_far_behind
    }

    /// Runs the test alone that added too much to `time_before`.
    fn examine(&self, number: usize, time_before: Duration) -> Option<Slowness> {
        let batch = &self.batch;
        let start = self.probe.end_of_tests(batch, 0, 0, number - 1)?;
        let timing = self.time(&batch.input(1, start..batch.lines()), self.limit)?;
        let end = match timing {
            Timing::Finished(_) => self.probe.end_of_tests(batch, number - 1, start, 1),
            Timing::Unfinished => self.end_of_endless(number, start),
        };
        let is_a_test = match number {
            1 => end.is_some_and(|end| self.is_rest_right(number, end)),
            // With no answer to go by, a part that is endless by itself is worth naming in any case.
            2 if self.answer.is_none() => matches!(timing, Timing::Unfinished) && self.prints_for_first(),
            2 => self.starts_right(),
            _ => self.are_apart(number - 1),
        };
        if !is_a_test {
            return None;
        }
        let text = end.map(|end| batch.text(start..end).into());
        let test = Suspect { number, count: batch.count, line: batch.line_in_input(start), text };
        match timing {
            Timing::Unfinished => Some(Slowness::Endless(test)),
            Timing::Finished(time) if time > self.setup + self.limit / SLOW_SHARE => {
                Some(Slowness::Slow(test, time - self.setup))
            }
            Timing::Finished(_) => match self.time(&batch.first(number), time_before + self.limit)? {
                Timing::Unfinished => Some(Slowness::EndlessAfterOthers(test)),
                Timing::Finished(_) => None,
            },
        }
    }

    /// The solution fails at once with too few of the test's lines. It may not read them all, so more must agree.
    fn end_of_endless(&self, number: usize, start: usize) -> Option<usize> {
        let batch = &self.batch;
        if number == batch.count {
            return Some(batch.lines());
        }
        let is_enough = |end: usize| {
            let run = self.brief.judge(&batch.input(1, start..end), None);
            run.is_some_and(|run| run.outcome.verdict() == Verdict::Exceeded(Limit::Time))
        };
        // Each run that has enough lines takes its whole time, so the search comes from below.
        let mut length = 1;
        while start + length < batch.lines() && !is_enough(start + length) {
            length *= 2;
        }
        let earliest = lowest(start + length / 2 + 1..batch.lines().min(start + length), is_enough);
        let is_usual = |length: usize| number > 1 && start == length * (number - 1) && earliest == start + length;
        if batch.usual_length().is_some_and(is_usual) {
            return Some(earliest);
        }
        batch.ends_from(earliest).find(|end| self.is_rest_right(number, *end))
    }

    /// Whether the tests after this one give the end of the answer, when they are taken to start at this line.
    fn is_rest_right(&self, number: usize, start: usize) -> bool {
        let later = self.batch.count - number;
        let Some(answer) = &self.answer else { return false };
        let Some(rest) = self.brief.output(&self.batch.input(later, start..self.batch.lines())) else { return false };
        filled_lines(&rest).len() >= later && ends_with_tokens(answer, &rest)
    }

    fn prints_for_first(&self) -> bool {
        self.probe.output(&self.batch.first(1)).is_some_and(|output| !output.trim().is_empty())
    }

    /// Whether the first test gives the start of the answer.
    fn starts_right(&self) -> bool {
        let (Some(answer), Some(output)) = (&self.answer, self.probe.output(&self.batch.first(1))) else {
            return false;
        };
        let mut expected = answer.split_whitespace();
        !output.trim().is_empty() && output.split_whitespace().all(|token| expected.next() == Some(token))
    }

    /// Whether the first of these tests prints something, and the next few print the same without it.
    fn are_apart(&self, tests: usize) -> bool {
        let sample = self.batch.first(tests.min(SAMPLE));
        let oracle = |input: &str| self.probe.output(input);
        let (Some(batch), Some(whole)) = (Batch::parse(&sample), oracle(&sample)) else { return false };
        filled_lines(&whole).len() >= batch.count && batch.lines_of(1, &oracle, &whole).is_some()
    }

    /// `None` if the run fails in another way.
    fn time(&self, input: &str, limit: Duration) -> Option<Timing> {
        let run = self.probe.judge_within(limit, input, None)?;
        match run.outcome.verdict() {
            Verdict::Accepted => Some(Timing::Finished(run.usage.time)),
            Verdict::Exceeded(Limit::Time) => Some(Timing::Unfinished),
            _ => None,
        }
    }
}
