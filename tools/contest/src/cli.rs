//! The command line.

use clap::{ArgGroup, Args, Parser, Subcommand};
use std::fmt;
use std::num::NonZeroU64;
use std::path::PathBuf;

/// One of the ports that Competitive Companion sends to.
pub const COMPANION_PORT: u16 = 10043;

/// Create, test, stress-test and bundle competitive programming solutions.
#[derive(Parser)]
#[command(
    version,
    after_help = "Example:\n  contest bundle 22238\n\n\
                  Exit status: 0 for success, 1 for a failed verdict or another error, 2 for wrong arguments."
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
    /// Make a workspace of your own, or bring one up to date
    #[command(after_help = "Example:\n  contest init ~/contests")]
    Init(Init),
    /// Try the whole loop before a contest, and build everything that the first problem needs
    #[command(after_help = "Example:\n  contest doctor --judge codeforces")]
    Doctor(Doctor),
    /// Write one file to submit, after checking that it matches the Cargo build and passes the cases
    #[command(after_help = "Example:\n  contest bundle 22238 --judge codeforces --copy")]
    Bundle(Bundle),
    /// Judge the solution on its cases, under the problem's limits
    #[command(after_help = "Example:\n  contest test 19639 --cases ~/samples --cmd 'python3 greedy.py'")]
    Test(Test),
    /// Find an input that fails, shrink it, and save it as a case
    #[command(after_help = "Example:\n  contest stress 22238 --seed 7 --runs 5000")]
    Stress(Stress),
    /// Start gdb or lldb on an unoptimised build, with a case as its input
    #[command(after_help = "Example:\n  contest debug 1900A --case sample-1")]
    Debug(Debug),
    /// Record the snapshots and mark the problem as solved, if every case passes
    #[command(after_help = "Example:\n  contest accept 20057")]
    Accept(Accept),
    /// Create a crate for a problem
    #[command(after_help = "Example:\n  contest new https://codeforces.com/problemset/problem/4/A")]
    New(New),
    /// Copy the solutions and samples of a cargo-compete repository, or of one of its contests
    #[command(after_help = "Example:\n  contest import ~/atcoder")]
    Import(Import),
    /// Create a crate for each problem that Competitive Companion sends
    #[command(after_help = "Example:\n  contest listen --port 10045")]
    Listen(Listen),
    /// Show each problem's title, judge, cases, state and path
    #[command(after_help = "Example:\n  contest list | grep unsolved")]
    List(List),
    /// Move finished problems out of the way of Cargo and the editor. Every command still finds them
    #[command(after_help = "Example:\n  contest archive abc350")]
    Archive(Archive),
    /// Save a pasted or piped input and its answer as a case
    #[command(after_help = "Example:\n  contest add 1900A --input in.txt --answer out.txt")]
    Add(Add),
    /// Change a problem's settings
    #[command(after_help = "Example:\n  contest set 1900A tolerance=1e-6 time-limit-ms=3000")]
    #[command(override_usage = "contest set [OPTIONS] [PROBLEM] <KEY=VALUE>...")]
    Set(Set),
    /// Print the script that completes commands and problem names in a shell
    #[command(after_help = "Example:\n  source <(contest completions bash)")]
    Completions { shell: clap_complete::Shell },
    /// Build the release binary and the file to paste, and print both paths
    #[command(after_help = "Example:\n  contest build 22238")]
    Build(Build),
    /// Run the solution on stdin
    #[command(after_help = "Example:\n  contest run 22238 < input.txt")]
    Run(Program),
    /// Run one line of a justfile
    #[command(hide = true)]
    Recipe(Recipe),
}

/// What `just` passes to its shell.
#[derive(Args)]
pub struct Recipe {
    pub line: String,
    pub name: String,
    pub arguments: Vec<String>,
}

#[derive(Args)]
pub struct Init {
    /// The workspace's folder
    #[arg(default_value = ".")]
    pub dir: PathBuf,
}

#[derive(Args)]
pub struct Doctor {
    /// A judge to try; repeat it for several [default: those of your problems, or else the usual ones]
    #[arg(long = "judge", value_name = "NAME")]
    pub judges: Vec<String>,
    /// Install the judges' releases of Rust with rustup, without asking
    #[arg(long)]
    pub install: bool,
    /// Remove the scratch problems when stdin closes, which it does however `doctor` ends
    #[arg(long, hide = true)]
    pub clean_up: bool,
}

#[derive(Args)]
pub struct Accept {
    #[command(flatten)]
    pub selection: Selection,
    /// Accept every problem that PROBLEM matches, or all of them
    #[arg(long)]
    pub all: bool,
}

