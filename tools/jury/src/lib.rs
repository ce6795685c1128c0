//! The setter's side of a problem. A problem's `jury.rs` implements [`Jury`] and names it in [`main!`]:
//!
//! ```no_run
//! use contest_jury::{Choices, Jury, line, numbers};
//!
//! contest_jury::main!(Sum);
//!
//! struct Sum;
//!
//! impl Jury for Sum {
//!     fn generate(&self, choices: &mut Choices) -> String {
//!         let values = choices.list(1..=100_000, |choices| choices.int(-1000..=1000));
//!         line([values.len()]) + &line(values)
//!     }
//!
//!     fn reference(&self, input: &str) -> String {
//!         line([numbers::<i64>(input)[1..].iter().sum::<i64>()])
//!     }
//! }
//! ```
#![warn(missing_docs)]

mod choices;
mod dialogue;
pub mod protocol;
mod reference;
#[cfg(any(test, feature = "shrink"))]
mod shrink;
#[cfg(feature = "sources")]
pub mod sources;
mod structures;
mod suite;

pub use choices::Choices;
pub use dialogue::Dialogue;
#[cfg(any(test, feature = "shrink"))]
pub use shrink::{Attempt, shrink};
pub use structures::Graph;
pub use suite::Suite;

use std::fmt::Display;
use std::str::FromStr;

/// What a problem's setter knows.
pub trait Jury: Sync {
    /// Makes a valid input, taking every decision from `choices`. Any choices must give a valid input: that is
    /// what lets a failure shrink. An empty string means that there is no generator yet.
    fn generate(&self, choices: &mut Choices) -> String;

    /// Makes an input of the largest size, to try the time and memory limits.
    fn largest(&self, _choices: &mut Choices) -> Option<String> {
        None
    }

    /// Answers a generated input by a plain method that shares nothing with the solution. It may be slow.
    ///
    /// While it is left out or `unimplemented!`, generated inputs have no answer, and `contest stress` needs `--ref`.
    fn reference(&self, _input: &str) -> String {
        unimplemented!("jury.rs has no `reference` yet")
    }

    /// Answers the largest input, if some independent method is quick enough. Without an answer, that input
    /// tries only the limits.
    fn largest_reference(&self, _input: &str) -> Option<String> {
        None
    }

    /// Says what is wrong with `output`, for a problem whose metadata has `checker = "jury"`. `answer` is one
    /// right answer, or empty if the case has none.
    fn check(&self, _input: &str, _output: &str, _answer: &str) -> Result<(), String> {
        panic!("the metadata says `checker = \"jury\"`, but jury.rs has no `check` function")
    }

    /// Talks to the solution and says what it did wrong, for a problem whose metadata has `interactor = "jury"`.
    /// The solution does not see `input`. Stdout goes to the solution, so print debug output to stderr.
    fn interact(&self, _input: &str, _solution: &mut Dialogue) -> Result<(), String> {
        panic!("the metadata says `interactor = \"jury\"`, but jury.rs has no `interact` function")
    }
}

/// Makes `jury.rs` a program that `contest` can talk to, and gives the problem's tests its `JURY`.
#[macro_export]
macro_rules! main {
    ($jury:expr) => {
        pub(crate) const JURY: &dyn $crate::Jury = &$jury;

        #[allow(dead_code, reason = "the tests include this file as a module")]
        fn main() -> std::process::ExitCode {
            $crate::protocol::serve(JURY)
        }
    };
}

/// Formats the items as one line, with spaces between them.
///
/// ```
/// assert_eq!(contest_jury::line([1, 2]), "1 2\n");
/// ```
pub fn line(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(" ") + "\n"
}

/// Parses every token of a valid input.
///
/// # Panics
/// A token is not a `T`.
///
/// ```
/// assert_eq!(contest_jury::numbers::<i8>("1\n-2\n"), [1, -2]);
/// ```
pub fn numbers<T: FromStr>(input: &str) -> Vec<T> {
    let parse = |token: &str| token.parse().unwrap_or_else(|_| panic!("the jury cannot read `{token}`"));
    input.split_whitespace().map(parse).collect()
}
