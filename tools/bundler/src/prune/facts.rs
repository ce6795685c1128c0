//! All that is known about the units before any is kept.

use super::branches;
use super::expansion::Expansion;
use super::impls::{Header, Headers};
use super::index::{Index, ROOT, UnitId};
use super::resolve::Resolver;
use crate::syntax::{ItemKind, Token, Tokens, all_tokens, walk};
use std::collections::{BTreeSet, HashMap, HashSet};

pub struct Facts<'t, 'a> {
    pub index: Index<'t, 'a>,
    pub resolver: Resolver,
    /// For each unit, the impls that it is or holds.
    pub headers: Vec<Vec<Header>>,
    /// For each macro call in item position, what it may define.
    pub expansions: HashMap<UnitId, Expansion<'t, 'a>>,
    /// For each unit that is or may define a trait, the methods that it offers to code that has it in scope.
    pub methods: HashMap<UnitId, HashSet<&'a str>>,
    /// The macros whose expansion depends on a `cfg`.
    pub conditional_macros: HashSet<&'a str>,
    /// The constants that may switch a branch off.
    pub flags: HashSet<&'a str>,
}

impl<'t, 'a> Facts<'t, 'a> {
    pub fn gather(mut index: Index<'t, 'a>) -> Self {
        let resolver = Resolver::new(&index);
        let is_call = |&id: &UnitId| index.units[id].kind() == ItemKind::MacroCall && index.units[id].owner.is_none();
        let calls: Vec<UnitId> = (0..index.units.len()).filter(is_call).collect();
        let expansions: HashMap<_, _> = calls.iter().map(|&id| (id, Expansion::of(&index, &resolver, id))).collect();
        for id in calls {
            let module = index.units[id].module;
            expansions[&id].names.iter().for_each(|name| index.bind(module, name, id));
            for name in &expansions[&id].macros {
                index.bind_macro(module, name, id);
                index.bind(ROOT, name, id);
            }
        }
        bind_nested_exports(&mut index);
        let resolver = Resolver::new(&index);

        let no_arguments = BTreeSet::new();
        let headers = index.units.iter().enumerate().map(|(id, unit)| {
            let headers = Headers { index: &index, resolver: &resolver, module: unit.module };
            match (unit.kind(), expansions.get(&id)) {
                (_, Some(call)) => call.parts.iter().flat_map(|part| headers.within(part, &call.arguments)).collect(),
                (ItemKind::Impl, _) => vec![headers.of(&unit.item, &no_arguments)],
                (ItemKind::Function | ItemKind::Value, _) => headers.within(unit.item.core, &no_arguments),
                _ => Vec::new(),
            }
        });
        let methods = (0..index.units.len()).map(|id| (id, methods(&index, expansions.get(&id), id)));
        Self {
            headers: headers.collect(),
            methods: methods.filter(|(_, names)| !names.is_empty()).collect(),
            conditional_macros: conditional_macros(&index),
            flags: index.units.iter().flat_map(|unit| branches::flags(unit.own_tokens())).collect(),
            expansions,
            resolver,
            index,
        }
    }

    /// The members of its traits that a member of an impl implements.
    pub fn implemented(&self, member: UnitId) -> Vec<UnitId> {
        let units = &self.index.units;
        let owner = units[member].owner.filter(|&owner| units[owner].kind() == ItemKind::Impl);
        let traits = owner.into_iter().flat_map(|owner| &self.headers[owner][0].traits);
        let candidates = traits.flat_map(|&id| units[id].members.iter().copied());
        candidates
            .filter(|&id| units[id].item.ident().is_some() && units[id].item.ident() == units[member].item.ident())
            .collect()
    }
}

fn methods<'a>(index: &Index<'_, 'a>, expansion: Option<&Expansion<'_, 'a>>, id: UnitId) -> HashSet<&'a str> {
    let unit = &index.units[id];
    let mut parts = expansion.filter(|call| call.has_traits).map_or_else(Vec::new, |call| call.parts.clone());
    // A macro in a trait may name methods after its arguments.
    let members =
        unit.members.iter().filter(|_| unit.kind() == ItemKind::Trait).map(|&member| index.units[member].item);
    parts.extend(members.map(|member| member.name.map_or(member.core, std::slice::from_ref)));
    parts.into_iter().flat_map(all_tokens).filter_map(Token::ident).collect()
}

/// A macro that is exported from inside a function is at the root all the same.
fn bind_nested_exports(index: &mut Index) {
    for id in 0..index.units.len() {
        let item = index.units[id].item;
        if item.kind == ItemKind::Function && all_tokens(item.core).any(|token| token.text == "macro_export") {
            walk(item.core, &mut |_, at, place| {
                if let Some(name) = place.definition.filter(|_| place.exported && at == 0) {
                    index.bind(ROOT, name, id);
                }
            });
        }
    }
}

/// By name: the macros that hold a `cfg` or are under one, those that call them, and what they are imported as.
fn conditional_macros<'a>(index: &Index<'_, 'a>) -> HashSet<&'a str> {
    let mut names = HashSet::new();
    loop {
        let known = names.len();
        for unit in &index.units {
            let is_conditional = |token: &Token| token.text == "cfg" || names.contains(token.text);
            match &unit.leaf {
                Some(leaf) if leaf.path.last().is_some_and(|last| names.contains(last.text)) => {
                    names.extend([leaf.name])
                }
                None if unit.kind() == ItemKind::MacroRules
                    && (unit.is_hidden || all_tokens(unit.item.tokens).any(is_conditional)) =>
                {
                    names.extend([unit.item.core.at(2)]);
                }
                _ => {}
            }
        }
        if names.len() == known {
            return names;
        }
    }
}
