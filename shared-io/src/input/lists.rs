//! Reading lists and grids, whose sizes come from the input and may be wrong.

use super::{Input, Readable, Result};
use std::fmt::{self, Display};
use std::ops::RangeBounds;

/// A count in the input reserves at most this many bytes before its values arrive.
const MOST_RESERVED: usize = 1 << 20;
/// The most bytes of values that take no input, such as the rows of a grid with no columns, in nested lists.
const MOST_WITHOUT_INPUT: usize = 256 << 20;

impl Input {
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
        range: impl RangeBounds<T> + fmt::Debug + Clone,
    ) -> Result<Vec<T>>
    where
        T: Readable + PartialOrd + Display,
    {
        self.read_vec_with(count, move |input| input.read_in(name, range.clone()))
    }

    /// Collects `count` values from `read_one`. Over 256 MiB of values that take no input is an error.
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
    pub fn read_vec_with<T>(&mut self, count: usize, read_one: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let is_outermost = self.empty_bytes.is_none();
        self.empty_bytes.get_or_insert(0);
        let values = self.collect(count, read_one);
        if is_outermost {
            self.empty_bytes = None;
        }
        values
    }

    /// Reads the values in steps, each with its room reserved. The assertion tells the compiler that `push` has room.
    #[inline]
    fn collect<T>(&mut self, count: usize, mut read_one: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let size = std::mem::size_of::<T>();
        let step = (MOST_RESERVED / size.max(1)).max(1);
        let mut values = Vec::new();
        while values.len() < count {
            let (start, more) = (self.offset(), step.min(count - values.len()));
            values = with_room(values, more);
            for _ in 0..more {
                let value = read_one(self)?;
                assert!(values.len() < values.capacity());
                values.push(value);
            }
            if self.offset() == start {
                let held = self.empty_bytes.unwrap_or(0) + more * size;
                if (count - values.len()).saturating_mul(size).saturating_add(held) > MOST_WITHOUT_INPUT {
                    return Err(self.reject(format_args!("a list of {count} empty values needs too much memory")));
                }
                self.empty_bytes = Some(held);
            }
        }
        Ok(values)
    }

    /// A number that grows with each byte that is read.
    fn offset(&self) -> u64 {
        self.dropped + self.position() as u64
    }

    /// Reads a grid of values, row by row.
    ///
    /// ```
    /// let grid: Vec<Vec<i8>> = shared_io::Input::from_bytes("1 2 3\n4 5 6").read_grid(2, 3)?;
    /// assert_eq!(grid[1], [4, 5, 6]);
    /// # Ok::<(), shared_io::Error>(())
    /// ```
    pub fn read_grid<T: Readable>(&mut self, rows: usize, columns: usize) -> Result<Vec<Vec<T>>> {
        self.read_vec_with(rows, |input| input.read_vec(columns))
    }

    /// Reads a grid whose rows are words of exactly `columns` ASCII characters.
    ///
    /// ```
    /// let mut input = shared_io::Input::from_bytes("#.\n.#\n###");
    /// assert_eq!(input.read_char_grid(2, 2)?, [b"#.", b".#"]);
    /// let error = input.read_char_grid(1, 2).unwrap_err();
    /// assert_eq!(error.to_string(), "line 3: expected a row of 2 ASCII characters, found ###");
    /// # Ok::<(), shared_io::Error>(())
    /// ```
    pub fn read_char_grid(&mut self, rows: usize, columns: usize) -> Result<Vec<Vec<u8>>> {
        let kind = format!("a row of {columns} ASCII characters");
        let row =
            move |token: &[u8]| if token.len() == columns && token.is_ascii() { Some(token.to_vec()) } else { None };
        let kind = kind.as_str();
        self.read_vec_with(rows, move |input| if columns == 0 { Ok(Vec::new()) } else { input.convert_word(kind, row) })
    }
}

/// The vector moves here and back, and never grows in the caller. So the compiler keeps its length in a register there.
#[inline(never)]
fn with_room<T>(mut values: Vec<T>, more: usize) -> Vec<T> {
    if values.is_empty() {
        return Vec::with_capacity(more);
    }
    values.reserve(more);
    values
}
