//! The system calls that std does not offer. rustix has all but `signal` and `wait4`.

use crate::Limits;
use rustix::event::{Timespec, poll};
use rustix::process::{self, Pid, Resource, Rlimit, Signal, getrlimit, setrlimit};
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{io, mem};

/// The unit of `ru_maxrss`, in bytes.
const MAXRSS_UNIT: u64 = if cfg!(target_vendor = "apple") { 1 } else { 1024 };

static TOLD_TO_STOP: AtomicBool = AtomicBool::new(false);

/// Whether [`reap`] waits for a child to end.
#[derive(Clone, Copy, PartialEq)]
pub enum Blocking {
    Yes,
    No,
}

/// What [`reap`] found.
pub enum Reaped {
    Child(Child),
    StillRunning,
    NoChildren,
}

/// A child that has ended. Its figures include the children that it waited for.
pub struct Child {
    pub id: i32,
    pub status: i32,
    pub time: Duration,
    pub memory: u64,
}

/// Makes the end of a child wake us, and makes a request to stop show in [`is_told_to_stop`].
pub fn catch_signals() {
    extern "C" fn note(signal: libc::c_int) {
        if signal != libc::SIGCHLD {
            TOLD_TO_STOP.store(true, Ordering::Relaxed);
        }
    }
    for signal in [libc::SIGCHLD, libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
        // SAFETY: the handler only stores to an atomic.
        unsafe { libc::signal(signal, note as extern "C" fn(libc::c_int) as libc::sighandler_t) };
    }
}

pub fn is_told_to_stop() -> bool {
    TOLD_TO_STOP.load(Ordering::Relaxed)
}

/// Sleeps for `longest`, or until a signal comes.
pub fn sleep_until_signal(longest: Duration) {
    poll(&mut [], Timespec::try_from(longest).ok().as_ref()).ok();
}

/// As much of `wanted` as the system lets a stack have. macOS allows just under 64 MiB.
pub fn available_stack(wanted: u64) -> u64 {
    wanted.min(getrlimit(Resource::Stack).maximum.unwrap_or(u64::MAX))
}

/// Makes the program start with this stack, a limit on its output, and no core dump.
pub fn confine(program: &mut Command, stack: u64) {
    let limits = [(Resource::Fsize, Limits::OUTPUT + 1), (Resource::Stack, stack), (Resource::Core, 0)];
    let apply = move || {
        #[cfg(target_os = "linux")]
        process::set_parent_process_death_signal(Some(Signal::KILL)).ok();
        for (resource, wanted) in limits {
            let maximum = getrlimit(resource).maximum;
            setrlimit(resource, Rlimit { current: Some(wanted.min(maximum.unwrap_or(u64::MAX))), maximum })?;
        }
        Ok(())
    };
    // SAFETY: the closure only makes system calls, which is safe between `fork` and `exec`.
    unsafe { program.pre_exec(apply) };
}

/// Collects one child that has ended.
pub fn reap(blocking: Blocking) -> Reaped {
    let flags = if blocking == Blocking::Yes { 0 } else { libc::WNOHANG };
    let mut status = 0;
    // SAFETY: a zeroed `rusage` is valid, and both pointers are to locals.
    let (id, usage) = unsafe {
        let mut usage: libc::rusage = mem::zeroed();
        (libc::wait4(-1, &raw mut status, flags, &raw mut usage), usage)
    };
    let duration = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    match id {
        0 => Reaped::StillRunning,
        ..0 if io::Error::last_os_error().kind() == io::ErrorKind::Interrupted => Reaped::StillRunning,
        ..0 => Reaped::NoChildren,
        _ => {
            let time = duration(usage.ru_utime) + duration(usage.ru_stime);
            Reaped::Child(Child { id, status, time, memory: usage.ru_maxrss as u64 * MAXRSS_UNIT })
        }
    }
}

pub fn kill(id: i32) {
    if let Some(id) = Pid::from_raw(id) {
        process::kill_process(id, Signal::KILL).ok();
    }
}

pub fn kill_group(leader: i32) {
    if let Some(leader) = Pid::from_raw(leader) {
        process::kill_process_group(leader, Signal::KILL).ok();
    }
}

/// Makes us the parent of every descendant that loses its own.
#[cfg(target_os = "linux")]
pub fn adopt_orphans() {
    process::set_child_subreaper(Some(process::getpid())).ok();
}

/// The bytes in a page of memory.
#[cfg(target_os = "linux")]
pub fn page_size() -> u64 {
    rustix::param::page_size() as u64
}

/// The unit of the times in `/proc`.
#[cfg(target_os = "linux")]
pub fn clock_tick() -> Duration {
    Duration::from_secs(1) / rustix::param::clock_ticks_per_second() as u32
}
