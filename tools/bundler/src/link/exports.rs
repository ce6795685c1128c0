//! Exported macros.
//!
//! `#[macro_export]` puts a macro at the root of the whole file, where it could clash with another or shadow one
//! of std's. So each gets a name of its own there, and its crate's module re-exports it under the old one.

use super::paths::root_of;
use super::survey::Survey;
use crate::graph::{Crate, Role};
use crate::sources::Sources;
use crate::syntax::{Item, ItemKind, Tokens, is_std_macro, lex, walk};
use crate::text::{Edits, Text};
use crate::{builtins, cfg};
use anyhow::Result;
use std::collections::BTreeSet;

pub struct Export {
    pub krate: usize,
    pub name: String,
    /// Its name at the root of the bundle.
    pub unique: String,
    /// The `#[cfg]`s that it exists under, as attributes.
    pub conditions: String,
}

/// Calls `visit` with each exported macro that has a plain name.
fn each_definition(text: &Text, mut visit: impl FnMut(&Item, &str)) -> Result<()> {
    let mut done = 0;
    walk(&lex(text.as_str())?, &mut |tokens, index, _| {
        if tokens[index].start >= done
            && tokens.at(index) == "#"
            && let Some(item) = Item::parse(&tokens[index..])
            && item.kind == ItemKind::MacroRules
            && item.attribute("macro_export").is_some()
            && let Some(name) = item.ident()
        {
            done = item.span().end;
            visit(&item, name);
        }
    });
    Ok(())
}

pub fn find(crates: &[Crate], taken: &mut BTreeSet<String>) -> Result<Vec<Export>> {
    let mut exports: Vec<Export> = Vec::new();
    for (index, krate) in crates.iter().enumerate().filter(|(_, krate)| krate.role != Role::Solution) {
        each_definition(&krate.text, |item, name| {
            // Two definitions of one name are alternatives, so together they are taken to cover every target.
            if let Some(twin) = exports.iter_mut().find(|export| export.krate == index && export.name == name) {
                return twin.conditions.clear();
            }
            let conditions = item.attributes().filter(|(_, attribute)| attribute.at(0) == "cfg");
            let conditions = conditions.map(|(all, _)| format!("{} ", &krate.text.as_str()[all.span()])).collect();
            let unique = super::unused(&format!("{}_{name}", krate.module), taken);
            exports.push(Export { krate: index, name: name.into(), unique, conditions });
        })?;
    }
    Ok(exports)
}

/// Renames the exported macros in a crate's text, and settles what in them depends on who expands them.
pub fn rename(
    text: &Text,
    index: usize,
    crates: &[Crate],
    exports: &[Export],
    survey: &Survey,
    sources: &mut Sources,
) -> Result<Text> {
    let mut definitions = Vec::new();
    let mut edits = Edits::default();
    each_definition(text, |item, name| {
        let option = item.attribute("macro_export").and_then(|attribute| attribute.get(1));
        definitions.push((name.to_owned(), item.core[3].span(), option.is_some()));
        if let Some(export) = exports.iter().find(|export| export.krate == index && export.name == name) {
            edits.replace(item.core[2].span(), &export.unique);
            option.into_iter().for_each(|option| edits.replace(option.span(), ""));
        }
    })?;

    for (name, span, calls_its_own) in definitions {
        let mut rules = text.slice(span.clone());
        if calls_its_own && crates[index].role != Role::Solution {
            rules = qualify_calls(&rules, &crates[index])?;
        }
        let mut versions = Vec::new();
        for caller in survey.callers_of(&name, index, crates) {
            versions.push(expanded_by(&name, &rules, &crates[caller], &survey.macros_seen_by(caller), sources)?);
        }
        if versions.windows(2).any(|pair| pair[0].as_str() != pair[1].as_str()) {
            let cause = format!("`{name}!` means different things in the crates that expand it");
            sources.forbid(text, span.start, cause, "write `$crate` for `crate`, and keep `cfg` and `env!` outside it");
        } else if survey.private_macros[index].contains(&name) && crates[index].role != Role::Solution {
            let cause = format!("the crate has an exported macro and a private one that are both called `{name}`");
            sources.forbid(text, span.start, cause, "rename the private one");
        }
        edits.replace(span, versions.pop().unwrap_or(rules));
    }
    Ok(text.edited(edits))
}

/// Does what `local_inner_macros` asks for.
fn qualify_calls(rules: &Text, krate: &Crate) -> Result<Text> {
    let mut edits = Edits::default();
    walk(&lex(rules.as_str())?, &mut |tokens, index, _| {
        if tokens
            .call_at(index)
            .is_some_and(|name| !is_std_macro(name) || krate.text.as_str().contains(&format!("macro_rules! {name} ")))
            && tokens.before(index, 1) != "::"
        {
            edits.insert(tokens[index].start, format!("$crate::{}::", krate.module));
        }
    });
    Ok(rules.edited(edits))
}

/// A macro's rules with the conditions, the environment and the `crate` of `caller`.
fn expanded_by(
    name: &str,
    rules: &Text,
    caller: &Crate,
    redefined: &BTreeSet<String>,
    sources: &mut Sources,
) -> Result<Text> {
    let opening = format!("macro_rules! r#{name} ");
    let text = cfg::settle(&Text::from(&opening).then(rules.clone()), caller, sources)?;
    let text = builtins::settle(&text, caller, redefined, sources)?;
    let mut edits = Edits::default();
    edits.replace(0..opening.len(), "");
    walk(&lex(text.as_str())?, &mut |tokens, index, _| {
        // The paths that linking wrote start with a `crate` that has no origin.
        if (tokens.at(index), tokens.at(index + 1)) == ("crate", "::") && text.origin(tokens[index].start).is_some() {
            edits.replace(tokens[index].span(), root_of(caller));
        }
    });
    Ok(text.edited(edits))
}
