//! An interactive run: the program and the interactor talk through us, so that a failure can show what they said.

use crate::helper::HelperCall;
use crate::run::{Conditions, DialogueSigns, Ending, run};
use crate::{Limit, Limits, Referee, Streams};
use anyhow::{Context, Result, anyhow};
use contest_problem::Ruling;
use fs_err::{self as fs, File};
use std::io::{PipeReader, PipeWriter, Read, Write, pipe};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, OnceLock};
use std::thread;
use std::time::Duration;

/// How many of the first lines are shown, and how many of the last.
const SHOWN: usize = 15;
const WIDTH: usize = 200;
/// How much longer than the program the interactor may run.
const GRACE: Duration = Duration::from_secs(5);

pub struct Talk {
    pub ending: Ending,
    /// Whether the interactor was still there when the program ended.
    pub program_ended_first: bool,
    /// Why the interactor rejects the program, unless the program had already failed by itself.
    pub objection: Option<String>,
    pub transcript: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Program,
    Interactor,
}

struct Record {
    /// The first and the last things said. Each entry is about one read.
    said: Mutex<Vec<(Side, Vec<u8>)>>,
    ended_first: OnceLock<Side>,
    /// The file to create when the interactor first speaks.
    interactor_spoke: PathBuf,
    /// The file that gets a byte for each message.
    relayed: File,
}

pub fn talk(
    referee: &Referee,
    conditions: Conditions,
    interactor: &HelperCall,
    stderr: File,
    scratch: &Path,
) -> Result<Talk> {
    let ((program_in, to_program), (from_program, program_out)) = (pipe()?, pipe()?);
    let ((interactor_in, to_interactor), (from_interactor, interactor_out)) = (pipe()?, pipe()?);
    let ours = Streams { stdin: program_in.into(), stdout: program_out.into(), stderr: stderr.into_file().into() };
    let theirs = Streams {
        stdin: interactor_in.into(),
        stdout: interactor_out.into(),
        stderr: File::create(&interactor.stderr)?.into_file().into(),
    };
    let their_limits = Limits { time: referee.limits.time.saturating_add(GRACE), ..Limits::HELPER };

    let signs = fresh_signs(scratch)?;
    let record = Record {
        said: Mutex::default(),
        ended_first: OnceLock::new(),
        interactor_spoke: signs.interactor_spoke.clone(),
        relayed: File::options().create(true).append(true).open(&signs.relayed)?,
    };
    let relay = || thread::Builder::new().name(signs.relay_name.clone());
    let our_conditions = Conditions { dialogue: Some(signs.clone()), ..conditions };
    let their_conditions = Conditions { dialogue: Some(signs.clone()), ..Conditions::new(their_limits) };

    let (ending, partner, flooded) = thread::scope(|scope| -> Result<_> {
        let flooded = relay().spawn_scoped(scope, || record.relay(Side::Program, from_program, to_interactor))?;
        relay().spawn_scoped(scope, || record.relay(Side::Interactor, from_interactor, to_program))?;
        let partner =
            scope.spawn(|| run(&interactor.command, Some(&referee.task.dir), theirs, &their_conditions, scratch));
        Ok((run(&referee.program, None, ours, &our_conditions, scratch), partner.join(), flooded.join()))
    })?;
    let partner = partner.map_err(|_| anyhow!("a thread panicked"))?.context("the interactor itself failed")?;
    let mut ending = ending?;
    if flooded.unwrap_or(false) {
        ending.usage.exceeded = Some(Limit::Output);
    }

    // Whichever side ends first leaves the other reading from a closed pipe, so only the first failure counts.
    let has_failed = ending.usage.exceeded.is_some() || !ending.usage.status.success();
    let program_ended_first = record.ended_first.get() == Some(&Side::Program);
    let mut objection = None;
    if !has_failed || !program_ended_first {
        let ruling = interactor.ruling(&partner.usage, referee.task);
        if let Ruling::Wrong(reason) = ruling.map_err(|error| anyhow!("{error}\ndialogue:\n{}", record.transcript()))? {
            objection = Some(reason);
        }
    }
    Ok(Talk { ending, program_ended_first, objection, transcript: record.transcript() })
}

/// An earlier case may have used this folder.
fn fresh_signs(scratch: &Path) -> Result<DialogueSigns> {
    static DIALOGUES: AtomicU32 = AtomicU32::new(0);
    let [heartbeat, interactor_spoke, relayed] =
        ["heartbeat", "interactor-spoke", "relayed"].map(|name| scratch.join(name));
    for file in [&heartbeat, &interactor_spoke, &relayed] {
        if file.exists() {
            fs::remove_file(file)?;
        }
    }
    // Linux keeps 15 bytes of a thread's name.
    let relay_name = format!("relay-{:x}", DIALOGUES.fetch_add(1, Ordering::Relaxed));
    Ok(DialogueSigns { heartbeat, interactor_spoke, relayed, relay_name })
}

impl Record {
    /// Passes on what one side says until it ends. Returns whether it said too much.
    fn relay(&self, side: Side, mut from: PipeReader, mut to: PipeWriter) -> bool {
        let (mut chunk, mut total) = (vec![0; 1 << 16], 0);
        while let Ok(len @ 1..) = from.read(&mut chunk) {
            if total == 0 && side == Side::Interactor {
                File::create(&self.interactor_spoke).ok();
            }
            total += len as u64;
            if total > Limits::OUTPUT {
                break;
            }
            self.note(side, &chunk[..len]);
            (&self.relayed).write_all(b".").ok();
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
