//! Released names, as a thin layer over [`Task`]. Nothing in this workspace uses them.

use crate::task::command_in;
use crate::{
    Case, Compare, Expected, Finished, Grading, Helper, Manifest, ProblemTable, Profile, Protocol, Rules, Ruling, Task,
    find_cases,
};
use anyhow::Result;
use serde::Deserialize;
use std::ffi::OsString;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

/// One problem crate. Its methods read the manifests again, so prefer [`Task`].
#[derive(Clone, Debug)]
pub struct Problem {
    /// The name of its package.
    pub name: String,
    /// The folder that holds its `Cargo.toml`.
    pub dir: PathBuf,
    /// Its `[package.metadata.problem]` table, empty if it has none.
    pub metadata: Metadata,
}

/// Some keys of a [`ProblemTable`], with the same meanings.
#[derive(Clone, Debug, Default, Deserialize, PartialEq)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[allow(missing_docs)]
pub struct Metadata {
    pub title: Option<String>,
    pub url: Option<String>,
    pub judge: Option<String>,
    pub time_limit_ms: Option<NonZeroU64>,
    pub memory_limit_mb: Option<NonZeroU64>,
    pub tolerance: Option<f64>,
    pub checker: Option<Checker>,
    pub interactor: Option<String>,
    pub unsolved: bool,
}

/// More keys of a [`ProblemTable`], with the same meanings.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Settings {
    pub judge_crates: bool,
    pub compare: Option<Compare>,
    pub ignore_case: Option<bool>,
    pub protocol: Protocol,
}

/// The `checker` setting.
#[derive(Clone, Debug, Deserialize, PartialEq)]
#[serde(from = "String")]
pub enum Checker {
    /// `"jury"`: the `check` function in the problem's `jury.rs`.
    Jury,
    /// Anything else: the command of a checker.
    Testlib(String),
}

impl From<String> for Checker {
    fn from(setting: String) -> Self {
        if setting == "jury" { Self::Jury } else { Self::Testlib(setting) }
    }
}

impl Problem {
    /// Reads the manifest in `dir`. An error names the manifest and the line.
    pub fn load(dir: &Path) -> Result<Self> {
        let Manifest { name, table } = Manifest::read(dir)?;
        Grading::of(&table, dir)?;
        let metadata = Metadata {
            title: table.title,
            url: table.url,
            judge: table.judge,
            time_limit_ms: table.time_limit_ms,
            memory_limit_mb: table.memory_limit_mb,
            tolerance: table.tolerance,
            checker: table.checker.map(Checker::from),
            interactor: table.interactor,
            unsolved: table.unsolved,
        };
        Ok(Self { name, dir: dir.into(), metadata })
    }

    /// Resolves it, with its `metadata` as that is now.
    pub fn task(&self) -> Result<Task> {
        let metadata = self.metadata.clone();
        let checker = metadata.checker.map(|checker| match checker {
            Checker::Jury => "jury".into(),
            Checker::Testlib(setting) => setting,
        });
        let table = ProblemTable {
            title: metadata.title,
            url: metadata.url,
            judge: metadata.judge,
            time_limit_ms: metadata.time_limit_ms,
            memory_limit_mb: metadata.memory_limit_mb,
            tolerance: metadata.tolerance,
            checker,
            interactor: metadata.interactor,
            unsolved: metadata.unsolved,
            ..self.stored_table()?
        };
        Task::new(self.name.clone(), &self.dir, table)
    }

    /// Whether its interactor is `interact` in its `jury.rs`. A program named `jury` in its folder comes first.
    pub fn jury_interacts(&self) -> bool {
        self.metadata.interactor.as_deref() == Some("jury") && !self.dir.join("jury").is_file()
    }

    /// Reads the rest of its table. Without a manifest, every setting has its default.
    pub fn settings(&self) -> Result<Settings> {
        let ProblemTable { judge_crates, compare, ignore_case, protocol, .. } = self.stored_table()?;
        Ok(Settings { judge_crates, compare, ignore_case, protocol })
    }

    /// The profile that `metadata.judge` names, or the default one.
    pub fn profile(&self) -> Result<Profile> {
        self.metadata.judge.as_ref().map_or_else(|| Ok(Profile::default()), |name| Profile::find(name, &self.dir))
    }

    /// As [`Task::rules`].
    pub fn rules(&self) -> Result<Rules> {
        Ok(self.task()?.rules)
    }

    /// As [`Task::cases_dir`].
    pub fn cases_dir(&self) -> PathBuf {
        self.dir.join("cases")
    }

    /// As [`Task::cases`].
    pub fn cases(&self) -> Result<Vec<Case>> {
        if self.cases_dir().exists() { find_cases(&self.cases_dir()) } else { Ok(Vec::new()) }
    }

    /// As [`Task::snapshots_dir`].
    pub fn snapshots_dir(&self, root: &Path) -> PathBuf {
        root.join("snapshots").join(&self.name)
    }

    /// As [`Task::command`].
    pub fn command(&self, setting: &str) -> Result<Vec<OsString>> {
        command_in(&self.dir, setting)
    }

    /// As [`Task::can_grade`].
    pub fn can_grade(&self, case: &Case) -> bool {
        case.expected != Expected::Unknown || self.metadata.checker.is_some() || self.metadata.interactor.is_some()
    }

    /// As [`Task::grade`].
    pub fn grade(
        &self,
        case: &Case,
        run: Finished,
        check: impl FnOnce(&Checker, [&Path; 3]) -> Result<Ruling>,
    ) -> Result<Ruling> {
        self.task()?.grade(case, run, |checker, files| match checker {
            Helper::Jury => check(&Checker::Jury, files),
            Helper::Program(setting) => check(&Checker::Testlib(setting.clone()), files),
        })
    }

    fn stored_table(&self) -> Result<ProblemTable> {
        if self.dir.join("Cargo.toml").exists() { Ok(Manifest::read(&self.dir)?.table) } else { Ok(Default::default()) }
    }
}
