//! Running a bare compiler in an empty folder, as a judge does.

use crate::Edition;
use crate::sources::Sources;
use crate::text::Text;
use anyhow::{Context, Result, ensure};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel, DiagnosticSpan};
use std::collections::{BTreeSet, HashSet};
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

/// What an unoptimised compile shows about a text.
#[derive(Default)]
pub struct Probe {
    /// Where the names of the dead items start.
    pub dead: HashSet<usize>,
    /// The unused imports and macros.
    pub unused: Vec<Range<usize>>,
    /// The lines that start a function with code, in order.
    lines_with_code: Vec<Range<usize>>,
    /// Every function with code, with its type arguments. Pruning must never change this.
    pub functions: Vec<String>,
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
        let output = self.run(dir, &[&[SOURCE, "--edition", &edition.to_string(), "--error-format=json"], more].concat())?;
        let mut report = Report { compiled: output.status.success(), diagnostics: Vec::new(), other: String::new() };
        for line in String::from_utf8_lossy(&output.stderr).lines() {
            match serde_json::from_str(line) {
                Ok(diagnostic) => report.diagnostics.push(diagnostic),
                Err(_) => report.other += &format!("{line}\n"),
            }
        }
        Ok(report)
    }

    pub fn probe(&self, dir: &Path, text: &Text, edition: Edition) -> Result<Result<Probe, Report>> {
        let flags = "--cap-lints=allow --force-warn=dead_code --force-warn=unused_imports --force-warn=unused_macros \
            --emit=llvm-ir=Main.ll -Cdebug-assertions=off -Cdebuginfo=line-tables-only -Ccollapse-macro-debuginfo=yes \
            -Cno-prepopulate-passes -Ccodegen-units=1";
        let report = self.compile(dir, text.as_str(), edition, &flags.split_whitespace().collect::<Vec<_>>())?;
        if !report.compiled {
            return Ok(Err(report));
        }
        let mut probe = Probe::default();
        for diagnostic in &report.diagnostics {
            let spans = diagnostic.spans.iter().filter(|span| span.is_primary).filter_map(byte_range);
            match code(diagnostic) {
                "dead_code" => probe.dead.extend(spans.map(|span| span.start)),
                "unused_imports" | "unused_macros" => probe.unused.extend(spans),
                _ => {}
            }
        }
        probe.read_code(&String::from_utf8_lossy(&std::fs::read(dir.join("Main.ll"))?), text.as_str());
        Ok(Ok(probe))
    }
}

impl Probe {
    /// Reads the line tables in LLVM's text, where each function has a `DISubprogram`.
    fn read_code(&mut self, llvm: &str, source: &str) {
        let field = |record: &str, name: &str, end: char| Some(record.split_once(name)?.1.split(end).next()?.to_owned());
        let is_ours = |record: &&str| record.contains(&format!("!DIFile(filename: \"{SOURCE}\""));
        let records = llvm.lines().filter(|line| line.starts_with('!'));
        let files: Vec<&str> = records.clone().filter(is_ours).filter_map(|record| record.split(' ').next()).collect();
        let mut numbers = BTreeSet::new();
        for record in records.filter(|record| record.contains("distinct !DISubprogram(")) {
            let Some(name) = field(record, "(name: \"", '"') else { continue };
            // The number in `{impl#3}` changes when an earlier impl is dropped.
            let mut parts = name.split('#');
            let first = parts.next().unwrap_or_default().to_owned();
            self.functions.push(parts.fold(first, |name, part| name + part.trim_start_matches(|c: char| c.is_ascii_digit())));
            if field(record, " file: ", ',').is_some_and(|file| files.contains(&file.as_str())) {
                numbers.extend(field(record, " line: ", ',').and_then(|line| line.parse::<usize>().ok()));
            }
        }
        self.functions.sort_unstable();
        let mut start = 0;
        for (number, line) in (1..).zip(source.split_inclusive('\n')) {
            // If the format should ever change, every line counts as code and no impl is dropped for being idle.
            if numbers.contains(&number) || numbers.is_empty() {
                self.lines_with_code.push(start..start + line.len());
            }
            start += line.len();
        }
    }

    pub fn has_code(&self, span: Range<usize>) -> bool {
        let next = self.lines_with_code.partition_point(|line| line.end <= span.start);
        self.lines_with_code.get(next).is_some_and(|line| line.start < span.end)
    }
}

impl Report {
    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(|diagnostic| is_error(diagnostic) && !diagnostic.message.starts_with("aborting due to"))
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
    let primary = diagnostic.spans.iter().find(|span| span.is_primary);
    let mut outward = std::iter::successors(primary, |span| span.expansion.as_ref().map(|expansion| &expansion.span));
    outward.find_map(byte_range).map(|span| span.start)
}

pub fn byte_range(span: &DiagnosticSpan) -> Option<Range<usize>> {
    (span.file_name == SOURCE).then_some(span.byte_start as usize..span.byte_end as usize)
}
