//! Finding the code in a file that the judge's older compiler would reject.
//!
//! The best witness is that very compiler, if rustup has it. Otherwise clippy knows when each item of std became
//! stable, and `syntax` knows the same of the language.

mod syntax;
#[cfg(test)]
mod tests;

use crate::Edition;
use crate::compiler::diagnostics::lint_name;
use crate::toolchain::{Compile, Rustc, SOURCE, locations};
use anyhow::Result;
use cargo_metadata::diagnostic::Diagnostic;
use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::process::Command;

const CLIPPY_LINT: &str = "clippy::incompatible_msrv";

/// What can tell whether the judge's compiler takes a file.
#[derive(Clone, Debug, Hash)]
pub struct Witnesses {
    /// The 89 of the judge's Rust 1.89.
    minor_version: u32,
    /// That release of rustc.
    toolchain: Option<PathBuf>,
    /// The clippy that belongs to the project's own compiler.
    clippy: Option<PathBuf>,
}

/// A file as the judge compiles it.
pub struct Candidate<'c> {
    pub text: &'c str,
    pub edition: Edition,
    pub flags: &'c [String],
    /// The flags that give it the judge's crates, as the project's own compiler has built them.
    pub imports: &'c [String],
}

#[derive(Default)]
pub struct Findings {
    pub too_new: Vec<TooNew>,
    /// What could not be checked, and why.
    pub unchecked: Option<String>,
}

/// One piece of code that the judge would reject.
#[derive(Debug, PartialEq)]
pub struct TooNew {
    /// Where it starts in the file.
    pub offset: usize,
    pub message: String,
}

impl Witnesses {
    /// There are none to ask if the project's own compiler is no newer than the judge's.
    pub fn find(own: &Rustc, minor_version: u32) -> Option<Self> {
        if own.minor_version() <= minor_version {
            return None;
        }
        let clippy = own.program.with_file_name(format!("clippy-driver{EXE_SUFFIX}"));
        let clippy = if clippy.is_file() { Some(clippy) } else { None };
        Some(Self { minor_version, toolchain: installed_by_rustup(minor_version), clippy })
    }

    pub fn check(&self, file: &Candidate) -> Result<Findings> {
        let judges = self.minor_version;
        if file.edition.first_minor_version() > judges {
            // Such a judge has a second compiler for that edition, and its profile names only the first.
            return Ok(Findings::default());
        }
        if let Some(toolchain) = &self.toolchain
            && file.imports.is_empty()
        {
            return self.ask_toolchain(toolchain, file);
        }

        let survey = syntax::survey(file.text);
        let mut findings = Findings::default();
        for found in survey.features.iter().filter(|found| found.feature.since > judges) {
            findings.too_new.push(self.too_new(found.offset, found.feature.name, found.feature.since));
        }
        match self.ask_clippy(file)? {
            Some(diagnostics) => {
                findings.too_new.extend(diagnostics.iter().filter_map(|said| self.std_item(said, file, &survey)));
            }
            None => {
                findings.unchecked = Some(format!(
                    "the file's use of std was not checked against the judge's Rust 1.{judges}; \
                     for that, run `rustup component add clippy`"
                ));
            }
        }
        Ok(findings)
    }

    fn ask_toolchain(&self, toolchain: &Path, file: &Candidate) -> Result<Findings> {
        let dir = tempfile::tempdir()?;
        let flags = [file.flags, &["--emit=metadata".into()]].concat();
        let report = Rustc::at(toolchain)?.compile(dir.path(), file.text, file.edition, &flags)?;
        let mut findings = Findings::default();
        for error in report.errors() {
            let message = format!("the judge's Rust 1.{} rejects this: {}", self.minor_version, error.message);
            findings.too_new.push(TooNew { offset: locations(error).next().unwrap_or(0), message });
        }
        Ok(findings)
    }

    /// `None` if there is no clippy that works.
    fn ask_clippy(&self, file: &Candidate) -> Result<Option<Vec<Diagnostic>>> {
        let Some(program) = self.clippy.clone() else { return Ok(None) };
        let dir = tempfile::tempdir()?;
        fs_err::write(dir.path().join("clippy.toml"), format!("msrv = '1.{}'", self.minor_version))?;
        let own = ["--emit=metadata".into(), "--cap-lints=allow".into(), format!("--force-warn={CLIPPY_LINT}")];
        let flags = [file.flags, file.imports, &own].concat();
        let clippy = Rustc { program, version: String::new() };
        match clippy.compile_as(&dir.path().join(SOURCE), file.text, file.edition, &flags) {
            Ok(report) if report.compiled => Ok(Some(report.diagnostics)),
            _ => Ok(None),
        }
    }

    /// Reads "current MSRV is `1.89.0` but this item is stable since `1.94.0`".
    fn std_item(&self, said: &Diagnostic, file: &Candidate, survey: &syntax::Survey) -> Option<TooNew> {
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
        Some(self.too_new(span.byte_start as usize, &format!("`{name}`{place}"), since))
    }

    fn too_new(&self, offset: usize, what: &str, since: u32) -> TooNew {
        let message =
            format!("{what} needs Rust 1.{since}, so the judge's 1.{} will not compile it", self.minor_version);
        TooNew { offset, message }
    }
}

/// The compiler of a toolchain such as `1.89.0-x86_64-unknown-linux-gnu`.
fn installed_by_rustup(minor_version: u32) -> Option<PathBuf> {
    let rustup =
        |arguments: &[&str]| String::from_utf8(Command::new("rustup").args(arguments).output().ok()?.stdout).ok();
    let toolchains = rustup(&["toolchain", "list"])?;
    let minor = minor_version.to_string();
    let mut names = toolchains.lines().filter_map(|line| line.split(' ').next());
    let name = names.find(|name| name.split(['.', '-']).take(2).eq(["1", &minor]))?;
    let program = PathBuf::from(rustup(&["which", "--toolchain", name, "rustc"])?.trim_end());
    if program.is_file() { Some(program) } else { None }
}
