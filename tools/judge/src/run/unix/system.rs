//! The system calls that std does not offer. rustix has all but `signal`, `wait4` and seccomp.

use crate::Limits;
use crate::run::Conditions;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{self, Pid, Resource, Rlimit, Signal, getrlimit, setrlimit};
use std::io::PipeReader;
use std::os::fd::IntoRawFd;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::atomic::{AtomicBool, AtomicI32, Ordering};
use std::time::Duration;
use std::{io, mem};

/// The unit of `ru_maxrss`, in bytes.
const MAXRSS_UNIT: u64 = if cfg!(target_vendor = "apple") { 1 } else { 1024 };

static TOLD_TO_STOP: AtomicBool = AtomicBool::new(false);
/// The end of a pipe that gets a byte for each signal.
static SIGNAL_PIPE: AtomicI32 = AtomicI32::new(-1);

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

/// The signals that have come. One that comes just before [`wait`](Self::wait) is not missed.
pub struct Signals(PipeReader);

impl Signals {
    /// Catches the end of a child, and a request to stop, which then shows in [`is_told_to_stop`].
    pub fn catch() -> io::Result<Self> {
        extern "C" fn note(signal: libc::c_int) {
            if signal != libc::SIGCHLD {
                TOLD_TO_STOP.store(true, Ordering::Relaxed);
            }
            // SAFETY: it reads one byte of a constant, and the pipe is never closed.
            unsafe { libc::write(SIGNAL_PIPE.load(Ordering::Relaxed), c".".as_ptr().cast(), 1) };
        }
        let (reader, writer) = io::pipe()?;
        rustix::io::ioctl_fionbio(&writer, true)?;
        SIGNAL_PIPE.store(writer.into_raw_fd(), Ordering::Relaxed);
        for signal in [libc::SIGCHLD, libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
            // SAFETY: the handler only uses atomics and `write`, which a handler may do.
            unsafe { libc::signal(signal, note as extern "C" fn(libc::c_int) as libc::sighandler_t) };
        }
        Ok(Self(reader))
    }

    /// Sleeps for `longest`, or until there has been a signal since the last call.
    pub fn wait(&self, longest: Duration) {
        let mut pipe = [PollFd::new(&self.0, PollFlags::IN)];
        if poll(&mut pipe, Timespec::try_from(longest).ok().as_ref()) == Ok(1) {
            rustix::io::read(&self.0, &mut [0; 64]).ok();
        }
    }
}

pub fn is_told_to_stop() -> bool {
    TOLD_TO_STOP.load(Ordering::Relaxed)
}

/// As much of `wanted` as the system lets a stack have. macOS allows just under 64 MiB.
pub fn available_stack(wanted: u64) -> u64 {
    wanted.min(getrlimit(Resource::Stack).maximum.unwrap_or(u64::MAX))
}

/// Makes the program start with this stack, a limit on its output, no core dump, and its judge's restrictions.
pub fn confine(program: &mut Command, stack: u64, conditions: &Conditions) {
    let largest_file = Limits::OUTPUT.max(conditions.stdout_limit).saturating_add(1);
    let mut limits = vec![(Resource::Fsize, largest_file), (Resource::Stack, stack), (Resource::Core, 0)];
    if conditions.limits_requests && cfg!(target_os = "linux") {
        limits.push((Resource::Data, conditions.limits.memory));
    }
    #[cfg(target_os = "linux")]
    let forbids_threads = conditions.forbids_threads;
    let apply = move || {
        #[cfg(target_os = "linux")]
        {
            process::set_parent_process_death_signal(Some(Signal::KILL)).ok();
            if forbids_threads {
                forbid_threads();
            }
        }
        for &(resource, wanted) in &limits {
            let maximum = getrlimit(resource).maximum;
            setrlimit(resource, Rlimit { current: Some(wanted.min(maximum.unwrap_or(u64::MAX))), maximum })?;
        }
        Ok(())
    };
    // SAFETY: the closure only makes system calls, which is safe between `fork` and `exec`.
    unsafe { program.pre_exec(apply) };
}

/// Makes every `clone` fail as it does under `RLIMIT_NPROC = 0`. That limit itself would not apply to root.
#[cfg(target_os = "linux")]
fn forbid_threads() {
    use libc::{BPF_ABS, BPF_JEQ, BPF_JMP, BPF_K, BPF_LD, BPF_RET, BPF_W, c_ulong, sock_filter, sock_fprog};
    let step = |code: u32, k: u32, skip_if_equal: u8| sock_filter { code: code as u16, jt: skip_if_equal, jf: 0, k };
    let mut steps = [
        // The number of the system call is the first word of what the filter sees.
        step(BPF_LD | BPF_W | BPF_ABS, 0, 0),
        step(BPF_JMP | BPF_JEQ | BPF_K, libc::SYS_clone as u32, 2),
        step(BPF_JMP | BPF_JEQ | BPF_K, libc::SYS_clone3 as u32, 1),
        step(BPF_RET | BPF_K, libc::SECCOMP_RET_ALLOW, 0),
        step(BPF_RET | BPF_K, libc::SECCOMP_RET_ERRNO | libc::EAGAIN as u32, 0),
    ];
    let filter = sock_fprog { len: steps.len() as u16, filter: steps.as_mut_ptr() };
    let [on, unused]: [c_ulong; 2] = [1, 0];
    // SAFETY: the only pointer is to a filter that outlives the call. If the kernel refuses, threads stay possible.
    unsafe {
        libc::prctl(libc::PR_SET_NO_NEW_PRIVS, on, unused, unused, unused);
        libc::prctl(libc::PR_SET_SECCOMP, c_ulong::from(libc::SECCOMP_MODE_FILTER), &raw const filter);
    }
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
