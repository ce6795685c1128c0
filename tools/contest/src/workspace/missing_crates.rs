//! Giving a problem the crates that its code names and its manifest lacks.
//!
//! The text is only searched for candidates. If there is one, the compiler decides, in the build that is needed anyway.

use super::libraries::Declared;
use super::requirement::Requirement;
use super::{ProblemCrate, crate_mentions, manifest};
use crate::cli::Mode;
use crate::system::files;
use crate::terminal::print;
use anyhow::{Context, Result, anyhow, bail};
use cargo_metadata::{DependencyKind, Target};
use contest_builder::{CompileError, Diagnostics, plain_cargo_command};
use fs_err as fs;
use std::path::Path;

/// AtCoder's own library, and the name that code knows it by. Any other crate is named after its package.
pub const AC_LIBRARY: (&str, &str) = ("ac-library-rs", "ac_library");

/// What code calls the library of a package from a registry.
pub fn name_in_code(package: &str) -> String {
    if package == AC_LIBRARY.0 { AC_LIBRARY.1.into() } else { package.replace('-', "_") }
}

/// A crate that the problem may have for the asking.
struct Offer {
    /// What code calls it.
    name: String,
    source: Source,
}

enum Source {
    Judge(Requirement),
    /// A library of the workspace, by its key in `[workspace.dependencies]`.
    Workspace(String),
}

/// Adds what `target` needs to the manifest. Any other reason why it does not compile is left for its build to show.
pub fn add(problem: &ProblemCrate, target: &Target, mode: Mode) -> Result<()> {
    let mut offers = offers(problem);
    if offers.is_empty() {
        return Ok(());
    }
    let mentioned = crate_mentions::guess(target.src_path.parent().unwrap_or(&target.src_path).as_std_path());
    offers.retain(|offer| mentioned.contains(&offer.name));
    // One error can hide another, so this goes on until nothing more is missing.
    while !offers.is_empty() {
        let Err(error) = problem.build_with(target, mode, Diagnostics::Captured) else { break };
        let Some(CompileError { errors, .. }) = error.downcast_ref() else { break };
        let unresolved =
            crate_mentions::unresolved(errors, problem.workspace.metadata.workspace_root.as_ref(), &problem.task.dir);
        let needed: Vec<Offer> = offers.extract_if(.., |offer| unresolved.contains(&offer.name)).collect();
        if needed.is_empty() {
            break;
        }
        for offer in &needed {
            let _turn = problem.workspace.take_turn("dependencies")?;
            match &offer.source {
                Source::Judge(requirement) => add_judges(problem, &offer.name, requirement)?,
                Source::Workspace(key) => add_library(problem, key)?,
            }
        }
    }
    Ok(())
}

/// The workspace's libraries and the judge's crates that the problem does not have yet. A library has the first claim.
fn offers(problem: &ProblemCrate) -> Vec<Offer> {
    let has = |key: &str| {
        let mut dependencies = problem.package.dependencies.iter().filter(|used| used.kind == DependencyKind::Normal);
        dependencies.any(|used| used.name == key || used.rename.as_deref() == Some(key))
    };
    let mut offers = Vec::new();
    for library in Declared::of(problem.workspace).libraries() {
        // These are for a problem's tests and its jury.
        if !has(&library.key) && !library.key.starts_with("contest-") {
            offers.push(Offer { name: library.name.clone(), source: Source::Workspace(library.key.clone()) });
        }
    }
    for (package, provided) in &problem.task.profile.crates {
        let name = name_in_code(package);
        if !has(package) && !offers.iter().any(|offer| offer.name == name) {
            offers.push(Offer { name, source: Source::Judge(Requirement::pinned(package, provided)) });
        }
    }
    offers
}

fn add_library(problem: &ProblemCrate, key: &str) -> Result<()> {
    let path = problem.package.manifest_path.as_std_path();
    let original = fs::read_to_string(path)?;
    let changed = manifest::with_inherited(&original, key)?;
    if changed != original {
        files::amend(path, &changed)?;
        contest_builder::trim_lock_file(path);
        print::note(format_args!("added your library `{key}` to {}", files::shown(path).display()));
    }
    Ok(())
}

/// A dependency that Cargo cannot resolve would break every problem of the workspace, so it is fetched first.
fn add_judges(problem: &ProblemCrate, name: &str, requirement: &Requirement) -> Result<()> {
    let path = problem.package.manifest_path.as_std_path();
    let package = &requirement.package;
    let entry = requirement.entry(package);
    let failure = |error: anyhow::Error| {
        anyhow!(
            "the solution uses `{name}`, which is the judge's crate {package}, but Cargo cannot add that:\n{error:#}\n\
             {} is unchanged.\n\
             help: if the network is down, try again with one. The line for [dependencies] is `{package} = {entry}`",
            files::shown(path).display()
        )
    };
    fetch(problem, requirement).map_err(failure)?;

    let original = fs::read_to_string(path)?;
    let changed = manifest::with_dependency(&original, package, entry.clone())?;
    if changed == original {
        return Ok(());
    }
    files::amend(path, &changed)?;
    if let Err(error) = cargo(problem, &["update", "--workspace"], path) {
        files::amend(path, &original)?;
        return Err(failure(error));
    }
    let shown = files::shown(path);
    print::note(format_args!("added the judge's `{package} = {entry}` to {}", shown.display()));
    Ok(())
}

/// Downloads a crate for a scratch package, which prefers the versions that the workspace has.
fn fetch(problem: &ProblemCrate, requirement: &Requirement) -> Result<()> {
    let scratch = files::scratch()?;
    let path = scratch.path().join("Cargo.toml");
    let empty =
        "[workspace]\n[package]\nname = 'solution'\nversion = '0.0.0'\nedition = '2021'\n[lib]\npath = 'lib.rs'\n";
    fs::write(&path, manifest::with_dependency(empty, &requirement.package, requirement.entry(&requirement.package))?)?;
    let lock_file = problem.workspace.root().join("Cargo.lock");
    if lock_file.is_file() {
        fs::copy(lock_file, path.with_file_name("Cargo.lock"))?;
    }
    cargo(problem, &["fetch", "--target", problem.toolchain()?.builder.rustc.host()], &path)
}

/// Runs Cargo with the problem's configuration. It gets the network only if it cannot do without.
fn cargo(problem: &ProblemCrate, arguments: &[&str], manifest: &Path) -> Result<()> {
    let mut said = Vec::new();
    for network in [&["--offline"][..], &["--config=net.retry=0", "--config=http.timeout=10"]] {
        let mut command = plain_cargo_command(arguments[0]);
        command.args(&arguments[1..]).args(network).args(["--quiet", "--color=never", "--manifest-path"]).arg(manifest);
        let output = command.current_dir(&problem.task.dir).output().context("cannot run cargo")?;
        if output.status.success() {
            return Ok(());
        }
        said = output.stderr;
    }
    bail!("{}", String::from_utf8_lossy(&said).trim())
}
