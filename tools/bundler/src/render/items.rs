//! Printing the items that are kept.

use super::merge::{self, Merge};
use super::{Layout, Modules};
use crate::finding::Finding;
use crate::program::{CrateId, CrateKind, ItemId};
use crate::syntax::{Attribute, Kind, Overlap, Printer, Style, Token, UseTree, attributes, written};
use std::collections::{BTreeMap, BTreeSet};

/// The blanks that a module file of the solution is moved right by, as rustfmt would.
const SOLUTION_INDENT: usize = 4;

pub struct Writer<'w> {
    layout: &'w Layout<'w>,
    modules: Modules,
    merge: Merge,
    pub printer: Printer,
    pub findings: Vec<Finding>,
    /// Where each item starts.
    pub items: Vec<(usize, ItemId)>,
    /// The imports that each module gets.
    pub imports: BTreeMap<ItemId, BTreeSet<String>>,
}

impl<'w> Writer<'w> {
    pub fn new(layout: &'w Layout<'w>, modules: Modules) -> Self {
        let Layout { program, linker, selection, .. } = layout;
        let mut imports: BTreeMap<ItemId, BTreeSet<String>> = BTreeMap::new();
        let needed = selection.steps.iter().filter_map(|step| linker.import_for(step, &|item| selection.keeps(item)));
        let exported = selection.macros.keys().filter(|&&definition| program.is_exported_macro(definition));
        let reexports =
            exported.map(|&definition| (program.crate_of(definition).root, linker.macro_import(definition, "pub ")));
        for (module, line) in needed.chain(reexports) {
            imports.entry(module).or_default().insert(line);
        }
        Self {
            layout,
            modules,
            merge: merge::plan(layout),
            printer: Printer::new(Style::AsTyped),
            findings: Vec::new(),
            items: Vec::new(),
            imports,
        }
    }

    /// Writes the solution's root, with `added` after its own attributes.
    pub fn solution(&mut self, root: ItemId, added: &[String]) -> Result<(), Overlap> {
        for attribute in attributes(&self.layout.program.items[root].inner_attributes) {
            match attribute.name() {
                "recursion_limit" => {}
                // The libraries must be able to override the solution's lint levels.
                "forbid" => {
                    let mut tokens = attribute.tokens.to_vec();
                    tokens[2] = tokens[2].with_inner([&written("deny", None), &attribute.content[1..]].concat());
                    self.print(root, &tokens)?;
                }
                _ => self.print(root, attribute.tokens)?,
            }
        }
        for line in added {
            self.printer.line(line);
            self.printer.start_line();
        }
        self.children(root, &[])?;
        self.close(root);
        self.printer.text.truncate(self.printer.text.trim_end().len());
        self.printer.text += if self.imports.contains_key(&root) { "\n\n" } else { "\n" };
        self.add_imports(root);
        self.printer.start_line();
        Ok(())
    }

    /// Writes what a library's module holds, and closes it. Most attributes of a crate mean nothing on a module.
    pub fn library(&mut self, root: ItemId) -> Result<(), Overlap> {
        self.printer.depth = usize::from(self.modules == Modules::Indented);
        for attribute in attributes(&self.layout.program.items[root].inner_attributes) {
            if matches!(attribute.name(), "cfg" | "feature" | "no_implicit_prelude") {
                self.print(root, attribute.tokens)?;
            }
        }
        self.add_imports(root);
        self.children(root, &[])?;
        self.printer.depth = 0;
        self.printer.line("}\n");
        Ok(())
    }

    fn add_imports(&mut self, module: ItemId) {
        // In the solution, they line up with the author's first item.
        let first = self.layout.program.items[module].children.first().filter(|_| self.printer.style == Style::AsTyped);
        let trivia = first.map_or("", |&first| self.layout.program.items[first].syntax.tokens[0].trivia.text());
        let indent = trivia.rsplit_once('\n').map_or("", |(_, last)| &last[..last.len() - last.trim_start().len()]);
        self.imports
            .remove(&module)
            .into_iter()
            .flatten()
            .for_each(|line| self.printer.line(&format!("{indent}{line}")));
    }

