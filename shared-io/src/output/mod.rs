//! The writer that a solution holds.

mod fixed;
mod writable;

pub use fixed::Fixed;
pub use writable::Raw;

use super::buffer::Buffer;
use std::cell::RefCell;
use std::io::Write;
use std::rc::Rc;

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

    /// For an integer, whether it is negative and its magnitude. Its line then takes one borrow of the buffer, not two.
    #[doc(hidden)]
    #[inline(always)]
    fn as_integer(&self) -> Option<(bool, u64)> {
        None
    }
}

/// Writes through a fixed buffer. Writing returns nothing: a failure is handled as bad input to
/// [`get`](crate::Input::get) is, and a closed pipe ends the program with exit 0. Dropping the writer flushes it.
///
/// ```
/// let mut output = shared_io::Output::memory();
/// output.write("sum: ");
/// output.line(i64::MIN);
/// assert_eq!(output.into_string(), "sum: -9223372036854775808\n");
/// ```
pub struct Output(pub(super) Rc<RefCell<Buffer>>);

impl Output {
    /// Writes to any sink. [`run`](crate::run) makes the one for stdout.
    ///
    /// ```
    /// let mut output = shared_io::Output::new(std::io::sink());
    /// output.line(1);
    /// ```
    pub fn new(sink: impl Write + 'static) -> Self {
        Self(Buffer::new(Some(Box::new(sink))))
    }

    /// Keeps what is written, for [`into_bytes`](Self::into_bytes) or [`into_string`](Self::into_string).
    pub fn memory() -> Self {
        Self(Buffer::new(None))
    }

    /// Writes any [`Writable`] value, with nothing after it.
    #[inline(always)]
    pub fn write(&mut self, value: impl Writable) {
        value.write_to(self);
    }

    /// Writes any [`Writable`] value, and ends the line.
    #[inline(always)]
    pub fn line(&mut self, value: impl Writable) {
        if let Some((is_negative, magnitude)) = value.as_integer() {
            return self.0.borrow_mut().integer(is_negative, magnitude).byte(b'\n');
        }
        value.write_to(self);
        self.0.borrow_mut().byte(b'\n');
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

    /// Sends everything written so far. A read that has to wait does that by itself.
    ///
    /// ```
    /// let mut output = shared_io::Output::memory();
    /// output.line(('?', 50));
    /// output.flush();
    /// assert_eq!(output.into_string(), "? 50\n");
    /// ```
    pub fn flush(&mut self) {
        self.0.borrow_mut().flush();
    }

    /// Returns what was written to [`memory`](Self::memory). Any other writer has kept nothing.
    pub fn into_bytes(mut self) -> Vec<u8> {
        self.flush();
        let mut buffer = self.0.borrow_mut();
        std::mem::take(&mut buffer.kept)
    }

    /// Returns [`into_bytes`](Self::into_bytes) as text, with U+FFFD for what is not UTF-8.
    pub fn into_string(self) -> String {
        String::from_utf8_lossy(&self.into_bytes()).into_owned()
    }
}

/// The buffer is in use if the program ends because it could not be sent.
impl Drop for Output {
    fn drop(&mut self) {
        let Ok(mut buffer) = self.0.try_borrow_mut() else { return };
        buffer.send().ok();
    }
}
