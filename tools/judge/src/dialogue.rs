//! An interactive run: the program and the interactor talk through us, so that a failure can show what they said.

use crate::{Judge, Limit, Limits, Streams, Usage, run, testlib_ruling};
use anyhow::{Context, Result, anyhow};
use contest_problem::Ruling;
use std::ffi::OsString;
use std::fs::File;
use std::io::{PipeReader, PipeWriter, Read, Write, pipe};
use std::path::Path;
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

/// How many of the first lines are shown, and how many of the last.
const SHOWN: usize = 15;
const WIDTH: usize = 200;
/// How much longer than the program the interactor may run.
const GRACE: Duration = Duration::from_secs(5);

pub struct Talk {
    pub usage: Usage,
    /// Why the interactor rejects the program, unless the program had already failed by itself.
    pub objection: Option<String>,
    pub transcript: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Program,
    Interactor,
}

#[derive(Default)]
struct Record {
    /// The first and the last things said. Each entry is about one read.
    said: Mutex<Vec<(Side, Vec<u8>)>>,
    ended_first: OnceLock<Side>,
}

pub fn talk(judge: &Judge, interactor: &[OsString], stderr: File, scratch: &Path) -> Result<Talk> {
    let remarks = scratch.join("remarks");
    let ((program_in, to_program), (from_program, program_out)) = (pipe()?, pipe()?);
    let ((interactor_in, to_interactor), (from_interactor, interactor_out)) = (pipe()?, pipe()?);
    let ours = Streams { stdin: program_in.into(), stdout: program_out.into(), stderr: stderr.into() };
    let theirs =
        Streams { stdin: interactor_in.into(), stdout: interactor_out.into(), stderr: File::create(&remarks)?.into() };
    let their_limits = Limits { time: judge.limits.time.saturating_add(GRACE), ..Limits::HELPER };

    let record = Record::default();
    let (usage, partner, flooded) = std::thread::scope(|scope| {
        let partner = scope.spawn(|| run(interactor, Some(&judge.problem.dir), theirs, their_limits, scratch));
        let flooded = scope.spawn(|| record.relay(Side::Program, from_program, to_interactor));
        scope.spawn(|| record.relay(Side::Interactor, from_interactor, to_program));
        (run(&judge.program, None, ours, judge.limits, scratch), partner.join(), flooded.join())
    });
    let partner = partner.map_err(|_| anyhow!("a thread panicked"))?.context("the interactor itself failed")?;
    let mut usage = usage?;
    if flooded.unwrap_or(false) {
        usage.exceeded = Some(Limit::Output);
    }

    // Whichever side ends first leaves the other reading from a closed pipe, so only the first failure counts.
    let has_failed = usage.exceeded.is_some() || !usage.status.success();
    let mut objection = None;
    if !has_failed || record.ended_first.get() == Some(&Side::Interactor) {
        let ruling = testlib_ruling("interactor", &partner, &remarks);
        if let Ruling::Wrong(reason) = ruling.map_err(|error| anyhow!("{error}\ndialogue:\n{}", record.transcript()))? {
            objection = Some(reason);
        }
    }
    Ok(Talk { usage, objection, transcript: record.transcript() })
}

impl Record {
    /// Passes on what one side says until it ends. Returns whether it said too much.
    fn relay(&self, side: Side, mut from: PipeReader, mut to: PipeWriter) -> bool {
        let (mut chunk, mut total) = (vec![0; 1 << 16], 0);
        while let Ok(len @ 1..) = from.read(&mut chunk) {
            total += len as u64;
            if total > Limits::OUTPUT {
                break;
            }
            self.note(side, &chunk[..len]);
            // If the listener has gone, we go on reading, so that the speaker is not killed for it.
            to.write_all(&chunk[..len]).ok();
        }
        self.ended_first.get_or_init(|| side);
        total > Limits::OUTPUT
    }

    fn note(&self, side: Side, bytes: &[u8]) {
        let Ok(mut said) = self.said.lock() else { return };
        // Two spare entries make `transcript` mark the gap.
        if said.len() > 2 * SHOWN + 1 {
            said.remove(SHOWN);
        }
        match said.last_mut().filter(|(speaker, text)| *speaker == side && !text.ends_with(b"\n") && text.len() < WIDTH)
        {
            Some((_, unfinished)) => unfinished.extend(bytes),
            None => said.push((side, bytes.into())),
        }
    }

    fn transcript(&self) -> String {
        let mut lines = Vec::new();
        for (side, text) in self.said.lock().iter().flat_map(|said| said.iter()) {
            let speaker = if *side == Side::Program { "program:   " } else { "interactor:" };
            let show = |line: &str| format!("{speaker} {:.WIDTH$}", line.replace(char::is_control, " "));
            lines.extend(String::from_utf8_lossy(text).lines().map(show));
        }
        if lines.len() > 2 * SHOWN {
            lines.splice(SHOWN..lines.len() - SHOWN, ["...".into()]);
        }
        lines.join("\n")
    }
}
