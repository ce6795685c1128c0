//! Getting what procedural macros write, on stable Rust.
//!
//! The reference build compiles a copy of each such crate, in which every entry point also records its output.

use crate::syntax::{Container, Source, attributes, lex, parse_items};
use anyhow::Result;
use cargo_metadata::Package;
use contest_builder::Unit;
use fs_err as fs;
use std::path::{Path, PathBuf};

const RECORDER: &str = include_str!("recorder.rs");

/// One call of a procedural macro, as the compiler prints its tokens.
pub struct Recorded {
    /// The folder of the macro's package.
    pub package_dir: PathBuf,
    pub name: String,
    /// What an attribute has in parentheses.
    pub arguments: String,
    /// The item, or the arguments of a call with `!`.
    pub input: String,
    pub output: String,
}

impl Recorded {
    /// What procedural macros wrote for a crate.
    pub fn all_for(unit: &Unit) -> Vec<Self> {
        let text = fs::read_to_string(unit.expansions_file()).unwrap_or_default();
        let fields: Vec<&str> = text.split('\0').collect();
        let records = fields.as_chunks().0.iter().map(|&[package_dir, name, arguments, input, output]| Self {
            package_dir: package_dir.into(),
            name: name.into(),
            arguments: arguments.into(),
            input: input.into(),
            output: output.into(),
        });
        records.collect()
    }
}

/// Brings the package's recording copy in `dir` up to date, and returns its root file.
pub fn recording_copy(package: &Package, dir: &Path) -> Result<Option<PathBuf>> {
    let library = package.targets.iter().find(|target| target.is_proc_macro());
    let (Some(library), Some(home)) = (library, package.manifest_path.parent()) else { return Ok(None) };
    let Ok(root) = library.src_path.strip_prefix(home) else { return Ok(None) };
    let copy = dir.join(format!("{}-{}", package.name, package.version));
    let is_source = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !matches!(entry.file_name().to_str(), Some("target" | ".git"))
    };
    for entry in walkdir::WalkDir::new(home).into_iter().filter_entry(is_source).flatten() {
        if entry.path().is_file() && entry.path() != library.src_path {
            update(&copy.join(entry.path().strip_prefix(home)?), &fs::read(entry.path())?)?;
        }
    }
    let text = fs::read_to_string(&library.src_path)?;
    update(&copy.join(root), with_recorder(text.trim_start_matches('\u{FEFF}')).as_bytes())?;
    Ok(Some(copy.join(root)))
}

/// A file that is written again makes Cargo build again.
fn update(path: &Path, content: &[u8]) -> std::io::Result<()> {
    if fs::read(path).is_ok_and(|known| known == content) {
        return Ok(());
    }
    fs::create_dir_all(path.with_file_name(""))?;
    fs::write(path, content)
}

/// Puts each entry point inside a function of the same name that records it. Every line keeps its number.
fn with_recorder(text: &str) -> String {
    let tokens = lex(&Source::new(text.into(), None)).unwrap_or_default();
    let start = attributes(&tokens).take_while(|attribute| attribute.is_inner).map(|inner| inner.tokens.len()).sum();
    let (mut changed, mut done) = (String::new(), 0);
    for function in parse_items(&tokens[start..], Container::Module) {
        let entry = attributes(&function.tokens).find(|attribute| attribute.name().starts_with("proc_macro"));
        let keyword = function.core().iter().position(|token| token.is("fn"));
        let (Some(entry), Some(keyword), Some(body)) = (entry, keyword, function.body()) else { continue };
        let (keyword, written_name) = (&function.core()[keyword], function.core()[keyword + 1].text());
        let name = entry.arguments().first().map_or(written_name, |derived| derived.text());
        let stream = "proc_macro::TokenStream";
        let (parameters, arguments, call) = match entry.name() {
            "proc_macro_attribute" => (
                format!("arguments: {stream}, input: {stream}"),
                "arguments".into(),
                "inputs[0].clone(), inputs[1].clone()",
            ),
            _ => (format!("input: {stream}"), format!("{stream}::new()"), "inputs[1].clone()"),
        };
        changed += &text[done..keyword.span.start];
        changed += &format!("fn {written_name}({parameters}) -> {stream} {{ ");
        changed += &text[keyword.span.start..body.span.end];
        changed +=
            &format!(" __record_for_contest({name:?}, [{arguments}, input], |inputs| {written_name}({call})) }}");
        done = body.span.end;
    }
    format!("{changed}{}\n#[allow(dead_code)]\n{RECORDER}", &text[done..])
}
