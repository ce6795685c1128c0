//! A problem's tests with those of its jury: generated inputs against the reference.

use crate::protocol::{self, Reply, Request};
use crate::{Choices, Jury, reference};
use anyhow::{Context, Result};
use contest_judge::parallel::{self, Worker};
use contest_problem::Grading;
use contest_suite::{AssertSnapshot, JuryPart, Solution, Test};
use std::ops::ControlFlow;
use std::process::ExitCode;
use std::sync::Arc;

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
    cases: contest_suite::Suite,
    jury: Option<&'static dyn Jury>,
}

impl Suite {
    /// Tests `binary` on the problem in `dir`. [`suite!`] fills in both.
    pub fn new(dir: &'static str, binary: &'static str) -> Self {
        Self { cases: contest_suite::Suite::new(dir, binary), jury: None }
    }

    /// Adds the jury's inputs, its checker and its interactor.
    #[must_use]
    pub fn with_jury(self, jury: &'static dyn Jury) -> Self {
        Self { jury: Some(jury), ..self }
    }

    /// Runs the tests. The judge may start this binary again for a run, so `main` should do nothing before this call.
    pub fn run(self, assert_snapshot: AssertSnapshot) -> ExitCode {
        let Some(jury) = self.jury else { return self.cases.run(assert_snapshot) };
        if protocol::is_asked_to_interact() {
            return protocol::serve(jury);
        }
        reference::hide_unwritten();
        let part = JuryPart {
            check: Box::new(move |files| protocol::check(jury, files)),
            tests: Box::new(move |solution| jury_tests(jury, solution)),
        };
        self.cases.run_with(Some(part), assert_snapshot)
    }
}

/// A test for each kind of input that the jury can generate.
fn jury_tests(jury: &'static dyn Jury, solution: Arc<Solution>) -> Vec<Test> {
    let mut tests = Vec::new();
    if !jury.generate(&mut Choices::random(SEED, 0)).is_empty() {
        let solution = solution.clone();
        tests.push(Test::new("jury::random_inputs", move || {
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
        tests.push(Test::new("jury::largest_input", move || {
            agree(&solution, &Reply { answer: jury.largest_reference(&input), input, choices: Vec::new() })
        }));
    }
    tests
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
