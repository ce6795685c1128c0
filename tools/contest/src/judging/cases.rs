//! Choosing cases, and running them.

use super::failing_test::{self, OneTest};
use super::report;
use crate::cli::WrongCall;
use crate::system::files;
use crate::terminal::print;
use anyhow::{Result, bail, ensure};
use console::{Alignment, measure_text_width, pad_str};
use contest_judge::{Judgement, Referee};
use contest_problem::{Case, Grading, Task, complete_cases, expected_for, find_cases};
use serde::{Deserialize, Serialize};
use std::path::Path;
use tempfile::TempDir;

/// Only the first few failures are shown in full.
const DETAILED: usize = 3;

/// How much is shown of a case.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// The line of the verdict, and for a failure its reason.
    Verdicts,
    /// Also the part of each text that explains one of the first failures.
    Failures,
    /// Every text of every case, whole.
    Everything,
}

/// What is printed about one case.
pub struct CaseReport {
    pub passed: bool,
    pub text: String,
    /// `None` if it could not be judged.
    pub run: Option<FinishedRun>,
}

pub struct FinishedRun {
    pub judgement: Judgement,
    /// The test of its input that fails alone, if one was found.
    pub failing_test: Option<OneTest>,
    /// The folder with its `stdout` and its `stderr`.
    pub dir: TempDir,
}

/// How the cases ended.
#[derive(Clone, Copy, Default, Deserialize, Serialize)]
pub struct Tally {
    /// Their answers are right.
    pub passed: usize,
    /// They stayed within the limits, and nothing could check their answers.
    pub ran: usize,
    pub failed: usize,
}

impl Tally {
    pub fn has_no_failure(self) -> bool {
        self.failed == 0
    }

    /// Whether `list` may say that the problem passes, or that it runs if it takes any answer.
    pub fn is_pass(self, task: &Task) -> bool {
        self.has_no_failure() && (self.passed > 0 || task.grading == Grading::AnyAnswer)
    }

    pub fn total(self) -> usize {
        self.passed + self.ran + self.failed
    }

    pub fn summary(self) -> String {
        if self.passed == 0 && self.ran > 0 {
            let cases = print::count(self.total(), "case");
            return format!("{} of {cases} ran within the limits; compare the answers yourself", self.ran);
        }
        let passed = format!("{} of {} passed", self.passed, print::count(self.passed + self.failed, "case"));
        if self.ran == 0 { passed } else { format!("{passed}; {} more ran with no answer to check", self.ran) }
    }
}

/// The cases that `--cases` and `--case` choose. There is at least one.
pub fn chosen(task: &Task, dir: Option<&Path>, wanted: Option<&str>) -> Result<Vec<Case>> {
    if let Some(dir) = dir {
        ensure!(dir.is_dir(), WrongCall(format!("--cases: {} is not a folder", dir.display())));
    }
    let folder = dir.map_or_else(|| task.cases_dir(), Path::to_owned);
    let Some(wanted) = wanted else {
        let cases = complete_cases(&folder)?;
        ensure!(
            !cases.is_empty(),
            "there are no cases in {}\nhelp: add {}",
            files::shown(&folder).display(),
            files_of_a_case(task)
        );
        return Ok(cases);
    };
    let cases = dir.map_or_else(|| task.cases(), find_cases)?;
    if let Some(case) = cases.iter().find(|case| case.name == wanted) {
        return Ok(vec![case.clone()]);
    }
    let Some(input) = Path::new(wanted).canonicalize().ok().filter(|path| path.is_file()) else {
        let names: Vec<&str> = cases.iter().map(|case| case.name.as_str()).collect();
        bail!(WrongCall(format!(
            "--case: `{wanted}` is neither a case nor a file. The cases are: {}",
            names.join(", ")
        )));
    };
    if let Some(case) = cases.into_iter().find(|case| case.input.canonicalize().is_ok_and(|path| path == input)) {
        return Ok(vec![case]);
    }
    Ok(vec![Case { name: wanted.into(), expected: expected_for(&input)?, input }])
}

fn files_of_a_case(task: &Task) -> &'static str {
    match task.grading.interactor() {
        Some(_) => "a file NAME.in with what the interactor knows, such as the secret",
        None => "an input NAME.in and its answer NAME.out",
    }
}

/// Judges each case, and passes on its report as soon as it is known.
pub fn run(referee: &Referee, cases: &[Case], detail: Detail, mut tell: impl FnMut(&Case, CaseReport)) -> Tally {
    let width = cases.iter().map(|case| measure_text_width(&case.name)).max().unwrap_or(0);
    let mut tally = Tally::default();
    for case in cases {
        let detail = if detail == Detail::Failures && tally.failed >= DETAILED { Detail::Verdicts } else { detail };
        let mut report = match run_one(referee, case, detail) {
            Ok(report) => report,
            Err(error) => CaseReport { passed: false, text: format!("not judged: {error:#}"), run: None },
        };
        match &report.run {
            Some(run) if run.judgement.outcome.only_ran() => tally.ran += 1,
            _ if report.passed => tally.passed += 1,
            _ => tally.failed += 1,
        }
        let name = print::one_line(&case.name);
        report.text = format!("{}  {}", pad_str(&name, width, Alignment::Left, None), report.text);
        tell(case, report);
    }
    tally
}

fn run_one(referee: &Referee, case: &Case, detail: Detail) -> Result<CaseReport> {
    let scratch = files::scratch()?;
    let judgement = referee.judge(case, scratch.path())?;
    let passed = judgement.outcome.is_accepted();
    let only_ran = judgement.outcome.only_ran();
    let figures = report::figures(&judgement);
    let mut text = match judgement.outcome.message() {
        "" if passed => figures,
        remark if passed => format!("{figures}  ({remark})"),
        reason => format!("{figures}\n  {reason}"),
    };
    if let Some(remark) = &judgement.remark {
        text += &format!("\n  {}", remark.replace('\n', "\n    "));
    }
    let dir = scratch.path();
    let failing_test =
        if detail == Detail::Verdicts { None } else { failing_test::in_case(referee, case, &judgement, dir) };
    if detail == Detail::Everything {
        if let Some(test) = &failing_test {
            text += &report::one_test(test, dir)?;
        }
        text += &report::whole_texts(case, &judgement, dir)?;
    } else if !passed && detail == Detail::Failures {
        text += &report::details(referee.task, case, &judgement, dir, failing_test.as_ref())?;
    } else if only_ran {
        text += &report::beside_sample(case, &judgement)?;
    }
    Ok(CaseReport { passed, text, run: Some(FinishedRun { judgement, failing_test, dir: scratch }) })
}