    /// `conditions` are the attributes of the macro calls that these items stand in for.
    fn children(&mut self, parent: ItemId, conditions: &[Token]) -> Result<(), Overlap> {
        let Layout { program, selection, linker, migration, .. } = self.layout;
        let children = self.merge.children(program, parent).into_iter();
        // The first token of an item that the file does without. The author's comments before it stay.
        let mut left_out: Option<&Token> = None;
        for id in children.filter(|&child| selection.keeps(child)) {
            let item = &program.items[id];
            if linker.is_redundant(id) {
                left_out = left_out.or(item.syntax.tokens.first()).filter(|_| self.printer.style == Style::AsTyped);
                continue;
            }
            if self.merge.modules.contains(&id) {
                self.add_imports(id);
                continue;
            }
            let stays_a_call = selection.calls.contains(&id) && !migration.writes_out(id);
            if item.expansion.is_some() && !stays_a_call || self.is_needless_block(id) {
                let own = attributes(&item.syntax.tokens).filter(|attribute| attribute.name() == "cfg");
                let own: Vec<Token> = own.flat_map(|attribute| attribute.tokens.to_vec()).collect();
                self.children(id, &[conditions, &own].concat())?;
                continue;
            }
            // An item from a macro or from the top of a file may have no line break before it.
            let is_made = program.items[parent].expansion.is_some();
            let mut tokens = self.kept_tokens(id);
            match (tokens.first_mut(), left_out.take()) {
                (Some(first), Some(before)) if first.trivia.text().trim().is_empty() => {
                    *first = first.with_trivia_of(before)
                }
                (_, Some(before)) if !before.trivia.text().trim().is_empty() => self.printer.trivia(&before.trivia, 0),
                _ => {}
            }
            let is_on_new_line = tokens.first().is_none_or(|first| first.trivia.text().contains('\n'));
            if !conditions.is_empty() || !is_on_new_line && (is_made || self.printer.style != Style::AsTyped) {
                self.printer.start_line();
            }
            if !tokens.is_empty() {
                self.items.push((self.printer.text.len(), id));
                self.print(id, conditions)?;
                self.item(id, &tokens)?;
            }
        }
        Ok(())
    }

    /// Whether these are bare braces that hold only impls, and so hide no name.
    fn is_needless_block(&self, id: ItemId) -> bool {
        let Layout { program, selection, .. } = self.layout;
        let has_no_name = |item: ItemId| match program.kind(item) {
            Kind::Impl(_) | Kind::Block => true,
            Kind::MacroCall => program.items[item].expansion.is_some(),
            _ => program.items[item].owner.is_some(),
        };
        matches!(program.kind(id), Kind::Block)
            && program.items[id].syntax.tokens.len() == 1
            && program.items[id].inner_attributes.is_empty()
            && program.descendants(id).into_iter().filter(|&item| selection.keeps(item)).all(has_no_name)
    }

    fn item(&mut self, id: ItemId, tokens: &[Token]) -> Result<(), Overlap> {
        let (program, item) = (self.layout.program, &self.layout.program.items[id]);
        let is_container = matches!(
            item.syntax.kind,
            Kind::Module | Kind::Impl(_) | Kind::Trait { .. } | Kind::ExternBlock | Kind::Block
        );
        // A call that ended a macro's rule may now have other items after it.
        if matches!(item.syntax.kind, Kind::MacroCall) && tokens.last().is_some_and(|last| last.is("(") || last.is("["))
        {
            return self.print(id, &[tokens, &written(";", None)].concat());
        }
        if !is_container {
            return self.print(id, tokens);
        }
        self.print_as(id, &tokens[..tokens.len() - 1], tokens)?;
        self.printer.open(item.syntax.body());
        let start = self.printer.text.len();
        let outer_depth = self.printer.depth;
        let outer_margin = self.printer.margin;
        let is_from_file = item.syntax.body().is_none();
        if !matches!(item.syntax.kind, Kind::Module) {
            self.printer.depth += 1;
        } else if self.modules == Modules::Indented {
            match self.printer.style {
                Style::AsTyped if is_from_file => self.printer.margin += SOLUTION_INDENT,
                // The author has indented it.
                Style::AsTyped => {}
                Style::Indented | Style::Bare => self.printer.depth += 1,
            }
        }
        if is_from_file {
            self.printer.start_line();
        }
        self.print(id, &item.inner_attributes)?;
        self.add_imports(id);
        self.children(id, &[])?;
        self.printer.depth = outer_depth;
        if program.crate_of(id).kind == CrateKind::Solution {
            self.close(id);
        }
        self.printer.margin = outer_margin;
        if self.printer.text.len() > start && (is_from_file || self.printer.style != Style::AsTyped) {
            self.printer.start_line();
        }
        self.printer.close();
        if matches!(item.syntax.kind, Kind::Block) && item.syntax.core()[0].is("const") {
            self.printer.text.push(';');
        }
        Ok(())
    }

