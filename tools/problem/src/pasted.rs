//! The characters that a web page puts in place of plain ones.

use anyhow::Result;
use fs_err::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

/// What a character from a web page stands for, which may be nothing. Any other character gives `None`.
pub(crate) fn plain_form(character: char) -> Option<&'static str> {
    match character {
        '\u{2212}' => Some("-"),
        '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FEFF}' => Some(""),
        _ if character.is_whitespace() && !character.is_ascii() => Some(" "),
        _ => None,
    }
}

/// Returns `path`, or `copy` after writing the answer there in plain characters.
///
/// An answer with any other non-ASCII character is real text, and is left as it is. So is one with an ideographic
/// space, which pictures are drawn with.
pub(crate) fn cleaned(path: PathBuf, copy: PathBuf) -> Result<PathBuf> {
    if is_ascii(&path)? {
        return Ok(path);
    }
    let Ok(text) = String::from_utf8(fs_err::read(&path)?) else { return Ok(path) };
    let mut plain = String::new();
    for character in text.chars() {
        match plain_form(character) {
            Some(form) if character != '\u{3000}' => plain.push_str(form),
            None if character.is_ascii() => plain.push(character),
            _ => return Ok(path),
        }
    }
    fs_err::write(&copy, plain)?;
    Ok(copy)
}

fn is_ascii(path: &Path) -> Result<bool> {
    let mut reader = BufReader::with_capacity(1 << 16, File::open(path)?);
    loop {
        let bytes = reader.fill_buf()?;
        if bytes.is_empty() || !bytes.is_ascii() {
            return Ok(bytes.is_empty());
        }
        let length = bytes.len();
        reader.consume(length);
    }
}

#[cfg(test)]
mod tests {
    use crate::{Case, Expected};

    #[test]
    fn a_checker_gets_a_pasted_answer_plain_and_real_text_unchanged() {
        let (dir, scratch) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let path = dir.path().join("1.out");
        let case = Case { name: "1".into(), input: path.clone(), expected: Expected::Answer(path.clone()) };
        for (stored, given) in [
            ("\u{FEFF}1\u{A0}\u{2212}2\u{200B}\n", "1 -2\n"),
            ("é\u{A0}\u{2212}", "é\u{A0}\u{2212}"),
            ("*\u{3000}*", "*\u{3000}*"),
        ] {
            fs_err::write(&path, stored).unwrap();
            let (_, answer) = case.plain_files(scratch.path()).unwrap();
            assert_eq!(std::fs::read_to_string(answer).unwrap(), given);
            assert_eq!(std::fs::read_to_string(&path).unwrap(), stored);
        }
    }
}
