//! The reference build: Cargo's own build of the program, in a target folder of its own.

use super::recording::recording_copy;
use super::{Rustc, Unit, is_error, wanted};
use crate::Edition;
use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::diagnostic::Diagnostic;
use cargo_metadata::{BuildScript, Message, Metadata, Package, Target};
use std::env::consts::EXE_SUFFIX;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const WRAPPER: &str = include_str!("wrapper.rs");

pub struct Cargo<'m> {
    pub metadata: &'m Metadata,
    pub package: &'m Package,
    pub target: &'m Target,
    pub rustc: &'m Rustc,
}

pub struct Build {
    pub executable: PathBuf,
    /// Each after its dependencies, so that the program is last.
    pub units: Vec<Unit>,
    pub scripts: Vec<BuildScript>,
    /// Other runs wait while this one reads the build's files.
    _lock: File,
}

struct Finished {
    executable: Option<PathBuf>,
    scripts: Vec<BuildScript>,
    errors: Vec<Diagnostic>,
    stderr: String,
}

impl Cargo<'_> {
    /// Builds with these flags in place of the user's `RUSTFLAGS`.
    ///
    /// # Errors
    /// The program does not compile. The message is the compiler's.
    pub fn build(&self, flags: &[String]) -> Result<Build> {
        let dir = self.metadata.target_directory.as_std_path().join("contest/reference").join(self.key(flags));
        fs::create_dir_all(&dir).with_context(|| format!("cannot create {}", dir.display()))?;
        let lock = File::create(dir.join("lock"))?;
        lock.lock()?;
        let wrapper = self.wrapper(&dir)?;
        let (mut also_named, mut is_repeat) = (Vec::new(), false);
        loop {
            // The file system's clock can be behind the system's.
            fs::write(dir.join("started"), "")?;
            let started = dir.join("started").metadata()?.modified()?;
            let packages = wanted::packages(self.metadata, self.package, self.target, &also_named);
            let Finished { executable, scripts, errors, stderr } = self.run(flags, &dir, &wrapper, &packages)?;
            let Some(executable) = executable else {
                let known = also_named.len();
                also_named
                    .extend(missing_crates(&errors).filter(|name| !also_named.contains(name)).collect::<Vec<_>>());
                if also_named.len() > known && !packages.unnamed.is_empty() {
                    continue;
                }
                let said: String = errors.into_iter().map(|error| error.rendered.unwrap_or(error.message)).collect();
                bail!("`{}` does not compile:\n{}", self.package.name, (said + &stderr).trim_end());
            };
            let mut units = Vec::new();
            let stem = stem_of(&executable, self.target)?;
            collect_units(&stem, &mut units)?;
            let mut is_current = true;
            for unit in units.iter().filter(|unit| self.is_local(unit)) {
                is_current &= unit.verify_sources(started)?;
            }
            if is_current || is_repeat {
                // Another package's program may take the plain name next.
                let executable = stem.with_extension(std::env::consts::EXE_EXTENSION);
                return Ok(Build { executable, units, scripts, _lock: lock });
            }
            is_repeat = true;
        }
    }

    fn key(&self, flags: &[String]) -> String {
        let mut hasher = DefaultHasher::new();
        (flags, WRAPPER, include_str!("recorder.rs"), &self.rustc.version).hash(&mut hasher);
        format!("{:016x}", hasher.finish())
    }

    fn is_local(&self, unit: &Unit) -> bool {
        let is_its_package =
            |package: &&Package| package.manifest_path.parent().is_some_and(|dir| dir == unit.package_dir);
        self.metadata.packages.iter().find(is_its_package).is_none_or(|package| package.source.is_none())
    }

    fn wrapper(&self, dir: &Path) -> Result<PathBuf> {
        let program = dir.join(format!("wrapper{EXE_SUFFIX}"));
        if !program.exists() {
            let scratch = tempfile::tempdir_in(dir)?;
            let report = self.rustc.compile(scratch.path(), WRAPPER, Edition::E2021, &["-Cstrip=debuginfo".into()])?;
            ensure!(report.compiled, "the compiler cannot build a small program:\n{}", report.rendered());
            fs::rename(scratch.path().join(format!("Main{EXE_SUFFIX}")), &program)?;
        }
        Ok(program)
    }

    fn run(&self, flags: &[String], dir: &Path, wrapper: &Path, packages: &wanted::Packages) -> Result<Finished> {
        let manifest = &self.package.manifest_path;
        let mut command = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
        command.args(["build", "--release", "--quiet", "--color=never", "--message-format=json"]);
        command.args(["--manifest-path", manifest.as_str()]);
        command.args([if self.target.is_example() { "--example" } else { "--bin" }, &self.target.name]);
        // With a target named, build scripts and procedural macros do not get the flags.
        command.args(["--target", self.rustc.host(), "--target-dir"]).arg(dir).env("CARGO_BUILD_BUILD_DIR", dir);
        command.current_dir(manifest.parent().context("the manifest has no folder")?).stdin(Stdio::null());
        command.env("RUSTC", &self.rustc.program).env("RUSTC_WRAPPER", wrapper);
        // An empty value would switch off Cargo's cache of the compiler's answers.
        command.env_remove("RUSTC_WORKSPACE_WRAPPER");
        command.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1F")).env("CARGO_INCREMENTAL", "0");
        command.env("CARGO_PROFILE_RELEASE_LTO", "false").env("CARGO_PROFILE_RELEASE_PANIC", "unwind");
        command.envs(
            packages.unnamed.iter().map(|package| (format!("CONTEST_SKIP_{}_{}", package.name, package.version), "1")),
        );
        for package in &packages.wanted {
            let copy = recording_copy(package, &dir.join("recording"))?;
            command.envs(copy.map(|root| (format!("CONTEST_SOURCE_{}_{}", package.name, package.version), root)));
        }
        let output = command.output().context("cannot run cargo")?;

        let stderr = String::from_utf8_lossy(&output.stderr).into_owned();
        let mut finished = Finished { executable: None, scripts: Vec::new(), errors: Vec::new(), stderr };
        for message in Message::parse_stream(&output.stdout[..]) {
            match message? {
                Message::BuildScriptExecuted(script) => finished.scripts.push(script),
                Message::CompilerMessage(said) if is_error(&said.message) => finished.errors.push(said.message),
                Message::CompilerArtifact(artifact) if artifact.target.src_path == self.target.src_path => {
                    finished.executable = artifact.executable.map(PathBuf::from).or(finished.executable);
                }
                _ => {}
            }
        }
        // A crate that a procedural macro uses too has run its build script twice.
        finished.scripts.retain(|script| script.out_dir.starts_with(dir.join(self.rustc.host())));
        Ok(finished)
    }
}

