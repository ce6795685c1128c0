//! The checks that run the file: on the cases, against the Cargo build, and for what the judge's build hides.

use super::agreement::{self, Programs};
use crate::generators::jury::{self, JuryProgram};
use crate::judging::cases::{self, Detail, FinishedRun, Tally};
use crate::judging::hazards::{self, CheckedBuild};
use crate::judging::{self, is_jury_written, missing_helper};
use crate::system::{files, fingerprint};
use crate::terminal::print;
use crate::workspace::ProblemCrate;
use crate::workspace::last_pass::Witness;
use anyhow::{Result, anyhow, bail};
use cargo_metadata::Target;
use contest_builder::{Diagnostics, hash_of};
use contest_bundler::{Bundle, Request};
use contest_jury::protocol;
use contest_problem::{Case, Expected, Helper, Stack, complete_cases};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// The programs that the checks need besides the file. Each is `None` if it is not needed.
pub struct SideBuilds {
    checked: Option<Result<PathBuf>>,
    jury: Option<Result<PathBuf>>,
}

/// What the checks found, where that does not stop the file.
#[derive(Default, Deserialize, Serialize)]
pub struct Passed {
    pub cases: Tally,
    /// Why no case was run.
    pub not_run: Option<String>,
    /// On how many inputs the file and the Cargo build agree.
    pub agreed: usize,
    pub noise: Option<Noise>,
    warnings: Vec<String>,
}

/// What the file writes to stderr on its cases, besides the refusals that they ask for.
#[derive(Deserialize, Serialize)]
pub struct Noise {
    pub bytes: usize,
    pub loudest_case: String,
}

/// The last checks that passed, under a hash of everything that they depend on.
#[derive(Deserialize, Serialize)]
struct Record {
    key: String,
    passed: Passed,
}

struct Checks<'c, 'w> {
    problem: &'c ProblemCrate<'w>,
    request: &'c Request<'c>,
    bundle: &'c Bundle,
    cases: &'c [Case],
}

/// The file's run on each case that has been judged, by its input.
pub type CaseRuns = BTreeMap<PathBuf, FinishedRun>;

impl SideBuilds {
    /// Prints nothing.
    pub fn build(problem: &ProblemCrate, target: &Target) -> Self {
        let has_jury = is_jury_written(&problem.task);
        let mut builds = Self { checked: None, jury: None };
        if has_jury || problem.task.cases().is_ok_and(|cases| !cases.is_empty()) {
            builds.checked = Some(problem.build_checked_quietly(target));
        }
        if has_jury {
            builds.jury = Some(problem.jury_with(Diagnostics::Captured));
        }
        builds
    }
}

/// Runs every check, unless nothing has changed since they last passed.
pub fn check(problem: &ProblemCrate, request: &Request, bundle: &Bundle, builds: SideBuilds) -> Result<Passed> {
    let cases = complete_cases(&problem.task.cases_dir())?;
    let checks = Checks { problem, request, bundle, cases: &cases };
    let file = contest_builder::cache_dir(&problem.workspace.metadata)?.join("checked").join(&problem.task.name);
    let key = checks.key(&builds);
    let record = std::fs::read(&file).ok().and_then(|bytes| serde_json::from_slice::<Record>(&bytes).ok());
    let passed = match record {
        Some(record) if key.as_ref() == Some(&record.key) => record.passed,
        _ => {
            let record = Record { key: key.unwrap_or_default(), passed: checks.run(builds)? };
            files::replace(&file, &serde_json::to_string(&record)?)?;
            record.passed
        }
    };
    passed.warnings.iter().for_each(print::warning);
    Ok(passed)
}

fn noise(cases: &[Case], runs: &CaseRuns) -> Option<Noise> {
    let mut sizes = Vec::new();
    for case in cases.iter().filter(|case| !matches!(case.expected, Expected::Refusal(_))) {
        if let Some(run) = runs.get(&case.input)
            && let Ok(stderr) = run.dir.path().join("stderr").metadata()
        {
            sizes.push((stderr.len() as usize, &case.name));
        }
    }
    let (_, loudest) = sizes.iter().max().filter(|(most, _)| *most > 0)?;
    Some(Noise { bytes: sizes.iter().map(|(bytes, _)| bytes).sum(), loudest_case: loudest.to_string() })
}

impl Checks<'_, '_> {
    /// `None` if a program of the user's takes part, since nothing says what that depends on.
    fn key(&self, builds: &SideBuilds) -> Option<String> {
        let task = &self.problem.task;
        if [task.grading.checker(), task.grading.interactor()].iter().any(|it| matches!(it, Some(Helper::Program(_)))) {
            return None;
        }
        let mut files = vec![self.bundle.binary.clone()];
        for program in [&builds.checked, &builds.jury].into_iter().flatten() {
            files.push(program.as_ref().ok()?.clone());
        }
        for case in self.cases {
            files.push(case.input.clone());
            if let Expected::Answer(file) | Expected::Refusal(file) = &case.expected {
                files.push(file.clone());
            }
        }
        Some(hash_of(&(fingerprint::of(&files), format!("{task:?}"))))
    }

