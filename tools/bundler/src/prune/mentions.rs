//! What some code names, with its macro calls expanded.

use super::operators::implied_methods;
use crate::load::strip;
use crate::program::{Crate, ItemId, Namespace, Presence, Program, Resolution, Resolver, Site};
use crate::syntax::grammar::governed_len;
use crate::syntax::macros::Rules;
use crate::syntax::{
    Attribute, Import, Kind, MacroCall, Path, Span, Token, TokenKind, UseTree, all_tokens, without_fragments,
};
use std::collections::BTreeSet;
use std::rc::Rc;

/// Beyond these, a macro is taken to need all that its rules name.
const DEEPEST_EXPANSION: usize = 200;
const MOST_EXPANSIONS: usize = 50_000;
/// No compiler has checked that a disabled call ends, and its arguments may double at each step.
const MOST_DISABLED_TOKENS: usize = 100_000;
/// Imports in a block can supply each other's first segments. Trying every combination would take exponential time.
const MOST_PATHS_PER_IMPORT: usize = 4;

#[derive(Default)]
pub struct Mentions {
    pub list: Vec<Mention>,
    /// The methods that its operators may call.
    pub operators: BTreeSet<&'static str>,
    /// Whether a `cfg` or a constant may leave a part of it without code.
    pub has_constant_branch: bool,
    /// Whether `cfg!` may.
    pub has_cfg_macro: bool,
}

pub struct Mention {
    pub what: Mentioned,
    /// Whether it is compiled only for another target or with other flags.
    pub is_disabled: bool,
}

pub enum Mentioned {
    /// A path, and where a call of it would be recorded.
    Path { path: Path, is_called: bool, places: [Span; 2] },
    /// `.name(`, or `::name` after something that is no plain path.
    Member { name: String, place: Span, is_on_self: bool },
    /// A method that an operator or a macro of std's calls.
    Implied(&'static str),
    /// A `use` inside a block.
    Import(Box<Import>),
    /// A call, with the rule that it takes in each of the macro's definitions.
    Macro { resolution: Resolution, rules: Vec<(ItemId, Option<usize>)> },
}

pub fn find(program: &Program, resolver: &Resolver, item: ItemId, tokens: &[Token], presence: Presence) -> Mentions {
    let mut scan = Scan {
        program,
        resolver,
        krate: program.crate_of(item),
        site: program.items[item].site,
        found: Mentions::default(),
        local_macros: Vec::new(),
        local_imports: Vec::new(),
        unexpanded: Vec::new(),
        expansions: 0,
        disabled_tokens: 0,
    };
    scan.tokens(tokens, Surroundings { is_disabled: presence == Presence::Disabled, depth: 0, is_in_call: false });
    scan.found
}

struct Scan<'s> {
    program: &'s Program,
    resolver: &'s Resolver<'s>,
    krate: &'s Crate,
    site: Site,
    found: Mentions,
    local_macros: Vec<(String, Rc<Rules>)>,
    local_imports: Vec<Import>,
    /// The macros whose rules have been read as they stand.
    unexpanded: Vec<ItemId>,
    expansions: usize,
    /// How many tokens the disabled calls have made.
    disabled_tokens: usize,
}

#[derive(Clone, Copy)]
struct Surroundings {
    is_disabled: bool,
    /// How many expansions this is inside.
    depth: usize,
    /// Whether these are the arguments of one of std's macros, where a string may name things.
    is_in_call: bool,
}

