//! A program as LLVM's text: its modules, and the symbols that link them.

mod debug_info;
mod instruction;
mod module;
mod tokens;

pub use instruction::Instruction;
pub use tokens::{Token, mentions};

use super::Place;
use module::{Entry, Kind, Module};
use rustc_hash::FxHashMap;
use std::hash::{Hash, Hasher};
use std::path::PathBuf;

/// The LLVM modules of a binary and its libraries. Bodies are parsed only when they are reached.
pub struct Program {
    modules: Vec<Module>,
    entries: Vec<Entry>,
    /// The entry of each definition that other modules can refer to.
    exported: FxHashMap<Box<str>, usize>,
}

impl Program {
    /// Reads `.ll` files: the binary's first, then each library's.
    pub fn read(modules: &[PathBuf]) -> std::io::Result<Self> {
        let mut program = Self { modules: Vec::new(), entries: Vec::new(), exported: FxHashMap::default() };
        for (number, path) in modules.iter().enumerate() {
            program.modules.push(Module::read(path, number, &mut program.entries)?);
        }
        for (index, entry) in program.entries.iter().enumerate() {
            if entry.is_exported {
                let name = &program.modules[entry.module].text[entry.name.clone()];
                program.exported.entry(name.into()).or_insert(index);
            }
        }
        Ok(program)
    }

    /// Why the program cannot be compared, if it cannot.
    pub(super) fn defect(&self) -> Option<String> {
        if let Some(defect) = self.modules.iter().find_map(|module| module.defect.clone()) {
            return Some(defect);
        }
        match self.rust_main() {
            Some(_) => None,
            None => Some("the compiler's output has no `main` function".to_owned()),
        }
    }

    /// The `fn main` of the source, which C's `main` hands to the runtime. Under `#![no_main]` the two are one.
    pub(super) fn rust_main(&self) -> Option<Symbol<'_>> {
        let entry = Symbol { program: self, index: *self.exported.get("main")? };
        if entry.place().is_some() {
            return Some(entry);
        }
        let body = entry.tokens().ok()?;
        mentions(&body).filter(|symbol| symbol.is_function()).last()
    }

    /// Every definition and declaration.
    pub(super) fn symbols(&self) -> impl Iterator<Item = Symbol<'_>> {
        (0..self.entries.len()).map(|index| Symbol { program: self, index })
    }

    /// The lines of `global_asm!`, for each module.
    pub(super) fn assembly(&self) -> impl Iterator<Item = &[String]> {
        self.modules.iter().map(|module| module.assembly.as_slice())
    }

    /// Finds what `name` means in `module`, as a linker would.
    fn resolve(&self, module: &Module, name: &str) -> Option<Symbol<'_>> {
        let mut index = *module.symbols.get(name)?;
        if self.entries[index].kind == Kind::Declaration {
            index = self.exported.get(name).copied().unwrap_or(index);
        }
        Some(Symbol { program: self, index })
    }
}

/// A function, a constant or a static of one program.
#[derive(Clone, Copy)]
pub struct Symbol<'a> {
    program: &'a Program,
    index: usize,
}

impl<'a> Symbol<'a> {
    /// The name that the linker sees.
    pub fn mangled(self) -> &'a str {
        self.module().text[self.entry().name.clone()].trim_matches('"')
    }

    /// The demangled name, without hashes.
    pub fn name(self) -> &'a str {
        self.entry().demangled.get_or_init(|| format!("{:#}", rustc_demangle::demangle(self.mangled())))
    }

    /// Whether the program has the symbol's body. Otherwise it belongs to std, LLVM or the C library.
    pub fn is_defined(self) -> bool {
        self.entry().kind != Kind::Declaration
    }

    /// Whether this is a function with a body.
    pub fn is_function(self) -> bool {
        self.entry().kind == Kind::Function
    }

    /// Whether this is data that never changes.
    pub fn is_constant(self) -> bool {
        self.entry().kind == Kind::Constant
    }

    /// Whether this is a mutable or interior-mutable static.
    pub fn is_mutable(self) -> bool {
        self.entry().kind == Kind::Mutable
    }

    /// Whether this is data with a `#[link_section]`.
    pub fn has_section(self) -> bool {
        !self.is_function() && self.source().contains(", section \"")
    }

    /// Whether the compiler made up the name, as it does for literals and vtables.
    pub fn is_anonymous(self) -> bool {
        self.source()[self.entry().name.len() + 1..].starts_with(" = private ") || self.mangled().starts_with("str.")
    }

    /// The definition, without names, metadata or linkage. The error says what could not be read.
    pub fn tokens(self) -> Result<Vec<Token<'a>>, String> {
        tokens::read(self)
    }

    /// The bytes of a constant that is one string and nothing else.
    pub fn bytes(self) -> Option<Vec<u8>> {
        if !self.is_constant() || !self.is_anonymous() {
            return None;
        }
        let (layout, rest) = self.source().split_once(" c\"")?;
        let (escaped, tail) = rest.split_once('"')?;
        let is_one_field = !layout.contains(',') && !tail.contains('[') && !tail.contains('@');
        is_one_field.then(|| tokens::unescape(escaped))
    }

    /// Where the function begins, if it has debug information.
    pub fn place(self) -> Option<Place> {
        let header = self.source().lines().next().filter(|_| self.is_function())?;
        let (file, line) = self.module().position(debug_info::attachment(header)?)?;
        Some(Place { function: self.name().to_owned(), file, line })
    }

    /// Where the function begins, unless it is std's.
    pub fn user_place(self) -> Option<Place> {
        self.place().filter(|place| !debug_info::is_std(&place.file))
    }

    fn source(self) -> &'a str {
        &self.module().text[self.entry().source.clone()]
    }

    fn entry(self) -> &'a Entry {
        &self.program.entries[self.index]
    }

    fn module(self) -> &'a Module {
        &self.program.modules[self.entry().module]
    }
}

impl PartialEq for Symbol<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index && std::ptr::eq(self.program, other.program)
    }
}

impl Eq for Symbol<'_> {}

impl Hash for Symbol<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.index.hash(state);
    }
}
