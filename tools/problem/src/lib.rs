//! A judge problem: its metadata, its cases, and the one definition of a right answer.
//!
//! This crate reads files and starts no process, so that every tool and every test can share it.
#![warn(missing_docs)]

mod cases;
mod exit;
mod file_io;
mod grade;
mod layout;
mod misplaced;
mod pasted;
mod profile;
pub mod programs;
mod protocols;
mod root;
mod rules;
mod site;
#[cfg(feature = "sources")]
pub mod sources;
mod stack;
mod table;
mod task;
mod text;

pub use cases::{Case, Expected, complete_cases, expected_for, find_cases, is_case_file, snapshot_names};
pub use exit::{WINDOWS_STACK_OVERFLOW, describe_exit};
pub use file_io::{FileIo, FileName};
pub use grade::{Finished, Ruling};
pub use pasted::plain_input;
pub use profile::{Memory, OutputLimit, Profile, ProvidedCrate, RustVersion, Stack, UnknownJudge};
pub use root::{GENERATED_HEADING, workspace_manifest};
pub use rules::{Compare, Protocol, Rules};
pub use site::Site;
pub use stack::widen_stack;
pub use table::{Manifest, ProblemTable};
pub use task::{Grading, Helper, Task, USUAL_TIME_MS};
pub use text::{excerpt, read_text};
