//! The characters that a web page puts in place of plain ones.

use std::io::{self, BufRead, BufReader, Read};

/// What a character from a web page stands for, which may be nothing. Any other character gives `None`.
pub fn plain_form(character: char) -> Option<&'static str> {
    match character {
        '\u{2212}' => Some("-"),
        '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FEFF}' => Some(""),
        _ if character.is_whitespace() && !character.is_ascii() => Some(" "),
        _ => None,
    }
}

/// Whether the whole stream is ASCII, and so holds no such character.
pub fn is_ascii(stream: &mut dyn Read) -> io::Result<bool> {
    let mut reader = BufReader::with_capacity(1 << 16, stream);
    loop {
        let bytes = reader.fill_buf()?;
        if bytes.is_empty() || !bytes.is_ascii() {
            return Ok(bytes.is_empty());
        }
        let length = bytes.len();
        reader.consume(length);
    }
}
