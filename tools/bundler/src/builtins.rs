//! The parts of std that ask the compiler where they are: `env!`, `include_str!`, `line!` and the like. Each is
//! replaced by the value that it has in its crate, or refused.

use crate::graph::Crate;
use crate::sources::Sources;
use crate::syntax::{Item, ItemKind, Place, Token, Tokens, all_tokens, lex, walk};
use crate::text::{Edits, Text};
use anyhow::Result;
use std::collections::BTreeSet;
use std::ops::Range;

/// Settles these in `text` as they are for `krate`. `redefined` names the macros that are not std's.
///
/// Exported macros are left alone: they ask about the crate that expands them.
pub fn settle(text: &Text, krate: &Crate, redefined: &BTreeSet<String>, sources: &mut Sources) -> Result<Text> {
    let tokens = lex(text.as_str())?;
    let mut pass = Pass { text, krate, sources, edits: Edits::default(), modules: Vec::new(), done: 0 };
    walk(&tokens, &mut |tokens, index, place| {
        pass.modules.retain(|(_, end)| tokens[index].start < *end);
        if tokens.at(index) == "mod" && tokens.at(index + 2) == "{" {
            pass.modules.push((tokens.at(index + 1).into(), tokens[index + 2].end()));
        }
        if place.exported || tokens[index].start < pass.done {
            return;
        }
        let is_std = |name: &&str| !redefined.contains(*name) || matches!(tokens.before(index, 2), "std" | "core");
        match tokens.call_at(index).filter(is_std) {
            Some(name) => pass.call(name, tokens, index, place),
            None => pass.other(tokens, index, place),
        }
    });
    Ok(text.edited(pass.edits))
}

/// The span of the macro call whose name is at `index`, with any `std::` before it.
pub fn call_span(tokens: &[Token], index: usize) -> Range<usize> {
    let mut first = index;
    if tokens.before(first, 1) == "::" && matches!(tokens.before(first, 2), "std" | "core") {
        first -= if tokens.before(first, 3) == "::" { 3 } else { 2 };
    }
    tokens[first..index + 3].span()
}

/// The value of a string that is made of literals, `concat!` and `env!`.
pub fn constant(arguments: &[Token], krate: &Crate) -> Option<String> {
    let expression = *arguments.comma_separated().first()?;
    let (last, name) = (expression.last()?, expression.call_at(expression.len().wrapping_sub(3)));
    match name {
        Some("concat") => last.inner.comma_separated().into_iter().map(|part| constant(part, krate)).collect(),
        Some("env") => variable(&constant(&last.inner, krate)?, krate),
        _ => last.string().filter(|_| expression.len() == 1),
    }
}

/// A variable that Cargo or the build script sets while it compiles the crate.
fn variable(name: &str, krate: &Crate) -> Option<String> {
    let (package, script) = (krate.package, krate.script.as_ref());
    if let Some((_, value)) = script.and_then(|script| script.env.iter().rfind(|(key, _)| key == name)) {
        return Some(value.clone());
    }
    let optional = |value: &Option<String>| value.clone().unwrap_or_default();
    Some(match name {
        "CARGO_PKG_NAME" => package.name.to_string(),
        "CARGO_PKG_VERSION" => package.version.to_string(),
        "CARGO_PKG_VERSION_MAJOR" => package.version.major.to_string(),
        "CARGO_PKG_VERSION_MINOR" => package.version.minor.to_string(),
        "CARGO_PKG_VERSION_PATCH" => package.version.patch.to_string(),
        "CARGO_PKG_VERSION_PRE" => package.version.pre.to_string(),
        "CARGO_PKG_AUTHORS" => package.authors.join(":"),
        "CARGO_PKG_DESCRIPTION" => optional(&package.description),
        "CARGO_PKG_HOMEPAGE" => optional(&package.homepage),
        "CARGO_PKG_REPOSITORY" => optional(&package.repository),
        "CARGO_PKG_LICENSE" => optional(&package.license),
        "CARGO_CRATE_NAME" => krate.target.name.replace('-', "_"),
        "CARGO_BIN_NAME" if krate.target.is_bin() => krate.target.name.clone(),
        "CARGO_MANIFEST_DIR" => package.manifest_path.parent()?.to_string(),
        "OUT_DIR" => script?.out_dir.to_string(),
        _ => return None,
    })
}

struct Pass<'p> {
    text: &'p Text,
    krate: &'p Crate<'p>,
    sources: &'p mut Sources,
    edits: Edits,
    /// The modules around the current token, and where each ends.
    modules: Vec<(String, usize)>,
    /// Where the last call that was replaced ends.
    done: usize,
}

