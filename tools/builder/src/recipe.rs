//! How Cargo is set up for each kind of build.

use crate::Builder;
use cargo_metadata::{Artifact, Package, Target};
use std::path::{Path, PathBuf};
use std::process::Command;

/// These would take most of a jury's time to build, so they are not optimised.
const TEST_LIBRARIES: [&str; 3] = ["contest-jury", "contest-suite", "insta"];
/// The package of the command line, and the profile that `cargo contest` builds it with.
const TOOL: &str = "contest";
const TOOL_PROFILE: &str = "contest-tool";
const OPTIMISED: [&str; 3] = ["opt-level=3", "overflow-checks=false", "debug-assertions=false"];

#[derive(Hash)]
pub(crate) enum Recipe {
    /// These flags replace the user's for every crate, in a target folder that no other build uses.
    Isolated { flags: Vec<String> },
    /// The same, with line tables. Those come from the profile, so that the program's own flags can take them away.
    WithLineTables { flags: Vec<String> },
    /// A jury, in the workspace's own target folder, where the tool or the tests have built most of its libraries.
    Jury,
    /// A test, just as `cargo test` builds it.
    Test,
    /// As `Isolated`, with a profile that agrees with a debugger's flags, since Cargo's last line describes the profile.
    Unoptimised { flags: Vec<String> },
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
            Self::Isolated { flags } | Self::WithLineTables { flags } | Self::Unoptimised { flags } => {
                if let Self::WithLineTables { .. } = self {
                    command.env("CARGO_PROFILE_RELEASE_DEBUG", "line-tables-only");
                }
                if let Self::Unoptimised { .. } = self {
                    command.env("CARGO_PROFILE_RELEASE_DEBUG", "true").env("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0");
                }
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
                command.args(["--profile", jury_profile(builder)]);
            }
            Self::Test => {
                command.args(["--profile", "test"]);
            }
        }
    }

    /// Tells `cargo build` what to build.
    pub fn select(&self, command: &mut Command, builder: &Builder, target: &Target) {
        let kind = match self {
            Self::Test => "--test",
            _ if target.is_example() => "--example",
            _ => "--bin",
        };
        command.args([kind, &target.name]);
        if let Self::Jury = self {
            select_for_jury(command, builder, target);
        }
    }

    /// Whether other runs of Cargo compile this crate too. It may then have no record, and removing it would make
    /// every problem compile again.
    pub fn shares(&self, artifact: &Artifact, builder: &Builder) -> bool {
        matches!(self, Self::Jury | Self::Test) && artifact.package_id != builder.package.id
    }
}

fn jury_profile(builder: &Builder) -> &'static str {
    let is_member = |name: &str| builder.metadata.workspace_packages().iter().any(|member| member.name == name);
    if is_member(TOOL) && is_member(env!("CARGO_PKG_NAME")) { TOOL_PROFILE } else { "test" }
}

/// Optimises the jury, and the libraries of its problem that it may use. The rest are built for the tests already.
fn select_for_jury(command: &mut Command, builder: &Builder, jury: &Target) {
    let profile = jury_profile(builder);
    let source = std::fs::read_to_string(&jury.src_path).unwrap_or_default();
    let has_other_files = source.contains("mod ") || source.contains("include!");
    let may_use_any = has_other_files || builder.package.targets.iter().any(Target::is_lib);
    let mut optimised = vec![builder.package.name.as_str()];
    for library in &builder.package.dependencies {
        // A package such as ac-library-rs is known to code by a part of its name.
        let name = library.rename.as_ref().unwrap_or(&library.name).trim_end_matches("-rs").replace('-', "_");
        if (may_use_any || source.contains(&name)) && !TEST_LIBRARIES.contains(&library.name.as_str()) {
            optimised.push(&library.name);
        }
    }
    for name in optimised {
        command.args(OPTIMISED.map(|setting| format!("--config=profile.{profile}.package.'{name}'.{setting}")));
    }
    // With the tool selected too, the test libraries get the features that `cargo contest` has built them with.
    if profile == TOOL_PROFILE {
        command.args(["--package", TOOL]);
    }
}

impl Substitutions {
    /// Gives the package empty outputs, if it is not built yet.
    pub fn skip(&mut self, package: &Package) {
        self.set("SKIP", package, "1".into());
    }

    /// Compiles another root file for a package's procedural macros or its program.
    pub fn replace_root(&mut self, package: &Package, root_file: PathBuf) {
        self.set("SOURCE", package, root_file);
    }

    pub(crate) fn pass_to_wrapper(&self, command: &mut Command) {
        command.envs(self.variables.iter().cloned());
    }

    fn set(&mut self, setting: &str, package: &Package, value: PathBuf) {
        self.variables.push((format!("CONTEST_{setting}_{}_{}", package.name, package.version), value));
    }
}
