//! Turns a Cargo binary and its dependencies into one source file, and proves that it is the same program.
//!
//! `pipeline` runs the stages, each of which has a folder and imports no later one:
//!
//! 1. `load` reads the crates, decides their features and expands the macro calls that make items.
//! 2. `link` makes the crates modules of one file.
//! 3. `migrate` brings older editions up to the file's.
//! 4. `prune` chooses the items that the file needs.
//! 5. `render` lays the file out.
//! 6. `prove` compares its code with that of the Cargo build.
//!
//! They share `syntax`, `program` with its one name resolver, `toolchain`, which runs Cargo and rustc, and
//! `compiler`, which holds what is known of rustc's output.
#![warn(missing_docs)]

mod cache;
mod compiler;
mod edition;
mod finding;
mod link;
mod load;
mod migrate;
mod older_rust;
mod pipeline;
mod program;
mod prove;
mod provided;
mod prune;
mod render;
mod syntax;
#[cfg(test)]
mod testing;
mod toolchain;

pub use edition::Edition;
pub use older_rust::{OlderRust, Release, Witness};
pub use pipeline::{Blamed, Effect, Effects};
pub use provided::Provided;

use anyhow::Result;
use cargo_metadata::{Metadata, Package, Target};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

/// One program to bundle, and how its judge compiles it.
#[derive(Clone, Debug)]
pub struct Request<'r> {
    /// The workspace, with its dependencies.
    pub metadata: &'r Metadata,
    /// The program's package.
    pub package: &'r Package,
    /// A binary or an example of that package.
    pub target: &'r Target,
    /// Lines of text for the comment that opens the file.
    pub header: Vec<String>,
    /// The editions that the judge offers. If there are none, the newest among the crates is used.
    pub editions: Vec<Edition>,
    /// The judge's compiler flags.
    pub flags: Vec<String>,
    /// The judge's compiler, for the final compile.
    pub rustc: Option<PathBuf>,
    /// The 89 of the judge's Rust 1.89, if that is known.
    pub judge_minor_version: Option<u32>,
    /// The judge's crates. A dependency that is among them stays an import.
    pub provided: Vec<Provided>,
    /// The most bytes that the judge accepts. Modules are not indented if that would pass it.
    pub size_limit: Option<usize>,
    /// Whether the judge lets a program start threads.
    pub allows_threads: bool,
    /// Whether to compare the file's code with the Cargo build's.
    pub prove: bool,
}

/// A file that compiles, and what is known about it.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Bundle {
    /// The text to paste.
    pub source: String,
    /// The edition to select.
    pub edition: Edition,
    /// The bytes that each crate takes.
    pub sizes: Vec<(String, usize)>,
    /// How it compares with the Cargo build.
    pub proof: Proof,
    /// Whether the judge's release of Rust, or else the crate's `rust-version`, takes it.
    pub older_rust: Option<OlderRust>,
    /// Where it starts threads and uses the standard streams. They are looked for if it has `shared-io`, or if the judge
    /// allows no threads.
    pub effects: Effects,
    /// The ways in which it may be slow, or may not compile elsewhere.
    pub warnings: Vec<String>,
    /// What the user should know about it.
    pub notes: Vec<String>,
    /// What is true of it, but calls for nothing from the user.
    pub remarks: Vec<String>,
    /// The source files that it was made from.
    pub inputs: Vec<PathBuf>,
    /// The compiled program, in the workspace's target folder.
    #[serde(skip)]
    pub binary: PathBuf,
    /// The Cargo build, unoptimised and under the judge's flags.
    #[serde(skip)]
    pub reference: PathBuf,
}

/// The outcome of comparing a bundle's code with the Cargo build's. A difference is an error instead.
#[derive(Clone, Debug, Deserialize, Serialize, PartialEq)]
pub enum Proof {
    /// They are the same program.
    Equal {
        /// How many functions were compared.
        functions: usize,
        /// How many constants and statics were.
        constants: usize,
        /// How many of the functions differ by edition, in a way that is proved harmless.
        harmless: usize,
    },
    /// Their code is the same, but it uses something that bundling changes, such as a type's name, and that may reach
    /// stdout. This says what and where.
    MayDiffer(String),
    /// Nothing is proved, because the compiler's output could not be read or understood, for this reason.
    Unreadable(String),
    /// The request did not ask for it.
    Skipped,
}

impl Request<'_> {
    /// Makes the file, and tells `progress` about each step.
    ///
    /// # Errors
    /// The code does not compile, or cannot be bundled with its meaning unchanged. The message names the place.
    pub fn bundle(&self, progress: &dyn Fn(&str)) -> Result<Bundle> {
        pipeline::run(self, progress)
    }

    /// Builds the program with Cargo, optimised and under the judge's `cfg` flags.
    ///
    /// # Errors
    /// The program does not compile.
    pub fn build_with_cargo(&self) -> Result<PathBuf> {
        pipeline::build_with_cargo(self)
    }
}
