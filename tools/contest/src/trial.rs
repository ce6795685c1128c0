//! Judging a program on cases, and reporting the results. `bundle`, `test`, `stress` and `accept` share this.

use crate::cli::Subject;
use crate::command_line::CommandLine;
use crate::workspace::{self, Workspace};
use crate::{compile, difference, files, print};
use anyhow::{Result, bail, ensure};
use cargo_metadata::Package;
use console::{Alignment, measure_text_width, pad_str, style};
use contest_judge::{Judge, Limits, Report, Setup, Verdict};
use contest_problem::{Case, Checker, Expected, Problem, UnknownJudge, excerpt, find_cases, read_text, stray_files};
use std::ffi::OsString;
use std::path::Path;

/// Only the first few failures are shown in full.
const DETAILED: usize = 3;
/// A larger output or answer is not searched for the difference to mark.
const LARGEST_MARKED: u64 = 16 << 20;

/// Finds the problem that the user means, with the limits that they gave.
pub fn select<'w>(workspace: &'w Workspace, subject: &Subject) -> Result<(&'w Package, Problem)> {
    let package = workspace.find(&subject.program.selection)?;
    Ok((package, load(package, subject)?))
}

pub fn load(package: &Package, subject: &Subject) -> Result<Problem> {
    let mut problem = workspace::load(package)?;
    if let Err(error) = problem.profile() {
        ensure!(error.is::<UnknownJudge>(), error);
        print::warning(format_args!("{error}. Answers are compared by tokens"));
    }
    let metadata = &mut problem.metadata;
    metadata.time_limit_ms = subject.time_limit.or(metadata.time_limit_ms);
    metadata.memory_limit_mb = subject.memory_limit.or(metadata.memory_limit_mb);
    Ok(problem)
}

/// The user's command, or else the solution's binary.
pub fn program(
    workspace: &Workspace,
    package: &Package,
    problem: &Problem,
    subject: &Subject,
) -> Result<Vec<OsString>> {
    let Some(command) = subject.cmd.as_deref() else {
        let binary = compile::solution(
            workspace,
            package,
            workspace::binary(package, subject.program.bin.as_deref())?,
            problem,
            subject.program.mode(),
        )?;
        return Ok(vec![binary.into()]);
    };
    Ok(CommandLine::parse("--cmd", command)?.into_command())
}

/// Sets up a judge for the program, building the problem's jury if that is its checker or its interactor.
pub fn judge<'p>(
    workspace: &Workspace,
    package: &Package,
    problem: &'p Problem,
    program: Vec<OsString>,
) -> Result<Judge<'p>> {
    if let Some(missing) = missing_helper(problem)? {
        bail!(missing);
    }
    contest_judge::UNENFORCED.into_iter().for_each(print::warning);
    let needs_jury = problem.metadata.checker == Some(Checker::Jury) || problem.jury_interacts();
    let jury = needs_jury.then(|| compile::jury(workspace, package)).transpose()?;
    Ok(Judge { problem, program, limits: Limits::of(&problem.metadata), jury })
}

/// Says which checker or interactor the metadata names by a path where there is no file.
pub fn missing_helper(problem: &Problem) -> Result<Option<String>> {
    let checker = match &problem.metadata.checker {
        Some(Checker::Testlib(setting)) => Some(setting),
        _ => None,
    };
    for (role, setting) in [("checker", checker), ("interactor", problem.metadata.interactor.as_ref())] {
        let Some(setting) = setting else { continue };
        let program = problem.dir.join(&problem.command(setting)?[0]);
        if setting.split(' ').next().is_some_and(|first| first.contains('/')) && !program.exists() {
            let path = std::path::PathBuf::from_iter(program.components());
            return Ok(Some(format!("the problem needs its {role}, but there is no file at {}", path.display())));
        }
    }
    Ok(None)
}

/// The cases in `dir`, or else the problem's own. Each other file there that looks like a case gets a warning.
pub fn cases(problem: &Problem, dir: Option<&Path>) -> Result<Vec<Case>> {
    let cases = dir.map_or_else(|| problem.cases(), find_cases)?;
    for stray in stray_files(dir.unwrap_or(&problem.cases_dir()), &cases).unwrap_or_default() {
        print::warning(format_args!(
            "{} belongs to no case\n  help: name an input NAME.in and its answer NAME.out",
            files::shown(&stray).display()
        ));
    }
    Ok(cases)
}

/// Whether a run of the case can pass.
pub fn can_judge(problem: &Problem, case: &Case) -> bool {
    problem.can_grade(case) || case.tries_only_limits()
}