#[derive(Args, Default)]
pub struct Selection {
    /// A problem's name, a part of it such as 1900A, or its letter in the latest contest [default: the problem in
    /// this folder, or the one edited last]
    pub problem: Option<String>,
}

#[derive(Args, Default)]
pub struct Bundle {
    #[command(flatten)]
    pub selection: Selection,
    /// The judge's profile [default: `judge` in the problem's metadata]
    #[arg(long, value_name = "NAME")]
    pub judge: Option<String>,
    /// The compiler for the final check, such as the judge's version of rustc
    #[arg(long, value_name = "PATH")]
    pub rustc: Option<PathBuf>,
    /// The binary, in a package that has several
    #[arg(long, value_name = "NAME")]
    pub bin: Option<String>,
    /// Bundle this Cargo example instead of a binary
    #[arg(long, value_name = "NAME", conflicts_with = "bin")]
    pub example: Option<String>,
    /// Where to write the file, or - for stdout [default: target/submissions/CRATE.rs]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Also put the file on the clipboard
    #[arg(long)]
    pub copy: bool,
    /// Do not run the problem's cases on the file
    #[arg(long)]
    pub no_cases: bool,
    /// Do not compare the file's code with the Cargo build's
    #[arg(long)]
    pub no_proof: bool,
    /// Write a file that is expected to fail on the judge, as when its profile is out of date
    #[arg(long)]
    pub force: bool,
    /// Import the crates that the judge provides, instead of putting them in the file
    #[arg(long)]
    pub judge_crates: bool,
    /// Also open the judge's submit page in the browser. Nothing is submitted
    #[arg(long)]
    pub open: bool,
    /// Also show each step, what was compared, and every note
    #[arg(short, long)]
    pub verbose: bool,
}

/// A problem's solution, and how to build it.
#[derive(Args, Default)]
pub struct Program {
    #[command(flatten)]
    pub selection: Selection,
    /// The binary, in a package that has several
    #[arg(long, value_name = "NAME")]
    pub bin: Option<String>,
    /// Build with overflow checks and debug assertions, and show a panic's backtrace
    #[arg(long)]
    pub debug: bool,
}

/// Which build of a solution runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    /// Optimised, with no checks, as on the judge.
    Release,
    /// With overflow checks and debug assertions.
    Checked,
    /// With those checks, and with every line and every local for a debugger.
    Unoptimised,
}

impl Program {
    pub fn mode(&self) -> Mode {
        if self.debug { Mode::Checked } else { Mode::Release }
    }
}

/// What is judged, and under which limits.
#[derive(Args, Default)]
pub struct Subject {
    #[command(flatten)]
    pub program: Program,
    /// Judge this shell command instead of the solution
    #[arg(long, value_name = "CMD", conflicts_with = "debug")]
    pub cmd: Option<String>,
    /// The time limit [default: `time-limit-ms` in the metadata, or 2000]
    #[arg(long, value_name = "MS")]
    pub time_limit: Option<NonZeroU64>,
    /// The memory limit [default: `memory-limit-mb` in the metadata, or the judge's usual one]
    #[arg(long, value_name = "MB")]
    pub memory_limit: Option<NonZeroU64>,
}

#[derive(Args, Default)]
pub struct Test {
    #[command(flatten)]
    pub subject: Subject,
    /// The folder of cases [default: the problem's cases/]
    #[arg(long, value_name = "DIR")]
    pub cases: Option<PathBuf>,
    /// Run only this case, or this file as the input
    #[arg(long, value_name = "NAME-OR-FILE")]
    pub case: Option<String>,
    /// Show the full input, output and stderr of every case
    #[arg(short, long)]
    pub verbose: bool,
    /// Print only the failures and the summary
    #[arg(short, long, conflicts_with = "verbose")]
    pub quiet: bool,
    /// Run again whenever the solution, its libraries or its cases are saved
    #[arg(long, conflicts_with = "all")]
    pub watch: bool,
    /// Test every problem that PROBLEM matches, such as a whole contest. With no PROBLEM, unsolved ones may fail
    #[arg(long, conflicts_with_all = ["cases", "case", "cmd", "bin"])]
    pub all: bool,
    /// With --all, test only the problems that use this crate, such as your library
    #[arg(long, value_name = "CRATE", requires = "all")]
    pub using: Option<String>,
    /// Also write the file to submit, if every case passes
    #[arg(long, conflicts_with_all = ["case", "cmd", "all"])]
    pub bundle: bool,
    /// End when stdin closes, which it does however `--watch` ends
    #[arg(long, hide = true)]
    pub watched: bool,
}

