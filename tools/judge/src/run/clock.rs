//! How long a program has waited. Time in which it wants a processor does not count. In a dialogue, neither does the
//! time that its partner takes, or the tool between them.

use super::DialogueSigns;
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
    dialogue: Option<&'a DialogueSigns>,
    /// The length of the heartbeat file when we last looked.
    heartbeats: u64,
    /// How many messages the tool had passed on then.
    messages: u64,
    /// How much more waiting is allowed while the interactor has said nothing.
    startup_left: Duration,
    waited: Duration,
}

impl<'a> WaitingClock<'a> {
    /// How long an interactor may sleep before its first word. There must be an end, since it may be waiting for
    /// the program to speak first.
    const STARTUP: Duration = Duration::from_secs(10);
    /// What passing on one message may take. In a quick dialogue both sides are asleep whenever they are looked at.
    const RELAY: Duration = Duration::from_millis(1);

    pub fn new(dialogue: Option<&'a DialogueSigns>) -> Self {
        Self { dialogue, heartbeats: 0, messages: 0, startup_left: Self::STARTUP, waited: Duration::ZERO }
    }

    pub fn waited(&self) -> Duration {
        self.waited
    }

    /// Accounts for the time since the last sample.
    pub fn advance(&mut self, elapsed: Duration, own: Activity) {
        let elapsed = elapsed.saturating_sub(Self::RELAY.saturating_mul(self.new_messages()));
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

    fn new_messages(&mut self) -> u32 {
        let Some(signs) = self.dialogue else { return 0 };
        let before = self.messages;
        self.messages = signs.relayed.metadata().map_or(before, |file| file.len());
        self.messages.saturating_sub(before).try_into().unwrap_or(u32::MAX)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_message_excuses_a_millisecond_of_its_own_interval() {
        let dir = tempfile::tempdir().unwrap();
        let [heartbeat, interactor_spoke, relayed] = ["a", "b", "c"].map(|name| dir.path().join(name));
        File::create(&interactor_spoke).unwrap();
        let signs = DialogueSigns { heartbeat, interactor_spoke, relayed, relay_name: String::new() };
        let mut clock = WaitingClock::new(Some(&signs));
        for (messages_so_far, waited) in [(500, 0), (503, 7), (503, 17)] {
            std::fs::write(&signs.relayed, vec![0; messages_so_far]).unwrap();
            clock.advance(Duration::from_millis(10), Activity::Waiting);
            assert_eq!(clock.waited(), Duration::from_millis(waited));
        }
    }
}
