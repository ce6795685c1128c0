//! Running a bare compiler in an empty folder, as a judge does.

use crate::Edition;
use crate::sources::Sources;
use crate::text::Text;
use anyhow::{Context, Result, ensure};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel, DiagnosticSpan};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

pub const SOURCE: &str = "Main.rs";

pub struct Rustc {
    program: PathBuf,
    flags: Vec<String>,
}

/// What the compiler said about a text.
pub struct Report {
    pub compiled: bool,
    pub diagnostics: Vec<Diagnostic>,
    /// What it printed that is no diagnostic, such as a crash.
    other: String,
}

impl Rustc {
    /// The judge's compiler if there is one, and otherwise the one that Cargo uses.
    pub fn new(program: Option<&Path>, flags: Vec<String>) -> Result<Self> {
        let program = program.map_or_else(|| std::env::var_os("RUSTC").unwrap_or("rustc".into()).into(), PathBuf::from);
        // It runs in another folder, where only a bare name or an absolute path still finds it.
        let program = if program.components().count() > 1 { std::path::absolute(program)? } else { program };
        Ok(Self { program, flags })
    }

    fn run(&self, dir: &Path, arguments: &[&str]) -> Result<Output> {
        let mut command = Command::new(&self.program);
        for (name, _) in std::env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"CARGO")) {
            command.env_remove(name);
        }
        let output = command.current_dir(dir).args(&self.flags).args(arguments).output();
        output.with_context(|| format!("cannot run the compiler `{}`", self.program.display()))
    }

    /// What the compiler prints when it is asked a question.
    pub fn ask(&self, dir: &Path, question: &[&str]) -> Result<String> {
        let output = self.run(dir, question)?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "`{} {}` failed: {complaint}", self.program.display(), self.flags.join(" "));
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }

    pub fn compile(&self, dir: &Path, source: &str, edition: Edition, more: &[&str]) -> Result<Report> {
        std::fs::write(dir.join(SOURCE), source)?;
        let output =
            self.run(dir, &[&[SOURCE, "--edition", &edition.to_string(), "--error-format=json"], more].concat())?;
        let mut report = Report { compiled: output.status.success(), diagnostics: Vec::new(), other: String::new() };
        for line in String::from_utf8_lossy(&output.stderr).lines() {
            match serde_json::from_str(line) {
                Ok(diagnostic) => report.diagnostics.push(diagnostic),
                Err(_) => report.other += &format!("{line}\n"),
            }
        }
        Ok(report)
    }
}

impl Report {
    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics
            .iter()
            .filter(|diagnostic| is_error(diagnostic) && !diagnostic.message.starts_with("aborting due to"))
    }

    /// The first few errors, each at its author's file and line.
    pub fn describe(&self, text: &Text, sources: &Sources) -> String {
        let describe = |error: &Diagnostic| match location(error) {
            Some(offset) => format!("{}: {}\n", sources.place(text, offset), error.message),
            None => error.rendered.clone().unwrap_or_else(|| error.message.clone()),
        };
        (self.errors().take(5).map(describe).collect::<String>() + &self.other).trim_end().into()
    }
}

pub fn is_error(diagnostic: &Diagnostic) -> bool {
    matches!(diagnostic.level, DiagnosticLevel::Error | DiagnosticLevel::Ice)
}

/// A diagnostic's error number or lint name, or `""`.
pub fn code(diagnostic: &Diagnostic) -> &str {
    diagnostic.code.as_ref().map_or("", |code| &code.code)
}

/// Where a diagnostic points in the text that was compiled.
pub fn location(diagnostic: &Diagnostic) -> Option<usize> {
    outward(diagnostic).next().map(|span| span.start)
}

/// That span, then those of the macro calls that it came from.
pub fn outward(diagnostic: &Diagnostic) -> impl Iterator<Item = Range<usize>> {
    let primary = diagnostic.spans.iter().find(|span| span.is_primary);
    std::iter::successors(primary, |span| span.expansion.as_ref().map(|expansion| &expansion.span))
        .filter_map(byte_range)
}

pub fn byte_range(span: &DiagnosticSpan) -> Option<Range<usize>> {
    (span.file_name == SOURCE).then_some(span.byte_start as usize..span.byte_end as usize)
}
