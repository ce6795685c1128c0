//! Before 2021, a closure captured whole variables, and since then it captures only the parts that it uses.
//! `let _ = &variable;` brings the old capture back.

use super::closures::{Closure, expression_len};
use super::variables::{Variable, declared_by, identifier_variables, may_use_a_part, named_in_format, parameters_of};
use crate::Edition;
use crate::syntax::{Edits, Token, TokenKind, all_tokens};

/// Which variables a closure is made to name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Naming {
    /// Those of which it may use only a part. Those before them are named too, since captures go by first use.
    Needed,
    /// All that it uses, in case the guess of what is needed was wrong.
    All,
    /// The same, and in the author's closures too if an older macro rewrote the function. It may have parsed them anew.
    AllInEveryClosure,
}

/// Edits each closure among the tokens of a function or of a `macro_rules!` that was written before edition 2021.
///
/// `printed` is the function itself, or the macro call that made it.
pub fn capture_whole_variables(function: &[Token], printed: &[Token], naming: Naming, edits: &mut Edits) {
    let is_rewritten = all_tokens(function).any(|token| token.span.source.path.is_none() && is_old(token));
    let are_all_old = naming == Naming::AllInEveryClosure && is_rewritten;
    let mut walker =
        Walker { naming, are_all_old, printed, variables: Vec::new(), open: Vec::new(), wrapped: Vec::new(), edits };
    walker.walk(function);
    walker.close_braces();
}

pub fn is_old(token: &Token) -> bool {
    token.span.source.edition < Edition::E2021
}

/// Goes through code in order, and knows which variables are in scope.
struct Walker<'w> {
    naming: Naming,
    are_all_old: bool,
    printed: &'w [Token],
    variables: Vec<Variable>,
    /// The closures around the current token, outermost first.
    open: Vec<Captures>,
    /// The last token of each body that was given an opening brace.
    wrapped: Vec<Token>,
    edits: &'w mut Edits,
}

struct Captures {
    /// How many variables were in scope where the closure starts.
    outer_variables: usize,
    /// The names in the order of their first use.
    names: Vec<String>,
    /// How many of them, from the first on, it must name.
    needed: usize,
}

