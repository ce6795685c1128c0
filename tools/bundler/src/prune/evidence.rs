//! What the reference build shows: which functions `main` reaches, and where calls are made.

use crate::compiler::llvm::{self, Position, SourceFile, Symbol};
use crate::syntax::{Shape, Span};
use rustc_hash::{FxHashMap, FxHashSet};
use std::path::PathBuf;

#[derive(Default)]
pub struct Evidence {
    pub functions: Vec<CompiledFunction>,
    /// The lines and columns in each file where a function is called.
    pub(super) calls: FxHashMap<PathBuf, FxHashSet<(usize, usize)>>,
    /// Why there is no evidence, if the compiler's output was of no use.
    pub loss: Option<String>,
}

/// A function with code.
#[derive(Debug, PartialEq)]
pub struct CompiledFunction {
    pub name: String,
    /// The type that it is a member of, and the trait.
    pub for_type: Option<Shape>,
    pub implemented: Option<Shape>,
    /// Its type arguments.
    pub arguments: Vec<Shape>,
    /// Its file and line, unless it is std's.
    pub place: Option<(PathBuf, usize)>,
}

/// The canonical path of each of the user's files. One of std's, or one that is not on this machine, has none.
#[derive(Default)]
struct UserFiles<'a>(FxHashMap<SourceFile<'a>, Option<PathBuf>>);

impl<'a> UserFiles<'a> {
    fn path(&mut self, file: SourceFile<'a>) -> Option<&PathBuf> {
        let find = || {
            let path = file.path()?.canonicalize().ok()?;
            if llvm::is_in_sysroot(&path) { None } else { Some(path) }
        };
        self.0.entry(file).or_insert_with(find).as_ref()
    }
}

impl Evidence {
    /// Takes the LLVM text of the program and its libraries, or the reason why that cannot be read.
    pub fn new(code: &std::io::Result<llvm::Program>) -> Self {
        let program = match code {
            Ok(program) => program,
            Err(error) => return Self::lost(error.to_string()),
        };
        if let Some(defect) = program.defect() {
            return Self::lost(defect);
        }
        let mut evidence = Self::default();
        let mut files = UserFiles::default();
        for symbol in reached_from_main(program) {
            evidence.add(symbol, &mut files);
        }
        if files.0.values().all(Option::is_none) {
            return Self::lost("its output names no source file that is on this machine".to_owned());
        }
        evidence
    }

    fn lost(reason: String) -> Self {
        Self { loss: Some(reason), ..Self::default() }
    }

    fn add<'a>(&mut self, symbol: Symbol<'a>, files: &mut UserFiles<'a>) {
        let mut place = None;
        if let Some(start) = symbol.position()
            && let Some(path) = files.path(start.file)
        {
            place = Some((path.clone(), start.line));
            for Position { file, line, column } in symbol.call_positions() {
                if let Some(path) = files.path(file) {
                    self.calls.entry(path.clone()).or_default().insert((line, column));
                }
            }
        }
        if symbol.demangles() {
            self.functions.extend(CompiledFunction::parse(symbol.name(), place));
        }
    }

    pub fn has_call_at(&self, span: &Span) -> bool {
        let calls = span.source.path.as_ref().and_then(|path| self.calls.get(path));
        // For MSVC the compiler gives no columns, so any call on the line must do.
        calls.is_some_and(|calls| calls.contains(&(span.line(), span.column())) || calls.contains(&(span.line(), 0)))
    }
}

#[allow(clippy::mutable_key_type, reason = "a symbol is hashed by its index, and not by its program's caches")]
fn reached_from_main(program: &llvm::Program) -> Vec<Symbol<'_>> {
    let mut reached = Vec::new();
    let mut seen = FxHashSet::default();
    let mut pending = Vec::from_iter(program.c_main());
    while let Some(symbol) = pending.pop() {
        if seen.insert(symbol) {
            reached.push(symbol);
            pending.extend(symbol.references());
        }
    }
    reached
}

impl CompiledFunction {
    /// Reads a demangled symbol, such as `<a::Point as core::ops::Add<u8>>::add::<T>`. A closure is no function.
    pub fn parse(mut symbol: &str, place: Option<(PathBuf, usize)>) -> Option<Self> {
        let (mut for_type, mut implemented) = (None, None);
        if let Some(mut inside) = symbol.strip_prefix('<') {
            for_type = Some(Shape::read(&mut inside));
            implemented = inside.strip_prefix(" as ").map(|mut rest| Shape::read(&mut rest));
            Shape::read_list(&mut symbol);
        }
        let (mut names, mut arguments) = (Vec::new(), Vec::new());
        while !symbol.is_empty() {
            symbol = symbol.trim_start_matches(':');
            if symbol.starts_with('<') {
                arguments = Shape::read_list(&mut symbol);
            } else {
                let (name, rest) = symbol.split_at(symbol.find("::").unwrap_or(symbol.len()));
                names.push(name);
                symbol = rest;
            }
        }
        let name = names.pop().filter(|name| !name.starts_with('{'))?.to_owned();
        // A function inside a method is not a member itself.
        if !names.is_empty() {
            for_type = None;
            implemented = None;
        }
        Some(Self { name, for_type, implemented, arguments, place })
    }

    pub fn trait_name(&self) -> Option<&str> {
        self.implemented.as_ref()?.name()
    }
}
