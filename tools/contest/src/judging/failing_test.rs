//! Which of an input's many tests fails. Nothing is reported unless that test also fails alone.

use super::batch::Batch;
use super::difference;
use super::hazards::panic_in;
use super::probe::{Probe, ends_with_tokens, patience, read_if_small, without_case_numbers};
use contest_judge::{Judgement, Outcome, Referee};
use contest_problem::{Case, Expected, Grading};
use std::ops::Range;
use std::path::Path;
use std::time::{Duration, Instant};

/// The search gives up after this long.
const SEARCH_TIME: Duration = Duration::from_secs(3);

/// A reference solution. It gets an input, and how long it may take.
pub type Reference<'r> = &'r dyn Fn(&str, Duration) -> Option<String>;

/// One test of many.
pub struct OneTest {
    /// It counts from 1.
    pub number: usize,
    pub count: usize,
    /// Its own lines.
    pub text: String,
}

impl OneTest {
    pub(super) fn new(batch: &Batch, number: usize, lines: Range<usize>) -> Self {
        Self { number, count: batch.count, text: batch.text(lines).into() }
    }

    /// An input with only this test.
    pub fn alone(&self) -> String {
        format!("1\n{}", self.text)
    }
}

/// Searches a case with nothing but the solution. `judged_in` is the folder with the output of `failure`.
pub fn in_case(referee: &Referee, case: &Case, failure: &Judgement, judged_in: &Path) -> Option<OneTest> {
    let Expected::Answer(answer) = &case.expected else { return None };
    if !may_be_of_one_test(referee, failure) {
        return None;
    }
    let input = read_if_small(&case.input)?;
    let batch = Batch::parse(&input)?;
    let answer = read_if_small(answer)?;
    if answer.lines().count() < batch.count {
        return None;
    }
    let search = Search::new(referee, batch, failure)?;
    match failure.outcome {
        Outcome::WrongAnswer(_) => search.wrong_answer(&read_if_small(&judged_in.join("stdout"))?, &answer, case),
        _ => search.crash(&without_case_numbers(&answer)),
    }
}

/// Searches a generated input, for which any part can be answered. The caller must judge the result.
pub fn with_reference(referee: &Referee, input: &str, failure: &Judgement, reference: Reference) -> Option<OneTest> {
    if !may_be_of_one_test(referee, failure) {
        return None;
    }
    let search = Search::new(referee, Batch::parse(input)?, failure)?;
    let started = Instant::now();
    let whole = reference(input, SEARCH_TIME)?;
    let time = patience(started.elapsed());
    let answer = |input: &str| if search.probe.is_late() { None } else { reference(input, time) };
    let number = search.batch.first_failing(|input| {
        let judgement = answer(input).and_then(|answer| search.probe.judge(input, Some(answer)));
        judgement.is_some_and(|judgement| judgement.outcome.verdict() == failure.outcome.verdict())
    });
    let by_reference = |input: &str| Some(without_case_numbers(&answer(input)?));
    let by_solution = |input: &str| search.probe.output(input);
    // The solution is the quicker of the two, and less likely to read on at the end of the input.
    let lines = by_solution(input)
        .and_then(|whole| search.batch.lines_of(number, &by_solution, &whole))
        .or_else(|| search.batch.lines_of(number, &by_reference, &without_case_numbers(&whole)))?;
    Some(OneTest::new(&search.batch, number, lines))
}

/// No single test explains a failure of time or of memory.
fn may_be_of_one_test(referee: &Referee, failure: &Judgement) -> bool {
    matches!(failure.outcome, Outcome::WrongAnswer(_) | Outcome::Crashed(_) | Outcome::StackOverflow(_))
        && referee.task.grading.interactor().is_none()
}

struct Search<'s> {
    probe: Probe<'s>,
    batch: Batch<'s>,
    failure: &'s Judgement,
}

impl<'s> Search<'s> {
    fn new(referee: &Referee<'s>, batch: Batch<'s>, failure: &'s Judgement) -> Option<Self> {
        Some(Self { probe: Probe::new(referee, patience(failure.usage.time), SEARCH_TIME)?, batch, failure })
    }

    fn wrong_answer(&self, output: &str, answer: &str, case: &Case) -> Option<OneTest> {
        let whole = without_case_numbers(output);
        let number = match &case.expected {
            Expected::Answer(file) if self.probe.task().grading == Grading::Comparison => {
                self.first_that_differs(&whole, &without_case_numbers(answer), file)?
            }
            _ => self.first_that_is_rejected(answer)?,
        };
        let lines = self.batch.lines_of(number, &|input| self.probe.output(input), &whole)?;
        let test = OneTest::new(&self.batch, number, lines);
        let before = self.output_of_first(number - 1)?;
        let own = self.output_of_first(number)?.strip_prefix(before.trim_end())?.trim().to_owned();
        if self.probe.output(&test.alone())?.trim() == own { Some(test) } else { None }
    }

