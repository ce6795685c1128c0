//! Showing that work goes on.

use super::print::status;
use console::{Term, truncate_str};
use std::fmt::Display;

/// One line that changes on a terminal, and a line for each step elsewhere. It is cleared when dropped.
pub struct Progress(Option<Term>);

impl Progress {
    pub fn new() -> Self {
        Self(Some(Term::stderr()).filter(Term::is_term))
    }

    pub fn step(&self, text: impl Display) {
        if self.0.is_some() { self.detail(text) } else { status(text) }
    }

    /// Progress that is too frequent for a log.
    pub fn detail(&self, text: impl Display) {
        let Some(terminal) = &self.0 else { return };
        self.clear();
        // A line that wraps could not be cleared.
        let columns = usize::from(terminal.size().1).saturating_sub(1);
        terminal.write_str(&truncate_str(&text.to_string(), columns, "")).ok();
    }

    /// Makes room for other text. The next step shows the line again.
    pub fn clear(&self) {
        if let Some(terminal) = &self.0 {
            terminal.clear_line().ok();
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.clear();
    }
}