impl Scan<'_> {
    fn add(&mut self, what: Mentioned, around: Surroundings) {
        self.found.list.push(Mention { what, is_disabled: around.is_disabled });
    }

    fn tokens(&mut self, tokens: &[Token], around: Surroundings) {
        let tokens = without_fragments(tokens);
        // An import holds for its whole block.
        for index in 0..tokens.len() {
            if tokens[index].is("use") {
                self.local_imports.extend(imports_in(until_semicolon(&tokens[index + 1..])));
            }
        }
        let mut index = 0;
        let mut disabled_until = 0;
        while index < tokens.len() {
            let (before, rest) = tokens.split_at(index);
            self.found.has_constant_branch |= self.starts_constant_branch(rest);
            if rest[0].is("#") && self.krate.conditions.presence(rest) == Presence::Disabled {
                disabled_until = disabled_until.max(index + governed_len(rest).unwrap_or(rest.len()));
            }
            let is_disabled = around.is_disabled || index < disabled_until;
            index += self.step(before, rest, Surroundings { is_disabled, ..around });
        }
    }

    /// Finds `#[cfg(unix)] return;`, `if DEBUG` and `match size_of::<usize>()`.
    fn starts_constant_branch(&self, tokens: &[Token]) -> bool {
        let is_constant = |name: &str| {
            name == "size_of" || name.starts_with(char::is_uppercase) && !name.contains(char::is_lowercase)
        };
        match tokens[0].text() {
            "#" => self.krate.conditions.presence(tokens) != Presence::Always,
            "if" | "match" => {
                tokens.iter().take_while(|token| !token.is("{")).filter_map(Token::ident).any(is_constant)
            }
            _ => false,
        }
    }

    /// Handles what `rest` starts with, and returns how many tokens that takes.
    fn step(&mut self, before: &[Token], rest: &[Token], around: Surroundings) -> usize {
        if let Some(attribute) = Attribute::parse(rest) {
            return attribute.tokens.len();
        }
        let previous = before.last().map_or("", Token::text);
        match rest {
            [keyword, bang, name, rules, after @ ..] if keyword.is("macro_rules") && bang.is("!") => {
                match Rules::parse(rules.inner()) {
                    Some(rules) => self.local_macros.push((name.text().into(), Rc::new(rules))),
                    None => self.tokens(rules.inner(), around),
                }
                return rest.len() - after.len();
            }
            [keyword, next, ..] if keyword.is("use") && !next.is("<") => {
                let tree = until_semicolon(&rest[1..]);
                for import in imports_in(tree) {
                    for path in self.through_local_imports(&import.path) {
                        self.add(Mentioned::Import(Box::new(Import { path, ..import.clone() })), around);
                    }
                }
                return 1 + tree.len();
            }
            [joint, name, after @ ..]
                if name.ident().is_some() && (joint.is(".") || joint.is("::") && Path::continues(before, joint)) =>
            {
                if joint.is("::") || starts_call(after) {
                    self.member(name, previous, around);
                }
                return rest.len() - after.len();
            }
            _ => {}
        }
        if let Some(call) = MacroCall::parse(rest) {
            self.call(&call, around);
            return call.len;
        }
        if let Some((path, len)) = Path::parse(rest) {
            return self.path_at(previous, rest, path, len, around);
        }
        self.other_token(&rest[0], around);
        1
    }

    fn member(&mut self, token: &Token, previous: &str, around: Surroundings) {
        let Some(name) = token.ident() else { return };
        if name == "into" {
            self.found.operators.insert("from");
        }
        let place = token.span.clone();
        self.add(Mentioned::Member { name: name.into(), place, is_on_self: previous == "self" }, around);
    }

    /// Handles a path that takes the first `len` of the tokens, and returns how many it takes with what belongs to it.
    fn path_at(&mut self, previous: &str, tokens: &[Token], mut path: Path, len: usize, around: Surroundings) -> usize {
        let next = tokens.get(len).map_or("", Token::text);
        // This may bind an associated type, as in `Add<Output = T>`.
        if len == 1 && next == "=" && matches!(previous, "<" | ",") {
            self.member(&tokens[0], previous, around);
        }
        // In `Tree::<u8>::new`, the path says whose `new` it is.
        if let Some(arguments_len) = generic_arguments_len(&tokens[len..])
            && let [colons, member, after @ ..] = &tokens[len + arguments_len..]
            && colons.is("::")
            && let Some(name) = member.ident()
        {
            path.segments.push(name.into());
            self.path(&path, starts_call(after), [&tokens[0].span, &member.span], around);
            self.tokens(&tokens[len + 1..len + arguments_len], around);
            return tokens.len() - after.len();
        }
        let is_declared = matches!(previous, "fn" | "struct" | "enum" | "mod" | "trait") || len == 1 && next == ":";
        if !is_declared {
            self.path(&path, starts_call(&tokens[len..]), [&tokens[0].span, &tokens[len - 1].span], around);
        }
        len
    }

    fn other_token(&mut self, token: &Token, around: Surroundings) {
        for &method in implied_methods(token.text()) {
            self.found.operators.insert(method);
            if around.is_disabled {
                self.add(Mentioned::Implied(method), around);
            }
        }
        if token.kind == TokenKind::Literal && around.is_in_call {
            for name in names_in_format_string(token.text()) {
                self.path(&Path::of_name(name), false, [&token.span; 2], around);
            }
        }
        self.tokens(token.inner(), around);
    }

    fn path(&mut self, path: &Path, is_called: bool, places: [&Span; 2], around: Surroundings) {
        for path in self.through_local_imports(path) {
            self.add(Mentioned::Path { path, is_called, places: places.map(Span::clone) }, around);
        }
    }

    /// The path, and whatever it would be if an import in a block supplied its first segment.
    fn through_local_imports(&self, path: &Path) -> Vec<Path> {
        let mut paths = vec![path.clone()];
        if path.is_global {
            return paths;
        }
        for import in self.local_imports.iter().rev() {
            let after_import =
                |rest: &[String]| Path { segments: [&import.path.segments, rest].concat(), ..import.path.clone() };
            let Some(name) = &import.name else {
                paths.push(after_import(&path.segments));
                continue;
            };
            let mut longer = Vec::new();
            for known in &paths {
                if !known.is_global && known.segments[0] == *name && longer.len() < MOST_PATHS_PER_IMPORT {
                    longer.push(after_import(&known.segments[1..]));
                }
            }
            paths.extend(longer);
        }
        paths
    }

    fn call(&mut self, call: &MacroCall, around: Surroundings) {
        let arguments = call.arguments.inner();
        let local = self.local_macros.iter().rfind(|(name, _)| call.path.as_name() == Some(name));
        if let Some((name, rules)) = local.cloned() {
            if self.expand(&rules, arguments, around).is_none() && around.depth < DEEPEST_EXPANSION {
                self.local_macros.retain(|(other, _)| *other != name);
                for rule in &rules.0 {
                    self.tokens(&rule.tokens, around);
                }
                self.tokens(arguments, around);
            }
            return;
        }
        let mut resolution = Resolution::default();
        for path in self.through_local_imports(&call.path) {
            let found = self.resolver.path(self.site, &path, Namespace::Macro);
            if found.is_found() {
                resolution = found;
            }
        }
        let mut rules = Vec::new();
        for &definition in &resolution.targets {
            let is_disabled = around.is_disabled || self.program.items[definition].presence == Presence::Disabled;
            rules.push((definition, self.call_of(definition, arguments, Surroundings { is_disabled, ..around })));
        }
        if resolution.targets.is_empty() {
            self.call_of_std(call.path.last(), arguments, around);
        }
        self.add(Mentioned::Macro { resolution, rules }, around);
    }

    /// Returns the rule that the call takes, if that can be told.
    fn call_of(&mut self, definition: ItemId, arguments: &[Token], around: Surroundings) -> Option<usize> {
        let syntax = &self.program.items[definition].syntax;
        if let Kind::Macro(Some(rules)) = &syntax.kind
            && let Some(rule) = self.expand(rules, arguments, around)
        {
            return Some(rule);
        }
        if !self.unexpanded.contains(&definition) {
            self.unexpanded.push(definition);
            if let [_keyword, _bang, _name, rules, ..] = syntax.core() {
                self.tokens(rules.inner(), Surroundings { depth: DEEPEST_EXPANSION, ..around });
            }
        }
        self.tokens(arguments, Surroundings { is_in_call: true, ..around });
        None
    }

    fn expand(&mut self, rules: &Rules, arguments: &[Token], around: Surroundings) -> Option<usize> {
        self.expansions += 1;
        if around.depth >= DEEPEST_EXPANSION || self.expansions >= MOST_EXPANSIONS {
            return None;
        }
        if around.is_disabled && self.disabled_tokens >= MOST_DISABLED_TOKENS {
            return None;
        }
        let expansion = rules.expand(arguments)?;
        if around.is_disabled {
            self.disabled_tokens += all_tokens(&expansion.tokens).count();
        }
        self.tokens(&strip(&expansion.tokens, self.krate), Surroundings { depth: around.depth + 1, ..around });
        Some(expansion.rule)
    }

    fn call_of_std(&mut self, name: &str, arguments: &[Token], around: Surroundings) {
        if matches!(name, "write" | "writeln") {
            self.add(Mentioned::Implied("write_fmt"), around);
        }
        if around.is_disabled {
            self.add(Mentioned::Implied("fmt"), around);
            self.add(Mentioned::Implied("eq"), around);
        }
        self.found.has_cfg_macro |= name == "cfg";
        if name == "cfg" || name.starts_with("debug_assert") {
            self.found.has_constant_branch = true;
        }
        if !matches!(name, "stringify" | "cfg") {
            self.tokens(arguments, Surroundings { is_in_call: true, ..around });
        }
    }
}

