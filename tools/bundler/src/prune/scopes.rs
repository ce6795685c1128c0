//! The imports that code needs without naming them: a method call needs its trait in scope.

use super::facts::Facts;
use super::impls;
use super::kept::{Kept, Task};
use super::mentions::{Mention, Mentioned};
use super::policy::Rule;
use crate::program::{ItemId, Namespace, Program, Resolution};
use crate::syntax::{Kind, Shape, all_tokens};

/// Keeps the imports from std that a mention in this module may need.
pub fn keep_std_imports(facts: &Facts, kept: &mut Kept, module: ItemId, mention: &Mention) {
    if kept.begin(Task::KeepStdGlobs { module }) {
        kept.add_resolution(&facts.resolver.external_globs(module));
    }
    // Nothing here knows the methods of std's traits, and no error will tell what disabled code lacks.
    let is_method = matches!(mention.what, Mentioned::Member { .. } | Mentioned::Implied("write_fmt"));
    let needs_all = is_method && (mention.is_disabled || !kept.policy.has(Rule::DropIdleStdImports));
    if !needs_all || !kept.begin(Task::KeepStdTraits { module }) {
        return;
    }
    for item in facts.program.descendants(module) {
        if let Kind::Import(import) = facts.program.kind(item)
            && import.path.last().starts_with(char::is_uppercase)
            && facts.program.items[item].site.module == module
        {
            let found = facts.resolver.import(item, Namespace::Type);
            if found.is_external {
                kept.add_resolution(&found);
            }
        }
    }
}

/// Keeps the traits of the members that each module uses, with the imports that put them in its scope.
pub fn keep_traits(facts: &Facts, kept: &mut Kept) {
    for (module, name) in kept.member_scopes.clone() {
        for &declaration in facts.index.declarations(&name) {
            let polyfills = polyfills(facts, kept, module, declaration);
            if !polyfills.is_empty() && kept.policy.has(Rule::KeepPolyfills) {
                kept.add_all(&polyfills);
            }
            if kept.has(declaration) || impls::is_declaration_used(facts, kept, declaration) {
                keep_trait_of(facts, kept, module, declaration);
            }
        }
        for trait_name in facts.live.traits_with_method(&name) {
            let found = facts.resolver.trait_in_scope(module, trait_name);
            if found.is_external && kept.policy.has(Rule::KeepTraitsInScope) {
                kept.add_resolution(&found);
            }
        }
    }
}

fn keep_trait_of(facts: &Facts, kept: &mut Kept, module: ItemId, declaration: ItemId) {
    let Some(definition) = facts.program.items[declaration].owner else { return };
    if kept.begin(Task::FindTrait { module, definition }) {
        let found = facts.resolver.trait_in_scope(module, facts.program.name(definition));
        if found.targets.contains(&definition) && kept.policy.has(Rule::KeepTraitsInScope) {
            kept.add_resolution(&Resolution { targets: vec![definition], ..found });
        }
    }
}

/// What the user's `n.isqrt()` in this module would call, if std did not have that method yet.
fn polyfills(facts: &Facts, kept: &Kept, module: ItemId, declaration: ItemId) -> Vec<ItemId> {
    let Facts { program, resolver, index, live, .. } = facts;
    let name = program.name(declaration);
    let std_types = live.std_types_with_method(name);
    let Some(definition) = program.items[declaration].owner else { return Vec::new() };
    if std_types.is_empty() || program.is_third_party(module) {
        return Vec::new();
    }
    // A `use` inside a block has kept its trait already.
    if !kept.has(definition) && !resolver.trait_in_scope(module, program.name(definition)).targets.contains(&definition)
    {
        return Vec::new();
    }
    let mut items = Vec::new();
    for block in index.impls_of(program.name(definition)) {
        let is_shadowed = std_types.iter().any(|std_type| block.for_type.overlaps(std_type))
            && !(block.for_type == Shape::Any && is_for_iterators(program, definition, block.id));
        if !is_shadowed || !block.traits.contains(&definition) || !block.has_its_types(&kept.selection) {
            continue;
        }
        let method = index.member_named(block.id, name).unwrap_or(declaration);
        if program.is_function(method) && !only_forwards(program, method) {
            items.extend([declaration, block.id, method]);
        }
    }
    items
}

/// Whether a blanket impl is like that of `Itertools`, whose `chunks` has nothing to do with a slice's.
fn is_for_iterators(program: &Program, definition: ItemId, block: ItemId) -> bool {
    for item in [definition, block] {
        let mut header = program.items[item].syntax.core().iter();
        if header.any(|token| token.is("Iterator") || token.is("IntoIterator")) {
            return true;
        }
    }
    false
}

/// Whether a method is like `fn abs(self) -> Self { self.abs() }`. One that calls itself would need a branch.
fn only_forwards(program: &Program, method: ItemId) -> bool {
    let Some(body) = program.items[method].syntax.body() else { return true };
    let has = |word: &str| all_tokens(body.inner()).any(|token| token.is(word));
    has(program.name(method)) && !has("if") && !has("match")
}
