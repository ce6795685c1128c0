//! UTF-16, as PowerShell's `>` writes it, turned into UTF-8 while it streams.

use std::io::{self, Read};

/// A source, and its byte order.
pub(super) struct Utf16<R>(pub(super) io::Bytes<R>, pub(super) fn([u8; 2]) -> u16);

/// It gives one character at a time, so as not to wait for input that nobody has asked for. Half a unit at the end is
/// padding if it is NUL or Ctrl-Z.
impl<R: Read> Read for Utf16<R> {
    fn read(&mut self, space: &mut [u8]) -> io::Result<usize> {
        let mut units = Vec::new();
        while let [] | [0xD800..=0xDBFF] = units[..] {
            let Some(first) = self.0.next().transpose()? else { break };
            units.push(match (first, self.0.next().transpose()?) {
                (_, Some(second)) => self.1([first, second]),
                (0 | 0x1A, None) => 0,
                _ => 0xFFFD,
            });
        }
        let text = String::from_utf16_lossy(&units);
        text.as_bytes().read(space)
    }
}
