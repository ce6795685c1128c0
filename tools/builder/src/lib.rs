//! Builds a problem's programs: the judge's, the checked one, the debugger's, the proof's reference, the jury, and
//! single files.
//!
//! Cargo compiles through a small `wrapper`, which records each call of the compiler as a [`Unit`]. Every path comes
//! from those records or from Cargo's messages, so the layout of Cargo's folders does not matter.
//!
//! Cargo goes by modification times, which `mv` and `cp -p` can set back. So each unit also gets a [`Stamp`] of its
//! sources' contents, and a package whose stamp no longer holds is cleaned and built again.
#![warn(missing_docs)]

mod build;
mod cargo;
mod dependencies;
mod flags;
mod folder;
pub mod lock_file;
mod program;
mod recipe;
mod rustc;
pub mod rustup;
mod single_file;
mod stamp;
mod unit;

// Cargo runs this file as a program of its own. It is a module only so that the compiler and the lints see it.
#[cfg(test)]
#[allow(dead_code)]
mod wrapper;

pub use build::Build;
pub use cargo::{CompileError, cargo_command, plain_cargo_command, read_members, trim_lock_file};
pub use dependencies::Dependencies;
pub use flags::JudgeFlags;
pub use folder::{cache_dir, copy_program};
pub use recipe::Substitutions;
pub use rustc::Rustc;
pub use single_file::cpp_compiler;
pub use stamp::{Stamp, hash_of};
pub use unit::Unit;

use anyhow::{Context, Result};
use cargo_metadata::{Metadata, Package, Target};
use program::{Program, Symbols};
use recipe::Recipe;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Output;

/// Builds the programs of one package.
#[derive(Clone, Debug)]
pub struct Builder<'m> {
    /// The workspace. Its members are enough.
    pub metadata: &'m Metadata,
    /// The package.
    pub package: &'m Package,
    /// The compiler.
    pub rustc: Rustc,
    /// Where the compiler's messages go.
    pub diagnostics: Diagnostics,
}

/// Where the compiler's messages go.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Diagnostics {
    /// To stderr as they come, with Cargo's progress on a terminal.
    Shown,
    /// Errors go into a [`CompileError`], and nothing is printed.
    Captured,
}

/// Says what to compile in place of some packages. It gets a folder for the sources that it writes.
pub type Substitute<'s> = &'s dyn Fn(&Path) -> Result<Substitutions>;

impl<'m> Builder<'m> {
    /// Uses the compiler that Cargo would.
    pub fn new(metadata: &'m Metadata, package: &'m Package, diagnostics: Diagnostics) -> Result<Self> {
        Ok(Self { metadata, package, rustc: Rustc::of_project(package_dir(package))?, diagnostics })
    }

    /// Builds a program as the judge does: optimised, and with its flags for every crate.
    pub fn judged(&self, target: &Target, judge: &JudgeFlags) -> Result<Build> {
        build::run(self, target.into(), &Recipe::Isolated { flags: judge.optimised() }, &no_substitutions)
    }

    /// The checked build with what a backtrace needs, wherever the compiler's messages go.
    pub fn checked_for_backtraces(&self, target: &Target, judge: &JudgeFlags) -> Result<Build> {
        let program = Program { target, symbols: Symbols::ForBacktraces };
        build::run(self, program, &Recipe::WithLineTables { flags: judge.checked() }, &no_substitutions)
    }

    /// Builds a program with the judge's `cfg` flags, and with overflow checks and debug assertions.
    ///
    /// With [`Diagnostics::Captured`] it serves a check that the user does not see, so it can print no backtrace.
    pub fn checked(&self, target: &Target, judge: &JudgeFlags) -> Result<Build> {
        let symbols = match self.diagnostics {
            Diagnostics::Shown => Symbols::ForBacktraces,
            Diagnostics::Captured => Symbols::Stripped,
        };
        let program = Program { target, symbols };
        build::run(self, program, &Recipe::WithLineTables { flags: judge.checked() }, &no_substitutions)
    }

    /// Builds a program with the checks of [`checked`](Self::checked), unoptimised and with full debug information.
    ///
    /// Where that information is a `.pdb` file, it lies beside the executable.
    pub fn unoptimised(&self, target: &Target, judge: &JudgeFlags) -> Result<Build> {
        let recipe = Recipe::Unoptimised { flags: judge.unoptimised() };
        let build = build::run(self, target.into(), &recipe, &no_substitutions)?;
        let symbols = build.units.last().context("Cargo built nothing")?.products()[0].with_extension("pdb");
        if symbols.is_file() {
            fs_err::copy(&symbols, build.executable.with_file_name(symbols.file_name().unwrap_or_default()))?;
        }
        Ok(build)
    }

    /// Builds a program with exactly these flags.
    pub fn reference(&self, target: &Target, flags: &[String], substitute: Substitute) -> Result<Build> {
        build::run(self, target.into(), &Recipe::Isolated { flags: flags.into() }, substitute)
    }

    /// Builds the example that is the package's jury, and returns its executable.
    pub fn jury(&self, target: &Target) -> Result<PathBuf> {
        Ok(build::run(self, target.into(), &Recipe::Jury, &no_substitutions)?.executable)
    }

    /// Runs a test as `cargo test` does, on what the sources hold now and with these variables.
    ///
    /// Its executable is removed afterwards: that is quick to link again, and larger than all else that a problem leaves.
    pub fn run_test(&self, target: &Target, variables: &[(&str, &OsStr)]) -> Result<Output> {
        let executable = build::test(self, target, &no_substitutions)?;
        let mut command = cargo_command("test", self.metadata, self.package);
        command.args(["--quiet", "--package", self.package.name.as_str(), "--test", &target.name]);
        let output = command.envs(variables.iter().copied()).output().context("cannot run cargo")?;
        std::fs::remove_file(executable).ok();
        Ok(output)
    }
}

/// The folder of a package's manifest.
pub fn package_dir(package: &Package) -> &Path {
    package.manifest_path.parent().unwrap_or(&package.manifest_path).as_std_path()
}

fn no_substitutions(_: &Path) -> Result<Substitutions> {
    Ok(Substitutions::default())
}
