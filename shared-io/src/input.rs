//! The reader that a solution holds.

use super::batch::Batch;
use super::buffer::Buffer;
use super::error::show;
use super::{Error, Readable, Result};
use std::fmt::{Debug, Display};
use std::io::{Cursor, Read};
use std::ops::RangeBounds;

/// A count in the input reserves at most this many bytes before its values arrive.
const MOST_RESERVED: usize = 1 << 20;

/// Reads tokens, which are runs of characters between blanks.
///
/// It waits only for the token that it was asked for, so it suits terminals and interactive problems.
pub struct Input {
    pub(super) batch: Batch,
    buffer: Buffer,
}

impl Input {
    /// Reads from any source. [`run`](crate::run) makes the one for stdin.
    ///
    /// ```
    /// let mut input = shared_io::Input::new(&b"7"[..]);
    /// assert_eq!(input.read::<u8>()?, 7);
    /// # Ok::<(), shared_io::Error>(())
    /// ```
    pub fn new(source: impl Read + 'static) -> Self {
        Self { batch: Batch::new(), buffer: Buffer::new(Box::new(source)) }
    }

    /// Reads from a copy of text or bytes in memory.
    pub fn from_bytes(bytes: impl AsRef<[u8]>) -> Self {
        Self::new(Cursor::new(bytes.as_ref().to_vec()))
    }

    /// Takes the portable path even where the processor has vector instructions, to compare the two.
    ///
    /// ```
    /// let mut input = shared_io::Input::from_bytes("1 2 3\n").portable();
    /// assert_eq!(input.read::<[u8; 3]>()?, [1, 2, 3]);
    /// # Ok::<(), shared_io::Error>(())
    /// ```
    #[must_use]
    pub fn portable(mut self) -> Self {
        self.batch.use_vectors = false;
        self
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

    /// Reads one value that must lie in `range`. An error calls it `name`.
    ///
    /// ```
    /// let error = shared_io::Input::from_bytes("0").read_in::<u32>("hp", 1..=9).unwrap_err();
    /// assert_eq!(error.to_string(), "line 1: hp must be in 1..=9, found 0");
    /// ```
    #[inline(always)]
    pub fn read_in<T>(&mut self, name: &str, range: impl RangeBounds<T> + Debug) -> Result<T>
    where
        T: Readable + PartialOrd + Display,
    {
        match self.read() {
            Ok(value) if range.contains(&value) => Ok(value),
            Ok(value) => Err(self.out_of_range(name, range, value)),
            Err(error) => Err(error.in_field(name, range)),
        }
    }

    #[cold]
    fn out_of_range(&self, name: &str, range: impl Debug, value: impl Display) -> Error {
        self.reject(format_args!("{name} must be in {range:?}, found {value}"))
    }

    /// Reads `count` values. Memory grows with the values that arrive, so a wrong count cannot exhaust it.
    ///
    /// ```
    /// let mut input = shared_io::Input::from_bytes("1 2 3 4");
    /// assert_eq!(input.read_vec::<(u8, u8)>(2)?, [(1, 2), (3, 4)]);
    /// assert!(input.read_vec::<u64>(usize::MAX).is_err());
    /// # Ok::<(), shared_io::Error>(())
    /// ```
    pub fn read_vec<T: Readable>(&mut self, count: usize) -> Result<Vec<T>> {
        self.read_vec_with(count, Self::read)
    }

    /// Reads `count` values that must each lie in `range`. An error calls them `name`.
    ///
    /// ```
    /// let mut input = shared_io::Input::from_bytes("-1 0 1");
    /// assert_eq!(input.read_vec_in::<i8>("sign", 3, -1..=1)?, [-1, 0, 1]);
    /// # Ok::<(), shared_io::Error>(())
    /// ```
    #[inline]
    pub fn read_vec_in<T>(
        &mut self,
        name: &str,
        count: usize,
        range: impl RangeBounds<T> + Debug + Clone,
    ) -> Result<Vec<T>>
    where
        T: Readable + PartialOrd + Display,
    {
        self.read_vec_with(count, |input| input.read_in(name, range.clone()))
    }

    /// Collects `count` values from `read_one`.
    ///
    /// ```
    /// let mut input = shared_io::Input::from_bytes("2 7 8\n1 9");
    /// let lists: Vec<Vec<u8>> = input.read_vec_with(2, |input| {
    ///     let len = input.read()?;
    ///     input.read_vec(len)
    /// })?;
    /// assert_eq!(lists, [vec![7, 8], vec![9]]);
    /// # Ok::<(), shared_io::Error>(())
    /// ```
    #[inline]
    pub fn read_vec_with<T>(
        &mut self,
        count: usize,
        mut read_one: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut values = Vec::with_capacity(count.min(MOST_RESERVED / std::mem::size_of::<T>().max(1)));
        for _ in 0..count {
            values.push(read_one(self)?);
        }
        Ok(values)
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
        let line = self.buffer.line(self.batch.lead(&self.buffer)).max(1);
        Error::other(format!("line {line}: {reason}"))
    }

    /// Runs `step` on the buffer, keeping the buffer and the batch at one position.
    #[inline]
    pub(super) fn on_buffer<T>(&mut self, step: impl FnOnce(&mut Buffer) -> T) -> T {
        self.buffer.advance(self.batch.lead(&self.buffer));
        let result = step(&mut self.buffer);
        self.batch.catch_up(&self.buffer);
        result
    }

    /// Starts the next batch if this one is used up.
    pub(super) fn scan_ahead(&mut self) {
        if self.batch.is_empty() {
            self.buffer.advance(self.batch.lead(&self.buffer));
            self.batch.refill(&self.buffer);
        }
    }

    /// Reads one token by the exact path. `convert` may say more precisely than `kind` what it expected.
    pub(super) fn token<T>(
        &mut self,
        kind: &str,
        convert: impl FnOnce(&[u8]) -> Result<T, Option<String>>,
    ) -> Result<T> {
        self.on_buffer(|buffer| {
            let Some((len, behind)) = buffer.token()? else {
                return Err(Error::token(buffer.line(1), kind, "the end of the input".into()));
            };
            let token = &buffer.behind(behind)[..len];
            convert(token)
                .map_err(|exactly| Error::token(buffer.line(0), exactly.as_deref().unwrap_or(kind), show(token)))
        })
    }

    /// The warning for a token that has arrived and was never read.
    pub(super) fn unread(&mut self) -> Option<String> {
        self.buffer.close();
        let token = self.token("", |token| Ok(show(token))).ok()?;
        Some(format!("warning: {}", self.reject(format_args!("the input was not read from {token} on"))))
    }
}
