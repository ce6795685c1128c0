//! The parts of a third party's trait that nothing relies on: default bodies that every impl overrides, and the
//! supertraits of a trait that is never a bound. Both would keep alive much code that never runs.

use super::Caution;
use super::reach::Pruner;
use crate::program::{CrateKind, ItemId, Presence};
use crate::syntax::{Kind, Token, all_tokens, written};

impl Pruner<'_> {
    /// Reads a trait, or a function of one, without the part that may be dropped. Returns false if there is none.
    pub(super) fn read_shortened(&mut self, id: ItemId) -> bool {
        let item = &self.program.items[id];
        let may_shorten = self.caution == Caution::Aggressive
            && self.program.crate_of(id).kind == CrateKind::ThirdParty
            && item.presence != Presence::Disabled
            && !self.live.items.contains(&id)
            && !self.seen.bounds.contains(&id);
        let is_in_trait = item.owner.is_some_and(|owner| matches!(self.program.kind(owner), Kind::Trait { .. }));
        let shortened = match &item.syntax.kind {
            _ if !may_shorten || item.syntax.body().is_none() => None,
            Kind::Trait { supertraits } if !supertraits.is_empty() => without_supertraits(&item.syntax.tokens),
            Kind::Function { .. } if is_in_trait => Some(without_body(item.syntax.core(), &item.syntax.tokens[0])),
            _ => None,
        };
        let Some(tokens) = shortened else { return false };
        self.scan(id, &tokens[..tokens.len() - 1]);
        self.selection.shortened.insert(id, tokens);
        true
    }

    /// Gives an item back what `read_shortened` took. Returns whether that is anything.
    pub(super) fn restore(&mut self, id: ItemId) -> bool {
        let was_shortened = self.selection.shortened.remove(&id).is_some();
        if self.seen.bounds.insert(id) && was_shortened {
            self.seen.waiting.push(id);
        }
        was_shortened
    }

    /// Restores what the items that are now kept rely on.
    pub(super) fn restore_what_is_needed(&mut self) {
        let (program, index) = (self.program, self.index.clone());
        for id in Vec::from_iter(self.selection.shortened.keys().copied()) {
            match program.items[id].owner {
                Some(owner) => {
                    let mut impls =
                        index.impls.iter().filter(|block| block.traits.contains(&owner) && self.keeps(block.id));
                    let overrides = |block: ItemId| {
                        index.members(block).iter().any(|&it| self.keeps(it) && program.name(it) == program.name(id))
                    };
                    if !impls.all(|block| overrides(block.id)) {
                        self.restore(id);
                    }
                }
                None => {
                    let has_body = |&member: &ItemId| {
                        program.items[member].syntax.body().is_some() && !self.selection.shortened.contains_key(&member)
                    };
                    if index.members(id).iter().filter(|&&member| self.keeps(member)).any(has_body) {
                        self.restore(id);
                    }
                }
            }
        }
        // An impl needs those of its supertraits only once its trait has them.
        for block in &index.impls {
            let is_whole = block.traits.iter().all(|&it| self.keeps(it) && !self.selection.shortened.contains_key(&it));
            if self.keeps(block.id) && is_whole && self.seen.reread.insert(block.id) {
                self.require_supertraits(block);
            }
        }
    }
}

fn without_body(function: &[Token], first: &Token) -> Vec<Token> {
    let mut tokens = [&function[..function.len() - 1], &written(";", None)].concat();
    tokens[0] = tokens[0].with_trivia_of(first);
    // A function without a body takes no patterns.
    if let Some(parameters) = tokens.iter_mut().find(|token| token.is("(")) {
        let is_pattern =
            |at: usize, all: &[Token]| all[at].is("mut") && all[..at].last().is_none_or(|before| before.is(","));
        let inner = parameters.inner();
        *parameters = parameters
            .with_inner((0..inner.len()).filter(|&at| !is_pattern(at, inner)).map(|at| inner[at].clone()).collect());
    }
    tokens
}

/// `Sized` stays, since a signature may need it. A generic trait is left alone.
fn without_supertraits(tokens: &[Token]) -> Option<Vec<Token>> {
    let colon = tokens.iter().position(|token| token.is("trait"))? + 2;
    let end = tokens.iter().position(|token| token.is("where")).unwrap_or(tokens.len() - 1);
    let is_sized =
        all_tokens(&tokens[colon..end]).any(|bound| bound.is("Sized") || bound.is("Copy") || bound.is("Clone"));
    let bounds = written(if is_sized { ": Sized" } else { "" }, None);
    tokens[colon].is(":").then(|| [&tokens[..colon], &bounds, &tokens[end..]].concat())
}
