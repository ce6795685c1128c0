//! Finds the places in a file where edition 2024 ends a temporary value earlier, and a raw pointer to one may be made.
//!
//! The borrow checker vouches for every other place. `prove::dangling` decides whether such a pointer is used too late.

use crate::compiler::std_symbols::makes_raw_pointer;
use crate::prove::Program;
use crate::prove::dangling::{self, Point, Scope, Suspects};
use crate::syntax::{Source, Token, TokenKind, all_tokens, lex};
use crate::toolchain::SOURCE;
use rustc_hash::FxHashSet;
use std::ops::Range;

/// The scopes of the blocks that are values, and of the `if let`s that have an `else`.
fn suspects(text: &str) -> Suspects {
    if !text.contains("unsafe") {
        return Suspects::default();
    }
    let Ok(tokens) = lex(&Source::new(text.to_owned(), None)) else { return Suspects::default() };
    let mut finder = Finder::new(&tokens);
    for list in lists(&tokens) {
        finder.find_scopes(list);
    }
    Suspects { scopes: finder.scopes, raw_names: finder.raw_names }
}

/// A temporary value that is used after edition 2024 has ended it, as offsets in the file.
pub struct Dangling {
    pub value: usize,
    /// The code whose edition decides when it ends. That may be a macro of another crate.
    pub scope: usize,
}

/// The temporary values that dangle in `bundle`, which was compiled from `text` in edition 2024.
pub fn dangling(bundle: &Program, text: &str) -> Vec<Dangling> {
    let found = dangling::find(bundle, SOURCE, &suspects(text));
    found.iter().map(|it| Dangling { value: offset(text, it.value), scope: offset(text, it.scope) }).collect()
}

/// The offset in `text` of a point, or of the first word of its line if it has no column.
fn offset(text: &str, (line, column): Point) -> usize {
    let start: usize = text.split_inclusive('\n').take(line - 1).map(str::len).sum();
    let indent = text[start..].len() - text[start..].trim_start().len();
    start + column.checked_sub(1).unwrap_or(indent)
}

struct Finder<'t> {
    macro_calls: Vec<(Range<usize>, Vec<&'t Token>)>,
    /// The types that hold a raw pointer which they do not own, and the functions that return one.
    raw_names: FxHashSet<String>,
    /// The macros whose rules make one.
    raw_macros: FxHashSet<&'t str>,
    scopes: Vec<Scope>,
}

/// An item, such as a function or a struct.
struct Definition<'t> {
    name: &'t str,
    /// The tokens between its keyword and `end`.
    header: &'t [Token],
    /// Its braces or its semicolon.
    end: &'t Token,
}

impl<'t> Finder<'t> {
    fn new(tokens: &'t [Token]) -> Self {
        let mut finder = Self {
            macro_calls: macro_calls(tokens),
            raw_names: FxHashSet::default(),
            raw_macros: FxHashSet::default(),
            scopes: Vec::new(),
        };
        let mut owners = FxHashSet::default();
        for words in lists(tokens).flat_map(|list| list.windows(3)) {
            if words[0].is("Drop") && words[1].is("for") {
                owners.insert(words[2].text());
            }
        }
        for Definition { name, header, end } in definitions(tokens, &["struct", "enum", "type"]) {
            let is_borrowing = header.iter().any(|token| token.kind == TokenKind::Lifetime);
            if !is_borrowing && !owners.contains(name) && (names_raw(header) || names_raw(end.inner())) {
                finder.raw_names.insert(name.to_owned());
            }
        }
        let mut functions = definitions(tokens, &["fn"]);
        functions.retain(|function| finder.returns_raw(function));
        finder.raw_names.extend(functions.iter().map(|function| function.name.to_owned()));
        for rules in definitions(tokens, &["macro_rules"]).iter().filter(|it| names_raw(it.end.inner())) {
            finder.raw_macros.extend(aliases(tokens, rules.name));
        }
        finder
    }

