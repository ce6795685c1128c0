//! How long a program has waited. Time in which it or its partner in a dialogue wants a processor does not count.

use super::DialogueFiles;
use std::fs::File;
use std::io::Write;
use std::time::Duration;

/// Whether a process wants a processor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Activity {
    /// It runs, or would run if a processor or the disk were free.
    Working,
    Waiting,
}

pub struct WaitingClock<'a> {
    dialogue: Option<&'a DialogueFiles>,
    /// The length of the heartbeat file when we last looked.
    heartbeats: u64,
    /// How much more waiting is allowed while the interactor has said nothing.
    startup_left: Duration,
    waited: Duration,
}

impl<'a> WaitingClock<'a> {
    /// How long an interactor may sleep before its first word. There must be an end, since it may be waiting for
    /// the program to speak first.
    const STARTUP: Duration = Duration::from_secs(10);

    pub fn new(dialogue: Option<&'a DialogueFiles>) -> Self {
        Self { dialogue, heartbeats: 0, startup_left: Self::STARTUP, waited: Duration::ZERO }
    }

    pub fn waited(&self) -> Duration {
        self.waited
    }

    /// Accounts for the time since the last sample.
    pub fn advance(&mut self, elapsed: Duration, own: Activity) {
        if self.share(own) == Activity::Working {
            return;
        }
        let is_starting = self.dialogue.is_some_and(|files| !files.interactor_spoke.exists());
        if is_starting && !self.startup_left.is_zero() {
            self.startup_left = self.startup_left.saturating_sub(elapsed);
        } else {
            self.waited += elapsed;
        }
    }

    /// Tells the partner of our activity, and returns that of both sides together.
    fn share(&mut self, own: Activity) -> Activity {
        let Some(files) = self.dialogue else { return own };
        let Ok(mut file) = File::options().create(true).append(true).open(&files.heartbeat) else { return own };
        if own == Activity::Working {
            file.write_all(b".").ok();
        }
        let before = std::mem::replace(&mut self.heartbeats, file.metadata().map_or(0, |file| file.len()));
        if self.heartbeats > before { Activity::Working } else { own }
    }
}
