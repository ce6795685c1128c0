//! The one line that a refused input gets.

use super::shared::stop_sharing;
use std::fmt::{self, Display};

/// The result of reading, and of a `solve` function.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a run failed. It displays as one line, and is one pointer wide so that `?` is cheap.
///
/// ```
/// let error = shared_io::Input::from_bytes("\n300").read::<u8>().unwrap_err();
/// assert_eq!(error.to_string(), "line 2: expected an integer in 0..=255, found 300");
/// ```
#[derive(Debug)]
pub struct Error(pub(super) Box<Fault>);

/// A token's `limits` are empty unless it is of the right kind, but too large or too small for its type.
#[derive(Debug)]
pub(super) enum Fault {
    Token { line: u64, kind: String, limits: String, found: String },
    Other(String),
}

impl Error {
    pub(super) fn other(message: String) -> Self {
        Self(Box::new(Fault::Other(message)))
    }

    /// Sends what was written, and ends the program with this line and exit 1. Without an entry point, as in a test,
    /// it panics.
    #[cold]
    pub(super) fn stop(self) -> ! {
        if !stop_sharing() {
            panic!("{}", self);
        }
        eprintln!("{self}");
        std::process::exit(1)
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &*self.0 {
            Fault::Token { line, kind, limits, found } => {
                write!(f, "line {line}: expected {kind}{limits}, found {found}")
            }
            Fault::Other(message) => f.write_str(message),
        }
    }
}

impl std::error::Error for Error {}

/// Returns a token as an error shows it: cut short, with invisible characters spelled out.
pub(super) fn show(token: &[u8]) -> String {
    if token.is_empty() {
        return "the end of the input".into();
    }
    let text = String::from_utf8_lossy(token);
    let mut shown: String = text.chars().take(48).flat_map(char::escape_debug).collect();
    if text.chars().count() > 48 {
        shown += "...";
    }
    if !token.is_ascii() {
        shown += " (not ASCII)";
    }
    shown
}
