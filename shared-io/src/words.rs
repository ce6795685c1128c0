//! The fast way to find a word: ASCII between ASCII blanks, sixteen bytes at a time. The rest is left to `tokens`.

use super::batch::is_blank;
use super::buffer::{Buffer, MARGIN};
use super::{Input, Result};

const ONES: u128 = u128::from_le_bytes([1; 16]);

impl Input {
    /// Reads one token as `token` does, but first offers it to `quick` if it is plain and has arrived whole.
    #[inline]
    pub(super) fn word<T>(
        &mut self,
        kind: &str,
        quick: impl FnOnce(&[u8]) -> Option<T>,
        convert: impl FnOnce(&[u8]) -> Option<T>,
    ) -> Result<T> {
        let value = self.on_buffer(|buffer| {
            let start = buffer.unread().iter().position(|&byte| !is_blank(byte))?;
            let end = buffer.find(start, |bytes| bytes.wrapping_sub(ONES * 0x21) | bytes)?;
            let value = is_blank(buffer.unread()[end]).then(|| quick(&buffer.unread()[start..end]))??;
            buffer.advance(end);
            Some(value)
        });
        value.map_or_else(|| self.token(kind, |token| convert(token).ok_or(None)), Ok)
    }
}

impl Buffer {
    /// The first line end among the unread bytes from `start` on.
    pub fn find_line_end(&self, start: usize) -> Option<usize> {
        let is_zero = |bytes: u128| bytes.wrapping_sub(ONES) & !bytes;
        self.find(start, |bytes| is_zero(bytes ^ (ONES * u128::from(b'\n'))))
    }

    /// The first unread byte from `at` on whose top bit `mark` sets. It may also set those of later bytes.
    #[inline]
    fn find(&self, mut at: usize, mark: impl Fn(u128) -> u128) -> Option<usize> {
        let text = &self.with_margins()[MARGIN..];
        let len = text.len() - MARGIN;
        while at < len {
            let marks = mark(u128::from_le_bytes(text[at..at + 16].try_into().ok()?)) & (ONES << 7);
            if marks != 0 {
                return Some(at + marks.trailing_zeros() as usize / 8).filter(|&found| found < len);
            }
            at += 16;
        }
        None
    }
}
