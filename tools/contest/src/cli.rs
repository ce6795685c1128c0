//! The command line.

use clap::{Args, Parser, Subcommand};
use std::fmt;
use std::path::PathBuf;

/// Bundle, judge, stress-test and scaffold competitive programming solutions.
#[derive(Parser)]
#[command(
    version,
    after_help = "Example:\n  contest bundle 22238\n\nExit 0 is success, 1 a failed verdict or a refusal, 2 a wrong call."
)]
pub struct Cli {
    /// The Cargo.toml of the workspace or of a problem [default: found from the current folder]
    #[arg(long, global = true, value_name = "PATH")]
    pub manifest_path: Option<PathBuf>,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Write the one file to paste, once it compiles and passes the cases
    #[command(after_help = "Example:\n  contest bundle 22238 --judge codeforces --copy")]
    Bundle(Bundle),
    /// Build the release binary and the file to paste, and print both paths
    #[command(after_help = "Example:\n  contest build 22238")]
    Build(Selection),
    /// Run the release binary on stdin
    #[command(after_help = "Example:\n  contest run 22238 < input.txt")]
    Run(Selection),
}

#[derive(Args, Default)]
pub struct Selection {
    /// A package name or any unique part of one [default: the problem whose folder this is]
    pub problem: Option<String>,
}

#[derive(Args, Default)]
pub struct Bundle {
    #[command(flatten)]
    pub selection: Selection,
    /// The judge's profile [default: `judge` in the problem's metadata]
    #[arg(long, value_name = "NAME")]
    pub judge: Option<String>,
    /// The judge's own compiler version, for the final compile
    #[arg(long, value_name = "PATH")]
    pub rustc: Option<PathBuf>,
    /// The binary, in a package that has several
    #[arg(long, value_name = "NAME")]
    pub bin: Option<String>,
    /// Where to write the file, or - for stdout [default: target/submissions/<crate>.rs]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Also put the file on the clipboard
    #[arg(long)]
    pub copy: bool,
    /// Do not run the problem's cases on the file
    #[arg(long)]
    pub no_cases: bool,
}

/// An error in the call itself, which exits with 2.
#[derive(Debug)]
pub struct WrongCall(pub String);

impl fmt::Display for WrongCall {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for WrongCall {}
