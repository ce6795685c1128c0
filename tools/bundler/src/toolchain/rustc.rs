//! Running a bare compiler in an empty folder, as a judge does.

use crate::Edition;
use anyhow::{Context, Result, ensure};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// The name of the file that is compiled.
pub const SOURCE: &str = "Main.rs";

#[derive(Clone, Debug)]
pub struct Rustc {
    pub program: PathBuf,
    /// What `rustc -vV` prints.
    pub version: String,
}

/// What the compiler said about a text.
pub struct Report {
    pub compiled: bool,
    pub diagnostics: Vec<Diagnostic>,
    /// What it printed that is no diagnostic, such as a crash.
    pub other: String,
}

impl Rustc {
    /// The compiler that Cargo uses in `dir`, where a `rust-toolchain.toml` may choose it.
    pub fn of_project(dir: &Path) -> Result<Self> {
        if let Some(program) = std::env::var_os("RUSTC") {
            return Self::at(Path::new(&program));
        }
        let sysroot = ask(Command::new("rustc").args(["--print", "sysroot"]).current_dir(dir))?;
        let program = Path::new(sysroot.trim_end()).join("bin/rustc").with_extension(std::env::consts::EXE_EXTENSION);
        Self::at(if program.is_file() { &program } else { Path::new("rustc") })
    }

    pub fn at(program: &Path) -> Result<Self> {
        // It runs in another folder, where only a bare name or an absolute path still finds it.
        let program = if program.components().count() > 1 { std::path::absolute(program)? } else { program.into() };
        Ok(Self { version: ask(Command::new(&program).arg("-vV"))?, program })
    }

    fn field(&self, name: &str) -> &str {
        self.version.lines().find_map(|line| line.strip_prefix(name)).unwrap_or_default()
    }

    pub fn host(&self) -> &str {
        self.field("host: ")
    }

    /// The 95 of 1.95.0.
    pub fn minor_version(&self) -> u32 {
        self.field("release: ").split('.').nth(1).and_then(|minor| minor.parse().ok()).unwrap_or(u32::MAX)
    }

    /// The `cfg` options that are set under these flags, as rustc prints them.
    pub fn options(&self, flags: &[String]) -> Result<Vec<String>> {
        Ok(ask(Command::new(&self.program).args(flags).arg("--print=cfg"))?.lines().map(String::from).collect())
    }

    pub fn compile(&self, dir: &Path, source: &str, edition: Edition, flags: &[String]) -> Result<Report> {
        self.compile_as(&dir.join(SOURCE), source, edition, flags)
    }

    pub fn compile_as(&self, file: &Path, source: &str, edition: Edition, flags: &[String]) -> Result<Report> {
        self.compile_unless(file, source, edition, flags, &AtomicBool::new(false))
    }

    /// Compiles, but stops the compiler as soon as another thread sets `is_cancelled`.
    pub fn compile_unless(
        &self,
        file: &Path,
        source: &str,
        edition: Edition,
        flags: &[String],
        is_cancelled: &AtomicBool,
    ) -> Result<Report> {
        std::fs::write(file, source)?;
        let mut command = Command::new(&self.program);
        for (name, _) in std::env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"CARGO")) {
            command.env_remove(name);
        }
        command.current_dir(file.with_file_name("")).args(flags).args(file.file_name());
        let messages = file.with_extension("json");
        command.args(["--edition", &edition.to_string(), "--error-format=json"]).stderr(File::create(&messages)?);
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
        for line in String::from_utf8_lossy(&std::fs::read(messages)?).lines() {
            match serde_json::from_str(line) {
                Ok(diagnostic) => report.diagnostics.push(diagnostic),
                Err(_) => report.other += &format!("{line}\n"),
            }
        }
        Ok(report)
    }
}

fn ask(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let output = command.output().with_context(|| format!("cannot run the compiler `{program}`"))?;
    ensure!(output.status.success(), "`{program}` failed: {}", String::from_utf8_lossy(&output.stderr).trim_end());
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

impl Report {
    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(|said| is_error(said) && !said.message.starts_with("aborting due to"))
    }

    /// The errors as the compiler would show them.
    pub fn rendered(&self) -> String {
        self.errors().filter_map(|error| error.rendered.as_deref()).collect::<String>() + &self.other
    }
}

pub fn is_error(diagnostic: &Diagnostic) -> bool {
    matches!(diagnostic.level, DiagnosticLevel::Error | DiagnosticLevel::Ice)
}

/// A diagnostic's error number or lint name, or `""`.
pub fn code(diagnostic: &Diagnostic) -> &str {
    diagnostic.code.as_ref().map_or("", |code| &code.code)
}

/// The offset that a diagnostic points to in the text that was compiled, then those of the macro calls around it.
pub fn locations(diagnostic: &Diagnostic) -> impl Iterator<Item = usize> {
    let primary = diagnostic.spans.iter().find(|span| span.is_primary);
    std::iter::successors(primary, |span| span.expansion.as_ref().map(|expansion| &expansion.span))
        .filter(|span| span.file_name == SOURCE)
        .map(|span| span.byte_start as usize)
}
