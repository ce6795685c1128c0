//! Defining `macro_rules!` macros, and expanding the calls that make items.

use super::{Destination, Loader, strip};
use crate::program::{CrateId, CrateKind, Expansion, ItemId, Namespace, Presence, Resolver};
use crate::syntax::{self, Container, Kind, MacroCall, Token, all_tokens, written};
use anyhow::Result;

/// A macro that nests deeper is left as a call. rustc stops at 128, unless a crate raises its limit.
const DEEPEST_EXPANSION: usize = 200;
/// What a short disabled call may make, with the calls inside it. No compiler has checked that it ends.
const MOST_DISABLED_TOKENS: usize = 200_000;
/// A call costs as much time as about this many tokens.
const TOKENS_PER_CALL: usize = 20;

impl Loader<'_> {
    pub(super) fn macro_definition(&mut self, mut item: syntax::Item, to: &mut Destination) {
        let export = item.attribute("macro_export");
        let is_exported = export.is_some();
        if export.is_some_and(|attribute| !attribute.arguments().is_empty()) {
            item = with_local_inner_macros(item, self.krate);
        }
        let name = item.name.clone().unwrap_or_default();
        let id = self.push(item, to);
        self.program.bindings.add_macro_rules(self.krate, &name, id);
        if is_exported {
            let root = self.krate().root;
            self.program.bindings.add(root, &name, id);
        }
        to.site.last_macro = Some(id);
    }

    /// A macro that a function exports belongs to the whole crate.
    pub(super) fn exports_in_function(&mut self, body: &Token, to: &Destination) {
        let is_export =
            |token: &Token| token.is("[") && token.inner().first().is_some_and(|name| name.is("macro_export"));
        if self.krate().kind == CrateKind::Solution || !body.inner().iter().any(is_export) {
            return;
        }
        for item in syntax::parse_items(body.inner(), Container::Module) {
            if matches!(item.kind, Kind::Macro(_)) && item.attribute("macro_export").is_some() {
                self.macro_definition(item, &mut to.clone());
            }
        }
    }

    /// Adds the items that a call makes as its children, or leaves the call for later.
    pub(super) fn expand(&mut self, id: ItemId, to: &mut Destination) -> Result<()> {
        let tokens = syntax::without_fragments(self.program.items[id].syntax.core());
        let Some(call) = MacroCall::parse(&tokens) else { return Ok(()) };
        let Some((expansion, tokens)) = self.expansion_of(id, &call)? else {
            self.unexpanded.push((id, to.clone()));
            return Ok(());
        };
        self.program.items[id].expansion = Some(expansion);
        let mut tokens = self.with_includes_in_code(&tokens)?;
        if let Some(generated) = self.expander().expand(&tokens) {
            self.program.items[id].is_generated = true;
            tokens = generated;
        }
        let mut inside = Destination { parent: Some(id), ..to.clone() };
        self.items(&tokens, &mut inside)?;
        to.site.last_macro = inside.site.last_macro;
        Ok(())
    }

    fn expansion_of(&mut self, id: ItemId, call: &MacroCall) -> Result<Option<(Expansion, Vec<Token>)>> {
        if self.program.calls_around(id).count() > DEEPEST_EXPANSION {
            return Ok(None);
        }
        let site = self.program.items[id].site;
        let definitions = Resolver::new(self.program).path(site, &call.path, Namespace::Macro).targets;
        let Some(definition) = definitions.into_iter().min_by_key(|&it| self.program.items[it].presence) else {
            return Ok(self.included(call)?.map(|tokens| (Expansion::File, tokens)));
        };
        let Kind::Macro(Some(rules)) = self.program.kind(definition) else { return Ok(None) };
        let Some(expanded) = rules.expand(call.arguments.inner()) else { return Ok(None) };
        if self.program.items[id].presence == Presence::Disabled || !self.krate().is_linked {
            self.count_disabled_tokens(id, call, &expanded.tokens)?;
        }
        Ok(Some((Expansion::Rule { definition, rule: expanded.rule }, strip(&expanded.tokens, self.krate()))))
    }

    fn count_disabled_tokens(&mut self, id: ItemId, call: &MacroCall, made: &[Token]) -> Result<()> {
        let outermost = self.outermost_call_in_file(id);
        let outermost_syntax = &self.program.items[outermost].syntax;
        // A macro such as `cfg_if!` may pass its whole input on at each level.
        let allowance = || MOST_DISABLED_TOKENS + DEEPEST_EXPANSION * all_tokens(&outermost_syntax.tokens).count();
        let left = self.disabled_allowances.entry(outermost).or_insert_with(allowance);
        if let Some(rest) = left.checked_sub(TOKENS_PER_CALL + all_tokens(made).take(*left).count()) {
            *left = rest;
            return Ok(());
        }
        let cause =
            format!("the expansion of `{}!` for another target is too large, and may never end", call.path.last());
        let place = &outermost_syntax.core()[0].span;
        Err(self.refusal(place, &cause, "make the macro's recursion end sooner, or remove this call"))
    }

    fn outermost_call_in_file(&self, call: ItemId) -> ItemId {
        let mut outermost = call;
        for ancestor in self.program.ancestors(call) {
            let item = &self.program.items[ancestor];
            if matches!(item.syntax.kind, Kind::Module) && item.syntax.body().is_none() {
                break;
            }
            if item.expansion.is_some() {
                outermost = ancestor;
            }
        }
        outermost
    }

    /// A macro that is named by its path may be defined after its call.
    pub(super) fn expand_remaining_calls(&mut self) -> Result<()> {
        loop {
            let known = self.program.items.len();
            for (call, mut to) in std::mem::take(&mut self.unexpanded) {
                self.expand(call, &mut to)?;
            }
            if self.program.items.len() == known {
                break;
            }
        }
        for (call, to) in std::mem::take(&mut self.unexpanded) {
            self.bind_guesses(call, to.site.module);
        }
        Ok(())
    }

    /// A call that cannot be expanded, such as `thread_local!`, is taken to define what it seems to declare.
    fn bind_guesses(&mut self, call: ItemId, module: ItemId) {
        let tokens = self.program.items[call].syntax.tokens.clone();
        let mut previous = "";
        for token in all_tokens(&tokens) {
            let Some(name) = token.ident() else { continue };
            let is_declared =
                matches!(previous, "static" | "ref" | "const" | "fn" | "struct" | "enum" | "type" | "trait" | "mod");
            if is_declared && !token.is_keyword() {
                self.program.bindings.add(module, name, call);
            }
            previous = token.text();
        }
    }
}

/// Does what `#[macro_export(local_inner_macros)]` asks for: each bare macro name gets `$crate::` before it.
fn with_local_inner_macros(mut definition: syntax::Item, krate: CrateId) -> syntax::Item {
    if let Some(rules) = definition.tokens.iter_mut().rfind(|token| token.is_group()) {
        *rules = rules.with_inner(with_qualified_calls(rules.inner(), krate));
    }
    syntax::parse_items(&definition.tokens, Container::Module).pop().unwrap_or(definition)
}

fn with_qualified_calls(tokens: &[Token], krate: CrateId) -> Vec<Token> {
    let mut qualified: Vec<Token> = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        let is_bare = qualified.last().is_none_or(|before| !before.is("::") && !before.is("$"));
        if is_bare && MacroCall::parse(&tokens[index..]).is_some_and(|call| call.path.as_name().is_some()) {
            let prefix = written("$crate::", Some(krate));
            qualified.extend([prefix[0].with_trivia_of(token), prefix[1].clone(), token.with_trivia_of(&prefix[1])]);
        } else if token.is_group() {
            qualified.push(token.with_inner(with_qualified_calls(token.inner(), krate)));
        } else {
            qualified.push(token.clone());
        }
    }
    qualified
}
