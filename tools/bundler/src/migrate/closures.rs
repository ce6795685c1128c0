//! Before 2021, a closure captured whole variables, and since then it captures only the parts that it uses.
//! `let _ = &variable;` brings the old capture back.

use crate::syntax::grammar::{Fragment, fragment_len};
use crate::syntax::{Edits, Token, TokenKind, all_tokens, without_fragments};

/// Edits every closure among the tokens of a function or of a `macro_rules!`.
pub fn capture_whole_variables(function: &[Token], edits: &mut Edits) {
    Scope { variables: Vec::new(), edits }.walk(function);
}

/// Before 2024, a closure that always panics returned `()` if nothing else decided its type, and now it returns `!`.
/// `catch_unwind` and `spawn` leave that type open, so the closures that they get are given the old one.
pub fn return_unit(tokens: &[Token], edits: &mut Edits) {
    for (index, token) in tokens.iter().enumerate() {
        return_unit(token.inner(), edits);
        if !tokens[..index].last().is_some_and(|callee| matches!(callee.text(), "catch_unwind" | "spawn")) {
            continue;
        }
        let (before, rest) = token.inner().split_at(usize::from(token.inner().first().is_some_and(|it| it.is("move"))));
        let Some(Closure { parameters: [.., bar], body, .. }) = Closure::parse(before, rest) else { continue };
        match body {
            [block] if block.is("{") && always_panics(block.inner()) => edits.append(bar, " -> ()"),
            [name, _, arguments] if name.ident().is_some() && always_panics(body) => {
                edits.append(bar, " -> () {");
                edits.append(arguments, "}");
            }
            _ => {}
        }
    }
}

/// Whether the last of these statements is a panic, and none of them returns before it.
fn always_panics(statements: &[Token]) -> bool {
    let last = statements.rsplit(|token| token.is(";")).find(|statement| !statement.is_empty());
    let Some([name, bang, _]) = last else { return false };
    matches!(name.text(), "panic" | "unreachable" | "todo" | "unimplemented")
        && bang.is("!")
        && !all_tokens(statements).any(|token| token.is("return") || token.is("?"))
}

struct Scope<'s> {
    /// The names that are bound before the current token, in the groups around it.
    variables: Vec<String>,
    edits: &'s mut Edits,
}

struct Closure<'t> {
    parameters: &'t [Token],
    body: &'t [Token],
    len: usize,
}

impl Scope<'_> {
    fn walk(&mut self, tokens: &[Token]) {
        let outer = self.variables.len();
        // What a `let` binds is in scope only after its `;`, or in the block that follows it.
        let mut pending = Vec::new();
        let mut index = 0;
        while let Some(token) = tokens.get(index) {
            if let Some(closure) = Closure::parse(&tokens[..index], &tokens[index..]) {
                self.closure(&closure);
                index += closure.len;
                continue;
            }
            pending.extend(bound_by(&tokens[..index], &tokens[index..]));
            if token.is(";") || token.is("=>") {
                self.variables.append(&mut pending);
            }
            let before_group = self.variables.len();
            self.variables.extend(pending.iter().filter(|_| token.is("{") && !is_plain_let(&tokens[..index])).cloned());
            self.walk(token.inner());
            self.variables.truncate(before_group);
            if token.is("{") && !is_plain_let(&tokens[..index]) {
                pending.clear();
            }
            index += 1;
        }
        self.variables.truncate(outer);
    }

    fn closure(&mut self, closure: &Closure) {
        let own = names_in(closure.parameters);
        let mut captured = Vec::new();
        free_names(closure.body, &mut own.clone(), &mut captured);
        captured.retain(|name| self.variables.iter().any(|variable| variable == name.trim_start_matches('$')));
        let statements: String = captured.iter().map(|name| format!(" let _ = &{name};")).collect();
        match closure.body {
            _ if captured.is_empty() => {}
            [.., block] if block.is("{") && (closure.body.len() == 1 || closure.body[0].is("->")) => {
                self.edits.replace(&block.span.with(block.span.start + 1..block.span.start + 1), statements);
            }
            [first, .., last] | [first @ last] => {
                self.edits.prepend(first, format!("{{{statements} "));
                self.edits.append(last, " }");
            }
            [] => {}
        }
        let outer = self.variables.len();
        self.variables.extend(own);
        self.walk(closure.body);
        self.variables.truncate(outer);
    }
}

