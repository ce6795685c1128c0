//! Reading words and lines.

use super::KEPT;
use super::tokens::{CTRL_Z, is_blank};
use crate::{Input, Output, Readable, Result, Writable};
use std::fmt::Display;
use std::ops::Range;
use std::str::FromStr;

/// A value that is read with its [`FromStr`] and written with its [`Display`], such as a `ModInt` or a `BigUint`.
///
/// ```
/// use shared_io::{Input, Output, Text};
///
/// let (Text(answer), count): (Text<bool>, u8) = Input::from_bytes("true 2").read()?;
/// let mut output = Output::memory();
/// output.line((Text(!answer), count));
/// assert_eq!(output.into_string(), "false 2\n");
/// # Ok::<(), shared_io::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Text<T>(pub T);

impl<T: FromStr> Readable for Text<T> {
    fn read_from(input: &mut Input) -> Result<Self> {
        input.parse("a valid value").map(Text)
    }
}

impl<T: Display> Writable for Text<T> {
    fn write_to(&self, output: &mut Output) {
        write!(output, "{}", self.0);
    }
}

impl Input {
    /// Reads one word, which must be UTF-8, without copying it. It is borrowed until the next read.
    ///
    /// ```
    /// let mut input = shared_io::Input::from_bytes("push 7 pop");
    /// assert_eq!(input.read_word()?, "push");
    /// # Ok::<(), shared_io::Error>(())
    /// ```
    #[inline(always)]
    pub fn read_word(&mut self) -> Result<&str> {
        let word = self.word()?;
        self.nonempty_text(word, "a UTF-8 word")
    }

    #[inline]
    pub(super) fn read_string(&mut self) -> Result<String> {
        let word = self.word()?;
        let text = self.text.as_str();
        if let Some(padded) = padded(&word).and_then(move |range| text.get(range)) {
            let mut string = String::from(padded);
            string.truncate(word.len());
            return Ok(string);
        }
        self.nonempty_text(word, "a UTF-8 word").map(String::from)
    }

    #[inline(always)]
    pub(super) fn nonempty_text(&mut self, word: Range<usize>, kind: &str) -> Result<&str> {
        self.copy_text();
        match self.text_at(word.clone()) {
            Some(text) if !text.is_empty() => Ok(text),
            _ => Err(self.unexpected(word, kind, String::new())),
        }
    }

    /// Checking the whole buffer once is much faster than checking each short word.
    #[inline(always)]
    fn copy_text(&mut self) {
        if self.text.is_empty() {
            copy_valid_start(&self.bytes[..self.end], &mut self.text);
        }
    }

    /// This range of the buffer, if it is UTF-8.
    #[inline(always)]
    fn text_at(&self, range: Range<usize>) -> Option<&str> {
        self.text.get(range.clone()).or_else(move || std::str::from_utf8(&self.bytes[range]).ok())
    }

    /// Reads one word as bytes, which need not be UTF-8. They are written as numbers, and a [`Word`](crate::Word) as text.
    ///
    /// ```
    /// assert_eq!(shared_io::Input::from_bytes("ab c").read_bytes()?, b"ab");
    /// # Ok::<(), shared_io::Error>(())
    /// ```
    #[inline]
    pub fn read_bytes(&mut self) -> Result<Vec<u8>> {
        let word = self.word()?;
        let bytes = self.bytes.as_slice();
        if let Some(padded) = padded(&word).and_then(move |range| bytes.get(range)) {
            let mut bytes = padded.to_vec();
            bytes.truncate(word.len());
            return Ok(bytes);
        }
        if word.is_empty() {
            return Err(self.unexpected(word, "a word", String::new()));
        }
        Ok(self.bytes[word].to_vec())
    }

    /// Reads one word as characters.
    ///
    /// ```
    /// assert_eq!(shared_io::Input::from_bytes("가b").read_chars()?, ['가', 'b']);
    /// # Ok::<(), shared_io::Error>(())
    /// ```
    pub fn read_chars(&mut self) -> Result<Vec<char>> {
        Ok(self.read_word()?.chars().collect())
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
        let word = self.word()?;
        self.nonempty_text(word.clone(), kind)?.parse().map_err(move |_| self.unexpected(word, kind, String::new()))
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
        self.end_batch();
        self.skip_to_line()?;
        let len = self.line_length()?;
        let has_end = len < self.unread().len();
        self.copy_text();
        let Some(line) = self.text_at(self.at..self.at + len) else {
            return Err(self.unexpected(self.at..self.at + len, "a UTF-8 line", String::new()));
        };
        let mut line = line.strip_suffix('\r').unwrap_or(line).to_owned();
        let has_end_mark = line.as_bytes().last() == Some(&CTRL_Z) && self.ends_at(len)?;
        if has_end_mark {
            line.truncate(line.trim_end_matches(char::from(CTRL_Z)).len());
        }
        if line.is_empty() && (has_end_mark || !has_end) {
            return Err(self.unexpected(self.at..self.at, "a line", String::new()));
        }
        self.at += len + usize::from(has_end);
        Ok(line)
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
        if matches!(self.ends.get(self.taken..self.taken + 2), Some([last, next]) if last < next) {
            return Ok(false);
        }
        match self.bytes[self.position()..self.end] {
            [b'!'..=b'~', ..] | [b' ' | b'\n', b'!'..=b'~', ..] => Ok(false),
            _ => {
                self.end_batch();
                self.ends_at(0)
            }
        }
    }

    /// Moves past the blanks after a token, up to the end of their line.
    #[inline]
    fn skip_to_line(&mut self) -> Result<()> {
        while self.bytes[self.at - 1] != b'\n' && self.peek(0)?.is_some_and(is_blank) {
            self.at += 1;
        }
        Ok(())
    }
}

/// The 16 bytes from the start of a word that is no longer. For `cat dog` it is quicker to copy `cat dog ...` and cut
/// that, since a copy of any other length makes the processor guess the length.
#[inline(always)]
fn padded(word: &Range<usize>) -> Option<Range<usize>> {
    (1..=16).contains(&word.len()).then_some(word.start..word.start + 16)
}

/// The bytes that were kept may start inside a character, so spaces take their place.
#[cold]
fn copy_valid_start(bytes: &[u8], text: &mut String) {
    let new = &bytes[KEPT..];
    let valid = std::str::from_utf8(new).or_else(move |error| std::str::from_utf8(&new[..error.valid_up_to()]));
    text.extend([" "; KEPT]);
    text.push_str(valid.unwrap_or_default());
}
