//! The writer that a solution holds.

mod digits;
mod fixed;
mod writable;

pub use fixed::Fixed;
pub use writable::Raw;

use super::error::{Error, Result, STOPPED};
use digits::{E8, LAST, put, put_any};
use std::io::{self, ErrorKind::BrokenPipe, Write};

/// The size of the buffer.
const CAPACITY: usize = 1 << 16;

/// A type that [`Output`] can write: every integer type, `f32`, `f64`, `char`, strings, [`Word`](crate::Word), and
/// your own. Tuples of up to eight, arrays, slices, vectors, deques and sets are written with a space between their
/// elements.
///
/// ```
/// use shared_io::{Output, Writable};
///
/// struct Fraction(i64, u64);
///
/// impl Writable for Fraction {
///     fn write_to(&self, output: &mut Output) {
///         write!(output, "{}/{}", self.0, self.1);
///     }
/// }
///
/// let mut output = Output::memory();
/// output.line((Fraction(-1, 2), 'é', "word", 0.25, u128::MAX, vec![1, 2]));
/// assert_eq!(output.into_string(), "-1/2 é word 0.25 340282366920938463463374607431768211455 1 2\n");
/// ```
#[cfg_attr(
    has_diagnostic_attributes,
    diagnostic::on_unimplemented(
        message = "`{Self}` cannot be written as it is",
        note = "for an iterator, write `output.line_joined(items, ' ')` or `output.lines(items)`",
        note = "for a `bool`, write `if flag {{ \"Yes\" }} else {{ \"No\" }}`",
        note = "for an `Option`, write `value.unwrap_or(-1)`, or `match` on it",
        note = "for any other type with `Display`, write `Text(value)`"
    )
)]
pub trait Writable {
    /// Writes the value, with nothing after it.
    fn write_to(&self, output: &mut Output);
}

/// Writes through a fixed buffer. Writing returns nothing: the first failure is kept for
/// [`finish`](Self::finish), and dropping the writer flushes it.
///
/// ```
/// let mut output = shared_io::Output::memory();
/// output.write("sum: ");
/// output.line(i64::MIN);
/// assert_eq!(output.into_string(), "sum: -9223372036854775808\n");
/// ```
pub struct Output {
    /// What has been written is `bytes[..len]`.
    bytes: Box<[u8; CAPACITY]>,
    len: usize,
    /// Without a sink, the bytes move to `kept`.
    pub(super) sink: Option<Box<dyn Write>>,
    kept: Vec<u8>,
    is_stdout: bool,
    failure: Option<io::Error>,
    /// Numbers below this take the short path. After a longer one it is 0 until the buffer is sent, so that a mix
    /// such as `7 4200000007 31` does not make the processor guess. Either path gives the same digits.
    short_below: u64,
}

impl Output {
    /// Writes to any sink. [`run`](crate::run) makes the one for stdout.
    ///
    /// ```
    /// let mut output = shared_io::Output::new(std::io::sink());
    /// output.line(1);
    /// assert!(output.finish().is_ok());
    /// ```
    pub fn new(sink: impl Write + 'static) -> Self {
        Self::to(Some(Box::new(sink)), false)
    }

    /// Keeps what is written, for [`into_bytes`](Self::into_bytes) or [`into_string`](Self::into_string).
    pub fn memory() -> Self {
        Self::to(None, false)
    }

    pub(super) fn to(sink: Option<Box<dyn Write>>, is_stdout: bool) -> Self {
        let bytes = Box::new([0; CAPACITY]);
        Self { bytes, len: 0, sink, kept: Vec::new(), is_stdout, failure: None, short_below: E8 }
    }

    /// Writes any [`Writable`] value, with nothing after it.
    #[inline(always)]
    pub fn write(&mut self, value: impl Writable) {
        value.write_to(self);
    }

    /// Writes any [`Writable`] value, and ends the line.
    #[inline(always)]
    pub fn line(&mut self, value: impl Writable) {
        value.write_to(self);
        self.byte(b'\n');
    }

