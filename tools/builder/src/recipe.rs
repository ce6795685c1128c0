//! How Cargo is set up for each kind of build.

use crate::Builder;
use cargo_metadata::{Package, Target};
use std::path::{Path, PathBuf};
use std::process::Command;

/// These would take most of a jury's time to build, so they are not optimised.
const TEST_LIBRARIES: [&str; 2] = ["contest-jury", "insta"];
/// The package of the command line, and the libraries of its own that a jury uses too.
const TOOL: &str = "contest";
const TOOL_LIBRARIES: [&str; 3] = ["contest_judge", "contest_jury", "contest_problem"];
const TOOL_PROFILE: &str = "contest-tool";

#[derive(Hash)]
pub(crate) enum Recipe {
    /// These flags replace the user's for every crate, in a target folder that no other build uses.
    Isolated { flags: Vec<String> },
    /// A jury, in the workspace's own target folder, where most of its libraries are already built.
    Jury,
}

/// What the wrapper compiles in place of a package's own code.
#[derive(Default)]
pub struct Substitutions {
    variables: Vec<(String, PathBuf)>,
}

impl Recipe {
    /// Chooses the profile and the folders, for `cargo build` and `cargo clean` alike. `folder` is the recipe's own.
    pub fn configure(&self, command: &mut Command, builder: &Builder, folder: &Path) {
        match self {
            Self::Isolated { flags } => {
                // With a target named, build scripts and procedural macros do not get the flags.
                command.args(["--release", "--target", builder.rustc.host(), "--target-dir"]).arg(folder);
                // Cargo would read a brace in this path as a variable.
                if !folder.to_string_lossy().contains(['{', '}']) {
                    command.env("CARGO_BUILD_BUILD_DIR", folder);
                }
                command.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1F")).env("CARGO_INCREMENTAL", "0");
                // A judge does not deny warnings.
                command.env("CARGO_BUILD_WARNINGS", "warn");
                command.env("CARGO_PROFILE_RELEASE_LTO", "false").env("CARGO_PROFILE_RELEASE_PANIC", "unwind");
            }
            Self::Jury => {
                command.args(["--profile", TOOL_PROFILE]);
                let settings = ["inherits='release'", "opt-level=0", "overflow-checks=false", "debug-assertions=false"];
                for setting in settings {
                    command.arg(format!("--config=profile.{TOOL_PROFILE}.{setting}"));
                }
            }
        }
    }

    /// Tells `cargo build` what to build.
    pub fn select(&self, command: &mut Command, builder: &Builder, target: &Target) {
        let package = builder.package;
        command.args([if target.is_example() { "--example" } else { "--bin" }, &target.name]);
        if let Self::Jury = self {
            let libraries = package.dependencies.iter().map(|dependency| dependency.name.as_str());
            for name in libraries.chain([package.name.as_str()]) {
                if !TEST_LIBRARIES.contains(&name) {
                    command.arg(format!("--config=profile.{TOOL_PROFILE}.package.'{name}'.opt-level=3"));
                }
            }
            // With the tool selected too, the test libraries get the features that `cargo contest` has built them with.
            if builder.metadata.workspace_packages().iter().any(|member| member.name == TOOL) {
                command.args(["--package", TOOL]);
            }
        }
    }

    /// Whether other runs of Cargo compile this crate too, so that it may have no record.
    pub fn shares(&self, target: &Target, is_local: bool) -> bool {
        matches!(self, Self::Jury) && (!is_local || TOOL_LIBRARIES.contains(&target.name.as_str()))
    }
}

impl Substitutions {
    /// Gives the package empty outputs, if it is not built yet.
    pub fn skip(&mut self, package: &Package) {
        self.set("SKIP", package, "1".into());
    }

    /// Compiles another root file for a package of procedural macros.
    pub fn replace_macros(&mut self, package: &Package, root_file: PathBuf) {
        self.set("SOURCE", package, root_file);
    }

    pub(crate) fn pass_to_wrapper(&self, command: &mut Command) {
        command.envs(self.variables.iter().cloned());
    }

    fn set(&mut self, setting: &str, package: &Package, value: PathBuf) {
        self.variables.push((format!("CONTEST_{setting}_{}_{}", package.name, package.version), value));
    }
}
