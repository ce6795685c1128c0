//! What is known before anything is chosen.

use super::Evidence;
use super::index::Index;
use super::live::Live;
use crate::program::{Program, Resolver};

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
}