    /// The test that prints the first wrong token.
    fn first_that_differs(&self, output: &str, answer: &str, answer_file: &Path) -> Option<usize> {
        let rules = self.probe.task().rules.for_answer(answer_file).ok()?;
        let (found, expected) = difference::first_token(output, answer, &rules)?;
        let starts_line = |text: &str, at: usize| text[..at].rsplit('\n').next().is_some_and(|s| s.trim().is_empty());
        let is_cut_short = !expected.is_empty() && !starts_line(answer, expected.start);
        // Where the answer's line goes on and the output's does not, the fault is with the token before.
        let wrong_at = if is_cut_short && (found.is_empty() || starts_line(output, found.start)) {
            output[..found.start].trim_end().len().checked_sub(1)?
        } else {
            found.start
        };
        let number = self
            .batch
            .first_failing(|input| self.probe.output(input).is_some_and(|head| head.trim_end().len() > wrong_at));

        let is_first_of_its_test =
            self.output_of_first(number - 1)?.trim_end().len() == output[..wrong_at].trim_end().len();
        if number > 1 && is_first_of_its_test && may_lack_lines(output, answer, found.start, expected.start) {
            return None;
        }
        Some(number)
    }

    /// The checker gets the whole answer, which it may object to. So it must accept the tests before.
    fn first_that_is_rejected(&self, answer: &str) -> Option<usize> {
        let is_accepted =
            |input: &str| self.probe.judge(input, Some(answer.into())).is_some_and(|run| run.outcome.is_accepted());
        let number = self.batch.first_failing(|input| !is_accepted(input));
        let rejection = self.probe.judge(&self.batch.first(number), Some(answer.into()))?;
        if number > 1 && rejection.outcome == self.failure.outcome { Some(number) } else { None }
    }

    fn crash(&self, answer: &str) -> Option<OneTest> {
        let batch = &self.batch;
        let crashes = |input: &str| self.probe.judge(input, None).is_some_and(|run| is_same_crash(&run, self.failure));
        let number = batch.first_failing(crashes);
        let before = self.output_of_first(number - 1)?;
        if before.lines().count() < number - 1 {
            return None;
        }
        let mut start = 0;
        if number > 1 {
            start =
                batch.possible_ends(number - 1, 0, |input| self.probe.output(input).as_ref() == Some(&before)).start;
        }

        let rest_is_right = |end: &usize| {
            let rest = self.probe.output(&batch.input(batch.count - number, *end..batch.lines()));
            rest.is_some_and(|rest| !rest.trim().is_empty() && ends_with_tokens(answer, &rest))
        };
        let end = if number == batch.count {
            batch.lines()
        } else if let Some(end) = batch.possible_ends(1, start, crashes).find(rest_is_right) {
            end
        } else if let Some(length) = batch.usual_length()
            && number > 1
            && start == length * (number - 1)
        {
            // A later test crashes too.
            start + length
        } else {
            return None;
        };
        let test = OneTest::new(batch, number, start..end);
        if crashes(&test.alone()) { Some(test) } else { None }
    }

    fn output_of_first(&self, tests: usize) -> Option<String> {
        if tests == 0 { Some(String::new()) } else { self.probe.output(&self.batch.first(tests)) }
    }
}

/// Whether a line that differs may be a right one, which comes too early because the test before it printed too few.
fn may_lack_lines(output: &str, answer: &str, found_at: usize, expected_at: usize) -> bool {
    let lines = |text: &str| text.lines().filter(|line| !line.trim().is_empty()).count();
    // For each token of the first line, whether it is a word.
    let form = |text: &str| -> Vec<bool> {
        let line = text.trim_start().lines().next().unwrap_or_default();
        line.split_whitespace().map(|token| token.starts_with(char::is_alphabetic)).collect()
    };
    let (found, expected) = (&output[found_at..], &answer[expected_at..]);
    lines(output) != lines(answer) && (form(found) != form(expected) || ends_with_tokens(expected, found))
}

fn is_same_crash(left: &Judgement, right: &Judgement) -> bool {
    // Other messages may name a line of the input, or a thread's id.
    let without_digits = |text: &str| text.replace(|c: char| c.is_ascii_digit(), "");
    let is_same_message = match panic_in(&right.stderr) {
        Some(panic) => panic_in(&left.stderr) == Some(panic),
        None => without_digits(&left.stderr) == without_digits(&right.stderr),
    };
    left.outcome == right.outcome && is_same_message
}
