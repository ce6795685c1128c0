//! The reader that a solution holds.

mod accelerator;
mod digits;
mod floats;
mod integers;
mod lists;
mod readable;
mod text;
mod tokens;
mod window;
mod words;

pub use text::Text;

use super::error::{Error, Fault, Result, show};
use std::fmt::{self, Display};
use std::io::Read;
use std::ops::{Range, RangeBounds};

/// The accelerator converts a token from this many bytes before its end.
const KEPT: usize = 32;
/// The size of a batch.
pub(super) const SLOTS: usize = 1024;
/// Stands in a batch for a token that is no plain integer, and for the batch's end.
pub(super) const NO_VALUE: i64 = i64::MIN;

/// A type that [`Input::read`] can read: every integer type, `f32`, `f64`, `char`, `String`, [`Word`](crate::Word),
/// tuples of up to eight, arrays, and your own.
///
/// ```
/// use shared_io::{Input, Readable, Result};
///
/// struct Point {
///     x: i32,
///     y: i32,
/// }
///
/// impl Readable for Point {
///     fn read_from(input: &mut Input) -> Result<Self> {
///         Ok(Point { x: input.read()?, y: input.read_in("y", 0..)? })
///     }
/// }
///
/// let points: Vec<Point> = Input::from_bytes("1 2\n3 4").read_vec(2)?;
/// assert_eq!(points[1].x + points[1].y, 7);
/// # Ok::<(), shared_io::Error>(())
/// ```
pub trait Readable: Sized {
    /// Reads one value.
    fn read_from(input: &mut Input) -> Result<Self>;
}

/// Reads tokens, which are runs of characters between blanks.
///
/// It waits only for the token that it was asked for, so it suits terminals and interactive problems.
pub struct Input {
    pub(super) source: Option<Box<dyn Read>>,
    /// The unread data is `bytes[at..end]`. `KEPT` bytes that were read stay before it. At first those are spaces and a
    /// line end.
    bytes: Vec<u8>,
    at: usize,
    end: usize,
    /// How many bytes and line ends have left the buffer.
    dropped: u64,
    lines: u64,
    /// From the last token up to this offset, the input is known to hold only blanks.
    blank_to: u64,
    /// A copy of the buffer's valid text, made when a word is first cut from it.
    text: String,
    /// While a list is read, the size of the values in it that took no input.
    empty_bytes: Option<usize>,
    /// The batch: the tokens that the accelerator has found from `at` on, as integers, and where each ends.
    values: [i64; SLOTS],
    ends: [u16; SLOTS],
    /// How many tokens were taken from the batch, or `SLOTS` if there is none. `at` moves only when the batch ends.
    taken: usize,
    /// How many of those were words.
    words_taken: usize,
    /// Starts a batch. It is called before and after a token that no short cut could read.
    scan: fn(&mut Self),
    /// The offset before which no batch starts, so that no byte is scanned twice.
    scanned_to: u64,
}

impl Input {
    /// Reads from any source, with the vector code. [`run`](crate::run) makes the one for stdin.
    ///
    /// ```
    /// let mut input = shared_io::Input::new(&b"7"[..]);
    /// assert_eq!(input.read::<u8>()?, 7);
    /// # Ok::<(), shared_io::Error>(())
    /// ```
    pub fn new(source: impl Read + 'static) -> Self {
        let mut input = Self::plain(source);
        input.accelerate();
        input
    }

    pub(super) fn plain(source: impl Read + 'static) -> Self {
        let mut bytes = vec![b' '; KEPT];
        bytes[KEPT - 1] = b'\n';
        Self {
            source: Some(Box::new(source)),
            bytes,
            at: KEPT,
            end: KEPT,
            dropped: 0,
            lines: 0,
            blank_to: 0,
            text: String::new(),
            empty_bytes: None,
            values: [0; SLOTS],
            ends: [0; SLOTS],
            taken: SLOTS,
            words_taken: 0,
            scan: |_| {},
            scanned_to: 0,
        }
    }

    /// Reads from a copy of text or bytes in memory.
    pub fn from_bytes(bytes: impl AsRef<[u8]>) -> Self {
        Self::new(std::io::Cursor::new(bytes.as_ref().to_vec()))
    }

    /// Reads one value of any [`Readable`] type.
    ///
    /// # Errors
    /// The token is not a `T`, or the input ends first. Every other read fails in the same way.
    ///
    /// ```
    /// let mut input = shared_io::Input::from_bytes("3 -4");
    /// let (a, b): (u64, i8) = input.read()?;
    /// assert_eq!((a, b), (3, -4));
    /// # Ok::<(), shared_io::Error>(())
    /// ```
    #[inline(always)]
    pub fn read<T: Readable>(&mut self) -> Result<T> {
        T::read_from(self)
    }

