//! A closure in an old macro's rule captures variables that only the macro's call names, so no edit of the rule can
//! restore its captures. Such a call is replaced by what it makes, and the closure is edited there.

use super::captures::is_old;
use super::closures::{Closure, expression_len};
use super::variables::declared_by;
use crate::load::strip;
use crate::program::{ItemId, Namespace, Program, Resolver};
use crate::syntax::macros::Rules;
use crate::syntax::{Kind, MacroCall, Token, all_tokens, written};
use std::rc::Rc;

/// Beyond these, a call stays as it is.
const DEEPEST_EXPANSION: usize = 128;
const MOST_EXPANSIONS: usize = 10_000;

/// The function with the old closures of its macros written out, if it has any.
pub fn with_closures_written_out(program: &Program, resolver: &Resolver, function: ItemId) -> Option<Vec<Token>> {
    let tokens = &program.items[function].syntax.tokens;
    let mut expander = Expander { program, resolver, function, local_macros: Vec::new(), expansions: 0 };
    let expanded = expander.tokens(tokens, 0);
    let is_made = program.calls_around(function).next().is_some();
    let own_text = if is_made { &[][..] } else { tokens };
    has_old_closure_outside(&expanded, own_text).then(|| with_own_braces(&expanded))
}

struct Expander<'e> {
    program: &'e Program,
    resolver: &'e Resolver<'e>,
    function: ItemId,
    local_macros: Vec<(String, Rc<Rules>)>,
    expansions: usize,
}

impl Expander<'_> {
    /// `depth` counts the expansions that the tokens are inside.
    fn tokens(&mut self, tokens: &[Token], depth: usize) -> Vec<Token> {
        let mut result: Vec<Token> = Vec::new();
        let mut rest = tokens;
        while let Some(token) = rest.first() {
            if let [keyword, _bang, name, rules, after @ ..] = rest
                && keyword.is("macro_rules")
            {
                self.local_macros.extend(Rules::parse(rules.inner()).map(|rules| (name.text().into(), Rc::new(rules))));
                result.extend_from_slice(&rest[..rest.len() - after.len()]);
                rest = after;
            } else if let Some(call) = MacroCall::parse(rest)
                && let Some(made) = self.expansion(&call, depth)
            {
                rest = &rest[call.len..];
                let mut made = fitted(made, &call, result.last(), rest.first());
                made[0] = made[0].with_trivia_of(token);
                result.extend(made);
            } else {
                result.push(map_inner(token, |inner| self.tokens(inner, depth)));
                rest = &rest[1..];
            }
        }
        result
    }

    /// What the call makes, if the macro writes an old closure.
    fn expansion(&mut self, call: &MacroCall, depth: usize) -> Option<Vec<Token>> {
        self.expansions += 1;
        if depth >= DEEPEST_EXPANSION || self.expansions >= MOST_EXPANSIONS {
            return None;
        }
        let arguments = call.arguments.inner();
        let made = strip(&self.rules(call)?.expand(arguments)?.tokens, self.program.crate_of(self.function));
        let mut clashing = Vec::new();
        add_variables(&made, &mut clashing);
        let function = &self.program.items[self.function].syntax.tokens;
        clashing.retain(|name| all_tokens(function).chain(all_tokens(arguments)).any(|token| token.is(name)));
        let made = self.tokens(&renamed(&made, &clashing, arguments, depth), depth + 1);
        has_old_closure_outside(&made, arguments).then_some(made)
    }

    /// A macro that a `cfg` chooses has none, since the choice is the judge's.
    fn rules(&self, call: &MacroCall) -> Option<Rc<Rules>> {
        if let Some((_, rules)) = self.local_macros.iter().rfind(|(name, _)| call.path.as_name() == Some(name)) {
            return Some(rules.clone());
        }
        let found = self.resolver.path(self.program.items[self.function].site, &call.path, Namespace::Macro);
        let [definition] = found.targets[..] else { return None };
        match self.program.kind(definition) {
            Kind::Macro(rules) => rules.clone(),
            _ => None,
        }
    }
}

