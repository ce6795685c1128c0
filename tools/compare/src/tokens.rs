//! Reading a stream as tokens and the gaps between them, in constant memory.

use crate::pasted;
use std::io::{self, Read};

/// A longer token is read in pieces.
pub(crate) const PIECE: usize = 4096;
const BUFFER: u64 = 1 << 16;
/// The most bytes that one character takes.
const CHARACTER: usize = 4;

/// A token, or a piece of a long one, with the characters from a web page made plain.
#[derive(Default)]
pub(crate) struct Token {
    /// It is empty at the end of the stream.
    pub bytes: Vec<u8>,
    /// Whether it carries on from the piece before.
    pub continued: bool,
    /// The line ends in the gap before it.
    pub line_ends: u64,
    /// The blanks before it on its own line.
    pub blanks: Run,
    /// The characters that were made plain, in it and in the gap before it.
    pub pasted: Run,
    /// The last of those characters.
    pub last_pasted: Option<char>,
}

/// A sequence of any length, kept as its length and its hash.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Run {
    pub length: u64,
    hash: u64,
}

/// A stream, and the place that has been reached in it.
pub(crate) struct Tokens<'r> {
    reader: &'r mut dyn Read,
    buffer: Vec<u8>,
    position: usize,
    pub token: Token,
    pub line: u64,
}

impl<'r> Tokens<'r> {
    pub fn new(reader: &'r mut dyn Read) -> Self {
        Self { reader, buffer: Vec::new(), position: 0, token: Token::default(), line: 1 }
    }

    /// Reads the next gap and the token after it.
    pub fn advance(&mut self) -> io::Result<()> {
        let mut bytes = std::mem::take(&mut self.token.bytes);
        let continued = !bytes.is_empty();
        bytes.clear();
        self.token = Token { bytes, continued, ..Token::default() };
        while self.token.bytes.len() < PIECE {
            if self.buffer.len() - self.position < CHARACTER {
                self.refill()?;
            }
            if self.position == self.buffer.len() {
                break;
            }
            let first = self.buffer[self.position];
            if first.is_ascii_graphic() {
                self.take_visible_ascii();
                continue;
            }
            let pasted = if first.is_ascii() { None } else { self.pasted_character() };
            let plain = match pasted {
                Some((_, form)) => form.bytes().next(),
                None => Some(first),
            };
            // Ctrl-Z is how some editors end a file.
            let is_blank = matches!(plain, Some(b' ' | b'\t'..=b'\r' | 0x1A));
            if is_blank && !self.token.bytes.is_empty() {
                break;
            }
            match pasted {
                Some((character, _)) => {
                    self.token.note_pasted(character);
                    self.position += character.len_utf8();
                }
                None => self.position += 1,
            }
            match plain {
                Some(blank) if is_blank => self.token.widen_gap(blank),
                Some(byte) => self.token.bytes.push(byte),
                None => {}
            }
        }
        self.token.continued &= !self.token.bytes.is_empty();
        self.line += self.token.line_ends;
        Ok(())
    }

    /// Adds a whole run of such bytes to the token at once.
    fn take_visible_ascii(&mut self) {
        let room = PIECE - self.token.bytes.len();
        let unread = &self.buffer[self.position..];
        let len = unread.iter().take(room).take_while(|byte| byte.is_ascii_graphic()).count();
        self.token.bytes.extend_from_slice(&unread[..len]);
        self.position += len;
    }

    fn refill(&mut self) -> io::Result<()> {
        self.buffer.drain(..self.position);
        self.position = 0;
        (&mut self.reader).take(BUFFER).read_to_end(&mut self.buffer).map(drop)
    }

    /// The next character and its plain form, if it is one from a web page.
    fn pasted_character(&self) -> Option<(char, &'static str)> {
        let end = self.buffer.len().min(self.position + CHARACTER);
        let character = self.buffer[self.position..end].utf8_chunks().next()?.valid().chars().next()?;
        Some((character, pasted::plain_form(character)?))
    }
}

impl Token {
    fn widen_gap(&mut self, blank: u8) {
        self.continued = false;
        if blank == b'\n' {
            self.line_ends += 1;
            self.blanks = Run::default();
        } else {
            self.blanks.push(blank.into());
        }
    }

    fn note_pasted(&mut self, character: char) {
        self.pasted.push(character.into());
        self.pasted.push(self.bytes.len() as u64);
        self.last_pasted = Some(character);
    }

    pub fn is_yes_or_no(&self) -> bool {
        !self.continued && (self.bytes.eq_ignore_ascii_case(b"yes") || self.bytes.eq_ignore_ascii_case(b"no"))
    }

    /// Its value, if it is a whole token and a finite number.
    pub fn number(&self) -> Option<f64> {
        let whole = !self.continued && self.bytes.len() < PIECE;
        str::from_utf8(&self.bytes).ok()?.parse().ok().filter(|number: &f64| whole && number.is_finite())
    }

    /// Shows it around the byte at `focus`.
    pub fn show(&self, focus: usize) -> String {
        if self.bytes.is_empty() {
            return "the end".into();
        }
        let start = focus.saturating_sub(40);
        let end = self.bytes.len().min(start + 60);
        let dots = |cut| if cut { "..." } else { "" };
        let text = String::from_utf8_lossy(&self.bytes[start..end]);
        format!("`{}{}{}`", dots(start > 0 || self.continued), text.escape_debug(), dots(end < self.bytes.len()))
    }
}

impl Run {
    fn push(&mut self, item: u64) {
        const FNV_PRIME: u64 = 0x100_0000_01B3;
        self.length += 1;
        self.hash = (self.hash ^ item).wrapping_mul(FNV_PRIME);
    }
}
