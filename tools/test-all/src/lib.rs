//! Finding the problems of a workspace without Cargo, and letting Cargo build the archived ones.
//!
//! `contest` and the program behind `just test-all` share this. Every workspace compiles it, so it stays light.
#![warn(missing_docs)]

mod archive;
mod crates;
#[cfg(feature = "sources")]
pub mod sources;

pub use archive::{Archive, Turn, Versions};
pub use crates::{Crate, crate_folders, subfolders};

/// The folder of the problems that Cargo sees.
pub const CRATES: &str = "crates";
/// The folder of the problems that it does not see.
pub const ARCHIVE: &str = "archive";
/// The folder of the tool's own crates in a user's workspace.
pub const TOOL_CRATES: &str = ".contest";
