//! What is known before anything is chosen.

use super::Evidence;
use super::index::{self, Index, ResolvedShape};
use super::live::Live;
use crate::program::{ItemId, Program, Resolver};
use crate::syntax::Shape;

pub struct Facts<'p> {
    pub program: &'p Program,
    pub resolver: &'p Resolver<'p>,
    pub evidence: &'p Evidence,
    pub index: Index<'p>,
    pub live: Live<'p>,
}

impl<'p> Facts<'p> {
    pub fn new(program: &'p Program, resolver: &'p Resolver<'p>, evidence: &'p Evidence) -> Self {
        let index = Index::new(program, resolver);
        let live = Live::find(program, &index, evidence);
        Self { program, resolver, evidence, index, live }
    }

    /// What a type or a trait means in the header of this item.
    pub fn resolve(&self, item: ItemId, shape: &Shape) -> ResolvedShape {
        index::resolve(self.program, self.resolver, self.program.items[item].site, shape)
    }
}
