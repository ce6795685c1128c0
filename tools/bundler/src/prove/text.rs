//! Decides which of the things that bundling changes, such as type names and source positions, can reach stdout.

use super::flow::{Flow, PanicMessages};
use super::walk::Walk;
use super::{Doubt, Place, Subject, roots};
use crate::compiler::llvm::{Instruction, Program, Symbol, mentions};
use crate::compiler::std_symbols;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::OnceCell;

/// Lists the changes that may reach stdout. `moved` holds the symbols that embed a source position.
pub fn doubts<'a>(walk: &Walk<'a>, moved: &[Symbol<'a>], routes: &StdoutRoutes<'a>) -> Vec<Doubt> {
    let type_names = walk.changed_type_names.iter().map(|&symbol| (Subject::TypeName, symbol));
    // std asks for the caller's location too, but only to put it in a panic message.
    let sources =
        walk.position_sources.iter().filter(|&&source| std_symbols::reads_panics(source) || walk.user_mentions(source));
    let positions = sources.chain(moved).map(|&symbol| (Subject::SourcePosition, symbol));
    let type_ids = walk.type_id_readers.iter().filter(|_| walk.has_changed_type_id());
    let type_ids = type_ids.map(|&symbol| (Subject::TypeId, symbol));
    let mut doubts = doubts_about_roots(walk);
    for (subject, symbol) in type_names.chain(positions).chain(type_ids) {
        for place in routes.users_of(symbol) {
            let doubt = Doubt { subject, place };
            if !doubts.contains(&doubt) {
                doubts.push(doubt);
            }
        }
    }
    doubts
}

/// The doubts about the code that runs without a call in the program.
fn doubts_about_roots(walk: &Walk<'_>) -> Vec<Doubt> {
    let reached = || walk.pairs.iter().map(|pair| pair.reference).filter(|symbol| symbol.is_defined());
    let doubt = |subject: Subject, root: Symbol<'_>| {
        let place = root.references().into_iter().find_map(Symbol::user_place);
        Doubt { subject, place: place.unwrap_or_else(|| walk.place_of_main()) }
    };
    let mut doubts = Vec::new();
    let constructors: Vec<_> = reached().filter(|symbol| symbol.is_constructor_entry()).collect();
    if let [first, _, ..] = constructors[..] {
        doubts.push(doubt(Subject::ConstructorOrder, first));
    }
    if walk.harmless > 0
        && let Some(allocator) = reached().find(|&symbol| std_symbols::is_allocator(symbol))
    {
        doubts.push(doubt(Subject::Allocator, allocator));
    }
    doubts
}

/// The strings that a function of std holds, with those of the `type_name` that it calls.
pub fn strings(symbol: Symbol<'_>) -> Result<Vec<Vec<u8>>, String> {
    let mut found = Vec::new();
    for child in mentions(&symbol.tokens()?) {
        if let Some(bytes) = child.bytes() {
            found.push(bytes);
        } else if child.is_anonymous() || std_symbols::holds_type_name(child) {
            found.extend(strings(child)?);
        }
    }
    Ok(found)
}

/// The part of a program that its roots reach without a step that only feeds stderr or a panic.
///
/// Most programs never ask, so it is found on first use.
pub struct StdoutRoutes<'a> {
    program: &'a Program,
    parents: OnceCell<FxHashMap<Symbol<'a>, Vec<Symbol<'a>>>>,
}

impl<'a> StdoutRoutes<'a> {
    pub fn new(program: &'a Program) -> Self {
        Self { program, parents: OnceCell::new() }
    }

    /// The nearest function of the user's on each route to `symbol`. There is none if it only feeds messages.
    pub fn users_of(&self, symbol: Symbol<'a>) -> Vec<Place> {
        let parents = self.parents.get_or_init(|| self.search());
        let mut places = Vec::new();
        let mut seen = FxHashSet::default();
        let mut pending = vec![symbol];
        while let Some(next) = pending.pop() {
            let Some(users) = parents.get(&next).filter(|_| seen.insert(next)) else { continue };
            match next.user_place() {
                Some(place) => places.push(place),
                None => pending.extend(users.iter().rev()),
            }
        }
        if places.is_empty() && parents.contains_key(&symbol) {
            places.extend(self.program.rust_main().and_then(Symbol::place));
        }
        places
    }

    fn search(&self) -> FxHashMap<Symbol<'a>, Vec<Symbol<'a>>> {
        let mut pending = roots::of(self.program);
        let mut parents: FxHashMap<_, _> = pending.iter().map(|&root| (root, Vec::new())).collect();
        while let Some(parent) = pending.pop() {
            for child in escaping_symbols(parent) {
                let users = parents.entry(child).or_insert_with(|| {
                    pending.push(child);
                    Vec::new()
                });
                users.push(parent);
            }
        }
        parents
    }
}

/// The symbols that a definition uses for more than a message.
fn escaping_symbols(symbol: Symbol<'_>) -> Vec<Symbol<'_>> {
    if !symbol.is_defined() {
        return Vec::new();
    }
    let tokens = symbol.tokens().unwrap_or_default();
    if !symbol.is_function() {
        return mentions(&tokens).collect();
    }
    let instructions = Instruction::split(&tokens);
    let flow = Flow::new(&instructions.iter().collect::<Vec<_>>(), PanicMessages::Unread);
    instructions.iter().flat_map(|instruction| flow.escaping_symbols(instruction)).collect()
}
