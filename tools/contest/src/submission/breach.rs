//! The reasons to refuse a file that `--force` overrides.

use anyhow::{Result, ensure};
use contest_bundler::{Bundle, Effect};

/// How many places are named.
const LISTED: usize = 3;

/// A way in which a file is expected to fail on its judge.
pub struct Breach {
    pub cause: String,
    pub help: String,
}

pub fn refuse(breaches: &[Breach]) -> Result<()> {
    let mut text = String::new();
    for Breach { cause, help } in breaches {
        text += &format!("{cause}\nhelp: {help}\n");
    }
    ensure!(breaches.is_empty(), "{text}help: if you know that it works on the judge, pass --force to `bundle`");
    Ok(())
}

/// The first places that have this effect, if any has.
pub fn places(bundle: &Bundle, effect: Effect) -> Option<String> {
    let first: Vec<&str> = bundle.effects.get(&effect)?.iter().take(LISTED).map(String::as_str).collect();
    Some(first.join(", "))
}
