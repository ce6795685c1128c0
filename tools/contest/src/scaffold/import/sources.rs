//! The files of one crate, and the other crates that they name.

use crate::system::rust_source::{self, Unreadable};
use crate::system::text;
use anyhow::{Context, Result, bail, ensure};
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};

/// A `::` after one of these starts a path, as in `use ::num::Integer`.
const KEYWORDS: [&str; 13] =
    ["as", "dyn", "else", "for", "if", "impl", "in", "let", "match", "mut", "return", "use", "while"];

const MOST_FILES: usize = 10_000;
/// The most that the files of one crate may hold together, in MiB.
const LARGEST_CRATE: u64 = 256;

pub struct Sources {
    /// The content of each file, by its path in the new crate.
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    /// Which of them is the crate's root.
    pub root: PathBuf,
    /// The words that start a path, among which are the names of the crates in use.
    pub path_starts: BTreeSet<String>,
}

#[derive(Default)]
struct Reader {
    files: BTreeMap<PathBuf, Vec<u8>>,
    path_starts: BTreeSet<String>,
    /// The sources that are named and not yet read, each with the folder in which its `mod name;` looks.
    pending: Vec<(PathBuf, PathBuf)>,
    bytes: u64,
}

/// Where some tokens stand.
#[derive(Clone)]
struct Scope {
    /// The folder of their file, from which `include!` starts.
    file_dir: PathBuf,
    /// The folder in which `mod name;` looks.
    module_dir: PathBuf,
    /// The folder from which `#[path]` starts.
    path_dir: PathBuf,
    braces: Braces,
}

#[derive(Clone, Copy, PartialEq)]
enum Braces {
    /// `use {num, rand as random}`, where a lone word is a crate.
    OfCrates,
    /// `use std::{num::Wrapping}`, where no word is.
    OfItems,
    Other,
}

impl Sources {
    /// Reads a crate from its root, which becomes `src/NEW_NAME` if the other files can stay where it looks for them.
    pub fn read(root: &Path, new_name: &str) -> Result<Self> {
        let root = normalised(root);
        let root_dir = root.with_file_name("");
        let mut reader = Reader::default();
        reader.read_code(&root, &root_dir)?;
        while let Some((file, module_dir)) = reader.pending.pop() {
            reader.read_code(&file, &module_dir)?;
        }

        let holds_all = |dir: &&Path| reader.files.keys().all(|file| file.starts_with(dir));
        let base = root_dir.ancestors().find(holds_all).context("its files have no folder in common")?;
        let can_rename = base == root_dir && !reader.files.contains_key(&root_dir.join(new_name));
        let new_root = Path::new("src").join(if can_rename { Path::new(new_name) } else { root.strip_prefix(base)? });
        let mut files = BTreeMap::new();
        for (file, content) in reader.files {
            let path = if file == root { new_root.clone() } else { Path::new("src").join(file.strip_prefix(base)?) };
            files.insert(path, content);
        }
        Ok(Self { files, root: new_root, path_starts: reader.path_starts })
    }

    /// Whether the code may include a file by way of a variable that Cargo sets, which cannot be followed.
    pub fn may_need_other_files(&self) -> bool {
        let mut texts = self.files.values().map(|content| String::from_utf8_lossy(content));
        texts.any(|text| text.contains("\"OUT_DIR\"") || text.contains("\"CARGO_MANIFEST_DIR\""))
    }
}

impl Reader {
    fn read_code(&mut self, file: &Path, module_dir: &Path) -> Result<()> {
        let file = normalised(file);
        if self.files.contains_key(&file) {
            return Ok(());
        }
        self.count(&file)?;
        let text = text::read_file(&file, text::LARGEST_SOURCE)?.replace("\r\n", "\n");
        let file_dir = file.with_file_name("");
        self.files.insert(file.clone(), text.clone().into_bytes());
        let tokens = match rust_source::tokens(&text) {
            Ok(tokens) => tokens,
            Err(Unreadable::Malformed) => {
                // An unfinished solution is copied too, with every crate that it may name.
                self.path_starts.extend(text.split(|c: char| !c.is_alphanumeric() && c != '_').map(String::from));
                return Ok(());
            }
            Err(too_deep) => bail!("in {}: {too_deep}", file.display()),
        };
        let scope =
            Scope { path_dir: file_dir.clone(), file_dir, module_dir: module_dir.into(), braces: Braces::Other };
        self.scan(tokens, &scope)
    }

    /// Fails if the crate would be too large with this file.
    fn count(&mut self, file: &Path) -> Result<()> {
        self.bytes += fs_err::metadata(file)?.len();
        ensure!(
            self.files.len() < MOST_FILES && self.bytes <= LARGEST_CRATE << 20,
            "with {}, its sources are past the limit of {MOST_FILES} files or {LARGEST_CRATE} MiB",
            file.display()
        );
        Ok(())
    }

