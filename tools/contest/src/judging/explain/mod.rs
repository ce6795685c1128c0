//! Why a case failed. This takes more runs and a build, so it comes after every verdict has been shown.
//!
//! Each finding says only what a run has shown. Where no run shows anything, nothing is said.

mod checked_run;
mod earlier_test;
mod integer_type;
mod panic;
mod slow_test;

use super::cases::FinishedRun;
use super::report::short_section;
use crate::cli::Subject;
use crate::terminal::Progress;
use crate::terminal::print;
use crate::workspace::ProblemCrate;
use anyhow::Result;
use checked_run::Focus;
use console::style;
use contest_judge::{Limit, Referee, Verdict};
use contest_problem::Case;
use std::path::PathBuf;

pub type Show<'s> = &'s mut dyn FnMut(String);

/// The failures that get an explanation.
pub struct FirstFailures {
    /// The program that failed.
    program: PathBuf,
    /// The first `WA` or `RE`.
    wrong: Option<Failure>,
    /// The first `TLE`.
    slow: Option<Failure>,
}

struct Failure {
    case: Case,
    run: FinishedRun,
}

/// A problem's own solution, which has a checked build as a command has not.
#[derive(Clone, Copy)]
struct Solution<'s, 'w> {
    problem: &'s ProblemCrate<'w>,
    subject: &'s Subject,
}

impl FirstFailures {
    pub fn new(referee: &Referee) -> Self {
        Self { program: PathBuf::from(&referee.program[0]), wrong: None, slow: None }
    }

    /// Keeps a run if it is the first failure of its kind.
    pub fn consider(&mut self, case: &Case, run: FinishedRun) {
        let first = match run.judgement.outcome.verdict() {
            Verdict::WrongAnswer | Verdict::RuntimeError => &mut self.wrong,
            Verdict::Exceeded(Limit::Time) => &mut self.slow,
            Verdict::Accepted | Verdict::Exceeded(_) => return,
        };
        if first.is_none() {
            *first = Some(Failure { case: case.clone(), run });
        }
    }

    /// The findings on a problem's program. `show` gets each as soon as it is known.
    pub fn explain(&self, problem: &ProblemCrate, subject: &Subject, show: Show) -> Result<()> {
        if subject.cmd.is_some() {
            return self.explain_command(&super::referee_for(problem, subject)?, show);
        }
        let referee = super::in_mode(super::referee(problem, &self.program)?, subject.program.mode());
        self.explain_with(&referee, Some(Solution { problem, subject }), show)
    }

    /// The findings that need no checked build.
    pub fn explain_command(&self, referee: &Referee, show: Show) -> Result<()> {
        self.explain_with(referee, None, show)
    }

    fn explain_with(&self, referee: &Referee, solution: Option<Solution>, show: Show) -> Result<()> {
        let mut result = Ok(());
        if let Some(failure) = &self.wrong {
            result = failure.explain_wrong(referee, solution, show);
        }
        if let Some(failure) = &self.slow {
            failure.explain_slow(referee, show)?;
        }
        result
    }
}

impl Failure {
    fn explain_wrong(&self, referee: &Referee, solution: Option<Solution>, show: Show) -> Result<()> {
        let mut focus = self.run.failing_test.as_ref().map(Focus::on_test);
        if focus.is_none()
            && let Some(found) = self.during("looking for the test that fails", || earlier_test::find(referee, self))
        {
            let mut text = found.sentence();
            for (heading, input) in found.inputs() {
                text += &short_section(&heading, input, self.run.dir.path())?;
            }
            show(self.named(&format!("{text}\n  help: {}", earlier_test::HELP)));
            focus = Some(found.focus());
        }
        if let Some(solution) = solution {
            let rerun = || checked_run::findings(solution, self, focus.as_ref());
            for finding in self.during("running the checked build", rerun)? {
                show(self.named(&finding));
            }
        }
        Ok(())
    }

    fn explain_slow(&self, referee: &Referee, show: Show) -> Result<()> {
        if let Some(found) = self.during("looking for a slow test", || slow_test::find(referee, self)) {
            show(self.named(&found.describe(self.run.dir.path())?));
        }
        Ok(())
    }

    /// Shows on a terminal what the user is waiting for.
    fn during<T>(&self, activity: &str, work: impl FnOnce() -> T) -> T {
        let progress = Progress::new();
        progress.detail(format_args!("{}: {activity}", self.name()));
        work()
    }

    fn named(&self, finding: &str) -> String {
        format!("{}: {finding}", style(self.name()).bold())
    }

    fn name(&self) -> String {
        print::one_line(&self.case.name)
    }
}
