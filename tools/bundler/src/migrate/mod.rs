//! The third stage: the edits that bring a crate up to the bundle's edition with the same code.
//!
//! The reference build runs rustc's own compatibility lints, which give the fixes, as they do for `cargo fix
//! --edition`. The proof decides whether those were enough.
//!
//! They are not applied with `rustfix`. That crate rewrites whole files, while these edits must follow their tokens
//! into macro expansions and be checked against those of `link`.

mod captures;
mod closures;
mod expansions;
mod panics;
#[cfg(test)]
mod tests;
mod variables;

use crate::Edition;
use crate::compiler::lints::{self, Fix};
use crate::program::{CrateId, CrateKind, ItemId, Program, Resolver};
use crate::syntax::{Edits, Kind, Span, Token, TokenKind, all_tokens};
use captures::Naming;
use cargo_metadata::diagnostic::{Applicability, Diagnostic, DiagnosticSpan};
use std::collections::BTreeMap;
use std::path::Path;

/// What the compiler said about one crate.
pub struct Lints<'l> {
    pub krate: CrateId,
    /// The folder that the paths in the diagnostics start from.
    pub dir: &'l Path,
    pub diagnostics: Vec<Diagnostic>,
}

pub struct Migration<'p> {
    program: &'p Program,
    pub edition: Edition,
    /// The fixes that the lints gave.
    edits: Edits,
    /// The items that differed, whose closures are edited.
    namings: BTreeMap<ItemId, Naming>,
    /// The items that were edited before anything differed.
    guessed: BTreeMap<ItemId, Guess>,
    /// Each item has its own, because a macro's rules and its expansion share tokens but not their variables' names.
    closure_edits: BTreeMap<ItemId, Edits>,
    /// The functions that still differed, with the closures of their macros written out.
    written_out: BTreeMap<ItemId, Vec<Token>>,
}

#[derive(PartialEq)]
enum Guess {
    Standing,
    Withdrawn,
}

impl<'p> Migration<'p> {
    pub fn new(program: &'p Program, lints: &[Lints], edition: Edition) -> Self {
        let mut migration = Self {
            program,
            edition,
            edits: Edits::default(),
            namings: BTreeMap::new(),
            guessed: BTreeMap::new(),
            closure_edits: BTreeMap::new(),
            written_out: BTreeMap::new(),
        };
        for lints in lints {
            lints.diagnostics.iter().for_each(|diagnostic| migration.apply(lints, diagnostic));
        }
        for (id, item) in program.all_items() {
            if matches!(item.syntax.kind, Kind::Macro(_))
                && migration.crosses(item.krate, Edition::E2021)
                && program.is_exported_macro(id)
            {
                borrow_array_literals(&item.syntax.tokens, &mut migration.edits);
            }
        }
        migration
    }

    /// Whether the crate is older than `edition`, and the bundle is not.
    pub fn crosses(&self, krate: CrateId, edition: Edition) -> bool {
        self.program.crates[krate].edition < edition && edition <= self.edition
    }

    /// The edits to make when this item is printed.
    pub fn edits_for(&self, item: ItemId) -> Vec<&Edits> {
        let mut edits = vec![&self.edits];
        edits.extend(self.closure_edits.get(&item));
        edits
    }

    /// The tokens that those edits are for.
    pub fn tokens_of(&self, item: ItemId) -> &[Token] {
        self.written_out.get(&item).unwrap_or(&self.program.items[item].syntax.tokens)
    }

    /// Whether a function that this macro call makes has to be printed, instead of the call.
    pub fn writes_out(&self, call: ItemId) -> bool {
        self.written_out.keys().any(|&function| self.program.calls_around(function).any(|around| around == call))
    }

    /// Makes the closures of these items capture whole variables, as they did before 2021, and keep the types that they
    /// returned before 2024. Each further call for an item names more variables. Returns whether anything changed.
    pub fn restore_closures(&mut self, items: &[ItemId]) -> bool {
        for naming in [Naming::Needed, Naming::All, Naming::AllInEveryClosure] {
            for &item in items {
                let known = self.namings.entry(item).or_insert(naming);
                *known = naming.max(*known);
            }
            let edits = self.edit_closures();
            if edits != self.closure_edits {
                self.closure_edits = edits;
                return true;
            }
        }
        self.edition >= Edition::E2021 && self.write_out_closures(items)
    }

