//! The one reader of LLVM's text: a program's modules, and the symbols that link them.

mod assembly;
mod debug_info;
mod funclets;
mod instruction;
mod metadata;
mod module;
mod tokens;

pub use debug_info::{Position, SourceFile, is_in_sysroot};
pub use instruction::Instruction;
pub use tokens::{Token, mentions};

use super::aliases::Aliases;
use module::{Entry, Kind, Module};
use rustc_hash::FxHashMap;
use std::hash::{Hash, Hasher};
use std::path::PathBuf;
use tokens::Line;

/// The LLVM modules of a binary and its libraries. Bodies are parsed only when they are reached.
#[derive(Default)]
pub struct Program {
    modules: Vec<Module>,
    entries: Vec<Entry>,
    /// The entry of each definition that other modules can refer to.
    exported: FxHashMap<Box<str>, usize>,
    aliases: Aliases,
}

/// A function, and where it is written.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    /// The demangled name, without hashes.
    pub function: String,
    /// The source file.
    pub file: PathBuf,
    /// The line where the function or closure begins, or a line inside it.
    pub line: usize,
}

impl Program {
    /// Reads `.ll` files: the binary's first, then each library's.
    pub fn read(modules: &[PathBuf]) -> std::io::Result<Self> {
        let mut program = Self::default();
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

    /// Makes each symbol's name use the paths that `std_symbols` knows.
    pub fn with_aliases(mut self, aliases: &Aliases) -> Self {
        self.aliases = aliases.clone();
        for entry in &mut self.entries {
            entry.demangled.take();
        }
        self
    }

    /// Why nothing can be concluded from the program, if that is so.
    pub fn defect(&self) -> Option<String> {
        if let Some(defect) = self.modules.iter().find_map(|module| module.defect.clone()) {
            return Some(defect);
        }
        let Some(main) = self.rust_main().filter(|main| main.is_function()) else {
            return Some("its output has no `main` function".to_owned());
        };
        if main.place().is_none() {
            return Some("its output does not say where functions are written".to_owned());
        }
        let has_runtime = Some(main) != self.c_main();
        if has_runtime && !self.symbols().any(|symbol| symbol.is_function() && symbol.demangles()) {
            return Some("the names in its output cannot be demangled".to_owned());
        }
        None
    }

    /// The function that the operating system calls.
    pub fn c_main(&self) -> Option<Symbol<'_>> {
        self.export("main")
    }

    /// The definition that the linker finds under this name.
    pub fn export(&self, name: &str) -> Option<Symbol<'_>> {
        Some(Symbol { program: self, index: *self.exported.get(name)? })
    }

    /// The `fn main` of the source, which C's `main` hands to the runtime. Under `#![no_main]` the two are one.
    pub fn rust_main(&self) -> Option<Symbol<'_>> {
        let entry = self.c_main()?;
        if entry.place().is_some() {
            return Some(entry);
        }
        let body = entry.tokens().ok()?;
        mentions(&body).filter(|symbol| symbol.is_function()).last()
    }

    /// Every definition and declaration.
    pub fn symbols(&self) -> impl Iterator<Item = Symbol<'_>> {
        (0..self.entries.len()).map(|index| Symbol { program: self, index })
    }

    /// The `global_asm!` blocks, sorted. On x86 the compiler ends each one by restoring the syntax.
    pub fn assembly_blocks(&self) -> Vec<&[String]> {
        let mut blocks = Vec::new();
        for module in &self.modules {
            blocks.extend(module.assembly.lines.split_inclusive(|line| line.ends_with(".att_syntax\"")));
        }
        blocks.sort();
        blocks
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
        self.entry()
            .demangled
            .get_or_init(|| self.program.aliases.translate(format!("{:#}", rustc_demangle::demangle(self.mangled()))))
    }

    /// Whether the linker's name is a Rust path, and not one that the source or C chose.
    pub fn is_mangled(self) -> bool {
        self.mangled().starts_with("_R") || self.has_legacy_name()
    }

    /// Whether the name is mangled in the older scheme, which leaves out generic arguments.
    pub fn has_legacy_name(self) -> bool {
        self.mangled().starts_with("_ZN")
    }

    /// Whether `name` is a Rust path.
    pub fn demangles(self) -> bool {
        self.name() != self.mangled()
    }

    /// Whether this is an intrinsic, or one of LLVM's lists such as `llvm.used`.
    pub fn belongs_to_llvm(self) -> bool {
        self.mangled().starts_with("llvm.")
    }

    /// Whether this is a literal that the compiler named after a hash of its contents.
    pub fn is_named_by_contents(self) -> bool {
        self.mangled().starts_with("alloc_")
    }

    pub fn is_vtable(self) -> bool {
        self.mangled().starts_with("vtable.")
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

    /// Whether this is data in a section that lists the functions to run before or after `main`.
    pub fn is_constructor_entry(self) -> bool {
        let Some((_, section)) = self.source().split_once(", section \"").filter(|_| !self.is_function()) else {
            return false;
        };
        [".init_array", ".fini_array", ".ctors", ".dtors", ".CRT$X", "__DATA,__mod_"]
            .iter()
            .any(|it| section.starts_with(it))
    }

    /// Whether the compiler made up the name, as it does for literals and vtables.
    pub fn is_anonymous(self) -> bool {
        self.source()[self.entry().name.len() + 1..].starts_with(" = private ") || self.mangled().starts_with("str.")
    }

    /// The definition, without names, metadata or linkage. The error says what could not be read.
    pub fn tokens(self) -> Result<Vec<Token<'a>>, String> {
        tokens::read(self)
    }

    /// The symbols that the definition names. This is much quicker than `tokens`, but a string may add to them.
    pub fn references(self) -> Vec<Symbol<'a>> {
        let source = self.source();
        let mut found = Vec::new();
        for at in memchr::memchr_iter(b'@', source.as_bytes()) {
            let rest = &source[at + 1..];
            found.extend(self.program.resolve(self.module(), &rest[..tokens::name_length(rest)]));
        }
        found
    }

    /// Where each call in the function is written.
    pub fn call_positions(self) -> Vec<Position<'a>> {
        let mut positions = Vec::new();
        for line in self.source().lines() {
            // The second line of an `invoke` has its position.
            if line.contains(" call ") || line.contains(" unwind label ") {
                positions.extend(self.module().position_of(line));
            }
        }
        positions
    }

    /// Where each part that `Instruction::split` gives is written.
    pub fn instruction_positions(self) -> Vec<Option<Position<'a>>> {
        let mut positions = vec![self.position()];
        for line in self.source().lines().skip(1) {
            let position = self.module().position_of(line);
            match Line::of(line) {
                Line::Remark => {}
                Line::Label | Line::Instruction => positions.push(position),
                Line::Continuation => {
                    positions.pop();
                    positions.push(position);
                }
            }
        }
        positions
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
    pub fn position(self) -> Option<Position<'a>> {
        if !self.is_function() {
            return None;
        }
        self.module().position_of(self.source().lines().next()?)
    }

    /// The function's name and position.
    pub fn place(self) -> Option<Place> {
        let position = self.position()?;
        Some(Place { function: self.name().to_owned(), file: position.file.path()?, line: position.line })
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
