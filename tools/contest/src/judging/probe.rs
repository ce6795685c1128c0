//! Running a solution on parts of an input, for a limited time in all.

use super::batch::Batch;
use crate::system::files;
use contest_judge::{Judgement, Referee};
use contest_jury::protocol::Reply;
use contest_problem::{Task, read_text};
use std::path::Path;
use std::time::{Duration, Instant};
use tempfile::TempDir;

/// A larger input, output or answer is not searched.
const LARGEST_TEXT: u64 = 16 << 20;

/// Once its time is up, it runs nothing more, and every result is `None`.
pub struct Probe<'p> {
    referee: Referee<'p>,
    /// How long one run may take, unless it is given a time of its own.
    time: Duration,
    scratch: TempDir,
    deadline: Instant,
}

impl<'p> Probe<'p> {
    pub fn new(referee: &Referee<'p>, time_for_run: Duration, time_for_all: Duration) -> Option<Self> {
        Some(Self {
            referee: Referee::clone(referee),
            time: time_for_run.min(referee.limits.time),
            scratch: files::scratch().ok()?,
            deadline: Instant::now() + time_for_all,
        })
    }

    pub fn task(&self) -> &Task {
        self.referee.task
    }

    pub fn is_late(&self) -> bool {
        Instant::now() > self.deadline
    }

    /// What the solution prints, if it succeeds.
    pub fn output(&self, input: &str) -> Option<String> {
        if self.judge(input, None)?.outcome.is_accepted() { self.last_output() } else { None }
    }

    /// What the last run printed.
    pub fn last_output(&self) -> Option<String> {
        Some(without_case_numbers(&read_text(&self.scratch.path().join("stdout")).ok()?))
    }

    /// Without an answer, the output is not graded.
    pub fn judge(&self, input: &str, answer: Option<String>) -> Option<Judgement> {
        self.judge_within(self.time, input, answer)
    }

    pub fn judge_within(&self, time: Duration, input: &str, answer: Option<String>) -> Option<Judgement> {
        if self.is_late() {
            return None;
        }
        let mut referee = self.referee.clone();
        referee.limits.time = time;
        referee.grades_output = answer.is_some();
        let case = Reply { input: input.into(), answer, choices: Vec::new() }.write_case(self.scratch.path()).ok()?;
        referee.judge(&case, self.scratch.path()).ok()
    }

    /// Where the tests end that come after `before` others and start at the line `start`. The solution must finish them.
    ///
    /// Unlike [`Batch::lines_of`], this asks nothing of later tests, which may depend on these or never finish.
    pub fn end_of_tests(&self, batch: &Batch, before: usize, start: usize, tests: usize) -> Option<usize> {
        if tests == 0 {
            return Some(start);
        }
        if before + tests == batch.count {
            return Some(batch.lines());
        }
        let output = self.output(&batch.input(tests, start..batch.lines()))?;
        let is_enough = |input: &str| self.output(input).as_ref() == Some(&output);
        let needs_last_line = |end: usize| {
            self.judge(&batch.input(tests, start..end - 1), None).is_some_and(|run| !run.outcome.is_accepted())
        };
        let usual_end = batch.usual_length().map(|length| length * (before + tests)).filter(|end| *end > start);
        if let Some(end) = usual_end
            && is_enough(&batch.input(tests, start..end))
            && needs_last_line(end)
        {
            return Some(end);
        }
        let earliest = batch.possible_ends(tests, start, is_enough).start;
        if earliest >= batch.lines() || self.is_late() {
            return None;
        }
        // A reader that goes on at the end of the input shows only that the tests do not end earlier.
        if needs_last_line(earliest) || usual_end == Some(earliest) { Some(earliest) } else { None }
    }
}

/// How long a program may take on a part of an input. Many readers loop for ever if the input ends too early.
pub fn patience(time_for_whole: Duration) -> Duration {
    3 * time_for_whole + Duration::from_millis(30)
}

pub fn read_if_small(path: &Path) -> Option<String> {
    if path.metadata().ok()?.len() <= LARGEST_TEXT { read_text(path).ok() } else { None }
}

/// Drops the number from each `Case #7:`, since a test that runs alone is the first.
pub fn without_case_numbers(text: &str) -> String {
    const LABEL: &str = "Case #";
    if !text.starts_with(LABEL) {
        return text.into();
    }
    let mut plain = String::new();
    for line in text.split_inclusive('\n') {
        match line.strip_prefix(LABEL) {
            Some(rest) => plain += &format!("{LABEL}{}", rest.trim_start_matches(|c: char| c.is_ascii_digit())),
            None => plain += line,
        }
    }
    plain
}

pub fn ends_with_tokens(text: &str, end: &str) -> bool {
    let mut tokens = text.split_whitespace().rev();
    end.split_whitespace().rev().all(|token| tokens.next() == Some(token))
}

/// The lines that are not blank.
pub fn filled_lines(text: &str) -> Vec<&str> {
    text.lines().filter(|line| !line.trim().is_empty()).collect()
}
