//! One build: running Cargo, and again for what it took to be up to date but is not.

use crate::cargo::{is_local, specification};
use crate::folder::{self, Folder};
use crate::program::Program;
use crate::recipe::Recipe;
use crate::stamp::listed_sources;
use crate::unit::Freshness;
use crate::{Builder, CompileError, Diagnostics, Substitute, Substitutions, Unit, cargo_command};
use anyhow::{Context, Result, ensure};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use cargo_metadata::{Artifact, BuildScript, Message, PackageId, Target};
use fs_err as fs;
use std::collections::BTreeSet;
use std::io::{BufReader, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// Cargo passes `--check-cfg` to any compiler, but only Rust 1.80 and newer take it.
const FIRST_WITH_CHECK_CFG: u32 = 80;

/// A finished build. Other builds of its kind wait while this value lives, so that its files stay as they are.
#[derive(Debug)]
pub struct Build {
    /// The program, which no other package's program replaces.
    pub executable: PathBuf,
    /// The program and the crates below it, each after its dependencies.
    pub units: Vec<Unit>,
    /// What the build scripts of those crates printed.
    pub scripts: Vec<BuildScript>,
    /// All that Cargo built, also for procedural macros and build scripts.
    pub(crate) artifacts: Vec<Artifact>,
    folder: Folder,
}

impl Build {
    /// The argument that gives rustc these libraries of the build, each under the name that is paired with it.
    ///
    /// It names a file of arguments, since there may be too many for a command line.
    pub fn link_argument(&self, libraries: &[(&str, &Unit)]) -> Result<String> {
        let mut arguments = Vec::new();
        for (name, unit) in libraries {
            for file in unit.products() {
                if file.exists() {
                    arguments.push(format!("--extern={name}={}", file.display()));
                }
            }
        }
        let program = self.units.last().context("Cargo built nothing")?;
        arguments.extend(program.search_paths().iter().map(|path| format!("-L{path}")));
        let file = self.folder.path.join("libraries");
        fs::write(&file, arguments.join("\n"))?;
        Ok(format!("@{}", file.display()))
    }
}

/// Builds a program, and keeps a copy of it.
pub(crate) fn run(builder: &Builder, program: Program, recipe: &Recipe, substitute: Substitute) -> Result<Build> {
    let (round, folder) = run_until_current(builder, program, recipe, substitute)?;
    round.into_build(program, folder)
}

/// Builds a test, leaves it to Cargo, and returns its executable.
pub(crate) fn test(builder: &Builder, target: &Target, substitute: Substitute) -> Result<PathBuf> {
    let (round, _) = run_until_current(builder, target.into(), &Recipe::Test, substitute)?;
    let built = round.artifacts.into_iter().find(|artifact| artifact.target.src_path == target.src_path);
    Ok(built.and_then(|artifact| artifact.executable).context("Cargo built no test")?.into())
}

fn run_until_current(
    builder: &Builder,
    program: Program,
    recipe: &Recipe,
    substitute: Substitute,
) -> Result<(Round, Folder)> {
    let target = program.target;
    ensure!(target.src_path.exists(), "{} is missing", target.src_path);
    let cache_dir = folder::cache_dir(builder.metadata)?;
    let wrapper = folder::wrapper(&cache_dir, &builder.rustc)?;
    let folder = Folder::lock(&cache_dir.join("builds"), &(recipe, &builder.rustc))?;
    let substitutions = substitute(&folder.path.join("sources"))?;
    let cargo = Cargo { builder, program, recipe, folder: &folder, wrapper, substitutions };

    let mut cleaned = BTreeSet::new();
    let mut round = cargo.build()?;
    // A package that is stale again is being edited, or its build script writes to its sources.
    while !round.stale.is_subset(&cleaned) {
        cargo.clean(&round.stale)?;
        cleaned.append(&mut round.stale);
        round = cargo.build()?;
    }
    if !round.succeeded {
        let program = match builder.diagnostics {
            Diagnostics::Shown => target.src_path.to_string(),
            Diagnostics::Captured => format!("`{}`", builder.package.name),
        };
        return Err(CompileError { program, errors: round.errors, stderr: round.stderr }.into());
    }
    round.stamp_script_inputs()?;
    Ok((round, folder))
}

struct Cargo<'c> {
    builder: &'c Builder<'c>,
    program: Program<'c>,
    recipe: &'c Recipe,
    folder: &'c Folder,
    wrapper: PathBuf,
    substitutions: Substitutions,
}

/// What one run of Cargo reported.
#[derive(Default)]
struct Round {
    succeeded: bool,
    artifacts: Vec<Artifact>,
    units: Vec<Unit>,
    /// The stem of the program that was asked for.
    program: Option<PathBuf>,
    /// The packages that Cargo did not compile, although it should have.
    stale: BTreeSet<PackageId>,
    scripts: Vec<BuildScript>,
    errors: Vec<Diagnostic>,
    stderr: String,
}

