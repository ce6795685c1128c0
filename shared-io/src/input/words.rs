//! The fast way to find the end of a word or of a line: sixteen bytes at a time.

use super::{Input, Result, SLOTS};
use std::convert::TryInto;
use std::ops::Range;

const BLOCK_ONES: u128 = u128::from_le_bytes([1; 16]);
/// A batch converts each token to an integer. If it was read only as words, this many bytes go without one.
const PAUSE: u64 = 1 << 18;

impl Input {
    /// Reads one token, and converts it. If that fails, an error says that `kind` was expected.
    #[inline(always)]
    pub(super) fn convert_word<T>(&mut self, kind: &str, convert: impl FnOnce(&[u8]) -> Option<T>) -> Result<T> {
        let word = self.word()?;
        let value = if word.is_empty() { None } else { convert(&self.bytes[word.clone()]) };
        value.ok_or_else(move || self.unexpected(word, kind, String::new()))
    }

    /// Does what `token` does, with short cuts for ASCII.
    #[inline(always)]
    pub(super) fn word(&mut self) -> Result<Range<usize>> {
        let word = if self.taken < SLOTS { self.word_from_batch() } else { self.short_word() };
        match word {
            Some(word) => Ok(word),
            None => self.any_word(),
        }
    }

    /// The next token of the batch, where the batch's end repeats the last end.
    #[inline(always)]
    fn word_from_batch(&mut self) -> Option<Range<usize>> {
        let &[before, end] = self.ends.get(self.taken..self.taken + 2)? else { return None };
        let (mut start, end) = (self.at + usize::from(before) + 1, self.at + usize::from(end));
        while *self.bytes[..end].get(start)? <= b' ' {
            start += 1;
        }
        self.taken += 1;
        self.words_taken += 1;
        Some(start..end)
    }

    /// A word of one byte after one blank.
    #[inline(always)]
    pub(super) fn ascii_letter(&mut self) -> Option<char> {
        if let Some(&before) = self.ends.get(self.taken) {
            let end = *self.ends.get(self.taken + 1).filter(|&&end| end == before + 2)?;
            let letter = self.bytes[self.at + usize::from(end) - 1];
            self.taken += 1;
            self.words_taken += 1;
            return Some(letter.into());
        }
        let next = self.bytes[..self.end].get(self.at..self.at + 3)?;
        let [b'\n' | b' ', letter @ b'!'..=b'~', b' ' | b'\n'] = *next else { return None };
        self.at += 2;
        Some(letter.into())
    }

    /// A word of up to 16 bytes after one blank.
    #[inline(always)]
    fn short_word(&mut self) -> Option<Range<usize>> {
        let start = self.at + 1;
        let [b'\n' | b' ', block @ ..] = self.bytes.get(self.at..start + 16)? else { return None };
        let end = start + first_marked(block, is_not_graphic);
        if end == start || end >= self.end || !matches!(self.bytes[end], b'\n' | b' ' | b'\r') {
            return None;
        }
        self.at = end;
        Some(start..end)
    }

    #[inline(never)]
    fn any_word(&mut self) -> Result<Range<usize>> {
        if self.taken == self.words_taken {
            self.scanned_to += PAUSE;
        }
        self.end_batch();
        loop {
            self.at += self.unread().iter().take_while(|byte| byte.is_ascii_whitespace()).count();
            if self.at < self.end || !self.fill()? {
                break;
            }
        }
        let len = self.find(is_not_graphic)?;
        if self.unread().get(len).is_some_and(|next| !next.is_ascii_whitespace()) {
            return self.unusual_word();
        }
        self.at += len;
        // Long words are found faster one by one.
        if len < 24 {
            (self.scan)(self);
        }
        Ok(self.at - len..self.at)
    }

    /// A word may be in any language. But a web page's blank would join two words, or hide in one.
    #[cold]
    fn unusual_word(&mut self) -> Result<Range<usize>> {
        let word = self.token()?;
        let bytes = &self.bytes[word.clone()];
        if String::from_utf8_lossy(bytes).contains(|c: char| c.is_whitespace() || c == '\u{200B}') {
            return Err(self.unexpected(word, "a word with no blank in it", String::new()));
        }
        Ok(word)
    }

    /// How many unread bytes come before a line end, or before the end of the input.
    #[inline]
    pub(super) fn line_length(&mut self) -> Result<usize> {
        let is_zero = |bytes: u128| bytes.wrapping_sub(BLOCK_ONES) & !bytes;
        self.find(|bytes| is_zero(bytes ^ (BLOCK_ONES * u128::from(b'\n'))))
    }

    /// Waits for the first byte that `mark` marks, and returns how many unread bytes come before it.
    #[inline]
    fn find(&mut self, mark: impl Fn(u128) -> u128 + Copy) -> Result<usize> {
        let mut seen = 0;
        loop {
            let unread = self.unread();
            for block in unread[seen..].chunks(16) {
                let len = first_marked(block, mark);
                if len < block.len() {
                    return Ok(seen + len);
                }
                seen += block.len();
            }
            if !self.fill()? {
                return Ok(seen);
            }
        }
    }
}

/// Marks blanks, control characters and all that is not ASCII.
#[inline]
fn is_not_graphic(bytes: u128) -> u128 {
    bytes.wrapping_sub(BLOCK_ONES * u128::from(b'!')) | bytes
}

/// The index of the first of up to 16 bytes whose top bit `mark` sets, or else a larger one. `mark` gets them as one
/// number, and may also set the bits of later bytes.
#[inline]
fn first_marked(block: &[u8], mark: impl Fn(u128) -> u128) -> usize {
    let bytes =
        block.try_into().unwrap_or_else(move |_| std::array::from_fn(move |at| block.get(at).copied().unwrap_or(0)));
    (mark(u128::from_le_bytes(bytes)) & (BLOCK_ONES << 7)).trailing_zeros() as usize / 8
}
