//! Putting in place what procedural macros wrote during the reference build.

use super::{formatting, strip};
use crate::Edition;
use crate::program::{Crate, CrateId, Program};
use crate::syntax::grammar::{Fragment, fragment_len};
use crate::syntax::{
    Attribute, Container, Kind, MacroCall, Source, Token, attributes, comma_separated, lex, parse_items,
    without_fragments, written,
};
use crate::toolchain::Recorded;
use rustc_hash::FxHashMap;

/// The recorded calls of one crate, by their input.
pub struct Expansions<'e> {
    by_input: FxHashMap<String, Vec<Call<'e>>>,
}

struct Call<'e> {
    recorded: &'e Recorded,
    /// The attribute that defines the macro.
    definition: Vec<Token>,
    /// The edition of the macro's crate, which the code that it writes has too.
    edition: Edition,
}

/// One crate's expansions, with what is needed to apply them.
pub struct Expander<'x> {
    pub expansions: &'x Expansions<'x>,
    pub krate: &'x Crate,
    pub id: CrateId,
    /// The files that have been read so far.
    pub sources: &'x [std::rc::Rc<Source>],
}

impl<'e> Expansions<'e> {
    /// A macro of a crate that the program does not have, because the judge provides it, is left to the judge.
    pub fn new(program: &Program, krate: CrateId, recorded: &'e [Recorded]) -> Self {
        let mut by_input: FxHashMap<String, Vec<Call>> = FxHashMap::default();
        let macros: Vec<_> =
            program.items.iter().filter(|item| matches!(item.syntax.kind, Kind::ProceduralMacro)).collect();
        for recorded in recorded {
            let mut namesakes = macros.iter().filter(|item| item.syntax.name.as_deref() == Some(&recorded.name));
            let item = namesakes.find(|item| program.crates[item.krate].package_dir == recorded.package_dir);
            let definition =
                item.and_then(|item| attributes(&item.syntax.tokens).find(|it| it.name().starts_with("proc_macro")));
            if let Some(item) = item
                && let Some(definition) = definition
                && let Ok(input) = lex(&Source::new(recorded.input.clone(), None))
            {
                let edition = program.crates[item.krate].edition;
                let key = key(&strip(&input, &program.crates[krate]));
                by_input.entry(key).or_default().push(Call { recorded, definition: definition.tokens.into(), edition });
            }
        }
        Self { by_input }
    }
}

