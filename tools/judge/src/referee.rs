//! From a case to its verdict. Every command and every snapshot test comes through here.

use crate::helper::{FEEDBACK, NEXT_PASS};
use crate::run::Conditions;
use crate::trial::Trial;
use crate::{Judgement, Limits, Outcome, with_stack};
use anyhow::{Result, bail};
use contest_problem::{Case, Memory, Protocol, Ruling, Stack, Task, excerpt};
use fs_err as fs;
use std::ffi::OsString;
use std::path::{Path, PathBuf, absolute};

/// A validator that asks for more passes than this has failed.
const MOST_PASSES: usize = 100;

/// Judges one program by a problem's rules.
#[derive(Clone, Debug)]
pub struct Referee<'t> {
    /// The problem.
    pub task: &'t Task,
    /// The program and its arguments.
    pub program: Vec<OsString>,
    /// What the program may use.
    pub limits: Limits,
    /// Its stack, in bytes.
    pub stack: u64,
    /// Whether a panic prints its backtrace, of which the user's frames are kept.
    pub backtrace: bool,
    /// The problem's jury program, where that is its checker or its interactor.
    pub jury: Option<PathBuf>,
    /// Whether the output is graded. If not, only the limits, a crash and an interactor can fail a run.
    pub grades_output: bool,
    /// Whether we built the program, and so may keep a copy beside it.
    pub(crate) is_own_build: bool,
}

/// A jury's checker in this process. It gets the input, the output and the answer.
pub type JuryCheck<'a> = &'a dyn Fn([&Path; 3]) -> Result<Ruling>;

impl<'t> Referee<'t> {
    /// Gives the program the problem's limits and its judge's stack.
    pub fn new(task: &'t Task, program: Vec<OsString>) -> Self {
        let limits = Limits::of_task(task);
        Self {
            task,
            program,
            limits,
            stack: stack_for(task.rules.stack, limits),
            backtrace: false,
            jury: None,
            grades_output: true,
            is_own_build: false,
        }
    }

    /// As [`new`](Self::new), for an executable in a target folder. On Windows only such a program gets the stack.
    pub fn for_build(task: &'t Task, executable: &Path) -> Self {
        Self { is_own_build: true, ..Self::new(task, vec![executable.into()]) }
    }

    /// Runs the program on a case. If nothing can grade the case, only limits and crashes are judged.
    ///
    /// The program's whole `stdout` and `stderr` stay in `scratch` under those names. For an interactive problem,
    /// `stdout` is the interactor's output file. `scratch` is a temporary folder, which is removed if this process dies
    /// during the run.
    ///
    /// # Errors
    /// Something other than the program failed, such as the checker.
    pub fn judge(&self, case: &Case, scratch: &Path) -> Result<Judgement> {
        self.judge_with(case, scratch, None)
    }

    /// As [`judge`](Self::judge), but `checker = "jury"` calls `jury_check`, if given, and needs no jury program.
    pub fn judge_with(&self, case: &Case, scratch: &Path, jury_check: Option<JuryCheck>) -> Result<Judgement> {
        let mut referee = self.clone();
        if self.is_own_build {
            referee.program[0] = with_stack(self.program[0].as_ref(), self.stack)?.into();
        }
        let trial = Trial { referee: &referee, case, scratch: &absolute(scratch)?, jury_check };
        match self.task.rules.protocol {
            Protocol::Testlib => trial.run(),
            Protocol::Kattis => run_passes(&trial),
        }
    }

    pub(crate) fn conditions(&self) -> Conditions {
        let profile = &self.task.profile;
        Conditions {
            stack: self.stack,
            backtrace: self.backtrace,
            stdout_limit: profile.output_limit.map_or(Limits::OUTPUT, |limit| limit.bytes),
            // The rule is for Rust, and a command may be in any language.
            forbids_threads: self.is_own_build && !profile.threads,
            limits_requests: profile.memory == Memory::Requested,
            ..Conditions::new(self.limits)
        }
    }
}

/// Runs the program again on each input that a Kattis validator leaves. The figures are the highest of all passes.
fn run_passes(first: &Trial) -> Result<Judgement> {
    let feedback = first.scratch.join(FEEDBACK);
    // An earlier case may have used this folder.
    fs::remove_dir_all(&feedback).ok();
    let later = Case { input: first.scratch.join(NEXT_PASS), ..first.case.clone() };
    let mut judgement = first.run()?;
    let mut pass = 1;
    while judgement.outcome.is_accepted() && feedback.join(NEXT_PASS).exists() {
        pass += 1;
        if pass > MOST_PASSES {
            bail!("the validator asks for more than {MOST_PASSES} passes");
        }
        fs::rename(feedback.join(NEXT_PASS), &later.input)?;
        let earlier = judgement.usage;
        judgement = Trial { case: &later, ..*first }.run()?;
        judgement.usage.time = judgement.usage.time.max(earlier.time);
        judgement.usage.memory = judgement.usage.memory.max(earlier.memory);
        if let Outcome::WrongAnswer(message)
        | Outcome::Crashed(message)
        | Outcome::StackOverflow(message)
        | Outcome::Exceeded(_, message) = &mut judgement.outcome
        {
            let input = excerpt(&later.input)?.replace('\n', "\n    ");
            *message = format!("in pass {pass}: {message}\n  input of that pass:\n    {input}");
        }
    }
    Ok(judgement)
}

/// The profile's size in bytes, or else the memory limit.
fn stack_for(stack: Stack, limits: Limits) -> u64 {
    match stack {
        Stack::Mebibytes(size) => size.get().saturating_mul(1 << 20),
        Stack::Unknown | Stack::Unlimited => limits.stack(),
    }
}
