//! The rules that a problem is judged by.

use crate::Stack;
use serde::Deserialize;

/// The rules that every command and test judges a problem by.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rules {
    /// How an output is compared with the answer, where there is no checker.
    pub compare: Compare,
    /// Whether that comparison ignores the case of letters.
    pub ignore_case: bool,
    /// The absolute or relative error that it allows in a number.
    pub tolerance: Option<f64>,
    /// How the checker and the interactor are called.
    pub protocol: Protocol,
    /// The stack that the judge gives.
    pub stack: Stack,
}

/// The `compare` setting.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "kebab-case")]
pub enum Compare {
    /// The same tokens, however they are spaced.
    Tokens,
    /// The same tokens on the same lines. Blank lines and the width of a gap do not count.
    TokensByLine,
    /// The same lines. Only spaces at the end of a line and blank lines at the end do not count.
    Lines,
}

/// The `protocol` setting.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq)]
#[serde(rename_all = "kebab-case")]
pub enum Protocol {
    /// `checker INPUT OUTPUT ANSWER`, which accepts with exit 0.
    #[default]
    Testlib,
    /// `validator INPUT ANSWER FEEDBACK_DIR/`, which gets the output on stdin and accepts with exit 42.
    Kattis,
}

impl Rules {
    /// Whether these rules take `output` for `answer`, where there is no checker.
    pub fn accepts(&self, output: &str, answer: &str) -> bool {
        output == answer
            || matches!(crate::compare::first_difference(output.as_bytes(), answer.as_bytes(), self), Ok(None))
    }
}
