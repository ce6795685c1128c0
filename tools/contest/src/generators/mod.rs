//! Where generated tests come from: `jury.rs`, outside programs, or one half from each.

mod found;
pub mod jury;
pub mod outside;

use crate::judging::is_jury_written;
use crate::system::files;
use crate::workspace::{ProblemCrate, jury_target};
use crate::{cli, scaffold};
use anyhow::{Context, Result, ensure};
use contest_jury::protocol::{Reply, Request, SERIES_TESTS};
use contest_problem::Grading;
use jury::JuryProgram;
use outside::{Program, last_stderr, with_input};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// A generator and a reference. Each method that runs one takes a temporary folder.
pub struct TestSource {
    generator: Source,
    /// A problem that takes any answer needs none.
    reference: Option<Source>,
    /// An interactor can judge without the reference's answer.
    is_interactive: bool,
    jury_file: PathBuf,
}

enum Source {
    Jury(JuryProgram),
    Outside(Program),
}

impl TestSource {
    /// Compiles the programs that the arguments name or the problem's folder has, and the jury for the rest.
    pub fn new(problem: &ProblemCrate, arguments: &cli::Stress) -> Result<Self> {
        let jury_file = problem.task.dir.join(jury_target::FILE);
        let generator = match &arguments.generator {
            None => found::generator(problem)?,
            given => given.clone(),
        };
        if generator.is_none() {
            scaffold::add_jury(problem.workspace, problem.package, &problem.task.table)?;
            ensure!(!jury_file.exists() || is_jury_written(&problem.task), no_generator(&jury_file));
        }
        let reference_setting = match &arguments.reference {
            None => found::reference(&problem.task)?,
            given => given.clone(),
        };
        let solution = problem.binary(arguments.subject.program.bin.as_deref()).ok();
        let prepare = |option, setting: &Option<String>| {
            match setting {
            Some(setting) => Program::prepare(option, setting, problem, solution).map(Source::Outside),
            None => JuryProgram::build(problem)
                .map(Source::Jury)
                .context("without a jury.rs that builds, `stress` needs both --gen and --ref, or gen.* and brute.* in the problem's folder"),
        }
        };
        let generator = prepare("--gen", &generator)?;
        let mut reference = None;
        if reference_setting.is_some() || problem.task.grading != Grading::AnyAnswer {
            reference = Some(prepare("--ref", &reference_setting)?);
        }
        let is_interactive = problem.task.grading.interactor().is_some();
        Ok(Self { generator, reference, is_interactive, jury_file })
    }

    /// The most tests that [`random_from`](Self::random_from) gives at once.
    pub fn series_len(&self) -> usize {
        if matches!((&self.generator, &self.reference), (Source::Jury(_), Some(Source::Jury(_)))) {
            SERIES_TESTS
        } else {
            1
        }
    }

    /// The jury, if the inputs come from its choices. Only those can shrink.
    pub fn generating_jury(&self) -> Option<&JuryProgram> {
        match &self.generator {
            Source::Jury(jury) => Some(jury),
            Source::Outside(_) => None,
        }
    }

    /// The tests for this run and for some of the next ones, which saves starting the jury for each. If that fails,
    /// the one run is tried alone, so that an error is about the right input.
    pub fn random_from(&self, seed: u64, run: u64, scratch: &Path) -> Result<Vec<Reply>> {
        if let (Source::Jury(jury), Some(Source::Jury(_))) = (&self.generator, &self.reference)
            && let Ok(Some(tests)) = jury.series(&Request::Random { seed, run }, scratch)
            && tests.iter().all(|test| self.ensure_answered(test.answer.as_deref()).is_ok())
        {
            return Ok(tests);
        }
        Ok(vec![self.random(seed, run, scratch)?])
    }

    /// The test for one run of a series.
    pub fn random(&self, seed: u64, run: u64, scratch: &Path) -> Result<Reply> {
        match &self.generator {
            Source::Jury(jury) => self
                .generated(jury, &Request::Random { seed, run }, scratch)?
                .with_context(|| no_generator(&self.jury_file)),
            Source::Outside(generator) => {
                let seed = seed.wrapping_add(run).to_string();
                let role = format!("the generator, given the seed {seed},");
                let input = generator.call(&role, &[&seed], b"", scratch)?;
                ensure!(!input.trim().is_empty(), "{role} printed nothing{}", last_stderr(scratch));
                Ok(Reply { answer: self.answer(&input, scratch)?, input, choices: Vec::new() })
            }
        }
    }

    /// The jury's input for a request, with the reference's answer.
    pub fn generated(&self, jury: &JuryProgram, request: &Request, scratch: &Path) -> Result<Option<Reply>> {
        if let Some(Source::Jury(_)) = self.reference {
            let Some(test) = jury.test(request, scratch)? else { return Ok(None) };
            self.ensure_answered(test.answer.as_deref())?;
            return Ok(Some(test));
        }
        let Some(mut test) = jury.input(request, scratch)? else { return Ok(None) };
        test.answer = self.answer(&test.input, scratch)?;
        Ok(Some(test))
    }

    /// The reference's answer, if there is a reference.
    pub fn answer(&self, input: &str, scratch: &Path) -> Result<Option<String>> {
        let Some(reference) = &self.reference else { return Ok(None) };
        let answer = reference.answer(input, scratch).map_err(|error| with_input(&error, input, scratch))?;
        self.ensure_answered(answer.as_deref())?;
        Ok(answer)
    }

    fn ensure_answered(&self, answer: Option<&str>) -> Result<()> {
        ensure!(
            answer.is_some() || self.is_interactive,
            "{} has no `reference` yet, so nothing answers the inputs\n\
             help: write that function, put a brute.py, .rs or .cpp beside it, or pass --ref. If the checker needs no \
             answer, return an empty string",
            files::shown(&self.jury_file).display()
        );
        Ok(())
    }

    /// The reference's answer to an input that may be invalid, if it gives one in that time.
    pub fn try_answer(&self, input: &str, time: Duration, scratch: &Path) -> Option<String> {
        let hurried = match self.reference.as_ref()? {
            Source::Jury(jury) => Source::Jury(jury.within(time)),
            Source::Outside(program) => Source::Outside(program.within(time)),
        };
        hurried.answer(input, scratch).ok()?
    }
}

fn no_generator(jury_file: &Path) -> String {
    format!(
        "{} generates no input yet\nhelp: write its `generate` function, put a gen.py, .rs or .cpp beside it, \
         or pass --gen and --ref",
        files::shown(jury_file).display()
    )
}

impl Source {
    fn answer(&self, input: &str, scratch: &Path) -> Result<Option<String>> {
        match self {
            Self::Jury(jury) => jury.answer(input, scratch),
            Self::Outside(program) => program.call("the reference", &[], input.as_bytes(), scratch).map(Some),
        }
    }
}
