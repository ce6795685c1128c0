//! The ways in which a solution can get past `shared-io`'s buffer, so that its output is out of order, late or lost.

use super::breach::{Breach, places};
use contest_bundler::{Bundle, Effect};
use contest_problem::Task;

/// Each effect that conflicts with the buffer, with what is said before and after its places, and the fix.
const CONFLICTS: [(Effect, &str, &str, &str); 4] = [
    (
        Effect::PrintsWithStd,
        "std's `print!` or `println!` at",
        "can come out before what was written to `output` earlier",
        "add `#[macro_use] extern crate shared_io;` at the top of that crate's main.rs or lib.rs, and the two share a buffer. \
         A library also needs `shared-io.workspace = true` in its [dependencies]",
    ),
    (
        Effect::WritesStdout,
        "what goes to std's `stdout()` at",
        "can come out before what was written to `output` or with `println!` earlier",
        "write to `output` in its place",
    ),
    (
        Effect::PrintsOnOtherThread,
        "what another thread prints at",
        "can come out before what `solve` wrote earlier",
        "start that thread with `shared_io::with_stack`, or print from `solve`",
    ),
    (
        Effect::ExitsOnOtherThread,
        "`process::exit` on another thread, at",
        "loses what `solve` has written",
        "start that thread with `shared_io::with_stack`",
    ),
];

pub fn breaches(task: &Task, bundle: &Bundle) -> Vec<Breach> {
    let mut breaches = Vec::new();
    if !bundle.effects.contains_key(&Effect::WritesBuffer) {
        return breaches;
    }
    for (effect, before, after, help) in CONFLICTS {
        if let Some(places) = places(bundle, effect) {
            breaches.push(Breach { cause: format!("{before} {places} {after}"), help: help.into() });
        }
    }
    if task.grading.interactor().is_some()
        && !bundle.effects.contains_key(&Effect::FlushesBuffer)
        && let Some(places) = places(bundle, Effect::ReadsStdin)
    {
        breaches.push(Breach {
            cause: format!("std's `stdin()` at {places} would wait for a reply before the query is sent"),
            help: "read from `input`, or call `output.flush()` after each query".into(),
        });
    }
    breaches
}
