//! What some code names, with its macro calls expanded.

use crate::load::strip;
use crate::program::{Crate, ItemId, Namespace, Presence, Program, Resolution, Resolver, Site};
use crate::syntax::grammar::governed_len;
use crate::syntax::macros::Rules;
use crate::syntax::{Attribute, Import, Kind, MacroCall, Path, Span, Token, TokenKind, UseTree, without_fragments};
use std::rc::Rc;

/// Beyond these, a macro is taken to need all that its rules name.
const DEEPEST_EXPANSION: usize = 200;
const MOST_EXPANSIONS: usize = 50_000;

pub struct Mention {
    pub what: Mentioned,
    /// Whether it is compiled only for another target or with other flags.
    pub is_hidden: bool,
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

pub fn mentions(
    program: &Program,
    resolver: &Resolver,
    item: ItemId,
    tokens: &[Token],
    is_hidden: bool,
) -> Vec<Mention> {
    let (krate, site) = (program.crate_of(item), program.items[item].site);
    let (found, local_macros, local_imports, unexpanded) = Default::default();
    let mut scan =
        Scan { program, resolver, krate, site, found, local_macros, local_imports, unexpanded, expansions: 0 };
    scan.tokens(tokens, Context { is_hidden, depth: 0, is_in_call: false });
    scan.found
}

struct Scan<'s> {
    program: &'s Program,
    resolver: &'s Resolver<'s>,
    krate: &'s Crate,
    site: Site,
    found: Vec<Mention>,
    local_macros: Vec<(String, Rc<Rules>)>,
    local_imports: Vec<Import>,
    /// The macros whose rules have been read as they stand.
    unexpanded: Vec<ItemId>,
    expansions: usize,
}

#[derive(Clone, Copy)]
struct Context {
    is_hidden: bool,
    /// How many expansions this is inside.
    depth: usize,
    /// Whether these are the arguments of one of std's macros, where a string may name things.
    is_in_call: bool,
}