    /// Whether a function returns a raw pointer, an address, or a reference that outlives its parameters.
    fn returns_raw(&self, function: &Definition<'_>) -> bool {
        let Some(arrow) = function.header.iter().rposition(|token| token.is("->")) else { return false };
        let (before, result) = function.header.split_at(arrow);
        let parameters = before.iter().find(|token| token.is("(")).map_or(&[][..], Token::inner);
        let is_unbound = |token: &Token| {
            token.kind == TokenKind::Lifetime
                && !token.is("'_")
                && !all_tokens(parameters).any(|it| it.is(token.text()))
        };
        let body = function.end.inner();
        let gives_address = match body {
            [.., maker, _, cast, _] if cast.is("as") && makes_raw_pointer(maker.text()) => true,
            [.., star, _, _, cast, _] if cast.is("as") => star.is("*") && has_pointer_type(body),
            _ => false,
        };
        self.is_raw(result) || gives_address || all_tokens(result).any(is_unbound) && names_raw(body)
    }

    fn is_raw(&self, tokens: &[Token]) -> bool {
        let is_raw_name = |name: &str| self.raw_names.contains(name) || self.raw_macros.contains(name);
        names_raw(tokens) || all_tokens(tokens).filter_map(Token::ident).any(is_raw_name)
    }

    fn find_scopes(&mut self, list: &[Token]) {
        for (index, token) in list.iter().enumerate() {
            let before = list[..index].last();
            if token.is("{") && is_value(before) {
                let tail = tail_of(token);
                // Outside a `let`, a reference to a temporary value leaves its block only as a raw pointer.
                let is_in_let = list[..index].iter().rev().take(2).any(|token| token.is("="));
                let is_raw = self.is_raw(tail) || self.arguments_for(tail).iter().any(|it| self.is_raw(it.inner()));
                let is_raw = is_raw || tail.first().is_some_and(|it| it.is("match")) && self.is_raw(token.inner());
                if is_raw || tail.first().is_some_and(|first| first.is("&")) && !is_in_let {
                    self.add(tail, token);
                }
            } else if token.is("let") && before.is_some_and(|before| before.is("if")) {
                let rest = &list[index..];
                let Some(equals) = rest.iter().position(|token| token.is("=")) else { continue };
                let rest = &rest[equals + 1..];
                let is_branch = |at: &usize| rest[*at].is("{") && !is_value(rest[..*at].last());
                if let Some(branch) = (0..rest.len()).find(is_branch)
                    && rest.get(branch + 1).is_some_and(|next| next.is("else"))
                    && self.is_raw(&rest[..=branch])
                {
                    self.add(&rest[..branch], &rest[branch]);
                }
            }
        }
    }

    /// Adds the scope of the temporary values of `expression`, which live until the end of `block`.
    fn add(&mut self, expression: &[Token], block: &Token) {
        let (Some(first), Some(last)) = (expression.first(), expression.last()) else { return };
        let arguments = self.arguments_for(expression);
        let up_to = |end: &Token| {
            let arguments = arguments.iter().map(|group| group.span.start..group.span.end);
            std::iter::once(first.span.start..end.span.end).chain(arguments)
        };
        let points =
            |offsets: Range<usize>| point(&block.span.source, offsets.start)..point(&block.span.source, offsets.end);
        let is_cast = |token: &Token| {
            matches!(token.text(), "transmute" | "addr_of" | "addr_of_mut") || self.raw_macros.contains(token.text())
        };
        self.scopes.push(Scope {
            temporaries: up_to(last).map(points).collect(),
            life: up_to(block).map(points).collect(),
            has_cast: first.is("&") || has_pointer_type(expression) || all_tokens(expression).any(is_cast),
            may_give_address: starts_with_borrow(expression)
                || expression.iter().any(|token| token.is("transmute")) && starts_with_borrow(last.inner()),
        });
    }

    /// What the variables in `code` may stand for: the arguments of each call of the macro whose rules hold it.
    fn arguments_for(&self, code: &[Token]) -> Vec<&'t Token> {
        let Some(variable) = all_tokens(code).find(|token| token.text().starts_with('$')) else { return Vec::new() };
        let mut arguments = Vec::new();
        for (rules, calls) in &self.macro_calls {
            if rules.contains(&variable.span.start) {
                arguments.extend(calls);
            }
        }
        arguments
    }
}

