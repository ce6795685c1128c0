//! The writer that a solution holds.

mod fixed;
mod writable;

pub use fixed::Fixed;
pub use writable::Raw;

use super::{Error, Result};
use std::io::{self, ErrorKind::BrokenPipe, Write};

/// The buffer is sent on once it holds this much.
const CAPACITY: usize = 1 << 16;

/// A type that [`Output`] can write: every integer type, `f32`, `f64`, `char`, strings, and your own. Tuples
/// of up to eight, arrays, slices and vectors are written with a space between their elements.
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
    bytes: Vec<u8>,
    /// Without a sink, the bytes are kept.
    sink: Option<Box<dyn Write>>,
    is_stdout: bool,
    failure: Option<io::Error>,
    write_integer: fn(&mut Vec<u8>, bool, u64),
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
        let mut output = Self::memory();
        output.sink = Some(Box::new(sink));
        output
    }

    /// Keeps what is written, for [`into_bytes`](Self::into_bytes) or [`into_string`](Self::into_string).
    pub fn memory() -> Self {
        let mut output = Self { bytes: Vec::new(), sink: None, is_stdout: false, failure: None, write_integer };
        output.accelerate();
        output
    }

    /// The buffer starts at its full size, because growing step by step would touch twice as many fresh pages.
    pub(super) fn stdout() -> Self {
        let bytes = Vec::with_capacity(2 * CAPACITY);
        Self { bytes, sink: Some(Box::new(io::stdout())), is_stdout: true, failure: None, write_integer }
    }

    pub(super) fn accelerate(&mut self) {
        #[cfg(target_arch = "x86_64")]
        if let Some(write) = crate::x86::digits::writer() {
            self.write_integer = write;
        }
    }

    /// Writes without vector code, as under [`run_small`](crate::run_small), to compare the two.
    ///
    /// ```
    /// let mut output = shared_io::Output::memory().portable();
    /// output.line(-12);
    /// assert_eq!(output.into_string(), "-12\n");
    /// ```
    #[must_use]
    pub fn portable(mut self) -> Self {
        self.write_integer = write_integer;
        self
    }

    /// Writes any [`Writable`] value, with nothing after it.
    #[inline(always)]
    pub fn write(&mut self, value: impl Writable) {
        value.write_to(self);
        if self.bytes.len() >= CAPACITY {
            self.flush();
        }
    }

    /// Writes any [`Writable`] value, and ends the line.
    #[inline(always)]
    pub fn line(&mut self, value: impl Writable) {
        value.write_to(self);
        self.bytes.push(b'\n');
        if self.bytes.len() >= CAPACITY {
            self.flush();
        }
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
        std::mem::take(&mut self.bytes)
    }

    /// Returns [`into_bytes`](Self::into_bytes) as text, with U+FFFD for what is not UTF-8.
    pub fn into_string(self) -> String {
        String::from_utf8_lossy(&self.into_bytes()).into_owned()
    }

    #[inline]
    fn text(&mut self, text: &[u8]) {
        for piece in text.chunks(CAPACITY) {
            if self.bytes.len() >= CAPACITY {
                self.flush();
            }
            self.bytes.extend_from_slice(piece);
        }
    }

    /// Sends the bytes on, and returns the kind of the first failure.
    fn drain(&mut self) -> Option<io::ErrorKind> {
        let sink = self.sink.as_mut()?;
        if self.failure.is_none() {
            self.failure = sink.write_all(&self.bytes).and_then(|()| sink.flush()).err();
        }
        self.bytes.clear();
        self.failure.as_ref().map(io::Error::kind)
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        self.drain();
    }
}

fn write_integer(bytes: &mut Vec<u8>, negative: bool, magnitude: u64) {
    bytes.extend(negative.then_some(b'-'));
    _ = write!(bytes, "{magnitude}");
}
