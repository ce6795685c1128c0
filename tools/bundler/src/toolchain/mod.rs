//! The compilers' runs: the reference build, and the compile of one file.

mod recording;
mod reference;
mod rustc;
mod wanted;

pub use contest_builder::{Build, Rustc, Unit};
pub use recording::Recorded;
pub use reference::Cargo;
pub use rustc::{Compile, Report, SOURCE, is_error, locations};
pub use wanted::is_library;
