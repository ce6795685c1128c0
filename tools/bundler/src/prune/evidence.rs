//! What the reference build shows: which functions `main` reaches, and where calls are made.

use crate::syntax::{Shape, Span};
use rustc_hash::{FxHashMap, FxHashSet};
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Evidence {
    pub functions: Vec<Function>,
    /// The lines and columns in each file where a function is called.
    calls: FxHashMap<PathBuf, FxHashSet<(usize, usize)>>,
}

/// A function with code.
#[derive(Debug, PartialEq)]
pub struct Function {
    pub name: String,
    /// The type that it is a member of, and the trait.
    pub for_type: Option<Shape>,
    pub implemented: Option<Shape>,
    /// Its type arguments.
    pub arguments: Vec<Shape>,
    /// Its file and line, unless it is std's.
    pub place: Option<(PathBuf, usize)>,
}

/// One file of LLVM text.
#[derive(Default)]
struct Module<'t> {
    symbols: FxHashMap<&'t str, &'t str>,
    metadata: FxHashMap<&'t str, &'t str>,
}

impl Evidence {
    /// Reads the LLVM text of the program, which comes first, and of its libraries.
    pub fn read(files: &[PathBuf]) -> std::io::Result<Self> {
        let bytes: Vec<Vec<u8>> = files.iter().map(std::fs::read).collect::<Result<_, _>>()?;
        let texts: Vec<_> = bytes.iter().map(|bytes| String::from_utf8_lossy(bytes)).collect();
        let modules: Vec<Module> = texts.iter().map(|text| Module::index(text)).collect();
        let mut evidence = Self::default();
        let mut paths = FxHashMap::default();
        let (mut seen, mut waiting) = (FxHashSet::default(), vec![(0, "main")]);
        while let Some((user, symbol)) = waiting.pop() {
            let home =
                [user].into_iter().chain(0..modules.len()).find(|&index| modules[index].symbols.contains_key(symbol));
            if !seen.insert((home, symbol)) {
                continue;
            }
            let mut place = None;
            if let Some(home) = home {
                let (module, body) = (&modules[home], modules[home].symbols[symbol]);
                waiting.extend(mentioned_symbols(body).map(|mentioned| (home, mentioned)));
                let mut file_of = |record| {
                    let file = module.record(record, "file: ")?;
                    paths.entry(file).or_insert_with(|| source_file(file)).clone()
                };
                let about = body.lines().next().and_then(|head| module.record(head, "!dbg "));
                place = about.and_then(|about| Some((file_of(about)?, number(about, "line: ")?)));
                // The second line of an `invoke` has its position.
                let is_call = |line: &&str| line.contains(" call ") || line.contains(" unwind label ");
                let calls = body.lines().take_while(|_| place.is_some()).filter(is_call);
                for at in calls.filter_map(|line| module.record(line, "!dbg ")) {
                    let file = module.record(at, "scope: ").and_then(&mut file_of);
                    if let (Some(file), Some(line), Some(column)) = (file, number(at, "line: "), number(at, "column: "))
                    {
                        evidence.calls.entry(file).or_default().insert((line, column));
                    }
                }
            }
            if let Ok(demangled) = rustc_demangle::try_demangle(symbol) {
                evidence.functions.extend(Function::parse(&format!("{demangled:#}"), place));
            }
        }
        Ok(evidence)
    }

    pub fn has_call_at(&self, span: &Span) -> bool {
        let calls = span.source.path.as_ref().and_then(|path| self.calls.get(path));
        calls.is_some_and(|calls| calls.contains(&(span.line(), span.column())))
    }
}

impl Function {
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
        let is_member = names.is_empty();
        Some(Self {
            name,
            for_type: for_type.filter(|_| is_member),
            implemented: implemented.filter(|_| is_member),
            arguments,
            place,
        })
    }
}

impl<'t> Module<'t> {
    fn index(mut text: &'t str) -> Self {
        let mut module = Self::default();
        while !text.is_empty() {
            let end = match text.starts_with("define ") {
                true => memchr::memmem::find(text.as_bytes(), b"\n}\n"),
                false => text.find('\n'),
            };
            let (entry, rest) = text.split_at(end.map_or(text.len(), |end| end + 1));
            text = rest;
            if entry.starts_with('!') {
                module.metadata.extend(entry.split_once(" = "));
            } else if entry.starts_with("define ") || entry.starts_with('@') && !entry.contains(" = external ") {
                module.symbols.extend(mentioned_symbols(entry).next().map(|symbol| (symbol, entry)));
            }
        }
        module
    }

    /// The metadata record that a field of `text` refers to.
    fn record(&self, text: &str, name: &str) -> Option<&'t str> {
        self.metadata.get(field(text, name)?).copied()
    }
}

fn mentioned_symbols(text: &str) -> impl Iterator<Item = &str> {
    text.split('@')
        .skip(1)
        .filter_map(|rest| rest.trim_start_matches('"').split(['(', ')', ',', ' ', '"', '\n']).next())
}

fn field<'t>(text: &'t str, name: &str) -> Option<&'t str> {
    text.rsplit_once(name)?.1.split([',', ' ', ')', '\n']).next()
}

fn number(record: &str, name: &str) -> Option<usize> {
    field(record, name)?.parse().ok()
}

/// The file that a `DIFile` record names, unless it is std's.
fn source_file(record: &str) -> Option<PathBuf> {
    let mut strings = record.split('"').skip(1).step_by(2).map(unescaped);
    let (name, folder) = (strings.next()?, strings.next()?);
    let path = Path::new(&folder).join(name).canonicalize().ok()?;
    (!path.iter().any(|part| part == "rustlib")).then_some(path)
}

/// LLVM writes a backslash as two, and any byte that is not printable ASCII as a backslash and two hexadecimal digits.
fn unescaped(mut text: &str) -> String {
    let mut bytes = Vec::new();
    while let Some((plain, escape)) = text.split_once('\\') {
        let byte = escape.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok());
        bytes.extend(plain.bytes().chain([byte.unwrap_or(b'\\')]));
        text = escape.get(if byte.is_some() { 2 } else { 1 }..).unwrap_or_default();
    }
    String::from_utf8_lossy(&bytes).into_owned() + text
}
