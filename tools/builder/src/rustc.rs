//! Which compiler a project uses.

use anyhow::{Context, Result, ensure};
use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, PoisonError};

/// A compiler that has answered.
#[derive(Clone, Debug, Hash)]
pub struct Rustc {
    /// A bare name or an absolute path.
    pub program: PathBuf,
    /// What `rustc -vV` prints.
    pub version: String,
}

impl Rustc {
    /// The compiler that Cargo uses in `dir`, where its configuration or a `rust-toolchain.toml` may choose it.
    pub fn of_project(dir: &Path) -> Result<Self> {
        if let Some(program) = env::var_os("RUSTC").or_else(|| env::var_os("CARGO_BUILD_RUSTC")) {
            return Self::at(Path::new(&program));
        }
        if let Some(program) = configured(dir) {
            return Self::at(&program);
        }
        let sysroot = ask_once(Command::new("rustc").args(["--print", "sysroot"]).current_dir(dir))?;
        let program = Path::new(sysroot.trim_end()).join("bin/rustc").with_extension(env::consts::EXE_EXTENSION);
        Self::at(if program.is_file() { &program } else { Path::new("rustc") })
    }

    /// The compiler with this name or path.
    pub fn at(program: &Path) -> Result<Self> {
        // It runs in another folder, where only a bare name or an absolute path still finds it.
        let program = if program.components().count() > 1 { std::path::absolute(program)? } else { program.into() };
        Ok(Self { version: ask_once(Command::new(&program).arg("-vV"))?, program })
    }

    /// The clippy of its toolchain, if that is installed.
    pub fn clippy(&self) -> Option<PathBuf> {
        let name = Path::new("clippy-driver").with_extension(env::consts::EXE_EXTENSION);
        let mut program = self.program.with_file_name(&name);
        if !program.is_file() {
            let sysroot = ask_once(Command::new(&self.program).args(["--print", "sysroot"])).ok()?;
            program = Path::new(sysroot.trim_end()).join("bin").join(name);
        }
        if program.is_file() { Some(program) } else { None }
    }

    /// The target that it runs on, such as `x86_64-unknown-linux-gnu`.
    pub fn host(&self) -> &str {
        self.field("host: ")
    }

    /// Its version, such as `1.95.0` or `1.97.0-nightly`.
    pub fn release(&self) -> &str {
        self.field("release: ")
    }

    /// The 95 of 1.95.0.
    pub fn minor_version(&self) -> u32 {
        self.release().split('.').nth(1).and_then(|minor| minor.parse().ok()).unwrap_or(u32::MAX)
    }

    /// The `cfg` options that are set under these flags, as rustc prints them.
    pub fn options(&self, flags: &[String]) -> Result<Vec<String>> {
        Ok(ask_once(Command::new(&self.program).args(flags).arg("--print=cfg"))?.lines().map(String::from).collect())
    }

    fn field(&self, name: &str) -> &str {
        self.version.lines().find_map(|line| line.strip_prefix(name)).unwrap_or_default()
    }
}

/// The `build.rustc` of Cargo's nearest configuration file that has one. A path starts beside that file's folder.
fn configured(dir: &Path) -> Option<PathBuf> {
    let home = env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cargo")));
    for folder in dir.ancestors().map(|dir| dir.join(".cargo")).chain(home) {
        let text = ["config", "config.toml"].iter().find_map(|name| std::fs::read_to_string(folder.join(name)).ok());
        let settings: toml::Table = text.and_then(|text| text.parse().ok()).unwrap_or_default();
        if let Some(program) = settings.get("build").and_then(|build| build.get("rustc")?.as_str()) {
            let is_path = program.contains(['/', '\\']);
            return Some(if is_path { folder.with_file_name(program) } else { program.into() });
        }
    }
    None
}

/// As [`ask`], for a question whose answer does not change while this process runs.
pub(crate) fn ask_once(command: &mut Command) -> Result<String> {
    static ANSWERS: Mutex<BTreeMap<String, String>> = Mutex::new(BTreeMap::new());
    let mut answers = ANSWERS.lock().unwrap_or_else(PoisonError::into_inner);
    let question = format!("{command:?}");
    if !answers.contains_key(&question) {
        answers.insert(question.clone(), ask(command)?);
    }
    Ok(answers[&question].clone())
}

/// Runs a compiler, and returns its stdout.
pub(crate) fn ask(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let output = command.output().with_context(|| format!("cannot run the compiler `{program}`"))?;
    ensure!(output.status.success(), "`{program}` failed: {}", String::from_utf8_lossy(&output.stderr).trim_end());
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
