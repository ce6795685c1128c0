//! The tests of one problem: a snapshot for each case, and generated inputs against the reference.

use crate::protocol::{self, Reply, Request};
use crate::run::Solution;
use crate::{Choices, Jury, reference};
use anyhow::{Context, Result, ensure};
use contest_judge::parallel::{self, Worker};
use contest_problem::{Case, Grading, Task, complete_cases, snapshot_names};
use libtest_mimic::{Arguments, Trial};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

/// `contest accept` sets this to the folder that new snapshots go to. The tests then run even if the problem
/// is marked unsolved.
pub const RECORD_VARIABLE: &str = "CONTEST_RECORD_SNAPSHOTS";
const SEED: u64 = 1;
const RUNS: u64 = 500;

/// The [`Suite`] of the crate that is being tested.
#[macro_export]
macro_rules! suite {
    () => {
        $crate::Suite::new(env!("CARGO_MANIFEST_DIR"), env!(concat!("CARGO_BIN_EXE_", env!("CARGO_PKG_NAME"))))
    };
}

/// The tests of one problem, for the `main` of a test target with `harness = false`.
pub struct Suite {
    dir: &'static Path,
    binary: &'static Path,
    jury: Option<&'static dyn Jury>,
}

impl Suite {
    /// Tests `binary` on the problem in `dir`. [`suite!`] fills in both.
    pub fn new(dir: &'static str, binary: &'static str) -> Self {
        Self { dir: Path::new(dir), binary: Path::new(binary), jury: None }
    }

    /// Adds the jury's inputs, its checker and its interactor.
    #[must_use]
    pub fn with_jury(self, jury: &'static dyn Jury) -> Self {
        Self { jury: Some(jury), ..self }
    }

    /// Runs the tests. `assert_snapshot` gets a name and an output that is known to be right.
    ///
    /// The judge starts this binary again for each run, so `main` should do nothing before this call.
    pub fn run(self, assert_snapshot: fn(&str, &str)) -> ExitCode {
        contest_judge::supervise_if_asked();
        if let Some(jury) = self.jury.filter(|_| protocol::is_asked_to_interact()) {
            return protocol::serve(jury);
        }
        reference::hide_unwritten();
        let trials = self.trials(assert_snapshot).unwrap_or_else(|error| vec![trial("problem", || Err(error))]);
        libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
    }

    fn trials(self, assert_snapshot: fn(&str, &str)) -> Result<Vec<Trial>> {
        let task = Task::load(self.dir)?;
        let recording = std::env::var_os(RECORD_VARIABLE).map(PathBuf::from);
        if task.table.unsolved && recording.is_none() {
            let name = format!("{} is unsolved: skipped until `contest accept`", task.name);
            let skipped = trial(&name, || anyhow::bail!("an unsolved problem has no snapshots"));
            return Ok(vec![skipped.with_ignored_flag(true)]);
        }
        let is_root = |dir: &&Path| dir.join("Cargo.lock").exists();
        let root = self
            .dir
            .ancestors()
            .find(is_root)
            .context("cannot find the workspace: no parent folder has a Cargo.lock")?;
        let snapshots = recording.unwrap_or_else(|| task.snapshots_dir(root));
        let cases = complete_cases(&task.cases_dir())?;
        ensure!(!cases.is_empty(), "{} has no cases", task.cases_dir().display());
        let solution = Arc::new(Solution { task, binary: self.binary, jury: self.jury });

        let mut trials = Vec::new();
        let (cases, limit_cases): (Vec<Case>, Vec<Case>) =
            cases.into_iter().partition(|case| case.has_snapshot(&solution.task));
        for case in limit_cases {
            let solution = solution.clone();
            trials.push(trial(&format!("case::{}", case.name), move || solution.survive(&case)));
        }
        let names = snapshot_names(&cases);
        for (case, name) in cases.into_iter().zip(names.clone()) {
            let (solution, snapshots) = (solution.clone(), snapshots.clone());
            trials.push(trial(&format!("case::{}", case.name), move || {
                let output = solution.pass(&case)?;
                let mut settings = insta::Settings::clone_current();
                settings.set_snapshot_path(snapshots);
                settings.set_prepend_module_to_snapshot(false);
                settings.set_omit_expression(true);
                settings.bind(|| assert_snapshot(&name, &output));
                Ok(())
            }));
        }
        trials.push(trial("every_snapshot_has_a_case", move || no_stale_snapshots(&snapshots, &names)));
        if let Some(jury) = self.jury {
            trials.extend(jury_trials(jury, solution));
        }
        Ok(trials)
    }
}

fn trial(name: &str, test: impl FnOnce() -> Result<()> + Send + 'static) -> Trial {
    Trial::test(name, || test().map_err(|error| format!("{error:#}").into()))
}

/// A test for each kind of input that the jury can generate.
fn jury_trials(jury: &'static dyn Jury, solution: Arc<Solution>) -> Vec<Trial> {
    let mut trials = Vec::new();
    if !jury.generate(&mut Choices::random(SEED, 0)).is_empty() {
        let solution = solution.clone();
        trials.push(trial("jury::random_inputs", move || {
            let workers = vec![RandomInputs { jury, solution: &solution }; parallel::cores()];
            match parallel::first_failure(0..RUNS, 1, workers, |_, ()| ControlFlow::Continue(())) {
                // A solution that writes a file of its own may fail only beside another run.
                Some((first, _)) => {
                    (first..RUNS).try_for_each(|run| RandomInputs { jury, solution: &solution }.run(run))
                }
                None => Ok(()),
            }
        }));
    }
    if let Some(input) = jury.largest(&mut Choices::random(SEED, 0)) {
        trials.push(trial("jury::largest_input", move || {
            agree(&solution, &Reply { answer: jury.largest_reference(&input), input, choices: Vec::new() })
        }));
    }
    trials
}

#[derive(Clone)]
struct RandomInputs<'r> {
    jury: &'r dyn Jury,
    solution: &'r Solution,
}

impl Worker for RandomInputs<'_> {
    type Pass = ();
    type Failure = anyhow::Error;

    fn run(&mut self, run: u64) -> Result<()> {
        agree(self.solution, &Request::Random { seed: SEED, run }.reply(self.jury))
    }
}

fn agree(solution: &Solution, test: &Reply) -> Result<()> {
    if test.input.is_empty() {
        return Ok(());
    }
    let scratch = tempfile::tempdir()?;
    let case = test.write_case(scratch.path())?;
    let is_graded = solution.task.can_grade(&case) && solution.task.grading != Grading::AnyAnswer;
    let result = if is_graded { solution.pass(&case).map(drop) } else { solution.survive(&case) };
    result.with_context(|| format!("`contest stress {} --seed {SEED} --debug` finds this too", solution.task.name))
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
