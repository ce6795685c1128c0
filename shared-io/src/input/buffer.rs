//! A window that slides over the input, and knows which line it is on.

use super::{Error, Input, KEPT, Result, utf16::Utf16};
use std::io::{self, Read};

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
        (self.at, self.end) = (KEPT, self.end - done);
        self.bytes.resize(self.bytes.len().max(self.end + CHUNK), 0);
        self.text.clear();
        match source.read(&mut self.bytes[self.end..][..CHUNK]) {
            Ok(0) => self.source = None,
            Ok(len) => self.end += len,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(Error::other(format!("cannot read the input: {error}"))),
        }
        let unit = match (self.dropped, self.unread()) {
            (0, [0xFF | 0xFE]) => return self.fill().and(Ok(true)),
            (0, [0xFF, 0xFE, ..]) => u16::from_le_bytes,
            (0, [0xFE, 0xFF, ..]) => u16::from_be_bytes,
            _ => return Ok(true),
        };
        let head = io::Cursor::new(self.unread().to_vec());
        self.source =
            self.source.take().map(|rest| Box::new(Utf16(io::BufReader::new(head.chain(rest)).bytes(), unit)) as _);
        self.end = KEPT;
        Ok(true)
    }
}

/// Sums that fit in a byte let the compiler count a whole vector at a time.
fn count_lines(text: &[u8]) -> u64 {
    let count = |chunk: &[u8]| chunk.iter().map(|&byte| u8::from(byte == b'\n')).sum::<u8>();
    text.chunks(224).map(count).map(u64::from).sum()
}