/// The offsets of each macro's rules, with the arguments of its calls.
fn macro_calls(tokens: &[Token]) -> Vec<(Range<usize>, Vec<&Token>)> {
    let mut calls: Vec<&[Token]> = lists(tokens).flat_map(|list| list.windows(3)).collect();
    calls.retain(|call| call[1].is("!") && call[2].is_group());
    let mut found = Vec::new();
    for Definition { name, end: rules, .. } in definitions(tokens, &["macro_rules"]) {
        let names = aliases(tokens, name);
        let arguments = calls.iter().filter(|call| names.contains(&call[0].text())).map(|call| &call[2]);
        found.push((rules.span.start..rules.span.end, arguments.collect()));
    }
    found
}

/// The name, and those that imports give it.
fn aliases<'t>(tokens: &'t [Token], name: &'t str) -> Vec<&'t str> {
    let mut names = vec![name];
    for words in lists(tokens).flat_map(|list| list.windows(3)) {
        if words[1].is("as") && words[0].is(name) {
            names.push(words[2].text());
        }
    }
    names
}

/// The part of a block's last expression whose temporary values outlive the block before edition 2024. Those of a
/// condition, a branch, an arm or a loop never do.
fn tail_of(block: &Token) -> &[Token] {
    let mut tail = block.inner().rsplit(|token| token.is(";")).next().unwrap_or_default();
    while let Some(keyword) =
        tail.first().filter(|it| matches!(it.text(), "if" | "else" | "while" | "for" | "loop" | "match"))
    {
        let Some(body) = (1..tail.len()).find(|&at| tail[at].is("{") && !is_value(Some(&tail[at - 1]))) else { break };
        if keyword.is("match") && body + 1 == tail.len() {
            return &tail[..body];
        }
        tail = &tail[body + 1..];
    }
    tail
}

fn starts_with_borrow(expression: &[Token]) -> bool {
    expression.first().is_some_and(|first| first.is("&") || first.is("(") && starts_with_borrow(first.inner()))
}

fn point(source: &Source, offset: usize) -> Point {
    let starts = source.line_starts();
    let line = starts.partition_point(|&start| start <= offset);
    (line, offset - starts[line - 1] + 1)
}

/// The items at any depth that start with one of these keywords.
fn definitions<'t>(tokens: &'t [Token], keywords: &[&str]) -> Vec<Definition<'t>> {
    let mut found = Vec::new();
    for list in lists(tokens) {
        for (index, _) in list.iter().enumerate().filter(|(_, token)| keywords.contains(&token.text())) {
            let rest = &list[index + 1..];
            if let Some(end) = rest.iter().position(|token| token.is("{") || token.is(";"))
                && let Some(name) = rest[..end].iter().take(2).find_map(Token::ident)
            {
                found.push(Definition { name, header: &rest[..end], end: &rest[end] });
            }
        }
    }
    found
}

/// Whether braces after this token are a block that is a value. The temporary values of any other block, such as a
/// branch or a function's body, end with it in every edition.
fn is_value(before: Option<&Token>) -> bool {
    let Some(before) = before else { return true };
    match before.kind {
        TokenKind::Punct => !matches!(before.text(), "=>" | "|" | "||" | ">" | ">>" | "!" | "?"),
        _ => matches!(before.text(), "unsafe" | "return" | "break" | "in" | "match" | "if" | "while" | "mut"),
    }
}

/// The tokens, and those inside each group among them.
fn lists(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    [tokens].into_iter().chain(all_tokens(tokens).filter(|token| token.is_group()).map(Token::inner))
}

/// Whether `*const`, `*mut`, `&raw const` or `&raw mut` is among the tokens.
fn has_pointer_type(tokens: &[Token]) -> bool {
    let mut pairs = lists(tokens).flat_map(|list| list.windows(2));
    pairs.any(|pair| matches!((pair[0].text(), pair[1].text()), ("*" | "raw", "const" | "mut")))
}

