//! Tests that compile small programs with `rustc`, or with the compiler that `RUSTC` names.

mod editions;
mod mutation;
mod new_compilers;
mod shared_io;
mod strict;
mod texts;

use super::{Outcome, Program, Summary, compare};
use crate::compiler::aliases::Aliases;
use crate::compiler::flags::PROOF;
use crate::compiler::probe;
use crate::toolchain::Rustc;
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
        flags.extend((RUSTC.minor_version() >= 80).then_some("-Ccollapse-macro-debuginfo=no"));
        let library_module = compile(folder.path(), "lib", library, edition, &flags).unwrap();
        flags.splice(..2, ["--extern=lib=liblib.rlib"]);
        let binary_module = compile(folder.path(), "app", binary, "2021", &flags).unwrap();
        let program = read(&[binary_module, library_module]);
        Self { folder, program, binary: binary.to_owned() }
    }

    /// Compares with a bundle of the same binary and this text of the library.
    fn compare(&self, edition: &str, library: &str) -> Outcome {
        let source = format!("{}\npub mod lib {{\n{library}\n}}\n", self.binary);
        let build =
            |name: &str, source: &str| read(&[compile(self.folder.path(), name, source, edition, &[]).unwrap()]);
        compare(&self.program, &build("Main", &source), &|| Some(build("Shifted", &format!("\n\n\n{source}"))))
    }
}

static RUSTC: LazyLock<Rustc> = LazyLock::new(|| Rustc::of_project(Path::new(".")).unwrap());
static ALIASES: LazyLock<Aliases> = LazyLock::new(|| probe::learn(&RUSTC).unwrap());

fn read(modules: &[PathBuf]) -> Program {
    Program::read(modules).unwrap().with_aliases(&ALIASES)
}

/// Whether the compiler builds for this system, which need not be the one that it runs on.
fn builds_for(system: &str) -> bool {
    RUSTC.options(&[]).unwrap().contains(&format!("target_os={system:?}"))
}

fn newest_edition() -> &'static str {
    if RUSTC.minor_version() >= 85 { "2024" } else { "2021" }
}

/// Returns the `.ll` file, or the compiler's errors.
fn compile(folder: &Path, name: &str, source: &str, edition: &str, flags: &[&str]) -> Result<PathBuf, String> {
    let file = format!("{name}.rs");
    std::fs::write(folder.join(&file), source).unwrap();
    let mut command = Command::new(&RUSTC.program);
    command.current_dir(folder).args([&file, "--edition", edition, "--emit=llvm-ir", "--cap-lints=allow"]);
    let output = command.arg("-Cdebug-assertions=off").args(PROOF).args(flags).output().unwrap();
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

/// The lines where a destructor moves, in functions that are otherwise equal.
#[track_caller]
fn moved_lines(outcome: Outcome) -> Vec<usize> {
    let Outcome::Different(found) = outcome else { panic!("expected a destructor to move: {outcome:#?}") };
    let mut lines: Vec<usize> = found.temporaries.iter().map(|place| place.line).collect();
    lines.sort();
    lines
}

/// The names of the functions that differ.
#[track_caller]
fn different(outcome: Outcome) -> Vec<String> {
    match outcome {
        Outcome::Different(found) => found.functions.into_iter().map(|place| place.function).collect(),
        other => panic!("expected a difference: {other:#?}"),
    }
}
