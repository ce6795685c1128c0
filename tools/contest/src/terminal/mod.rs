//! Talking to the user.

#[cfg_attr(unix, path = "clipboard/unix.rs")]
#[cfg_attr(windows, path = "clipboard/windows.rs")]
pub mod clipboard;
pub mod print;
mod progress;

pub use progress::Progress;
