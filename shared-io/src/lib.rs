//! Fast contest input and output that checks what it reads.
//!
//! ```no_run
//! use shared_io::{Input, Output, Result};
//!
//! fn main() -> std::process::ExitCode {
//!     shared_io::run(solve)
//! }
//!
//! fn solve(input: &mut Input, output: &mut Output) -> Result<()> {
//!     let count: usize = input.read_in("N", 1..=1_000_000)?;
//!     let values: Vec<i64> = input.read_vec_in("value", count, -1000..=1000)?;
//!     output.line(values.iter().sum::<i64>());
//!     Ok(())
//! }
//! ```
//!
//! Input streams through a fixed buffer. Plain integers are converted hundreds at a time (`batch`), plain
//! words are found sixteen bytes at a time (`words`), and everything else takes one exact path (`tokens`).
#![warn(missing_docs)]

mod batch;
mod buffer;
mod digits;
mod error;
mod floats;
mod input;
mod macros;
mod output;
mod readable;
mod text;
mod tokens;
mod utf16;
mod words;
mod writable;
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod x86;

pub use error::{Error, Result};
pub use floats::Fixed;
pub use input::Input;
pub use output::Output;
pub use readable::Readable;
pub use writable::{Raw, Writable};

use std::io::{self, Write};
use std::process::ExitCode;

/// Runs `solve` on stdin and stdout, and returns the status for `main` to exit with.
///
/// Whatever was written comes out, even after an error or a panic. An error becomes one line on stderr and
/// exit 1. A closed stdout ends the program quietly with exit 0. Input that has arrived but was never read
/// gets a warning and leaves the status alone.
pub fn run(solve: impl FnOnce(&mut Input, &mut Output) -> Result<()>) -> ExitCode {
    let mut input = Input::new(io::stdin());
    let mut output = Output::stdout();
    let solved = solve(&mut input, &mut output);
    let (complaint, status) = match solved.and(output.finish()) {
        Ok(()) => (input.unread(), ExitCode::SUCCESS),
        Err(error) => (Some(error.to_string()), ExitCode::FAILURE),
    };
    if let Some(line) = complaint {
        // Unlike `eprintln!`, this does not panic when stderr is closed.
        let _ = writeln!(io::stderr(), "{line}");
    }
    status
}

/// Does what [`run`] does, on a stack of this many MiB, for a deep recursion. Only the part that is used takes memory.
///
/// ```no_run
/// # fn solve(_: &mut shared_io::Input, _: &mut shared_io::Output) -> shared_io::Result<()> { Ok(()) }
/// fn main() -> std::process::ExitCode {
///     shared_io::run_with_stack(256, solve)
/// }
/// ```
///
/// # Panics
/// The system cannot reserve that much, or `solve` panics.
pub fn run_with_stack(mebibytes: usize, solve: impl FnOnce(&mut Input, &mut Output) -> Result<()> + Send) -> ExitCode {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().name("solve".into()).stack_size(mebibytes.saturating_mul(1 << 20));
        let solving = thread.spawn_scoped(scope, || run(solve)).expect("the system cannot reserve that much stack");
        solving.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
