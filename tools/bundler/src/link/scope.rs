//! The names that a crate sees everywhere: its dependencies, and the macros of `#[macro_use]`.
//!
//! A module has no such prelude, so each gets imports instead. Pruning removes the ones that it does not need.

use super::exports::Export;
use super::paths::root_of;
use super::survey::{Survey, bound_names};
use crate::graph::{Crate, Role};
use crate::syntax::{
    Item, ItemKind, Kind, Token, Tokens, UseTree, all_tokens, inner_attributes_len, is_std_macro, items, lex, walk,
};
use crate::text::{Edits, Text};
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet};

/// The names that `extern crate` items give at a crate's root.
pub fn extern_crate_names<'a>(root: &[Token<'a>]) -> Vec<&'a str> {
    items(root).iter().filter(|item| item.kind == ItemKind::ExternCrate).filter_map(Item::ident).collect()
}

pub fn add_imports(text: &Text, index: usize, crates: &[Crate], exports: &[Export], survey: &Survey) -> Result<Text> {
    let tokens = lex(text.as_str())?;
    let krate = &crates[index];
    let mut scope = Scope {
        text,
        root: &tokens,
        index,
        crates,
        exports,
        survey,
        externs: krate.externs.iter().map(|(name, &target)| (name.as_str(), Extern::Crate(target))).collect(),
        macro_use: Vec::new(),
        textual: Vec::new(),
        edits: Edits::default(),
    };
    scope.extern_crates();
    scope.module(&tokens, None);
    if krate.role != Role::Solution {
        scope.shield_from_the_solution();
    }
    Ok(text.edited(scope.edits))
}

#[derive(Clone, Copy)]
enum Extern<'a> {
    Crate(usize),
    /// One that comes with the compiler, such as `alloc`.
    Sysroot(&'a str),
}

struct Scope<'s, 'a> {
    text: &'a Text,
    root: &'s [Token<'a>],
    index: usize,
    crates: &'a [Crate<'a>],
    exports: &'a [Export],
    survey: &'a Survey,
    externs: BTreeMap<&'a str, Extern<'a>>,
    macro_use: Vec<&'a Export>,
    /// The macros that are in scope by coming earlier in the text.
    textual: Vec<&'a str>,
    edits: Edits,
}

