//! A problem's programs, from the builder.

use crate::workspace::Workspace;
use anyhow::{Result, bail};
use cargo_metadata::{Package, Target};
use contest_builder::{Builder, Diagnostics, JudgeFlags};
use contest_problem::Problem;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    /// Optimised, with no checks, as on the judge.
    Release,
    /// With overflow checks and debug assertions.
    Checked,
}

/// Compiles files for one problem.
pub struct Compiler<'c> {
    pub workspace: &'c Workspace,
    pub package: &'c Package,
    pub problem: &'c Problem,
    /// The solution, whose libraries a Rust file can use.
    pub solution: Option<&'c Target>,
}

impl Compiler<'_> {
    pub fn rust(&self, source: &Path) -> Result<PathBuf> {
        let builder = builder(self.workspace, self.package)?;
        builder.rust_file(source, self.solution, &judge_flags(&builder, self.problem)?)
    }

    pub fn cpp(&self, source: &Path) -> Result<PathBuf> {
        builder(self.workspace, self.package)?.cpp_file(source)
    }
}

pub fn builder<'w>(workspace: &'w Workspace, package: &'w Package) -> Result<Builder<'w>> {
    Builder::new(&workspace.metadata, package, Diagnostics::Shown)
}

pub fn judge_flags(builder: &Builder, problem: &Problem) -> Result<JudgeFlags> {
    JudgeFlags::new(&problem.profile().unwrap_or_default().flags, &builder.rustc)
}

/// Builds a solution with the flags of the problem's judge.
pub fn solution(
    workspace: &Workspace,
    package: &Package,
    target: &Target,
    problem: &Problem,
    mode: Mode,
) -> Result<PathBuf> {
    let builder = builder(workspace, package)?;
    let flags = judge_flags(&builder, problem)?;
    let build = match mode {
        Mode::Release => builder.judged(target, &flags)?,
        Mode::Checked => builder.checked(target, &flags)?,
    };
    Ok(build.executable)
}

/// Builds the problem's `jury.rs`.
pub fn jury(workspace: &Workspace, package: &Package) -> Result<PathBuf> {
    let is_jury = |target: &&Target| target.is_example() && target.src_path.ends_with("jury.rs");
    let Some(jury) = package.targets.iter().find(is_jury) else {
        bail!(
            "`{0}` has no jury\n\
             help: write jury.rs next to its Cargo.toml, add `contest-jury` as a dev-dependency, and add:\n\
             [[example]]\nname = \"{0}-jury\"\npath = \"jury.rs\"",
            package.name
        );
    };
    builder(workspace, package)?.jury(jury)
}
