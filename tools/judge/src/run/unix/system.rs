//! The system calls that std does not offer.

use crate::Limits;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{io, mem, ptr};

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
    // SAFETY: the list is empty, so its pointer is not read.
    unsafe { libc::poll(ptr::null_mut(), 0, longest.as_millis() as libc::c_int) };
}

/// As much of `wanted` as the system lets a stack have.
#[allow(clippy::unnecessary_cast, reason = "`rlim_t` differs between systems")]
pub fn available_stack(wanted: u64) -> u64 {
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: libc::RLIM_INFINITY };
    // SAFETY: the pointer is to a local.
    unsafe { libc::getrlimit(libc::RLIMIT_STACK, &raw mut limit) };
    wanted.min(limit.rlim_max as u64)
}

/// Makes the program start with this stack, a limit on its output, and no core dump.
pub fn confine(program: &mut Command, stack: u64) {
    let limits = [(libc::RLIMIT_FSIZE, Limits::OUTPUT + 1), (libc::RLIMIT_STACK, stack), (libc::RLIMIT_CORE, 0)];
    // SAFETY: the closure only makes system calls, and each pointer is to a local.
    unsafe {
        program.pre_exec(move || {
            #[cfg(target_os = "linux")]
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
            for (resource, wanted) in limits {
                let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
                libc::getrlimit(resource, &raw mut limit);
                limit.rlim_cur = limit.rlim_max.min(wanted as libc::rlim_t);
                if libc::setrlimit(resource, &raw const limit) != 0 {
                    return Err(io::Error::last_os_error());
                }
            }
            Ok(())
        })
    };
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

pub fn kill(process: i32) {
    // SAFETY: `kill` takes no pointers.
    unsafe { libc::kill(process, libc::SIGKILL) };
}

pub fn kill_group(leader: i32) {
    // SAFETY: `killpg` takes no pointers.
    unsafe { libc::killpg(leader, libc::SIGKILL) };
}

/// Makes us the parent of every descendant that loses its own.
#[cfg(target_os = "linux")]
pub fn adopt_orphans() {
    // SAFETY: this request takes no pointers.
    unsafe { libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1) };
}

/// The bytes in a page of memory.
#[cfg(target_os = "linux")]
pub fn page_size() -> u64 {
    // SAFETY: `sysconf` takes no pointers.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as u64 }
}

/// The unit of the times in `/proc`.
#[cfg(target_os = "linux")]
pub fn clock_tick() -> Duration {
    // SAFETY: `sysconf` takes no pointers.
    Duration::from_secs(1) / unsafe { libc::sysconf(libc::_SC_CLK_TCK) as u32 }
}
