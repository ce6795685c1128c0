//! Finds the symbols that run, or can be used, without any mention in the program: `main`, exported symbols, the
//! global allocator, and statics that are `#[used]` or have a link section.

use super::matching::Pair;
use crate::compiler::llvm::{Program, Symbol, mentions};
use crate::compiler::{names, std_symbols};
use std::collections::BTreeMap;

/// The roots of two programs, paired by name.
pub struct Roots<'a> {
    pub pairs: Vec<Pair<'a>>,
    /// The reference's roots that the bundle lacks. Its `main` stands for assembly, and for the bundle's extra roots.
    pub unpaired: Vec<Symbol<'a>>,
}

pub fn pair<'a>(reference: &'a Program, bundle: &'a Program) -> Roots<'a> {
    let mut roots = Roots { pairs: Vec::new(), unpaired: Vec::new() };
    let mut candidates = by_name(bundle);
    for (name, symbols) in by_name(reference) {
        let partners = candidates.remove(&name).unwrap_or_default();
        if symbols.len() == partners.len() {
            roots.pairs.extend(symbols.into_iter().zip(partners).map(|(reference, bundle)| Pair { reference, bundle }));
        } else {
            roots.unpaired.extend(symbols);
        }
    }
    if !candidates.is_empty() || reference.assembly_blocks() != bundle.assembly_blocks() {
        roots.unpaired.extend(reference.rust_main());
    }
    // Routes are reported from `main` where there is a choice.
    roots.pairs.sort_by_key(|pair| pair.reference.mangled() != "main");
    roots
}

pub fn of(program: &Program) -> Vec<Symbol<'_>> {
    let mut roots = Vec::new();
    for symbol in program.symbols().filter(|symbol| symbol.is_defined() && !symbol.is_anonymous()) {
        let found = if symbol.belongs_to_llvm() {
            mentions(&symbol.tokens().unwrap_or_default()).collect()
        } else if (!symbol.is_mangled() || std_symbols::is_allocator(symbol) || symbol.has_section())
            && !std_symbols::is_compiler_helper(symbol)
        {
            vec![symbol]
        } else {
            continue;
        };
        for root in found {
            if !roots.contains(&root) {
                roots.push(root);
            }
        }
    }
    roots
}

/// Groups roots by their last name, and sorts each group by the modules around it, from the inside out.
fn by_name(program: &Program) -> BTreeMap<String, Vec<Symbol<'_>>> {
    let mut symbols = of(program);
    symbols.sort_by_cached_key(|symbol| symbol.name().rsplit("::").collect::<Vec<_>>());
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for symbol in symbols {
        groups.entry(names::short_name(symbol.name())).or_default().push(symbol);
    }
    groups
}
