//! Finding the code in a file that the judge's older compiler would reject.
//!
//! The best witness is that very compiler, if rustup has it. Otherwise clippy knows when each item of std became
//! stable, and `syntax` knows the same of the language.

mod syntax;
#[cfg(test)]
mod tests;

use crate::compiler::diagnostics::lint_name;
use crate::toolchain::{Compile, Rustc, SOURCE, locations};
use crate::{Edition, Request};
use anyhow::Result;
use cargo_metadata::diagnostic::Diagnostic;
use contest_builder::rustup;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

const CLIPPY_LINT: &str = "clippy::incompatible_msrv";

/// How a file fares with a release of Rust.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct OlderRust {
    /// The release.
    pub release: Release,
    /// What was asked.
    pub witness: Witness,
    /// The first few things that the release lacks, each with its place.
    pub too_new: Vec<String>,
}

/// A release of Rust, by the 89 of 1.89, and why it matters.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
pub enum Release {
    /// The judge compiles with it.
    Judge(u32),
    /// The judge's is not known, and this is the oldest that the crate's `rust-version` and the file's edition allow.
    Declared(u32),
}

/// What can tell whether a release takes a file, the best first.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
pub enum Witness {
    /// That release, or an older one, has compiled it.
    Compiler,
    /// Common syntax and the items of std were dated. Newer trait impls, paths and macros are missed.
    Clippy,
    /// Only common syntax was dated.
    Syntax,
}

/// The witnesses that this machine has.
#[derive(Clone, Debug, Hash)]
pub struct Witnesses {
    /// The minor versions of the compiler that makes the file, of the judge's, and of the crate's `rust-version`.
    own: u32,
    judges: Option<u32>,
    declared: Option<u32>,
    judges_compiler: Option<Rustc>,
    /// The clippy that belongs to the compiler that makes the file.
    clippy: Option<PathBuf>,
}

/// A file as the judge compiles it.
pub struct Candidate<'c> {
    pub text: &'c str,
    pub edition: Edition,
    pub flags: &'c [String],
    /// The flags that give it the judge's crates, as the project's own compiler has built them.
    pub imports: &'c [String],
    /// The same, as the judge's compiler has.
    pub older_imports: Option<&'c [String]>,
}

pub struct Findings {
    pub release: Release,
    pub witness: Witness,
    pub too_new: Vec<TooNew>,
}

/// One piece of code that the release would reject.
#[derive(Debug, PartialEq)]
pub struct TooNew {
    /// Where it starts in the file.
    pub offset: usize,
    pub message: String,
}

impl Witnesses {
    pub fn find(request: &Request, rustc: &Rustc) -> Self {
        let mut witnesses = Self {
            own: rustc.minor_version(),
            judges: request.judge_minor_version,
            declared: request.package.rust_version.as_ref().map(|version| version.minor as u32),
            judges_compiler: None,
            clippy: rustc.clippy(),
        };
        if let Some(Ok(named)) = request.rustc.as_deref().map(Rustc::at) {
            // The user says that this is the judge's, and it does the final compile.
            witnesses.own = named.minor_version();
            witnesses.judges = Some(witnesses.own);
        } else if let Some(judges) = witnesses.judges.filter(|&judges| judges < witnesses.own) {
            witnesses.judges_compiler = rustup::release(judges);
        }
        witnesses
    }

    pub fn judges_compiler(&self) -> Option<&Rustc> {
        self.judges_compiler.as_ref()
    }

