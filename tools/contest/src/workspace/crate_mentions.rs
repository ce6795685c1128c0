//! Which crates a program names: a quick guess from its text, and the compiler's word on it.

use crate::system::{fingerprint, rust_source};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticSpan};
use contest_problem::read_text;
use proc_macro2::{TokenStream, TokenTree};
use std::collections::BTreeSet;
use std::path::Path;

/// rustc's codes for an import, a path and an `extern crate` that lead nowhere.
const UNRESOLVED: [&str; 3] = ["E0432", "E0433", "E0463"];

#[derive(Default)]
struct Mentions {
    /// The names that stand where a crate's could.
    paths: BTreeSet<String>,
    modules: BTreeSet<String>,
}

/// The names in the Rust files below `dir` that may mean crates. A name that a module there has is never one.
pub fn guess(dir: &Path) -> BTreeSet<String> {
    let mut mentions = Mentions::default();
    for file in fingerprint::users_files(dir) {
        if file.extension() == Some("rs".as_ref())
            && let Ok(text) = read_text(&file)
            && let Ok(tokens) = rust_source::tokens(&text)
        {
            mentions.scan(tokens);
        }
    }
    &mentions.paths - &mentions.modules
}

impl Mentions {
    fn scan(&mut self, tokens: TokenStream) {
        let tokens: Vec<TokenTree> = tokens.into_iter().collect();
        for (index, token) in tokens.iter().enumerate() {
            match (&tokens[..index], token, &tokens[index + 1..]) {
                (_, TokenTree::Group(group), _) => self.scan(group.stream()),
                ([.., TokenTree::Ident(keyword)], TokenTree::Ident(name), _) if keyword == "mod" => {
                    self.modules.insert(name.to_string());
                }
                ([.., TokenTree::Ident(keyword)], TokenTree::Ident(name), _)
                    if keyword == "use" || keyword == "crate" =>
                {
                    self.paths.insert(name.to_string());
                }
                ([.., TokenTree::Ident(parent), _, colon], _, _) if parent == "std" && is_colon(colon) => {}
                (_, TokenTree::Ident(name), [first, second, ..]) if is_colon(first) && is_colon(second) => {
                    self.paths.insert(name.to_string());
                }
                _ => {}
            }
        }
    }
}

fn is_colon(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == ':')
}

/// The names that start a path in the package at `dir`, and that the compiler could not find. It ran in `root`.
pub fn unresolved(errors: &[Diagnostic], root: &Path, dir: &Path) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for error in errors {
        if !error.code.as_ref().is_some_and(|code| UNRESOLVED.contains(&code.code.as_str())) {
            continue;
        }
        for span in &error.spans {
            if span.is_primary && root.join(&span.file_name).starts_with(dir) {
                names.extend(first_segment(span));
            }
        }
    }
    names
}

/// The name that the span starts with, unless that is inside another path, as in `crate::num`.
fn first_segment(span: &DiagnosticSpan) -> Option<String> {
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
    let line = span.text.first()?;
    let (start, _) = line.text.char_indices().nth(line.highlight_start.checked_sub(1)?)?;
    let (before, marked) = line.text.split_at(start);
    if before.trim_end_matches('{').strip_suffix("::").is_some_and(|parent| parent.ends_with(is_in_name)) {
        return None;
    }
    let mut words = marked.split(|c| !is_in_name(c));
    words.find(|word| !["", "pub", "extern", "crate"].contains(word)).map(String::from)
}
