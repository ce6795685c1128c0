//! The interactor's side of a dialogue with the solution.

use std::any::type_name;
use std::collections::VecDeque;
use std::fmt::Display;
use std::io::{self, BufRead, Write};
use std::str::FromStr;

/// The connection to the solution that [`Jury::interact`](crate::Jury::interact) gets.
#[derive(Debug)]
pub struct Dialogue {
    /// What is left of the solution's last line.
    tokens: VecDeque<String>,
}

impl Dialogue {
    /// The judge connects the solution to this process's stdin and stdout.
    pub(crate) fn new() -> Self {
        Self { tokens: VecDeque::new() }
    }

    /// Sends one line to the solution at once.
    pub fn say(&mut self, line: impl Display) {
        let mut stdout = io::stdout().lock();
        // If the solution has ended, the next `read` says so.
        writeln!(stdout, "{}", line.to_string().trim_end_matches('\n')).and_then(|()| stdout.flush()).ok();
    }

    /// Waits for the solution's next token.
    ///
    /// # Errors
    /// The solution has ended, or the token is not a `T`. The message suits a wrong answer.
    pub fn read<T: FromStr>(&mut self) -> Result<T, String> {
        loop {
            if let Some(token) = self.tokens.pop_front() {
                let kind = type_name::<T>();
                return token.parse().map_err(|_| format!("expected a value of type {kind}, found `{token:.40}`"));
            }
            let mut line = Vec::new();
            if io::stdin().lock().read_until(b'\n', &mut line).unwrap_or(0) == 0 {
                return Err("the solution's output ended too early".into());
            }
            self.tokens.extend(String::from_utf8_lossy(&line).split_whitespace().map(String::from));
        }
    }
}
