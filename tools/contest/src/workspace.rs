//! The user's Cargo workspace: finding a problem in it, and building one.

use crate::cli::{Selection, WrongCall};
use crate::print;
use anyhow::{Result, anyhow, bail, ensure};
use cargo_metadata::{Metadata, MetadataCommand, Package, Target};
use contest_problem::Problem;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// How many candidates an error lists.
const LISTED: usize = 20;

pub struct Workspace {
    pub metadata: Metadata,
    /// The folder that the user is in, or that of the manifest they named.
    here: PathBuf,
}

impl Workspace {
    /// Reads the members only, which needs no network.
    pub fn open(manifest: Option<&Path>) -> Result<Self> {
        Self::read(manifest, MetadataCommand::new().no_deps())
    }

    pub fn open_with_dependencies(manifest: Option<&Path>) -> Result<Self> {
        Self::read(manifest, &mut MetadataCommand::new())
    }

    fn read(manifest: Option<&Path>, command: &mut MetadataCommand) -> Result<Self> {
        let mut here = std::env::current_dir()?;
        if let Some(manifest) = manifest {
            ensure!(manifest.is_file(), WrongCall(format!("--manifest-path: {} is not a file", manifest.display())));
            command.manifest_path(manifest);
            here = manifest.canonicalize()?.with_file_name("");
        }
        let metadata = command.exec().map_err(|error| match error {
            cargo_metadata::Error::CargoMetadata { stderr } => {
                anyhow!("Cargo cannot read the workspace:\n{}", stderr.trim())
            }
            other => anyhow!(other).context("cannot run cargo"),
        })?;
        Ok(Self { metadata, here })
    }

    pub fn root(&self) -> &Path {
        self.metadata.workspace_root.as_std_path()
    }

    /// The members that have a binary or an example, by name.
    pub fn programs(&self) -> Vec<&Package> {
        let members: std::collections::HashSet<_> = self.metadata.workspace_members.iter().collect();
        let is_program = |package: &&Package| {
            members.contains(&package.id) && package.targets.iter().any(|target| target.is_bin() || target.is_example())
        };
        let mut programs: Vec<&Package> = self.metadata.packages.iter().filter(is_program).collect();
        programs.sort_by_key(|package| &package.name);
        programs
    }

    /// Finds the package that the user means, and reads it as a problem.
    pub fn select(&self, selection: &Selection) -> Result<(&Package, Problem)> {
        let all = self.programs();
        let matching =
            |test: &dyn Fn(&Package) -> bool| all.iter().copied().filter(|package| test(package)).collect::<Vec<_>>();
        let holding = |place: &Path| {
            let holds =
                |package: &&Package| folder(package).canonicalize().is_ok_and(|folder| place.starts_with(folder));
            Vec::from_iter(all.iter().copied().filter(holds).max_by_key(|package| package.manifest_path.as_str().len()))
        };
        let guesses = match selection.problem.as_deref() {
            Some(name) => {
                let plain = |name: &str| name.to_lowercase().replace('_', "-");
                let is_part = |package: &Package| plain(&package.name).contains(&plain(name));
                let path = Path::new(name).canonicalize().ok().filter(|_| name.contains(['/', '\\', '.']));
                vec![
                    matching(&|package| package.name == name),
                    matching(&|package| is_problem(package) && is_part(package)),
                    matching(&is_part),
                    path.map_or_else(Vec::new, |path| holding(&path)),
                ]
            }
            None => vec![holding(&self.here.canonicalize()?), matching(&|_| all.len() == 1)],
        };
        let found = guesses.into_iter().find(|guess| !guess.is_empty()).unwrap_or_default();
        let (complaint, candidates) = match (&found[..], &selection.problem) {
            ([package], _) => {
                contest_problem::misplaced_settings(folder(package))?.iter().for_each(print::warning);
                return Ok((package, Problem::load(folder(package))?));
            }
            ([], Some(name)) => (format!("no problem matches `{name}`"), matching(&is_problem)),
            ([], None) => ("name a problem, or run this in its folder".into(), matching(&is_problem)),
            (_, name) => (format!("`{}` matches several problems", name.as_deref().unwrap_or_default()), found.clone()),
        };
        let candidates = if candidates.is_empty() { all } else { candidates };
        let mut lines: Vec<String> = candidates.iter().take(LISTED).map(|package| package.name.to_string()).collect();
        lines.extend(
            (candidates.len() > LISTED).then(|| format!("and {} more; see `contest list`", candidates.len() - LISTED)),
        );
        bail!(WrongCall(format!("{complaint}. The candidates are:\n  {}", lines.join("\n  "))))
    }
}

pub fn is_problem(package: &Package) -> bool {
    package.metadata.get("problem").is_some()
}

pub fn folder(package: &Package) -> &Path {
    package.manifest_path.parent().unwrap_or(&package.manifest_path).as_std_path()
}

/// The binary of that name, or else the one that `cargo run` would take, or the one named after the package.
pub fn binary<'p>(package: &'p Package, name: Option<&str>) -> Result<&'p Target> {
    let all: Vec<&Target> = package.targets.iter().filter(|target| target.is_bin()).collect();
    let only = (all.len() == 1).then(|| all[0].name.as_str());
    let wanted = name.or(package.default_run.as_deref()).or(only).unwrap_or(&package.name);
    all.iter().copied().find(|target| target.name == wanted).ok_or_else(|| {
        let names: Vec<&str> = all.iter().map(|target| target.name.as_str()).collect();
        WrongCall(format!("`{}` has no binary `{wanted}`. Choose one with --bin: {}", package.name, names.join(", ")))
            .into()
    })
}

pub fn example<'p>(package: &'p Package, name: &str) -> Result<&'p Target> {
    let all = package.targets.iter().filter(|target| target.is_example());
    all.clone().find(|target| target.name == name).ok_or_else(|| {
        let names: Vec<&str> = all.map(|target| target.name.as_str()).collect();
        WrongCall(format!("`{}` has no example `{name}`. Its examples are: {}", package.name, names.join(", "))).into()
    })
}

/// Cargo, set to run `verb` on one package.
pub fn cargo(verb: &str, package: &Package) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    command.args([verb, "--manifest-path", package.manifest_path.as_str(), "--package", &package.id.repr]);
    command.stdin(Stdio::null());
    command
}