impl Pass<'_> {
    fn call(&mut self, name: &str, tokens: &[Token], index: usize, place: Place) {
        let span = call_span(tokens, index);
        let argument = || constant(tokens.inside(index + 2), self.krate);
        let value = match name {
            "env" | "option_env" => self.environment(name, argument(), span.start),
            "include_str" | "include_bytes" => self.file_content(name, argument(), span.start),
            "line" | "column" | "file" | "module_path" => self.position(name, span.start, place),
            _ => None,
        };
        if let Some(value) = value {
            self.done = span.end;
            self.edits.replace(span, value);
        }
    }

    fn environment(&mut self, call: &str, name: Option<String>, at: usize) -> Option<String> {
        let name = name.unwrap_or_else(|| "this variable".into());
        let local_folders = [variable("CARGO_MANIFEST_DIR", self.krate), variable("OUT_DIR", self.krate)];
        let is_portable = |value: &String| !local_folders.iter().flatten().any(|folder| value.contains(folder));
        match variable(&name, self.krate).filter(is_portable) {
            Some(value) if call == "env" => return Some(format!("{value:?}")),
            Some(value) => return Some(format!("::core::option::Option::Some({value:?})")),
            None if call == "option_env" && !name.starts_with("CARGO") && std::env::var_os(&name).is_none() => {
                self.sources.note(self.text, at, format!("the judge's environment decides the value of {name}"));
            }
            None => {
                let cause = format!("`{call}!` reads {name}, which belongs to this machine and not to the judge");
                self.sources.forbid(self.text, at, cause, "write the value in the source, or use a `cfg`");
            }
        }
        None
    }

    fn file_content(&mut self, call: &str, path: Option<String>, at: usize) -> Option<String> {
        let folder = self.sources.file(self.text.origin_near(at)?).path.parent()?;
        let bytes = path.and_then(|path| std::fs::read(folder.join(path)).ok());
        let literal = bytes.and_then(|bytes| match call {
            "include_str" => String::from_utf8(bytes).ok().map(|text| format!("{text:?}")),
            _ => Some(format!("b\"{}\"", bytes.escape_ascii())),
        });
        if literal.is_none() {
            let cause = format!("the file that this `{call}!` names cannot be read");
            self.sources.forbid(self.text, at, cause, "give its path as a string literal");
        }
        literal
    }

    fn position(&mut self, call: &str, at: usize, place: Place) -> Option<String> {
        let origin = self.text.origin(at)?;
        let (line, column) = self.sources.line_and_column(origin);
        let modules: String = self.modules.iter().map(|(name, _)| format!("::{name}")).collect();
        // Inside a macro, these tell where the macro was called.
        let value = match call {
            _ if place.definition.is_some() => None,
            "line" => Some(format!("{line}u32")),
            "column" => Some(format!("{column}u32")),
            "file" => self.sources.relative(origin).map(|path| format!("{:?}", path.to_string_lossy())),
            _ => Some(format!("\"{}{modules}\"", self.krate.target.name.replace('-', "_"))),
        };
        if value.is_none() {
            self.moves(&format!("`{call}!`"), at, place);
        }
        value
    }

    fn other(&mut self, tokens: &[Token], index: usize, place: Place) {
        let at = tokens[index].start;
        match (tokens.before(index, 2), tokens.before(index, 1), tokens.at(index), tokens.at(index + 1)) {
            ("Location", "::", "caller", _) => self.moves("`Location::caller`", at, place),
            (_, before, "type_name", "::" | "as") | (_, before, "type_name_of_val", "(" | "::" | "as")
                if before != "." =>
            {
                self.moves("`type_name`", at, place);
            }
            (_, _, "link", "(") if place.in_attribute && self.names_a_library(tokens.inside(index + 1)) => {
                self.native(at)
            }
            (_, _, "extern", _)
                if self.krate.script.as_ref().is_some_and(|script| !script.linked_libs.is_empty())
                    && Item::parse(&tokens[index..]).is_some_and(|item| item.kind == ItemKind::Foreign) =>
            {
                self.native(at);
            }
            ("#", "!", "[", _) if tokens.inside(index).at(0) == "feature" => {
                self.sources.forbid(self.text, at, "`#![feature]` needs nightly Rust", "turn off what asks for it");
            }
            _ => {}
        }
    }

    /// Whether a `#[link]` asks for more than every program already has.
    fn names_a_library(&self, arguments: &[Token]) -> bool {
        let is_system = |name: String| matches!(name.as_str(), "c" | "m" | "pthread" | "dl" | "kernel32");
        !all_tokens(arguments).find_map(Token::string).is_some_and(is_system)
    }

    fn native(&mut self, at: usize) {
        let cause = "this is native code from a library or a build script, which the judge cannot link";
        self.sources.forbid(
            self.text,
            at,
            cause,
            "turn off the feature that brings it in, or use a crate that is written in Rust alone",
        );
    }

    /// Refuses something whose value changes in a bundle, unless only stderr sees it.
    fn moves(&mut self, what: &str, at: usize, place: Place) {
        if !place.for_stderr {
            let cause = format!("{what} would give another value here once the crates are one file");
            self.sources.forbid(
                self.text,
                at,
                cause,
                "write the value out, or use it only inside `eprintln!` or `panic!`",
            );
        }
    }
}
