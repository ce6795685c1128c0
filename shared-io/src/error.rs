//! The one line that a refused input gets.

use std::fmt::{self, Debug, Display};

/// The result of reading, and of a `solve` function.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a run failed. It displays as one line, and is one pointer wide so that `?` is cheap.
///
/// ```
/// let error = shared_io::Input::from_bytes("\n300").read::<u8>().unwrap_err();
/// assert_eq!(error.to_string(), "line 2: expected an integer in 0..=255, found 300");
/// ```
#[derive(Debug)]
pub struct Error(Box<Fault>);

#[derive(Debug)]
enum Fault {
    Token { line: u64, expected: String, found: String },
    Other(String),
}

impl Error {
    pub(super) fn other(message: String) -> Self {
        Self(Box::new(Fault::Other(message)))
    }

    pub(super) fn token(line: u64, expected: &str, found: String) -> Self {
        Self(Box::new(Fault::Token { line, expected: expected.into(), found }))
    }

    /// Restates a bad token in terms of the field that it was read for. The field's range replaces its type's, as
    /// in "an integer in 0..=255".
    #[cold]
    pub(super) fn in_field(self, name: &str, range: impl Debug) -> Self {
        let Fault::Token { line, expected, found } = &*self.0 else { return self };
        let kind = if expected.contains("..") { String::new() } else { format!("{expected} ") };
        Self::other(format!("line {line}: {name} must be {kind}in {range:?}, found {found}"))
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &*self.0 {
            Fault::Token { line, expected, found } => {
                write!(f, "line {line}: expected {expected}, found {found}")
            }
            Fault::Other(message) => f.write_str(message),
        }
    }
}

impl std::error::Error for Error {}

/// Returns a token as an error shows it: cut short, with invisible characters spelled out.
pub fn show(token: &[u8]) -> String {
    let text = String::from_utf8_lossy(token);
    let mut shown: String = text.chars().take(48).flat_map(char::escape_debug).collect();
    if text.chars().nth(48).is_some() {
        shown += "...";
    }
    shown
}