impl Expander<'_> {
    /// The tokens with every recorded call replaced, or `None` if they have none.
    pub fn expand(&self, mut tokens: &[Token]) -> Option<Vec<Token>> {
        let (mut result, mut is_changed) = (Vec::<Token>::new(), false);
        while let Some(first) = tokens.first().filter(|_| !self.expansions.by_input.is_empty()) {
            let is_rules = matches!(&result[..], [.., keyword, _, _] if keyword.is("macro_rules"));
            let (made, len) = match self.item(tokens).or_else(|| self.call(tokens)) {
                Some((made, len)) => (Some(self.expand(&made).unwrap_or(made)), len),
                None if is_rules => (None, 1),
                None => (self.expand(first.inner()).map(|inner| vec![first.with_inner(inner)]), 1),
            };
            is_changed |= made.is_some();
            let mut made = made.unwrap_or_else(|| vec![first.clone()]);
            if let Some(leader) = made.first_mut() {
                leader.trivia = first.trivia.clone();
            }
            result.extend(made);
            tokens = &tokens[len..];
        }
        is_changed.then_some(result)
    }

    /// Expands the first attribute macro or the derive macros of the item that `tokens` start with.
    fn item(&self, tokens: &[Token]) -> Option<(Vec<Token>, usize)> {
        let is_macro = |attribute: &Attribute| !attribute.is_inner && !attribute.content.is_empty();
        attributes(tokens).find(is_macro)?;
        let item = &tokens[..fragment_len(Fragment::Item, tokens)?];
        let conditions = attributes(item).filter(|attribute| attribute.name() == "cfg");
        let conditions: Vec<Token> = conditions.flat_map(|attribute| attribute.tokens.to_vec()).collect();
        let made = attributes(item).filter(is_macro).find_map(|attribute| match attribute.name() {
            "derive" => self.derive(item, &attribute, &conditions),
            _ => {
                let name = attribute.content.iter().rev().find_map(Token::ident)?;
                let arguments = attribute.content.last().map_or(&[][..], Token::inner);
                let call = self.find("proc_macro_attribute", name, arguments, item)?;
                self.output(call, item).map(|made| under(&conditions, made))
            }
        });
        Some((made?, item.len()))
    }

    /// The item without the first of the list's procedural macros, and then what that macro adds.
    fn derive(&self, item: &[Token], list: &Attribute, conditions: &[Token]) -> Option<Vec<Token>> {
        let paths: Vec<&[Token]> = comma_separated(list.arguments()).collect();
        let (at, call) = paths
            .iter()
            .enumerate()
            .find_map(|(at, path)| Some((at, self.find("proc_macro_derive", path.last()?.ident()?, &[], item)?)))?;
        let others =
            paths.iter().enumerate().filter(|(other, _)| *other != at).map(|(_, path)| crate::syntax::plain_text(path));
        let others = others.collect::<Vec<_>>().join(", ");
        let list_text = if others.is_empty() { String::new() } else { format!("#[derive({others})]") };
        let start = item.iter().position(|token| std::ptr::eq(token, &list.tokens[0]))?;
        let mut shorter = written(&list_text, Some(self.id));
        if let Some(hash) = shorter.first_mut() {
            hash.trivia = item[start].trivia.clone();
        }
        let item_without_macro = [&item[..start], &shorter, &item[start + list.tokens.len()..]].concat();

        // The macro's own attributes, which `attributes(...)` declares, mean nothing without it.
        let definition = Attribute::parse(&call.definition)?;
        let helpers = definition.arguments().last().map_or(&[][..], Token::inner);
        let mut added = self.output(call, item)?;
        if let Some(first) = added.first_mut() {
            first.trivia = written("\n\nitem", None)[0].trivia.clone();
        }
        Some([without_attributes(&item_without_macro, helpers), under(conditions, added)].concat())
    }

    fn call(&self, tokens: &[Token]) -> Option<(Vec<Token>, usize)> {
        let call = MacroCall::parse(tokens).filter(|call| !crate::syntax::is_std_macro(call.path.last()))?;
        let recorded = self.find("proc_macro", call.path.last(), &[], call.arguments.inner())?;
        let output = self.output(recorded, call.arguments.inner())?;
        let has_semicolon = tokens.get(call.len).is_some_and(|next| next.is(";"));
        if fragment_len(Fragment::Expression, &output) == Some(output.len()) {
            let is_atom = output.len() == 1 || has_semicolon;
            return Some((if is_atom { output } else { vec![written("()", None)[0].with_inner(output)] }, call.len));
        }
        let is_complete = output.last().is_none_or(|last| last.is(";") || last.is("{"));
        Some((output, call.len + usize::from(has_semicolon && is_complete)))
    }

    /// The recorded call of this kind with these arguments and this input. An import may have renamed the macro.
    fn find(&self, kind: &str, name: &str, arguments: &[Token], input: &[Token]) -> Option<&Call<'_>> {
        let candidates = self.expansions.by_input.get(&key(input))?.iter().filter(|call| {
            let renaming = format!("{} as {name}", call.recorded.name);
            let is_named =
                call.recorded.name == name || self.sources.iter().any(|source| source.text.contains(&renaming));
            let recorded_arguments = lex(&Source::new(call.recorded.arguments.clone(), None)).unwrap_or_default();
            is_named
                && Attribute::parse(&call.definition).is_some_and(|definition| definition.name() == kind)
                && key(&recorded_arguments) == key(arguments)
        });
        // `m!(1, 23)` and `m!(12, 3)` have one key, so a call that is spelled the same goes first.
        let wanted = (spelling(arguments), spelling(input));
        let spelling_of = |text: &str| spelling(&lex(&Source::new(text.into(), None)).unwrap_or_default());
        candidates
            .min_by_key(|call| (spelling_of(&call.recorded.arguments), spelling_of(&call.recorded.input)) != wanted)
    }

    fn output(&self, call: &Call, input: &[Token]) -> Option<Vec<Token>> {
        let text = formatting::formatted(&call.recorded.output);
        let tokens = lex(&Source::generated(text, Some(self.id), call.edition)).ok()?;
        Some(formatting::with_authors_tokens(&strip(&tokens, self.krate), input))
    }
}

/// Puts the `cfg` attributes of a macro's item before each item that it made. The macro never saw them.
fn under(conditions: &[Token], items: Vec<Token>) -> Vec<Token> {
    if conditions.is_empty() {
        return items;
    }
    parse_items(&items, Container::Module).into_iter().flat_map(|item| [conditions, &item.tokens].concat()).collect()
}

/// The tokens as text, without what the compiler may print differently: blanks, attributes, commas and `$crate`.
fn key(tokens: &[Token]) -> String {
    let (mut text, tokens) = (String::new(), without_fragments(tokens));
    let mut rest = &tokens[..];
    while let Some(token) = rest.first() {
        let attribute = Attribute::parse(rest);
        if attribute.is_none() {
            text += if matches!(token.text(), "," | "(") { "" } else { token.text() };
            text += &key(token.inner());
        }
        rest = &rest[attribute.map_or(1, |attribute| attribute.tokens.len())..];
    }
    text
}

/// Every token apart, with its delimiters and commas.
fn spelling(tokens: &[Token]) -> String {
    let mut text = String::new();
    for token in without_fragments(tokens) {
        text += token.text();
        if token.is_group() {
            text += &spelling(token.inner());
            text += ")";
        }
        text += " ";
    }
    text
}

fn without_attributes(mut tokens: &[Token], names: &[Token]) -> Vec<Token> {
    let mut kept = Vec::new();
    while let Some(first) = tokens.first() {
        match Attribute::parse(tokens).filter(|attribute| names.iter().any(|name| name.is(attribute.name()))) {
            Some(attribute) => tokens = &tokens[attribute.tokens.len()..],
            None => {
                kept.push(if first.is_group() {
                    first.with_inner(without_attributes(first.inner(), names))
                } else {
                    first.clone()
                });
                tokens = &tokens[1..];
            }
        }
    }
    kept
}
