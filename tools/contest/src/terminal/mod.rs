//! Talking to the user.

pub mod clipboard;
pub mod print;
mod progress;

pub use progress::Progress;
