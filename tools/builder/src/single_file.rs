//! Compiling a Rust or C++ file that is no Cargo target, such as a generator.

use crate::folder::{Folder, cache_dir};
use crate::stamp::listed_sources;
use crate::{Builder, JudgeFlags, Stamp, Unit, package_dir};
use anyhow::{Context, Result, ensure};
use cargo_metadata::Target;
use std::collections::BTreeMap;
use std::env::{self, consts::EXE_SUFFIX};
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The compiler's list of the files that it read.
const LISTING: &str = "main.d";

impl Builder<'_> {
    /// Compiles a Rust file as the judge does, with the package's edition and the libraries of its `solution`.
    /// `source` is an absolute path.
    pub fn rust_file(&self, source: &Path, solution: Option<&Target>, judge: &JudgeFlags) -> Result<PathBuf> {
        let mut command = Command::new(&self.rustc.program);
        command.arg(source).args(judge.optimised()).args(["--edition", self.package.edition.as_str()]);
        command.args(["--crate-name=main", "--emit=link,dep-info"]).current_dir(package_dir(self.package));

        let has_libraries = !self.package.dependencies.is_empty() || self.package.targets.iter().any(Target::is_lib);
        let build = match solution {
            Some(solution) if has_libraries => Some(self.judged(solution, judge)?),
            _ => None,
        };
        let mut libraries = Vec::new();
        if let Some(build) = &build {
            let named = by_name(&build.units);
            libraries.extend(named.iter().flat_map(|(_, unit)| unit.products()));
            command.arg(build.link_argument(&named)?);
        }
        let folder = self.folder_for(&command, &(&self.rustc.version, &libraries))?;
        command.arg("--out-dir").arg(&folder.path);
        compile(source, command, &folder, &libraries)
    }

    /// Compiles a C++ file with `$CXX` or else `g++`. `source` is an absolute path.
    pub fn cpp_file(&self, source: &Path) -> Result<PathBuf> {
        let mut command = Command::new(cpp_compiler());
        command.args(["-O2", "-std=gnu++20", "-MMD"]).arg(source);
        let folder = self.folder_for(&command, &())?;
        command.arg("-MF").arg(folder.path.join(LISTING)).arg("-o").arg(folder.path.join(format!("main{EXE_SUFFIX}")));
        compile(source, command, &folder, &[])
    }

    fn folder_for(&self, command: &Command, key: &impl Hash) -> Result<Folder> {
        Folder::lock(&cache_dir(self.metadata)?.join("programs"), &(format!("{command:?}"), key))
    }
}

/// Runs a compiler that writes `main` and `main.d` to the folder, unless they are up to date.
fn compile(source: &Path, mut command: Command, folder: &Folder, libraries: &[PathBuf]) -> Result<PathBuf> {
    let (program, stamp) = (folder.path.join(format!("program{EXE_SUFFIX}")), folder.path.join("stamp"));
    if Stamp::load_if_current(&stamp).is_some() {
        return Ok(program);
    }
    let output = command.output();
    let output = output.with_context(|| format!("cannot run {}", command.get_program().display()))?;
    let messages = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{} does not compile:\n{}", source.display(), messages.trim());
    // This takes one step, since another run may be executing the older program.
    fs_err::rename(folder.path.join(format!("main{EXE_SUFFIX}")), &program)?;

    let mut sources = listed_sources(&folder.path.join(LISTING), command.get_current_dir().unwrap_or(".".as_ref()))?;
    sources.push(source.into());
    Stamp::new(&sources, &[libraries, std::slice::from_ref(&program)].concat()).save(&stamp)?;
    Ok(program)
}

/// `$CXX`, or else `g++`.
pub fn cpp_compiler() -> PathBuf {
    env::var_os("CXX").unwrap_or("g++".into()).into()
}

/// Every library of a build. Where two have the same name, it is the one nearer to the program.
fn by_name(units: &[Unit]) -> Vec<(&str, &Unit)> {
    let mut libraries = BTreeMap::new();
    for user in units {
        for (name, stem) in user.externs() {
            if let Some(library) = units.iter().find(|unit| unit.stem == stem) {
                libraries.insert(name, library);
            }
        }
    }
    libraries.into_iter().collect()
}
