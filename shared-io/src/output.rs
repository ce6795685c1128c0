//! The writer that a solution holds.

use super::digits::{self, ROOM};
use super::{Error, Result, Writable};
use std::io::{self, ErrorKind, Write};

const CAPACITY: usize = 1 << 16;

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
    bytes: Box<[u8; CAPACITY]>,
    len: usize,
    /// The integers written so far, merged by `|`.
    earlier: u64,
    sink: Sink,
    failure: Option<io::Error>,
}

enum Sink {
    Stdout,
    Stream(Box<dyn Write>),
    Memory(Vec<u8>),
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
        Self::with_sink(Sink::Stream(Box::new(sink)))
    }

    /// Keeps what is written, for [`into_bytes`](Self::into_bytes) or [`into_string`](Self::into_string).
    pub fn memory() -> Self {
        Self::with_sink(Sink::Memory(Vec::new()))
    }

    pub(super) fn stdout() -> Self {
        Self::with_sink(Sink::Stdout)
    }

    fn with_sink(sink: Sink) -> Self {
        let bytes = vec![0; CAPACITY].try_into().expect("the lengths are equal");
        Self { bytes, len: 0, earlier: 0, sink, failure: None }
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
        self.drain();
        if matches!((&self.sink, &self.failure), (Sink::Stdout, Some(error)) if is_closed(error)) {
            std::process::exit(0);
        }
    }

    /// Flushes, and reports the first write that failed. A closed pipe is not a failure.
    pub fn finish(mut self) -> Result<()> {
        self.drain();
        match &self.failure {
            Some(error) if !is_closed(error) => Err(Error::other(format!("cannot write the output: {error}"))),
            _ => Ok(()),
        }
    }

    /// Returns what was written to [`memory`](Self::memory). Any other writer has kept nothing.
    pub fn into_bytes(mut self) -> Vec<u8> {
        self.drain();
        match &mut self.sink {
            Sink::Memory(bytes) => std::mem::take(bytes),
            _ => Vec::new(),
        }
    }

    /// Returns [`into_bytes`](Self::into_bytes) as text, with U+FFFD for what is not UTF-8.
    pub fn into_string(self) -> String {
        String::from_utf8_lossy(&self.into_bytes()).into_owned()
    }

    /// Where to write next, with at least `room` bytes free there.
    #[inline(always)]
    fn reserve(&mut self, room: usize) -> usize {
        if self.len <= CAPACITY - room {
            return self.len;
        }
        self.flush();
        0
    }

    #[inline(always)]
    pub(super) fn byte(&mut self, byte: u8) {
        let at = self.reserve(1);
        self.bytes[at] = byte;
        self.len = at + 1;
    }

    #[inline(always)]
    pub(super) fn integer(&mut self, negative: bool, magnitude: u64) {
        let at = self.reserve(ROOM);
        let room = (&mut self.bytes[at..at + ROOM]).try_into().expect("the lengths are equal");
        self.len = at + digits::write(room, negative, magnitude, self.earlier);
        self.earlier |= magnitude;
    }

    #[inline]
    pub(super) fn text(&mut self, text: &[u8]) {
        for piece in text.chunks(CAPACITY) {
            let at = self.reserve(piece.len());
            self.len = at + piece.len();
            self.bytes[at..self.len].copy_from_slice(piece);
        }
    }

    fn drain(&mut self) {
        let bytes = &self.bytes[..std::mem::take(&mut self.len)];
        let mut stdout = io::stdout();
        let sink: &mut dyn Write = match &mut self.sink {
            Sink::Stdout => &mut stdout,
            Sink::Stream(stream) => stream,
            Sink::Memory(kept) => kept,
        };
        if self.failure.is_none() {
            self.failure = sink.write_all(bytes).and_then(|()| sink.flush()).err();
        }
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        self.drain();
    }
}

fn is_closed(error: &io::Error) -> bool {
    error.kind() == ErrorKind::BrokenPipe
}