    fn write_out_closures(&mut self, items: &[ItemId]) -> bool {
        let resolver = Resolver::new(self.program);
        let known = self.written_out.len();
        for &item in items {
            if matches!(self.program.kind(item), Kind::Function { .. })
                && !self.written_out.contains_key(&item)
                && let Some(tokens) = expansions::with_closures_written_out(self.program, &resolver, item)
            {
                self.written_out.insert(item, tokens);
            }
        }
        self.closure_edits = self.edit_closures();
        self.written_out.len() > known
    }

    /// Restores the closures of other people's functions before the proof asks for it. Otherwise each use of itertools'
    /// `join` would cost a second attempt.
    pub fn guess_closures(&mut self, is_kept: impl Fn(ItemId) -> bool) {
        let known = self.guessed.len();
        for (id, item) in self.program.all_items() {
            let is_candidate = matches!(item.syntax.kind, Kind::Function { .. })
                && self.program.crates[item.krate].kind == CrateKind::ThirdParty
                && self.crosses(item.krate, Edition::E2021)
                && self.program.calls_around(id).next().is_none();
            if is_candidate && is_kept(id) && !self.guessed.contains_key(&id) {
                self.guessed.insert(id, Guess::Standing);
                self.namings.entry(id).or_insert(Naming::Needed);
            }
        }
        if self.guessed.len() > known {
            self.closure_edits = self.edit_closures();
        }
    }

    /// Takes back a guess in an item that does not compile. Returns whether there was one.
    pub fn withdraw_guess(&mut self, item: ItemId) -> bool {
        if self.guessed.get(&item) != Some(&Guess::Standing) || self.closure_edits.remove(&item).is_none() {
            return false;
        }
        self.guessed.insert(item, Guess::Withdrawn);
        self.namings.remove(&item);
        true
    }

    fn edit_closures(&self) -> BTreeMap<ItemId, Edits> {
        let mut all: BTreeMap<ItemId, Edits> = BTreeMap::new();
        for (&id, &naming) in &self.namings {
            let item = &self.program.items[id];
            // The file may have the macro call that made the item, with the closure among its arguments.
            for printed in [id].into_iter().chain(self.program.calls_around(id)) {
                let edits = all.entry(printed).or_default();
                if self.edition >= Edition::E2021 {
                    captures::capture_whole_variables(self.tokens_of(id), self.tokens_of(printed), naming, edits);
                }
                if self.crosses(item.krate, Edition::E2024) {
                    closures::return_unit(self.tokens_of(id), edits);
                }
            }
        }
        all.retain(|_, edits| *edits != Edits::default());
        all
    }

    fn apply(&mut self, lints: &Lints, diagnostic: &Diagnostic) {
        let Some(lint) = lints::of(diagnostic) else { return };
        if !self.crosses(lints.krate, lint.edition) {
            return;
        }
        let mut suggestions: Vec<Vec<(Span, &str)>> = (diagnostic.children.iter())
            .filter_map(|child| {
                let complete = child
                    .spans
                    .iter()
                    .filter(|span| span.suggestion_applicability != Some(Applicability::HasPlaceholders));
                let parts = complete.filter_map(|span| Some((span, span.suggested_replacement.as_deref()?)));
                parts.map(|(span, text)| Some((self.span(lints, span)?, text))).collect()
            })
            .filter(|parts: &Vec<_>| !parts.is_empty())
            .collect();
        if lint.fix == Fix::PanicMessage {
            if let Some((message, _)) = suggestions.first().and_then(|fix| fix.iter().min_by_key(|part| part.0.start))
                && panics::keep_payload(message, &mut self.edits)
            {
                return;
            }
            // The fix that calls `panic_any` keeps the payload, so it goes first.
            suggestions.sort_by_key(|fix| !fix.iter().any(|(_, text)| text.contains("panic_any")));
        }
        match &suggestions[..] {
            // The first suggestion is `.iter()`. A reference gives the very same call, and the second shows the receiver.
            [_, call, ..] if lint.fix == Fix::IntoIter && call.len() == 2 && call[1].0.text().contains("into_iter") => {
                let (start, end) = (&call[0].0, &call[1].0);
                self.edits.replace(start, "(&");
                self.edits.replace(&end.with(end.start..end.start), ")");
            }
            [fix, ..] => fix.iter().for_each(|(span, text)| self.edits.replace(span, *text)),
            [] if lint.fix == Fix::Dyn => self.add_dyn(lints, diagnostic),
            [] => {}
        }
    }

