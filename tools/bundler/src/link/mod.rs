//! Making the crates modules of one file, so that every name still means what it meant.

mod exports;
mod paths;
mod scope;
mod survey;

use crate::builtins;
use crate::graph::{Crate, Role};
use crate::sources::Sources;
use crate::syntax::{Token, Tokens, all_tokens, attribute_at, inner_attributes_len, lex};
use crate::text::{Edits, Text};
use anyhow::Result;
use std::collections::BTreeSet;
use survey::Survey;

/// Returns the solution followed by one module for each library, and sets each crate's `module`.
pub fn link(crates: &mut [Crate], sources: &mut Sources) -> Result<Text> {
    let survey = Survey::of(crates)?;
    let mut taken = name_modules(crates, &survey)?;
    let exports = exports::find(crates, &mut taken)?;

    let mut texts = Vec::new();
    for (index, krate) in crates.iter().enumerate() {
        let text = builtins::settle(&krate.text, krate, &survey.macros_seen_by(index), sources)?;
        let text = paths::rewrite(&text, krate, crates, &survey, sources)?;
        let text = scope::add_imports(&text, index, crates, &exports, &survey)?;
        texts.push(exports::rename(&text, index, crates, &exports, &survey, sources)?);
    }

    let mut limits = Vec::new();
    let mut libraries = Text::default();
    let solution = texts.pop().unwrap_or_default();
    for (krate, text) in crates.iter().zip(&texts).rev() {
        let visibility = if survey.reexports_crate(krate, crates) { "pub " } else { "" };
        libraries.push(format!("\n{visibility}mod {} {{\n", krate.module));
        libraries.push(without_crate_attributes(text, krate.role, &mut limits)?.trimmed().then("\n}\n"));
    }
    let solution = without_crate_attributes(&solution, Role::Solution, &mut limits)?;
    let limit = limits.into_iter().max().map(|limit| format!("#![recursion_limit = \"{limit}\"]"));
    Ok(with_crate_attribute(&solution, limit)?.then("\n").then(libraries))
}

/// Gives each library the name that the solution knows it by, unless that would clash with one of the solution's
/// own. Returns every name that is then in use.
fn name_modules(crates: &mut [Crate], survey: &Survey) -> Result<BTreeSet<String>> {
    let Some((solution, libraries)) = crates.split_last_mut() else { return Ok(BTreeSet::new()) };
    let tokens = lex(solution.text.as_str())?;
    let mut taken: BTreeSet<String> = all_tokens(&tokens).filter_map(Token::ident).map(String::from).collect();
    taken.extend(solution.externs.keys().cloned().chain(["std", "core", "alloc"].map(String::from)));
    for (index, library) in libraries.iter_mut().enumerate().rev() {
        let known_as = solution.externs.iter().find(|(_, target)| **target == index).map(|(name, _)| name);
        library.module = match known_as {
            Some(name) if !survey.solution_types.contains(name) => name.clone(),
            _ => unused(&library.target.name.replace('-', "_"), &mut taken),
        };
    }
    Ok(taken)
}

/// Takes the first free name of `name`, `name_2`, `name_3` and so on.
fn unused(name: &str, taken: &mut BTreeSet<String>) -> String {
    let mut candidates = std::iter::once(name.to_owned()).chain((2..).map(|number| format!("{name}_{number}")));
    candidates.find(|candidate| taken.insert(candidate.clone())).unwrap_or_default()
}

/// Drops the attributes that only a crate may have, and collects its `recursion_limit`.
fn without_crate_attributes(text: &Text, role: Role, limits: &mut Vec<u64>) -> Result<Text> {
    let tokens = lex(text.as_str())?;
    let (mut edits, mut index) = (Edits::default(), 0);
    while index < inner_attributes_len(&tokens) {
        let Some((attribute, len)) = attribute_at(&tokens, index) else { break };
        let span = tokens[index..index + len].span();
        match (attribute.at(0), role) {
            ("recursion_limit", _) => {
                limits.extend(
                    attribute.get(2).and_then(|limit| limit.string()?.parse::<u64>().ok()).map(|limit| limit.max(128)),
                );
                edits.delete(text.as_str(), span);
            }
            // The libraries must be able to override the solution's lint levels.
            ("forbid", Role::Solution) => edits.replace(attribute[0].span(), "deny"),
            ("cfg" | "feature" | "no_implicit_prelude", _) | (_, Role::Solution) => {}
            _ => edits.delete(text.as_str(), span),
        }
        index += len;
    }
    Ok(text.edited(edits))
}

/// Adds an attribute after those that the text starts with.
pub fn with_crate_attribute(text: &Text, attribute: Option<String>) -> Result<Text> {
    let mut edits = Edits::default();
    if let Some(attribute) = attribute {
        let tokens = lex(text.as_str())?;
        match tokens[..inner_attributes_len(&tokens)].last() {
            Some(last) => edits.insert(last.end(), format!("\n{attribute}")),
            None => edits.insert(0, format!("{attribute}\n")),
        }
    }
    Ok(text.edited(edits))
}
