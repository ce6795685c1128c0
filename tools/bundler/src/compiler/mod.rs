//! What the bundler knows of rustc. None of it is promised by Rust, so this is where a new release needs changes.
#![allow(clippy::mutable_key_type, reason = "a symbol is hashed by its index, and not by its program's caches")]

pub mod aliases;
pub mod diagnostics;
pub mod flags;
pub mod lints;
pub mod llvm;
pub mod names;
pub mod probe;
pub mod samples;
pub mod std_drops;
pub mod std_effects;
pub mod std_symbols;
