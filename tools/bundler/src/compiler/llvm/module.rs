//! Indexes one `.ll` file, without looking inside function bodies or metadata.

use super::assembly::Assembly;
use super::tokens::name_length;
use memchr::{memchr, memmem};
use rustc_hash::FxHashMap;
use std::io::Error;
use std::ops::Range;
use std::path::Path;
use std::sync::OnceLock;

/// The text of one crate, and where its parts are.
#[derive(Default)]
pub struct Module {
    pub text: String,
    /// The index of each symbol among the program's entries.
    pub symbols: FxHashMap<Box<str>, usize>,
    /// The layout of each named type.
    pub types: FxHashMap<Box<str>, Range<usize>>,
    /// The attributes of each group, such as `#3`, that can change behaviour.
    pub attributes: FxHashMap<Box<str>, Vec<String>>,
    pub assembly: Assembly,
    /// The offset of the first line of metadata.
    pub metadata_start: Option<usize>,
    /// The text of each numbered metadata node.
    pub metadata: OnceLock<FxHashMap<usize, Range<usize>>>,
    /// What was not understood.
    pub defect: Option<String>,
}

/// One definition or declaration. The ranges are in its module's text.
pub struct Entry {
    pub module: usize,
    pub name: Range<usize>,
    pub source: Range<usize>,
    pub kind: Kind,
    pub is_exported: bool,
    pub demangled: OnceLock<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Function,
    Constant,
    Mutable,
    Declaration,
}

impl Module {
    /// Reads the program's module of this `number`, and appends its symbols to `entries`.
    pub fn read(path: &Path, number: usize, entries: &mut Vec<Entry>) -> std::io::Result<Self> {
        let with_path = |error: Error| Error::new(error.kind(), format!("cannot read {}: {error}", path.display()));
        let mut module = Self::default();
        let indexed = match String::from_utf8(std::fs::read(path).map_err(with_path)?) {
            Ok(text) => {
                let indexed = module.index(&text, number, entries);
                module.text = text;
                indexed
            }
            Err(_) => Err("it is not text".to_owned()),
        };
        module.defect = indexed.err().map(|reason| format!("cannot read {}: {reason}", path.display()));
        Ok(module)
    }

    fn index(&mut self, text: &str, number: usize, entries: &mut Vec<Entry>) -> Result<(), String> {
        let body_end = memmem::Finder::new("\n}\n");
        let mut start = 0;
        while start < text.len() {
            let rest = &text.as_bytes()[start..];
            let mut end = start + memchr(b'\n', rest).unwrap_or(rest.len());
            let line = &text[start..end];
            let unknown = || format!("the line `{line:.60}` has an unknown form");
            // A line that starts with `^` summarises the module for link-time optimisation.
            if let [b'!' | b'^', ..] = rest {
                self.metadata_start.get_or_insert(start);
                start = end + 1;
                continue;
            }
            if line.starts_with("define ") {
                end = start + body_end.find(rest).ok_or("a function has no end")?;
            }
            match line.split(' ').next().unwrap_or_default() {
                word if word == "define" || word == "declare" || word.starts_with('@') => {
                    let entry = Entry::new(line, number, start..end).ok_or_else(unknown)?;
                    self.symbols.insert(text[entry.name.clone()].into(), entries.len());
                    entries.push(entry);
                }
                word if word.starts_with('%') => {
                    let (name, layout) = line[1..].split_once(" = type ").ok_or_else(unknown)?;
                    self.types.insert(name.into(), end - layout.len()..end);
                }
                "attributes" => {
                    let (group, list) = line["attributes ".len()..].split_once(" = ").ok_or_else(unknown)?;
                    let kept = list.split(' ').filter(|attribute| changes_behaviour(attribute));
                    self.attributes.insert(group.into(), kept.map(str::to_owned).collect());
                }
                "module" => self.assembly.read_heading(line).ok_or_else(unknown)?,
                "" if line.trim_start().starts_with('"') => self.assembly.read_line(line.trim_start()),
                "source_filename" | "target" | "}" => {}
                word if line.is_empty() || word.starts_with([';', '$']) => {}
                _ => return Err(unknown()),
            }
            start = end + 1;
        }
        if self.metadata_start.is_none() {
            return Err("it ends before its metadata".to_owned());
        }
        Ok(())
    }
}

impl Entry {
    /// Reads the first line of a symbol.
    fn new(line: &str, module: usize, source: Range<usize>) -> Option<Self> {
        let name_start = line.find('@')? + 1;
        let name_end = name_start + name_length(&line[name_start..]);
        let (kind, qualifiers) = if let Some(qualifiers) = line.strip_prefix("define ") {
            (Kind::Function, qualifiers)
        } else if line.starts_with("declare ") {
            (Kind::Declaration, "")
        } else {
            let qualifiers = line[name_end..].strip_prefix(" = ")?;
            let kind = qualifiers.split(' ').find_map(|word| match word {
                "external" | "extern_weak" => Some(Kind::Declaration),
                "constant" | "alias" => Some(Kind::Constant),
                "global" => Some(Kind::Mutable),
                _ => None,
            })?;
            (kind, qualifiers)
        };
        let is_local = qualifiers.starts_with("internal ") || qualifiers.starts_with("private ");
        Some(Self {
            module,
            name: source.start + name_start..source.start + name_end,
            source,
            kind,
            is_exported: kind != Kind::Declaration && !is_local,
            demangled: OnceLock::new(),
        })
    }
}

/// Whether a function attribute is more than a hint to the optimiser. Those in quotes include the target's features.
fn changes_behaviour(attribute: &str) -> bool {
    ["\"", "naked", "align", "returns_twice", "strictfp"].iter().any(|prefix| attribute.starts_with(prefix))
}
