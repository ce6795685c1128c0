//! Source files, and places in them.

use crate::Edition;
use std::cell::OnceCell;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// A crate's place among the program's crates, where each comes after its dependencies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct CrateId(usize);

impl CrateId {
    pub fn new(index: usize) -> Self {
        Self(index)
    }

    pub fn index(self) -> usize {
        self.0
    }
}

#[derive(Debug)]
pub struct Source {
    /// Text that the bundler wrote has no path.
    pub path: Option<PathBuf>,
    /// The crate that it belongs to, which its `$crate` stands for.
    pub krate: Option<CrateId>,
    pub edition: Edition,
    pub text: String,
    line_starts: OnceCell<Vec<usize>>,
}

/// Some bytes of a source.
#[derive(Clone, Debug)]
pub struct Span {
    pub source: Rc<Source>,
    pub start: usize,
    pub end: usize,
}

impl Source {
    pub fn new(text: String, krate: Option<CrateId>) -> Rc<Self> {
        Self::generated(text, krate, Edition::E2021)
    }

    /// What a procedural macro of that edition wrote.
    pub fn generated(text: String, krate: Option<CrateId>, edition: Edition) -> Rc<Self> {
        Rc::new(Self { path: None, krate, edition, text, line_starts: OnceCell::new() })
    }

    /// Reads a file as rustc does: without a byte order mark or a `#!` line, and with `\n` for `\r\n`.
    pub fn read(path: &Path, krate: CrateId, edition: Edition) -> std::io::Result<Rc<Self>> {
        let mut text = std::fs::read_to_string(path)?.trim_start_matches('\u{FEFF}').replace("\r\n", "\n");
        if text.strip_prefix("#!").is_some_and(|rest| !rest.trim_start().starts_with('[')) {
            text.drain(..text.find('\n').unwrap_or(text.len()));
        }
        Ok(Rc::new(Self {
            path: Some(path.canonicalize()?),
            krate: Some(krate),
            edition,
            text,
            line_starts: OnceCell::new(),
        }))
    }

    pub fn line_starts(&self) -> &[usize] {
        self.line_starts
            .get_or_init(|| [0].into_iter().chain(self.text.match_indices('\n').map(|(at, _)| at + 1)).collect())
    }

    /// The offset of a line and a column, which count characters from 1.
    pub fn offset(&self, line: usize, column: usize) -> Option<usize> {
        let start = *self.line_starts().get(line.checked_sub(1)?)?;
        let rest = &self.text[start..];
        let mut offsets = rest.char_indices().map(|(at, _)| at).chain([rest.len()]);
        Some(start + offsets.nth(column.checked_sub(1)?)?)
    }
}

impl Span {
    pub fn text(&self) -> &str {
        &self.source.text[self.start..self.end]
    }

    pub fn with(&self, range: Range<usize>) -> Self {
        Self { source: self.source.clone(), start: range.start, end: range.end }
    }

    /// The line of its start, from 1.
    pub fn line(&self) -> usize {
        self.source.line_starts().partition_point(|&start| start <= self.start)
    }

    /// The column of its start, in characters from 1.
    pub fn column(&self) -> usize {
        self.source.text[self.source.line_starts()[self.line() - 1]..self.start].chars().count() + 1
    }

    pub fn is_in_file_of(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.source, &other.source)
    }

    /// Whether `next` was typed straight after this.
    pub fn touches(&self, next: &Self) -> bool {
        self.is_in_file_of(next) && self.end == next.start
    }
}
