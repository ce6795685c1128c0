//! Talking to the user.

pub mod browser;
#[cfg_attr(unix, path = "clipboard/unix.rs")]
#[cfg_attr(windows, path = "clipboard/windows.rs")]
pub mod clipboard;
pub mod print;
mod progress;

pub use progress::Progress;
