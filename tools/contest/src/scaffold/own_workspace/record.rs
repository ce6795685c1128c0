//! What `contest init` has written, to know later which files the user has changed.

use crate::system::files;
use anyhow::{Context, Result, bail};
use contest_problem::read_text;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Component, Path};

const PATH: &str = ".contest/files.toml";
const HEADING: &str = "# What `contest init` wrote. It updates a file only while that still has this hash.\n";

#[derive(Default, Deserialize, Serialize)]
pub struct Record {
    /// The hash of each file's text, by its path.
    pub files: BTreeMap<String, String>,
}

impl Record {
    /// `None` if `init` has never run in `dir`.
    pub fn read(dir: &Path) -> Result<Option<Self>> {
        let path = dir.join(PATH);
        if !path.exists() {
            return Ok(None);
        }
        let record: Self = toml::from_str(&read_text(&path)?).with_context(|| format!("in {}", path.display()))?;
        for name in record.files.keys() {
            if !Path::new(name).components().all(|part| matches!(part, Component::Normal(_))) {
                bail!("in {}: `{name}` is not a file of the workspace", path.display());
            }
        }
        Ok(Some(record))
    }

    pub fn write(&self, dir: &Path) -> Result<()> {
        files::replace(&dir.join(PATH), &format!("{HEADING}{}", toml::to_string(self)?))
    }

    /// Whether this is the text that the file was last given.
    pub fn has(&self, name: &str, text: &str) -> bool {
        self.files.get(name) == Some(&hash(text))
    }
}

/// Line ends do not count, since git may change them.
pub fn hash(text: &str) -> String {
    sha1_smol::Sha1::from(text.replace("\r\n", "\n")).digest().to_string()
}

/// Whether `dir` is a workspace whose `shared-io` or `.contest` came from another version of this program.
pub fn is_outdated(dir: &Path) -> bool {
    let Ok(Some(record)) = Record::read(dir) else { return false };
    let is_library = |name: &str| name.starts_with("shared-io/") || name.starts_with(".contest/");
    super::files().iter().any(|(name, text)| is_library(name) && !record.has(name, text))
}
