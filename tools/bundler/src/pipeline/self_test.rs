//! Tells a file that differs from a compiler that the proof does not understand, by proving known samples.

use crate::Edition;
use crate::compiler::aliases::Aliases;
use crate::compiler::samples::{SAMPLES, Sample};
use crate::prove::{self, Outcome};
use crate::toolchain::Rustc;
use anyhow::Result;

/// What the proof gets wrong with this compiler, among the things that such a file relies on.
pub fn misunderstanding(rustc: &Rustc, aliases: &Aliases, oldest: Edition, file: Edition) -> Option<String> {
    for sample in SAMPLES.iter().filter(|sample| sample.matters_for(oldest, file)) {
        let subject = sample.subject;
        match compare(sample, rustc, aliases) {
            Ok(Outcome::Equal(_)) => {}
            Ok(Outcome::Different(_)) => return Some(format!("equal test programs with {subject} seem to differ too")),
            Ok(Outcome::Unreadable(reason)) => return Some(reason),
            Err(error) => return Some(format!("a test program with {subject} cannot be built: {error:#}")),
        }
    }
    None
}

fn compare(sample: &Sample, rustc: &Rustc, aliases: &Aliases) -> Result<Outcome> {
    let dir = tempfile::tempdir()?;
    let reference = sample.as_crates(rustc, dir.path())?.with_aliases(aliases);
    let bundle = sample.as_one_file(rustc, &dir.path().join("Main.rs"), 0)?.with_aliases(aliases);
    let shifted = || Some(sample.as_one_file(rustc, &dir.path().join("Shifted.rs"), 3).ok()?.with_aliases(aliases));
    Ok(prove::compare(&reference, &bundle, &shifted))
}
