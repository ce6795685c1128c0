//! Compiling a Rust or C++ file that is no Cargo target. It is compiled again only when its content changes, or
//! that of a file that it includes.

use crate::compile::{self, hash_of};
use crate::files;
use crate::workspace::{Workspace, folder};
use anyhow::{Context, Result, ensure};
use cargo_metadata::{Package, Target};
use contest_problem::Problem;
use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Compiles files for one problem.
pub struct Compiler<'c> {
    pub workspace: &'c Workspace,
    pub package: &'c Package,
    pub problem: &'c Problem,
    /// The solution, whose libraries a Rust file can use.
    pub solution: Option<&'c Target>,
}

/// The files of one compiled program.
struct Cached {
    executable: PathBuf,
    /// The compiler's list of the files that it read.
    listing: PathBuf,
    /// The hash of the command and of those files.
    stamp: PathBuf,
}

impl Compiler<'_> {
    /// Compiles a Rust file with the edition and the libraries of the crate, and returns the executable.
    pub fn rust(&self, source: &Path) -> Result<PathBuf> {
        let cached = self.cached(source)?;
        let mut command = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
        command.current_dir(folder(self.package)).arg(source).arg("-o").arg(&cached.executable);
        // A program that aborts on a panic can link libraries of either strategy.
        command.args(["-O", "-Cpanic=abort", "--crate-name=main", "--edition", self.package.edition.as_str()]);
        command.arg(format!("--emit=link,dep-info={}", cached.listing.display()));
        let libraries = match self.solution {
            Some(solution) => compile::libraries(self.package, solution, self.problem)?,
            None => Vec::new(),
        };
        for library in &libraries {
            command.arg(format!("--extern={}={}", library.name, library.file.display()));
            let dir = library.file.with_file_name("");
            command.args([dir.join("deps"), dir].map(|dir| format!("-Ldependency={}", dir.display())));
        }
        let built_at = libraries.iter().map(|library| library.file.metadata().and_then(|data| data.modified()).ok());
        let versions = hash_of(&built_at.collect::<Vec<_>>());
        if !libraries.is_empty() {
            // Under a profile with `lto`, the libraries hold only bitcode.
            command.args(self.uses_lto().then_some("-Clto=thin"));
        }
        cached.renew(source, command, &versions)
    }

    /// Compiles a C++ file with `$CXX` or else `g++`, and returns the executable.
    pub fn cpp(&self, source: &Path) -> Result<PathBuf> {
        let cached = self.cached(source)?;
        let mut command = Command::new(env::var_os("CXX").unwrap_or("g++".into()));
        command.args(["-O2", "-std=gnu++20", "-MMD", "-MF"]).arg(&cached.listing);
        command.arg(source).arg("-o").arg(&cached.executable);
        cached.renew(source, command, "")
    }

    fn uses_lto(&self) -> bool {
        let setting_in = |dir: &Path| {
            let manifest: toml::Table = fs::read_to_string(dir.join("Cargo.toml")).ok()?.parse().ok()?;
            manifest.get("profile")?.get("release")?.get("lto").cloned()
        };
        let setting = folder(self.package).ancestors().find_map(setting_in);
        setting.is_some_and(|lto| lto.as_bool() != Some(false) && lto.as_str() != Some("off"))
    }

    fn cached(&self, source: &Path) -> Result<Cached> {
        let programs = self.workspace.metadata.target_directory.as_std_path().join("contest/programs");
        let dir = programs.join(hash_of(&(source, &self.problem.dir)));
        fs::create_dir_all(&dir)?;
        let executable = dir.join("main").with_extension(env::consts::EXE_EXTENSION);
        Ok(Cached { executable, listing: dir.join("main.d"), stamp: dir.join("stamp") })
    }
}

impl Cached {
    /// Runs the compiler unless the executable is up to date. `versions` stands for the libraries that it links.
    fn renew(self, source: &Path, mut command: Command, versions: &str) -> Result<PathBuf> {
        let recipe = format!("{command:?} {versions}");
        if self.executable.exists() && fs::read_to_string(&self.stamp).is_ok_and(|known| known == self.hash(&recipe)) {
            return Ok(self.executable);
        }
        fs::remove_file(&self.stamp).ok();
        let output = command.output().with_context(|| format!("cannot run {}", command.get_program().display()))?;
        let messages = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "{} does not compile:\n{}", files::shown(source).display(), messages.trim());
        fs::write(&self.stamp, self.hash(&recipe))?;
        Ok(self.executable)
    }

    fn hash(&self, recipe: &str) -> String {
        let contents = compile::listed_sources(&self.listing).into_iter().filter_map(|source| fs::read(source).ok());
        hash_of(&(recipe, contents.collect::<Vec<_>>()))
    }
}