/// Whether the tokens have the type of a raw pointer, or one of std's ways to make one.
fn names_raw(tokens: &[Token]) -> bool {
    has_pointer_type(tokens) || all_tokens(tokens).filter_map(Token::ident).any(makes_raw_pointer)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Edition;
    use crate::compiler::flags;
    use crate::toolchain::{Compile, Rustc};

    /// Each line that is marked uses a temporary value after edition 2024 has ended it.
    const SOURCE: &str = r#"#![allow(warnings)]
        fn read(at: *const u64) -> u64 { unsafe { *at } }
        fn list(n: u64) -> Vec<u64> { vec![n; 3] }
        fn start(all: &[u64]) -> *const u64 { all.as_ptr() }
        fn forever<'a>(all: &[u64]) -> &'a [u64] { unsafe { std::slice::from_raw_parts(all.as_ptr(), 1) } }
        fn address(all: &[u64]) -> usize { all.as_ptr() as usize }
        struct View(*const u64);
        impl View { fn over(all: &[u64]) -> Self { Self(all.as_ptr()) } fn get(self) -> u64 { read(self.0) } }
        macro_rules! second { ($all:expr) => { unsafe { $all.as_ptr().add(1) } } }
        macro_rules! trust { ($code:expr) => { unsafe { $code } } }
        use trust as trusted;
        fn main() {
            let n = std::env::args().count() as u64;
            let (named, mut saved) = ([n, n], std::ptr::null());
            let borrowed = &[n, n + 1];
            read(unsafe { [n, n * 2].as_ptr().add(1) }); // dangles
            read(unsafe { list(n).as_ptr() }); // dangles
            read({ &(n + 1) as *const u64 }); // dangles
            read({ &[n, n][1] }); // dangles
            read({ start(&[n, n]) }); // dangles
            read({ address(&[n, n]) } as *const u64); // dangles
            let first = { forever(&[n, n]) }[0]; // dangles
            let viewed = { View::over(&[n, n]) }.get(); // dangles
            let sliced = unsafe { std::slice::from_raw_parts(list(n).as_ptr(), 2) }[1]; // dangles
            read(second!([n, n * 3])); // dangles
            if let (Some(_), ()) = (None::<u8>, saved = list(n).as_ptr()) {} else { read(saved); } // dangles
            read([n, n * 2].as_ptr());
            read(trusted!([n, n * 4].as_ptr())); // dangles
            read(trusted!(named.as_ptr()));
            read({ match list(n) { ref all => all.as_ptr() } }); // dangles
            read(unsafe { if n > 1 { Some([named.as_ptr(); 3]).unwrap()[0] as *const u64 } else { saved } });
            read(unsafe { Some([named.as_ptr(); 3]).ok_or([n; 3]).ok().map(|all| all[0]).unwrap() as *const u64 });
            read(second!(named));
            read(unsafe { named.as_ptr().add(1) });
            read(unsafe { borrowed.as_ptr().add(1) });
            read(unsafe { named[0..=1].as_ptr().add(1) });
            read(unsafe { std::mem::ManuallyDrop::new(list(n)).as_ptr() });
            println!("{}", unsafe { *list(n).as_ptr().add(1) } + unsafe { read([n, n].as_ptr()) });
            println!("{}", unsafe { named.iter().next().unwrap_unchecked() });
            println!("{:?}", unsafe { (0..2).map(|at| *named.as_ptr().add(at)).collect::<Vec<_>>() });
            println!("{:?}", unsafe { std::mem::transmute::<[u64; 2], [u32; 4]>([n, n]) });
            println!("{:?}", unsafe { *([n, n, n].as_ptr() as *const [u32; 6]) });
            println!("{:?}", unsafe { [[n; 4]].as_ptr().read() });
            println!("{:?}", unsafe { list(*named.as_ptr()) });
        }"#;

    #[test]
    fn only_a_pointer_that_outlives_its_temporary_value_is_found() {
        let (dir, rustc) = (tempfile::tempdir().unwrap(), Rustc::of_project(".".as_ref()).unwrap());
        let file = dir.path().join("Main.rs");
        let report = rustc.compile_as(&file, SOURCE, Edition::E2024, &flags::for_own_programs()).unwrap();
        assert!(report.compiled, "{}", report.rendered());
        let program = Program::read(&[file.with_extension("ll")]).unwrap();
        let lines: Vec<&str> = SOURCE.lines().collect();
        let points = dangling::find(&program, "Main.rs", &suspects(SOURCE));
        let mut found: Vec<&str> = points.iter().map(|found| lines[found.value.0 - 1]).collect();
        let marked: Vec<&str> = lines.iter().copied().filter(|line| line.ends_with("// dangles")).collect();
        found.dedup();
        // Without columns, a use on a scope's own line counts as too late.
        if points.iter().any(|found| found.value.1 == 0) {
            found.retain(|line| marked.contains(line));
        }
        assert_eq!(found, marked);
    }
}