impl Scan<'_> {
    fn add(&mut self, what: Mentioned, context: Context) {
        self.found.push(Mention { what, is_hidden: context.is_hidden });
    }

    fn tokens(&mut self, tokens: &[Token], context: Context) {
        let tokens = without_fragments(tokens);
        // An import holds for its whole block.
        for (index, _) in tokens.iter().enumerate().filter(|(_, token)| token.is("use")) {
            let tree = tokens[index + 1..].split(|token| token.is(";")).next().unwrap_or_default();
            self.local_imports.extend(UseTree::parse(tree).imports().into_iter().flatten());
        }
        let (mut index, mut hidden_until) = (0, 0);
        while index < tokens.len() {
            let (before, rest) = tokens.split_at(index);
            if rest[0].is("#") && self.krate.conditions.presence(rest) == Presence::Disabled {
                hidden_until = hidden_until.max(index + governed_len(rest).unwrap_or(rest.len()));
            }
            index +=
                self.step(before, rest, Context { is_hidden: context.is_hidden || index < hidden_until, ..context });
        }
    }

    /// Handles what `rest` starts with, and returns how many tokens that takes.
    fn step(&mut self, before: &[Token], rest: &[Token], context: Context) -> usize {
        if let Some(attribute) = Attribute::parse(rest) {
            return attribute.tokens.len();
        }
        let previous = before.last().map_or("", Token::text);
        match rest {
            [keyword, bang, name, rules, ..] if keyword.is("macro_rules") && bang.is("!") => {
                match Rules::parse(rules.inner()) {
                    Some(rules) => self.local_macros.push((name.text().into(), Rc::new(rules))),
                    None => self.tokens(rules.inner(), context),
                }
                return 4;
            }
            [keyword, next, ..] if keyword.is("use") && !next.is("<") => {
                let tree = rest[1..].split(|token| token.is(";")).next().unwrap_or_default();
                for import in UseTree::parse(tree).imports().into_iter().flatten() {
                    for import in self
                        .through_local_imports(&import.path)
                        .into_iter()
                        .map(|path| Import { path, ..import.clone() })
                    {
                        self.add(Mentioned::Import(import.into()), context);
                    }
                }
                return 1 + tree.len();
            }
            [joint, name, after @ ..]
                if name.ident().is_some() && (joint.is(".") || joint.is("::") && Path::continues(before, joint)) =>
            {
                if joint.is("::") || after.first().is_some_and(|next| next.is("(") || next.is("::")) {
                    let (name, place) = (name.ident().unwrap_or_default().into(), name.span.clone());
                    self.add(Mentioned::Member { name, place, is_on_self: previous == "self" }, context);
                }
                return 2;
            }
            _ => {}
        }
        if let Some(call) = MacroCall::parse(rest) {
            self.call(&call, context);
            return call.len;
        }
        if let Some((path, len)) = Path::parse(rest) {
            let next = rest.get(len).map_or("", Token::text);
            let is_declared = matches!(previous, "fn" | "struct" | "enum" | "mod" | "trait") || len == 1 && next == ":";
            if next == "=" && matches!(previous, "<" | ",") && len == 1 {
                // This may bind an associated type, as in `Add<Output = T>`.
                let (name, place) = (path.last().into(), rest[0].span.clone());
                self.add(Mentioned::Member { name, place, is_on_self: false }, context);
            }
            // In `Tree::<u8>::new`, the path says whose `new` it is.
            if let Some(end) = generic_arguments_len(&rest[len..]).map(|arguments| len + arguments)
                && let [colons, member, after @ ..] = &rest[end..]
                && let Some(name) = member.ident().filter(|_| colons.is("::"))
            {
                let path = Path { segments: [path.segments, vec![name.into()]].concat(), ..path };
                let is_called = after.first().is_some_and(|next| next.is("(") || next.is("::"));
                self.path(&path, is_called, [&rest[0].span, &member.span], context);
                self.tokens(&rest[len + 1..end], context);
                return end + 2;
            }
            if !is_declared {
                self.path(&path, matches!(next, "(" | "::"), [&rest[0].span, &rest[len - 1].span], context);
            }
            return len;
        }
        let token = &rest[0];
        if context.is_hidden {
            implied_methods(token.text()).iter().for_each(|method| self.add(Mentioned::Implied(method), context));
        }
        if token.kind == TokenKind::Literal && context.is_in_call && token.text().contains('{') {
            let placeholders = token.text().split('{').skip(1).filter_map(|rest| rest.split('}').next());
            for name in placeholders.flat_map(|inside| inside.split(|c: char| !c.is_alphanumeric() && c != '_')) {
                if name.len() > 1 || name.starts_with(char::is_uppercase) {
                    self.path(&Path::of_name(name), false, [&token.span; 2], context);
                }
            }
        }
        self.tokens(token.inner(), context);
        1
    }

    fn path(&mut self, path: &Path, is_called: bool, places: [&Span; 2], context: Context) {
        for path in self.through_local_imports(path) {
            self.add(Mentioned::Path { path, is_called, places: places.map(Span::clone) }, context);
        }
    }

    /// The path, and whatever it would be if an import in a block supplied its first segment.
    fn through_local_imports(&self, path: &Path) -> Vec<Path> {
        let mut paths = vec![path.clone()];
        for import in self.local_imports.iter().rev() {
            let skipped = usize::from(import.name.is_some());
            let matching = paths
                .iter()
                .filter(|path| !path.is_global && import.name.as_ref().is_none_or(|name| *name == path.segments[0]));
            let longer: Vec<Path> = (matching.take(1 + skipped * 3))
                .map(|path| Path {
                    segments: [&import.path.segments, &path.segments[skipped..]].concat(),
                    ..import.path.clone()
                })
                .collect();
            paths.extend(longer);
        }
        paths
    }

    fn call(&mut self, call: &MacroCall, context: Context) {
        let arguments = call.arguments.inner();
        let local = self.local_macros.iter().rfind(|(name, _)| call.path.as_name() == Some(name));
        if let Some(rules) = local.map(|(_, rules)| rules.clone()) {
            if self.expand(&rules, arguments, context).is_none() && context.depth < DEEPEST_EXPANSION {
                self.local_macros.retain(|(name, _)| call.path.as_name() != Some(name));
                rules.0.iter().for_each(|rule| self.tokens(&rule.tokens, context));
                self.tokens(arguments, context);
            }
            return;
        }
        let mut resolutions = self
            .through_local_imports(&call.path)
            .into_iter()
            .map(|path| self.resolver.path(self.site, &path, Namespace::Macro));
        let resolution = resolutions.rfind(Resolution::is_found).unwrap_or_default();
        let mut rules = Vec::new();
        for &definition in &resolution.targets {
            let is_hidden = context.is_hidden || self.program.items[definition].presence == Presence::Disabled;
            rules.push((definition, self.call_of(definition, arguments, Context { is_hidden, ..context })));
        }
        if resolution.targets.is_empty() {
            self.call_of_std(call.path.last(), arguments, context);
        }
        self.add(Mentioned::Macro { resolution, rules }, context);
    }

    /// Returns the rule that the call takes, if that can be told.
    fn call_of(&mut self, definition: ItemId, arguments: &[Token], context: Context) -> Option<usize> {
        let syntax = &self.program.items[definition].syntax;
        if let Kind::Macro(Some(rules)) = &syntax.kind
            && let Some(rule) = self.expand(rules, arguments, context)
        {
            return Some(rule);
        }
        if !self.unexpanded.contains(&definition) {
            self.unexpanded.push(definition);
            self.tokens(
                syntax.core().get(3).map_or(&[], Token::inner),
                Context { depth: DEEPEST_EXPANSION, ..context },
            );
        }
        self.tokens(arguments, Context { is_in_call: true, ..context });
        None
    }

    fn expand(&mut self, rules: &Rules, arguments: &[Token], context: Context) -> Option<usize> {
        self.expansions += 1;
        let may_expand = context.depth < DEEPEST_EXPANSION && self.expansions < MOST_EXPANSIONS;
        let expansion = may_expand.then(|| rules.expand(arguments))??;
        self.tokens(&strip(&expansion.tokens, self.krate), Context { depth: context.depth + 1, ..context });
        Some(expansion.rule)
    }

    fn call_of_std(&mut self, name: &str, arguments: &[Token], context: Context) {
        if matches!(name, "write" | "writeln") {
            self.add(Mentioned::Implied("write_fmt"), context);
        }
        if context.is_hidden {
            ["fmt", "eq"].into_iter().for_each(|method| self.add(Mentioned::Implied(method), context));
        }
        if !matches!(name, "stringify" | "cfg") {
            self.tokens(arguments, Context { is_in_call: true, ..context });
        }
    }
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

/// The methods that an operator or a keyword may call.
pub fn implied_methods(token: &str) -> &'static [&'static str] {
    match token {
        "+" => &["add"],
        "-" => &["sub", "neg"],
        "*" => &["mul", "deref", "deref_mut"],
        "/" => &["div"],
        "%" => &["rem"],
        "&" => &["bitand"],
        "|" => &["bitor"],
        "^" => &["bitxor"],
        "!" => &["not"],
        "<<" => &["shl"],
        ">>" => &["shr"],
        "+=" => &["add_assign"],
        "-=" => &["sub_assign"],
        "*=" => &["mul_assign"],
        "/=" => &["div_assign"],
        "%=" => &["rem_assign"],
        "&=" => &["bitand_assign"],
        "|=" => &["bitor_assign"],
        "^=" => &["bitxor_assign"],
        "<<=" => &["shl_assign"],
        ">>=" => &["shr_assign"],
        "==" | "!=" => &["eq"],
        "<" | "<=" | ">" | ">=" => &["partial_cmp"],
        "[" => &["index", "index_mut"],
        "?" => &["from"],
        "for" => &["into_iter", "next"],
        _ => &[],
    }
}
