//! The tests of one problem: a snapshot for each case. `contest-jury` adds those of a problem's jury.
#![warn(missing_docs)]

mod harness;
mod solution;
#[cfg(feature = "sources")]
pub mod sources;

pub use harness::Test;
pub use solution::{Check, Solution};

use anyhow::{Result, ensure};
use contest_problem::{Case, Task, complete_cases, snapshot_names, workspace_manifest};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

/// `contest accept` sets this to the folder that new snapshots go to. The tests then run even if the problem
/// is marked unsolved.
pub const RECORD_VARIABLE: &str = "CONTEST_RECORD_SNAPSHOTS";

/// The [`Suite`] of the crate that is being tested.
#[macro_export]
macro_rules! suite {
    () => {
        $crate::Suite::new(env!("CARGO_MANIFEST_DIR"), env!(concat!("CARGO_BIN_EXE_", env!("CARGO_PKG_NAME"))))
    };
}

/// Gets a snapshot's name and an output that is known to be right.
pub type AssertSnapshot = fn(&str, &str);

/// The tests of one problem, for the `main` of a test target with `harness = false`.
pub struct Suite {
    dir: &'static Path,
    binary: &'static Path,
}

/// What a jury adds to a problem's tests.
pub struct JuryPart {
    /// Its checker.
    pub check: Check,
    /// Makes the tests of its inputs.
    pub tests: Box<dyn FnOnce(Arc<Solution>) -> Vec<Test>>,
}

impl Suite {
    /// Tests `binary` on the problem in `dir`. [`suite!`] fills in both.
    pub fn new(dir: &'static str, binary: &'static str) -> Self {
        Self { dir: Path::new(dir), binary: Path::new(binary) }
    }

    /// Runs the tests. The judge may start this binary again for a run, so `main` should do nothing before this call.
    pub fn run(self, assert_snapshot: AssertSnapshot) -> ExitCode {
        self.run_with(None, assert_snapshot)
    }

    /// As [`run`](Self::run), with a jury's part.
    pub fn run_with(self, jury: Option<JuryPart>, assert_snapshot: AssertSnapshot) -> ExitCode {
        contest_judge::supervise_if_asked();
        harness::run(
            self.tests(jury, assert_snapshot).unwrap_or_else(|error| vec![Test::new("problem", || Err(error))]),
        )
    }

    fn tests(self, jury: Option<JuryPart>, assert_snapshot: AssertSnapshot) -> Result<Vec<Test>> {
        let task = Task::load(self.dir)?;
        let recording = std::env::var_os(RECORD_VARIABLE).map(PathBuf::from);
        if task.table.unsolved && recording.is_none() {
            return Ok(vec![Test::ignored(&format!("{} is unsolved: skipped until `contest accept`", task.name))]);
        }
        let root = match workspace_manifest(self.dir)? {
            Some((path, _)) => path.with_file_name(""),
            None => self.dir.into(),
        };
        let snapshots = recording.unwrap_or_else(|| task.snapshots_dir(&root));
        let cases = complete_cases(&task.cases_dir())?;
        ensure!(!cases.is_empty(), "{} has no cases", task.cases_dir().display());

        let mut tests = Vec::new();
        if jury.is_none() {
            let advice = format!("`contest accept {}` adds jury.rs to these tests", task.name);
            ensure!(!task.grading.needs_jury(), "the problem is judged by its jury\nhelp: {advice}");
            if task.dir.join("jury.rs").is_file() {
                tests.push(Test::ignored(&advice));
            }
        }
        let (jury_check, jury_tests) = jury.map(|jury| (jury.check, jury.tests)).unzip();
        let solution = Arc::new(Solution { task, binary: self.binary, jury_check });
        tests.extend(case_tests(&solution, cases, snapshots, assert_snapshot));
        if let Some(jury_tests) = jury_tests {
            tests.extend(jury_tests(solution));
        }
        Ok(tests)
    }
}

fn case_tests(
    solution: &Arc<Solution>,
    cases: Vec<Case>,
    snapshots: PathBuf,
    assert_snapshot: AssertSnapshot,
) -> Vec<Test> {
    let mut tests = Vec::new();
    let (cases, limit_cases): (Vec<Case>, Vec<Case>) =
        cases.into_iter().partition(|case| case.has_snapshot(&solution.task));
    for case in limit_cases {
        let solution = solution.clone();
        tests.push(Test::new(&format!("case::{}", case.name), move || solution.survive(&case)));
    }
    let names = snapshot_names(&cases);
    for (case, name) in cases.into_iter().zip(names.clone()) {
        let (solution, snapshots) = (solution.clone(), snapshots.clone());
        tests.push(Test::new(&format!("case::{}", case.name), move || {
            let output = solution.pass(&case)?;
            let mut settings = insta::Settings::clone_current();
            settings.set_snapshot_path(snapshots);
            settings.set_prepend_module_to_snapshot(false);
            settings.set_omit_expression(true);
            settings.bind(|| assert_snapshot(&name, &output));
            Ok(())
        }));
    }
    tests.push(Test::new("every_snapshot_has_a_case", move || no_stale_snapshots(&snapshots, &names)));
    tests
}

fn no_stale_snapshots(dir: &Path, names: &[String]) -> Result<()> {
    for entry in dir.read_dir().into_iter().flatten() {
        let path = entry?.path();
        let has_case = names.iter().any(|name| path.file_stem() == Some(name.as_ref()));
        let is_snapshot = path.extension() == Some("snap".as_ref());
        ensure!(
            has_case || !is_snapshot,
            "{} has no case\nhelp: restore the case, or run `contest accept`",
            path.display()
        );
    }
    Ok(())
}
