//! Choosing cases, and running them.

use super::{failing_test, report};
use crate::cli::WrongCall;
use crate::system::files;
use crate::terminal::print;
use anyhow::{Result, bail, ensure};
use console::{Alignment, measure_text_width, pad_str};
use contest_judge::{Referee, Usage};
use contest_problem::{Case, Expected, Grading, Task, find_cases, stray_files};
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
    pub usage: Usage,
    /// The folder with its `stdout` and its `stderr`.
    pub dir: TempDir,
}

/// How many cases passed.
#[derive(Clone, Copy)]
pub struct Tally {
    pub passed: usize,
    pub total: usize,
    /// If not, a case passes by staying within the limits.
    pub are_answers_checked: bool,
}

impl Tally {
    pub fn all_passed(self) -> bool {
        self.passed == self.total
    }
}

/// The cases in `dir`, or else the problem's own. Each other file there that looks like a case gets a warning.
pub fn all(task: &Task, dir: Option<&Path>) -> Result<Vec<Case>> {
    let cases = dir.map_or_else(|| task.cases(), find_cases)?;
    for stray in stray_files(dir.unwrap_or(&task.cases_dir()), &cases).unwrap_or_default() {
        let stray = files::shown(&stray);
        print::warning(format_args!("{} belongs to no case\n  help: name {}", stray.display(), files_of_a_case(task)));
    }
    Ok(cases)
}

/// The cases that `--cases` and `--case` choose. There is at least one.
pub fn chosen(task: &Task, dir: Option<&Path>, wanted: Option<&str>) -> Result<Vec<Case>> {
    if let Some(dir) = dir {
        ensure!(dir.is_dir(), WrongCall(format!("--cases: {} is not a folder", dir.display())));
    }
    let cases = all(task, dir)?;
    let Some(wanted) = wanted else {
        let dir = dir.map_or_else(|| task.cases_dir(), Path::to_owned);
        ensure!(
            !cases.is_empty(),
            "there are no cases in {}\nhelp: add {}",
            files::shown(&dir).display(),
            files_of_a_case(task)
        );
        return Ok(cases);
    };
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
    // A file elsewhere may have its answer beside it.
    let mut neighbours = Vec::new();
    if contest_problem::is_case_file(&input) {
        neighbours = find_cases(&input.with_file_name("")).unwrap_or_default();
    }
    let known =
        cases.into_iter().chain(neighbours).find(|case| case.input.canonicalize().is_ok_and(|path| path == input));
    Ok(vec![known.unwrap_or(Case { name: wanted.into(), input, expected: Expected::Unknown })])
}

fn files_of_a_case(task: &Task) -> &'static str {
    match task.grading.interactor() {
        Some(_) => "a file NAME.in with what the interactor knows, such as the secret",
        None => "an input NAME.in and its answer NAME.out",
    }
}

/// Whether a run of the case can pass.
pub fn can_judge(task: &Task, case: &Case) -> bool {
    task.can_grade(case) || case.tries_only_limits()
}

/// Judges each case, and passes on its report as soon as it is known.
pub fn run(referee: &Referee, cases: &[Case], detail: Detail, mut tell: impl FnMut(&Case, CaseReport)) -> Tally {
    let width = cases.iter().map(|case| measure_text_width(&case.name)).max().unwrap_or(0);
    let mut failures = 0;
    for case in cases {
        let detail = if detail == Detail::Failures && failures >= DETAILED { Detail::Verdicts } else { detail };
        let mut report = match run_one(referee, case, detail) {
            Ok(report) => report,
            Err(error) => CaseReport { passed: false, text: format!("not judged: {error:#}"), run: None },
        };
        if !report.passed {
            failures += 1;
        }
        let name = print::one_line(&case.name);
        report.text = format!("{}  {}", pad_str(&name, width, Alignment::Left, None), report.text);
        tell(case, report);
    }
    let are_answers_checked = referee.task.grading != Grading::AnyAnswer;
    Tally { passed: cases.len() - failures, total: cases.len(), are_answers_checked }
}

fn run_one(referee: &Referee, case: &Case, detail: Detail) -> Result<CaseReport> {
    let scratch = files::scratch()?;
    let judgement = referee.judge(case, scratch.path())?;
    let is_accepted = judgement.outcome.is_accepted();
    let passed = is_accepted && can_judge(referee.task, case);
    let figures = report::figures(&judgement);
    let mut text = match judgement.outcome.message() {
        "" if passed => figures,
        remark if passed => format!("{figures}  ({remark})"),
        _ if is_accepted => "not judged: it has no answer file, and the problem has no checker".into(),
        reason => format!("{figures}\n  {reason}"),
    };
    if let Some(remark) = &judgement.remark {
        text += &format!("\n  {}", remark.replace('\n', "\n    "));
    }
    let dir = scratch.path();
    let failing_test = || failing_test::in_case(referee, case, &judgement, dir);
    if detail == Detail::Everything {
        if let Some(test) = failing_test() {
            text += &report::one_test(&test, dir)?;
        }
        text += &report::whole_texts(case, &judgement, dir)?;
    } else if !passed && (detail == Detail::Failures || is_accepted) {
        text += &report::details(referee.task, case, &judgement, dir, failing_test().as_ref())?;
    } else if passed && referee.task.grading == Grading::AnyAnswer {
        text += &report::beside_sample(case, &judgement)?;
    }
    Ok(CaseReport { passed, text, run: Some(FinishedRun { usage: judgement.usage, dir: scratch }) })
}
