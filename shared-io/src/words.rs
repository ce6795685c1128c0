//! The fast way to find a word: ASCII between ASCII blanks, eight bytes at a time. The rest is left to `tokens`.

use super::batch::is_blank;
use super::buffer::{Buffer, MARGIN};
use super::{Input, Result};

const ONES: u64 = u64::from_le_bytes([1; 8]);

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
        let is_zero = |bytes: u64| bytes.wrapping_sub(ONES) & !bytes;
        self.find(start, |bytes| is_zero(bytes ^ (ONES * u64::from(b'\n'))))
    }

    /// The first unread byte from `start` on whose top bit `mark` sets. It may also set those of later bytes.
    #[inline]
    fn find(&self, start: usize, mark: impl Fn(u64) -> u64) -> Option<usize> {
        let (text, len) = (&self.with_margins()[MARGIN..], self.unread().len());
        let found = (start..len).step_by(8).find_map(|at| {
            let marks = mark(u64::from_le_bytes(text[at..at + 8].try_into().ok()?)) & (ONES << 7);
            (marks != 0).then(|| at + marks.trailing_zeros() as usize / 8)
        });
        found.filter(|&at| at < len)
    }
}
