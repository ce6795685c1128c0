//! Running the contenders in turn.

use crate::workloads::Task;
use anyhow::{Context, Result, anyhow, ensure};
use contest_judge::{Conditions, Limits, Streams, Usage};
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::process::Stdio;

/// The contender whose output is only as long as the answer.
pub const FLOOR: &str = "floor";

#[derive(Clone)]
pub struct Contender {
    pub name: String,
    pub command: Vec<OsString>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Sink {
    Null,
    File,
}

#[derive(Clone, Copy)]
enum Source {
    File,
    Pipe,
}

pub struct Row {
    pub name: String,
    /// Median processor time, from a file and from a pipe.
    pub milliseconds: [f64; 2],
    pub peak_bytes: u64,
}

pub fn race(task: &Task, contenders: &[Contender], runs: usize, sink: Sink, dir: &Path) -> Result<Vec<Row>> {
    fs::write(dir.join("input"), &task.input)?;
    let mut usages = vec![[Vec::new(), Vec::new()]; contenders.len()];
    for round in 0..=runs {
        for (contender, usages) in contenders.iter().zip(&mut usages) {
            let contender = &fresh_copy(contender, dir)?;
            // A new file is slow the first time that it runs.
            run(task, contender, Source::File, Sink::Null, dir)?;
            for source in [Source::File, Source::Pipe] {
                // The first round checks the output.
                let usage = run(task, contender, source, if round == 0 { Sink::File } else { sink }, dir)?;
                match round {
                    0 => check(task, contender, &fs::read_to_string(dir.join("output"))?)
                        .context(contender.name.clone())?,
                    _ => usages[source as usize].push(usage),
                }
            }
        }
    }
    let row = |(contender, usages): (&Contender, [Vec<Usage>; 2])| Row {
        name: contender.name.clone(),
        peak_bytes: usages.iter().flatten().filter_map(|usage| usage.memory).max().unwrap_or(0),
        milliseconds: usages.map(|usages| {
            let mut times: Vec<_> = usages.iter().map(|usage| usage.processor_time.unwrap_or(usage.time)).collect();
            times.sort();
            times[times.len() / 2].as_secs_f64() * 1000.0
        }),
    };
    Ok(contenders.iter().zip(usages).map(row).collect())
}

/// Where a binary lies in memory can change its time by half, run after run. So each round times a new copy.
fn fresh_copy(contender: &Contender, dir: &Path) -> Result<Contender> {
    let (mut contender, copy) = (contender.clone(), dir.join("copy"));
    if Path::new(&contender.command[0]).starts_with(dir) {
        fs::remove_file(&copy).ok();
        fs::copy(&contender.command[0], &copy)?;
        contender.command[0] = copy.into();
    }
    Ok(contender)
}

fn run(task: &Task, contender: &Contender, source: Source, sink: Sink, dir: &Path) -> Result<Usage> {
    let stdout = if sink == Sink::File { File::create(dir.join("output"))?.into() } else { Stdio::null() };
    let usage = std::thread::scope(|scope| {
        let stdin = match source {
            Source::File => File::open(dir.join("input"))?.into(),
            Source::Pipe => {
                let (reader, mut writer) = std::io::pipe()?;
                scope.spawn(move || writer.write_all(task.input.as_bytes()));
                reader.into()
            }
        };
        contest_judge::run(
            &contender.command,
            None,
            Streams { stdin, stdout, stderr: Stdio::inherit() },
            &Conditions::new(Limits::HELPER),
            dir,
        )
    })?
    .usage;
    ensure!(usage.status.success(), "{} ended with {}", contender.name, usage.status);
    Ok(usage)
}

fn check(task: &Task, contender: &Contender, output: &str) -> Result<()> {
    match task.checker {
        _ if contender.name == FLOOR => ensure!(output.len() == task.answer.len(), "the output has the wrong length"),
        Some(jury) => jury.check(&task.input, output, &task.answer).map_err(|reason| anyhow!(reason))?,
        None => ensure!(output.split_whitespace().eq(task.answer.split_whitespace()), "the output is wrong"),
    }
    Ok(())
}
