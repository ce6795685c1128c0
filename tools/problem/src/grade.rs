//! The one definition of a right answer.

use crate::{Case, Checker, Expected, Problem, compare, text};
use anyhow::{Result, bail, ensure};
use std::path::Path;
use std::process::ExitStatus;

/// What a program left behind.
#[derive(Clone, Copy, Debug)]
pub struct Finished<'a> {
    /// How it ended.
    pub status: ExitStatus,
    /// A file with its stdout.
    pub stdout: &'a Path,
    /// A file with its stderr.
    pub stderr: &'a Path,
}

/// Whether a run was right, and if not, why.
#[derive(Clone, Debug, PartialEq)]
pub enum Ruling {
    /// The answer or the refusal is right.
    Right,
    /// The program ended in order, with the wrong result.
    Wrong(String),
    /// The program failed.
    Crashed(String),
}

impl Ruling {
    /// Reads the end of a testlib checker or interactor, which an error calls `role`.
    ///
    /// # Errors
    /// That program itself failed, which says nothing about the solution.
    pub fn from_testlib(role: &str, status: ExitStatus, stderr: &Path) -> Result<Self> {
        let message = text::excerpt(stderr)?;
        // A script that crashes, does not parse or is missing exits with 1 or 2, as a checker does for a wrong answer.
        let crashed =
            ["Traceback (most recent call last):", "File \""].iter().any(|sign| message.trim_start().starts_with(sign))
                || [": can't open file '", "sh: 0: "].iter().any(|sign| message.contains(sign));
        match status.code() {
            Some(0) => Ok(Self::Right),
            Some(1 | 2 | 4 | 8) if !crashed => Ok(Self::Wrong(format!("the {role} says: {message}"))),
            _ => bail!("the {role} itself failed ({status}): {message}"),
        }
    }
}

impl Problem {
    /// Whether anything can tell a right run of `case` from a wrong one.
    pub fn can_grade(&self, case: &Case) -> bool {
        case.expected != Expected::Unknown || self.metadata.checker.is_some() || self.metadata.interactor.is_some()
    }

    /// Rules on a run of `case`. If the problem has a checker, `check` runs it on the input, the output and the
    /// answer.
    ///
    /// # Errors
    /// The case cannot be graded, or `check` fails.
    pub fn grade(
        &self,
        case: &Case,
        run: Finished,
        check: impl FnOnce(&Checker, [&Path; 3]) -> Result<Ruling>,
    ) -> Result<Ruling> {
        ensure!(self.can_grade(case), "{} has no answer, and the problem has no checker", case.input.display());
        if let Expected::Refusal(line) = &case.expected {
            return grade_refusal(text::read_text(line)?.trim(), run);
        }
        if !run.status.success() {
            return Ok(Ruling::Crashed(run.status.to_string()));
        }
        match (&self.metadata.checker, &case.expected) {
            (Some(checker), _) => {
                let scratch = tempfile::tempdir()?;
                let (input, answer) = case.plain_files(scratch.path())?;
                check(checker, [&input, run.stdout, &answer])
            }
            (None, Expected::Answer(answer)) if self.metadata.interactor.is_none() => {
                let output = std::fs::File::open(run.stdout)?;
                let difference = compare::first_difference(output, text::open(answer)?, &self.rules()?)?;
                Ok(difference.map_or(Ruling::Right, Ruling::Wrong))
            }
            // The interactor has already accepted the dialogue.
            (None, _) => Ok(Ruling::Right),
        }
    }
}

fn grade_refusal(line: &str, run: Finished) -> Result<Ruling> {
    let rule = format!("this input must be refused with exit 1 and `{line}`");
    Ok(match run.status.code() {
        Some(1) if text::read_at_most(run.stderr, 1 << 16)?.trim() == line => Ruling::Right,
        Some(0) => Ruling::Wrong(format!("{rule}, but it was answered")),
        Some(1) => Ruling::Wrong(format!("{rule}, but stderr differs")),
        _ => Ruling::Crashed(format!("{}; {rule}", run.status)),
    })
}
