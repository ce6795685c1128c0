//! The unoptimised build, at paths that an editor's settings can name.

use crate::cli::Mode;
use crate::workspace::ProblemCrate;
use anyhow::Result;
use cargo_metadata::Target;
use contest_builder::{cache_dir, copy_program};
use fs_err as fs;
use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};

/// Unoptimised frames are several times as large as those that the judge sees.
pub const STACK: u64 = 1 << 30;

/// Builds the program as `target/contest/debug/CRATE/BINARY`, and returns that path.
pub fn build(problem: &ProblemCrate, target: &Target) -> Result<PathBuf> {
    let built = contest_judge::with_stack(&problem.build(target, Mode::Unoptimised)?, STACK)?;
    let executable = folder(problem)?.join(format!("{}{EXE_SUFFIX}", target.name));
    copy_with_symbols(&built, &executable)?;
    Ok(executable)
}

/// Copies the program to the one path that serves every problem, and returns that path.
pub fn copy_as_latest(problem: &ProblemCrate, executable: &Path) -> Result<PathBuf> {
    let latest = cache_dir(&problem.workspace.metadata)?.join("debug-latest").join(format!("solution{EXE_SUFFIX}"));
    copy_with_symbols(executable, &latest)?;
    Ok(latest)
}

/// Where a problem's programs and inputs for the debugger are.
pub fn folder(problem: &ProblemCrate) -> Result<PathBuf> {
    Ok(cache_dir(&problem.workspace.metadata)?.join("debug").join(problem.package.name.as_str()))
}

/// On Windows a debugger looks for a `.pdb` file beside the program, under the name that the linker gave it.
fn copy_with_symbols(executable: &Path, copy: &Path) -> Result<()> {
    copy_program(executable, copy)?;
    for entry in fs::read_dir(executable.with_file_name(""))? {
        let entry = entry?;
        if entry.path().extension() == Some("pdb".as_ref()) {
            fs::copy(entry.path(), copy.with_file_name(entry.file_name()))?;
        }
    }
    Ok(())
}
