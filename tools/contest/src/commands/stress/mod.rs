//! `contest stress`: `search` finds a failure, and `reduce` makes it smaller.

mod reduce;
mod search;

use crate::cli::{self, Mode};
use crate::generators::TestSource;
use crate::generators::outside::with_input;
use crate::judging::hazards::CheckedBuild;
use crate::judging::{self, report};
use crate::system::files;
use crate::terminal::{Progress, print};
use crate::workspace::{Invocation, ProblemCrate, missing_crates, overwrite};
use anyhow::Result;
use contest_judge::{Judgement, Referee, Verdict};
use contest_jury::protocol::Reply;
use contest_problem::{Grading, read_text};
use search::Finding;
use std::path::Path;
use std::process::ExitCode;

/// The programs that take part, and the seed of the inputs.
struct Stress<'s> {
    referee: Referee<'s>,
    checked: Option<CheckedBuild<'s>>,
    source: TestSource,
    seed: u64,
    progress: Progress,
}

/// A test, and what the solution did on it.
#[derive(Clone)]
struct Run {
    test: Reply,
    judgement: Judgement,
    /// The texts that explain a failure.
    details: String,
}

pub fn stress(invocation: &Invocation, arguments: &cli::Stress) -> Result<ExitCode> {
    let workspace = invocation.workspace()?;
    let subject = &arguments.subject;
    let problem = judging::open(workspace, workspace.find(&subject.program.selection)?, subject)?;
    if let Some(path) = &arguments.output {
        overwrite::check(workspace, path)?;
    }
    let (referee, source, checked) = prepare(&problem, arguments)?;
    let seed = arguments.seed.unwrap_or_else(|| fastrand::u64(..1_000_000));
    let stress = Stress { referee, checked, source, seed, progress: Progress::new() };
    let scratch = files::scratch()?;
    let scratch = scratch.path();

    let (run, number) = match search::search(&stress, arguments.runs.map(u64::from), scratch)? {
        Finding::Failure { run, number } => (*run, number),
        Finding::Nothing(summary) => {
            stress.progress.clear();
            print::result(format_args!("no failure with seed {seed} in {summary}"));
            return Ok(ExitCode::SUCCESS);
        }
    };
    let (Run { test, judgement, details }, origin) = reduce::reduce(&stress, run, number, scratch)?;
    stress.progress.clear();
    let (figures, message) = (report::figures(&judgement), judgement.outcome.message());
    print::result(format_args!("{figures}  with seed {seed}{origin}\n  {message}{details}"));
    if judgement.outcome.verdict() == Verdict::WrongAnswer {
        stress.run_checked(&test, "this input", scratch)?.into_iter().for_each(print::warning);
    }
    print::result(save(&test, &problem, arguments.output.as_deref())?);
    Ok(ExitCode::FAILURE)
}

/// Builds every program, the checked one beside the others.
fn prepare<'p>(
    problem: &'p ProblemCrate,
    arguments: &cli::Stress,
) -> Result<(Referee<'p>, TestSource, Option<CheckedBuild<'p>>)> {
    let subject = &arguments.subject;
    let mut to_check = None;
    if subject.cmd.is_none() && subject.program.mode() == Mode::Release {
        let target = problem.binary(subject.program.bin.as_deref())?;
        // Both builds need these before they start.
        missing_crates::add(problem, target, Mode::Release)?;
        to_check = Some(target);
    }
    let build_checked = || to_check.map(|target| problem.build_checked_quietly(target)).transpose();
    std::thread::scope(|scope| {
        let checked = scope.spawn(build_checked);
        let referee = judging::referee_for(problem, subject)?;
        let source = TestSource::new(problem, arguments)?;
        let checked = checked.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        Ok((referee, source, checked.map(|executable| CheckedBuild::new(problem, &executable)).transpose()?))
    })
}

impl Run {
    fn has_failed(&self) -> bool {
        !self.judgement.outcome.is_accepted()
    }

    fn verdict(&self) -> Verdict {
        self.judgement.outcome.verdict()
    }
}

impl Stress<'_> {
    fn judge(&self, test: Reply, scratch: &Path) -> Result<Run> {
        let case = test.write_case(scratch)?;
        let judgement = self.referee.judge(&case, scratch).map_err(|error| with_input(&error, &test.input, scratch))?;
        let details = match judgement.outcome.verdict() {
            Verdict::Accepted => String::new(),
            _ => report::details(self.referee.task, &case, &judgement, scratch, None)?,
        };
        Ok(Run { test, judgement, details })
    }

    /// Returns a warning if the checked build panics. `name` says which input this is.
    fn run_checked(&self, test: &Reply, name: &str, scratch: &Path) -> Result<Option<String>> {
        let Some(checked) = &self.checked else { return Ok(None) };
        Ok(checked.run(&test.write_case(scratch)?, name, scratch))
    }

    /// A reference that prints nothing where the solution prints something has more likely failed than answered.
    fn has_empty_answer(&self, run: &Run) -> bool {
        let is_compared = self.referee.task.grading == Grading::Comparison;
        let is_empty = run.test.answer.as_ref().is_some_and(|answer| answer.trim().is_empty());
        is_compared && is_empty && run.has_failed() && !run.judgement.stdout.trim().is_empty()
    }

    fn warn(&self, text: impl std::fmt::Display) {
        self.progress.clear();
        print::warning(text);
    }
}

/// Saves the failure without touching any case that exists, and says where it is.
fn save(test: &Reply, problem: &ProblemCrate, path: Option<&Path>) -> Result<String> {
    if let Some(path) = path {
        overwrite::write(problem.workspace, path, &test.input)?;
        return Ok(format!("saved to {}", path.display()));
    }
    if let Some(case) =
        problem.task.cases()?.iter().find(|case| read_text(&case.input).is_ok_and(|input| input == test.input))
    {
        return Ok(format!("this is already the case {}", files::shown(&case.input).display()));
    }
    let path = files::add_case(&problem.task.cases_dir(), "stress", &test.input, test.answer.as_deref())?;
    Ok(format!("saved as {}", files::shown(&path).display()))
}
