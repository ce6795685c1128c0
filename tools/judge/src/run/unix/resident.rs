//! Supervisors that stay, since starting one takes longer than most programs run. Each ends when its stdin closes.
//!
//! A request is a line of JSON, and then words that each end in a NUL: the three files, the program's folder, the
//! scratch folder and the command. The reply is a line of JSON.

use super::supervisor::Supervisor;
use super::{Measured, Orders, Report, ending, own_binary, system};
use crate::create_anew;
use crate::run::{Conditions, Ending, Files};
use anyhow::{Context, Result, bail, ensure};
use fs_err::{self as fs, File};
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::ffi::OsStringExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf, absolute};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::{Mutex, PoisonError};

pub const FLAG: &str = "--keep-supervising-for-contest-judge";

static IDLE: Mutex<Vec<Resident>> = Mutex::new(Vec::new());

struct Resident {
    process: Child,
    requests: ChildStdin,
    replies: BufReader<ChildStdout>,
}

#[derive(Deserialize, Serialize)]
struct Header {
    orders: Orders,
    words: usize,
}

pub fn run_on_files(
    command: &[OsString],
    dir: Option<&Path>,
    files: Files,
    conditions: &Conditions,
    scratch: &Path,
) -> Result<Ending> {
    let mut words: Vec<OsString> = Vec::new();
    for path in [files.stdin, files.stdout, files.stderr, dir.unwrap_or(".".as_ref()), scratch] {
        words.push(absolute(path)?.into());
    }
    words.extend_from_slice(command);

    let mut request = serde_json::to_vec(&Header { orders: Orders::new(conditions), words: words.len() })?;
    request.push(b'\n');
    for word in &words {
        ensure!(!word.as_encoded_bytes().contains(&0), "{word:?} holds a NUL");
        request.extend(word.as_encoded_bytes());
        request.push(0);
    }

    let mut resident = Resident::take()?;
    let report = resident.ask(&request)?;
    IDLE.lock().unwrap_or_else(PoisonError::into_inner).push(resident);
    ending(report)
}

impl Resident {
    /// An idle one, or else a new one.
    fn take() -> Result<Self> {
        let idle = IDLE.lock().unwrap_or_else(PoisonError::into_inner).pop();
        if let Some(mut resident) = idle
            && resident.process.try_wait()?.is_none()
        {
            return Ok(resident);
        }
        let mut command = Command::new(own_binary()?);
        command.arg(FLAG).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut process = command.process_group(0).spawn()?;
        let requests = process.stdin.take().context("its supervisor has no stdin")?;
        let replies = BufReader::new(process.stdout.take().context("its supervisor has no stdout")?);
        Ok(Self { process, requests, replies })
    }

    fn ask(&mut self, request: &[u8]) -> Result<Report> {
        let mut reply = String::new();
        if self.requests.write_all(request).is_err() || self.replies.read_line(&mut reply)? == 0 {
            bail!("its supervisor ended with {}", self.process.wait()?);
        }
        serde_json::from_str(&reply).context("its supervisor's reply cannot be read")
    }
}

/// The supervisor's side.
pub fn serve() -> Result<()> {
    let supervisor = Supervisor::new()?;
    let mut requests = io::stdin().lock();
    let mut line = String::new();
    while !system::is_told_to_stop() && requests.read_line(&mut line)? > 0 {
        let Header { orders, words } = serde_json::from_str(&line)?;
        line.clear();
        let words = read_words(&mut requests, words)?;
        let [stdin, stdout, stderr, dir, scratch, command @ ..] = &words[..] else { bail!("the request is too short") };
        let files = Files { stdin: stdin.as_ref(), stdout: stdout.as_ref(), stderr: stderr.as_ref() };
        let report: Report = run(&supervisor, command, dir.as_ref(), files, &orders).map_err(|error| error.to_string());
        if orders.is_tool_gone() {
            return Ok(fs::remove_dir_all(PathBuf::from(scratch))?);
        }
        writeln!(io::stdout(), "{}", serde_json::to_string(&report)?)?;
    }
    Ok(())
}

fn read_words(requests: &mut impl BufRead, count: usize) -> Result<Vec<OsString>> {
    let mut words = Vec::new();
    for _ in 0..count {
        let mut word = Vec::new();
        requests.read_until(0, &mut word)?;
        ensure!(word.pop() == Some(0), "the request was cut short");
        words.push(OsString::from_vec(word));
    }
    Ok(words)
}

fn run(
    supervisor: &Supervisor,
    command: &[OsString],
    dir: &Path,
    files: Files,
    orders: &Orders,
) -> io::Result<Measured> {
    let streams = [File::open(files.stdin)?, create_anew(files.stdout)?, create_anew(files.stderr)?];
    std::env::set_current_dir(dir)?;
    supervisor.watch(command, streams.map(File::into_file), orders)
}
