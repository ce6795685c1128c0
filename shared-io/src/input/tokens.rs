//! The exact way to find a token: it copes with anything that a file or a paste can hold.

use super::{Input, Range, Result};

/// White space, or a character of zero width.
pub(super) fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FEFF}')
}

/// What may follow the last token: blanks, NUL and Ctrl-Z.
pub(super) fn is_padding(c: char) -> bool {
    is_blank(c) || c == '\0' || c == '\x1A'
}

impl Input {
    /// Reads the next token, and returns where it is until the next `fill`. It is empty at the end of the input.
    pub(super) fn token(&mut self) -> Result<Range<usize>> {
        self.end_batch();
        while let Some(blank) = self.peek(0)?.filter(|&c| is_blank(c)) {
            self.at += blank.len_utf8();
        }
        let (mut seen, mut visible, mut unpadded) = (0, 0, 0);
        while let Some(c) = self.peek(seen)?.filter(|c| !c.is_whitespace()) {
            seen += c.len_utf8();
            visible = if is_blank(c) { visible } else { seen };
            unpadded = if is_padding(c) { unpadded } else { seen };
        }
        let len = if unpadded < visible && self.ends_at(seen)? { unpadded } else { visible };
        self.at += len;
        Ok(self.at - len..self.at)
    }

    /// Whether only padding lies beyond `ahead` unread bytes. It does not look twice at a run of padding.
    pub(super) fn ends_at(&mut self, ahead: usize) -> Result<bool> {
        let start = self.dropped + self.at as u64;
        self.padded_to = self.padded_to.max(start + ahead as u64);
        loop {
            match self.peek((self.padded_to - start) as usize)? {
                Some(c) if is_padding(c) => self.padded_to += c.len_utf8() as u64,
                next => return Ok(next.is_none()),
            }
        }
    }

    /// The character beyond `ahead` unread bytes. A byte that is not UTF-8 counts as a `?`.
    pub(super) fn peek(&mut self, ahead: usize) -> Result<Option<char>> {
        if let Some(&byte @ 0..=127) = self.unread().get(ahead) {
            return Ok(Some(byte.into()));
        }
        for width in 1..=4 {
            while self.end < self.at + ahead + width && self.fill()? {}
            match self.unread().get(ahead..ahead + width).map(std::str::from_utf8) {
                Some(Ok(text)) => return Ok(text.chars().next()),
                Some(Err(error)) if error.error_len().is_none() => {}
                _ => break,
            }
        }
        Ok(self.unread().get(ahead).map(|_| '?'))
    }
}
