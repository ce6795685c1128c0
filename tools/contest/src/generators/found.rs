//! The generator and the reference that lie in a problem's folder as `gen.*` and `brute.*`.
//!
//! They stand in only for what neither an option nor a written `jury.rs` gives.

use super::jury::JuryProgram;
use super::outside::SOURCE_EXTENSIONS;
use crate::cli::WrongCall;
use crate::judging::{is_jury_written, jury_lacks};
use crate::system::files;
use crate::terminal::print;
use crate::workspace::ProblemCrate;
use anyhow::{Result, bail};
use contest_jury::protocol::Request;
use contest_problem::{Grading, Task};
use std::path::PathBuf;

/// The value that `--gen` has when it is left out. `None` stands for the jury.
pub fn generator(problem: &ProblemCrate) -> Result<Option<String>> {
    let found = sources(&problem.task, "gen");
    if found.is_empty() || jury_generates(problem)? {
        return Ok(None);
    }
    only_one(&found, "generator", "--gen").map(Some)
}

/// The value that `--ref` has when it is left out. `None` stands for the jury, or for no reference.
pub fn reference(task: &Task) -> Result<Option<String>> {
    let found = sources(task, "brute");
    let jury_interacts = task.grading.interactor().is_some() && is_jury_written(task);
    if found.is_empty() || task.grading == Grading::AnyAnswer || jury_interacts || !jury_lacks(task, "reference") {
        return Ok(None);
    }
    only_one(&found, "reference", "--ref").map(Some)
}

/// A jury may have been written only for its checker, and only its program knows whether `generate` gives anything.
fn jury_generates(problem: &ProblemCrate) -> Result<bool> {
    if jury_lacks(&problem.task, "generate") {
        return Ok(false);
    }
    let input = JuryProgram::build(problem)?.input(&Request::Random { seed: 0, run: 0 }, files::scratch()?.path());
    // A generator that fails is still the one to report on.
    Ok(!matches!(input, Ok(None)))
}

/// Backups and compiled programs have other endings.
fn sources(task: &Task, stem: &str) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for extension in SOURCE_EXTENSIONS.into_iter().chain(["sh"]) {
        let file = task.dir.join(format!("{stem}.{extension}"));
        if file.is_file() {
            found.push(file);
        }
    }
    found
}

fn only_one(found: &[PathBuf], role: &str, option: &str) -> Result<String> {
    let names: Vec<String> = found.iter().map(|file| files::shown(file).display().to_string()).collect();
    let [file] = found else {
        bail!(WrongCall(format!(
            "several files could be the {role}: {}\nhelp: choose one with {option}, or remove the others",
            names.join(", ")
        )));
    };
    print::note(format_args!("using {} as the {role}", names[0]));
    Ok(file.display().to_string())
}