#[derive(Args)]
pub struct Stress {
    #[command(flatten)]
    pub subject: Subject,
    /// The generator: a .py, .rs or .cpp file with any arguments, or a command. It gets a seed last [default: the
    /// problem's jury.rs if that generates, or else its gen.*]
    #[arg(long = "gen", value_name = "PROGRAM")]
    pub generator: Option<String>,
    /// The reference solution: a .py, .rs or .cpp file, or a command [default: the problem's jury.rs if that
    /// answers, or else its brute.*]
    #[arg(long = "ref", value_name = "PROGRAM")]
    pub reference: Option<String>,
    /// The seed of the inputs [default: a random seed]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// How many random inputs to try [default: 1000, or as many as two minutes allow]
    #[arg(long, value_name = "N")]
    pub runs: Option<NonZeroU64>,
    /// Save a failing input to this file, instead of as a case
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

#[derive(Args)]
pub struct Debug {
    #[command(flatten)]
    pub selection: Selection,
    /// The case, or a file to take as the input [default: the first case that fails, or else the first]
    #[arg(long, value_name = "NAME-OR-FILE")]
    pub case: Option<String>,
    /// The binary, in a package that has several
    #[arg(long, value_name = "NAME")]
    pub bin: Option<String>,
}

#[derive(Args)]
pub struct Build {
    #[command(flatten)]
    pub selection: Selection,
    /// Build only an unoptimised binary for an editor's debugger, and print its path
    #[arg(long)]
    pub debug: bool,
    /// With --debug, the binary, in a package that has several
    #[arg(long, value_name = "NAME", requires = "debug")]
    pub bin: Option<String>,
}

#[derive(Args)]
#[command(group = ArgGroup::new("subject").required(true).multiple(true).args(["source", "from", "name", "library"]))]
pub struct New {
    /// The crate's name, the problem's URL, or a solution FILE.rs. Nothing is downloaded
    #[arg(value_name = "NAME-URL-OR-FILE", conflicts_with = "from")]
    pub source: Option<String>,
    /// A JSON file with a problem from Competitive Companion
    #[arg(long, value_name = "PAYLOAD.json")]
    pub from: Option<PathBuf>,
    /// The crate's exact name [default: made from the URL, the title or the file's name]
    #[arg(long)]
    pub name: Option<String>,
    /// Make a personal library in libraries/ instead, which your problems can use
    #[arg(long, value_name = "NAME", conflicts_with_all = ["source", "from", "name"])]
    pub library: Option<String>,
    /// Open the solution in $VISUAL or $EDITOR
    #[arg(long, conflicts_with = "library")]
    pub edit: bool,
}

#[derive(Args)]
pub struct Listen {
    /// The port on this machine; 0 chooses a free port
    #[arg(long, default_value_t = COMPANION_PORT, value_name = "N")]
    pub port: u16,
    /// Open each solution in $VISUAL or $EDITOR; of a whole contest, only the first
    #[arg(long)]
    pub edit: bool,
}

#[derive(Args)]
pub struct Import {
    /// The folder to copy from; nothing in it is changed
    pub dir: PathBuf,
}

#[derive(Args)]
pub struct List {
    /// Show only the problems whose names or folders match this, such as abc350
    pub filter: Option<String>,
    /// Print only their names
    #[arg(long)]
    pub names: bool,
}

#[derive(Args)]
pub struct Archive {
    /// Take all that this name, contest or folder matches, also unsolved ones [default: the accepted problems]
    #[arg(id = "problem", value_name = "FILTER")]
    pub filter: Option<String>,
}

#[derive(Args)]
pub struct Add {
    #[command(flatten)]
    pub selection: Selection,
    /// The case's name [default: the first free added-N]
    #[arg(long)]
    pub name: Option<String>,
    /// The input, or - for stdin [default: stdin; a terminal asks for a paste]
    #[arg(long, value_name = "FILE")]
    pub input: Option<PathBuf>,
    /// The answer, or - for stdin
    #[arg(long, value_name = "FILE")]
    pub answer: Option<PathBuf>,
}

#[derive(Args)]
pub struct Set {
    /// The problem, if it is not the one in this folder or the one edited last, and then each setting. KEY= removes one
    #[arg(id = "problem", required = true, value_name = "KEY=VALUE")]
    pub words: Vec<String>,
}

/// An error in the command's arguments, which exits with 2.
#[derive(Debug)]
pub struct WrongCall(pub String);

impl fmt::Display for WrongCall {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for WrongCall {}
