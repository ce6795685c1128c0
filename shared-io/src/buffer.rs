//! A window that slides over the input, and knows which line it is on.

use super::utf16::Utf16;
use super::{Error, Result};
use std::io::{self, ErrorKind, Read};

/// Spare bytes on both sides of the data, so that a vector load near either end stays in bounds.
pub const MARGIN: usize = 64;
const CAPACITY: usize = 1 << 16;

pub struct Buffer {
    source: Option<Box<dyn Read>>,
    /// The unread data is `bytes[at..end]`. The last byte read stays before it, and a zero follows it.
    bytes: Vec<u8>,
    at: usize,
    end: usize,
    dropped_bytes: u64,
    dropped_lines: u64,
}

impl Buffer {
    pub fn new(source: Box<dyn Read>) -> Self {
        let mut bytes = vec![0; CAPACITY + 2 * MARGIN];
        bytes[MARGIN - 1] = b'\n';
        Self { source: Some(source), bytes, at: MARGIN, end: MARGIN, dropped_bytes: 0, dropped_lines: 0 }
    }

    pub fn unread(&self) -> &[u8] {
        &self.bytes[self.at..self.end]
    }

    /// The unread data with `MARGIN` bytes on each side.
    pub fn with_margins(&self) -> &[u8] {
        &self.bytes[self.at - MARGIN..self.end + MARGIN]
    }

    /// The `len` bytes just read, until the next `fill`.
    pub fn behind(&self, len: usize) -> &[u8] {
        &self.bytes[self.at - len..self.at]
    }

    /// How many bytes of the input have been read.
    pub fn offset(&self) -> u64 {
        self.dropped_bytes + (self.at - MARGIN) as u64
    }

    pub fn advance(&mut self, len: usize) {
        self.at += len;
    }

    /// The line of the last byte read, if `ahead` more were read.
    pub fn line(&self, ahead: usize) -> u64 {
        self.dropped_lines + count_lines(&self.bytes[MARGIN - 1..self.at + ahead - 1])
    }

    /// Takes nothing more from the source.
    pub fn close(&mut self) {
        self.source = None;
    }

    /// Waits for more input, and returns whether there may be some. The buffer doubles once for a long input,
    /// where fewer reads repay the fresh pages. Beyond that, only a token or line that outgrows it makes it grow.
    pub fn fill(&mut self) -> Result<bool> {
        let Some(source) = &mut self.source else { return Ok(false) };
        if self.at > MARGIN {
            self.dropped_bytes += (self.at - MARGIN) as u64;
            self.dropped_lines += count_lines(&self.bytes[MARGIN - 1..self.at - 1]);
            self.bytes.copy_within(self.at - 1..self.end, MARGIN - 1);
            (self.at, self.end) = (MARGIN, MARGIN + self.end - self.at);
        }
        let is_long = self.dropped_bytes > 1 << 21 && self.bytes.len() < 2 * CAPACITY;
        if is_long || self.end + MARGIN == self.bytes.len() {
            self.bytes.resize(self.bytes.len() + CAPACITY, 0);
        }
        let limit = self.bytes.len() - MARGIN;
        let received = source.read(&mut self.bytes[self.end..limit]);
        self.end += received.as_ref().unwrap_or(&0);
        self.bytes[self.end] = 0;
        match received {
            Ok(0) => self.close(),
            Ok(_) if self.dropped_bytes == 0 => self.detect_utf16(),
            Err(error) if error.kind() != ErrorKind::Interrupted => {
                return Err(Error::other(format!("cannot read the input: {error}")));
            }
            _ => {}
        }
        Ok(true)
    }

    fn detect_utf16(&mut self) {
        let unit = match self.unread() {
            [0xFF, 0xFE, ..] => u16::from_le_bytes,
            [0xFE, 0xFF, ..] => u16::from_be_bytes,
            _ => return,
        };
        let head = io::Cursor::new(self.unread().to_vec());
        self.source = self.source.take().map(|rest| Box::new(Utf16::new(head.chain(rest), unit)) as _);
        (self.end, self.bytes[MARGIN]) = (MARGIN, 0);
    }
}

fn count_lines(text: &[u8]) -> u64 {
    #[cfg(target_arch = "x86_64")]
    let (counted, text) = super::x86::lines::count(text);
    #[cfg(not(target_arch = "x86_64"))]
    let counted = 0;
    // Sums that fit in a byte let the compiler count a whole vector at a time.
    let in_run = |run: &[u8]| u64::from(run.iter().fold(0u8, |sum, &byte| sum + u8::from(byte == b'\n')));
    counted + text.chunks(128).map(in_run).sum::<u64>()
}

#[cfg(test)]
mod tests {
    #[test]
    fn lines_are_counted_past_what_a_byte_holds() {
        for len in [0, 31, 32, 33, 8159, 8160, 8192, 100_003] {
            assert_eq!(super::count_lines(&vec![b'\n'; len]), len as u64);
            assert_eq!(super::count_lines(&b"1\x8A\n".repeat(len)), len as u64);
        }
    }
}
