//! The one definition of a right answer.

use crate::{Case, Expected, Grading, Helper, Rules, Task, describe_exit, text};
use anyhow::{Result, ensure};
use contest_compare::{Difference, Leniency};
use std::io::{BufReader, Read};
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
    /// The program exited normally, with the wrong result.
    Wrong(String),
    /// The program failed.
    Crashed(String),
}

impl Finished<'_> {
    /// Whether its stdout holds anything but whitespace.
    pub fn has_output(&self) -> Result<bool> {
        for byte in BufReader::new(text::open(self.stdout)?).bytes() {
            if !byte?.is_ascii_whitespace() {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

impl Task {
    /// Grades a run of `case`. If the problem has a checker, `check` runs it on the input, the output and the
    /// answer.
    ///
    /// For an interactive problem, the interactor has accepted the dialogue, and `run.stdout` is its output file.
    ///
    /// # Errors
    /// The case cannot be graded, or `check` fails.
    pub fn grade(
        &self,
        case: &Case,
        run: Finished,
        check: impl FnOnce(&Helper, [&Path; 3]) -> Result<Ruling>,
    ) -> Result<Ruling> {
        ensure!(self.can_grade(case), "{} has no answer, and the problem has no checker", case.input.display());
        if let Expected::Refusal(line) = &case.expected {
            return grade_refusal(text::read_text(line)?.trim(), run);
        }
        if !run.status.success() {
            return Ok(Ruling::Crashed(describe_exit(run.status)));
        }
        let is_interactive = self.grading.interactor().is_some();
        if self.grading == Grading::AnyAnswer || is_interactive && !run.has_output()? {
            return Ok(Ruling::Right);
        }
        match (self.grading.checker(), &case.expected) {
            (Some(checker), _) => {
                let scratch = tempfile::tempdir()?;
                let (input, answer) = case.plain_files(scratch.path())?;
                check(checker, [&input, run.stdout, &answer])
            }
            (None, Expected::Answer(answer)) if is_copy(run.stdout, answer)? => Ok(Ruling::Right),
            (None, Expected::Answer(answer)) if !is_interactive || is_comparable(answer, run.stdout)? => {
                self.compare(run.stdout, answer)
            }
            // The interactor has already accepted the dialogue.
            (None, _) => Ok(Ruling::Right),
        }
    }

    fn compare(&self, output: &Path, answer: &Path) -> Result<Ruling> {
        let mut difference = first_difference(output, answer, &self.rules)?;
        // Only a wrong output is worth reading the answer for its spellings.
        if difference.is_some() {
            let rules = self.rules.for_answer(answer)?;
            if rules != self.rules {
                difference = first_difference(output, answer, &rules)?;
            }
        }
        let Some(Difference { message, leniency }) = difference else { return Ok(Ruling::Right) };
        let (remark, condition, settings) = match leniency {
            None => return Ok(Ruling::Wrong(message)),
            Some(Leniency::Tolerance) => ("", "the statement allows an error", "tolerance=1e-6"),
            Some(Leniency::Spacing) => ("; only spacing differs", "the judge ignores it", "compare=tokens"),
            Some(Leniency::LetterCase) => ("; only letter case differs", "the judge ignores it", "ignore-case=true"),
            Some(Leniency::LetterCaseAtFirst) => (
                "; only letter case differs here, but more differs later",
                "the judge ignores letter case",
                "ignore-case=true",
            ),
            Some(Leniency::SpacingAndLetterCase) => {
                ("; only spacing and letter case differ", "the judge ignores both", "compare=tokens ignore-case=true")
            }
        };
        Ok(Ruling::Wrong(format!("{message}{remark}{}", self.hint(condition, settings))))
    }
}

fn first_difference(output: &Path, answer: &Path, rules: &Rules) -> Result<Option<Difference>> {
    let mut output = fs_err::File::open(output)?;
    Ok(contest_compare::first_difference(&mut output, &mut text::open(answer)?, &rules.comparison())?)
}

/// Whether two files have the same bytes, as most right outputs and their answers do. Every comparison accepts that.
fn is_copy(output: &Path, answer: &Path) -> Result<bool> {
    const LARGEST: u64 = 64 << 20;
    let len = fs_err::metadata(output)?.len();
    let may_be = len <= LARGEST && answer.metadata().is_ok_and(|answer| answer.len() == len);
    Ok(may_be && fs_err::read(answer).ok() == Some(fs_err::read(output)?))
}

/// Whether an interactor's output file can be compared with this answer, which may be blank or a sample dialogue.
fn is_comparable(answer: &Path, output: &Path) -> Result<bool> {
    // Statements mark questions with `?` and answers with `!`, and Kattis marks the speaker with `<` or `>`.
    let is_dialogue = |text: &str| text.lines().any(|line| line.trim_start().starts_with(['?', '!', '<', '>']));
    let (answer, output) = (text::read_at_most(answer, 1 << 16)?, text::read_at_most(output, 1 << 16)?);
    Ok(!answer.trim().is_empty() && (!is_dialogue(&answer) || is_dialogue(&output)))
}

fn grade_refusal(line: &str, run: Finished) -> Result<Ruling> {
    let rule = format!("this input must be refused with exit 1 and `{line}`");
    Ok(match run.status.code() {
        Some(1) if text::read_at_most(run.stderr, 1 << 16)?.trim() == line => Ruling::Right,
        Some(0) => Ruling::Wrong(format!("{rule}, but the program exited with 0")),
        Some(1) => Ruling::Wrong(format!("{rule}, but stderr differs")),
        _ => Ruling::Crashed(format!("{}; {rule}", describe_exit(run.status))),
    })
}
