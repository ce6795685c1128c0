//! Paths that start at a crate's root, which is now a module, and conditions on a crate's features.

use super::{Linked, Linker};
use crate::Edition;
use crate::program::{Crate, CrateId, CrateKind, Extern, ItemId};
use crate::syntax::{
    Attribute, Edits, Import, Kind, MacroCall, Path, Token, UseTree, comma_separated, is_std_macro, without_fragments,
};

pub struct Rewriter<'r> {
    pub linker: &'r Linker<'r>,
    pub item: ItemId,
    pub krate: CrateId,
    pub linked: &'r mut Linked,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Context {
    /// The item's own tokens, outside any group.
    Item,
    Code,
    /// The rules of a `macro_rules!`.
    Definition,
}

impl Rewriter<'_> {
    pub fn krate(&self) -> &Crate {
        &self.linker.program.crates[self.krate]
    }

    pub fn tokens(&mut self, tokens: &[Token], context: Context) {
        let mut index = 0;
        while index < tokens.len() {
            index += self.step(&tokens[..index], &tokens[index..], context);
        }
    }

    /// Handles what `rest` starts with, and returns how many tokens that takes.
    fn step(&mut self, before: &[Token], rest: &[Token], context: Context) -> usize {
        let is_qualified = before.last().is_some_and(|last| last.is("::") || last.is("$") || last.is("."));
        if let Some(attribute) = Attribute::parse(rest) {
            self.check_attribute(&attribute);
        } else if let Some(call) = MacroCall::parse(rest).filter(|_| !is_qualified) {
            if self.builtin(&call, &rest[..call.len], context) {
                return call.len;
            }
            self.shield(&call);
            self.check_for_dbg(before, &call, context);
        }
        let is_library = self.krate().kind != CrateKind::Solution;
        match rest {
            [keyword, bang, _, rules, ..] if keyword.is("macro_rules") && bang.is("!") => {
                self.tokens(rules.inner(), Context::Definition);
                return 4;
            }
            [keyword, second, ..] if keyword.is("extern") && second.is("crate") => return self.extern_crate(rest),
            [keyword, rest @ ..] if keyword.is("extern") && rest.iter().take(2).any(|token| token.is("{")) => {
                self.check_extern_block(keyword);
            }
            [keyword, tree @ ..] if keyword.is("use") && tree.iter().any(|token| token.is(";")) => {
                let len = tree.iter().position(|token| token.is(";")).unwrap_or_default();
                UseTree::parse(&tree[..len]).imports().iter().flatten().for_each(|import| self.import(import));
            }
            [name, arguments, ..]
                if matches!(name.text(), "cfg" | "cfg_attr") && arguments.is("(") && !is_qualified =>
            {
                self.predicate(comma_separated(arguments.inner()).next().unwrap_or_default());
            }
            [keyword, limit, ..]
                if keyword.is("pub") && is_library && matches!(limit.inner(), [only] if only.is("crate")) =>
            {
                let limit_in_bundle = match self.depth().filter(|_| context == Context::Item) {
                    Some(0) => "self".into(),
                    Some(1) => "super".into(),
                    _ => format!("in {}", self.linker.root_of(self.krate)),
                };
                self.linked.edits.replace(&limit.inner()[0].span, limit_in_bundle);
                return 2;
            }
            [first, ..] if first.is("crate") && is_library => {
                self.linked.edits.replace(&first.span, self.linker.root_of(self.krate));
            }
            [first, ..] if first.is("$crate") => {
                let root = self.linker.root_of(first.span.source.krate.unwrap_or(self.krate));
                let dollar = if context == Context::Definition { "$" } else { "" };
                self.linked.edits.replace(&first.span, format!("{dollar}{root}"));
            }
            [colons, first, ..] if colons.is("::") && first.ident().is_some() && !Path::continues(before, colons) => {
                if let Some(start) = self.global_start(first) {
                    self.linked.edits.replace(&colons.span, "");
                    self.linked.edits.replace(&first.span, start);
                }
            }
            [first, ..] => self.tokens(first.inner(), if context == Context::Item { Context::Code } else { context }),
            [] => {}
        }
        1
    }

    /// How many modules lie between the item and its crate's root.
    fn depth(&self) -> Option<usize> {
        let program = self.linker.program;
        let modules = program.ancestors(self.item).filter(|&ancestor| matches!(program.kind(ancestor), Kind::Module));
        modules.count().checked_sub(1)
    }

    /// What `::first` becomes, unless it stays.
    fn global_start(&self, first: &Token) -> Option<String> {
        let (name, program) = (first.ident()?, self.linker.program);
        let author = &program.crates[first.span.source.krate.unwrap_or(self.krate)];
        let is_in_root = author.edition == Edition::E2015 && !matches!(name, "std" | "core");
        match self.krate().externs.get(name).or(author.externs.get(name)) {
            Some(&Extern::Crate(target))
                if !is_in_root || program.bindings.named(self.krate().root, name).is_empty() =>
            {
                Some(self.linker.root_of(target))
            }
            Some(Extern::Provided(original)) => (original != name).then(|| format!("::{original}")),
            // std has all of `core` and `alloc`, at the same paths.
            Some(Extern::Sysroot(_)) => Some("::std".into()),
            _ => is_in_root.then(|| format!("{}::{}", self.linker.root_of(self.krate), first.text())),
        }
    }

    /// In the 2015 edition, the path of every `use` starts at the crate's root.
    fn import(&mut self, import: &Import) {
        let edition = self.linker.program.crates[import.path.author.unwrap_or(self.krate)].edition;
        let is_relative = matches!(import.first.text(), "self" | "super" | "crate" | "$crate");
        if import.path.is_global || edition == Edition::E2015 && !is_relative {
            let start = self.global_start(&import.first);
            // One `::` may stand before braces, for several paths.
            let is_shared = import.colons.as_ref().is_some_and(|colons| !colons.span.touches(&import.first.span));
            if let Some(start) = start.or_else(|| is_shared.then(|| format!("::{}", import.first.text()))) {
                start_import_at(import, &start, &mut self.linked.edits);
            }
        }
    }

    /// Turns an `extern crate` of a library into a `use`.
    fn extern_crate(&mut self, tokens: &[Token]) -> usize {
        let len = tokens.iter().position(|token| token.is(";")).unwrap_or(2);
        let (Some(original), Some(name)) = (tokens.get(2).and_then(Token::ident), tokens[len - 1].ident()) else {
            return len;
        };
        let target = match self.krate().externs.get(original) {
            _ if original == "self" => self.krate,
            Some(&Extern::Crate(target)) => target,
            Some(Extern::Provided(own_name)) if own_name != original => {
                let alias = if len == 3 { format!(" as {name}") } else { String::new() };
                self.linked.edits.replace(&tokens[2].span, format!("{own_name}{alias}"));
                return len;
            }
            _ => return len,
        };
        let (first, last) = (&tokens[0].span, &tokens[len - 1].span);
        let import = format!("use {}", self.linker.crate_import(target, name));
        match first.is_in_file_of(last) && first.start < last.start {
            true => self.linked.edits.replace(&first.with(first.start..last.end), import),
            false => self.linked.edits.replace_tokens(&tokens[..len], import),
        }
        len
    }

    /// Writes the parts of a predicate that Cargo decides as `all()` and `any()`.
    pub fn predicate(&mut self, predicate: &[Token]) {
        let predicate = without_fragments(predicate);
        match (self.krate().conditions.fixed_value(&predicate), &predicate[..]) {
            (Some(value), [first, .., last] | [first @ last])
                if first.span.is_in_file_of(&last.span) && first.span.start <= last.span.start =>
            {
                let whole = first.span.with(first.span.start..last.span.end);
                self.linked.edits.replace(&whole, if value { "all()" } else { "any()" });
            }
            (Some(value), _) => self.linked.edits.replace_tokens(&predicate, if value { "all()" } else { "any()" }),
            (None, [_, operands]) => comma_separated(operands.inner()).for_each(|operand| self.predicate(operand)),
            _ => {}
        }
    }

    /// Keeps a library's call away from a macro of the solution's that has the same name.
    fn shield(&mut self, call: &MacroCall) {
        let Some(name) = call.path.as_name().filter(|name| self.linker.leaking.contains(name)) else { return };
        let program = self.linker.program;
        let definitions = program.bindings.macro_rules(self.krate, name);
        if self.krate().kind != CrateKind::Solution
            && definitions.iter().all(|&definition| program.is_exported_macro(definition))
        {
            let is_stds = is_std_macro(name) && self.definitions_of(call).is_empty();
            self.linked.edits.prepend(call.name, if is_stds { "std::" } else { "self::" });
        }
    }
}

/// Puts `start` in the place of an import's first segment, and keeps the name that the import binds.
pub fn start_import_at(import: &Import, start: &str, edits: &mut Edits) {
    import.colons.iter().for_each(|colons| edits.replace(&colons.span, ""));
    edits.replace(&import.first.span, start);
    let binds_the_start = import.path.segments.len() == 1 && import.name.is_some() && !import.is_renamed();
    if let Some(last) =
        import.tokens.last().filter(|_| binds_the_start && !start.ends_with(&format!("::{}", import.first.text())))
    {
        edits.append(last, format!(" as {}", import.first.text()));
    }
}
