//! From a case to its verdict. Every command and every snapshot test comes through here.
//!
//! The first of these decides: the interactor's objection, a limit, a crash, and then the answer.

use crate::dialogue::{self, Talk};
use crate::fault::{self, Fault};
use crate::helper::HelperCall;
use crate::run::{Conditions, Ending, run_under};
use crate::{Caveat, Judgement, Limit, Limits, Outcome, Streams, with_stack};
use anyhow::{Context, Result, ensure};
use contest_problem::{Case, Expected, Finished, Helper, Protocol, Ruling, Stack, Task, describe_exit, excerpt};
use fs_err::File;
use std::ffi::OsString;
use std::path::{Path, PathBuf, absolute};

/// Judges one program by a problem's rules.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Referee<'t> {
    /// The problem.
    pub task: &'t Task,
    /// The program and its arguments.
    pub program: Vec<OsString>,
    /// What the program may use.
    pub limits: Limits,
    /// Its stack, in bytes.
    pub stack: u64,
    /// Whether a panic prints its backtrace.
    pub backtrace: bool,
    /// The problem's jury program, where that is its checker or its interactor.
    pub jury: Option<PathBuf>,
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
        Trial { referee: &referee, case, scratch: &absolute(scratch)?, jury_check }.run()
    }
}

/// The profile's size in bytes, or else the memory limit.
pub(crate) fn stack_for(stack: Stack, limits: Limits) -> u64 {
    match stack {
        Stack::Mebibytes(size) => size.get().saturating_mul(1 << 20),
        Stack::Unknown | Stack::Unlimited => limits.stack(),
    }
}

/// One program on one case.
struct Trial<'a> {
    referee: &'a Referee<'a>,
    case: &'a Case,
    scratch: &'a Path,
    jury_check: Option<JuryCheck<'a>>,
}

impl Trial<'_> {
    fn run(&self) -> Result<Judgement> {
        let Self { referee, case, scratch, .. } = *self;
        let stdout = scratch.join("stdout");
        let stderr = scratch.join("stderr");
        let (input, answer) = case.plain_files(scratch)?;
        let conditions =
            Conditions { stack: referee.stack, backtrace: referee.backtrace, ..Conditions::new(referee.limits) };

        let must_refuse = matches!(case.expected, Expected::Refusal(_));
        let (ending, talk) = match referee.task.grading.interactor() {
            Some(interactor) if !must_refuse => {
                let (command, protocol) = self.command(interactor, "interact")?;
                let call = HelperCall::new("interactor", command, protocol, [&input, &stdout, &answer], scratch)?;
                File::create(&stdout)?;
                let talk = dialogue::talk(referee, conditions, &call, File::create(&stderr)?, scratch)?;
                (talk.ending, Some(talk))
            }
            _ => {
                let streams = Streams::of_files(&input, &stdout, &stderr)?;
                (run_under(&referee.program, None, streams, &conditions, scratch)?, None)
            }
        };

        let finished = Finished { status: ending.usage.status, stdout: &stdout, stderr: &stderr };
        Ok(Judgement {
            outcome: self.outcome(&ending, talk.as_ref(), finished)?,
            usage: ending.usage,
            stdout: excerpt(&stdout)?,
            stderr: excerpt(&stderr)?,
            dialogue: talk.map(|talk| talk.transcript),
        })
    }

    /// A helper's command, and how it is called. The jury program plays the part that `verb` names.
    fn command(&self, helper: &Helper, verb: &str) -> Result<(Vec<OsString>, Protocol)> {
        let task = self.referee.task;
        match helper {
            Helper::Program(setting) => Ok((task.command(setting)?, task.rules.protocol)),
            Helper::Jury => {
                let jury = self.referee.jury.clone().context("the jury program is not built")?;
                Ok((vec![jury.into(), verb.into()], Protocol::Testlib))
            }
        }
    }

    fn outcome(&self, ending: &Ending, talk: Option<&Talk>, finished: Finished) -> Result<Outcome> {
        if let Some(objection) = talk.and_then(|talk| talk.objection.clone()) {
            return Ok(Outcome::WrongAnswer(objection));
        }
        let exceeded = |limit| Outcome::Exceeded(limit, self.referee.limits.describe(limit));
        Ok(match (ending.usage.exceeded, fault::diagnose(ending, self.referee.stack, finished.stderr)?) {
            // A stack that is as large as the memory limit breaks that limit as it overflows.
            (None | Some(Limit::Memory), Some(Fault::StackOverflow(message))) => Outcome::StackOverflow(message),
            (Some(Limit::Time), _) if ending.waited_too_long => {
                Outcome::Exceeded(Limit::Time, self.describe_waiting(talk))
            }
            (Some(limit), _) => exceeded(limit),
            (None, Some(Fault::OutOfMemory)) => exceeded(Limit::Memory),
            (None, None) => self.grade(finished)?,
        })
    }

    fn describe_waiting(&self, talk: Option<&Talk>) -> String {
        let limits = self.referee.limits;
        let waited = format!("{}: it waited for {} ms", limits.describe(Limit::Time), limits.waiting().as_millis());
        if talk.is_some_and(|talk| talk.program_ended_first) {
            format!("{waited}, and both sides were waiting\n  help: flush stdout after each line that needs a reply")
        } else {
            format!("{waited} without using the processor")
        }
    }

    /// Gives the verdict on a run that stayed within the limits.
    fn grade(&self, finished: Finished) -> Result<Outcome> {
        let task = self.referee.task;
        let has_no_answer = self.case.expected == Expected::Unknown;
        let is_checked = match task.grading.checker() {
            None => !has_no_answer,
            Some(Helper::Jury) => true,
            Some(Helper::Program(_)) => !self.case.tries_only_limits(),
        };
        if !is_checked {
            return self.without_answer(finished);
        }

        let mut got_empty_answer = false;
        let ruling = task.grade(self.case, finished, |checker, files| {
            got_empty_answer = has_no_answer && *checker != Helper::Jury;
            self.check(checker, files)
        })?;
        let empty_answer = Caveat::EmptyAnswer.message();
        Ok(match ruling {
            Ruling::Right if got_empty_answer => {
                ensure!(finished.has_output()?, "{empty_answer}, and the program printed nothing; add the answer");
                Outcome::Accepted(Some(Caveat::EmptyAnswer))
            }
            Ruling::Right => Outcome::Accepted(None),
            Ruling::Wrong(reason) if got_empty_answer => {
                Outcome::WrongAnswer(format!("{reason}\n  note: {empty_answer}"))
            }
            Ruling::Wrong(reason) => Outcome::WrongAnswer(reason),
            Ruling::Crashed(reason) => Outcome::Crashed(reason),
        })
    }

    fn without_answer(&self, finished: Finished) -> Result<Outcome> {
        Ok(if !finished.status.success() {
            Outcome::Crashed(describe_exit(finished.status))
        } else if self.referee.task.grading.interactor().is_none() {
            Outcome::Accepted(Some(Caveat::OnlyLimits))
        } else if finished.has_output()? {
            Outcome::Accepted(Some(Caveat::InteractorOutputUnchecked))
        } else {
            Outcome::Accepted(None)
        })
    }

    fn check(&self, checker: &Helper, files @ [_, output, _]: [&Path; 3]) -> Result<Ruling> {
        if let (Helper::Jury, Some(check)) = (checker, self.jury_check) {
            return check(files);
        }
        let (command, protocol) = self.command(checker, "check")?;
        let call = HelperCall::new("checker", command, protocol, files, self.scratch)?;
        call.check(output, &self.referee.task.dir, self.scratch)
    }
}
