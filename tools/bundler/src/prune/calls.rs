//! Whether a macro call that makes items is printed as the call, or as the items that are kept.

use super::Caution;
use super::reach::Pruner;
use crate::program::{Expansion, ItemId, Namespace, Presence, Resolution, Step};
use crate::syntax::{Kind, MacroCall, Token, all_tokens, without_fragments};
use rustc_hash::FxHashMap;

impl Pruner<'_> {
    /// The solution's calls stay. So does a library's, if all that it makes is kept and the call is the shorter.
    pub(super) fn choose_calls(&mut self) {
        let program = self.program;
        let rule_of = |call: ItemId| match program.items[call].expansion {
            Some(Expansion::Rule { definition, rule }) => Some((definition, rule)),
            _ => None,
        };
        let kept: Vec<ItemId> =
            program.item_ids().filter(|&item| self.keeps(item) && rule_of(item).is_some()).collect();
        let mut sharing: FxHashMap<(ItemId, usize), usize> = FxHashMap::default();
        for &call in kept.iter().filter(|&&call| self.is_all_kept(call)) {
            if let Some(rule) = rule_of(call) {
                *sharing.entry(rule).or_default() += 1;
            }
        }
        for call in kept {
            let made = program.descendants(call);
            if self.selection.calls.contains(&call) || made.iter().chain([&call]).any(|&item| self.needs_linking(item))
            {
                continue;
            }
            let is_as_written = program.items[call].krate == program.solution() || self.caution == Caution::WholeCrates;
            let rule_share = |(definition, rule): (ItemId, usize)| match program.kind(definition) {
                _ if self.selection.macros.get(&definition).is_some_and(|used| used.rules.contains(&rule)) => 0,
                Kind::Macro(Some(rules)) => {
                    (size(&rules.0[rule].tokens) + 30) / sharing.get(&(definition, rule)).unwrap_or(&1)
                }
                _ => 0,
            };
            let as_call = size(&program.items[call].syntax.tokens)
                + made.iter().copied().chain([call]).filter_map(rule_of).map(rule_share).sum::<usize>();
            let is_top = |&&item: &&ItemId| {
                rule_of(item).is_none()
                    && program.ancestors(item).take_while(|&it| it != call).all(|it| rule_of(it).is_some())
            };
            let as_items: usize =
                made.iter().filter(is_top).map(|&item| size(&program.items[item].syntax.tokens)).sum();
            let depends_on_target = self.definitions(call).targets.len() > 1;
            if is_as_written
                || depends_on_target
                || self.is_all_kept(call) && as_call < as_items && !self.depends_on_caller(call)
            {
                for item in made.into_iter().chain([call]) {
                    self.keep_as_made(item);
                }
            }
        }
    }

    /// Whether an exported macro would have to be written differently for each crate that calls it.
    fn depends_on_caller(&self, call: ItemId) -> bool {
        self.definitions(call).targets.iter().any(|&definition| {
            let mut tokens = all_tokens(&self.program.items[definition].syntax.tokens);
            self.program.is_exported_macro(definition)
                && tokens.any(|token| matches!(token.text(), "crate" | "feature" | "env"))
        })
    }

    fn is_all_kept(&self, call: ItemId) -> bool {
        let needs_keeping = |&item: &ItemId| {
            self.program.items[item].expansion.is_none() && !matches!(self.program.kind(item), Kind::Variant)
        };
        self.program
            .descendants(call)
            .into_iter()
            .filter(needs_keeping)
            .all(|item| self.keeps(item) && !self.selection.shortened.contains_key(&item))
    }

    /// Whether the item cannot be left to a macro, because it comes from a file or a procedural macro, or gets imports or another name.
    fn needs_linking(&self, item: ItemId) -> bool {
        let is_file =
            matches!(self.program.kind(item), Kind::Module) && self.program.items[item].syntax.body().is_none();
        let needs_import = |step: &Step| matches!(*step, Step::Extern { module, .. } | Step::ExportedMacro { module, .. } if module == item);
        let is_module = matches!(self.program.kind(item), Kind::Module);
        is_file
            || self.program.items[item].is_generated
            || is_module && self.selection.steps.iter().any(needs_import)
            || self.program.items[item].expansion == Some(Expansion::File)
            || self.program.is_exported_macro(item)
    }

    fn definitions(&self, call: ItemId) -> Resolution {
        let item = &self.program.items[call];
        let tokens = without_fragments(item.syntax.core());
        MacroCall::parse(&tokens)
            .map(|call| self.resolver.path(item.site, &call.path, Namespace::Macro))
            .unwrap_or_default()
    }

    /// Keeps an item that the judge's compiler will make by expanding a call.
    fn keep_as_made(&mut self, id: ItemId) {
        self.restore(id);
        self.keep(id);
        let item = &self.program.items[id];
        match (item.expansion, &item.syntax.kind) {
            (Some(Expansion::Rule { definition, rule }), _) if self.selection.calls.insert(id) => {
                let definitions = self.definitions(id);
                self.follow(&definitions);
                self.use_macro(definition, Some(rule), item.krate);
                if definitions.targets.len() > 1 {
                    self.scan_as(id, item.syntax.core(), Presence::Disabled);
                }
            }
            (_, Kind::Import(_)) => {
                for namespace in [Namespace::Type, Namespace::Value, Namespace::Macro] {
                    self.follow(&self.resolver.import(id, namespace));
                }
            }
            _ => {}
        }
    }
}

/// About how many bytes the tokens take in the file.
fn size(tokens: &[Token]) -> usize {
    all_tokens(tokens)
        .map(|token| token.text().len() + usize::from(token.is_group()) + token.trivia.text().len().min(2))
        .sum()
}
