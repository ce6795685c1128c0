//! The fifth stage: laying the file out for a reader. The header comes first, then the solution, the libraries and
//! their licences.

mod items;
mod merge;
mod notice;
#[cfg(test)]
mod tests;

use crate::Edition;
use crate::finding::Finding;
use crate::link::Linker;
use crate::migrate::Migration;
use crate::program::{CrateId, CrateKind, ItemId, Namespace, Program, Resolver};
use crate::prune::{Caution, Selection};
use crate::syntax::{Kind, Overlap, Span, Style, attributes};
use cargo_metadata::Metadata;
use items::Writer;
use notice::Notice;
use std::collections::BTreeSet;

/// A larger file is not read by anyone, and is near the limit of many judges.
const LARGEST_INDENTED: usize = 64 * 1024;

/// How the items of a module are laid out.
#[derive(Clone, Copy, PartialEq)]
enum Modules {
    Indented,
    /// They start at the margin, which saves bytes.
    Flat,
}

pub struct Layout<'l> {
    pub program: &'l Program,
    pub resolver: &'l Resolver<'l>,
    pub linker: &'l Linker<'l>,
    pub selection: &'l Selection,
    /// How that was chosen.
    pub caution: Caution,
    pub migration: &'l Migration<'l>,
    pub header: &'l [String],
    pub edition: Edition,
    /// The lints to switch off for the whole file.
    pub allowed: &'l BTreeSet<String>,
}

pub struct Rendered {
    pub text: String,
    /// Where the libraries start.
    pub solution_end: usize,
    pub sizes: Vec<(String, usize)>,
    /// What linking found in the code that is kept.
    pub findings: Vec<Finding>,
    /// Where each token and each item starts in the text.
    origins: Vec<(usize, Span)>,
    items: Vec<(usize, ItemId)>,
}

impl Rendered {
    /// The token of a source file that is at this offset, or the last one before it.
    pub fn origin(&self, offset: usize) -> Option<&Span> {
        let before = &self.origins[..self.origins.partition_point(|(start, _)| *start <= offset)];
        before.iter().rev().map(|(_, span)| span).find(|span| span.source.path.is_some())
    }

    pub fn item(&self, offset: usize) -> Option<ItemId> {
        self.items[..self.items.partition_point(|(start, _)| *start <= offset)].last().map(|(_, item)| *item)
    }
}

