//! Talking to the user.

pub mod browser;
#[cfg_attr(unix, path = "clipboard/unix.rs")]
#[cfg_attr(windows, path = "clipboard/windows.rs")]
pub mod clipboard;
mod editor;
pub mod print;
mod progress;

pub use editor::Editor;
pub use progress::Progress;
