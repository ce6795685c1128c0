//! What a contestant waits for, by the clock, against the plainest way to do the same.

use anyhow::{Result, ensure};
use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

const SOLUTION: &str = include_str!("../round/solution.rs");
const GENERATOR: &str = include_str!("../round/generator.rs");
const REFERENCE: &str = include_str!("../round/reference.rs");
const JURY: &str = include_str!("../round/jury.rs");
const STRESS_RUNS: &str = "1000";
const ARCHIVED_PROBLEMS: usize = 2000;
const PROBLEMS_PER_CONTEST: usize = 8;
/// Each round takes seconds, so fewer do than for a program.
const MOST_ROUNDS: usize = 7;

pub struct Wait {
    pub name: &'static str,
    /// What it is compared with.
    baseline: &'static str,
    /// Gives our time and the baseline's, in seconds. It gets the number of the round.
    round: fn(&Workspace, usize) -> Result<[f64; 2]>,
}

pub const ALL: &[Wait] = &[
    Wait { name: "wait-bundle", baseline: "`rustc -O`", round: |at, round| at.bundle("codeforces", &[], round) },
    Wait { name: "wait-bundle-atcoder", baseline: "`rustc -O`", round: |at, round| at.bundle("atcoder", &[], round) },
    Wait {
        name: "wait-bundle-ready",
        baseline: "`rustc -O`",
        round: |at, round| at.bundle("codeforces", &["--bundle"], round),
    },
    Wait {
        name: "wait-stress",
        baseline: "a shell loop",
        round: |at, _| at.stress(&["--gen", "generator.rs", "--ref", "reference.rs"]),
    },
    Wait { name: "wait-stress-jury", baseline: "a shell loop", round: |at, _| at.stress(&[]) },
    Wait { name: "wait-compare", baseline: "the installed tool", round: |at, _| at.compare() },
    Wait { name: "wait-archive-test", baseline: "no archive", round: |at, round| at.beside_archive("test", round) },
    Wait { name: "wait-archive-bundle", baseline: "no archive", round: |at, round| at.beside_archive("bundle", round) },
];

/// A workspace from `contest init`. It stays in the target folder, so that its libraries are built once.
struct Workspace {
    dir: PathBuf,
    installed: PathBuf,
    /// The tool as `cargo contest` builds it.
    unoptimised: PathBuf,
}

/// Prints the medians. The first round builds what the later ones reuse, and is not counted.
pub fn measure(waits: &[&Wait], rounds: usize) -> Result<()> {
    let workspace = Workspace::prepare()?;
    println!("| wait | ours, ms | baseline | its time, ms | ours ÷ baseline |\n| --- | ---: | --- | ---: | ---: |");
    for wait in waits {
        (wait.round)(&workspace, 0)?;
        let mut times = Vec::new();
        for round in 1..=rounds.min(MOST_ROUNDS) {
            times.push((wait.round)(&workspace, round)?);
        }
        let [ours, theirs] = [0, 1].map(|side| median(times.iter().map(|pair| pair[side] * 1000.0).collect()));
        println!("| {} | {ours:.0} | {} | {theirs:.0} | {:.2} |", wait.name, wait.baseline, ours / theirs);
    }
    Ok(())
}

impl Workspace {
    fn prepare() -> Result<Self> {
        let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").canonicalize()?;
        let target = checkout.join("target");
        let build = |profile: &str| -> Result<PathBuf> {
            let mut cargo = Command::new(env!("CARGO"));
            cargo.args(["build", "--package", "contest", "--profile", profile, "--target-dir"]).arg(&target);
            seconds(cargo.current_dir(&checkout))?;
            Ok(target.join(profile).join(format!("contest{EXE_SUFFIX}")))
        };
        let workspace =
            Self { dir: target.join("bench-round"), installed: build("release")?, unoptimised: build("contest-tool")? };
        fs::create_dir_all(&workspace.dir)?;
        workspace.contest(&["init"])?;
        Ok(workspace)
    }

    /// Makes the problem if it is not there, and gives it a solution that no earlier round had.
    fn edit(&self, name: &str, judge: &str, round: usize) -> Result<PathBuf> {
        let dir = self.dir.join("crates").join(name);
        if !dir.exists() {
            self.contest(&["new", name])?;
        }
        self.contest(&["set", name, &format!("judge={judge}")])?;
        fs::write(dir.join("cases/1.in"), "5\n3 1 3 2 1\n")?;
        fs::write(dir.join("cases/1.out"), "1 2 3\n")?;
        let edit = format!("// Round {round} of {} at {:?}.\n", std::process::id(), Instant::now());
        fs::write(dir.join("src/main.rs"), edit + SOLUTION)?;
        Ok(dir)
    }