impl Layout<'_> {
    /// Modules are indented, unless the file would then have more than `size_limit` bytes, or be very large.
    pub fn render(&self, metadata: Option<&Metadata>, size_limit: Option<usize>) -> Result<Rendered, Overlap> {
        let indented = self.render_with(metadata, Modules::Indented)?;
        if indented.text.len() <= size_limit.unwrap_or(usize::MAX).min(LARGEST_INDENTED) {
            return Ok(indented);
        }
        self.render_with(metadata, Modules::Flat)
    }

    fn render_with(&self, metadata: Option<&Metadata>, modules: Modules) -> Result<Rendered, Overlap> {
        let (program, solution) = (self.program, &self.program.crates[self.program.solution()]);
        let mut writer = Writer::new(self, modules);
        let in_libraries = program.item_ids().take_while(|&item| item < solution.root);
        let in_kept_crates = in_libraries.filter(|&item| self.selection.keeps(program.crate_of(item).root));
        writer
            .imports
            .entry(solution.root)
            .or_default()
            .extend(in_kept_crates.filter_map(|item| self.linker.macro_use_for(item)));
        writer.imports.retain(|_, lines| !lines.is_empty());
        // The author may have opened the solution with the same lines.
        let source = program.sources.iter().find(|source| source.krate == Some(program.solution()));
        let is_new = |line: &&String| source.is_none_or(|source| !source.text.contains(&comment(line)));
        let edition = format!("Submit as Rust {}.", self.edition);
        writer.printer.text =
            self.header.iter().filter(is_new).chain([&edition]).map(|line| comment(line)).collect::<String>() + "\n";
        writer.solution(solution.root, &self.crate_attributes())?;
        let solution_end = writer.printer.text.len();
        let mut sizes = vec![(solution.package.clone(), solution_end)];

        let mut licences: Vec<(Vec<String>, Vec<&str>)> = Vec::new();
        for (id, krate) in self.libraries().map(|id| (id, &program.crates[id])) {
            let start = writer.printer.text.len();
            writer.printer.text += "\n// ---- Library ----\n";
            match metadata.and_then(|metadata| notice::notice(krate, metadata)) {
                Some(Notice { credit, terms }) => {
                    writer.printer.text.extend(credit.iter().map(|line| comment(line)));
                    match licences.iter_mut().find(|(known, _)| *known == terms) {
                        Some((_, names)) => names.push(&krate.package),
                        None => licences.push((terms, vec![&krate.package])),
                    }
                }
                None => writer.printer.text += &comment(&krate.package),
            }
            writer.printer.style = if krate.kind == CrateKind::ThirdParty { Style::Bare } else { Style::Indented };
            let visibility = if self.is_reexported(id) { "pub " } else { "" };
            writer.printer.text += &format!("#[allow(warnings)]\n{visibility}mod {} {{", self.linker.module_name(id));
            writer.library(krate.root)?;
            sizes.push((krate.package.clone(), writer.printer.text.len() - start));
        }

        let Writer { printer, findings, items, .. } = writer;
        let (mut text, origins) = (printer.text, printer.origins);
        let start = text.len();
        for (terms, names) in licences.iter().filter(|(terms, _)| !terms.is_empty()) {
            text += &format!("\n// The licence of {}:\n", names.join(", "));
            text.extend(terms.iter().map(|paragraph| format!("//\n{}", wrapped(paragraph))));
        }
        sizes.extend((text.len() > start).then(|| ("licences".into(), text.len() - start)));
        Ok(Rendered { text, solution_end, sizes, findings, origins, items })
    }

    /// The user's own come first, and `shared-io` last. Otherwise each comes before those that it depends on.
    fn libraries(&self) -> impl Iterator<Item = CrateId> {
        let crates = &self.program.crates;
        let mut ids: Vec<CrateId> = self.program.crate_ids().rev().skip(1).collect();
        ids.retain(|&id| self.selection.keeps(crates[id].root) && crates[id].kind != CrateKind::ProceduralMacro);
        ids.sort_by_key(|&id| (crates[id].package == merge::PACKAGE, crates[id].kind == CrateKind::ThirdParty));
        ids.into_iter()
    }

    /// The attributes that the libraries need the whole file to have.
    fn crate_attributes(&self) -> Vec<String> {
        let limit_of = |id: CrateId| {
            let own = attributes(&self.program.items[self.program.crates[id].root].inner_attributes);
            own.filter(|attribute| attribute.name() == "recursion_limit")
                .find_map(|limit| limit.value()?.parse::<u64>().ok())
        };
        let limit = self.libraries().chain([self.program.solution()]).filter_map(limit_of).max();
        let limit = limit.map(|limit| format!("#![recursion_limit = \"{}\"]", limit.max(128)));
        let allow = (!self.allowed.is_empty())
            .then(|| format!("#![allow({})]", Vec::from_iter(self.allowed.clone()).join(", ")));
        limit.into_iter().chain(allow).collect()
    }

    /// Whether a `pub use` passes the library on as a whole, which only a public module allows.
    fn is_reexported(&self, library: CrateId) -> bool {
        self.program.all_items().any(|(id, item)| {
            self.selection.keeps(id)
                && item.syntax.visibility == crate::syntax::Visibility::Public
                && matches!(item.syntax.kind, Kind::Import(_) | Kind::ExternCrate { .. })
                && item.syntax.name.is_some()
                && self.resolver.import(id, Namespace::Type).targets.contains(&self.program.crates[library].root)
        })
    }
}

/// One line of comment. A line break would end it, and rustc refuses characters that reorder text.
fn comment(text: &str) -> String {
    let is_unsafe = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    format!("// {}\n", text.replace(is_unsafe, " "))
}

fn wrapped(paragraph: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in paragraph.split_whitespace() {
        match lines.last_mut().filter(|line| line.len() + word.len() < 100) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(word.into()),
        }
    }
    lines.iter().map(|line| comment(line)).collect()
}