    fn run(&self, builds: SideBuilds) -> Result<Passed> {
        let Self { problem, request, bundle, cases } = *self;
        let mut passed = Passed::default();
        // The cases run with nothing beside them, since their time counts.
        let runs = self
            .judge_cases(&mut passed)
            .map_err(|error| anyhow!("{error:#}\nhelp: if the answers are right, pass --no-cases"))?;

        let jury = match builds.jury {
            Some(Ok(_)) => Some(JuryProgram::build(problem)?),
            Some(Err(error)) => bail!(
                "{error:#}\nhelp: the file is also tried on the jury's inputs, so repair jury.rs, or pass --no-cases"
            ),
            None => None,
        };
        let optimised = || request.build_with_cargo();
        let programs = Programs { bundle: &bundle.binary, reference: &bundle.reference, optimised: &optimised };
        let (agreement, hazards) = std::thread::scope(|scope| {
            let hazards = scope.spawn(|| self.hazards(builds.checked, jury.as_ref(), &runs));
            (agreement::compare(&problem.task, cases, &runs, jury.as_ref(), &programs), hazards.join())
        });
        let agreement = agreement?;
        passed.agreed = agreement.inputs;
        passed.warnings.extend(agreement.warnings);
        passed.warnings.extend(hazards.unwrap_or_else(|panic| std::panic::resume_unwind(panic))?);
        passed.warnings.dedup();
        Ok(passed)
    }

    fn judge_cases(&self, passed: &mut Passed) -> Result<CaseRuns> {
        let task = &self.problem.task;
        let mut runs = CaseRuns::new();
        let cases = self.cases;
        // Few judges publish an interactor, so a solution is often submitted before there is one.
        if task.grading.interactor().is_some()
            && let Some(missing) = missing_helper(task)?
        {
            passed.not_run = Some(missing);
            return Ok(runs);
        }
        if cases.is_empty() {
            passed.not_run = Some("there are no cases to run".into());
            return Ok(runs);
        }

        let witness = Witness::new(self.problem.workspace, task);
        let referee = judging::referee(self.problem, &self.bundle.binary)?;
        let tally = cases::run(&referee, cases, Detail::Failures, |case, report| {
            if !report.passed {
                print::status(console::strip_ansi_codes(&report.text));
            } else if let Some(run) = report.run {
                runs.insert(case.input.clone(), run);
            }
        });
        if !tally.has_no_failure() {
            bail!("the bundle fails {} of {}", tally.failed, print::count(tally.total(), "case"));
        }
        if self.problem.binary(None).is_ok_and(|main| main == self.request.target) {
            witness.record(tally.is_pass(task));
        }
        passed.cases = tally;
        passed.noise = noise(cases, &runs);
        Ok(runs)
    }

    /// Runs the checked build, and the file on a small stack, on the cases and on the jury's largest input.
    fn hazards(
        &self,
        checked: Option<Result<PathBuf>>,
        jury: Option<&JuryProgram>,
        runs: &CaseRuns,
    ) -> Result<Vec<String>> {
        let mut warnings = Vec::new();
        if missing_helper(&self.problem.task)?.is_some() {
            return Ok(warnings);
        }
        let scratch = files::scratch()?;
        let mut inputs: Vec<(String, Case)> = Vec::new();
        for case in self.cases {
            inputs.push((format!("the case {}", case.name), case.clone()));
        }
        match jury.map(|jury| jury.input(&protocol::Request::Largest(0), scratch.path())) {
            Some(Ok(Some(test))) => inputs.push(("the jury's largest input".into(), test.write_case(scratch.path())?)),
            Some(Err(error)) => warnings.push(jury::skipped(&error)),
            Some(Ok(None)) | None => {}
        }

        match checked {
            Some(Ok(executable)) => warnings.extend(self.first_panic(&executable, &inputs, scratch.path())?),
            // Code under `cfg(debug_assertions)` is no part of the file, so a fault in it does not stop the file.
            Some(Err(error)) => warnings.push(format!("skipped the overflow check: {error:#}")),
            None => {}
        }
        if self.problem.task.rules.stack == Stack::Unknown {
            warnings.extend(self.first_deep_stack(&inputs, runs)?);
        }
        Ok(warnings)
    }

    fn first_panic(&self, checked: &Path, inputs: &[(String, Case)], scratch: &Path) -> Result<Option<String>> {
        let checked = CheckedBuild::new(self.problem, checked)?;
        Ok(inputs.iter().find_map(|(name, case)| checked.run(case, name, scratch)))
    }

    fn first_deep_stack(&self, inputs: &[(String, Case)], runs: &CaseRuns) -> Result<Option<String>> {
        let referee = judging::referee(self.problem, &self.bundle.binary)?;
        for (name, case) in inputs {
            let is_shallow = runs.get(&case.input).is_some_and(|run| hazards::fits_usual_stack(&run.judgement.usage));
            if !is_shallow && let Some(warning) = hazards::needs_large_stack(&referee, case, name)? {
                return Ok(Some(warning));
            }
        }
        Ok(None)
    }
}
