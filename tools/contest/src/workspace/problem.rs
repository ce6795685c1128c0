//! One problem as the commands see it: its settings, resolved once, and its programs.

use super::Workspace;
use crate::cli::{Mode, WrongCall};
use crate::terminal::print;
use anyhow::{Result, bail};
use cargo_metadata::{Package, Target};
use contest_builder::{Builder, Diagnostics, JudgeFlags, package_dir};
use contest_judge::{Limits, with_stack};
use contest_problem::{Manifest, ProblemTable, Task};
use std::path::PathBuf;
use std::sync::OnceLock;

pub struct ProblemCrate<'w> {
    pub workspace: &'w Workspace,
    pub package: &'w Package,
    /// Its limits, its judge's rules and how it is graded.
    pub task: Task,
    toolchain: OnceLock<Toolchain<'w>>,
    jury: OnceLock<PathBuf>,
}

/// What builds a problem's programs, and the flags that its judge adds.
pub struct Toolchain<'w> {
    pub builder: Builder<'w>,
    pub flags: JudgeFlags,
}

impl<'w> ProblemCrate<'w> {
    /// Reads a package as a problem, and warns about settings that would be ignored. `change` applies the options of
    /// the command line.
    pub fn open(
        workspace: &'w Workspace,
        package: &'w Package,
        change: impl FnOnce(&mut ProblemTable),
    ) -> Result<Self> {
        let dir = package_dir(package);
        contest_problem::misplaced_settings(dir)?.iter().for_each(print::warning);
        let mut manifest = Manifest::read(dir)?;
        change(&mut manifest.table);
        let task = Task::new(manifest.name, dir, manifest.table)?;
        Ok(Self { workspace, package, task, toolchain: OnceLock::new(), jury: OnceLock::new() })
    }

    /// The compiler is asked only when something is built.
    pub fn toolchain(&self) -> Result<&Toolchain<'w>> {
        if let Some(toolchain) = self.toolchain.get() {
            return Ok(toolchain);
        }
        let builder = Builder::new(&self.workspace.metadata, self.package, Diagnostics::Shown)?;
        let flags = JudgeFlags::new(&self.task.profile.flags, &builder.rustc)?;
        Ok(self.toolchain.get_or_init(|| Toolchain { builder, flags }))
    }

    /// Builds one of its programs, and returns the executable.
    pub fn build(&self, target: &Target, mode: Mode) -> Result<PathBuf> {
        let Toolchain { builder, flags } = self.toolchain()?;
        let build = match mode {
            Mode::Release => builder.judged(target, flags)?,
            Mode::Checked => builder.checked(target, flags)?,
        };
        Ok(build.executable)
    }

    /// Builds its `jury.rs`, once, and returns the executable.
    pub fn jury(&self) -> Result<PathBuf> {
        if let Some(jury) = self.jury.get() {
            return Ok(jury.clone());
        }
        let is_jury = |target: &&Target| target.is_example() && target.src_path.ends_with("jury.rs");
        let Some(target) = self.package.targets.iter().find(is_jury) else {
            bail!(
                "`{0}` has no jury\n\
                 help: write jury.rs next to its Cargo.toml, add `contest-jury` as a dev-dependency, and add:\n\
                 [[example]]\nname = \"{0}-jury\"\npath = \"jury.rs\"",
                self.package.name
            );
        };
        let jury = with_stack(&self.toolchain()?.builder.jury(target)?, Limits::HELPER.stack())?;
        Ok(self.jury.get_or_init(|| jury).clone())
    }

    /// The binary of that name, or else the one that `cargo run` would take, or the one named after the package.
    pub fn binary(&self, name: Option<&str>) -> Result<&'w Target> {
        let package = self.package;
        let all: Vec<&Target> = package.targets.iter().filter(|target| target.is_bin()).collect();
        let only = (all.len() == 1).then(|| all[0].name.as_str());
        let wanted = name.or(package.default_run.as_deref()).or(only).unwrap_or(&package.name);
        all.iter().copied().find(|target| target.name == wanted).ok_or_else(|| {
            let names: Vec<&str> = all.iter().map(|target| target.name.as_str()).collect();
            WrongCall(format!(
                "`{}` has no binary `{wanted}`\nhelp: choose one with --bin: {}",
                package.name,
                names.join(", ")
            ))
            .into()
        })
    }

    pub fn example(&self, name: &str) -> Result<&'w Target> {
        let package = self.package;
        let all = package.targets.iter().filter(|target| target.is_example());
        all.clone().find(|target| target.name == name).ok_or_else(|| {
            let names: Vec<&str> = all.map(|target| target.name.as_str()).collect();
            WrongCall(format!("`{}` has no example `{name}`. Its examples are: {}", package.name, names.join(", ")))
                .into()
        })
    }
}
