//! Runs a program under a problem's limits and gives a verdict.
//!
//! A binary that uses this crate must call [`supervise_if_asked`] first thing in `main`.
#![warn(missing_docs)]

mod backtrace;
mod dialogue;
mod fault;
mod file_io;
mod helper;
mod outcome;
pub mod parallel;
mod referee;
mod rewrite;
mod run;
#[cfg(feature = "sources")]
pub mod sources;
mod trial;

pub use backtrace::{copy_with_own_frames, is_own_source};
pub use file_io::{RunFolder, SolutionRun, run_solution};
pub use outcome::{Caveat, Judgement, Outcome, Verdict};
pub use referee::{JuryCheck, Referee};
pub use rewrite::{create_anew, write_anew};
#[cfg(feature = "supervisor")]
pub use run::shell_command;
pub use run::{
    Conditions, Ending, Files, Limit, Limits, Streams, Usage, run, run_on_files, supervise_if_asked, with_stack,
};