fn until_semicolon(tokens: &[Token]) -> &[Token] {
    tokens.split(|token| token.is(";")).next().unwrap_or_default()
}

fn imports_in(tree: &[Token]) -> Vec<Import> {
    UseTree::parse(tree).imports().into_iter().flatten().collect()
}

/// Whether these tokens make a call of the name before them, as `(x)` and `::<u8>(x)` do.
fn starts_call(tokens: &[Token]) -> bool {
    tokens.first().is_some_and(|next| next.is("(") || next.is("::"))
}

/// The names in `"{LIMIT:>WIDTH$x}"`. One small letter is taken for a format, as that `x` is.
fn names_in_format_string(literal: &str) -> Vec<&str> {
    let mut names = Vec::new();
    for after_brace in literal.split('{').skip(1) {
        let placeholder = after_brace.split('}').next().unwrap_or_default();
        for name in placeholder.split(|c: char| !c.is_alphanumeric() && c != '_') {
            if name.len() > 1 || name.starts_with(char::is_uppercase) {
                names.push(name);
            }
        }
    }
    names
}

/// How many tokens the `::<...>` at the start takes.
fn generic_arguments_len(tokens: &[Token]) -> Option<usize> {
    let [colons, opening, ..] = tokens else { return None };
    if !colons.is("::") || !opening.text().starts_with('<') {
        return None;
    }
    let mut depth = 0;
    for (index, token) in tokens.iter().enumerate().skip(1) {
        depth += match token.text() {
            "<" | "<-" => 1,
            "<<" => 2,
            ">" => -1,
            ">>" => -2,
            _ => 0,
        };
        if depth <= 0 {
            return (depth == 0).then_some(index + 1);
        }
    }
    None
}
