//! Dropping what the solution does not use.
//!
//! One pass keeps what the solution can reach by its names. Given a [`Probe`] of the same text, it also knows what
//! the compiler found unused, and so keeps less.

mod branches;
mod evidence;
mod expansion;
mod facts;
mod impls;
mod index;
mod mentions;
mod reach;
mod resolve;

use crate::probe::Probe;
use crate::syntax::{Tokens, UseTree, lex};
use crate::text::{Edits, Text};
use anyhow::Result;
use facts::Facts;
use index::Index;
use std::collections::{BTreeMap, BTreeSet};

/// The name of each library's module, with those of the libraries that it can use: itself and all below it.
pub type Libraries<'l> = BTreeMap<&'l str, BTreeSet<&'l str>>;

/// The smallest piece that is dropped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Grain {
    Items,
    Modules,
    Crates,
}

pub struct Pruner<'p> {
    pub libraries: Libraries<'p>,
    /// This machine's `cfg` options.
    pub host: BTreeSet<String>,
    /// The traits whose impls stay even if none of their code runs, because a bound asks for them.
    pub needed_traits: BTreeSet<String>,
}

pub struct Pruned {
    pub text: Text,
    /// Whether an impl or a method went. Only then can a mistake go unnoticed by the compiler.
    pub lost_impls: bool,
}

impl Pruner<'_> {
    pub fn prune(&self, text: &Text, grain: Grain, probe: Option<&Probe>) -> Result<Pruned> {
        let tokens = lex(text.as_str())?;
        let facts = Facts::gather(Index::new(text, &tokens, &self.libraries, &self.host));
        let kept = reach::reach(&facts, &evidence::weigh(&facts, probe, &self.needed_traits), grain);
        let lost_impls = (0..kept.len())
            .any(|id| !kept[id] && (facts.index.units[id].owner.is_some() || !facts.headers[id].is_empty()));
        Ok(Pruned { text: sweep(text, &facts.index, &kept), lost_impls })
    }
}

fn sweep(text: &Text, index: &Index, kept: &[bool]) -> Text {
    let mut edits = Edits::default();
    let ids: Vec<usize> = (0..kept.len()).collect();
    // The leaves of one `use` are neighbours.
    for same_item in ids.chunk_by(|&a, &b| index.units[a].item.span() == index.units[b].item.span()) {
        let unit = &index.units[same_item[0]];
        let item = &unit.item;
        if same_item.iter().all(|&id| !kept[id]) {
            let around = unit.owner.or(index.modules[unit.module].unit).and_then(|id| index.units[id].item.body());
            let opening = around.map_or(0, |body| body.start + 1);
            edits.delete_item(text.as_str(), item.previous.unwrap_or(opening), item.span());
        } else if same_item.iter().any(|&id| !kept[id]) {
            let keeps = |start| same_item.iter().any(|&id| kept[id] && index.units[id].span().start == start);
            edits.replace(
                item.core[1..item.core.len() - 1].span(),
                UseTree::of(item).pruned(text, &keeps).unwrap_or_default(),
            );
        }
    }
    text.edited(edits)
}
