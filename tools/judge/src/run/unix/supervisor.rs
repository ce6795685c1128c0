//! The supervisor's work: start the program, watch it, and stop all that is left of it.

use super::processes::{Activity, Source};
use super::system::{self, Blocking, Reaped, Signals};
use super::{Measured, Orders};
use crate::run::Amounts;
use crate::run::clock::WaitingClock;
use crate::{Limit, Streams};
use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::os::unix::process::CommandExt;
use std::time::{Duration, Instant};

/// A process has at most one, since it takes over the signals and the orphans.
pub struct Supervisor {
    source: Source,
    signals: Signals,
}

impl Supervisor {
    pub fn new() -> io::Result<Self> {
        let source = Source::choose();
        source.adopt_orphans();
        Ok(Self { source, signals: Signals::catch()? })
    }

    /// Runs a program with these files as its stdin, stdout and stderr.
    pub fn watch(&self, command: &[OsString], streams: [File; 3], orders: &Orders) -> io::Result<Measured> {
        let [stdin, stdout, stderr] = streams;
        let conditions = &orders.conditions;
        let mut measured = Measured { stack: system::available_stack(conditions.stack), ..Measured::default() };
        let streams =
            Streams { stdin: stdin.into(), stdout: stdout.try_clone()?.into(), stderr: stderr.try_clone()?.into() };
        let mut program = conditions.command(&command[0], None, streams);
        program.args(&command[1..]).process_group(0);
        system::confine(&mut program, measured.stack, conditions);
        let program = program.spawn()?.id() as i32;

        let amounts = |time, memory| Amounts { time, memory, stdout: size(&stdout), stderr: size(&stderr) };
        let interval = self.source.interval(conditions.limits);
        let mut clock = WaitingClock::new(conditions.dialogue.as_ref());
        let mut last_look = Instant::now();
        let mut time_seen = Duration::ZERO;
        while !orders.is_tool_gone() && !system::is_told_to_stop() && measured.exceeded.is_none() {
            match measured.collect(program, Blocking::No) {
                Reaped::Child(child) if child.id == program => break,
                Reaped::NoChildren => break,
                Reaped::Child(_) => {}
                Reaped::StillRunning => self.signals.wait(crate::run::POLL),
            }
            if last_look.elapsed() >= interval {
                let sample = self.source.sample(program, measured.memory);
                clock.advance(last_look.elapsed(), self.with_relay(sample.activity, orders));
                last_look = Instant::now();
                time_seen = measured.time + sample.time;
                measured.memory = measured.memory.max(sample.memory);
                measured.waited_too_long = clock.waited() > conditions.limits.waiting();
                measured.exceeded = conditions.must_stop(amounts(time_seen, measured.memory));
                if measured.exceeded.is_none() && measured.waited_too_long {
                    measured.exceeded = Some(Limit::Time);
                }
            }
        }

        self.stop_family(program, &mut measured);
        // A child that we could not adopt is only known from the samples.
        measured.time = measured.time.max(time_seen);
        measured.exceeded = measured.exceeded.or(conditions.broken_by(amounts(measured.time, measured.memory)));
        Ok(measured)
    }

    /// A program in a dialogue is not waiting while the tool wants a processor to pass on a message.
    fn with_relay(&self, own: Activity, orders: &Orders) -> Activity {
        match &orders.conditions.dialogue {
            Some(signs) if own == Activity::Waiting => self.source.activity_of_threads(orders.tool, &signs.relay_name),
            _ => own,
        }
    }

    fn stop_family(&self, program: i32, measured: &mut Measured) {
        system::kill_group(program);
        while !matches!(measured.collect(program, Blocking::No), Reaped::NoChildren) {
            for process in self.source.family(program) {
                system::kill(process.id);
            }
            measured.collect(program, Blocking::Yes);
        }
    }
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

/// It is 0 for a pipe.
fn size(stream: &File) -> u64 {
    stream.metadata().map_or(0, |file| file.len())
}
