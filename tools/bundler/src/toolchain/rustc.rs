//! Running a bare compiler in an empty folder, as a judge does.

use crate::Edition;
use crate::compiler::diagnostics::is_summary;
use anyhow::{Context, Result};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use contest_builder::Rustc;
use fs_err as fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// The name of the file that is compiled.
pub const SOURCE: &str = "Main.rs";

/// What the compiler said about a text.
pub struct Report {
    pub compiled: bool,
    pub diagnostics: Vec<Diagnostic>,
    /// What it printed that is no diagnostic, such as a crash.
    pub other: String,
}

/// Compiles a text with nothing but the compiler.
pub trait Compile {
    /// Compiles, but stops the compiler as soon as another thread sets `is_cancelled`.
    fn compile_unless(
        &self,
        file: &Path,
        source: &str,
        edition: Edition,
        flags: &[String],
        is_cancelled: &AtomicBool,
    ) -> Result<Report>;

    fn compile(&self, dir: &Path, source: &str, edition: Edition, flags: &[String]) -> Result<Report> {
        self.compile_as(&dir.join(SOURCE), source, edition, flags)
    }

    fn compile_as(&self, file: &Path, source: &str, edition: Edition, flags: &[String]) -> Result<Report> {
        self.compile_unless(file, source, edition, flags, &AtomicBool::new(false))
    }
}

impl Compile for Rustc {
    fn compile_unless(
        &self,
        file: &Path,
        source: &str,
        edition: Edition,
        flags: &[String],
        is_cancelled: &AtomicBool,
    ) -> Result<Report> {
        fs::write(file, source)?;
        let mut command = Command::new(&self.program);
        for (name, _) in std::env::vars_os() {
            if name.as_encoded_bytes().starts_with(b"CARGO") || name.as_encoded_bytes().starts_with(b"CLIPPY") {
                command.env_remove(name);
            }
        }
        command.current_dir(file.with_file_name("")).args(flags).args(file.file_name());
        let messages = file.with_extension("json");
        command
            .args(["--edition", &edition.to_string(), "--error-format=json"])
            .stderr(fs::File::create(&messages)?.into_file());
        let child = command.stdin(Stdio::null()).stdout(Stdio::null()).spawn();
        let mut child = child.with_context(|| format!("cannot run the compiler `{}`", self.program.display()))?;
        let status = loop {
            match child.try_wait()? {
                Some(status) => break status,
                None if is_cancelled.load(Ordering::Relaxed) => child.kill()?,
                None => {}
            }
            std::thread::sleep(Duration::from_millis(2));
        };
        let mut report = Report { compiled: status.success(), diagnostics: Vec::new(), other: String::new() };
        for line in String::from_utf8_lossy(&fs::read(messages)?).lines() {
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
        self.diagnostics.iter().filter(|said| is_error(said) && !is_summary(said))
    }

    /// The errors as the compiler would show them.
    pub fn rendered(&self) -> String {
        self.errors().filter_map(|error| error.rendered.as_deref()).collect::<String>() + &self.other
    }
}

pub fn is_error(diagnostic: &Diagnostic) -> bool {
    matches!(diagnostic.level, DiagnosticLevel::Error | DiagnosticLevel::Ice)
}

/// The offset that a diagnostic points to in the text that was compiled, then those of the macro calls around it.
pub fn locations(diagnostic: &Diagnostic) -> impl Iterator<Item = usize> {
    let primary = diagnostic.spans.iter().find(|span| span.is_primary);
    std::iter::successors(primary, |span| span.expansion.as_ref().map(|expansion| &expansion.span))
        .filter(|span| span.file_name == SOURCE)
        .map(|span| span.byte_start as usize)
}
