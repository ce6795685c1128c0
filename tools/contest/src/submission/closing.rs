//! The closing lines of `bundle`: what is known about the file, and what could not be checked.

use super::runs::Passed;
use crate::judging::cases::Tally;
use crate::terminal::print;
use console::style;
use contest_builder::rustup;
use contest_bundler::{Bundle, OlderRust, Proof, Release, Witness};
use contest_problem::Task;

pub fn lines(task: &Task, bundle: &Bundle, passed: &Passed) -> Vec<String> {
    let mut lines = Vec::new();
    match (doubt(&bundle.proof), cases(passed.cases)) {
        (None, None) => lines.push("proved the same as the Cargo build".into()),
        (None, Some(cases)) => lines.push(format!("proved the same as the Cargo build, and {cases}")),
        (Some(doubt), cases) => {
            lines.push(format!("{} the file is not proved {doubt}", style("warning:").for_stderr().yellow().bold()));
            lines.extend(cases.map(|cases| format!("the bundle {cases}")));
        }
    }
    if let Some(reason) = &passed.not_run {
        let warning = style("warning:").for_stderr().yellow().bold();
        lines.push(format!("{warning} not run on a case: {reason}, so the file's answers are not checked"));
    }
    if let Some(noise) = &passed.noise {
        lines.push(format!(
            "writes {} to stderr on its cases, most on {}; that takes time on the judge too",
            print::count(noise.bytes, "byte"),
            print::one_line(&noise.loudest_case)
        ));
    }
    let is_judges_known = matches!(bundle.older_rust, Some(OlderRust { release: Release::Judge(_), .. }));
    if task.table.judge.is_some() && !is_judges_known {
        lines.push(format!("not compiled by the judge's Rust, since its release for {} is not known", bundle.edition));
    }
    if let Some(older) = &bundle.older_rust {
        lines.extend(on_older_rust(older));
    }
    lines
}

/// Why the file is not proved.
fn doubt(proof: &Proof) -> Option<String> {
    match proof {
        Proof::Equal { .. } => None,
        Proof::MayDiffer(reason) => Some(format!("to print what the Cargo build prints, because {reason}")),
        Proof::Unreadable(reason) => {
            Some(format!("to match the Cargo build, because no installed compiler is understood: {reason}"))
        }
        Proof::Skipped => Some("against the Cargo build, because of --no-proof".into()),
    }
}

fn cases(tally: Tally) -> Option<String> {
    let passes = format!("passes {}", print::count(tally.passed, "case"));
    match (tally.passed, tally.ran) {
        (0, 0) => None,
        (_, 0) => Some(passes),
        (0, ran) => Some(format!("runs {} within the limits, with unchecked answers", print::count(ran, "case"))),
        (_, ran) => Some(format!("{passes}; {ran} more ran with no answer to check")),
    }
}

fn on_older_rust(older: &OlderRust) -> Vec<String> {
    let mut lines = Vec::new();
    match older.release {
        Release::Judge(_) if older.witness == Witness::Compiler => {}
        Release::Judge(minor) => lines.push(format!(
            "not compiled by the judge's Rust 1.{minor}; to get it, run `contest doctor --install` or `rustup {}`",
            rustup::install_arguments(minor)
        )),
        Release::Declared(minor) => {
            for code in &older.too_new {
                lines.push(format!("{code}, which is newer than the 1.{minor} that the crate's `rust-version` allows"));
            }
        }
    }
    if older.witness == Witness::Syntax {
        lines.push("its use of std was not dated; for that, run `rustup component add clippy`".into());
    }
    lines
}