/// How much is shown of the cases.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// The line of the verdict, and for a failure its reason.
    Verdicts,
    /// Also the part of each text that explains one of the first failures.
    Failures,
    /// Every text of every case, whole.
    Everything,
}

/// The outcome of one case, as lines to print.
pub struct Outcome {
    pub passed: bool,
    pub text: String,
}

/// Judges each case, and passes on its outcome as soon as it is known. Returns how many passed.
pub fn run_cases(judge: &Judge, setup: Setup, detail: Detail, cases: &[Case], mut tell: impl FnMut(Outcome)) -> usize {
    let width = cases.iter().map(|case| measure_text_width(&case.name)).max().unwrap_or(0);
    let mut passed = 0;
    for (done, case) in cases.iter().enumerate() {
        let name = pad_str(&print::one_line(&case.name), width, Alignment::Left, None).into_owned();
        let detail = if detail == Detail::Failures && done - passed >= DETAILED { Detail::Verdicts } else { detail };
        let outcome = run_case(judge, setup, detail, case)
            .unwrap_or_else(|error| Outcome { passed: false, text: format!("not judged: {error:#}") });
        passed += usize::from(outcome.passed);
        tell(Outcome { text: format!("{name}  {}", outcome.text), ..outcome });
    }
    passed
}

fn run_case(judge: &Judge, setup: Setup, detail: Detail, case: &Case) -> Result<Outcome> {
    let scratch = files::scratch()?;
    let report = judge.judge_in(case, setup, scratch.path())?;
    let is_accepted = report.verdict == Verdict::Accepted;
    let passed = is_accepted && can_judge(judge.problem, case);
    let mut text = match passed {
        true if report.reason.is_empty() => figures(&report),
        true => format!("{}  ({})", figures(&report), report.reason),
        false if is_accepted => "not judged: it has no answer file, and the problem has no checker".into(),
        false => format!("{}\n  {}", figures(&report), report.reason),
    };
    if detail == Detail::Everything {
        text += &whole_texts(case, &report, scratch.path())?;
    } else if !passed && (detail == Detail::Failures || is_accepted) {
        text += &details(judge.problem, case, &report, scratch.path())?;
    }
    Ok(Outcome { passed, text })
}

/// The answer and the output, with their first difference marked where that is what failed.
fn answers(problem: &Problem, case: &Case, report: &Report, stdout: &Path) -> Result<String> {
    let output = print::section("output", &report.stdout);
    let Expected::Answer(answer) = &case.expected else { return Ok(output) };
    let is_small = |path: &Path| path.metadata().is_ok_and(|file| file.len() <= LARGEST_MARKED);
    let is_compared = problem.metadata.checker.is_none() && problem.metadata.interactor.is_none();
    if report.verdict == Verdict::WrongAnswer
        && is_compared
        && is_small(stdout)
        && is_small(answer)
        && let Some(marked) = difference::show(&read_text(stdout)?, &read_text(answer)?, &problem.rules()?)
    {
        return Ok(marked);
    }
    Ok(print::section("expected", &excerpt(answer)?) + &output)
}

fn whole_texts(case: &Case, report: &Report, scratch: &Path) -> Result<String> {
    let whole = |heading: &str, path: &Path| -> Result<String> {
        let lines: Vec<String> = read_text(path)?.lines().map(print::one_line).collect();
        Ok(print::section(heading, &lines.join("\n")))
    };
    let mut text = whole("input", &case.input)?;
    if let Expected::Answer(answer) = &case.expected {
        text += &whole("expected", answer)?;
    }
    text += &whole("output", &scratch.join("stdout"))?;
    text += &print::section("dialogue", report.dialogue.as_deref().unwrap_or_default());
    Ok(text + &whole("stderr", &scratch.join("stderr"))?)
}

/// The verdict, the time and the memory.
pub fn figures(report: &Report) -> String {
    let code = style(format!("{:3}", report.verdict.code())).bold();
    let code = if report.verdict == Verdict::Accepted { code.green() } else { code.red() };
    let memory =
        report.usage.memory.map_or_else(|| "-".into(), |bytes| format!("{:.1}", bytes as f64 / f64::from(1 << 20)));
    format!("{code} {:>5} ms {memory:>6} MiB", report.usage.time.as_millis())
}

/// What helps to understand a failure. `scratch` is the folder that the case was judged in.
pub fn details(problem: &Problem, case: &Case, report: &Report, scratch: &Path) -> Result<String> {
    Ok(print::section("input", &excerpt(&case.input)?)
        + &answers(problem, case, report, &scratch.join("stdout"))?
        + &print::section("dialogue", report.dialogue.as_deref().unwrap_or_default())
        + &print::section("stderr", &report.stderr))
}
