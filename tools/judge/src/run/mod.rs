//! Running one program under limits.

#[cfg(feature = "supervisor")]
mod clock;
#[cfg(any(windows, not(feature = "supervisor")))]
mod direct;
#[cfg_attr(not(feature = "supervisor"), path = "plain.rs")]
#[cfg_attr(all(feature = "supervisor", unix), path = "unix/mod.rs")]
#[cfg_attr(all(feature = "supervisor", windows), path = "windows/mod.rs")]
mod platform;

use anyhow::{Context, Result};
use contest_problem::Task;
use fs_err::File;
use std::ffi::{OsStr, OsString};
use std::fmt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

/// How far a program may pass the memory limit before it is stopped. A stack that is as large as the limit then
/// always gets to overflow, so its verdict does not depend on when we look.
const MEMORY_SLACK: u64 = 16 << 20;
/// How often a running program is looked at.
const POLL: Duration = Duration::from_millis(10);

/// What a program may use.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "supervisor", derive(serde::Deserialize, serde::Serialize))]
pub struct Limits {
    /// Processor time, with that of its children. Where that cannot be measured, it is wall-clock time.
    ///
    /// Besides, a program may wait for three times as long and two seconds more.
    pub time: Duration,
    /// Resident memory, in bytes. The stack may use all of it.
    pub memory: u64,
}

/// A kind of limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "supervisor", derive(serde::Deserialize, serde::Serialize))]
#[allow(missing_docs)]
pub enum Limit {
    Time,
    Memory,
    Output,
}

/// What a run used, and how it ended.
#[derive(Clone, Copy, Debug)]
pub struct Usage {
    /// Its exit status. A program that was stopped has that of a kill.
    pub status: ExitStatus,
    /// Its time, as [`Limits::time`] counts it.
    pub time: Duration,
    /// Its processor time, with its children's, where that can be measured.
    pub processor_time: Option<Duration>,
    /// Its peak resident memory in bytes, where that can be measured.
    pub memory: Option<u64>,
    /// The limit that it broke.
    pub exceeded: Option<Limit>,
}

/// A program's standard streams.
#[derive(Debug)]
#[allow(missing_docs)]
pub struct Streams {
    pub stdin: Stdio,
    pub stdout: Stdio,
    pub stderr: Stdio,
}

/// Files for a program's standard streams. The first is read, and the other two are created.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Files<'f> {
    pub stdin: &'f Path,
    pub stdout: &'f Path,
    pub stderr: &'f Path,
}

/// Everything that a program runs under.
#[derive(Clone)]
#[cfg_attr(feature = "supervisor", derive(serde::Deserialize, serde::Serialize))]
pub struct Conditions {
    /// Its time and its memory.
    pub limits: Limits,
    /// Its stack, in bytes.
    pub stack: u64,
    /// Whether a panic prints its backtrace.
    pub backtrace: bool,
    /// The most bytes that it may write to stdout.
    pub stdout_limit: u64,
    /// Whether it cannot start threads. Only Linux enforces this.
    pub forbids_threads: bool,
    /// Whether a request for memory fails beyond the limit, even if nothing is touched. Only Linux enforces this.
    pub limits_requests: bool,
    /// The file that counts toward the limit on output in place of stdout.
    pub(crate) output_file: Option<PathBuf>,
    #[cfg_attr(not(feature = "supervisor"), allow(dead_code))]
    pub(crate) dialogue: Option<DialogueSigns>,
}

/// What a program has used so far.
#[derive(Clone, Copy)]
struct Amounts {
    time: Duration,
    memory: u64,
    stdout: u64,
    stderr: u64,
}

/// How each side of a dialogue learns whether its waiting counts.
#[derive(Clone)]
#[cfg_attr(feature = "supervisor", derive(serde::Deserialize, serde::Serialize))]
#[cfg_attr(not(feature = "supervisor"), allow(dead_code, reason = "only a supervisor tells waiting from work"))]
pub(crate) struct DialogueSigns {
    /// It grows while either side works.
    pub heartbeat: PathBuf,
    /// It exists once the interactor has said something.
    pub interactor_spoke: PathBuf,
    /// It grows by a byte for each message that the tool passes on.
    pub relayed: PathBuf,
    /// The name of the tool's threads that do so.
    pub relay_name: String,
}

/// A [`Usage`], with the details that explain a verdict.
#[derive(Clone, Copy)]
pub struct Ending {
    /// What it used.
    pub usage: Usage,
    /// Whether it broke the time limit by waiting.
    pub waited_too_long: bool,
    /// The bytes of stack that it got, where we know that.
    pub stack: Option<u64>,
}

impl Streams {
    /// Reads from the first file, and creates the other two.
    pub fn of_files(stdin: &Path, stdout: &Path, stderr: &Path) -> Result<Self> {
        Ok(Self {
            stdin: File::open(stdin)?.into_file().into(),
            stdout: File::create(stdout)?.into_file().into(),
            stderr: File::create(stderr)?.into_file().into(),
        })
    }
}