impl<'a> Scope<'_, 'a> {
    fn krate(&self) -> &'a Crate<'a> {
        &self.crates[self.index]
    }

    /// Turns each `extern crate` into a `use`, and learns what those at the root add to the preludes.
    fn extern_crates(&mut self) {
        let mut done = 0;
        walk(self.root, &mut |tokens, index, place| {
            let item = Item::parse(&tokens[index..]).filter(|item| item.kind == ItemKind::ExternCrate);
            let Some(item) = item.filter(|item| item.span().start >= done) else { return };
            done = item.span().end;
            let (original, name) = (item.core.at(2), item.ident().unwrap_or("_"));
            let target =
                if original == "self" { Some(self.index) } else { self.krate().externs.get(original).copied() };
            if place.depth == 0 && !matches!(name, "std" | "core" | "_") {
                self.externs.insert(name, target.map_or(Extern::Sysroot(original), Extern::Crate));
            }
            let is_solution = self.krate().role == Role::Solution;
            let macro_use = item.attributes().find(|(_, attribute)| attribute.at(0) == "macro_use");
            if let Some((all, attribute)) = macro_use.filter(|_| target.is_some() || !is_solution) {
                self.edits.delete(self.text.as_str(), all.span());
                let is_listed =
                    |name: &str| attribute.len() == 1 || attribute.inside(1).iter().any(|listed| listed.text == name);
                let offered =
                    self.exports.iter().filter(|export| target.is_some_and(|target| self.offers(target, export)));
                let offered: Vec<_> = offered.filter(|export| is_listed(&export.name)).collect();
                self.macro_use.extend(offered);
            }
            let Some(target) = target.map(|target| &self.crates[target]) else { return };
            let head = item.core[..item.core.len() - 1].span();
            if target.role == Role::ProcMacro && macro_use.is_some() {
                // This import survives pruning, and with it the refusal.
                self.edits.replace(head, format!("use {} as _", root_of(target)));
            } else if is_solution && place.depth == 0 && target.module == name {
                self.edits.delete(self.text.as_str(), item.span());
            } else {
                self.edits.replace(head, format!("use {}", self.import(target, name)));
            }
        });
    }

    /// Whether `#[macro_use] extern crate` on `target` brings in this macro.
    fn offers(&self, target: usize, export: &Export) -> bool {
        let passed_on = &self.survey.reexported[target];
        let has_its_own = self.exports.iter().any(|own| own.krate == target && own.name == export.name);
        let is_dependency = self.crates[target].externs.values().any(|&inner| self.offers(inner, export));
        export.krate == target
            || !has_its_own && is_dependency && (passed_on.contains(&export.name) || passed_on.contains("*"))
    }

    /// What follows `use` to give a crate this name.
    fn import(&self, target: &Crate, name: &str) -> String {
        let alias = if target.module == name { String::new() } else { format!(" as {name}") };
        // A plain import would also bring in a function or macro of that name from the solution.
        match self.survey.solution_names.contains(&target.module) {
            true => format!("{}::{{self{alias}}}", root_of(target)),
            false => root_of(target) + &alias,
        }
    }

    /// Adds the imports of the module in `braces`, or of the root, and of the modules inside it.
    fn module(&mut self, tokens: &[Token<'a>], braces: Option<&Token>) {
        let inherited = self.textual.len();
        self.inside(tokens);
        let here: BTreeSet<&str> = all_tokens(tokens).filter_map(Token::ident).collect();
        let is_named = |name: &str| here.contains(name) || self.survey.in_macros.contains(name);
        let is_solution_root = braces.is_none() && self.krate().role == Role::Solution;
        let declared = extern_crate_names(tokens);

        let mut lines = Vec::new();
        let mut own_imports = Vec::new();
        for (&name, &target) in self.externs.iter().filter(|(name, _)| is_named(name) && !declared.contains(name)) {
            match target {
                Extern::Crate(target) if self.survey.binds_type(tokens, name) => {
                    own_imports.push((name, root_of(&self.crates[target])));
                }
                _ if self.survey.binds_type(tokens, name) || self.survey.a_glob_may_bind(tokens, name) => {}
                Extern::Crate(target) if is_solution_root && self.crates[target].module == name => {}
                Extern::Crate(target) => lines.push(format!("use {};", self.import(&self.crates[target], name))),
                Extern::Sysroot(original) if original == name => lines.push(format!("extern crate {name};")),
                Extern::Sysroot(original) => lines.push(format!("extern crate {original} as {name};")),
            }
        }

        let imported = bound_names(tokens, |item, _| item.kind == ItemKind::Use);
        let own = self.exports.iter().filter(|export| export.krate == self.index);
        let defined_here: Vec<_> =
            items(tokens).iter().filter(|item| item.kind == ItemKind::MacroRules).filter_map(Item::ident).collect();
        let mut added = BTreeSet::new();
        // Of two `#[macro_use]` crates with one macro name, the later wins.
        for export in own.chain(self.macro_use.iter().rev().copied()) {
            let Export { name, unique, conditions, .. } = export;
            let (is_own, position) = (export.krate == self.index, self.textual.iter().position(|known| known == name));
            let is_shadowed = position.is_some_and(|at| at < inherited || !defined_here.contains(&name.as_str()));
            if is_own && braces.is_none() {
                lines.push(format!("{conditions}pub use crate::{unique} as {name};"));
                added.insert(name);
            } else if is_own && position.is_none() || !is_own && is_shadowed || !is_named(name) {
            } else if imported.contains(name) {
                own_imports.push((name, format!("crate::{unique}")));
            } else if added.insert(name) {
                lines.push(format!("{conditions}use crate::{unique} as {name};"));
            }
        }

        own_imports.into_iter().for_each(|(name, path)| self.anchor_import(tokens, name, &path));
        let lines: String = lines.iter().map(|line| format!("\n{line}")).collect();
        let after_attributes = tokens[..inner_attributes_len(tokens)].last().map(Token::end);
        match after_attributes.or(braces.map(|braces| braces.start + 1)) {
            _ if lines.is_empty() => {}
            _ if is_solution_root => self.edits.insert(self.text.len(), format!("\n{lines}")),
            Some(start) => self.edits.insert(start, lines),
            None => self.edits.insert(0, lines + "\n"),
        }
    }

    /// Finds the modules and the macro definitions among `tokens`, at any depth.
    fn inside(&mut self, tokens: &[Token<'a>]) {
        let mut index = 0;
        while index < tokens.len() {
            let (item, before) = (Item::parse(&tokens[index..]), self.textual.len());
            match item.map(|item| (item, item.kind, item.body())) {
                Some((item, ItemKind::Module, Some(body))) => {
                    self.module(&body.inner, Some(body));
                    if !item.has_macro_use() {
                        self.textual.truncate(before);
                    }
                    index += item.tokens.len() - 1;
                }
                _ if tokens.before(index, 2) == "macro_rules" => self.textual.extend(tokens.ident_at(index)),
                _ if tokens[index].kind == Kind::Group && tokens.before(index, 2) != "stringify" => {
                    self.inside(&tokens[index].inner);
                    // A block's macros end with it, unless it is a function's and exports them.
                    if tokens.before(index, 1) != "!" {
                        let own = |name: &&str| {
                            self.exports.iter().any(|export| export.krate == self.index && export.name == *name)
                        };
                        let exported: Vec<_> = self.textual.split_off(before).into_iter().filter(own).collect();
                        self.textual.extend(exported);
                    }
                }
                _ => {}
            }
            index += 1;
        }
    }

    /// Makes a `use name;` or `use name::{self, ..}` start from `path`, since it would otherwise import itself.
    fn anchor_import(&mut self, module: &[Token], name: &str, path: &str) {
        for item in items(module).iter().filter(|item| item.kind == ItemKind::Use) {
            for leaf in UseTree::of(item).leaves() {
                if leaf.segments() == [name] && leaf.name == name && !leaf.is_global {
                    self.edits.replace(leaf.path[0].span(), path);
                    if !leaf.is_renamed() {
                        self.edits.insert(leaf.tokens.span().end, format!(" as {name}"));
                    }
                }
            }
        }
    }

    /// The solution's macros come first in the file, so they would be in scope in every library.
    fn shield_from_the_solution(&mut self) {
        let leaking = &self.survey.solution_macros;
        let own = &self.survey.private_macros[self.index];
        let is_imported = |name: &str| {
            let in_reach = |export: &&Export| {
                export.krate == self.index || self.macro_use.iter().any(|used| std::ptr::eq(*used, *export))
            };
            self.exports.iter().filter(in_reach).any(|export| export.name == name)
        };
        let start = self.root[..inner_attributes_len(self.root)].last().map_or(0, Token::end);
        for name in leaking.iter().filter(|name| is_std_macro(name) && !is_imported(name)) {
            self.edits.insert(
                start,
                format!("\nmacro_rules! {name} {{ ($($all:tt)*) => {{ ::std::{name}! {{ $($all)* }} }}; }}\n"),
            );
        }
        walk(self.root, &mut |tokens, index, place| {
            if let Some(name) = tokens.call_at(index).filter(|name| leaking.contains(*name) && !own.contains(*name))
                && (!is_std_macro(name) || is_imported(name))
                && tokens.before(index, 1) != "::"
                && !place.exported
            {
                self.edits.insert(tokens[index].start, "self::");
            }
        });
    }
}