impl<'t> Closure<'t> {
    fn parse(before: &[Token], rest: &'t [Token]) -> Option<Self> {
        let starts_expression =
            before.last().is_none_or(|last| last.is_keyword() || last.kind == TokenKind::Punct && !last.is("?"));
        let head = match rest.first().filter(|_| starts_expression)?.text() {
            "||" => 1,
            "|" => 2 + rest[1..].iter().position(|token| token.is("|"))?,
            _ => return None,
        };
        // A macro's variable is parsed as a plain name.
        let positions = (0..rest.len()).filter(|&position| !rest[position].is("$"));
        let len = positions.take(fragment_len(Fragment::Expression, &without_dollars(rest))?).last()? + 1;
        Some(Self { parameters: &rest[..head], body: rest.get(head..len)?, len })
    }
}

fn without_dollars(tokens: &[Token]) -> Vec<Token> {
    let plain = |token: &Token| match token.text() {
        "(" | "[" => token.with_inner(without_dollars(token.inner())),
        _ => token.clone(),
    };
    tokens.iter().filter(|token| !token.is("$")).map(plain).collect()
}

/// Whether these tokens end inside a `let` statement, as opposed to an `if let` or a `while let`.
fn is_plain_let(before: &[Token]) -> bool {
    let statement = before.rsplit(|token| token.is(";")).next().unwrap_or_default();
    let mut keywords = statement.iter().enumerate().filter(|(_, token)| token.is("let"));
    keywords.next_back().is_some_and(|(at, _)| !statement[..at].last().is_some_and(|it| it.is("if") || it.is("while")))
}

/// The names of the pattern that the first token of `rest` starts or ends.
fn bound_by(before: &[Token], rest: &[Token]) -> Vec<String> {
    let until = |end: fn(&Token) -> bool| names_in(rest.split(end).next().unwrap_or_default());
    match rest[0].text() {
        "let" => until(|token| matches!(token.text(), "=" | ";" | ":")),
        "for" => until(|token| token.is("in") || token.is("{")),
        "fn" => {
            rest.iter().find(|token| token.is("(")).map(|parameters| names_in(parameters.inner())).unwrap_or_default()
        }
        "=>" if before.last().is_some_and(is_matcher) => identifier_variables(&before[before.len() - 1]),
        "=>" => names_in(before.rsplit(|token| token.is(",") || token.is("=>")).next().unwrap_or_default()),
        _ => Vec::new(),
    }
}

fn is_matcher(token: &Token) -> bool {
    all_tokens(token.inner()).any(|token| token.is("$"))
}

/// The `ident` variables of a macro's matcher, outside repetitions. Naming any other kind twice may run it twice.
fn identifier_variables(matcher: &Token) -> Vec<String> {
    let variables = matcher.inner().windows(4).filter(|it| it[0].is("$") && it[2].is(":") && it[3].is("ident"));
    variables.map(|variable| variable[1].text().into()).collect()
}

/// The names in a pattern that look like variables.
fn names_in(pattern: &[Token]) -> Vec<String> {
    let is_variable =
        |token: &&Token| token.ident().is_some_and(|name| !name.starts_with(char::is_uppercase)) && !token.is_keyword();
    all_tokens(pattern).filter(is_variable).filter(|token| !token.is("_")).map(|token| token.text().into()).collect()
}

/// Adds the names that the tokens use as variables and do not bind first, in the order of their first use.
fn free_names(tokens: &[Token], bound: &mut Vec<String>, free: &mut Vec<String>) {
    let (tokens, outer) = (without_fragments(tokens), bound.len());
    let (mut pending, mut is_in_pattern) = (Vec::new(), false);
    for (index, token) in tokens.iter().enumerate() {
        let (before, rest) = tokens.split_at(index);
        match token.text() {
            "let" | "for" => (pending, is_in_pattern) = (bound_by(before, rest), true),
            "=" | "in" => is_in_pattern = false,
            ";" | "{" if token.is(";") || !is_plain_let(before) => {
                bound.append(&mut pending);
                is_in_pattern &= !token.is(";");
            }
            _ => bound.extend(Closure::parse(before, rest).map(|inner| names_in(inner.parameters)).unwrap_or_default()),
        }
        let is_member = before.last().is_some_and(|last| last.is(".") || last.is("::"));
        let is_label = rest.get(1).is_some_and(|next| matches!(next.text(), ":" | "::" | "!"));
        let is_macro_variable = before.last().is_some_and(|last| last.is("$"));
        let name = format!("{}{}", if is_macro_variable { "$" } else { "" }, token.text());
        // A macro's variable may stand for anything, unless it is seen to be a name with a field.
        if is_in_pattern || is_macro_variable && !rest.get(1).is_some_and(|next| next.is(".")) {
            continue;
        }
        if token.ident().is_some() && !is_member && !is_label && !bound.contains(&name) && !free.contains(&name) {
            free.push(name);
        }
        free_names(token.inner(), bound, free);
    }
    bound.truncate(outer);
}