    /// Times `bundle` after an edit and a `test` with these options.
    fn bundle(&self, judge: &str, test_options: &[&str], round: usize) -> Result<[f64; 2]> {
        let name = format!("for-{judge}");
        self.edit(&name, judge, round)?;
        self.contest(&[&["test", &name], test_options].concat())?;
        let ours = self.contest(&["bundle", &name, "-o", "Main.rs"])?;
        Ok([ours, self.rustc("Main.rs")?])
    }

    /// The shell loop runs the same solution, generator and reference, which are compiled beforehand.
    fn stress(&self, options: &[&str]) -> Result<[f64; 2]> {
        if !self.dir.join("crates/stressed").exists() {
            let dir = self.edit("stressed", "codeforces", 0)?;
            fs::write(dir.join("jury.rs"), JURY)?;
            for (file, source) in [("generator.rs", GENERATOR), ("reference.rs", REFERENCE)] {
                fs::write(self.dir.join(file), source)?;
                self.rustc(file)?;
            }
            self.contest(&["bundle", "stressed", "-o", "solution.rs"])?;
            self.rustc("solution.rs")?;
        }
        let ours = self.contest(&[&["stress", "stressed", "--seed", "1", "--runs", STRESS_RUNS], options].concat())?;
        let script = format!(
            "for seed in $(seq {STRESS_RUNS}); do ./generator $seed > in && ./solution < in > out && \
             ./reference < in > answer && cmp -s out answer || exit; done"
        );
        Ok([ours, seconds(Command::new("sh").args(["-c", &script]).current_dir(&self.dir))?])
    }

    /// Both tools judge 20 MB that differ from the answer only in spacing.
    fn compare(&self) -> Result<[f64; 2]> {
        let cases = self.dir.join("target/large-case");
        fs::create_dir_all(&cases)?;
        let numbers: Vec<String> = (0..2_500_000).map(|index| (1_000_000 + index).to_string()).collect();
        fs::write(cases.join("1.in"), numbers.join(" "))?;
        fs::write(cases.join("1.out"), numbers.join("\n"))?;
        let dir = self.edit("for-codeforces", "codeforces", 0)?;
        let test = |tool: &Path| {
            seconds(Command::new(tool).args(["test", "--cmd", "cat", "--cases"]).arg(&cases).current_dir(&dir))
        };
        Ok([test(&self.unoptimised)?, test(&self.installed)?])
    }

    /// Times a command after an edit, with the archive in place and without it. Each goes first in every other round.
    fn beside_archive(&self, command: &str, round: usize) -> Result<[f64; 2]> {
        let (archive, parked) = (self.dir.join("archive"), self.dir.join("parked-archive"));
        if !parked.exists() {
            if !archive.exists() {
                self.fill_archive()?;
            }
            fs::rename(&archive, &parked)?;
        }
        let after_edit = || {
            self.edit("for-codeforces", "codeforces", round)?;
            // A part of a name costs more than the whole, since archived problems could match it too.
            self.contest(&[command, "codeforces"])
        };
        let with_archive = || -> Result<f64> {
            fs::rename(&parked, &archive)?;
            let time = after_edit();
            fs::rename(&archive, &parked)?;
            time
        };
        if round.is_multiple_of(2) {
            return Ok([with_archive()?, after_edit()?]);
        }
        let without = after_edit()?;
        Ok([with_archive()?, without])
    }

    /// Copies one problem from `contest new` many times, with a folder for each contest, and archives them all.
    fn fill_archive(&self) -> Result<()> {
        let original = self.edit("past-original", "codeforces", 0)?;
        for number in 1..ARCHIVED_PROBLEMS {
            let contest = format!("past-{}", number / PROBLEMS_PER_CONTEST);
            let name = format!("{contest}-problem-{number}");
            copy_problem(&original, &self.dir.join("crates").join(contest).join(&name), &name)?;
        }
        self.contest(&["archive", "past"]).map(drop)
    }

    fn contest(&self, arguments: &[&str]) -> Result<f64> {
        seconds(Command::new(&self.installed).args(arguments).current_dir(&self.dir).env_remove("CARGO_TARGET_DIR"))
    }

    fn rustc(&self, file: &str) -> Result<f64> {
        seconds(Command::new("rustc").args(["-O", "--edition=2024", file]).current_dir(&self.dir))
    }
}

/// Copies the files of `past-original`, with another name in them.
fn copy_problem(from: &Path, to: &Path, name: &str) -> Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (source, copy) = (entry.path(), to.join(entry.file_name()));
        if source.is_dir() {
            copy_problem(&source, &copy, name)?;
        } else {
            fs::write(copy, fs::read_to_string(source)?.replace("past-original", name))?;
        }
    }
    Ok(())
}

fn seconds(command: &mut Command) -> Result<f64> {
    let started = Instant::now();
    let output = command.output()?;
    let said = [output.stdout, output.stderr].concat();
    ensure!(output.status.success(), "{command:?} failed:\n{}", String::from_utf8_lossy(&said));
    Ok(started.elapsed().as_secs_f64())
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
