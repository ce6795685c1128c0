//! Bringing crates of older editions up to the bundle's, with their meaning unchanged.
//!
//! The compiler's own compatibility lints find each place that would change, and give the fix, as they do for
//! `cargo fix --edition`.

use crate::Edition;
use crate::graph::{Crate, Role};
use crate::probe::Probe;
use crate::rustc::{Report, Rustc, byte_range, code, location, outward};
use crate::sections::{Section, sections};
use crate::sources::Sources;
use crate::syntax::{Item, Tokens, is_keyword, lex, walk};
use crate::text::{Edits, Origin, Text};
use anyhow::Result;
use cargo_metadata::diagnostic::Applicability;
use std::ops::Range;
use std::path::Path;

/// Where one of these has no fix, the code would still compile and behave differently.
const SILENT_CHANGES: [&str; 5] = [
    "array_into_iter",
    "boxed_slice_into_iter",
    "rust_2021_incompatible_closure_captures",
    "never_type_fallback_flowing_into_unsafe",
    "dependency_on_unit_never_type_fallback",
];
/// These only ask for another style.
const STYLE: [&str; 3] = ["unsafe_op_in_unsafe_fn", "static_mut_refs", "absolute_paths_not_starting_with_crate"];

pub struct Migration<'m> {
    pub crates: &'m [Crate<'m>],
    pub rustc: &'m Rustc,
    pub dir: &'m Path,
    pub sources: &'m mut Sources,
    /// The places where edition 2024 drops a temporary earlier, and the compiler knows no fix.
    pub reordered: Vec<Origin>,
}

/// A text that did not compile, and what the compiler said.
pub type Failure = (Text, Report);

