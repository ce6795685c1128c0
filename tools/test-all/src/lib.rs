//! Finding the problems of a workspace without Cargo.
#![warn(missing_docs)]

#[cfg(feature = "sources")]
pub mod sources;
