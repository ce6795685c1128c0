//! Taking a scratch problem through the whole loop.
//!
//! It must be a real member of the workspace, since Cargo would not reuse the builds of another one. So a second process
//! waits to remove it, however this one ends.

use super::Health;
use crate::scaffold::{self, Draft, Sample};
use crate::system::files;
use crate::terminal::Progress;
use crate::workspace::Workspace;
use crate::workspace::missing_crates::AC_LIBRARY;
use anyhow::{Context, Result};
use contest_builder::plain_cargo_command;
use contest_problem::Task;
use fs_err as fs;
use std::io::{self, BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Instant;
use toml_edit::{DocumentMut, value};

const NAME: &str = "contest-doctor-scratch";
const SOLUTION: &str = include_str!("../../../doctor/main.rs");
const JURY: &str = include_str!("../../../doctor/jury.rs");

pub fn run(workspace: &Workspace, judge: Option<&str>) -> Result<Health> {
    let root = workspace.root();
    // Two runs of `doctor` take turns.
    let _turn = workspace.take_turn("doctor")?;
    let mut cleaner = start_cleaner(root)?;
    let health = match create(root, judge) {
        Ok(()) => walk(root, judge.unwrap_or("no judge")),
        Err(error) => Ok(Health::Broken {
            cause: format!("`new` fails: {error:#}"),
            remedy: "repair the workspace's Cargo.toml or its template".into(),
        }),
    };
    // Waiting closes its stdin.
    cleaner.wait()?;
    health
}

/// Starts the process that runs [`clean_up_when_stdin_closes`], and waits until it is ready.
fn start_cleaner(root: &Path) -> Result<Child> {
    let mut command = Command::new(std::env::current_exe()?);
    command.args(["doctor", "--clean-up"]).current_dir(root).stdin(Stdio::piped()).stdout(Stdio::piped());
    // Ctrl-C does not reach another process group.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    #[cfg(windows)]
    {
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NEW_PROCESS_GROUP);
    }
    let mut cleaner = command.spawn().context("cannot start a second `contest`")?;
    let mut ready = String::new();
    BufReader::new(cleaner.stdout.take().context("it has no stdout")?).read_line(&mut ready)?;
    anyhow::ensure!(!ready.is_empty(), "cannot prepare the workspace for a scratch problem");
    Ok(cleaner)
}

pub fn clean_up_when_stdin_closes(root: &Path) -> Result<()> {
    remove_scratch_problem(root)?;
    let lock_file = root.join("Cargo.lock");
    let original = fs::read_to_string(&lock_file);
    println!("ready");
    io::copy(&mut io::stdin(), &mut io::sink())?;
    remove_scratch_problem(root)?;
    match original {
        Ok(text) => files::replace(&lock_file, &text),
        Err(_) => Ok(()),
    }
}

fn remove_scratch_problem(root: &Path) -> Result<()> {
    for dir in ["crates", "snapshots"].map(|parent| root.join(parent).join(NAME)) {
        if dir.exists() {
            fs::remove_dir_all(dir)?;
        }
    }
    Ok(())
}

/// Makes the problem from the user's template. Its solution mentions every dependency, so that `bundle` builds each.
fn create(root: &Path, judge: Option<&str>) -> Result<()> {
    let mut draft = Draft { name: NAME.into(), ..Draft::default() };
    draft.table.judge = judge.map(String::from);
    draft.samples.push(Sample { input: "2 3\n".into(), output: Some("5\n".into()) });
    let dir = scaffold::create(&Workspace::open(Some(&root.join("Cargo.toml")))?, &draft)?;

    let mut manifest: DocumentMut = fs::read_to_string(dir.join("Cargo.toml"))?.parse()?;
    if manifest.get("dependencies").and_then(|table| table.get("shared-io")).is_none() {
        manifest["dependencies"]["shared-io"]["workspace"] = value(true);
        files::replace(&dir.join("Cargo.toml"), &manifest.to_string())?;
    }
    let mut solution = SOLUTION.to_owned();
    for (name, _) in manifest["dependencies"].as_table_like().into_iter().flat_map(|table| table.iter()) {
        // The line is switched off, since a library may be named unlike its package.
        solution += &format!("\n#[cfg(any())]\nuse {} as _;\n", name.replace('-', "_"));
    }
    let (package, name) = AC_LIBRARY;
    if Task::load(&dir)?.profile.crates.contains_key(package) {
        // `test` then fetches and builds it, as it will for a real solution.
        solution += &format!("\n#[allow(unused_imports)]\nuse {name} as _;\n");
    }
    files::replace(&dir.join("src/main.rs"), &solution)
}

fn walk(root: &Path, judge: &str) -> Result<Health> {
    let started = Instant::now();
    let scratch = files::scratch()?;
    let file = scratch.path().join("Main.rs").display().to_string();
    // The jury comes last, since most problems are built without one.
    let steps: [&[&str]; 5] =
        [&["test"], &["bundle", "-o", &file], &["accept"], &["check"], &["stress", "--runs", "5"]];
    let progress = Progress::new();
    let mut warnings = Vec::new();
    for (index, arguments) in steps.into_iter().enumerate() {
        let verb = arguments[0];
        progress.step(format_args!("{judge}: {verb}, step {} of {}", index + 1, steps.len()));
        if verb == "check" {
            warm_editor(root);
            continue;
        }
        if verb == "stress" {
            files::replace(&root.join("crates").join(NAME).join("jury.rs"), JURY)?;
        }
        let mut command = Command::new(std::env::current_exe()?);
        let output = command.args(arguments).arg(NAME).current_dir(root).stdin(Stdio::null()).output()?;
        let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).trim().to_owned();
        if !output.status.success() {
            let remedy = "mend that, and run `contest doctor` again. The first run needs a network".into();
            return Ok(Health::Broken { cause: format!("`{verb}` fails:\n{said}"), remedy });
        }
        if verb == "bundle" {
            warnings.extend(said.lines().filter_map(|line| line.strip_prefix("warning: the file ")).map(String::from));
        }
    }
    Ok(match warnings.first() {
        Some(warning) => Health::Lacking {
            cause: format!("the loop works, but the file {warning}"),
            remedy: "install a newer `contest`, or use an older Rust".into(),
        },
        None => Health::Fine(format!("test, stress, bundle and accept work ({} s)", started.elapsed().as_secs())),
    })
}

/// Runs the check that rust-analyzer runs. A half-written problem may fail it, which is no fault of the workspace.
fn warm_editor(root: &Path) {
    plain_cargo_command("check").args(["--workspace", "--all-targets", "--keep-going"]).current_dir(root).output().ok();
}
