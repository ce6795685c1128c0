//! Reading words, lines and grids.

use super::tokens::{is_blank, is_end_mark};
use super::{Error, Input, Readable, Result};
use std::str::FromStr;

pub fn from_word<T: FromStr>(word: &[u8]) -> Option<T> {
    std::str::from_utf8(word).ok()?.parse().ok()
}

impl Input {
    /// Reads one word as bytes, which need not be UTF-8.
    ///
    /// ```
    /// assert_eq!(shared_io::Input::from_bytes("ab c").read_bytes()?, b"ab");
    /// # Ok::<(), shared_io::Error>(())
    /// ```
    pub fn read_bytes(&mut self) -> Result<Vec<u8>> {
        let copy = |word: &[u8]| Some(word.to_vec());
        self.word("a word", copy, copy)
    }

    /// Reads one word as characters.
    ///
    /// ```
    /// assert_eq!(shared_io::Input::from_bytes("가b").read_chars()?, ['가', 'b']);
    /// # Ok::<(), shared_io::Error>(())
    /// ```
    pub fn read_chars(&mut self) -> Result<Vec<char>> {
        Ok(self.read::<String>()?.chars().collect())
    }

    /// Reads one word as any [`FromStr`] type. An error calls that type `kind`.
    ///
    /// ```
    /// let mut input = shared_io::Input::from_bytes("true maybe");
    /// assert!(input.parse::<bool>("true or false")?);
    /// let error = input.parse::<bool>("true or false").unwrap_err();
    /// assert_eq!(error.to_string(), "line 1: expected true or false, found maybe");
    /// # Ok::<(), shared_io::Error>(())
    /// ```
    pub fn parse<T: FromStr>(&mut self, kind: &str) -> Result<T> {
        self.word(kind, from_word, from_word)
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
        let row = |token: &[u8]| (token.len() == columns && token.is_ascii()).then(|| token.to_vec());
        self.read_vec_with(rows, |input| if columns == 0 { Ok(Vec::new()) } else { input.word(&kind, row, row) })
    }

    /// Reads a line as it is, without its `\n` or `\r\n`. It must be UTF-8, and may be empty.
    ///
    /// After a token, it reads what follows the blanks on that line, or the next line if nothing does.
    ///
    /// ```
    /// let mut input = shared_io::Input::from_bytes("2 \r\n  a b\r\n\r\n7 and the rest");
    /// assert_eq!(input.read::<u8>()?, 2);
    /// assert_eq!([input.read_line()?, input.read_line()?], ["  a b", ""]);
    /// assert_eq!((input.read::<u8>()?, input.read_line()?), (7, "and the rest".into()));
    /// assert!(input.read_line().is_err());
    /// # Ok::<(), shared_io::Error>(())
    /// ```
    pub fn read_line(&mut self) -> Result<String> {
        self.on_buffer(|buffer| {
            if buffer.behind(1) != b"\n" {
                while let Some((c, width)) = buffer.char_at(0)?.filter(|&(c, _)| is_blank(c)) {
                    buffer.advance(width);
                    if c == '\n' {
                        break;
                    }
                }
            } else if buffer.offset() == 0 && buffer.char_at(0)? == Some(('\u{FEFF}', 3)) {
                buffer.advance(3);
            }
            let mut seen = 0;
            let (len, has_end) = loop {
                if let Some(end) = buffer.find_line_end(seen) {
                    break (end, true);
                }
                seen = buffer.unread().len();
                if !buffer.fill()? {
                    break (seen, false);
                }
            };
            let last = buffer.unread()[..len].iter().rfind(|&&byte| byte != b'\r');
            let is_padded = last.is_some_and(|&byte| is_end_mark(byte.into())) && buffer.ends_at(len)?;
            let line = &buffer.unread()[..len];
            let line = std::str::from_utf8(line)
                .map_err(|_| Error::token(buffer.line(1), "a UTF-8 line", crate::error::show(line)))?;
            let line = line.strip_suffix('\r').unwrap_or(line);
            let line = line.trim_end_matches(|c| is_padded && is_end_mark(c)).to_owned();
            if line.is_empty() && (is_padded || !has_end) {
                return Err(Error::token(buffer.line(1), "a line", "the end of the input".into()));
            }
            buffer.advance(len + usize::from(has_end));
            Ok(line)
        })
    }

    /// Whether only blanks are left. It consumes nothing, and waits until it can tell.
    ///
    /// ```
    /// let mut input = shared_io::Input::from_bytes("1 2\n\n");
    /// let mut sum = 0;
    /// while !input.is_at_end()? {
    ///     sum += input.read::<u32>()?;
    /// }
    /// assert_eq!(sum, 3);
    /// # Ok::<(), shared_io::Error>(())
    /// ```
    #[inline]
    pub fn is_at_end(&mut self) -> Result<bool> {
        Ok(self.batch.is_empty() && self.on_buffer(|buffer| buffer.ends_at(0))?)
    }
}
