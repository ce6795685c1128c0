//! Reading the verdict of a checker or an interactor.

use crate::{Ruling, describe_exit, text};
use anyhow::{Result, bail};
use std::path::Path;
use std::process::ExitStatus;

impl Ruling {
    /// Reads the end of a testlib checker or interactor, which an error calls `role`. A partial score is wrong.
    ///
    /// # Errors
    /// That program itself failed, which says nothing about the solution.
    pub fn from_testlib(role: &str, status: ExitStatus, stderr: &Path) -> Result<Self> {
        let (message, whole) = (text::excerpt(stderr)?, text::read_text(stderr)?);
        // A script that crashes, does not parse or is missing exits with 1 or 2, as a checker does for a wrong answer.
        let crashed = !status.success() && whole.lines().any(is_crash_report);
        // `_pc(n)` exits with n, which may even be 0, so only its message tells it from the other verdicts.
        let is_partial = whole.lines().any(|line| line.starts_with("partially correct ("));
        let end = describe_exit(status);
        match status.code() {
            Some(code) if !crashed && (code == 7 || is_partial) => {
                Ok(Self::Wrong(format!("the {role} gives a partial score: {message}")))
            }
            Some(0) => Ok(Self::Right),
            Some(1 | 2 | 4 | 8) if !crashed => Ok(Self::Wrong(format!("the {role} says: {message}"))),
            Some(42 | 43) => bail!(
                "the {role} itself failed ({end}): {message}\n  \
                 note: a Kattis validator exits like this"
            ),
            _ => bail!("the {role} itself failed ({end}): {message}"),
        }
    }

    /// Reads the end of a Kattis validator, which an error calls `role`. It was given the folder `feedback`.
    ///
    /// # Errors
    /// That program itself failed, which says nothing about the solution.
    pub fn from_kattis(role: &str, status: ExitStatus, stderr: &Path, feedback: &Path) -> Result<Self> {
        let read = |name| text::excerpt(&feedback.join(name)).ok().filter(|message| !message.is_empty());
        let message = |name| read(name).map_or_else(|| text::excerpt(stderr), Ok);
        let end = describe_exit(status);
        match status.code() {
            Some(42) => Ok(Self::Right),
            Some(43) => Ok(Self::Wrong(format!("the {role} says: {}", message("judgemessage.txt")?))),
            _ => bail!(
                "the {role} itself failed ({end}, where a Kattis validator exits with 42 or 43): {}",
                message("judgeerror.txt")?
            ),
        }
    }
}

/// Whether a runtime writes this line when a program crashes or cannot start.
fn is_crash_report(line: &str) -> bool {
    let line = line.trim_start();
    ["Traceback (most recent call last):", "File \"", "Exception in thread \""]
        .iter()
        .any(|sign| line.starts_with(sign))
        || [": can't open file '", "sh: 0: "].iter().any(|sign| line.contains(sign))
        || line.starts_with("thread '") && line.contains(" panicked at ")
}
