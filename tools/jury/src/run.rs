//! Running a solution inside a test. The binary is a debug build, so the problem's limits do not apply.

use crate::{Jury, protocol};
use anyhow::{Context, Result, bail};
use contest_problem::{Case, Checker, Expected, Finished, Problem, Ruling, excerpt, read_text};
use std::fs::File;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;
use wait_timeout::ChildExt;

/// Only there to turn a hang into a failure.
const PATIENCE: Duration = Duration::from_secs(120);

pub(crate) struct Solution {
    pub problem: Problem,
    pub binary: &'static Path,
    pub jury: Option<&'static dyn Jury>,
}

impl Solution {
    /// Runs the case, and returns the text of its snapshot if the result is right.
    pub fn pass(&self, case: &Case) -> Result<String> {
        let scratch = tempfile::tempdir()?;
        let [stdout, stderr, remarks] = ["stdout", "stderr", "remarks"].map(|name| scratch.path().join(name));
        let (input, answer) = case.plain_files(scratch.path())?;
        let mut solution = Command::new(self.binary);
        solution.stderr(File::create(&stderr)?);
        let output = File::create(&stdout)?;

        let mut ruling = Ruling::Right;
        let status = match &self.problem.metadata.interactor {
            Some(interactor) if !matches!(case.expected, Expected::Refusal(_)) => {
                let mut command = self.testlib(interactor, [&input, &stdout, &answer], &remarks)?;
                let mut interactor = start(command.stdin(Stdio::piped()).stdout(Stdio::piped()))?;
                solution.stdin(interactor.stdout.take().context("no pipe")?);
                solution.stdout(interactor.stdin.take().context("no pipe")?);
                let child = start(&mut solution);
                // Each side sees the other end only once our copies of the pipes are closed.
                drop(solution);
                let status = child.and_then(finish);
                ruling = Ruling::from_testlib("interactor", finish(interactor)?, &remarks)?;
                status?
            }
            _ => finish(start(solution.stdin(File::open(&input)?).stdout(output))?)?,
        };
        if ruling == Ruling::Right {
            let run = Finished { status, stdout: &stdout, stderr: &stderr };
            ruling = self.problem.grade(case, run, |checker, files| self.check(checker, files, &remarks))?;
        }
        match ruling {
            Ruling::Right if status.success() => read_text(&stdout),
            Ruling::Right => Ok(format!("{}refused: {}", read_text(&stdout)?, read_text(&stderr)?)),
            Ruling::Wrong(reason) | Ruling::Crashed(reason) => {
                bail!("{reason}\ninput:\n{}\nstderr:\n{}", excerpt(&input)?, excerpt(&stderr)?)
            }
        }
    }

    fn check(&self, checker: &Checker, files: [&Path; 3], remarks: &Path) -> Result<Ruling> {
        match checker {
            Checker::Jury => protocol::check(self.jury.context("the checker needs `Suite::with_jury`")?, files),
            Checker::Testlib(setting) => {
                let status = finish(start(self.testlib(setting, files, remarks)?.stdin(Stdio::null()))?)?;
                Ruling::from_testlib("checker", status, remarks)
            }
        }
    }

    fn testlib(&self, setting: &str, files: [&Path; 3], remarks: &Path) -> Result<Command> {
        let words = self.problem.command(setting)?;
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).args(files).current_dir(&self.problem.dir).stderr(File::create(remarks)?);
        Ok(command)
    }
}

fn start(command: &mut Command) -> Result<Child> {
    command.spawn().with_context(|| format!("cannot start {}", command.get_program().display()))
}

fn finish(mut child: Child) -> Result<ExitStatus> {
    if let Some(status) = child.wait_timeout(PATIENCE)? {
        return Ok(status);
    }
    child.kill()?;
    child.wait()?;
    bail!("the program was stopped after {PATIENCE:?}")
}
