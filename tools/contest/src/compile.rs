//! Building a problem's programs with Cargo, from what their sources hold now.

use crate::workspace::{self, Workspace, folder};
use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::{Artifact, Message, Package, Target};
use contest_problem::Problem;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::SystemTime;

/// The checked build has a profile of its own, so that it and the release build do not undo each other.
const CHECKED_PROFILE: [&str; 6] = [
    "inherits=\"release\"",
    "opt-level=1",
    "overflow-checks=true",
    "debug-assertions=true",
    "debug=\"line-tables-only\"",
    "strip=false",
];

/// A jury is optimised, and so are the libraries that its problem names. The test libraries, which would take most of
/// the time to build, are not.
const TOOL_PROFILE: [&str; 2] = ["inherits=\"release\"", "opt-level=0"];
const TEST_LIBRARIES: [&str; 2] = ["contest-jury", "insta"];
/// A jury shares these with the tool, so a new time on their files would make Cargo build the tool again.
const TOOL_LIBRARIES: [&str; 3] = ["contest_judge", "contest_jury", "contest_problem"];
const JUDGE_PROFILE: [&str; 2] = ["overflow-checks=false", "debug-assertions=false"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    /// Optimised, with no checks, as on the judge.
    Release,
    /// With overflow checks and debug assertions.
    Checked,
}

/// How Cargo is called, apart from the package and the target.
struct Invocation {
    verb: &'static str,
    arguments: Vec<String>,
}

impl Invocation {
    fn for_solution(problem: &Problem, mode: Mode) -> Self {
        let arguments = match mode {
            Mode::Release => profile_arguments("release", &JUDGE_PROFILE),
            Mode::Checked => profile_arguments("contest-checked", &CHECKED_PROFILE),
        };
        let flags = cfg_flags(problem);
        if flags.is_empty() {
            return Self { verb: "build", arguments };
        }
        Self { verb: "rustc", arguments: [arguments, vec!["--".into()], flags].concat() }
    }
}

fn profile_arguments(profile: &str, settings: &[&str]) -> Vec<String> {
    let settings = settings.iter().map(|setting| format!("--config=profile.{profile}.{setting}"));
    settings.chain([format!("--profile={profile}")]).collect()
}

/// Builds a solution, with the `--cfg` flags of the problem's judge.
pub fn solution(package: &Package, target: &Target, problem: &Problem, mode: Mode) -> Result<PathBuf> {
    build(package, target, &Invocation::for_solution(problem, mode))
}

fn cfg_flags(problem: &Problem) -> Vec<String> {
    let flags = problem.profile().map(|profile| profile.flags).unwrap_or_default();
    let is_cfg = |at: &usize| flags[*at].starts_with("--cfg") || *at > 0 && flags[at - 1] == "--cfg";
    (0..flags.len()).filter(is_cfg).map(|at| flags[at].clone()).collect()
}

/// A compiled library, with the name that the crate's code knows it by.
pub struct Library {
    pub name: String,
    pub file: PathBuf,
}

/// Builds the libraries of a solution's release build, and lists them.
pub fn libraries(package: &Package, target: &Target, problem: &Problem) -> Result<Vec<Library>> {
    if package.dependencies.is_empty() && !package.targets.iter().any(Target::is_lib) {
        return Ok(Vec::new());
    }
    let mut libraries = BTreeMap::new();
    // Of two versions of a library, the one that is built later is kept.
    for built in run_cargo(package, target, &Invocation::for_solution(problem, Mode::Release))? {
        let extension = if built.target.is_proc_macro() { std::env::consts::DLL_EXTENSION } else { "rlib" };
        let Some(file) = built.filenames.iter().find(|file| file.extension() == Some(extension)) else { continue };
        let name = built.target.name.replace('-', "_");
        let declared = package.dependencies.iter().find(|dependency| dependency.name.replace('-', "_") == name);
        let rename = declared.and_then(|dependency| dependency.rename.as_ref());
        libraries.insert(rename.map_or(name, |rename| rename.replace('-', "_")), file.clone().into());
    }
    Ok(libraries.into_iter().map(|(name, file)| Library { name, file }).collect())
}

