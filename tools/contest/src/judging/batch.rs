//! Finding the tests in an input that starts with their count, without knowing their format.
//!
//! A program that reads such an input shows where a test ends. Told that there are only `k` tests, it prints the start
//! of its output, and the fewest lines with which it still does are those of the first `k`. The lines after them must
//! then give the rest of its output.
//!
//! ```text
//! input     count 1, 1 line   count 1, 2 lines   count 1, the other lines
//! 2         1                 1                  1
//! 2         2                 2                  1
//! 5 6                         5 6                7
//! 1
//! 7
//! -> 11 7   -> fails          -> 11              -> 7
//! ```

use std::ops::Range;

/// A reader may do without a test's last lines, as when it takes the end of the input for an empty line. So this many
/// more are tried.
const SLACK: usize = 16;

/// Runs a program on an input, and gives its output if it succeeds.
pub type Oracle<'o> = &'o dyn Fn(&str) -> Option<String>;

pub struct Batch<'t> {
    /// How many tests it says that it has.
    pub count: usize,
    /// How many lines come before the count.
    blank_lines: usize,
    /// The text after the first line.
    body: &'t str,
    /// Where each line of that text starts, and then its end.
    line_starts: Vec<usize>,
}

impl<'t> Batch<'t> {
    /// `None` unless the first line is a number above 1, and at least as many lines follow.
    pub fn parse(input: &'t str) -> Option<Self> {
        let (first, body) = input.trim_start().split_once('\n')?;
        let count = first.trim().parse().ok()?;
        let mut line_starts = vec![0];
        for line in body.split_inclusive('\n') {
            line_starts.push(line_starts[line_starts.len() - 1] + line.len());
        }
        let blank_lines = input[..input.len() - input.trim_start().len()].matches('\n').count();
        let batch = Self { count, blank_lines, body, line_starts };
        if (2..=batch.lines()).contains(&count) { Some(batch) } else { None }
    }

    /// How many lines follow the first.
    pub fn lines(&self) -> usize {
        self.line_starts.len() - 1
    }

    /// The line of the whole input, counted from 1, that is this one after the count.
    pub fn line_in_input(&self, line: usize) -> usize {
        self.blank_lines + line + 2
    }

    /// How many lines each test has, if all may have as many.
    pub fn usual_length(&self) -> Option<usize> {
        if self.lines().is_multiple_of(self.count) { Some(self.lines() / self.count) } else { None }
    }

    pub fn text(&self, lines: Range<usize>) -> &str {
        &self.body[self.line_starts[lines.start]..self.line_starts[lines.end]]
    }

    /// An input of these lines, which claims to have `count` tests.
    pub fn input(&self, count: usize, lines: Range<usize>) -> String {
        format!("{count}\n{}", self.text(lines))
    }

    /// The whole input with a lower count.
    pub fn first(&self, count: usize) -> String {
        self.input(count, 0..self.lines())
    }

    /// The lowest count at which the input fails, which is the number of its first failing test.
    pub fn first_failing(&self, fails: impl Fn(&str) -> bool) -> usize {
        lowest(1..self.count, |count| fails(&self.first(count)))
    }

    /// The earliest end with which `count` tests from `start` on still behave as wanted, and some ends after it.
    pub fn possible_ends(&self, count: usize, start: usize, behaves: impl Fn(&str) -> bool) -> Range<usize> {
        self.ends_from(lowest(start + count..self.lines(), |end| behaves(&self.input(count, start..end))))
    }

    /// This end, and the later ones that a reader may have done without.
    pub fn ends_from(&self, earliest: usize) -> Range<usize> {
        earliest..self.lines().min(earliest + SLACK)
    }

    /// The lines of the test with this number, which counts from 1. `whole` is the oracle's output for all tests.
    pub fn lines_of(&self, number: usize, oracle: Oracle, whole: &str) -> Option<Range<usize>> {
        let start = self.end_of(number - 1, oracle, whole)?;
        let end = self.end_of(number, oracle, whole)?;
        if start < end { Some(start..end) } else { None }
    }

    /// How many lines the first tests take.
    fn end_of(&self, tests: usize, oracle: Oracle, whole: &str) -> Option<usize> {
        if tests == 0 {
            return Some(0);
        }
        if tests == self.count {
            return Some(self.lines());
        }
        let head = oracle(&self.first(tests))?;
        let rest = whole.strip_prefix(head.trim_end())?.trim();
        if rest.is_empty() {
            return None;
        }
        let gives_rest = |end: &usize| {
            oracle(&self.input(self.count - tests, *end..self.lines())).is_some_and(|output| output.trim() == rest)
        };
        self.possible_ends(tests, 0, |input| oracle(input).is_some_and(|output| output == head)).find(gives_rest)
    }
}

/// The lowest number for which the condition holds, or else the range's end. It must hold for all higher ones too.
pub fn lowest(range: Range<usize>, holds: impl Fn(usize) -> bool) -> usize {
    let Range { mut start, mut end } = range;
    while start < end {
        let middle = start.midpoint(end);
        if holds(middle) {
            end = middle;
        } else {
            start = middle + 1;
        }
    }
    end
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each test is a length and that many lines. The program prints their sum.
    fn sums(input: &str, missing: Option<u32>) -> Option<String> {
        let mut numbers = input.split_whitespace().map(|token| token.parse::<u32>().unwrap());
        let mut next = || numbers.next().or(missing);
        let mut output = String::new();
        for _ in 0..next()? {
            output += &format!("{}\n", (0..next()?).map(|_| next()).sum::<Option<u32>>()?);
        }
        Some(output)
    }

    #[test]
    fn tests_of_any_length_are_found_by_a_strict_or_a_lenient_reader() {
        let tests = ["2\n5\n6\n", "3\n4\n0\n0\n", "0\n", "1\n9\n"];
        let input = format!("4\r\n{}", tests.concat());
        let batch = Batch::parse(&input).unwrap();
        for missing in [None, Some(0)] {
            for (index, test) in tests.iter().enumerate() {
                let lines = batch.lines_of(index + 1, &|input| sums(input, missing), "11\n4\n0\n9\n");
                assert_eq!(batch.text(lines.unwrap()), *test, "{missing:?}");
            }
        }
    }

    #[test]
    fn an_array_is_not_taken_for_tests() {
        assert!(Batch::parse("3\n1 2 3\n").is_none() && Batch::parse("2 2\n1\n2\n").is_none());
        let batch = Batch::parse("3\n1\n2\n3\n").unwrap();
        let total = |input: &str| sums(&format!("1\n{input}"), None);
        let echo = |input: &str| Some(input.split_once('\n')?.1.to_owned());
        for number in 1..=3 {
            assert_eq!(batch.lines_of(number, &total, "6\n"), None);
            assert_eq!(batch.lines_of(number, &echo, "1\n2\n3\n"), None);
        }
    }
}
