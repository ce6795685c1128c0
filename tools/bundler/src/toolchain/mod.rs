//! Running Cargo and rustc.

mod cargo;
mod record;
mod recording;
mod rustc;
mod wanted;

pub use cargo::{Build, Cargo};
pub use record::Unit;
pub use recording::Recorded;
pub use rustc::{Report, Rustc, SOURCE, code, is_error, locations};
pub use wanted::is_library;

// Cargo runs this file as a program of its own. It is a module only so that the compiler and the lints see it.
#[cfg(test)]
#[allow(dead_code)]
mod wrapper;
