//! One problem as the commands see it: its settings, resolved once, and its programs.

use super::{Workspace, jury_target, missing_crates};
use crate::cli::{Mode, WrongCall};
use anyhow::{Context, Error, Result, bail};
use cargo_metadata::{Package, Target};
use contest_builder::{Builder, Diagnostics, JudgeFlags, package_dir};
use contest_judge::{Limits, with_stack};
use contest_problem::{Manifest, ProblemTable, Task};
use std::path::PathBuf;
use std::sync::OnceLock;

#[derive(Clone)]
pub struct ProblemCrate<'w> {
    pub workspace: &'w Workspace,
    pub package: &'w Package,
    /// Its limits, its judge's rules and how it is graded.
    pub task: Task,
    toolchain: OnceLock<Toolchain<'w>>,
    /// The jury's executable, or why there is none.
    jury: OnceLock<Result<PathBuf, String>>,
}

/// What builds a problem's programs, and the flags that its judge adds.
#[derive(Clone)]
pub struct Toolchain<'w> {
    pub builder: Builder<'w>,
    pub flags: JudgeFlags,
}

impl<'w> ProblemCrate<'w> {
    /// Reads a package as a problem. `change` applies the options of the command line.
    pub fn open(
        workspace: &'w Workspace,
        package: &'w Package,
        change: impl FnOnce(&mut ProblemTable),
    ) -> Result<Self> {
        let (workspace, package) = workspace.enter(package)?;
        let dir = package_dir(package);
        let mut manifest = Manifest::read(dir)?;
        change(&mut manifest.table);
        let task = Task::new(manifest.name, dir, manifest.table)?;
        Ok(Self { workspace, package, task, toolchain: OnceLock::new(), jury: OnceLock::new() })
    }

    /// The same problem without the options of the command line. Its judge must be the same, since it keeps its builds.
    pub fn with_stored_settings(self) -> Result<Self> {
        Ok(Self { task: Task::load(&self.task.dir)?, ..self })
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

    /// Builds one of its programs, and returns the executable. It first gets the judge's crates that the program names.
    pub fn build(&self, target: &Target, mode: Mode) -> Result<PathBuf> {
        if self.has_jury_changed() {
            self.fit_jury()?;
        }
        missing_crates::add(self, target, mode)?;
        self.build_with(target, mode, Diagnostics::Shown)
    }

    /// Builds one of its programs with the dependencies that it has.
    pub(super) fn build_with(&self, target: &Target, mode: Mode, diagnostics: Diagnostics) -> Result<PathBuf> {
        let builder = self.builder_with(diagnostics)?;
        let flags = &self.toolchain()?.flags;
        let build = match mode {
            Mode::Release => builder.judged(target, flags)?,
            Mode::Checked => builder.checked(target, flags)?,
            Mode::Unoptimised => builder.unoptimised(target, flags)?,
        };
        Ok(build.executable)
    }

    /// The checked build. It prints nothing, so it can run beside other work.
    pub fn build_checked_quietly(&self, target: &Target) -> Result<PathBuf> {
        self.build_with(target, Mode::Checked, Diagnostics::Captured)
    }

    /// The judge's build, for a command that has shown the compiler's warnings already.
    pub fn build_judged_quietly(&self, target: &Target) -> Result<PathBuf> {
        self.build_with(target, Mode::Release, Diagnostics::Captured)
    }

    /// Builds its `jury.rs`, once, and returns the executable.
    pub fn jury(&self) -> Result<PathBuf> {
        self.jury_with(Diagnostics::Shown)
    }

    /// As [`jury`](Self::jury), with a choice of where the compiler's messages go.
    pub fn jury_with(&self, diagnostics: Diagnostics) -> Result<PathBuf> {
        let jury = self.jury.get_or_init(|| self.build_jury(diagnostics).map_err(|error| format!("{error:#}")));
        jury.clone().map_err(Error::msg)
    }

    fn builder_with(&self, diagnostics: Diagnostics) -> Result<Builder<'w>> {
        Ok(Builder { diagnostics, ..self.toolchain()?.builder.clone() })
    }

    /// The package, with `jury.rs` among its targets if that file is there, and without it if not.
    pub fn package_with_jury(&self) -> Result<Package> {
        self.fit_jury()?;
        if !self.has_jury_changed() {
            return Ok(self.package.clone());
        }
        let members = contest_builder::read_members(Some(self.package.manifest_path.as_ref()))?.packages;
        members.into_iter().find(|member| member.id == self.package.id).context("the package has left its workspace")
    }

    /// Whether `jury.rs` has been made or deleted since the manifest was last fitted to it.
    fn has_jury_changed(&self) -> bool {
        jury_of(self.package).is_some() != self.task.dir.join(jury_target::FILE).is_file()
    }

    fn fit_jury(&self) -> Result<()> {
        let _turn = self.workspace.take_turn("dependencies")?;
        jury_target::fit_member(&self.task.dir)
    }

    fn build_jury(&self, diagnostics: Diagnostics) -> Result<PathBuf> {
        let package = self.package_with_jury()?;
        let Some(target) = jury_of(&package) else {
            bail!(
                "`{}` has no jury\nhelp: write jury.rs next to its Cargo.toml, in a workspace from `contest init`",
                self.package.name
            );
        };
        let builder = Builder { package: &package, ..self.builder_with(diagnostics)? };
        with_stack(&builder.jury(target)?, Limits::HELPER.stack())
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

fn jury_of(package: &Package) -> Option<&Target> {
    package.targets.iter().find(|target| target.is_example() && target.src_path.ends_with(jury_target::FILE))
}
