//! The lines that end a run.

use contest_test_all::Crate;
use std::collections::BTreeSet;
use std::fmt;

#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Passed,
    Failed,
    NotBuilt,
}

#[derive(Default)]
pub struct Summary {
    problems: Tally,
    others: Tally,
    unsolved: usize,
    /// A line for each crate that did not pass.
    failures: BTreeSet<String>,
}

#[derive(Default)]
struct Tally {
    passed: usize,
    all: usize,
}

impl Summary {
    pub fn skipping(unsolved: usize) -> Self {
        Self { unsolved, ..Self::default() }
    }

    pub fn add(&mut self, tested: &Crate, verdict: Verdict) {
        let tally = if tested.is_problem() { &mut self.problems } else { &mut self.others };
        tally.all += 1;
        if verdict == Verdict::Passed {
            tally.passed += 1;
        } else {
            let remark = if verdict == Verdict::NotBuilt { " (does not build)" } else { "" };
            self.failures.insert(format!("FAILED  {}{remark}", tested.name));
        }
    }

    pub fn has_verdict(&self) -> bool {
        self.problems.all + self.others.all > 0
    }

    pub fn has_failure(&self) -> bool {
        !self.failures.is_empty()
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for line in &self.failures {
            writeln!(f, "{line}")?;
        }
        write!(f, "{}", self.problems.describe("accepted problem"))?;
        if self.others.all > 0 {
            write!(f, "; {}", self.others.describe("other crate"))?;
        }
        if self.unsolved > 0 {
            write!(f, "; {} unsolved skipped", self.unsolved)?;
        }
        Ok(())
    }
}

impl Tally {
    fn describe(&self, noun: &str) -> String {
        format!("{} of {} {noun}{} passed", self.passed, self.all, if self.all == 1 { "" } else { "s" })
    }
}
