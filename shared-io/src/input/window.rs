//! A window that slides over the input, and knows which line it is on.

use super::{Error, Input, KEPT, Result};
use crate::shared::flush_shared;
use std::io::{ErrorKind, Read};

/// How many bytes the source is asked for at a time. glibc gives a buffer this large pages of its own, which keeps it
/// away from the few offsets in a page at which the kernel's copy is up to three times as slow on AMD processors.
const CHUNK: usize = 1 << 17;

impl Input {
    #[inline]
    pub(super) fn unread(&self) -> &[u8] {
        &self.bytes[self.at..self.end]
    }

    /// The line of `bytes[index]`.
    pub(super) fn line(&self, index: usize) -> u64 {
        self.lines + count_lines(&self.bytes[..index])
    }

    /// Waits for more input, and returns whether there may be some. Only a token or a line that outgrows the window
    /// makes it grow.
    pub(super) fn fill(&mut self) -> Result<bool> {
        let Some(source) = &mut self.source else { return Ok(false) };
        let done = self.at - KEPT;
        self.dropped += done as u64;
        self.lines += count_lines(&self.bytes[..done]);
        self.bytes.copy_within(done..self.end, 0);
        self.at -= done;
        self.end -= done;
        self.bytes.resize(self.bytes.len().max(self.end + CHUNK), 0);
        self.text.clear();

        flush_shared();
        match source.read(&mut self.bytes[self.end..self.end + CHUNK]) {
            Ok(0) => self.source = None,
            Ok(len) => self.end += len,
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(Error::other(format!("cannot read the input: {error}"))),
        }
        if self.dropped == 0 {
            self.drop_byte_order_mark()?;
        }
        Ok(true)
    }

    fn drop_byte_order_mark(&mut self) -> Result<()> {
        match self.unread() {
            [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => return Err(self.reject("the input is UTF-16; save it as UTF-8")),
            [0xEF | 0xFE | 0xFF] | [0xEF, 0xBB] => _ = self.fill()?,
            [0xEF, 0xBB, 0xBF, ..] => {
                self.bytes.drain(KEPT..KEPT + 3);
                self.end -= 3;
            }
            _ => {}
        }
        Ok(())
    }
}

/// Sums that fit in a byte let the compiler count a whole vector at a time.
fn count_lines(text: &[u8]) -> u64 {
    let mut lines = 0;
    for chunk in text.chunks(224) {
        lines += u64::from(chunk.iter().map(|&byte| u8::from(byte == b'\n')).sum::<u8>());
    }
    lines
}
