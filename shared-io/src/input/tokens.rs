//! The exact way to find a token, a byte at a time.

use super::{Input, Range, Result};

/// As in a text file of Windows, no token lies beyond it.
pub(super) const CTRL_Z: u8 = 0x1A;

pub(super) fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

impl Input {
    /// Reads the next token, and returns where it is until the next `fill`. It is empty at the end of the input.
    pub(super) fn token(&mut self) -> Result<Range<usize>> {
        self.end_batch();
        while self.peek(0)?.is_some_and(is_blank) {
            self.at += 1;
        }
        let mut len = 0;
        while self.peek(len)?.is_some_and(|byte| !is_blank(byte) && byte != CTRL_Z) {
            len += 1;
        }
        self.at += len;
        Ok(self.at - len..self.at)
    }

    /// The byte beyond `ahead` unread ones.
    pub(super) fn peek(&mut self, ahead: usize) -> Result<Option<u8>> {
        while self.unread().len() <= ahead && self.fill()? {}
        Ok(self.unread().get(ahead).copied())
    }

    /// Whether only blanks and Ctrl-Z lie beyond `ahead` unread bytes. It does not look twice at a run of those.
    pub(super) fn ends_at(&mut self, ahead: usize) -> Result<bool> {
        let start = self.dropped + self.at as u64;
        self.blank_to = self.blank_to.max(start + ahead as u64);
        loop {
            match self.peek((self.blank_to - start) as usize)? {
                Some(byte) if is_blank(byte) || byte == CTRL_Z => self.blank_to += 1,
                next => return Ok(next.is_none()),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::Input;

    /// Otherwise `is_at_end` before each of a million blank lines would take hours.
    #[test]
    fn a_run_of_blanks_is_looked_at_once() {
        let mut input = Input::from_bytes("\n\n\n\nx");
        assert!(!input.is_at_end().unwrap());
        let last_blank = input.at + 3;
        input.bytes[last_blank..=last_blank + 1].copy_from_slice(b"x\n");
        assert!(input.is_at_end().unwrap(), "it saw the changed byte, so it looked again");
    }
}
