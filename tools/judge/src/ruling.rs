//! From a case to its verdict. Every command and every snapshot test comes through here.
//!
//! The first of these decides: the interactor's objection, a limit, a crash, and then the answer.

use crate::dialogue::{self, Talk};
use crate::fault::{self, Fault};
use crate::helper::Helper;
use crate::run::{Conditions, Outcome, run_under};
use crate::{Judge, JuryCheck, Limit, Report, Setup, Streams, Verdict, stack_of};
use anyhow::{Context, Result, ensure};
use contest_problem::{Case, Checker, Expected, Finished, Protocol, Ruling, excerpt};
use fs_err::File;
use std::ffi::OsString;
use std::path::Path;

const ONLY_LIMITS: &str = "no answer, so only the limits were tested";
const EMPTY_ANSWER: &str = "the case has no answer file, so the checker got an empty one";
const NOT_COMPARED: &str = "no answer, so the interactor's output file was not checked";

/// One program on one case.
pub struct Trial<'a> {
    pub judge: &'a Judge<'a>,
    pub case: &'a Case,
    pub scratch: &'a Path,
    /// The jury's checker in this process, in place of the jury program.
    pub jury_check: Option<JuryCheck<'a>>,
}

impl Trial<'_> {
    pub fn report(&self, setup: Setup) -> Result<Report> {
        let Self { judge, case, scratch, .. } = *self;
        let (stdout, stderr) = (scratch.join("stdout"), scratch.join("stderr"));
        let (input, answer) = case.plain_files(scratch)?;
        let stack = setup.stack.map_or_else(|| stack_of(judge.problem, judge.limits), Ok)?;
        let conditions = Conditions { stack, backtrace: setup.backtrace, ..Conditions::new(judge.limits) };

        let interactor = judge.problem.metadata.interactor.as_ref();
        let (outcome, talk) = match interactor.filter(|_| !matches!(case.expected, Expected::Refusal(_))) {
            Some(setting) => {
                let (command, protocol) = self.interactor(setting)?;
                let interactor = Helper::new("interactor", command, protocol, [&input, &stdout, &answer], scratch)?;
                File::create(&stdout)?;
                let talk = dialogue::talk(judge, conditions, &interactor, File::create(&stderr)?, scratch)?;
                (talk.outcome, Some(talk))
            }
            None => {
                let streams = Streams::of_files(&input, &stdout, &stderr)?;
                (run_under(&judge.program, None, streams, &conditions, scratch)?, None)
            }
        };

        let finished = Finished { status: outcome.usage.status, stdout: &stdout, stderr: &stderr };
        let (verdict, reason) = self.verdict(&outcome, talk.as_ref(), finished)?;
        let (usage, dialogue) = (outcome.usage, talk.map(|talk| talk.transcript));
        Ok(Report { verdict, reason, usage, stdout: excerpt(&stdout)?, stderr: excerpt(&stderr)?, dialogue })
    }

    /// The interactor's command, and how it is called.
    fn interactor(&self, setting: &str) -> Result<(Vec<OsString>, Protocol)> {
        let problem = self.judge.problem;
        if !problem.jury_interacts() {
            return Ok((problem.command(setting)?, problem.rules()?.protocol));
        }
        let jury = self.judge.jury.clone().context("the jury program is not built")?;
        Ok((vec![jury.into(), "interact".into()], Protocol::Testlib))
    }

    fn verdict(&self, outcome: &Outcome, talk: Option<&Talk>, finished: Finished) -> Result<(Verdict, String)> {
        if let Some(objection) = talk.and_then(|talk| talk.objection.clone()) {
            return Ok((Verdict::WrongAnswer, objection));
        }
        let exceeded = |limit| (Verdict::Exceeded(limit), self.judge.limits.describe(limit));
        Ok(match (outcome.usage.exceeded, fault::diagnose(outcome, finished.stderr)?) {
            // A stack that is as large as the memory limit breaks that limit as it overflows.
            (None | Some(Limit::Memory), Some(Fault::StackOverflow(reason))) => (Verdict::RuntimeError, reason),
            (Some(Limit::Time), _) if outcome.waited_too_long => {
                (Verdict::Exceeded(Limit::Time), self.describe_waiting(talk))
            }
            (Some(limit), _) => exceeded(limit),
            (None, Some(Fault::OutOfMemory)) => exceeded(Limit::Memory),
            (None, None) => self.grade(finished)?,
        })
    }

    fn describe_waiting(&self, talk: Option<&Talk>) -> String {
        let limits = self.judge.limits;
        let waited = format!("{}: it waited for {} ms", limits.describe(Limit::Time), limits.waiting().as_millis());
        if talk.is_some_and(|talk| talk.program_ended_first) {
            format!("{waited}, and both sides were waiting\n  help: flush stdout after each line that needs a reply")
        } else {
            format!("{waited} without using the processor")
        }
    }

    /// Gives the verdict on a run that stayed within the limits.
    fn grade(&self, finished: Finished) -> Result<(Verdict, String)> {
        let problem = self.judge.problem;
        let has_no_answer = self.case.expected == Expected::Unknown;
        let has_outside_checker = matches!(problem.metadata.checker, Some(Checker::Testlib(_)));
        let is_interactive = problem.metadata.interactor.is_some();
        let cannot_check =
            has_no_answer && problem.metadata.checker.is_none() || has_outside_checker && self.case.tries_only_limits();
        if cannot_check && !finished.status.success() {
            return Ok((Verdict::RuntimeError, finished.status.to_string()));
        }
        if cannot_check {
            let remark = match is_interactive {
                false => ONLY_LIMITS,
                true if finished.has_output()? => NOT_COMPARED,
                true => "",
            };
            return Ok((Verdict::Accepted, remark.into()));
        }

        let mut got_empty_answer = false;
        let ruling = problem.grade(self.case, finished, |checker, files| {
            got_empty_answer = has_no_answer && has_outside_checker;
            self.check(checker, files)
        })?;
        Ok(match ruling {
            Ruling::Right if got_empty_answer => {
                ensure!(finished.has_output()?, "{EMPTY_ANSWER}, and the program printed nothing; add the answer");
                (Verdict::Accepted, EMPTY_ANSWER.into())
            }
            Ruling::Right => (Verdict::Accepted, String::new()),
            Ruling::Wrong(reason) if got_empty_answer => {
                (Verdict::WrongAnswer, format!("{reason}\n  note: {EMPTY_ANSWER}"))
            }
            Ruling::Wrong(reason) => (Verdict::WrongAnswer, reason),
            Ruling::Crashed(reason) => (Verdict::RuntimeError, reason),
        })
    }

    fn check(&self, checker: &Checker, files @ [_, output, _]: [&Path; 3]) -> Result<Ruling> {
        let problem = self.judge.problem;
        let (command, protocol) = match (checker, self.jury_check) {
            (Checker::Jury, Some(check)) => return check(files),
            (Checker::Jury, None) => {
                let jury = self.judge.jury.clone().context("the jury program is not built")?;
                (vec![jury.into(), "check".into()], Protocol::Testlib)
            }
            (Checker::Testlib(setting), _) => (problem.command(setting)?, problem.rules()?.protocol),
        };
        Helper::new("checker", command, protocol, files, self.scratch)?.check(output, &problem.dir, self.scratch)
    }
}
