//! The benchmark. Every figure is a ratio within one run, with the contenders interleaved.

mod measure;
mod report;
mod waits;
mod workloads;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use measure::{Contender, Sink};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use workloads::{Kind, Workload};

/// Measure shared-io and the solutions against their peers.
#[derive(Parser)]
#[command(after_help = "Example:\n  just bench 19639 --against '19639=python3 greedy.py'")]
struct Options {
    /// Run only the workloads whose names hold this
    #[arg(default_value = "")]
    filter: String,
    /// Timed runs of each contender, from a file and again from a pipe
    #[arg(long, default_value_t = 31, value_parser = clap::value_parser!(u16).range(1..))]
    runs: u16,
    /// Add an outside command to the workload of that name
    #[arg(long, value_name = "WORKLOAD=COMMAND")]
    against: Vec<String>,
    /// Where the timed runs write. A separate run of each is always checked
    #[arg(long, value_enum, default_value_t = Sink::Null)]
    sink: Sink,
    /// The compiler for the contenders. proconio is left out then, since it needs a recent one
    #[arg(long, value_name = "PATH")]
    rustc: Option<PathBuf>,
    /// Draw the IO workloads into this SVG file
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
}

fn main() -> Result<()> {
    contest_judge::supervise_if_asked();
    let options = Options::parse();
    let chosen: Vec<&Workload> =
        workloads::ALL.iter().filter(|workload| workload.name.contains(&options.filter)).collect();
    let waits: Vec<&waits::Wait> = waits::ALL.iter().filter(|wait| wait.name.contains(&options.filter)).collect();
    let names: Vec<&str> = workloads::ALL.iter().map(|workload| workload.name).collect();
    if chosen.is_empty() {
        let all = [names, waits::ALL.iter().map(|wait| wait.name).collect()].concat();
        ensure!(!waits.is_empty(), "no workload matches `{}`; they are {}", options.filter, all.join(", "));
        return waits::measure(&waits, options.runs.into());
    }
    let mut outsiders = Vec::new();
    for setting in &options.against {
        let parts = setting.split_once('=').filter(|(name, _)| names.contains(name));
        let (name, command) =
            parts.with_context(|| format!("--against takes WORKLOAD=COMMAND, with one of {}", names.join(", ")))?;
        let words = shlex::split(command).with_context(|| format!("check the quotes in `{command}`"))?;
        outsiders
            .push((name, Contender { name: command.into(), command: words.into_iter().map(OsString::from).collect() }));
    }

    let scratch = tempfile::tempdir()?;
    let mut results = Vec::new();
    println!("{}", report::HEADING);
    for workload in chosen {
        let task = (workload.make)();
        let program = |name: &str, target: &str, arguments: &[&str]| -> Result<Contender> {
            let binary = build(target, options.rustc.as_deref().unwrap_or("rustc".as_ref()), scratch.path())?.into();
            let command = std::iter::once(binary).chain(arguments.iter().map(OsString::from)).collect();
            Ok(Contender { name: name.into(), command })
        };
        let floor = program(measure::FLOOR, "floor", &[&task.answer.len().to_string()])?;
        let mut contenders = match workload.kind {
            Kind::Io(mode) | Kind::Text(mode) => vec![
                program("ours", "ours", &[mode])?,
                floor,
                program(report::SMALL, "ours", &[mode, "small"])?,
                program("std idiom", "idiom", &[mode])?,
            ],
            Kind::Problem(number) => vec![program("ours", number, &[])?, floor],
        };
        if let Kind::Io(mode) = workload.kind
            && options.rustc.is_none()
        {
            contenders.push(program("proconio", "with-proconio", &[mode])?);
        }
        contenders
            .extend(outsiders.iter().filter(|(name, _)| *name == workload.name).map(|(_, outsider)| outsider.clone()));
        let rows = measure::race(&task, &contenders, options.runs.into(), options.sink, scratch.path())
            .context(workload.name)?;
        print!("{}", report::table(workload.name, &rows));
        results.push((workload, rows));
    }
    print!("{}", report::growth(&results));
    if let Some(path) = options.chart {
        std::fs::write(&path, report::chart(&results)).with_context(|| format!("cannot write {}", path.display()))?;
    }
    if !waits.is_empty() {
        println!();
        waits::measure(&waits, options.runs.into())?;
    }
    Ok(())
}

/// Bundles a problem or a contender, and compiles it as a judge would.
fn build(target: &str, rustc: &Path, dir: &Path) -> Result<PathBuf> {
    let binary = dir.join(format!("program-{target}"));
    if !binary.exists() {
        let (here, source) = (Path::new(env!("CARGO_MANIFEST_DIR")), binary.with_extension("rs"));
        let contender = ["contenders", "--manifest-path", "tools/bench/Cargo.toml", "--bin", target];
        let mut bundle = Command::new(env!("CARGO"));
        bundle.current_dir(here.join("../..")).args(["--quiet", "contest", "bundle", "--no-cases", "-o"]).arg(&source);
        bundle.args(if target.starts_with(char::is_numeric) { &contender[4..] } else { &contender });
        for command in [&mut bundle, Command::new(rustc).args(["-O", "--edition=2021", "-o"]).args([&binary, &source])]
        {
            let output = command.output()?;
            ensure!(output.status.success(), "cannot build {target}:\n{}", String::from_utf8_lossy(&output.stderr));
        }
    }
    Ok(binary)
}
