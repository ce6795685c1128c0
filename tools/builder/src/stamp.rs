//! The one notion of being up to date.

use anyhow::Result;
use fs_err as fs;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// What some outputs were made from. It holds while each source has the same content, and no output was touched.
#[derive(Clone, Debug, Default, Deserialize, Hash, Serialize)]
pub struct Stamp {
    /// A missing file has no value, and must stay missing.
    sources: BTreeMap<PathBuf, Option<String>>,
    outputs: BTreeMap<PathBuf, Option<FileState>>,
}

/// Outputs are large and nobody edits them, so this stands for their content.
#[derive(Clone, Copy, Debug, Deserialize, Hash, PartialEq, Serialize)]
pub(crate) struct FileState {
    pub len: u64,
    modified: SystemTime,
}

impl Stamp {
    /// Notes these files as they are now.
    pub fn new(sources: &[PathBuf], outputs: &[PathBuf]) -> Self {
        let mut stamp = Self::default();
        for source in sources {
            stamp.add_source(source);
        }
        for output in outputs {
            stamp.outputs.insert(output.clone(), FileState::of(output));
        }
        stamp
    }

    /// The stamp that is saved at `path`, if it can be read and still holds.
    pub fn load_if_current(path: &Path) -> Option<Self> {
        Self::load(path).filter(|stamp| stamp.outputs_hold() && stamp.sources_hold())
    }

    pub(crate) fn load(path: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(path).ok()?).ok()
    }

    pub(crate) fn outputs_hold(&self) -> bool {
        self.outputs.iter().all(|(output, state)| FileState::of(output) == *state)
    }

    pub(crate) fn sources_hold(&self) -> bool {
        self.sources.iter().all(|(source, hash)| hash_of_content(source) == *hash)
    }

    /// Writes it to a file.
    pub fn save(&self, path: &Path) -> Result<()> {
        Ok(fs::write(path, serde_json::to_vec(self)?)?)
    }

    pub(crate) fn add_source(&mut self, source: &Path) {
        self.sources.insert(source.into(), hash_of_content(source));
    }

    pub(crate) fn has_source(&self, source: &Path) -> bool {
        self.sources.contains_key(source)
    }

    pub(crate) fn has_output(&self, output: &Path) -> bool {
        self.outputs.contains_key(output)
    }
}

impl FileState {
    pub fn of(path: &Path) -> Option<Self> {
        let data = path.metadata().ok()?;
        Some(Self { len: data.len(), modified: data.modified().ok()? })
    }
}

/// A hash that is the same in every run of this program, as text.
pub fn hash_of(value: &impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

fn hash_of_content(path: &Path) -> Option<String> {
    Some(hash_of(&fs::read(path).ok()?))
}

/// The sources in a `.d` file of rustc, Cargo or a C++ compiler that ran in `working_dir`.
pub(crate) fn listed_sources(listing: &Path, working_dir: &Path) -> Result<Vec<PathBuf>> {
    Ok(parse_listing(&fs::read_to_string(listing)?).iter().map(|source| working_dir.join(source)).collect())
}

/// Reads rules such as `main: src/main.rs my\ notes.txt`.
fn parse_listing(text: &str) -> Vec<String> {
    let mut sources = Vec::new();
    for line in text.lines() {
        if line.starts_with('#') {
            continue;
        }
        for word in line.replace("\\ ", "\0").split_ascii_whitespace() {
            if !word.ends_with(':') && word != "\\" {
                sources.push(word.replace('\0', " "));
            }
        }
    }
    sources
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn listings_of_each_compiler() {
        let rustc = "C:\\t\\a.exe: src\\main.rs my\\ notes.txt\n\nsrc\\main.rs:\n\n# env-dep:HOME=a b\n";
        assert_eq!(parse_listing(rustc), ["src\\main.rs", "my notes.txt"]);
        assert_eq!(parse_listing("main: /p/a.cpp \\\n /p/해\u{3000}법.h\n"), ["/p/a.cpp", "/p/해\u{3000}법.h"]);
    }
}
