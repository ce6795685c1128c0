//! The supervisor's work: start the program, watch it, and stop all that is left of it.

use super::processes::Source;
use super::system::{self, Blocking, Reaped};
use super::{Measured, Orders};
use crate::Limit;
use crate::run::clock::WaitingClock;
use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::os::unix::process::{CommandExt, parent_id};
use std::process::Command;
use std::time::{Duration, Instant};

pub fn supervise(command: &[OsString], orders: &Orders) -> io::Result<Measured> {
    let (conditions, source) = (&orders.conditions, Source::choose());
    let limits = conditions.limits;
    let stopping_limits = limits.with_memory_slack();
    let mut measured = Measured { stack: system::available_stack(conditions.stack), ..Measured::default() };
    system::catch_signals();
    source.adopt_orphans();

    let mut program = Command::new(&command[0]);
    program.args(&command[1..]).process_group(0);
    system::confine(&mut program, measured.stack);
    let program = program.spawn()?.id() as i32;

    let mut clock = WaitingClock::new(conditions.dialogue.as_ref());
    let (mut last_look, mut time_seen) = (Instant::now(), Duration::ZERO);
    while parent_id() == orders.tool && !system::is_told_to_stop() && measured.exceeded.is_none() {
        match measured.collect(program, Blocking::No) {
            Reaped::Child(child) if child.id == program => break,
            Reaped::NoChildren => break,
            Reaped::Child(_) => {}
            Reaped::StillRunning => system::sleep_until_signal(crate::run::POLL),
        }
        if last_look.elapsed() >= source.interval() {
            let sample = source.sample(program, measured.memory);
            clock.advance(last_look.elapsed(), sample.activity);
            last_look = Instant::now();
            time_seen = measured.time + sample.time;
            measured.memory = measured.memory.max(sample.memory);
            measured.waited_too_long = clock.waited() > limits.waiting();
            measured.exceeded = stopping_limits.broken_by(time_seen, measured.memory, largest_output());
            measured.exceeded = measured.exceeded.or(measured.waited_too_long.then_some(Limit::Time));
        }
    }

    system::kill_group(program);
    while !matches!(measured.collect(program, Blocking::No), Reaped::NoChildren) {
        for process in source.family(program) {
            system::kill(process.id);
        }
        measured.collect(program, Blocking::Yes);
    }
    // A child that we could not adopt is only known from the samples.
    measured.time = measured.time.max(time_seen);
    measured.exceeded = measured.exceeded.or(limits.broken_by(measured.time, measured.memory, largest_output()));
    Ok(measured)
}

impl Measured {
    /// Collects one child that has ended, and adds what it used.
    fn collect(&mut self, program: i32, blocking: Blocking) -> Reaped {
        let reaped = system::reap(blocking);
        if let Reaped::Child(child) = &reaped {
            self.time += child.time;
            self.memory = self.memory.max(child.memory);
            if child.id == program {
                self.status = child.status;
            }
        }
        reaped
    }
}

/// The size of the larger of stdout and stderr, which the program shares with us.
fn largest_output() -> u64 {
    let size = |stream: &dyn AsFd| File::from(stream.as_fd().try_clone_to_owned()?).metadata().map(|file| file.len());
    size(&io::stdout()).unwrap_or(0).max(size(&io::stderr()).unwrap_or(0))
}