fn map_inner(token: &Token, change: impl FnOnce(&[Token]) -> Vec<Token>) -> Token {
    if token.inner().is_empty() { token.clone() } else { token.with_inner(change(token.inner())) }
}

fn is_among(token: &Token, tokens: &[Token]) -> bool {
    all_tokens(tokens).any(|other| other.span.is_in_file_of(&token.span) && other.span.start == token.span.start)
}

fn has_old_closure_outside(tokens: &[Token], text: &[Token]) -> bool {
    for (index, token) in tokens.iter().enumerate() {
        let starts_closure = Closure::parse(&tokens[..index], &tokens[index..]).is_some();
        if starts_closure && is_old(token) && !is_among(token, text) || has_old_closure_outside(token.inner(), text) {
            return true;
        }
    }
    false
}

/// What a call made, with the parentheses or the `;` that keep it apart from the tokens around the call.
fn fitted(mut made: Vec<Token>, call: &MacroCall, before: Option<&Token>, after: Option<&Token>) -> Vec<Token> {
    if after.is_some() && made.last().is_some_and(|last| last.is(";")) {
        made.pop();
    }
    let (before, after) = (before.map_or(";", Token::text), after.map_or(";", Token::text));
    let starts_statement = matches!(before, ";" | "{");
    if starts_statement && call.arguments.is("{") && !matches!(after, ";" | "." | "?") {
        return [made, written(";", None)].concat();
    }
    let stands_alone = matches!(before, "=" | ",") && matches!(after, ";" | ",");
    if stands_alone || starts_statement && after == ";" || expression_len(&made) != Some(made.len()) {
        return made;
    }
    vec![written("()", None)[0].with_inner(made)]
}

/// Adds the names that the patterns among these tokens bind.
fn add_variables(tokens: &[Token], names: &mut Vec<String>) {
    for (index, token) in tokens.iter().enumerate() {
        add_variables(token.inner(), names);
        let (before, rest) = tokens.split_at(index);
        let pattern = match token.text() {
            "let" | "for" => rest.split(|it| matches!(it.text(), "=" | ";" | "in")).next(),
            "=>" => before.rsplit(|it| it.is(",") || it.is("{")).next(),
            _ => Closure::parse(before, rest).map(|closure| closure.parameters),
        };
        names.extend(declared_by(pattern.unwrap_or_default()).into_iter().map(|variable| variable.name));
    }
}

/// Gives the macro's own variables of these names others, since only a macro keeps them apart from its caller's.
fn renamed(tokens: &[Token], names: &[String], arguments: &[Token], depth: usize) -> Vec<Token> {
    let mut result: Vec<Token> = Vec::new();
    for token in tokens {
        let is_member = result.last().is_some_and(|last| last.is(".") || last.is("::"));
        if names.iter().any(|name| token.is(name)) && !is_member && !token.is("self") && !is_among(token, arguments) {
            result.push(written(&format!("{}_in_macro{depth}", token.text()), None)[0].with_trivia_of(token));
        } else {
            result.push(map_inner(token, |inner| renamed(inner, names, arguments, depth)));
        }
    }
    result
}

/// Puts new braces around each old closure's body. An edit goes by a token's place, which a macro's copies share.
fn with_own_braces(tokens: &[Token]) -> Vec<Token> {
    let mut result = Vec::new();
    let mut index = 0;
    while index < tokens.len() {
        let (before, rest) = tokens.split_at(index);
        let Some(closure) = Closure::parse(before, rest).filter(|_| is_old(&rest[0])) else {
            result.push(map_inner(&rest[0], with_own_braces));
            index += 1;
            continue;
        };
        let return_type_len =
            if closure.body.first().is_some_and(|first| first.is("->")) { closure.body.len() - 1 } else { 0 };
        let (return_type, body) = closure.body.split_at(return_type_len);
        result.extend_from_slice(closure.parameters);
        result.extend_from_slice(return_type);
        result.push(written(" { }", None)[0].with_inner(with_own_braces(body)));
        index += closure.token_count();
    }
    result
}