impl Migration<'_> {
    pub fn run(&mut self, mut text: Text, target: Edition) -> Result<Result<Text, Failure>> {
        for (from, to) in Edition::ALL.into_iter().zip(Edition::ALL.into_iter().skip(1)).filter(|&(_, to)| to <= target)
        {
            let found = sections(&text, self.crates)?;
            let old: Vec<&Section> =
                found.iter().filter(|section| self.crates[section.krate].edition <= from).collect();
            let spans: Vec<_> = old.iter().map(|section| section.span.clone()).collect();
            // A lint sees a macro only where its own crate expands it, so one file shows more than separate
            // crates do. But newer code need not compile as older code.
            let has_exports = spans.iter().any(|span| text.as_str()[span.clone()].contains("#[macro_export]"));
            if old.len() == found.len() || has_exports {
                let report = self.lint(text.as_str(), from, to, &["--emit=metadata=whole.rmeta"])?;
                if report.compiled {
                    let mut edits = Edits::default();
                    self.fix(
                        &text,
                        &report,
                        to,
                        &|span| spans.iter().any(|old| old.contains(&span.start)).then_some(span),
                        &mut edits,
                    );
                    text = text.edited(edits);
                    continue;
                }
            }
            text = match self.crate_by_crate(&text, &found, from, to)? {
                Ok(migrated) => migrated,
                Err(failure) => return Ok(Err(failure)),
            };
        }
        Ok(Ok(text))
    }

    /// Compiles each old crate on its own, after the crates that it depends on.
    fn crate_by_crate(
        &mut self,
        text: &Text,
        found: &[Section],
        from: Edition,
        to: Edition,
    ) -> Result<Result<Text, Failure>> {
        let mut needed = vec![false; self.crates.len()];
        for section in found {
            let krate = &self.crates[section.krate];
            if needed[section.krate] || krate.edition <= from {
                needed[section.krate] = true;
                krate.externs.values().for_each(|&dependency| needed[dependency] = true);
            }
        }
        let (mut edits, mut built) = (Edits::default(), Vec::new());
        for Section { krate: index, span } in found.iter().rev().filter(|section| needed[section.krate]) {
            let krate = &self.crates[*index];
            let is_public = krate.role == Role::Solution || text.as_str()[span.start..].starts_with("pub");
            let prefix = if is_public { "" } else { "#![recursion_limit = \"4096\"] pub " };
            let mut alone = Text::from(prefix).then(text.slice(span.clone()));
            let mut flags = vec![format!("--crate-name=part{index}"), format!("--emit=metadata=libpart{index}.rmeta")];
            if from == Edition::E2015 && krate.role != Role::Solution {
                // `#![no_std]` put this at the crate's root, where that edition's imports start.
                alone.push("\nextern crate core;");
            }
            for earlier in &built {
                alone.push(format!("\nextern crate part{earlier}; pub use part{earlier}::*;"));
                flags.push(format!("--extern=part{earlier}=libpart{earlier}.rmeta"));
            }
            let flags: Vec<&str> = flags.iter().map(String::as_str).chain(["--crate-type=lib", "-L."]).collect();
            let report = self.lint(alone.as_str(), krate.edition.max(from), to, &flags)?;
            if !report.compiled {
                return Ok(Err((alone, report)));
            }
            built.push(*index);
            if krate.edition <= from {
                let shift = |at: usize| {
                    (at + span.start).checked_sub(prefix.len()).filter(|at| (span.start..=span.end).contains(at))
                };
                self.fix(text, &report, to, &|inner| Some(shift(inner.start)?..shift(inner.end)?), &mut edits);
                if to == Edition::E2021 {
                    self.fix_exported_macros(text, span, &mut edits)?;
                }
            }
        }
        Ok(Ok(text.edited(edits)))
    }

    fn lint(&self, source: &str, from: Edition, to: Edition, flags: &[&str]) -> Result<Report> {
        let lints = format!("--force-warn=rust_{to}_compatibility");
        self.rustc.compile(self.dir, source, from, &[flags, &["--cap-lints=allow", &lints]].concat())
    }

    /// Applies the report's fixes. `place` finds a span of the report in `text`, if it is in an old crate.
    fn fix(
        &mut self,
        text: &Text,
        report: &Report,
        to: Edition,
        place: &dyn Fn(Range<usize>) -> Option<Range<usize>>,
        edits: &mut Edits,
    ) {
        let mut applied = Vec::new();
        for diagnostic in report.diagnostics.iter().filter(|diagnostic| !STYLE.contains(&code(diagnostic))) {
            let Some(at) = location(diagnostic).and_then(|at| place(at..at)) else { continue };
            let fix = diagnostic.children.iter().find_map(|child| {
                let certain = child
                    .spans
                    .iter()
                    .filter(|span| span.suggestion_applicability == Some(Applicability::MachineApplicable));
                let parts: Option<Vec<_>> = certain
                    .map(|span| Some((place(byte_range(span)?)?, span.suggested_replacement.clone()?)))
                    .collect();
                parts.filter(|parts| !parts.is_empty())
            });
            match fix {
                // A macro is reported once for each expansion.
                Some(parts) if applied.contains(&parts) => {}
                Some(parts) => {
                    parts.iter().for_each(|(span, replacement)| edits.replace(span.clone(), replacement));
                    applied.push(parts);
                }
                None if SILENT_CHANGES.contains(&code(diagnostic)) => {
                    self.forbid(text, at.start, &diagnostic.message, to)
                }
                None if matches!(code(diagnostic), "tail_expr_drop_order" | "if_let_rescope") => {
                    // If the place is in a macro, its function may be around the macro's call.
                    let call = outward(diagnostic).filter_map(place).last().unwrap_or(at.clone());
                    self.reordered.extend([at, call].iter().filter_map(|span| text.origin_near(span.start)));
                }
                None => {}
            }
        }
    }

    /// Refuses a new drop order where it can be noticed. The lint also fires on every generic type, and
    /// only the program's code shows which types those turn out to be.
    pub fn check_drop_order(&mut self, text: &Text, probe: &Probe) -> Result<()> {
        let offsets: Vec<usize> = self.reordered.iter().filter_map(|&origin| text.find(origin)).collect();
        walk(&lex(text.as_str())?, &mut |tokens, index, _| {
            if tokens.at(index) == "fn"
                && let Some(span) = Item::parse(&tokens[index..]).map(|item| item.span())
                && let Some(&at) = offsets.iter().find(|at| span.contains(at))
                && probe.with_destructors.touch(span)
            {
                self.forbid(text, at, "a temporary with a destructor is dropped earlier", Edition::E2024);
            }
        });
        Ok(())
    }

    /// No lint has seen these macros expanded. Before 2021, `array.into_iter()` gave references.
    fn fix_exported_macros(&mut self, text: &Text, span: &Range<usize>, edits: &mut Edits) -> Result<()> {
        walk(&lex(&text.as_str()[span.clone()])?, &mut |tokens, index, place| {
            if place.exported && (tokens.before(index, 1), tokens.at(index)) == (".", "into_iter") {
                let (at, before) = (span.start + tokens[index].start, tokens.before(index, 3));
                let continues =
                    before.ends_with(|c: char| c.is_alphanumeric() || "_!([?".contains(c)) && !is_keyword(before);
                match tokens.before(index, 2) == "[" && !continues {
                    true => edits.replace(at..at + "into_iter".len(), "iter"),
                    false => self.forbid(
                        text,
                        at,
                        "this `.into_iter()` gives references if it gets an array",
                        Edition::E2021,
                    ),
                }
            }
        });
        Ok(())
    }

    fn forbid(&mut self, text: &Text, at: usize, change: &str, to: Edition) {
        let cause = format!("its meaning would change in the bundle's edition, {to}: {change}");
        let way_round =
            format!("move that crate to edition {to} with `cargo fix --edition`, or bundle for an older edition");
        self.sources.forbid(text, at, cause, way_round);
    }
}
