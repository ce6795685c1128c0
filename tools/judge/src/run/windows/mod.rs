//! Limits on Windows. Each run is a Job Object, which counts the time of all its processes and ends them together.

#[allow(unsafe_code)]
mod job;
mod shell;
mod stack;

pub use super::direct::{run, run_on_files};
pub use shell::shell_command;
pub use stack::with_stack;

use super::clock::{Activity, WaitingClock};
use super::{Amounts, Conditions, Ending, Limit, Limits, POLL, Streams, Usage};
use anyhow::Result;
use job::Job;
use std::ffi::OsString;
use std::path::Path;
use std::time::{Duration, Instant};

/// A program that has used no processor time for this long is waiting. Windows counts in ticks of about 16 ms, and a busy
/// machine can skip a program for several of those.
const IDLE: Duration = Duration::from_millis(250);

pub fn supervise_if_asked() {}

/// `outputs` are the files of its stdout and its stderr.
pub fn watch(
    command: &[OsString],
    dir: Option<&Path>,
    streams: Streams,
    conditions: &Conditions,
    outputs: [&Path; 2],
) -> Result<Ending> {
    let mut program = conditions.command(&command[0], dir, streams);
    shell::add_arguments(&mut program, command);
    let mut job = Job::start(program)?;
    let limits = conditions.limits;
    let mut meter = Meter::new(conditions);
    let mut exceeded = None;
    // A short run is looked at more often, since Wine forgets the memory of a process that has ended.
    while exceeded.is_none() && !job.ends_within(POLL.min(meter.started.elapsed() / 4)) {
        meter.read(&job);
        exceeded = conditions.must_stop(meter.amounts(outputs));
        if exceeded.is_none() && meter.has_waited_too_long(limits) {
            exceeded = Some(Limit::Time);
        }
    }
    meter.read(&job);
    let status = job.finish()?;

    let exceeded = exceeded.or(conditions.broken_by(meter.amounts(outputs)));
    let memory = if meter.memory == 0 { None } else { Some(meter.memory) };
    let usage = Usage { status, time: meter.time, processor_time: meter.processor_time, memory, exceeded };
    Ok(Ending { usage, waited_too_long: meter.has_waited_too_long(limits), stack: stack::of(command[0].as_ref()) })
}

/// What a job has used so far.
struct Meter<'c> {
    started: Instant,
    last_reading: Instant,
    last_work: Instant,
    processor_time: Option<Duration>,
    /// The processor time, or else the time by the clock.
    time: Duration,
    memory: u64,
    clock: WaitingClock<'c>,
}

impl<'c> Meter<'c> {
    fn new(conditions: &'c Conditions) -> Self {
        let now = Instant::now();
        Self {
            started: now,
            last_reading: now,
            last_work: now,
            processor_time: None,
            time: Duration::ZERO,
            memory: 0,
            clock: WaitingClock::new(conditions.dialogue.as_ref()),
        }
    }

    fn read(&mut self, job: &Job) {
        let now = Instant::now();
        self.processor_time = job.processor_time();
        let time = self.processor_time.unwrap_or(now - self.started);
        if time > self.time {
            self.last_work = now;
        }
        self.time = time;
        self.memory = self.memory.max(job.memory());
        let activity = if now - self.last_work < IDLE { Activity::Working } else { Activity::Waiting };
        self.clock.advance(now - self.last_reading, activity);
        self.last_reading = now;
    }

    fn amounts(&self, outputs: [&Path; 2]) -> Amounts {
        let [stdout, stderr] = outputs.map(|path| path.metadata().map_or(0, |file| file.len()));
        Amounts { time: self.time, memory: self.memory, stdout, stderr }
    }

    fn has_waited_too_long(&self, limits: Limits) -> bool {
        self.clock.waited() > limits.waiting()
    }
}