    /// Reads as [`read`](Self::read) does, with no `?`, so it also suits a closure.
    ///
    /// Under [`run_small`](crate::run_small) and the other entry points, bad input ends the program just as an error
    /// from `solve` does. Elsewhere, as in a test, it panics.
    ///
    /// ```
    /// let mut input = shared_io::Input::from_bytes("2 7 8");
    /// let count: usize = input.get();
    /// let values: Vec<u8> = (0..count).map(|_| input.get()).collect();
    /// assert_eq!(values, [7, 8]);
    /// ```
    #[inline(always)]
    pub fn get<T: Readable>(&mut self) -> T {
        self.read().unwrap_or_else(|error| error.stop())
    }

    /// Reads one value that must lie in `range`. An error calls it `name`.
    ///
    /// ```
    /// let error = shared_io::Input::from_bytes("0").read_in::<u32>("hp", 1..=9).unwrap_err();
    /// assert_eq!(error.to_string(), "line 1: hp must be in 1..=9, found 0");
    /// ```
    #[inline(always)]
    pub fn read_in<T>(&mut self, name: &str, range: impl RangeBounds<T> + fmt::Debug) -> Result<T>
    where
        T: Readable + PartialOrd + Display,
    {
        match self.read() {
            Ok(value) if range.contains(&value) => Ok(value),
            read => Err(self.bad_field(name, range, read)),
        }
    }

    /// States a bad value or token in terms of its field, whose range replaces that of its type.
    #[cold]
    fn bad_field(&self, name: &str, range: impl fmt::Debug, read: Result<impl Display>) -> Error {
        let error = match read {
            Ok(value) => return self.reject(format!("{name} must be in {range:?}, found {value}")),
            Err(error) => error,
        };
        let Fault::Token { line, kind, limits, found } = &*error.0 else { return error };
        let kind = if limits.is_empty() { format!("{kind} ") } else { String::new() };
        Error::other(format!("line {line}: {name} must be {kind}in {range:?}, found {found}"))
    }

    /// Reads a position in `1..=len`, and returns it counted from 0.
    ///
    /// ```
    /// let mut input = shared_io::Input::from_bytes("3 4");
    /// assert_eq!(input.read_index("vertex", 3)?, 2);
    /// assert!(input.read_index("vertex", 3).is_err());
    /// # Ok::<(), shared_io::Error>(())
    /// ```
    #[inline]
    pub fn read_index(&mut self, name: &str, len: usize) -> Result<usize> {
        Ok(self.read_in(name, 1..=len)? - 1)
    }

    /// Makes the error for input that breaks a rule, at the line of the last token read.
    ///
    /// It counts the lines in the buffer, so call it only once the input has failed.
    ///
    /// ```
    /// let mut input = shared_io::Input::from_bytes("5\n4\n");
    /// let _: (u8, u8) = input.read()?;
    /// assert_eq!(input.reject("A must not exceed B").to_string(), "line 2: A must not exceed B");
    /// # Ok::<(), shared_io::Error>(())
    /// ```
    #[cold]
    pub fn reject(&self, reason: impl Display) -> Error {
        let line = self.line(self.position() - 1).max(1);
        Error::other(format!("line {line}: {reason}"))
    }

    /// The index of the next byte to read.
    #[inline]
    fn position(&self) -> usize {
        match self.ends.get(self.taken) {
            Some(&end) => self.at + usize::from(end),
            None => self.at,
        }
    }

    /// Drops what is left of the batch. Every read that does not take from it starts with this.
    #[inline]
    fn end_batch(&mut self) {
        self.at = self.position();
        self.taken = SLOTS;
    }

    /// The error for the token at this place, where `kind` was expected within `limits`.
    fn unexpected(&self, token: Range<usize>, kind: &str, limits: String) -> Error {
        let (line, found) = (self.line(token.start), show(&self.bytes[token]));
        Error(Box::new(Fault::Token { line, kind: kind.into(), limits, found }))
    }

    /// Warns of a token that has arrived and was never read.
    pub(super) fn warn_of_unread(mut self) {
        self.source = None;
        let token = self.token().unwrap_or_default();
        if !token.is_empty() {
            let reason = format!("the input was not read from {} on", show(&self.bytes[token]));
            eprintln!("warning: {}", self.reject(reason));
        }
    }
}
