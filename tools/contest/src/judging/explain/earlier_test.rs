//! A test that passes alone, and fails after an earlier one.
//!
//! The tests before the first that fails print the start of the answer, which shows where each one's answer starts. So
//! any of them can be graded alone, or in a pair with the one that fails.

use super::Failure;
use super::checked_run::Focus;
use crate::judging::batch::{Batch, lowest};
use crate::judging::failing_test::OneTest;
use crate::judging::probe::{Probe, filled_lines, patience, read_if_small, without_case_numbers};
use contest_judge::{Referee, Verdict};
use contest_problem::{Expected, Grading, Rules};
use std::ops::Range;
use std::time::Duration;

pub const HELP: &str = "look for state that is not cleared between tests, or for input that a test leaves unread";

/// The search gives up after this long.
const SEARCH_TIME: Duration = Duration::from_secs(10);
/// A result must come this often, since a program that goes through a `HashMap` may pass and fail by chance.
const REPEATS: usize = 6;

pub struct FailsAfter {
    test: OneTest,
    /// The numbers of the tests that it fails after. There are several if the first of them is not enough.
    earlier: Range<usize>,
    earlier_text: String,
}

impl FailsAfter {
    pub fn sentence(&self) -> String {
        format!("test {} passes alone, and fails after {}", self.test.number, self.earlier_name())
    }

    /// The earlier input and the test's own, each with its heading.
    pub fn inputs(&self) -> [(String, &str); 2] {
        [(self.earlier_name(), &self.earlier_text), (format!("test {}", self.test.number), &self.test.text)]
    }

    pub fn focus(&self) -> Focus {
        let count = self.earlier.len();
        Focus {
            number: self.test.number,
            input: format!("{}\n{}{}", count + 1, self.earlier_text, self.test.text),
            input_before: Some(format!("{count}\n{}", self.earlier_text)),
        }
    }

    fn earlier_name(&self) -> String {
        match self.earlier.len() {
            1 => format!("test {}", self.earlier.start),
            _ => format!("tests {} to {}", self.earlier.start, self.earlier.end - 1),
        }
    }
}

pub(super) fn find(referee: &Referee, failure: &Failure) -> Option<FailsAfter> {
    let Expected::Answer(answer_file) = &failure.case.expected else { return None };
    let grading = &referee.task.grading;
    if grading.interactor().is_some() || *grading == Grading::AnyAnswer {
        return None;
    }
    let input = read_if_small(&failure.case.input)?;
    let batch = Batch::parse(&input)?;
    let answer = without_case_numbers(&read_if_small(answer_file)?);
    let answer = filled_lines(&answer);
    if answer.len() < batch.count {
        return None;
    }
    let judgement = &failure.run.judgement;
    let search = Search {
        probe: Probe::new(referee, patience(judgement.usage.time), SEARCH_TIME)?,
        batch,
        answer,
        rules: referee.task.rules.for_answer(answer_file).ok()?,
        verdict: judgement.outcome.verdict(),
    };
    search.run()
}

struct Search<'s> {
    probe: Probe<'s>,
    batch: Batch<'s>,
    answer: Vec<&'s str>,
    rules: Rules,
    /// How the whole input fails.
    verdict: Verdict,
}

/// Tests that follow each other, and pass when they run without any others.
struct Part {
    count: usize,
    /// Their lines in the input, and in the answer.
    lines: Range<usize>,
    answer: Range<usize>,
}

impl Search<'_> {
    fn run(&self) -> Option<FailsAfter> {
        let number = self.batch.first_failing(|input| self.right_lines(input, &self.answer).is_none());
        if number == 1 {
            return None;
        }
        let test = self.part(number..number + 1)?;
        if !self.has_whole_answer(number, &test) {
            return None;
        }
        // The fewest tests just before it that make it fail. The first of those is the one to suspect.
        let is_harmless = |first| self.part(first..number).is_none_or(|earlier| !self.fails_after(&earlier, &test));
        let first = if is_harmless(number - 1) { lowest(2..number - 1, is_harmless) - 1 } else { number - 1 };
        for numbers in [first..first + 1, first..number] {
            if let Some(earlier) = self.part(numbers.clone())
                && (0..REPEATS)
                    .all(|_| self.passes(&earlier) && self.passes(&test) && self.fails_after(&earlier, &test))
            {
                return Some(FailsAfter {
                    test: OneTest::new(&self.batch, number, test.lines),
                    earlier: numbers,
                    earlier_text: self.batch.text(earlier.lines).into(),
                });
            }
        }
        None
    }

    /// The tests with these numbers, if they pass alone. Those before them must pass in the whole input.
    fn part(&self, numbers: Range<usize>) -> Option<Part> {
        let before = numbers.start - 1;
        let start = self.probe.end_of_tests(&self.batch, 0, 0, before)?;
        let answer_start = if before == 0 { 0 } else { self.right_lines(&self.batch.first(before), &self.answer)? };
        let count = numbers.len();
        let lines = start..self.probe.end_of_tests(&self.batch, before, start, count)?;
        let printed = self.right_lines(&self.batch.input(count, lines.clone()), &self.answer[answer_start..])?;
        if answer_start < before || printed < count {
            return None;
        }
        Some(Part { count, lines, answer: answer_start..answer_start + printed })
    }

    /// Whether what the test prints alone is all of its answer, and not only the first lines.
    fn has_whole_answer(&self, number: usize, test: &Part) -> bool {
        let rest = &self.answer[test.answer.end..];
        let later_tests = self.batch.count - number;
        if later_tests == 0 || rest.len() <= later_tests {
            return rest.len() == later_tests;
        }
        let next = self.batch.input(1, test.lines.end..self.batch.lines());
        self.right_lines(&next, rest).is_some_and(|lines| lines > 0)
    }

    fn passes(&self, part: &Part) -> bool {
        let input = self.batch.input(part.count, part.lines.clone());
        self.verdict_on(&input, &self.answer[part.answer.clone()]) == Some(Verdict::Accepted)
    }

    fn fails_after(&self, earlier: &Part, test: &Part) -> bool {
        let input = self.batch.input(earlier.count + 1, earlier.lines.clone()) + self.batch.text(test.lines.clone());
        let answer = [&self.answer[earlier.answer.clone()], &self.answer[test.answer.clone()]].concat();
        self.verdict_on(&input, &answer) == Some(self.verdict)
    }

    /// How many lines the solution prints, if they are right as the start of this answer.
    fn right_lines(&self, input: &str, answer: &[&str]) -> Option<usize> {
        let output = self.probe.output(input)?;
        let lines = filled_lines(&output).len();
        if self.grade(input, &output, answer.get(..lines)?)? == Verdict::Accepted { Some(lines) } else { None }
    }

    fn verdict_on(&self, input: &str, answer: &[&str]) -> Option<Verdict> {
        match self.probe.judge(input, None)?.outcome.verdict() {
            Verdict::Accepted => self.grade(input, &self.probe.last_output()?, answer),
            failure => Some(failure),
        }
    }

    fn grade(&self, input: &str, output: &str, answer: &[&str]) -> Option<Verdict> {
        let answer = answer.join("\n");
        if self.probe.task().grading != Grading::Comparison {
            return Some(self.probe.judge(input, Some(answer + "\n"))?.outcome.verdict());
        }
        let is_right = self.rules.accepts(&filled_lines(output).join("\n"), &answer);
        Some(if is_right { Verdict::Accepted } else { Verdict::WrongAnswer })
    }
}
