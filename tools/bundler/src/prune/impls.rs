//! When an impl matters.
//!
//! Nothing names an impl, and dropping one can change a program that still compiles: think of `Drop`. So an impl
//! goes only when a type or trait in its header is certain to be gone.

use super::index::{Index, ModuleId, UnitId};
use super::mentions::path_at;
use super::resolve::Resolver;
use crate::syntax::{Item, ItemKind, Kind, Token, Tokens, all_tokens, is_keyword};
use std::collections::BTreeSet;

#[derive(Default)]
pub struct Header {
    /// The impl matters if a unit from each of these sets is kept.
    pub needs: Vec<BTreeSet<UnitId>>,
    pub is_inherent: bool,
    /// The trait that it implements, if that is certainly one of the bundle's own.
    pub traits: BTreeSet<UnitId>,
    /// Whether the trait is certainly from outside the bundle.
    pub is_foreign: bool,
    /// Whether it holds functions and nothing else, so that its code shows whether it is used.
    pub has_only_functions: bool,
}

pub struct Headers<'h, 't, 'a> {
    pub index: &'h Index<'t, 'a>,
    pub resolver: &'h Resolver,
    pub module: ModuleId,
}

impl<'a> Headers<'_, '_, 'a> {
    /// The headers of the impls at any depth in `tokens`, which are given `arguments` if they are a macro's.
    /// An impl for a type that is local to a block cannot matter outside it, and is left out.
    pub fn within(&self, tokens: &[Token<'a>], arguments: &BTreeSet<&str>) -> Vec<Header> {
        let mut headers = Vec::new();
        self.search(tokens, arguments, &mut Vec::new(), &mut headers);
        headers
    }

    fn search(
        &self,
        tokens: &[Token<'a>],
        arguments: &BTreeSet<&str>,
        locals: &mut Vec<&'a str>,
        headers: &mut Vec<Header>,
    ) {
        for (index, token) in tokens.iter().enumerate() {
            let is_type = matches!(tokens.before(index, 1), ":" | "->" | "&" | "<" | "," | "=" | "mut")
                || tokens.before(index, 1).starts_with('\'');
            if token.text == "impl"
                && !is_type
                && let Some(item) = Item::parse(&tokens[index..]).filter(|item| item.body().is_some())
            {
                if !all_tokens(&item.core[..item.core.len() - 1]).any(|token| locals.contains(&token.text)) {
                    headers.push(self.of(&item, arguments));
                }
            } else if token.kind == Kind::Group {
                let known = locals.len();
                // What a macro's rule declares is no local: it lands in the module.
                if token.text.starts_with('{') && !matches!(tokens.before(index, 1), "=>" | "!") {
                    let declares = |at: &usize| matches!(token.inner.at(*at), "struct" | "enum" | "trait");
                    locals
                        .extend((0..token.inner.len()).filter(declares).filter_map(|at| token.inner.ident_at(at + 1)));
                }
                self.search(&token.inner, arguments, locals, headers);
                locals.truncate(known);
            }
        }
    }

    pub fn of(&self, item: &Item<'_, 'a>, arguments: &BTreeSet<&str>) -> Header {
        let (parameters, rest) = split_generics(&item.core[1..item.core.len() - 1]);
        let subject = &rest[..rest.iter().position(|token| token.text == "where").unwrap_or(rest.len())];
        let keyword = (0..subject.len()).find(|&at| subject.at(at) == "for" && subject.at(at + 1) != "<");

        let body = item.body().map_or(&[][..], |body| &body.inner);
        let is_other = |at: usize| {
            matches!(body.at(at), "type" | "const" | "!") || body.at(at).starts_with('$') && at + 1 == body.len()
        };
        let mut header = Header {
            is_inherent: keyword.is_none(),
            has_only_functions: body.iter().any(|token| token.text == "fn") && !(0..body.len()).any(is_other),
            ..Header::default()
        };
        if keyword.is_some() && (subject.ident_at(0).is_some() || subject.at(0) == "$crate") {
            let targets = self.resolver.resolve(self.index, self.module, &path_at(subject, 0)).targets;
            header.is_foreign = targets.units.is_empty();
            let units = targets.units.iter().copied().filter(|&id| self.is_type(id));
            if !targets.is_open && units.clone().all(|id| self.index.units[id].kind() == ItemKind::Trait) {
                header.traits = units.collect();
            }
        }
        self.needs(subject, &parameters, 0, &mut header.needs);
        // By the orphan rule, a macro's variable must then stand for one of the bundle's types.
        if header.needs.is_empty() && all_tokens(subject).any(|token| token.kind == Kind::Meta) {
            let candidates =
                arguments.iter().flat_map(|name| self.resolver.resolve(self.index, self.module, &[name]).targets.units);
            let candidates: BTreeSet<UnitId> = candidates.filter(|&id| self.is_type(id)).collect();
            if !candidates.is_empty()
                && candidates
                    .iter()
                    .all(|&id| !matches!(self.index.units[id].kind(), ItemKind::Alias | ItemKind::Module))
            {
                header.needs.push(candidates);
            }
        }
        header
    }

    fn is_type(&self, id: UnitId) -> bool {
        !matches!(self.index.units[id].kind(), ItemKind::Function | ItemKind::Value | ItemKind::MacroRules)
    }

    /// Adds what must exist for the types in `tokens` to exist.
    fn needs(&self, tokens: &[Token<'a>], parameters: &[&str], depth: usize, needs: &mut Vec<BTreeSet<UnitId>>) {
        let mut in_projection = 0;
        for (index, token) in tokens.iter().enumerate() {
            // `<A as Trait>::Type` may stand for any type at all.
            let is_generic = tokens.ident_at(index.wrapping_sub(1)).is_some_and(|name| !is_keyword(name));
            match token.text {
                "<" if in_projection > 0 || !is_generic => in_projection += 1,
                ">" if in_projection > 0 => in_projection -= 1,
                _ => {}
            }
            if in_projection > 0 {
                continue;
            }
            if token.kind == Kind::Group
                && tokens.before(index, 1) != "!"
                && tokens.before(index, 1) != "$"
                && !token.text.starts_with('{')
            {
                self.needs(
                    token.inner.split(|token| token.text == ";").next().unwrap_or_default(),
                    parameters,
                    depth,
                    needs,
                );
            }
            let starts_path = token.kind == Kind::Ident && !is_keyword(token.text) || token.text == "$crate";
            if !starts_path
                || tokens.before(index, 1) == "::"
                || tokens.at(index + 1) == "="
                || parameters.contains(&token.text)
            {
                continue;
            }
            let targets = self.resolver.resolve(self.index, self.module, &path_at(tokens, index)).targets;
            let types: BTreeSet<UnitId> = targets.units.into_iter().filter(|&id| self.is_type(id)).collect();
            let aliases: Vec<_> =
                types.iter().map(|&id| &self.index.units[id]).filter(|unit| unit.kind() == ItemKind::Alias).collect();
            match aliases[..] {
                _ if targets.is_open || types.is_empty() => {}
                [] => needs.push(types),
                [alias] if types.len() == 1 && depth < 8 => {
                    let (parameters, aliased) = split_generics(&alias.item.core[2..]);
                    Headers { module: alias.module, ..*self }.needs(&aliased[1..], &parameters, depth + 1, needs);
                }
                _ => {}
            }
        }
    }
}

/// The names of the generic parameters that `tokens` start with, and the tokens after them.
fn split_generics<'t, 'a>(tokens: &'t [Token<'a>]) -> (Vec<&'a str>, &'t [Token<'a>]) {
    let (mut names, mut depth) = (Vec::new(), 0);
    for index in (0..tokens.len()).take_while(|_| tokens.at(0) == "<") {
        match tokens.at(index) {
            "<" => depth += 1,
            ">" if depth == 1 => return (names, &tokens[index + 1..]),
            ">" => depth -= 1,
            name if depth == 1 && matches!(tokens.before(index, 1), "<" | "," | "const" | "*" | "+") => {
                names.extend((tokens.before(index, 1) != "+" || tokens.before(index, 2) == "(").then_some(name));
            }
            _ => {}
        }
    }
    (names, tokens)
}
