//! The exact way to find a token: it copes with anything that a file or a paste can hold.

use super::Result;
use super::buffer::Buffer;

fn is_zero_width(c: char) -> bool {
    matches!(c, '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FEFF}')
}

pub fn is_blank(c: char) -> bool {
    c.is_whitespace() || is_zero_width(c)
}

/// NUL and Ctrl-Z are padding when nothing but blanks follows them.
pub fn is_end_mark(c: char) -> bool {
    c == '\0' || c == '\x1A'
}

impl Buffer {
    /// Reads past the next token, and returns it as a length and a distance behind the reading position.
    pub fn token(&mut self) -> Result<Option<(usize, usize)>> {
        loop {
            match self.char_at(0)? {
                Some((c, width)) if is_blank(c) => self.advance(width),
                Some(_) => break,
                None => return Ok(None),
            }
        }
        // `len` leaves out the invisible characters at the end of what has been `seen`.
        let (mut len, mut seen) = (0, 0);
        while let Some((c, width)) = self.char_at(seen)?.filter(|(c, _)| !c.is_whitespace()) {
            if is_end_mark(c) {
                if self.ends_at(seen)? {
                    break;
                }
                seen += self.unread()[seen..].iter().take_while(|&&byte| is_end_mark(byte.into())).count() - 1;
            }
            seen += width;
            if !is_zero_width(c) {
                seen += self.unread()[seen..].iter().take_while(|byte| byte.is_ascii_graphic()).count();
                len = seen;
            }
        }
        self.advance(seen);
        Ok((len > 0).then_some((len, seen)))
    }

    /// Whether only blanks and padding lie beyond `ahead` unread bytes.
    pub fn ends_at(&mut self, mut ahead: usize) -> Result<bool> {
        while let Some((c, width)) = self.char_at(ahead)? {
            if !is_blank(c) && !is_end_mark(c) {
                return Ok(false);
            }
            ahead += width;
        }
        Ok(true)
    }

    /// The character beyond `ahead` unread bytes, and its width. A byte that is not UTF-8 is U+FFFD.
    #[inline]
    pub fn char_at(&mut self, ahead: usize) -> Result<Option<(char, usize)>> {
        match self.unread().get(ahead) {
            Some(&byte) if byte.is_ascii() => Ok(Some((byte.into(), 1))),
            _ => self.decode_at(ahead),
        }
    }

    fn decode_at(&mut self, ahead: usize) -> Result<Option<(char, usize)>> {
        loop {
            let rest = &self.unread()[ahead..];
            let width = rest.first().map_or(1, |first| first.leading_ones().clamp(1, 4) as usize);
            let head = &rest[..width.min(rest.len())];
            let decoded = String::from_utf8_lossy(head).chars().next();
            let valid = std::str::from_utf8(head).is_ok();
            let whole = head.len() == width || head.iter().any(u8::is_ascii);
            if whole || !self.fill()? {
                return Ok(decoded.map(|c| (c, if valid { width } else { 1 })));
            }
        }
    }
}