impl Walker<'_> {
    fn walk(&mut self, tokens: &[Token]) {
        let outer = self.variables.len();
        let mut index = 0;
        while index < tokens.len() {
            let (before, rest) = tokens.split_at(index);
            index += self.construct(before, rest).unwrap_or_else(|| {
                self.token(before, rest);
                1
            });
        }
        self.variables.truncate(outer);
    }

    fn walk_with(&mut self, variables: Vec<Variable>, tokens: &[Token]) {
        let outer = self.variables.len();
        self.variables.extend(variables);
        self.walk(tokens);
        self.variables.truncate(outer);
    }

    /// Walks what `rest` starts with if that declares variables, and returns how many tokens it takes.
    fn construct(&mut self, before: &[Token], rest: &[Token]) -> Option<usize> {
        let find = |text: &str| rest.iter().position(|token| token.is(text));
        match rest[0].text() {
            "|" | "||" => {
                let closure = Closure::parse(before, rest)?;
                self.closure(&closure);
                Some(closure.token_count())
            }
            "let" if before.last().is_some_and(|last| last.is("if") || last.is("while")) => {
                self.block_with_pattern(rest, find("=")?)
            }
            "for" => self.block_with_pattern(rest, find("in")?),
            "let" => {
                let end = find(";").unwrap_or(rest.len());
                let equals = find("=").unwrap_or(end).min(end);
                self.walk(&rest[equals..end]);
                self.variables.extend(declared_by(&rest[1..equals]));
                Some(end)
            }
            // Without a name, `fn` starts a type.
            "fn" if !rest.get(1)?.is("(") => {
                let body = rest.iter().position(|token| token.is("{") || token.is(";"))?;
                self.walk_with(parameters_of(&rest[..body]), rest[body].inner());
                Some(body + 1)
            }
            "macro_rules" => {
                let body = rest.iter().position(Token::is_group)?;
                for rule in rest[body].inner().split(|token| token.is(";")) {
                    if let [matcher, _arrow, expansion] = rule {
                        self.walk_with(identifier_variables(matcher), expansion.inner());
                    }
                }
                Some(body + 1)
            }
            _ => None,
        }
    }

    /// Walks a `for`, an `if let` or a `while let` from the keyword before its pattern, which ends at `pattern_end`.
    fn block_with_pattern(&mut self, tokens: &[Token], pattern_end: usize) -> Option<usize> {
        let mut inner_blocks = 0;
        for (index, token) in tokens.iter().enumerate().skip(pattern_end) {
            match token.text() {
                "match" | "unsafe" | "if" | "else" => inner_blocks += 1,
                "{" if inner_blocks > 0 => inner_blocks -= 1,
                "{" => {
                    self.walk(&tokens[pattern_end..index]);
                    self.walk_with(declared_by(&tokens[1..pattern_end]), token.inner());
                    return Some(index + 1);
                }
                _ => {}
            }
        }
        None
    }

    fn arms(&mut self, mut arms: &[Token]) {
        while let Some(arrow) = arms.iter().position(|token| token.is("=>")) {
            let guard = arms[..arrow].iter().position(|token| token.is("if")).unwrap_or(arrow);
            let body = &arms[arrow + 1..];
            let is_block = body.first().is_some_and(|first| first.is("{"));
            let end = arrow + 1 + if is_block { 1 } else { expression_len(body).unwrap_or(body.len()) };
            self.walk_with(declared_by(&arms[..guard]), &arms[guard..end]);
            arms = &arms[end..];
        }
        self.walk(arms);
    }

    fn token(&mut self, before: &[Token], rest: &[Token]) {
        let token = &rest[0];
        let previous = before.last().map_or("", Token::text);
        if token.kind == TokenKind::Ident {
            let is_label = rest.get(1).is_some_and(|next| matches!(next.text(), ":" | "::" | "!"));
            let joint = before.iter().rfind(|token| !token.is("$")).map_or("", Token::text);
            if !is_label && !matches!(joint, "." | "::") {
                let name = if previous == "$" { format!("${}", token.text()) } else { token.text().to_owned() };
                self.record_use(&name, may_use_a_part(before, &rest[1..]));
            }
        } else if previous != "!" && token.inner().iter().any(|inner| inner.is("=>")) {
            self.arms(token.inner());
        } else {
            self.walk(token.inner());
            for name in named_in_format(before, token) {
                self.record_use(&name, false);
            }
        }
    }

    fn record_use(&mut self, name: &str, may_use_a_part: bool) {
        let Some(declared) = self.variables.iter().rposition(|variable| variable.name == name) else { return };
        let is_needed = self.naming >= Naming::All || may_use_a_part && !self.variables[declared].is_scalar;
        for captures in &mut self.open {
            if declared >= captures.outer_variables {
                continue;
            }
            let position = captures.names.iter().position(|known| known == name).unwrap_or(captures.names.len());
            if position == captures.names.len() {
                captures.names.push(name.to_owned());
            }
            if is_needed {
                captures.needed = captures.needed.max(position + 1);
            }
        }
    }

    fn closure(&mut self, closure: &Closure) {
        self.open.push(Captures { outer_variables: self.variables.len(), names: Vec::new(), needed: 0 });
        self.walk_with(declared_by(closure.parameters), closure.body);
        let Some(Captures { names, needed, .. }) = self.open.pop() else { return };
        let Some(bar) = closure.parameters.last() else { return };
        if needed == 0 || !is_old(bar) && !self.are_all_old {
            return;
        }
        let statements: String = names[..needed].iter().map(|name| format!(" let _ = &{name};")).collect();
        match closure.body {
            [.., block] if block.is("{") && (closure.body.len() == 1 || closure.body[0].is("->")) => {
                self.edits.replace(&block.span.with(block.span.start + 1..block.span.start + 1), statements);
            }
            // A macro's rule and its call may each hold one end, and then the braces would not pair up.
            [.., last] if self.times_printed(bar) == self.times_printed(last) => {
                self.edits.append(bar, format!(" {{{statements}"));
                self.wrapped.push(last.clone());
            }
            _ => {}
        }
    }

    fn times_printed(&self, token: &Token) -> usize {
        let is_same = |other: &&Token| other.span.is_in_file_of(&token.span) && other.span.end == token.span.end;
        all_tokens(self.printed).filter(is_same).count()
    }

    /// Several bodies can end at one token, as in `|a| |b| a.0 + b + c.0`, and equal edits are made only once.
    fn close_braces(&mut self) {
        for same_end in self.wrapped.chunk_by(|a, b| a.span.is_in_file_of(&b.span) && a.span.end == b.span.end) {
            self.edits.append(&same_end[0], " }".repeat(same_end.len()));
        }
    }
}