/// Builds the problem's `jury.rs`.
pub fn jury(workspace: &Workspace, package: &Package) -> Result<PathBuf> {
    let is_jury = |target: &&Target| target.is_example() && target.src_path.ends_with("jury.rs");
    let Some(jury) = package.targets.iter().find(is_jury) else {
        bail!(
            "`{0}` has no jury\n\
             help: write jury.rs next to its Cargo.toml, add `contest-jury` as a dev-dependency, and add:\n\
             [[example]]\nname = \"{0}-jury\"\npath = \"jury.rs\"",
            package.name
        );
    };
    let mut arguments = profile_arguments("contest-tool", &[TOOL_PROFILE, JUDGE_PROFILE].concat());
    let libraries = package.dependencies.iter().map(|dependency| dependency.name.as_str());
    let optimised = libraries.filter(|name| !TEST_LIBRARIES.contains(name)).chain([package.name.as_str()]);
    arguments.extend(optimised.map(|name| format!("--config=profile.contest-tool.package.'{name}'.opt-level=3")));
    // With the tool selected too, the test libraries get the features that `cargo contest` has built them with.
    let tool = workspace.programs().into_iter().find(|member| member.name == env!("CARGO_PKG_NAME"));
    arguments.extend(tool.map(|tool| format!("--package={}", tool.id)));
    build(package, jury, &Invocation { verb: "build", arguments })
}

fn build(package: &Package, target: &Target, invocation: &Invocation) -> Result<PathBuf> {
    ensure!(target.src_path.exists(), "{} is missing", target.src_path);
    let artifacts = run_cargo(package, target, invocation)?;
    let executable = artifacts
        .iter()
        .find_map(|built| built.executable.clone().filter(|_| built.target.src_path == target.src_path));
    let executable: PathBuf = executable.context("Cargo built no executable")?.into();
    if renew_outdated_sources(&executable, &artifacts)? {
        run_cargo(package, target, invocation)?;
    }
    Ok(executable)
}

fn run_cargo(package: &Package, target: &Target, invocation: &Invocation) -> Result<Vec<Artifact>> {
    let mut command = workspace::cargo(invocation.verb, package);
    command.args([if target.is_example() { "--example" } else { "--bin" }, &target.name]);
    // Cargo's progress is for a person who is waiting.
    command
        .arg("--message-format=json-render-diagnostics")
        .args((!std::io::stderr().is_terminal()).then_some("--quiet"));
    command.args(&invocation.arguments).current_dir(folder(package));
    let output = command.stderr(Stdio::inherit()).output().context("cannot run cargo")?;
    ensure!(output.status.success(), "{} does not compile", target.src_path);
    let artifacts = Message::parse_stream(&output.stdout[..]).flatten().filter_map(|message| match message {
        Message::CompilerArtifact(artifact) => Some(artifact),
        _ => None,
    });
    Ok(artifacts.collect())
}

/// Cargo compares modification times, which `mv` and `cp -p` can set back. So each source's hash is kept, and a file
/// whose change Cargo missed gets the current time, which every build then notices. Returns whether any did.
fn renew_outdated_sources(executable: &Path, artifacts: &[Artifact]) -> Result<bool> {
    let profile_dir =
        executable.ancestors().find(|dir| dir.join("deps").is_dir()).context("the target folder is unknown")?;
    let stamps = profile_dir.with_file_name("contest").join("sources");
    fs::create_dir_all(&stamps)?;

    let mut is_renewed = false;
    for source in listed_sources(&executable.with_extension("d")) {
        let Ok(content) = fs::read(&source) else { continue };
        let (stamp, hash) = (stamps.join(hash_of(&source)), hash_of(&content));
        if fs::read_to_string(&stamp).is_ok_and(|known| known == hash) {
            continue;
        }
        let modified = |path: &Path| path.metadata().and_then(|data| data.modified()).ok();
        let is_its_package =
            |built: &&Artifact| built.manifest_path.parent().is_some_and(|dir| source.starts_with(dir));
        let owner = artifacts
            .iter()
            .filter(is_its_package)
            .max_by_key(|built| (built.manifest_path.as_str().len(), built.fresh));
        if owner.is_some_and(|built| TOOL_LIBRARIES.contains(&built.target.name.as_str())) {
            continue;
        }
        if owner.is_none_or(|built| built.fresh) || modified(&source) <= modified(&stamp) {
            let renewed = File::options()
                .write(cfg!(windows))
                .read(true)
                .open(&source)
                .and_then(|file| file.set_modified(SystemTime::now()));
            // A file that cannot be changed cannot have been replaced either.
            is_renewed |= renewed.is_ok();
        }
        fs::write(stamp, hash)?;
    }
    Ok(is_renewed)
}

/// The words of a compiler's `.d` file, without the outputs, which end in a colon. A missing file lists nothing.
pub fn listed_sources(listing: &Path) -> Vec<PathBuf> {
    let text = fs::read_to_string(listing).unwrap_or_default().replace("\\ ", "\0");
    let sources = text.split_whitespace().filter(|word| !word.ends_with(':'));
    sources.map(|path| path.replace('\0', " ").into()).collect()
}

/// A hash that is the same in every run, as text.
pub fn hash_of(value: &impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}