/// The crates that the compiler could not load.
fn missing_crates(errors: &[Diagnostic]) -> impl Iterator<Item = String> {
    let unloadable =
        errors.iter().filter(|error| matches!(super::code(error), "E0463" | "E0786") || error.code.is_none());
    unloadable.filter_map(|error| Some(error.message.split("crate `").nth(1)?.split('`').next()?.to_owned()))
}

/// Cargo links a program to its plain name. The record lies beside the original, whose name has a hash.
fn stem_of(executable: &Path, target: &Target) -> Result<PathBuf> {
    let (content, prefix) = (fs::read(executable)?, target.name.replace('-', "_"));
    let dir = executable.with_file_name(if target.is_example() { "" } else { "deps" });
    let is_original = |stem: &PathBuf| {
        let program = stem.with_extension(std::env::consts::EXE_EXTENSION);
        program.metadata().is_ok_and(|data| data.len() == content.len() as u64)
            && fs::read(program).is_ok_and(|bytes| bytes == content)
    };
    let names = dir.read_dir()?.flatten().filter_map(|entry| entry.file_name().into_string().ok());
    let mut stems =
        names.filter_map(|name| Some(dir.join(name.strip_suffix(".record").filter(|name| name.starts_with(&prefix))?)));
    stems.find(is_original).with_context(|| format!("Cargo left no record of how it built {}", executable.display()))
}

fn collect_units(stem: &Path, units: &mut Vec<Unit>) -> Result<()> {
    if units.iter().any(|known| known.stem == stem) {
        return Ok(());
    }
    let Some(unit) = Unit::behind(stem)? else { return Ok(()) };
    for (_, dependency) in unit.externs().filter(|_| !unit.is_procedural_macro()) {
        collect_units(&dependency, units)?;
    }
    units.push(unit);
    Ok(())
}
