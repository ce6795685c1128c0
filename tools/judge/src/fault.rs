//! Why a program crashed, read from how it ended and from the end of its stderr.

use crate::run::Ending;
use anyhow::Result;
use contest_problem::WINDOWS_STACK_OVERFLOW;
use fs_err::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::process::ExitStatus;

/// These numbers are the same on every Unix.
const SIGABRT: i32 = 6;
const SIGSEGV: i32 = 11;

/// A crash that has a name of its own.
pub enum Fault {
    /// An allocation was too large even to be tried.
    OutOfMemory,
    /// The stack was too small, with the reason to show.
    StackOverflow(String),
    /// The system refused a thread.
    NoThread,
    /// It got SIGSEGV, with nothing to show why.
    Segmentation,
}

/// `judges_stack` is the stack that the program should have had.
pub fn diagnose(ending: &Ending, judges_stack: u64, stderr: &Path) -> Result<Option<Fault>> {
    let status = ending.usage.status;
    // Under Wine, a program whose stack overflows exits with 0.
    if status.success() && !cfg!(windows) {
        return Ok(None);
    }
    let stderr = tail(stderr)?;
    // On Windows, an abort is only an exit code.
    let aborted = cfg!(windows) || died_of(status, SIGABRT);
    if !status.success() && (aborted && stderr.lines().any(is_failed_allocation) || ends_in_memory_error(&stderr)) {
        return Ok(Some(Fault::OutOfMemory));
    }

    // This is how a panic shows the error from starting a thread.
    if !status.success() && stderr.contains(" panicked at ") && stderr.contains("kind: WouldBlock") {
        return Ok(Some(Fault::NoThread));
    }

    let size = ending.stack.map_or_else(|| "its stack".into(), |bytes| format!("its {} MiB of stack", bytes >> 20));
    let overflow = stderr.lines().rfind(|line| line.contains("thread '") && line.contains("has overflowed its stack"));
    let filled_the_stack = ending.usage.memory.zip(ending.stack).is_some_and(|(used, stack)| used >= stack / 8 * 7);
    let cause = match overflow.filter(|_| aborted) {
        Some(line) if line.contains("thread 'main'") => format!("the program used up {size}"),
        Some(_) => "a thread that the program started used up its own stack".into(),
        None if status.code() == Some(WINDOWS_STACK_OVERFLOW as i32) => format!("the program used up {size}"),
        None if died_of(status, SIGSEGV) && filled_the_stack => {
            format!("the program got SIGSEGV, and has probably used up {size}")
        }
        None if died_of(status, SIGSEGV) => return Ok(Some(Fault::Segmentation)),
        None => return Ok(None),
    };
    let help = "check that the recursion ends; `shared_io::run_with_stack` gives it a larger stack";
    let mut note = String::new();
    if ending.stack.is_some_and(|stack| stack < judges_stack) {
        note = format!("\n  note: it should have had {} MiB, which could not be set here", judges_stack >> 20);
    }
    Ok(Some(Fault::StackOverflow(format!("stack overflow: {cause}{note}\n  help: {help}"))))
}

/// Whether this is what the runtime of Rust or of C++ says before it aborts.
fn is_failed_allocation(line: &str) -> bool {
    line.contains("memory allocation of ") && line.ends_with(" failed") || line.contains("std::bad_alloc")
}

/// Whether a Python traceback ends in `MemoryError`, or in a subclass such as NumPy's `_ArrayMemoryError`.
fn ends_in_memory_error(stderr: &str) -> bool {
    let exception = stderr.trim_end().lines().next_back().and_then(|line| line.split([':', ' ']).next());
    stderr.contains("Traceback (most recent call last):") && exception.is_some_and(|name| name.ends_with("MemoryError"))
}

/// Whether the signal ended the program, or a shell around it reports so.
fn died_of(status: ExitStatus, signal: i32) -> bool {
    #[cfg(unix)]
    if std::os::unix::process::ExitStatusExt::signal(&status) == Some(signal) {
        return true;
    }
    status.code() == Some(128 + signal)
}

fn tail(path: &Path) -> Result<String> {
    const BYTES: u64 = 1 << 16;
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(BYTES)))?;
    file.take(BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
