//! Fast contest input and output that checks what it reads.
//!
//! ```no_run
//! #[macro_use]
//! extern crate shared_io;
//!
//! use shared_io::prelude::*;
//!
//! fn main() -> std::process::ExitCode {
//!     shared_io::run_small(solve)
//! }
//!
//! fn solve(input: &mut Input, output: &mut Output) -> Result<()> {
//!     let count: usize = input.get();
//!     let values: Vec<i64> = (0..count).map(|_| input.get()).collect();
//!     output.line(values.iter().sum::<i64>());
//!     println!("{count} values");
//!     Ok(())
//! }
//! ```
//!
//! Input streams through a fixed buffer. Plain ASCII takes short cuts, and everything else takes one exact path. With
//! [`run`] in place of [`run_small`], vector code converts integers hundreds at a time. That code is reached only
//! through a function pointer that `Input::accelerate` sets, so a file that never calls that does not hold it.
#![warn(missing_docs)]
// Those names come from `build.rs` and from `contest bundle`, and a copy of these sources can do without both.
#![allow(unexpected_cfgs)]

mod buffer;
mod decimal;
mod error;
mod input;
#[doc(hidden)]
pub mod macros;
mod output;
mod shared;
#[cfg(feature = "sources")]
pub mod sources;
#[cfg(not(never_exits))]
#[allow(unsafe_code)]
mod windows_exit;
mod word;
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod x86;

pub use error::{Error, Result};
pub use input::{Input, Readable, Text};
pub use output::{Fixed, Output, Raw, Writable};
pub use word::Word;

/// What a solution uses, for `use shared_io::prelude::*`.
pub mod prelude {
    pub use crate::{Fixed, Input, Output, Raw, Readable, Result, Text, Word, Writable, debug, input};
}

use shared::{flush_shared, share, stop_sharing};
use std::io;
use std::process::ExitCode;

/// Runs `solve` on stdin and stdout, and returns the status for `main` to exit with. It makes the smallest file to
/// paste, which has no `unsafe` code unless the program calls `process::exit`.
///
/// Whatever was written comes out before a read waits, and after an error, a panic or `process::exit`. An error ends
/// the program with one line on stderr and exit 1, and a closed stdout ends it quietly with exit 0. Input that has
/// arrived but was never read gets a warning, which does not change the status.
pub fn run_small(solve: impl FnOnce(&mut Input, &mut Output) -> Result<()>) -> ExitCode {
    let mut input = Input::plain(io::stdin());
    let mut output = Output::new(io::stdout());
    share(&output);
    solve(&mut input, &mut output).unwrap_or_else(|error| error.stop());
    output.flush();
    stop_sharing();
    input.warn_of_unread();
    ExitCode::SUCCESS
}

/// Does what [`run_small`] does, with vector code that reads integers about twice as fast. That makes the
/// file to paste about 12 KB larger.
pub fn run(solve: impl FnOnce(&mut Input, &mut Output) -> Result<()>) -> ExitCode {
    run_small(|input, output| {
        input.accelerate();
        solve(input, output)
    })
}

/// Does what [`run`] does, on a stack of this many MiB, for a deep recursion.
///
/// ```no_run
/// # fn solve(_: &mut shared_io::Input, _: &mut shared_io::Output) -> shared_io::Result<()> { Ok(()) }
/// fn main() -> std::process::ExitCode {
///     shared_io::run_with_stack(256, solve)
/// }
/// ```
///
/// # Panics
/// As [`with_stack`].
pub fn run_with_stack(mebibytes: usize, solve: impl FnOnce(&mut Input, &mut Output) -> Result<()> + Send) -> ExitCode {
    with_stack(mebibytes, || run(solve))
}

/// Makes `solve` read this file in place of stdin. The result goes to any entry point, or to [`to_file`].
///
/// ```no_run
/// # fn solve(_: &mut shared_io::Input, _: &mut shared_io::Output) -> shared_io::Result<()> { Ok(()) }
/// fn main() -> std::process::ExitCode {
///     shared_io::run_small(shared_io::from_file("input.txt", shared_io::to_file("output.txt", solve)))
/// }
/// ```
///
/// A file that cannot be opened is an error of the run.
pub fn from_file(
    name: &'static str,
    solve: impl FnOnce(&mut Input, &mut Output) -> Result<()>,
) -> impl FnOnce(&mut Input, &mut Output) -> Result<()> {
    move |input, output| {
        let file = std::fs::File::open(name).map_err(|error| Error::other(format!("cannot read {name}: {error}")))?;
        input.source = Some(Box::new(file));
        solve(input, output)
    }
}

/// Makes `solve` write its [`Output`] to this file in place of stdout, as [`from_file`] shows. This crate's
/// [`println!`] follows it.
pub fn to_file(
    name: &'static str,
    solve: impl FnOnce(&mut Input, &mut Output) -> Result<()>,
) -> impl FnOnce(&mut Input, &mut Output) -> Result<()> {
    move |input, output| {
        let file =
            std::fs::File::create(name).map_err(|error| Error::other(format!("cannot write {name}: {error}")))?;
        output.0.borrow_mut().sink = Some(Box::new(file));
        solve(input, output)
    }
}

/// Calls `work` on a stack of this many MiB. Only the part that is used takes memory. Around [`run_small`], it keeps
/// the vector code out of the file.
///
/// ```no_run
/// # fn solve(_: &mut shared_io::Input, _: &mut shared_io::Output) -> shared_io::Result<()> { Ok(()) }
/// fn main() -> std::process::ExitCode {
///     shared_io::with_stack(256, || shared_io::run_small(solve))
/// }
/// ```
///
/// It starts a thread for that. If the system refuses the thread or its memory, it calls `work` on the present stack.
/// That suits DMOJ, which allows no threads, and Kattis, which counts the whole size as memory: both let the main stack
/// grow without limit.
///
/// # Panics
/// `work` panics.
pub fn with_stack<T: Send>(mebibytes: usize, work: impl FnOnce() -> T + Send) -> T {
    // The other thread has no share in this one's buffer.
    flush_shared();
    let bytes = mebibytes.saturating_mul(1 << 20);
    if cfg!(target_os = "linux") && !may_request(bytes.saturating_add(4 << 20)) {
        return work();
    }
    let mut work = Some(work);
    let mut call = || work.take().expect("only one thread calls it")();
    let joined = std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().name("solve".into()).stack_size(bytes);
        thread.spawn_scoped(scope, &mut call).map(|working| working.join())
    });
    match joined {
        Ok(Ok(value)) => value,
        Ok(Err(panic)) => std::panic::resume_unwind(panic),
        Err(_) => call(),
    }
}

/// Linux may grant a stack that takes a program over its limit, and then refuses every allocation. So this asks first.
fn may_request(bytes: usize) -> bool {
    std::hint::black_box(&mut Vec::<u8>::new()).try_reserve_exact(bytes).is_ok()
}
