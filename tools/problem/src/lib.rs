//! A judge problem: its metadata, its cases, and the one definition of a right answer.
//!
//! This crate reads files and starts no process, so that every tool and every test can share it.
#![warn(missing_docs)]

mod cases;
mod compare;
mod grade;
mod layout;
mod metadata;
mod misplaced;
mod pasted;
mod profile;
mod protocols;
mod rules;
mod stack;
mod text;
mod tokens;

pub use cases::{Case, Expected, find_cases, snapshot_names, stray_files};
pub use grade::{Finished, Ruling};
pub use layout::is_case_file;
pub use metadata::{Checker, Metadata, Settings};
pub use misplaced::misplaced_settings;
pub use profile::{Profile, ProvidedCrate, Stack, UnknownJudge};
pub use rules::{Compare, Protocol, Rules};
pub use stack::widen_stack;
pub use text::{excerpt, read_text};

use anyhow::{Context, Result, bail};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// One problem crate.
#[derive(Clone, Debug)]
pub struct Problem {
    /// The name of its package.
    pub name: String,
    /// The folder that holds its `Cargo.toml`.
    pub dir: PathBuf,
    /// Its `[package.metadata.problem]` table, empty if it has none.
    pub metadata: Metadata,
}

impl Problem {
    /// Reads the manifest in `dir`. An error names the manifest and the line.
    pub fn load(dir: &Path) -> Result<Self> {
        let (name, metadata, _) = read_manifest(dir)?;
        let problem = Self { name, dir: dir.into(), metadata };
        if problem.jury_interacts() && matches!(problem.metadata.checker, Some(Checker::Testlib(_))) {
            bail!(
                "in {}: `checker` has no effect together with `interactor = \"jury\"`; remove it",
                dir.join("Cargo.toml").display()
            );
        }
        Ok(problem)
    }

    /// Whether its interactor is `interact` in its `jury.rs`. A program named `jury` in its folder comes first.
    pub fn jury_interacts(&self) -> bool {
        self.metadata.interactor.as_deref() == Some("jury") && !self.dir.join("jury").is_file()
    }

    /// Reads the rest of its table. Without a manifest, every setting has its default.
    pub fn settings(&self) -> Result<Settings> {
        if self.dir.join("Cargo.toml").exists() { Ok(read_manifest(&self.dir)?.2) } else { Ok(Settings::default()) }
    }

    /// The folder of its own cases, which need not exist.
    pub fn cases_dir(&self) -> PathBuf {
        self.dir.join("cases")
    }

    /// Its own cases, in natural order.
    pub fn cases(&self) -> Result<Vec<Case>> {
        if self.cases_dir().exists() { find_cases(&self.cases_dir()) } else { Ok(Vec::new()) }
    }

    /// The folder of its snapshots in the workspace at `root`.
    pub fn snapshots_dir(&self, root: &Path) -> PathBuf {
        root.join("snapshots").join(&self.name)
    }

    /// Turns a `checker` or `interactor` setting into a program and its arguments, to be run in `dir`.
    ///
    /// The setting is a file in the problem's folder, or words as a shell would split them. Nothing expands.
    pub fn command(&self, setting: &str) -> Result<Vec<OsString>> {
        let words = if self.dir.join(setting).is_file() { Some(vec![setting.into()]) } else { shlex::split(setting) };
        let Some((program, arguments)) = words.as_deref().and_then(<[String]>::split_first) else {
            bail!("{}: `{setting}` is not a command; check its quotes", self.dir.join("Cargo.toml").display());
        };
        let local = self.dir.join(program);
        let program = if local.is_file() { local.into() } else { program.into() };
        Ok([program].into_iter().chain(arguments.iter().map(OsString::from)).collect())
    }
}

fn read_manifest(dir: &Path) -> Result<(String, Metadata, Settings)> {
    let path = dir.join("Cargo.toml");
    metadata::parse(&read_text(&path)?).with_context(|| format!("in {}", path.display()))
}
