//! Whether a macro call that makes items is printed as the call, or as the items that are kept.

use super::facts::Facts;
use super::kept::Kept;
use super::names;
use super::policy::Rule;
use crate::program::{Expansion, ItemId, Namespace, Presence, Program, Resolution, Step};
use crate::syntax::{Kind, MacroCall, Token, all_tokens, without_fragments};
use rustc_hash::FxHashMap;

/// About the bytes of `macro_rules! some_name { }` on lines of its own.
const DEFINITION_BYTES: usize = 30;
/// Trivia is printed as a space, or as a line break and about one tab.
const MOST_TRIVIA_BYTES: usize = 2;

/// One rule of one `macro_rules!`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct MacroRule {
    definition: ItemId,
    index: usize,
}

/// The solution's calls stay, and those whose macro depends on the target. A library's stays if that is shorter.
pub fn choose(facts: &Facts, kept: &mut Kept) {
    let program = facts.program;
    let mut calls = Vec::new();
    let mut callers: FxHashMap<MacroRule, usize> = FxHashMap::default();
    for item in program.item_ids() {
        if let Some(rule) = rule_of(program, item)
            && kept.has(item)
        {
            calls.push(item);
            if is_all_kept(program, kept, item) {
                *callers.entry(rule).or_default() += 1;
            }
        }
    }
    for call in calls {
        let mut items = program.descendants(call);
        items.push(call);
        if kept.selection.calls.contains(&call) || items.iter().any(|&item| needs_linking(program, kept, item)) {
            continue;
        }
        let definitions = definitions(facts, call).targets;
        let must_stay = program.items[call].krate == program.solution()
            || kept.policy.has(Rule::KeepWholeCrates)
            || definitions.len() > 1;
        let may_stay = is_all_kept(program, kept, call)
            && !definitions.iter().any(|&definition| depends_on_caller(program, definition));
        if must_stay
            || may_stay
                && size_as_call(program, kept, call, &callers) < size_as_items(program, call)
                && kept.policy.has(Rule::KeepShorterMacroCalls)
        {
            for item in items {
                keep_as_made(facts, kept, item);
            }
        }
    }
}

/// Keeps each call in a kept crate that could not be expanded.
pub fn keep_unexpanded(facts: &Facts, kept: &mut Kept) {
    for (id, item) in facts.program.all_items() {
        if matches!(item.syntax.kind, Kind::MacroCall)
            && item.expansion.is_none()
            && item.presence != Presence::Disabled
            && kept.has(facts.program.crate_of(id).root)
        {
            kept.add(id);
        }
    }
}

fn rule_of(program: &Program, call: ItemId) -> Option<MacroRule> {
    match program.items[call].expansion {
        Some(Expansion::Rule { definition, rule }) => Some(MacroRule { definition, index: rule }),
        _ => None,
    }
}

/// The call, and its share of each rule that the file does not have yet.
fn size_as_call(program: &Program, kept: &Kept, call: ItemId, callers: &FxHashMap<MacroRule, usize>) -> usize {
    let mut bytes = size(&program.items[call].syntax.tokens);
    for item in program.descendants(call).into_iter().chain([call]) {
        let Some(rule) = rule_of(program, item) else { continue };
        let usage = kept.selection.macros.get(&rule.definition);
        if let Kind::Macro(Some(rules)) = program.kind(rule.definition)
            && !usage.is_some_and(|usage| usage.rules.contains(&rule.index))
        {
            bytes += (size(&rules.0[rule.index].tokens) + DEFINITION_BYTES) / callers.get(&rule).unwrap_or(&1);
        }
    }
    bytes
}

fn size_as_items(program: &Program, call: ItemId) -> usize {
    let mut bytes = 0;
    for &child in &program.items[call].children {
        bytes += match rule_of(program, child) {
            Some(_) => size_as_items(program, child),
            None => size(&program.items[child].syntax.tokens),
        };
    }
    bytes
}

/// About how many bytes the tokens take in the file.
fn size(tokens: &[Token]) -> usize {
    let mut bytes = 0;
    for token in all_tokens(tokens) {
        let closing_delimiter = usize::from(token.is_group());
        bytes += token.trivia.text().len().min(MOST_TRIVIA_BYTES) + token.text().len() + closing_delimiter;
    }
    bytes
}

/// Whether an exported macro would have to be written differently for each crate that calls it.
fn depends_on_caller(program: &Program, definition: ItemId) -> bool {
    let mut tokens = all_tokens(&program.items[definition].syntax.tokens);
    program.is_exported_macro(definition) && tokens.any(|token| matches!(token.text(), "crate" | "feature" | "env"))
}

fn is_all_kept(program: &Program, kept: &Kept, call: ItemId) -> bool {
    for item in program.descendants(call) {
        let is_printed_alone = program.items[item].expansion.is_none() && !matches!(program.kind(item), Kind::Variant);
        if is_printed_alone && (!kept.has(item) || kept.selection.is_shortened(item)) {
            return false;
        }
    }
    true
}

/// Whether the item cannot be left to a macro, because it comes from a file or a procedural macro, or gets imports or
/// another name.
fn needs_linking(program: &Program, kept: &Kept, id: ItemId) -> bool {
    let item = &program.items[id];
    if item.is_generated || item.expansion == Some(Expansion::File) || program.is_exported_macro(id) {
        return true;
    }
    let adds_import = |step: &Step| match *step {
        Step::Extern { module, .. } | Step::ExportedMacro { module, .. } => module == id,
        Step::Item(_) => false,
    };
    matches!(item.syntax.kind, Kind::Module)
        && (item.syntax.body().is_none() || kept.selection.steps.iter().any(adds_import))
}

fn definitions(facts: &Facts, call: ItemId) -> Resolution {
    let item = &facts.program.items[call];
    match MacroCall::parse(&without_fragments(item.syntax.core())) {
        Some(call) => facts.resolver.path(item.site, &call.path, Namespace::Macro),
        None => Resolution::default(),
    }
}

/// Keeps an item that the judge's compiler will make by expanding a call.
fn keep_as_made(facts: &Facts, kept: &mut Kept, id: ItemId) {
    let item = &facts.program.items[id];
    kept.make_whole(id);
    kept.add(id);
    if matches!(item.syntax.kind, Kind::Import(_)) {
        kept.add_imported(facts.resolver, id);
    }
    if let Some(rule) = rule_of(facts.program, id)
        && kept.selection.calls.insert(id)
    {
        let definitions = definitions(facts, id);
        kept.add_resolution(&definitions);
        kept.use_macro(rule.definition, Some(rule.index), item.krate);
        if definitions.targets.len() > 1 {
            names::follow(facts, kept, id, item.syntax.core(), Presence::Disabled);
        }
    }
}