    /// Writes each item on a line of its own.
    ///
    /// ```
    /// let mut output = shared_io::Output::memory();
    /// output.lines([[1, 2], [3, 4]]);
    /// assert_eq!(output.into_string(), "1 2\n3 4\n");
    /// ```
    #[inline]
    pub fn lines(&mut self, items: impl IntoIterator<Item = impl Writable>) {
        for item in items {
            self.line(item);
        }
    }

    /// Sends everything written so far. Call it after each query of an interactive problem.
    ///
    /// If the reader of stdout has gone, the program ends here with exit 0.
    ///
    /// ```
    /// let mut output = shared_io::Output::memory();
    /// output.line(('?', 50));
    /// output.flush();
    /// assert_eq!(output.into_string(), "? 50\n");
    /// ```
    #[cold]
    pub fn flush(&mut self) {
        if self.drain() == Some(BrokenPipe) && self.is_stdout {
            std::process::exit(0);
        }
    }

    /// Flushes, and reports the first write that failed. A closed pipe is not a failure.
    pub fn finish(mut self) -> Result<()> {
        self.drain();
        match &self.failure {
            Some(error) if error.kind() != BrokenPipe => Err(Error::other(format!("cannot write the output: {error}"))),
            _ => Ok(()),
        }
    }

    /// Returns what was written to [`memory`](Self::memory). Any other writer has kept nothing.
    pub fn into_bytes(mut self) -> Vec<u8> {
        self.drain();
        std::mem::take(&mut self.kept)
    }

    /// Returns [`into_bytes`](Self::into_bytes) as text, with U+FFFD for what is not UTF-8.
    pub fn into_string(self) -> String {
        String::from_utf8_lossy(&self.into_bytes()).into_owned()
    }

    #[inline(always)]
    fn byte(&mut self, byte: u8) {
        let len = self.reserve(1);
        self.bytes[len] = byte;
        self.len = len + 1;
    }

    #[inline]
    fn text(&mut self, text: &[u8]) {
        for piece in text.chunks(CAPACITY) {
            let len = self.reserve(piece.len());
            self.bytes[len..][..piece.len()].copy_from_slice(piece);
            self.len = len + piece.len();
        }
    }

    /// 32 bytes hold a sign, twenty digits, and what a write of eight bytes puts beyond them.
    #[inline(always)]
    fn integer(&mut self, is_negative: bool, magnitude: u64) {
        let len = self.reserve(32);
        let room = &mut self.bytes[len..len + 32];
        room[0] = b'-';
        if magnitude < self.short_below {
            self.len = len + put(room, is_negative.into(), magnitude, LAST);
        } else {
            self.short_below = 0;
            self.len = len + put_any(room, is_negative.into(), magnitude);
        }
    }

    /// Makes room for this many bytes, which is at most `CAPACITY`, and returns where they go.
    #[inline(always)]
    fn reserve(&mut self, room: usize) -> usize {
        if self.len <= CAPACITY - room {
            return self.len;
        }
        self.flush();
        0
    }

    /// Sends the bytes on, and returns the kind of the first failure.
    fn drain(&mut self) -> Option<io::ErrorKind> {
        let bytes = &self.bytes[..self.len];
        match &mut self.sink {
            None => self.kept.extend(bytes),
            Some(_) if self.failure.is_some() => {}
            Some(sink) => self.failure = sink.write_all(bytes).and_then(move |()| sink.flush()).err(),
        }
        self.len = 0;
        self.short_below = E8;
        self.failure.as_ref().map(io::Error::kind)
    }
}

/// After bad input to [`Input::get`](crate::Input::get), dropping the writer for stdout ends the program.
impl Drop for Output {
    fn drop(&mut self) {
        self.drain();
        if self.is_stdout && STOPPED.is_completed() {
            std::process::exit(1);
        }
    }
}