    /// Inside a macro, the compiler reports a trait object without `dyn`, but gives no fix.
    fn add_dyn(&mut self, lints: &Lints, diagnostic: &Diagnostic) {
        let primary = diagnostic.spans.iter().find(|span| span.is_primary);
        let Some(object) = primary.and_then(|span| self.span(lints, span)) else { return };
        let is_qualifier = object.source.text[object.end..].trim_start().starts_with("::");
        self.edits.replace(&object.with(object.start..object.start), if is_qualifier { "<dyn " } else { "dyn " });
        if is_qualifier {
            self.edits.replace(&object.with(object.end..object.end), ">");
        }
    }

    fn span(&self, lints: &Lints, span: &DiagnosticSpan) -> Option<Span> {
        let path = lints.dir.join(&span.file_name).canonicalize().ok();
        let source =
            self.program.sources.iter().find(|source| source.path == path && source.krate == Some(lints.krate))?;
        let (start, end) =
            (source.offset(span.line_start, span.column_start)?, source.offset(span.line_end, span.column_end)?);
        // An edit belongs to tokens, and a suggestion may start with the blanks and comments before one.
        let mut text = source.text[start..end].trim_start();
        while text.starts_with("//") {
            text = text.split_once('\n').map_or("", |(_, rest)| rest.trim_start());
        }
        Some(Span { source: source.clone(), start: end - text.len(), end })
    }
}

/// The functions and macros that hold this line, where the compiler says that `function` is written.
pub fn items_at(program: &Program, file: &Path, line: usize, function: &str) -> Vec<ItemId> {
    let Ok(file) = &file.canonicalize() else { return Vec::new() };
    let mut items = Vec::new();
    for (id, item) in program.all_items() {
        if !item.children.is_empty() || matches!(item.syntax.kind, Kind::MacroCall) {
            continue;
        }
        // What a procedural macro wrote is at the line of its call, which the item no longer has.
        let is_named = item.syntax.name.as_deref().is_some_and(|name| function.split("::").any(|part| part == name));
        let is_rewritten = is_named
            && all_tokens(&item.syntax.tokens).any(|token| token.span.source.path.is_none())
            && file.starts_with(&program.crate_of(id).package_dir);
        if is_rewritten || item.syntax.covers(file, line) {
            items.push(id);
        }
    }
    // A closure in a macro's rule is at the rule's line, and belongs to the function that calls the macro.
    if items.iter().any(|&item| matches!(program.kind(item), Kind::Macro(_))) {
        for id in program.item_ids().filter(|&id| program.is_function(id)) {
            let name = program.name(id);
            if function.contains(&format!("::{name}::{{closure")) || function.contains(&format!("::{name}::<")) {
                items.push(id);
            }
        }
    }
    items
}

/// No lint sees an exported macro that only other crates call. Before 2021, `[...].into_iter()` gave references.
fn borrow_array_literals(tokens: &[Token], edits: &mut Edits) {
    for (index, token) in tokens.iter().enumerate() {
        borrow_array_literals(token.inner(), edits);
        let is_indexed = |before: &Token| {
            before.is_group() || before.is("!") || before.kind == TokenKind::Ident && !before.is_keyword()
        };
        if let [array, dot, method, ..] = &tokens[index..]
            && [array.text(), dot.text(), method.text()] == ["[", ".", "into_iter"]
            && !tokens[..index].last().is_some_and(is_indexed)
        {
            edits.prepend(array, "(&");
            edits.append(array, ")");
        }
    }
}