    fn close(&mut self, container: ItemId) {
        self.layout.program.items[container].closing_trivia.iter().for_each(|trivia| self.printer.trivia(trivia, 0));
    }

    /// The item's tokens without the imports and the rules that are not kept.
    fn kept_tokens(&self, id: ItemId) -> Vec<Token> {
        let Layout { program, selection, linker, migration, .. } = self.layout;
        let item = &program.items[id];
        let mut tokens = selection.shortened.get(&id).map_or(migration.tokens_of(id), Vec::as_slice).to_vec();
        match &item.syntax.kind {
            Kind::Use => {
                let is_needed = |leaf: &ItemId| {
                    selection.keeps(*leaf) && !linker.is_redundant(*leaf) && !self.merge.dropped_imports.contains(leaf)
                };
                let kept: Vec<bool> = item.children.iter().map(is_needed).collect();
                let tree =
                    tokens.iter().position(|token| token.is("use")).map_or(0, |keyword| keyword + 1)..tokens.len() - 1;
                if kept.contains(&false) {
                    let Some(filtered) = UseTree::parse(&tokens[tree.clone()]).filtered(&mut kept.into_iter()) else {
                        return Vec::new();
                    };
                    tokens.splice(tree, filtered);
                }
            }
            Kind::Macro(Some(rules)) if item.krate != program.solution() => {
                let used = selection.macros.get(&id).map(|usage| &usage.rules).filter(|used| !used.is_empty());
                let kept = rules.0.iter().enumerate().filter(|(index, _)| used.is_none_or(|used| used.contains(index)));
                if let Some(body) = tokens.iter_mut().rfind(|token| token.is_group()) {
                    *body = body.with_inner(kept.flat_map(|(_, rule)| without_docs(&rule.tokens)).collect());
                }
            }
            Kind::ExternCrate { .. } if item.krate != program.solution() || linker.macro_use_for(id).is_none() => {
                let others = attributes(&item.syntax.tokens).filter(|attribute| attribute.name() != "macro_use");
                tokens = others
                    .flat_map(|attribute: Attribute| attribute.tokens.to_vec())
                    .chain(item.syntax.core().to_vec())
                    .collect();
                tokens[0] = tokens[0].with_trivia_of(&item.syntax.tokens[0]);
            }
            _ if self.merge.modules.contains(&item.site.module) => tokens = merge::without_pub_super(tokens),
            _ => {}
        }
        tokens
    }

    fn print(&mut self, item: ItemId, tokens: &[Token]) -> Result<(), Overlap> {
        self.print_as(item, tokens, tokens)
    }

    /// Prints `tokens`, which are the start of `whole`.
    fn print_as(&mut self, item: ItemId, tokens: &[Token], whole: &[Token]) -> Result<(), Overlap> {
        let mut head = tokens.to_vec();
        head.extend(whole.get(tokens.len()).map(|body| body.with_inner(Vec::new())));
        let linked = self.layout.linker.link(item, &head, self.compiling_crate(item));
        self.findings.extend(linked.findings);
        let mut edits = vec![&linked.edits];
        edits.extend(self.layout.migration.edits_for(item));
        self.printer.tokens(tokens, &edits)
    }

    /// An exported macro's `crate` and features are those of its caller. If it has several, the proof compares them.
    fn compiling_crate(&self, item: ItemId) -> CrateId {
        let caller = self.layout.selection.macros.get(&item).and_then(|usage| usage.callers.last());
        caller.copied().unwrap_or(self.layout.program.items[item].krate)
    }
}

fn without_docs(tokens: &[Token]) -> Vec<Token> {
    let code = tokens.iter().filter(|token| token.kind != crate::syntax::TokenKind::Doc);
    code.map(|token| if token.is_group() { token.with_inner(without_docs(token.inner())) } else { token.clone() })
        .collect()
}
