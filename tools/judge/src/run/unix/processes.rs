//! What a running program and its children are using.

#[cfg(target_os = "linux")]
use super::procfs;
use super::ps;
use crate::Limits;
pub use crate::run::clock::Activity;
use std::time::Duration;

/// Where the list of processes comes from.
#[derive(Clone, Copy)]
pub enum Source {
    #[cfg(target_os = "linux")]
    Procfs,
    /// The `ps` program, which every Unix has.
    Ps,
}

#[derive(Debug, PartialEq)]
pub struct Process {
    pub id: i32,
    pub parent: i32,
    pub group: i32,
    pub activity: Activity,
    pub time: Duration,
    pub memory: u64,
}

/// The sum over a program and its children, at one moment.
pub struct Sample {
    pub activity: Activity,
    pub time: Duration,
    pub memory: u64,
}

impl Source {
    pub fn choose() -> Self {
        // This variable lets the tests take the path of the other systems on Linux.
        #[cfg(target_os = "linux")]
        if std::env::var_os("CONTEST_JUDGE_PLAIN_UNIX").is_none() {
            return Self::Procfs;
        }
        Self::Ps
    }

    /// The time between samples. A sample reads every process, so a program with a long limit gets fewer.
    pub fn interval(self, limits: Limits) -> Duration {
        const LONGEST: Duration = Duration::from_millis(100);
        const SAMPLES_WITHIN_LIMIT: u32 = 200;
        let shortest = match self {
            #[cfg(target_os = "linux")]
            Self::Procfs => crate::run::POLL,
            Self::Ps => LONGEST,
        };
        (limits.time / SAMPLES_WITHIN_LIMIT).clamp(shortest, LONGEST)
    }

    /// Whether a thread of that name in that process wants a processor, where the system says.
    #[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
    pub fn activity_of_threads(self, process: u32, name: &str) -> Activity {
        #[cfg(target_os = "linux")]
        if let Self::Procfs = self
            && procfs::has_working_thread_named(process, name)
        {
            return Activity::Working;
        }
        Activity::Waiting
    }

    /// Makes orphans our children, where the system can.
    pub fn adopt_orphans(self) {
        #[cfg(target_os = "linux")]
        if let Self::Procfs = self {
            super::system::adopt_orphans();
        }
    }

    /// Our descendants, and the other members of the program's process group.
    pub fn family(self, program: i32) -> Vec<Process> {
        let mut others = match self {
            #[cfg(target_os = "linux")]
            Self::Procfs => procfs::list(),
            Self::Ps => ps::list(),
        };
        let (mut family, mut parents) = (Vec::new(), vec![std::process::id() as i32]);
        while let Some(parent) = parents.pop() {
            for child in others.extract_if(.., |process| process.parent == parent || process.group == program) {
                parents.push(child.id);
                family.push(child);
            }
        }
        family
    }

    /// Measures the program's family. The memory figure may be too low when it is below `peak` anyway.
    #[cfg_attr(not(target_os = "linux"), allow(unused_variables, unused_mut))]
    pub fn sample(self, program: i32, peak: u64) -> Sample {
        let family = self.family(program);
        let mut is_working = family.iter().any(|process| process.activity == Activity::Working);
        // A plain sum would count the pages that forked children share once for each child.
        let mut memory = family.iter().map(|process| process.memory).max().unwrap_or(0);
        #[cfg(target_os = "linux")]
        if let Self::Procfs = self {
            is_working = is_working || family.iter().any(procfs::has_working_thread);
            if family.len() > 1 && family.iter().map(|process| process.memory).sum::<u64>() > peak {
                memory = memory.max(procfs::proportional_memory(&family));
            }
        }
        let activity = if is_working { Activity::Working } else { Activity::Waiting };
        Sample { activity, time: family.iter().map(|process| process.time).sum(), memory }
    }
}

impl Activity {
    /// Reads a state as `ps` and `/proc` write it. Waiting for the disk is `D`, or `U` on macOS.
    pub fn from_state(state: &str) -> Self {
        if state.starts_with(['R', 'D', 'U']) { Self::Working } else { Self::Waiting }
    }
}