impl Cargo<'_> {
    fn command(&self, verb: &str) -> Command {
        let mut command = cargo_command(verb, self.builder.metadata, self.builder.package);
        self.recipe.configure(&mut command, self.builder, &self.folder.path);
        command.env("RUSTC", &self.builder.rustc.program).env("RUSTC_WRAPPER", &self.wrapper);
        // An empty value would switch off Cargo's cache of the compiler's answers.
        command.env_remove("RUSTC_WORKSPACE_WRAPPER").env("CONTEST_RECORDS", self.folder.records());
        if self.builder.rustc.minor_version() < FIRST_WITH_CHECK_CFG {
            command.env("CONTEST_WITHOUT_CHECK_CFG", "1");
        }
        self.substitutions.pass_to_wrapper(&mut command);
        command
    }

    fn build(&self) -> Result<Round> {
        let own_flags = self.program.symbols.flags();
        let mut command = self.command(if own_flags.is_empty() { "build" } else { "rustc" });
        command.args(["--package", specification(&self.builder.package.id)]);
        self.recipe.select(&mut command, self.builder, self.program.target);
        let stderr = self.folder.path.join("stderr");
        let stderr_file = fs::File::create(&stderr)?.into_file();
        if self.builder.diagnostics == Diagnostics::Captured {
            command.args(["--message-format=json", "--color=never", "--quiet"]).stderr(stderr_file);
        } else if std::io::stderr().is_terminal() {
            command.arg("--message-format=json-render-diagnostics");
        } else {
            command.args(["--message-format=json-render-diagnostics", "--quiet"]);
        }
        if !own_flags.is_empty() {
            command.arg("--").args(own_flags);
        }

        let mut child = command.stdout(Stdio::piped()).spawn().context("cannot run cargo")?;
        let mut round = Round::default();
        // Each crate is stamped as soon as it is done, so an interrupted build loses nothing.
        for message in Message::parse_stream(BufReader::new(child.stdout.take().context("cargo has no stdout")?)) {
            match message.context("cannot read Cargo's messages")? {
                Message::CompilerArtifact(artifact) => self.take_artifact(artifact, &mut round)?,
                Message::BuildScriptExecuted(script) => round.scripts.push(script),
                Message::CompilerMessage(said) => {
                    if matches!(said.message.level, DiagnosticLevel::Error | DiagnosticLevel::Ice) {
                        round.errors.push(said.message);
                    }
                }
                _ => {}
            }
        }
        round.succeeded = child.wait()?.success();
        round.stderr = String::from_utf8_lossy(&fs::read(stderr)?).into_owned();
        Ok(round)
    }

    fn take_artifact(&self, artifact: Artifact, round: &mut Round) -> Result<()> {
        let mut freshness = Freshness::Unknown;
        if let Some(mut unit) = Unit::of(&artifact, &self.folder.records()) {
            freshness = unit.check(&artifact)?;
            if artifact.executable.is_some() && artifact.target.src_path == self.program.target.src_path {
                round.program = Some(unit.stem.clone());
            }
            round.units.push(unit);
        }
        let is_stale = match freshness {
            Freshness::Current => false,
            Freshness::Outdated => true,
            Freshness::Unknown => !self.recipe.shares(&artifact, self.builder),
        };
        if is_stale {
            round.stale.insert(artifact.package_id.clone());
        }
        round.artifacts.push(artifact);
        Ok(())
    }

    fn clean(&self, packages: &BTreeSet<PackageId>) -> Result<()> {
        let mut command = self.command("clean");
        for package in packages {
            command.args(["--package", specification(package)]);
        }
        let output = command.output().context("cannot run cargo")?;
        let said = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "Cargo cannot remove an outdated build:\n{}", said.trim());
        Ok(())
    }
}

impl Round {
    fn into_build(mut self, program: Program, folder: Folder) -> Result<Build> {
        let unrecorded =
            || format!("Cargo left no record in {} of how it built {}", folder.path.display(), program.target.name);
        let mut units = Vec::new();
        take_in_order(&self.program.with_context(unrecorded)?, &mut self.units, &mut units);
        let executable = folder.keep_program(program, &units.last().with_context(unrecorded)?.products()[0])?;

        // A crate that a procedural macro uses too has run its build script twice, and once for the target.
        let is_for_target = |script: &BuildScript| units.iter().any(|unit| unit.script_dir == script.out_dir);
        self.scripts.retain(is_for_target);
        Ok(Build { executable, units, scripts: self.scripts, artifacts: self.artifacts, folder })
    }

    /// Adds the files that a build script has named with `rerun-if-changed` to that script's stamp. Only the `.d`
    /// file that Cargo writes beside the program lists them.
    fn stamp_script_inputs(&mut self) -> Result<()> {
        let Some(executable) = self.artifacts.iter().rev().find_map(|artifact| artifact.executable.as_ref()) else {
            return Ok(());
        };
        let mut inputs = listed_sources(executable.with_extension("d").as_ref(), Path::new("")).unwrap_or_default();
        // Beside a test lies rustc's own listing, whose paths are relative and are no script's.
        inputs.retain(|input| input.is_absolute() && !self.units.iter().any(|unit| unit.stamp.has_source(input)));
        for script in self.artifacts.iter().filter(|artifact| artifact.target.is_custom_build()) {
            let is_its_unit = |unit: &&mut Unit| {
                unit.crate_name() == script.target.name.replace('-', "_")
                    && script.manifest_path.parent().is_some_and(|dir| dir == unit.package_dir)
            };
            let Some(unit) = self.units.iter_mut().find(is_its_unit) else { continue };
            if is_local(&script.package_id) && unit.stamp.has_output(&unit.products()[0]) && !inputs.is_empty() {
                for input in &inputs {
                    unit.stamp.add_source(input);
                }
                unit.stamp.save(&unit.stamp_file())?;
            }
        }
        Ok(())
    }
}

/// Moves a unit from `all` to `ordered`, after its dependencies. Those of a procedural macro are not in the program.
fn take_in_order(stem: &Path, all: &mut Vec<Unit>, ordered: &mut Vec<Unit>) {
    let Some(index) = all.iter().position(|unit| unit.stem == stem && !unit.is_skipped) else { return };
    let unit = all.swap_remove(index);
    if !unit.is_procedural_macro() {
        for (_, dependency) in unit.externs() {
            take_in_order(&dependency, all, ordered);
        }
    }
    ordered.push(unit);
}
