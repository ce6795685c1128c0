//! One run of a program on one case.
//!
//! The first of these decides: the interactor's objection, a limit, a crash, and then the answer.

use crate::dialogue::{self, Talk};
use crate::fault::{self, Fault};
use crate::helper::HelperCall;
use crate::run::{Conditions, Ending};
use crate::{Caveat, Files, Judgement, JuryCheck, Limit, Outcome, Referee, copy_with_own_frames, run_solution};
use anyhow::{Context, Result};
use contest_problem::{Case, Expected, FileIo, Finished, Grading, Helper, Protocol, Ruling, describe_exit, excerpt};
use fs_err::File;
use std::ffi::OsString;
use std::path::Path;

#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub referee: &'a Referee<'a>,
    pub case: &'a Case,
    pub scratch: &'a Path,
    pub jury_check: Option<JuryCheck<'a>>,
}

impl Trial<'_> {
    pub fn run(&self) -> Result<Judgement> {
        let Self { referee, case, scratch, .. } = *self;
        let stdout = scratch.join("stdout");
        let stderr = scratch.join("stderr");
        let (input, answer) = case.plain_files(scratch)?;
        let conditions = referee.conditions();

        let must_refuse = matches!(case.expected, Expected::Refusal(_));
        let file_io = referee.task.table.file_io();
        let mut remark = None;
        let mut missing_file = None;
        let (ending, talk) = match referee.task.grading.interactor() {
            Some(interactor) if !must_refuse => {
                let (command, protocol) = self.command(interactor, "interact")?;
                let call = HelperCall::new("interactor", command, protocol, [&input, &stdout, &answer], scratch)?;
                File::create(&stdout)?;
                let talk = dialogue::talk(referee, conditions, &call, File::create(&stderr)?, scratch)?;
                remark = call.remark();
                (talk.ending, Some(talk))
            }
            _ => {
                let files = Files { stdin: &input, stdout: &stdout, stderr: &stderr };
                let run = run_solution(&referee.program, &file_io, files, &conditions, scratch)?;
                missing_file = run.missing_file.filter(|_| referee.grades_output && !must_refuse);
                (run.ending, None)
            }
        };

        if referee.backtrace && !ending.usage.status.success() {
            let mut shortened = Vec::new();
            copy_with_own_frames(&mut fs_err::read(&stderr)?.as_slice(), &mut shortened)?;
            fs_err::write(&stderr, shortened)?;
        }

        let finished = Finished { status: ending.usage.status, stdout: &stdout, stderr: &stderr };
        let mut outcome = match (self.failure(&ending, talk.as_ref(), &input, &stderr)?, &missing_file) {
            (Some(failure), _) => failure,
            (None, Some(name)) if finished.status.success() => {
                Outcome::WrongAnswer(format!("the program did not write {name}"))
            }
            (None, _) => self.grade(finished, &mut remark)?,
        };
        let may_use_streams = missing_file.is_some() || file_io.input.is_some();
        if may_use_streams && let Outcome::WrongAnswer(message) | Outcome::Crashed(message) = &mut outcome {
            *message += &self.advice_on_files(&file_io);
        }
        Ok(Judgement {
            remark: if outcome.is_accepted() { remark } else { None },
            outcome,
            usage: ending.usage,
            stdout: excerpt(&stdout)?,
            stderr: excerpt(&stderr)?,
            dialogue: talk.map(|talk| talk.transcript),
        })
    }

    /// Further lines for a failure that may come from using stdin or stdout.
    fn advice_on_files(&self, file_io: &FileIo) -> String {
        let streams = match (&file_io.input, &file_io.output) {
            (Some(_), Some(_)) => "stdin is empty, and stdout is ignored",
            (Some(_), None) => "stdin is empty",
            (None, _) => "stdout is ignored",
        };
        let mut advice = format!("\n  note: a solution to this problem {file_io}; {streams}");
        if self.referee.is_own_build {
            advice += &format!("\n  help: with shared-io, `main` must run `{}`", file_io.wrap("solve"));
        }
        advice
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

    /// What is wrong with a run, whatever its answer is.
    fn failure(&self, ending: &Ending, talk: Option<&Talk>, input: &Path, stderr: &Path) -> Result<Option<Outcome>> {
        if let Some(objection) = talk.and_then(|talk| talk.objection.clone()) {
            return Ok(Some(Outcome::WrongAnswer(objection)));
        }
        let conditions = self.referee.conditions();
        let exceeded = |limit| Outcome::Exceeded(limit, conditions.describe(limit));
        let asked_for_too_much = || {
            let note = "note: this judge counts the memory that is asked for, even if it is never touched";
            Outcome::Exceeded(Limit::Memory, format!("{}\n  {note}", conditions.describe(Limit::Memory)))
        };
        Ok(Some(match (ending.usage.exceeded, fault::diagnose(ending, self.referee.stack, stderr)?) {
            // A stack that is as large as the memory limit breaks that limit as it overflows.
            (None | Some(Limit::Memory), Some(Fault::StackOverflow(message))) => Outcome::StackOverflow(message),
            (Some(Limit::Time), _) if ending.waited_too_long => {
                Outcome::Exceeded(Limit::Time, self.describe_waiting(talk))
            }
            (Some(limit), _) => exceeded(limit),
            (None, Some(Fault::NoThread)) if conditions.forbids_threads => Outcome::Crashed(
                "it could not start a thread, because this judge allows none\n  \
                 help: for a deep recursion, use `shared_io::with_stack`, which works without one"
                    .into(),
            ),
            // A thread's stack is such a request too.
            (None, Some(Fault::OutOfMemory | Fault::NoThread)) if conditions.limits_requests => asked_for_too_much(),
            (None, Some(Fault::OutOfMemory)) => exceeded(Limit::Memory),
            (None, Some(Fault::Segmentation)) if talk.is_none() && self.works_with_any_request(input)? => {
                asked_for_too_much()
            }
            (None, _) => return Ok(None),
        }))
    }

    /// Whether it is the limit on requests that kills the program. A static array that is too large does so at once.
    fn works_with_any_request(&self, input: &Path) -> Result<bool> {
        let conditions = self.referee.conditions();
        if !conditions.limits_requests {
            return Ok(false);
        }
        let [stdout, stderr] = ["unlimited-stdout", "unlimited-stderr"].map(|name| self.scratch.join(name));
        let files = Files { stdin: input, stdout: &stdout, stderr: &stderr };
        let conditions = Conditions { limits_requests: false, ..conditions };
        let file_io = self.referee.task.table.file_io();
        let usage = run_solution(&self.referee.program, &file_io, files, &conditions, self.scratch)?.ending.usage;
        Ok(usage.status.success() || usage.exceeded == Some(Limit::Memory))
    }

    fn describe_waiting(&self, talk: Option<&Talk>) -> String {
        let conditions = self.referee.conditions();
        let waited = conditions.limits.waiting().as_millis();
        let waited = format!("{}: it waited for {waited} ms", conditions.describe(Limit::Time));
        if talk.is_some_and(|talk| talk.program_ended_first) {
            format!("{waited}, and both sides were waiting\n  help: flush stdout after each line that needs a reply")
        } else {
            format!("{waited} without using the processor")
        }
    }

    /// Gives the verdict on a run that stayed within the limits. A checker's message replaces `remark`.
    fn grade(&self, finished: Finished, remark: &mut Option<String>) -> Result<Outcome> {
        let task = self.referee.task;
        let has_no_answer = self.case.expected == Expected::Unknown;
        let is_checked = match task.grading.checker() {
            None => !has_no_answer,
            Some(Helper::Jury) => true,
            Some(Helper::Program(_)) => !self.case.is_named_for_limits(),
        };
        if !is_checked || !self.referee.grades_output {
            return self.without_answer(finished);
        }

        let mut caveat = if task.grading == Grading::AnyAnswer { Some(Caveat::AnyAnswer) } else { None };
        let ruling = task.grade(self.case, finished, |checker, files| {
            let ruling = self.check(checker, files, remark);
            if has_no_answer && self.needs_answer(checker, files, &ruling)? {
                caveat = Some(Caveat::OnlyLimits);
                *remark = None;
                return Ok(Ruling::Right);
            }
            if has_no_answer && *checker != Helper::Jury {
                caveat = Some(Caveat::EmptyAnswer);
            }
            ruling
        })?;
        Ok(match ruling {
            Ruling::Right => Outcome::Accepted(caveat),
            Ruling::Wrong(reason) if caveat == Some(Caveat::EmptyAnswer) => {
                Outcome::WrongAnswer(format!("{reason}\n  note: {}", Caveat::EmptyAnswer.message()))
            }
            Ruling::Wrong(reason) => Outcome::WrongAnswer(reason),
            Ruling::Crashed(reason) => Outcome::Crashed(reason),
        })
    }

    /// Whether a checker's ruling with an empty answer says nothing about the output. That is so if it accepts an empty
    /// output too, or if it stops objecting once the output is also the answer.
    fn needs_answer(&self, checker: &Helper, files: [&Path; 3], ruling: &Result<Ruling>) -> Result<bool> {
        let [input, output, empty] = files;
        let probe = match ruling {
            // A jury is told that an empty answer means none.
            Ok(Ruling::Right) if *checker == Helper::Jury => return Ok(false),
            Ok(Ruling::Right) => [input, empty, empty],
            _ => [input, output, output],
        };
        // A Kattis validator may have left the next pass in the usual folder.
        let scratch = self.scratch.join("probe");
        fs_err::create_dir_all(&scratch)?;
        Ok(matches!(Trial { scratch: &scratch, ..*self }.check(checker, probe, &mut None), Ok(Ruling::Right)))
    }

    fn without_answer(&self, finished: Finished) -> Result<Outcome> {
        Ok(if !finished.status.success() {
            Outcome::Crashed(describe_exit(finished.status))
        } else if self.referee.task.grading == Grading::AnyAnswer {
            Outcome::Accepted(Some(Caveat::AnyAnswer))
        } else if self.referee.task.grading.interactor().is_none() {
            Outcome::Accepted(Some(Caveat::OnlyLimits))
        } else if finished.has_output()? {
            Outcome::Accepted(Some(Caveat::InteractorOutputUnchecked))
        } else {
            Outcome::Accepted(None)
        })
    }

    fn check(
        &self,
        checker: &Helper,
        files @ [_, output, _]: [&Path; 3],
        remark: &mut Option<String>,
    ) -> Result<Ruling> {
        if let (Helper::Jury, Some(check)) = (checker, self.jury_check) {
            return check(files);
        }
        let (command, protocol) = self.command(checker, "check")?;
        let call = HelperCall::new("checker", command, protocol, files, self.scratch)?;
        let ruling = call.check(output, self.referee.task, self.scratch)?;
        *remark = call.remark();
        Ok(ruling)
    }
}
