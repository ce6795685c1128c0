//! A problem with everything about it decided: its own settings, and for the rest those of its judge.

use crate::rules::YesAndNo;
use crate::{Case, Compare, Expected, Manifest, ProblemTable, Profile, Rules, Site, find_cases, misplaced, programs};
use anyhow::{Context, Result, bail};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The time limit of a problem that states none.
pub const USUAL_TIME_MS: u64 = 2000;
/// The memory limit of a problem that states none, unless its judge has a usual one.
const USUAL_MEMORY_MB: u64 = 256;

/// One problem, resolved once. Asking it reads no manifest.
#[derive(Clone, Debug)]
pub struct Task {
    /// The name of its package.
    pub name: String,
    /// The folder that holds its `Cargo.toml`.
    pub dir: PathBuf,
    /// Its settings as they are written, but with its judge in lower case, or the judge of its URL if they name none.
    pub table: ProblemTable,
    /// Its judge's profile, or the default one.
    pub profile: Profile,
    /// Its limit on processor time.
    pub time_limit: Duration,
    /// Its limit on memory, in bytes.
    pub memory_limit: u64,
    /// How it compares answers, and calls its helpers.
    pub rules: Rules,
    /// What decides whether a run is right.
    pub grading: Grading,
}

/// What decides whether a run is right.
#[derive(Clone, Debug, PartialEq)]
pub enum Grading {
    /// The output is compared with the answer.
    Comparison,
    /// Nothing does: there are many right answers, and no checker.
    AnyAnswer,
    /// A checker reads the output.
    Checker(Helper),
    /// An interactor talks to the program. What it writes to its own output file is then checked or compared.
    Interaction {
        /// What talks to the program.
        interactor: Helper,
        /// What reads the interactor's output file.
        checker: Option<Helper>,
    },
}

/// A checker or an interactor.
#[derive(Clone, Debug, PartialEq)]
pub enum Helper {
    /// A function in the problem's `jury.rs`.
    Jury,
    /// A program, as [`Task::command`] takes it.
    Program(String),
}

impl Task {
    /// Reads the problem in `dir`. An error names the manifest.
    pub fn load(dir: &Path) -> Result<Self> {
        let Manifest { name, table } = Manifest::read(dir)?;
        Self::new(name, dir, table)
    }

    /// Resolves settings that may differ from those in the manifest.
    pub fn new(name: String, dir: &Path, mut table: ProblemTable) -> Result<Self> {
        if table.judge.is_none() {
            table.judge = table.url.as_deref().and_then(Site::of).map(|site| site.judge.into());
        }
        table.judge = table.judge.map(|judge| judge.to_lowercase());
        misplaced::refuse(dir, table.judge.as_deref())?;
        let profile = match &table.judge {
            Some(judge) => Profile::find(judge, dir)?,
            None => Profile::default(),
        };
        // A number can be near another only as a token.
        let usual_comparison = if table.tolerance.is_some() { Compare::Tokens } else { profile.compare };
        let rules = Rules {
            compare: table.compare.unwrap_or(usual_comparison),
            ignore_case: table.ignore_case.unwrap_or(profile.ignore_case),
            tolerance: table.tolerance,
            protocol: table.protocol,
            stack: profile.stack,
            yes_and_no: if table.ignore_case.is_some() { YesAndNo::AsWritten } else { YesAndNo::AnyCaseIfMixed },
        };
        Ok(Self {
            name,
            dir: dir.into(),
            time_limit: Duration::from_millis(table.time_limit_ms.map_or(USUAL_TIME_MS, u64::from)),
            memory_limit: table
                .memory_limit_mb
                .or(profile.memory_limit_mb)
                .map_or(USUAL_MEMORY_MB, u64::from)
                .saturating_mul(1 << 20),
            grading: Grading::of(&table, dir)?,
            table,
            profile,
            rules,
        })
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

    /// Whether `case` has all that this problem's grading needs.
    pub fn can_grade(&self, case: &Case) -> bool {
        case.expected != Expected::Unknown || self.grading != Grading::Comparison
    }

    /// The command that gives it these settings, such as `contest set boj-1000 tolerance=1e-6`. In the problem's own
    /// folder that needs no name.
    pub fn set_command(&self, settings: &str) -> String {
        if std::env::current_dir().is_ok_and(|here| here.starts_with(&self.dir)) {
            format!("contest set {settings}")
        } else {
            format!("contest set {} {settings}", self.name)
        }
    }

    /// A further line for a message, which proposes these settings. It is empty where there is no manifest to change.
    pub fn hint(&self, condition: &str, settings: &str) -> String {
        if !self.dir.join("Cargo.toml").is_file() {
            return String::new();
        }
        format!("\n  help: if {condition}, run `{}`", self.set_command(settings))
    }

    /// Turns a `checker` or `interactor` setting into a program and its arguments, to be run in `dir`.
    ///
    /// The setting is a file in the problem's folder, or words as a shell would split them. Nothing expands. It
    /// means the same on Windows and on Unix.
    pub fn command(&self, setting: &str) -> Result<Vec<OsString>> {
        programs::command_in(&self.dir, setting).with_context(|| {
            format!("{}: `{setting}` is not a command; check its quotes", self.dir.join("Cargo.toml").display())
        })
    }
}

impl Grading {
    fn of(table: &ProblemTable, dir: &Path) -> Result<Self> {
        let checker = table.checker.as_deref().map(Helper::named);
        let interactor = match table.interactor.as_deref() {
            None if checker.is_none() && table.any_answer => return Ok(Self::AnyAnswer),
            None => return Ok(checker.map_or(Self::Comparison, Self::Checker)),
            // A program named `jury` comes first.
            Some(setting) if dir.join(setting).is_file() => Helper::Program(setting.into()),
            Some(setting) => Helper::named(setting),
        };
        if interactor == Helper::Jury && matches!(checker, Some(Helper::Program(_))) {
            bail!(
                "in {}: `checker` has no effect together with `interactor = \"jury\"`\n\
                 help: remove it with `contest set checker=` in that folder",
                dir.join("Cargo.toml").display()
            );
        }
        Ok(Self::Interaction { interactor, checker })
    }

    /// The checker, if there is one.
    pub fn checker(&self) -> Option<&Helper> {
        match self {
            Self::Checker(checker) => Some(checker),
            Self::Interaction { checker, .. } => checker.as_ref(),
            Self::Comparison | Self::AnyAnswer => None,
        }
    }

    /// The interactor, if there is one.
    pub fn interactor(&self) -> Option<&Helper> {
        match self {
            Self::Interaction { interactor, .. } => Some(interactor),
            _ => None,
        }
    }

    /// Whether a function in `jury.rs` takes part.
    pub fn needs_jury(&self) -> bool {
        self.checker() == Some(&Helper::Jury) || self.interactor() == Some(&Helper::Jury)
    }
}

impl Helper {
    fn named(setting: &str) -> Self {
        if setting == "jury" { Self::Jury } else { Self::Program(setting.into()) }
    }
}
