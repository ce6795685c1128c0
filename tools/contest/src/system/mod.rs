//! Files, commands and requests, with no knowledge of problems.

pub mod command_line;
pub mod files;
pub mod fingerprint;
pub mod http;
pub mod rust_source;
pub mod staging;
pub mod stdin;
pub mod text;