    /// A file that is named but missing is left for the compiler to report, since a `cfg` may switch it off.
    fn scan(&mut self, tokens: TokenStream, scope: &Scope) -> Result<()> {
        let tokens = Vec::from_iter(tokens);
        let texts: Vec<String> = tokens.iter().map(text_of).collect();
        let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
        let mut path_attribute = None;
        for (index, token) in tokens.iter().enumerate() {
            let (before, after) = (&texts[..index], &texts[index + 1..]);
            let TokenTree::Group(group) = token else {
                if matches!(token, TokenTree::Ident(_)) && starts_a_path(before, after, scope.braces) {
                    self.path_starts.insert(texts[index].into());
                }
                if let ([.., "mod", name], ";") = (before, texts[index]) {
                    self.note_module(name, path_attribute.take(), scope);
                }
                continue;
            };
            let mut inner = Scope { braces: Braces::Other, ..scope.clone() };
            match before {
                [.., "#"] => path_attribute = path_in_attribute(group.stream()).or(path_attribute),
                [.., "mod", name] => {
                    inner.module_dir = match path_attribute.take() {
                        Some(path) => scope.path_dir.join(path),
                        None => scope.module_dir.join(name),
                    };
                    inner.path_dir = inner.module_dir.clone();
                }
                [.., name @ ("include" | "include_str" | "include_bytes"), "!"] => {
                    self.read_included(name, group.stream(), scope)?;
                }
                [.., "use"] | [.., "use", ":", ":"] => inner.braces = Braces::OfCrates,
                [.., ":", ":"] if group.delimiter() == Delimiter::Brace => inner.braces = Braces::OfItems,
                _ => {}
            }
            self.scan(group.stream(), &inner)?;
        }
        Ok(())
    }

    fn note_module(&mut self, name: &str, path_attribute: Option<PathBuf>, scope: &Scope) {
        let own_dir = scope.module_dir.join(name.trim_start_matches("r#"));
        let (places, module_dir) = match path_attribute {
            Some(path) => (vec![scope.path_dir.join(&path)], scope.path_dir.join(&path).with_file_name("")),
            None => (vec![own_dir.with_extension("rs"), own_dir.join("mod.rs")], own_dir),
        };
        if let Some(file) = places.into_iter().find(|file| normalised(file).is_file()) {
            self.pending.push((file, module_dir));
        }
    }

    fn read_included(&mut self, macro_name: &str, arguments: TokenStream, scope: &Scope) -> Result<()> {
        let Some(path) = arguments.into_iter().next().as_ref().and_then(relative_path) else { return Ok(()) };
        let file = normalised(&scope.file_dir.join(path));
        if !file.is_file() {
            return Ok(());
        }
        if macro_name == "include" {
            self.pending.push((file.clone(), file.with_file_name("")));
        } else if !self.files.contains_key(&file) {
            self.count(&file)?;
            self.files.insert(file.clone(), fs_err::read(&file)?);
        }
        Ok(())
    }
}

/// Whether the word between these tokens is the first of a path, as `num` is in `num::pow` but not in `std::num::X`.
fn starts_a_path(before: &[&str], after: &[&str], braces: Braces) -> bool {
    match before {
        _ if braces == Braces::OfItems => false,
        [.., "use"] | [.., "use", ":", ":"] | [.., "extern", "crate"] => true,
        [] | [.., ","] if braces == Braces::OfCrates => true,
        [.., parent, ":", ":"] if parent.starts_with(char::is_alphabetic) && !KEYWORDS.contains(parent) => false,
        _ => after.starts_with(&[":", ":"]),
    }
}

/// The text of a word or a punctuation mark, and nothing for the rest.
fn text_of(token: &TokenTree) -> String {
    match token {
        TokenTree::Ident(word) => word.to_string(),
        TokenTree::Punct(mark) => mark.as_char().into(),
        TokenTree::Group(_) | TokenTree::Literal(_) => String::new(),
    }
}

/// The path in `path = "../lib.rs"`.
fn path_in_attribute(attribute: TokenStream) -> Option<PathBuf> {
    match &Vec::from_iter(attribute)[..] {
        [TokenTree::Ident(key), _, value] if key == "path" => relative_path(value),
        _ => None,
    }
}

/// An absolute path works from the new crate too, so its file is not copied.
fn relative_path(literal: &TokenTree) -> Option<PathBuf> {
    let text = literal.to_string();
    let path = PathBuf::from(text.trim_start_matches('r').trim_matches('#').strip_prefix('"')?.strip_suffix('"')?);
    if path.is_relative() { Some(path) } else { None }
}

/// The path without `.` and `..`. Links are not followed, since the copy must have the layout that the code names.
fn normalised(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            plain.pop();
        } else {
            plain.push(part);
        }
    }
    plain
}
