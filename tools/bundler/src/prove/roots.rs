//! Finds the symbols that run, or can be used, without any mention in the program: `main`, exported symbols, the
//! global allocator, and statics that are `#[used]` or have a link section.

use super::ir::{Program, Symbol, mentions};
use super::known;
use super::matching::Pair;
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
    if !candidates.is_empty() || assembly_blocks(reference) != assembly_blocks(bundle) {
        roots.unpaired.extend(reference.rust_main());
    }
    // Routes are reported from `main` where there is a choice.
    roots.pairs.sort_by_key(|pair| pair.reference.mangled() != "main");
    roots
}

pub fn of(program: &Program) -> Vec<Symbol<'_>> {
    let mut roots = Vec::new();
    for symbol in program.symbols().filter(|symbol| symbol.is_defined() && !symbol.is_anonymous()) {
        let name = symbol.mangled();
        let is_mangled = name.starts_with("_R") || name.starts_with("_ZN");
        let is_allocator = name.contains("7___rustc") && symbol.name().starts_with("__rustc::");
        let found = if name.starts_with("llvm.") {
            mentions(&symbol.tokens().unwrap_or_default()).collect()
        } else if (!is_mangled || is_allocator || symbol.has_section()) && !is_compiler_helper(symbol) {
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

/// Whether the compiler adds this symbol to whichever modules need it.
fn is_compiler_helper(symbol: Symbol<'_>) -> bool {
    let name = symbol.mangled();
    name == "__rust_try" || name.starts_with("__rustc_debug_gdb") || name.starts_with("_rust_extern_with_linkage")
}

/// Groups roots by their last name, and sorts each group by the modules around it, from the inside out.
fn by_name(program: &Program) -> BTreeMap<String, Vec<Symbol<'_>>> {
    let mut symbols = of(program);
    symbols.sort_by_cached_key(|symbol| symbol.name().rsplit("::").collect::<Vec<_>>());
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for symbol in symbols {
        groups.entry(known::short_name(symbol.name())).or_default().push(symbol);
    }
    groups
}

/// The program's `global_asm!` blocks, sorted. On x86 the compiler ends each one by restoring the syntax.
fn assembly_blocks(program: &Program) -> Vec<&[String]> {
    let mut blocks: Vec<_> =
        program.assembly().flat_map(|lines| lines.split_inclusive(|line| line.ends_with(".att_syntax\""))).collect();
    blocks.sort();
    blocks
}
