//! Settling the conditions that Cargo decides, such as features and `test`. Conditions on the target and on
//! `debug_assertions` stay for the judge's compiler.

use crate::graph::Crate;
use crate::sources::Sources;
use crate::syntax::{Kind, Place, Token, Tokens, attribute_at, conditional_len, is_std_macro, lex, walk};
use crate::text::{Edits, Text};
use anyhow::Result;
use std::ops::Range;

/// Evaluates a predicate, as far as `decide` knows its parts. A part is given as rustc prints it.
pub fn evaluate(predicate: &[Token], decide: &impl Fn(&str) -> Option<bool>) -> Option<bool> {
    let parts = || predicate.inside(1).comma_separated().into_iter().map(|part| evaluate(part, decide));
    let settled_by = |decisive: bool| match parts().any(|part| part == Some(decisive)) {
        true => Some(decisive),
        false => parts().all(|part| part.is_some()).then_some(!decisive),
    };
    match predicate {
        [_, _] if predicate.at(0) == "all" => settled_by(false),
        [_, _] if predicate.at(0) == "any" => settled_by(true),
        [_, _] if predicate.at(0) == "not" => settled_by(true).map(|value| !value),
        [name] => name.text.parse().ok().or_else(|| decide(name.ident()?)),
        [name, _, value] if predicate.at(1) == "=" => decide(&format!("{}={:?}", name.ident()?, value.string()?)),
        _ => None,
    }
}

/// Settles the conditions in `text` as they are for `krate`.
///
/// Exported macros are left alone: their conditions belong to the crate that expands them.
pub fn settle(text: &Text, krate: &Crate, sources: &mut Sources) -> Result<Text> {
    let tokens = lex(text.as_str())?;
    let mut pass = Pass { text, krate, sources, edits: Edits::default(), settled: Vec::new(), again: false };
    walk(&tokens, &mut |tokens, index, place| {
        if !place.exported {
            pass.visit(tokens, index, place);
        }
    });
    let (again, settled) = (pass.again, text.edited(pass.edits));
    if again { settle(&settled, krate, sources) } else { Ok(settled) }
}

struct Pass<'p> {
    text: &'p Text,
    krate: &'p Crate<'p>,
    sources: &'p mut Sources,
    edits: Edits,
    /// The predicates that have been replaced.
    settled: Vec<Range<usize>>,
    /// Whether a `cfg_attr` gave way to an attribute that is itself a condition.
    again: bool,
}

impl Pass<'_> {
    fn value(&self, predicate: &[Token]) -> Option<bool> {
        evaluate(predicate, &|option| {
            if self.krate.script.iter().flat_map(|script| &script.cfgs).any(|set| set.replace(" = ", "=") == option) {
                Some(true)
            } else if let Some(name) = option.strip_prefix("feature=") {
                Some(self.krate.features.contains(name.trim_matches('"')))
            } else {
                matches!(option, "test" | "doc" | "doctest" | "docsrs" | "miri" | "clippy" | "rustfmt").then_some(false)
            }
        })
    }

    fn visit(&mut self, tokens: &[Token], index: usize, place: Place) {
        // A macro may match on the attributes in its arguments, so those keep their shape.
        if place.call.is_none() {
            self.attributes(tokens, index, place);
        }
        match (tokens.at(index), tokens.at(index + 1)) {
            _ if self.settled.iter().any(|span| span.contains(&tokens[index].start)) => {}
            // A macro can also be given the inside of an attribute.
            ("cfg" | "cfg_attr", "(") if place.in_attribute || is_argument(place) && tokens.before(index, 1) != "." => {
                self.predicate(tokens.inside(index + 1));
            }
            ("cfg", "!") => self.predicate(tokens.inside(index + 2)),
            ("feature", "=") if index + 2 < tokens.len() => self.loose_feature(&tokens[index..index + 3], place),
            _ => {}
        }
    }

    /// Removes what a false condition governs, and a true condition itself.
    fn attributes(&mut self, tokens: &[Token], index: usize, place: Place) {
        let source = self.text.as_str();
        let Some((attribute, len)) = attribute_at(tokens, index) else { return };
        let span = tokens[index..index + len].span();
        let parts = attribute.inside(1).comma_separated();
        match (attribute.at(0), parts.first().and_then(|predicate| self.value(predicate))) {
            ("cfg", Some(true)) | ("cfg_attr", Some(false)) => self.edits.delete(source, span.clone()),
            ("cfg", Some(false)) if len == 3 && !place.in_macro() => {
                self.edits.replace(span.start..tokens.span().end, NEVER);
            }
            ("cfg_attr", Some(true)) => {
                let mut expanded = Text::default();
                for part in &parts[1..] {
                    self.again |= matches!(part.at(0), "cfg" | "cfg_attr" | "test");
                    let opening = if len == 3 { "#![" } else { "#[" };
                    expanded.push(Text::from(opening).then(self.text.slice(part.span())).then("]"));
                }
                self.edits.replace(span.clone(), expanded);
            }
            _ => {}
        }
        let starts_a_run = matches!(tokens.before(index, 1), "" | ";" | "{")
            || tokens.before(index, 3) == "#" && tokens.before(index, 2) == "!"
            || tokens.before(index, 1).starts_with("//!");
        if starts_a_run
            && self.is_never(&tokens[index..])
            && let Some(len) = conditional_len(&tokens[index..])
        {
            self.edits.delete_item(source, place.previous, tokens[index..index + len].span());
        }
    }

    /// Whether the outer attributes that start here turn their item off.
    fn is_never(&self, mut tokens: &[Token]) -> bool {
        while let Some((attribute, len @ ..3)) = attribute_at(tokens, 0).filter(|_| !tokens.at(0).starts_with("//!")) {
            let is_false =
                || attribute.inside(1).comma_separated().first().and_then(|it| self.value(it)) == Some(false);
            if matches!(attribute.at(0), "test" | "bench") || attribute.at(0) == "cfg" && is_false() {
                return true;
            }
            tokens = &tokens[len..];
        }
        false
    }

    /// Writes the known parts of the first predicate in `arguments` as `all()` and `any()`.
    fn predicate(&mut self, arguments: &[Token]) {
        if let Some(first) = arguments.comma_separated().first() {
            self.constants(first);
        }
    }

    fn constants(&mut self, predicate: &[Token]) {
        match self.value(predicate) {
            Some(value) => {
                self.settled.push(predicate.span());
                self.edits.replace(predicate.span(), if value { "all()" } else { "any()" });
            }
            None => predicate.inside(1).comma_separated().into_iter().for_each(|part| self.constants(part)),
        }
    }

    /// Handles a `feature = ...` that only a macro turns into a condition.
    fn loose_feature(&mut self, option: &[Token], place: Place) {
        let is_built = option[2].kind == Kind::Meta && (place.in_attribute || place.call == Some("cfg"));
        if place.call == Some("cfg_select") {
            self.constants(option);
        } else if is_built && !self.krate.features.is_empty() || is_argument(place) && self.value(option) == Some(true)
        {
            let cause = "a macro puts this feature condition together, so it cannot be settled";
            self.sources.forbid(self.text, option[0].start, cause, "write out `#[cfg(feature = \"...\")]`");
        }
    }
}

/// Whether this is among the arguments of a macro that could make a condition of them.
fn is_argument(place: Place) -> bool {
    !place.in_attribute && place.call.is_some_and(|name| !is_std_macro(name))
}

/// What is left of a module whose own first attribute turns it off.
pub const NEVER: &str = "#![cfg(any())]";
