//! The files that were read, and what in them cannot be bundled.

use crate::text::{Origin, Text};
use anyhow::{Context, Result, bail};
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};

pub struct Sources {
    root: PathBuf,
    files: Vec<File>,
    findings: Vec<Finding>,
}

pub struct File {
    pub path: PathBuf,
    /// The package that it was read for.
    package: String,
    content: String,
    first: u32,
}

/// Something that matters only if its place is still in the bundle after pruning.
struct Finding {
    origin: Origin,
    cause: String,
    /// A finding with a way round is a refusal, and one without is a note.
    way_round: Option<String>,
}

impl Sources {
    /// Places are shown relative to `root`.
    pub fn new(root: &Path) -> Self {
        Self { root: root.into(), files: Vec::new(), findings: Vec::new() }
    }

    /// Reads a file as rustc does: without a byte order mark or a `#!` line, and with `\n` for `\r\n`.
    pub fn read(&mut self, path: &Path, package: &str) -> Result<Text> {
        let raw = std::fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
        let mut content = raw.trim_start_matches('\u{FEFF}').replace("\r\n", "\n");
        if content.strip_prefix("#!").is_some_and(|rest| !rest.trim_start().starts_with('[')) {
            content.drain(..content.find('\n').unwrap_or(content.len()));
        }
        let first = self.files.last().map_or(1, |file| file.first + file.content.len() as u32);
        let text = Text::original(&content, first);
        self.files.push(File { path: path.components().collect(), package: package.into(), content, first });
        Ok(text)
    }

    pub fn paths(&self) -> Vec<PathBuf> {
        self.files.iter().map(|file| file.path.clone()).collect()
    }

    pub fn file(&self, origin: Origin) -> &File {
        &self.files[self.files.partition_point(|file| file.first <= origin.get()) - 1]
    }

    /// Both count from 1.
    pub fn line_and_column(&self, origin: Origin) -> (usize, usize) {
        let file = self.file(origin);
        let before = String::from_utf8_lossy(&file.content.as_bytes()[..(origin.get() - file.first) as usize]);
        (before.split('\n').count(), before.chars().rev().take_while(|&c| c != '\n').count() + 1)
    }

    /// The file's path within the workspace, if it is there.
    pub fn relative(&self, origin: Origin) -> Option<&Path> {
        self.file(origin).path.strip_prefix(&self.root).ok()
    }

    /// The crate, file, line and column behind a byte of `text`.
    pub fn place(&self, text: &Text, offset: usize) -> String {
        text.origin_near(offset).map_or_else(|| "the bundle".into(), |origin| self.describe(origin))
    }

    fn describe(&self, origin: Origin) -> String {
        let (file, (line, column)) = (self.file(origin), self.line_and_column(origin));
        format!("{}:{line}:{column} (crate `{}`)", self.relative(origin).unwrap_or(&file.path).display(), file.package)
    }

    /// Refuses any bundle that keeps this byte of `text`.
    pub fn forbid(&mut self, text: &Text, offset: usize, cause: impl Into<String>, way_round: impl Into<String>) {
        self.record(text, offset, cause.into(), Some(way_round.into()));
    }

    /// Tells the user, if the bundle keeps this byte of `text`.
    pub fn note(&mut self, text: &Text, offset: usize, note: impl Into<String>) {
        self.record(text, offset, note.into(), None);
    }

    fn record(&mut self, text: &Text, offset: usize, cause: String, way_round: Option<String>) {
        self.findings.extend(text.origin_near(offset).map(|origin| Finding { origin, cause, way_round }));
    }

    /// Fails if `bundle` keeps anything forbidden, and otherwise returns the notes on it.
    pub fn review(&self, bundle: &Text) -> Result<Vec<String>> {
        let mut notes = Vec::new();
        for Finding { origin, cause, way_round } in
            self.findings.iter().filter(|found| bundle.find(found.origin).is_some())
        {
            let finding = format!("{}: {cause}", self.describe(*origin));
            match way_round {
                Some(way_round) => bail!("cannot bundle {finding}\nWay round: {way_round}."),
                None => notes.push(finding),
            }
        }
        notes.dedup();
        Ok(notes)
    }
}

/// Two runs with the same text can still differ in what they must refuse or note.
impl Hash for Sources {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.findings.iter().for_each(|finding| (self.describe(finding.origin), &finding.cause).hash(hasher));
    }
}
