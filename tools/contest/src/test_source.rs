//! Where the tests of `stress` come from: `jury.rs`, outside programs, or one half from each.

use crate::compile::Compiler;
use crate::outside::Program;
use crate::{cli, compile, files, jury, print};
use anyhow::{Context, Result, ensure};
use contest_jury::protocol::{Reply, Request};
use contest_problem::excerpt;
use std::path::{Path, PathBuf};

/// A generator and a reference.
pub struct TestSource<'s> {
    generator: Option<Program>,
    reference: Option<Program>,
    /// It is built unless both halves come from outside.
    jury: Option<PathBuf>,
    problem_dir: &'s Path,
    scratch: &'s Path,
}

impl<'s> TestSource<'s> {
    /// Compiles the programs that the arguments name, and the jury for what they leave out.
    pub fn new(arguments: &cli::Stress, compiler: &Compiler<'s>, scratch: &'s Path) -> Result<Self> {
        let problem_dir = &compiler.problem.dir;
        let prepare = |option, setting: &Option<String>| {
            setting.as_deref().map(|setting| Program::prepare(option, setting, problem_dir, compiler)).transpose()
        };
        let (generator, reference) = (prepare("--gen", &arguments.generator)?, prepare("--ref", &arguments.reference)?);
        let mut jury = None;
        if generator.is_none() || reference.is_none() {
            let built = compile::jury(compiler.workspace, compiler.package);
            jury = Some(built.context("without a jury.rs that builds, `stress` needs both --gen and --ref")?);
        }
        Ok(Self { generator, reference, jury, problem_dir, scratch })
    }

    /// Whether the inputs come from the jury's choices, which can shrink.
    pub fn can_shrink(&self) -> bool {
        self.generator.is_none()
    }

    /// The tests for this run and for some of the next ones, which saves starting the jury for each. If that fails,
    /// the one run is tried alone, so that an error is about the right input.
    pub fn random_from(&self, seed: u64, run: u64) -> Result<Vec<Reply>> {
        if self.generator.is_none()
            && self.reference.is_none()
            && let Ok(tests) =
                jury::series(self.jury()?, self.problem_dir, &Request::Random { seed, run }, self.scratch)
            && tests.iter().all(|test| !test.input.is_empty())
        {
            return Ok(tests);
        }
        Ok(vec![self.random(seed, run)?])
    }

    /// The test for one run of a series. Its input is not empty.
    pub fn random(&self, seed: u64, run: u64) -> Result<Reply> {
        let Some(generator) = &self.generator else {
            let test = self.generated(&Request::Random { seed, run })?;
            let jury = self.problem_dir.join("jury.rs");
            ensure!(
                !test.input.is_empty(),
                "{} generates no input yet\nhelp: write its `generate` function, or pass --gen and --ref",
                files::shown(&jury).display()
            );
            return Ok(test);
        };
        let seed = seed.wrapping_add(run).to_string();
        let role = format!("the generator, given the seed {seed},");
        let command = [&generator.command[..], &[seed.into()]].concat();
        let input = jury::call(&role, &command, generator.dir.as_deref(), b"", self.scratch)?;
        ensure!(!input.trim().is_empty(), "{role} printed nothing{}", self.last_stderr());
        Ok(Reply { answer: Some(self.answer(&input)?), input, choices: Vec::new() })
    }

    /// The jury's test for these choices.
    pub fn replay(&self, choices: &[u64]) -> Result<Reply> {
        self.generated(&Request::Replay(choices.into()))
    }

    /// The jury's largest test, if the jury is the generator. Its input is empty if the jury has none. An outside
    /// reference would be too slow for it.
    pub fn largest(&self, seed: u64) -> Result<Option<Reply>> {
        if self.generator.is_some() {
            return Ok(None);
        }
        jury::ask(self.jury()?, self.problem_dir, &Request::Largest(seed), self.scratch).map(Some)
    }

    /// The stderr of the program that ran last, as a section to print.
    pub fn last_stderr(&self) -> String {
        print::section("stderr", &excerpt(&self.scratch.join(jury::STDERR_FILE)).unwrap_or_default())
    }

    fn generated(&self, request: &Request) -> Result<Reply> {
        if self.reference.is_none() {
            return jury::ask(self.jury()?, self.problem_dir, request, self.scratch);
        }
        let mut test = jury::generate(self.jury()?, self.problem_dir, request, self.scratch)?;
        if !test.input.is_empty() {
            test.answer = Some(self.answer(&test.input)?);
        }
        Ok(test)
    }

    fn answer(&self, input: &str) -> Result<String> {
        let answer = match &self.reference {
            Some(Program { command, dir }) => {
                jury::call("the reference", command, dir.as_deref(), input.as_bytes(), self.scratch)
            }
            None => jury::answer(self.jury()?, self.problem_dir, input, self.scratch),
        };
        answer.map_err(|error| jury::with_input(&error, input, self.scratch))
    }

    fn jury(&self) -> Result<&Path> {
        self.jury.as_deref().context("the jury program is not built")
    }
}