    /// `None` if neither the judge nor the crate names a release.
    pub fn check(&self, file: &Candidate) -> Result<Option<Findings>> {
        // A judge whose compiler lacks the file's edition has a second one, and its profile names only the first.
        let first = file.edition.first_minor_version();
        let (release, minor) = match (self.judges, self.declared) {
            (Some(judges), _) if judges >= first => (Release::Judge(judges), judges),
            (_, Some(declared)) => (Release::Declared(declared.max(first)), declared.max(first)),
            _ => return Ok(None),
        };
        if self.own <= minor {
            return Ok(Some(Findings { release, witness: Witness::Compiler, too_new: Vec::new() }));
        }
        let imports = if file.imports.is_empty() { Some(file.imports) } else { file.older_imports };
        if let (Release::Judge(_), Some(rustc), Some(imports)) = (release, &self.judges_compiler, imports)
            && let Some(too_new) = ask_compiler(rustc, file, imports)?
        {
            return Ok(Some(Findings { release, witness: Witness::Compiler, too_new }));
        }

        let survey = syntax::survey(file.text);
        let mut findings = Findings { release, witness: Witness::Syntax, too_new: Vec::new() };
        for found in survey.features.iter().filter(|found| found.feature.since > minor) {
            findings.too_new.push(TooNew::needs(found.offset, found.feature.name, found.feature.since));
        }
        if let Some(diagnostics) = self.ask_clippy(file, minor)? {
            findings.witness = Witness::Clippy;
            findings.too_new.extend(diagnostics.iter().filter_map(|said| std_item(said, file, &survey)));
        }
        Ok(Some(findings))
    }

    /// `None` if there is no clippy that works.
    fn ask_clippy(&self, file: &Candidate, minor_version: u32) -> Result<Option<Vec<Diagnostic>>> {
        let Some(program) = self.clippy.clone() else { return Ok(None) };
        let dir = tempfile::tempdir()?;
        fs_err::write(dir.path().join("clippy.toml"), format!("msrv = '1.{minor_version}'"))?;
        let own = ["--emit=metadata".into(), "--cap-lints=allow".into(), format!("--force-warn={CLIPPY_LINT}")];
        let flags = [file.flags, file.imports, &own].concat();
        let clippy = Rustc { program, version: String::new() };
        match clippy.compile_as(&dir.path().join(SOURCE), file.text, file.edition, &flags) {
            Ok(report) if report.compiled => Ok(Some(report.diagnostics)),
            _ => Ok(None),
        }
    }
}

/// `None` if the compiler fails without blaming the file, as a damaged one does.
fn ask_compiler(rustc: &Rustc, file: &Candidate, imports: &[String]) -> Result<Option<Vec<TooNew>>> {
    let dir = tempfile::tempdir()?;
    let flags = [file.flags, imports, &["--emit=metadata".into()]].concat();
    let report = rustc.compile(dir.path(), file.text, file.edition, &flags)?;
    let mut too_new = Vec::new();
    for error in report.errors() {
        too_new.extend(locations(error).next().map(|offset| TooNew { offset, message: error.message.clone() }));
    }
    Ok(if report.compiled || !too_new.is_empty() { Some(too_new) } else { None })
}

/// Reads "current MSRV is `1.89.0` but this item is stable since `1.94.0`".
fn std_item(said: &Diagnostic, file: &Candidate, survey: &syntax::Survey) -> Option<TooNew> {
    if lint_name(said) != Some(CLIPPY_LINT) {
        return None;
    }
    let since = said.message.rsplit('`').nth(1)?.split('.').nth(1)?.parse().ok()?;
    let span = said.spans.iter().find(|span| span.is_primary && span.file_name == SOURCE)?;
    let code = file.text.get(span.byte_start as usize..span.byte_end as usize)?;
    let name = code.split(['(', '<', '\n']).next()?.trim_end_matches(':');
    // A trait's method of that name stands in for std's on the judge.
    if survey.trait_methods.contains(name.rsplit("::").next()?) {
        return None;
    }
    let place = if said.message.contains("`const` context") { " in a constant" } else { "" };
    Some(TooNew::needs(span.byte_start as usize, &format!("`{name}`{place}"), since))
}

impl TooNew {
    fn needs(offset: usize, what: &str, since: u32) -> Self {
        Self { offset, message: format!("{what} needs Rust 1.{since}") }
    }
}
