//! Finding each crate in a bundle's text.

use crate::graph::Crate;
use crate::syntax::{ItemKind, items, lex};
use crate::text::Text;
use anyhow::Result;
use std::ops::Range;

pub struct Section {
    /// Its index among the crates.
    pub krate: usize,
    /// A library's whole `mod`, or all of the solution.
    pub span: Range<usize>,
}

/// The crates that are still in `text`: the solution, then each library before those that it depends on.
pub fn sections(text: &Text, crates: &[Crate]) -> Result<Vec<Section>> {
    let tokens = lex(text.as_str())?;
    let mut sections = Vec::new();
    for item in items(&tokens).iter().filter(|item| item.kind == ItemKind::Module) {
        let krate = crates.iter().position(|krate| item.ident() == Some(&krate.module));
        sections.extend(krate.map(|krate| Section { krate, span: item.span() }));
    }
    let end = sections.first().map_or(text.len(), |first| first.span.start);
    sections.insert(0, Section { krate: crates.len() - 1, span: 0..end });
    Ok(sections)
}