impl Conditions {
    /// These limits, and no rule of any judge.
    pub fn new(limits: Limits) -> Self {
        Self {
            limits,
            stack: limits.stack(),
            backtrace: false,
            stdout_limit: Limits::OUTPUT,
            forbids_threads: false,
            limits_requests: false,
            output_file: None,
            dialogue: None,
        }
    }

    /// The size of the file that replaces stdout, or 0.
    fn output_file_size(&self) -> u64 {
        self.output_file.as_ref().and_then(|path| path.metadata().ok()).map_or(0, |file| file.len())
    }

    /// The first limit that a program has broken.
    fn broken_by(&self, used: Amounts) -> Option<Limit> {
        if used.stdout.max(self.output_file_size()) > self.stdout_limit || used.stderr > Limits::OUTPUT {
            Some(Limit::Output)
        } else if used.memory > self.limits.memory {
            Some(Limit::Memory)
        } else if used.time > self.limits.time {
            Some(Limit::Time)
        } else {
            None
        }
    }

    /// The limit for which a running program must be stopped.
    fn must_stop(&self, used: Amounts) -> Option<Limit> {
        self.broken_by(Amounts { memory: used.memory.saturating_sub(MEMORY_SLACK), ..used })
    }

    pub(crate) fn describe(&self, limit: Limit) -> String {
        let Limits { time, memory } = self.limits;
        match limit {
            Limit::Time => format!("over the time limit of {} ms", time.as_millis()),
            Limit::Memory => format!("over the memory limit of {} MiB", memory >> 20),
            Limit::Output => format!("over the output limit of {} MiB", self.stdout_limit as f64 / f64::from(1 << 20)),
        }
    }

    /// A command without the shell's settings for Rust's runtime, which a judge does not have.
    fn command(&self, program: &OsStr, dir: Option<&Path>, streams: Streams) -> Command {
        let mut command = Command::new(program);
        command.stdin(streams.stdin).stdout(streams.stdout).stderr(streams.stderr);
        command.env_remove("RUST_BACKTRACE").env_remove("RUST_LIB_BACKTRACE").env_remove("RUST_MIN_STACK");
        if self.backtrace {
            command.env("RUST_BACKTRACE", "1");
        }
        if let Some(dir) = dir {
            command.current_dir(dir);
        }
        command
    }
}

impl Limits {
    /// The most bytes that a program may write to one stream, unless its judge has a limit for stdout.
    pub const OUTPUT: u64 = 256 << 20;
    /// For checkers and generators, whose limits only stop an endless run.
    pub const HELPER: Self = Self { time: Duration::from_secs(30), memory: 4 << 30 };

    /// A problem's limits.
    pub fn of_task(task: &Task) -> Self {
        Self { time: task.time_limit, memory: task.memory_limit }
    }

    /// Judges let the stack grow to the memory limit. Threads reserve as much, so there is a maximum.
    pub fn stack(&self) -> u64 {
        self.memory.clamp(8 << 20, 1 << 30)
    }

    /// How long a program may wait, as in a sleep or for input.
    pub(crate) fn waiting(self) -> Duration {
        self.time.saturating_mul(3).saturating_add(Duration::from_secs(2))
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// Runs a program to its end or to a limit, and leaves none of its children running.
///
/// `scratch` is a temporary folder. It is removed if this process dies first, as on Ctrl-C.
pub fn run(
    command: &[OsString],
    dir: Option<&Path>,
    streams: Streams,
    conditions: &Conditions,
    scratch: &Path,
) -> Result<Ending> {
    let program = command.first().context("the command is empty")?;
    platform::run(command, dir, streams, conditions, scratch)
        .with_context(|| format!("cannot run `{}`", program.display()))
}

/// As [`run`], and several times as quick for a short program.
pub fn run_on_files(
    command: &[OsString],
    dir: Option<&Path>,
    files: Files,
    conditions: &Conditions,
    scratch: &Path,
) -> Result<Ending> {
    let program = command.first().context("the command is empty")?;
    platform::run_on_files(command, dir, files, conditions, scratch)
        .with_context(|| format!("cannot run `{}`", program.display()))
}

/// The program to run in place of one that we have built, so that it gets this many bytes of stack.
///
/// On Windows the size is written in the executable, so this makes a copy beside it. Elsewhere [`run`] sets the size.
pub fn with_stack(executable: &Path, bytes: u64) -> Result<PathBuf> {
    platform::with_stack(executable, bytes)
}

/// The command that gives a script to the system's shell. One more argument is `$1` there.
#[cfg(feature = "supervisor")]
pub fn shell_command(script: &str) -> Vec<OsString> {
    platform::shell_command(script)
}

/// Supervises programs and exits, if [`run`] started this process for that. Otherwise it does nothing.
pub fn supervise_if_asked() {
    platform::supervise_if_asked();
}
