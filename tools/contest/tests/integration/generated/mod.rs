//! The bundle of a random program of several crates prints what `cargo run` prints, and exits as it does.
//!
//! `GENERATED_COUNT` and `GENERATED_FIRST` choose the seeds, as `just generated` does.
//!
//! `program` draws the packages. Each of their modules is a `module` with a few random ingredients from `macros`,
//! `traits`, `names` and `editions`, which build on what earlier modules export. Every program can be bundled, so
//! a refusal is a failure too.

mod editions;
mod macros;
mod module;
mod names;
mod package;
mod paths;
mod program;
mod traits;

use crate::support::{Project, run};
use std::path::{Path, PathBuf};
use std::{env, fs, thread};

#[test]
fn each_bundle_does_what_its_program_does() {
    let first = setting("GENERATED_FIRST", 0);
    let seeds = first..first + setting("GENERATED_COUNT", 2);
    assert!(!seeds.is_empty(), "GENERATED_COUNT must be at least 1");
    let threads = thread::available_parallelism().map_or(1, usize::from);
    let mut failures = Vec::new();
    thread::scope(|scope| {
        let mut workers = Vec::new();
        for offset in 0..threads {
            let share = seeds.clone().skip(offset).step_by(threads);
            workers.push(scope.spawn(|| Vec::from_iter(share.filter_map(|seed| try_seed(seed).err()))));
        }
        for worker in workers {
            failures.extend(worker.join().unwrap());
        }
    });
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

fn setting(name: &str, default: u64) -> u64 {
    match env::var(name) {
        Ok(text) => text.parse().unwrap_or_else(|_| panic!("{name} must be a number, but it is `{text}`")),
        Err(_) => default,
    }
}

fn try_seed(seed: u64) -> Result<(), String> {
    let project = Project::with_warm_target();
    let files = program::generate(seed);
    for (name, text) in &files {
        project.write(name, text);
    }
    let Err(reason) = check(&project) else { return Ok(()) };
    let folder = keep(seed, &project, files.keys().map(String::as_str)).unwrap();
    let help = format!("The program is in {}. Run it again with `just generated 1 {seed}`.", folder.display());
    Err(format!("seed {seed}: {reason}\n{help}"))
}

fn check(project: &Project) -> Result<(), String> {
    let expected = project.run_app();
    if !expected.stdout.contains(program::LAST_LINE) {
        return Err(format!("the generator is at fault, since Cargo cannot run the program:\n{}", expected.stderr));
    }

    let bundled = project.contest(&["bundle", "app", "-o", "Main.rs"]);
    if bundled.code != Some(0) {
        return Err(format!("the program was not bundled:\n{}", bundled.stderr));
    }
    let source = project.read("Main.rs");
    let (_, edition) = source.split_once("Submit as Rust ").ok_or("the bundle does not name its edition")?;

    let judge = Project::empty();
    judge.write("Main.rs", &source);
    let compiled = run(judge.command("rustc").args(["-O", "--edition", &edition[..4], "Main.rs"]));
    if compiled.code != Some(0) {
        return Err(format!("the bundle does not compile:\n{}", compiled.stderr));
    }

    let actual = run(&mut judge.command(judge.path("Main")));
    if actual.stdout != expected.stdout {
        return Err(first_difference(&expected.stdout, &actual.stdout));
    }
    if actual.code != expected.code {
        return Err(format!("the Cargo build exits with {:?}, and the bundle with {:?}", expected.code, actual.code));
    }
    Ok(())
}

fn first_difference(expected: &str, actual: &str) -> String {
    let same = expected.lines().zip(actual.lines()).take_while(|(left, right)| left == right).count();
    let [expected, actual] = [expected, actual].map(|text| text.lines().nth(same).unwrap_or("nothing"));
    format!("in line {}, the Cargo build prints `{expected}`, and the bundle prints `{actual}`", same + 1)
}

/// Copies a failing program, and its bundle if it has one, to a folder that outlives the test.
fn keep<'n>(seed: u64, project: &Project, names: impl Iterator<Item = &'n str>) -> std::io::Result<PathBuf> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("generated/{seed}"));
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    for name in names.chain(["Main.rs"]).filter(|name| project.path(name).exists()) {
        let copy = folder.join(name);
        fs::create_dir_all(copy.with_file_name(""))?;
        fs::copy(project.path(name), copy)?;
    }
    Ok(folder)
}
