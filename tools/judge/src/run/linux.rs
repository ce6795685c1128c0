//! Limits on Linux, enforced by a supervisor: a second copy of this binary, between the tool and the program.
//!
//! - The kernel counts the memory of the process that forked a program toward the program's peak. The supervisor
//!   is tiny, so the figure is the program's own.
//! - Orphans are handed to the supervisor, so no child escapes it, not even by `setsid`.
//! - It outlives the tool. However the tool dies, the supervisor stops the program.

use super::{Limit, Limits, POLL, Streams, Usage};
use anyhow::{Context, Result, anyhow};
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::os::unix::process::{CommandExt, ExitStatusExt, parent_id};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};
use std::{fs, io, mem};

pub const UNENFORCED: Option<&str> = None;
const FLAG: &str = "--supervise-for-contest-judge";

#[derive(Deserialize, Serialize)]
struct Orders {
    limits: Limits,
    tool: u32,
    report: PathBuf,
}

#[derive(Default, Deserialize, Serialize)]
struct Measured {
    status: i32,
    time: Duration,
    processor_time: Duration,
    memory: u64,
    exceeded: Option<Limit>,
}

pub fn run(
    command: &[OsString],
    dir: Option<&Path>,
    streams: Streams,
    limits: Limits,
    scratch: &Path,
) -> Result<Usage> {
    let report = tempfile::NamedTempFile::new_in(scratch)?;
    let orders = Orders { limits, tool: std::process::id(), report: report.path().into() };
    let mut supervisor = Command::new("/proc/self/exe");
    supervisor.args([FLAG, &serde_json::to_string(&orders)?]).args(command).process_group(0);
    supervisor.stdin(streams.stdin).stdout(streams.stdout).stderr(streams.stderr);
    if let Some(dir) = dir {
        supervisor.current_dir(dir);
    }
    let mut child = supervisor.spawn()?;
    // The other end of a pipe sees it close only once our copy is closed too.
    drop(supervisor);
    let status = child.wait()?;
    let measured: Result<Measured, String> =
        serde_json::from_slice(&fs::read(&report)?).with_context(|| format!("its supervisor ended with {status}"))?;
    let Measured { status, time, processor_time, memory, exceeded } = measured.map_err(|error| anyhow!(error))?;
    Ok(Usage {
        status: ExitStatus::from_raw(status),
        time,
        processor_time: Some(processor_time),
        memory: Some(memory),
        exceeded,
    })
}

pub fn supervise_if_asked() {
    let arguments: Vec<OsString> = std::env::args_os().collect();
    let [_, flag, orders, command @ ..] = &arguments[..] else { return };
    let Some(orders) =
        (flag == FLAG).then(|| serde_json::from_slice::<Orders>(orders.as_encoded_bytes()).ok()).flatten()
    else {
        return;
    };
    let measured = supervise(command, &orders).map_err(|error| error.to_string());
    let reported = match orders.report.parent().filter(|_| parent_id() != orders.tool) {
        Some(scratch) => fs::remove_dir_all(scratch),
        None => fs::write(&orders.report, serde_json::to_vec(&measured).unwrap_or_default()),
    };
    std::process::exit(reported.is_err().into());
}

fn supervise(command: &[OsString], orders: &Orders) -> io::Result<Measured> {
    let (limits, signals) = (orders.limits, take_charge());
    let mut program = Command::new(&command[0]);
    program.args(&command[1..]).process_group(0);
    // SAFETY: `confine` only makes system calls, and this process has one thread.
    unsafe { program.pre_exec(move || confine(limits)) };
    let pid = program.spawn()?.id() as i32;
    let started = Instant::now();

    let mut measured = Measured::default();
    let mut next_look = POLL;
    while reap(pid, libc::WNOHANG, &mut measured) != Some(pid) {
        if started.elapsed() >= next_look {
            next_look = started.elapsed() + POLL;
            measured.memory = measured.memory.max(descendants().iter().map(|process| process.memory).sum());
            measured.exceeded = limits.broken_by(started.elapsed(), measured.memory, largest_output());
        }
        if measured.exceeded.is_some() || parent_id() != orders.tool || !await_child(&signals) {
            break;
        }
    }
    let elapsed = started.elapsed();
    // Whatever is left has us for an ancestor, and ends as our child.
    while reap(pid, libc::WNOHANG, &mut measured).is_some() {
        for process in descendants() {
            // SAFETY: `kill` takes no pointers.
            unsafe { libc::kill(process.id, libc::SIGKILL) };
        }
        reap(pid, 0, &mut measured);
    }
    measured.time = elapsed.max(measured.processor_time);
    measured.exceeded = measured.exceeded.or(limits.broken_by(measured.time, measured.memory, largest_output()));
    Ok(measured)
}

