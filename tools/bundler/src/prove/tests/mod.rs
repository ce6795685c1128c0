//! Tests that compile small programs with `rustc`, or with the compiler that `RUSTC` names.

mod editions;
mod mutation;
mod strict;
mod texts;

use super::{FLAGS, Outcome, Program, Summary, compare};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use tempfile::TempDir;

/// A library `lib` and a binary, compiled apart as Cargo would.
struct Reference {
    folder: TempDir,
    program: Program,
    binary: String,
}

impl Reference {
    fn new(edition: &str, library: &str, binary: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let mut flags = vec!["--crate-type=lib", "--emit=link"];
        flags.extend((*MINOR_VERSION >= 80).then_some("-Ccollapse-macro-debuginfo=no"));
        let library_module = compile(folder.path(), "lib", library, edition, &flags).unwrap();
        flags.splice(..2, ["--extern=lib=liblib.rlib"]);
        let binary_module = compile(folder.path(), "app", binary, "2021", &flags).unwrap();
        let program = Program::read(&[binary_module, library_module]).unwrap();
        Self { folder, program, binary: binary.to_owned() }
    }

    /// Compares with a bundle of the same binary and this text of the library.
    fn compare(&self, edition: &str, library: &str) -> Outcome {
        let source = format!("{}\npub mod lib {{\n{library}\n}}\n", self.binary);
        let build = |name: &str, source: &str| {
            Program::read(&[compile(self.folder.path(), name, source, edition, &[]).unwrap()]).unwrap()
        };
        compare(&self.program, &build("Main", &source), &|| Some(build("Shifted", &format!("\n\n\n{source}"))))
    }
}

static MINOR_VERSION: LazyLock<u32> = LazyLock::new(|| {
    let version = String::from_utf8(rustc().arg("--version").output().unwrap().stdout).unwrap();
    version.split('.').nth(1).unwrap().parse().unwrap()
});

fn newest_edition() -> &'static str {
    if *MINOR_VERSION >= 85 { "2024" } else { "2021" }
}

fn rustc() -> Command {
    Command::new(std::env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()))
}

/// Returns the `.ll` file, or the compiler's errors.
fn compile(folder: &Path, name: &str, source: &str, edition: &str, flags: &[&str]) -> Result<PathBuf, String> {
    let file = format!("{name}.rs");
    std::fs::write(folder.join(&file), source).unwrap();
    let mut command = rustc();
    command.current_dir(folder).args([&file, "--edition", edition, "--emit=llvm-ir", "--cap-lints=allow"]);
    let output = command.arg("-Cdebug-assertions=off").args(FLAGS).args(flags).output().unwrap();
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into_owned());
    }
    Ok(folder.join(format!("{name}.ll")))
}

const CALL_RUN: &str = "fn main() { lib::run(std::env::args().count()); }";

#[track_caller]
fn equal(outcome: Outcome) -> Summary {
    match outcome {
        Outcome::Equal(summary) => summary,
        other => panic!("expected equal programs: {other:#?}"),
    }
}

/// The names of the functions that differ.
#[track_caller]
fn different(outcome: Outcome) -> Vec<String> {
    match outcome {
        Outcome::Different(places) => places.into_iter().map(|place| place.function).collect(),
        other => panic!("expected a difference: {other:#?}"),
    }
}
