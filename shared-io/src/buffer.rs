//! The bytes that were written and not yet sent.

use super::Error;
use super::decimal::{E8, put, put_long};
use std::cell::RefCell;
use std::fmt;
use std::io::{self, ErrorKind, Write};
use std::rc::Rc;

const CAPACITY: usize = 1 << 16;

pub(super) struct Buffer {
    /// What waits to be sent is `bytes[..len]`.
    bytes: Box<[u8; CAPACITY]>,
    len: usize,
    /// Numbers below this take the short path. After a longer one it is 0 until the buffer is sent, so that a mix
    /// such as `7 4200000007 31` does not make the processor guess. Either path gives the same digits.
    short_below: u64,
    /// Without a sink, the bytes move to `kept`.
    pub(super) sink: Option<Box<dyn Write>>,
    pub(super) kept: Vec<u8>,
}

impl Buffer {
    pub(super) fn new(sink: Option<Box<dyn Write>>) -> Rc<RefCell<Self>> {
        let bytes = Box::new([0; CAPACITY]);
        Rc::new(RefCell::new(Self { bytes, len: 0, short_below: E8, sink, kept: Vec::new() }))
    }

    #[inline(always)]
    pub(super) fn byte(&mut self, byte: u8) {
        let len = self.reserve(1);
        self.bytes[len] = byte;
        self.len = len + 1;
    }

    #[inline]
    pub(super) fn text(&mut self, text: &[u8]) {
        for piece in text.chunks(CAPACITY) {
            let len = self.reserve(piece.len());
            self.bytes[len..len + piece.len()].copy_from_slice(piece);
            self.len = len + piece.len();
        }
    }

    /// 32 bytes hold a sign, twenty digits, and what a write of eight bytes puts beyond them.
    #[inline(always)]
    pub(super) fn integer(&mut self, is_negative: bool, magnitude: u64) -> &mut Self {
        let len = self.reserve(32);
        let room = &mut self.bytes[len..len + 32];
        room[0] = b'-';
        if magnitude < self.short_below {
            self.len = len + put(room, is_negative.into(), magnitude, 0);
        } else {
            self.short_below = 0;
            self.len = len + put_long(room, is_negative.into(), magnitude);
        }
        self
    }

    /// Replaces the byte that is followed by `distance` others, which must belong to the same integer.
    pub(super) fn overwrite(&mut self, distance: usize, byte: u8) {
        self.bytes[self.len - distance - 1] = byte;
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

    /// Sends the bytes, and ends the program if they cannot be written.
    #[cold]
    pub(super) fn flush(&mut self) {
        match self.send() {
            Ok(()) => {}
            Err(error) if error.kind() == ErrorKind::BrokenPipe => std::process::exit(0),
            Err(error) => Error::other(format!("cannot write the output: {error}")).stop(),
        }
    }

    pub(super) fn send(&mut self) -> io::Result<()> {
        let len = std::mem::take(&mut self.len);
        self.short_below = E8;
        let sink = self.sink.as_deref_mut().unwrap_or(&mut self.kept);
        sink.write_all(&self.bytes[..len])?;
        sink.flush()
    }
}

/// The buffer is borrowed for each piece alone, so a `Display` implementation may print too.
pub(super) fn format_into(buffer: &RefCell<Buffer>, arguments: fmt::Arguments) {
    struct Adapter<'b>(&'b RefCell<Buffer>);
    impl fmt::Write for Adapter<'_> {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            self.0.borrow_mut().text(text.as_bytes());
            Ok(())
        }
    }
    fmt::write(&mut Adapter(buffer), arguments).expect("a Display implementation returned an error");
}