/// Adopts orphans, asks to hear of the tool's death, and blocks the signals that `await_child` takes.
fn take_charge() -> libc::sigset_t {
    // SAFETY: a zeroed set is valid, and each pointer is to that set or is null where that is allowed.
    unsafe {
        let mut signals = mem::zeroed();
        for signal in [libc::SIGCHLD, libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
            libc::sigaddset(&raw mut signals, signal);
        }
        libc::sigprocmask(libc::SIG_BLOCK, &raw const signals, std::ptr::null_mut());
        libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1);
        libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGCHLD);
        signals
    }
}

/// Runs in the child, before it becomes the program.
fn confine(limits: Limits) -> io::Result<()> {
    // SAFETY: zeroed values are valid for these C types, and each pointer is to a local or is an allowed null.
    unsafe {
        libc::sigprocmask(libc::SIG_SETMASK, &mem::zeroed(), std::ptr::null_mut());
        libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
        for (resource, wanted) in
            [(libc::RLIMIT_FSIZE, Limits::OUTPUT + 1), (libc::RLIMIT_STACK, limits.stack()), (libc::RLIMIT_CORE, 0)]
        {
            let mut limit: libc::rlimit = mem::zeroed();
            libc::getrlimit(resource, &raw mut limit);
            limit.rlim_cur = limit.rlim_max.min(wanted as libc::rlim_t);
            if libc::setrlimit(resource, &raw const limit) != 0 {
                return Err(io::Error::last_os_error());
            }
        }
    }
    Ok(())
}

/// Sleeps until a child ends or it is time to look again. Returns false if we are told to stop.
fn await_child(signals: &libc::sigset_t) -> bool {
    let timeout = libc::timespec { tv_sec: 0, tv_nsec: POLL.as_nanos() as _ };
    // SAFETY: both pointers are to live values, and the null one is optional.
    matches!(unsafe { libc::sigtimedwait(signals, std::ptr::null_mut(), &raw const timeout) }, -1 | libc::SIGCHLD)
}

/// Collects one child that has ended. Returns its id, 0 if all still run, or `None` if there are none.
fn reap(program: i32, flags: i32, measured: &mut Measured) -> Option<i32> {
    let mut status = 0;
    // SAFETY: a zeroed `rusage` is valid, and both pointers are to locals.
    let (pid, usage) = unsafe {
        let mut usage: libc::rusage = mem::zeroed();
        (libc::wait4(-1, &raw mut status, flags, &raw mut usage), usage)
    };
    let duration = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    measured.processor_time += duration(usage.ru_utime) + duration(usage.ru_stime);
    measured.memory = measured.memory.max(usage.ru_maxrss as u64 * 1024);
    if pid == program {
        measured.status = status;
    }
    (pid >= 0).then_some(pid)
}

/// The size of the larger of stdout and stderr, which the program shares with us.
fn largest_output() -> u64 {
    ["/proc/self/fd/1", "/proc/self/fd/2"]
        .iter()
        .filter_map(|path| fs::metadata(path).ok())
        .map(|file| file.len())
        .max()
        .unwrap_or(0)
}

struct Process {
    id: i32,
    parent: i32,
    memory: u64,
}

fn descendants() -> Vec<Process> {
    // SAFETY: `sysconf` takes no pointers.
    let page = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as u64;
    let read = |entry: fs::DirEntry| {
        let id = entry.file_name().to_str()?.parse().ok()?;
        // The fields follow the program's name, which may hold any bytes.
        let stat = String::from_utf8_lossy(&fs::read(entry.path().join("stat")).ok()?).into_owned();
        let fields: Vec<&str> = stat.rsplit_once(") ")?.1.split(' ').collect();
        Some(Process { id, parent: fields.get(1)?.parse().ok()?, memory: fields.get(21)?.parse::<u64>().ok()? * page })
    };
    let mut others: Vec<Process> = fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(read).collect();
    let (mut found, mut parents) = (Vec::new(), vec![std::process::id() as i32]);
    while let Some(parent) = parents.pop() {
        for child in others.extract_if(.., |process| process.parent == parent) {
            parents.push(child.id);
            found.push(child);
        }
    }
    found
}
