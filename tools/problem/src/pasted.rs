//! Giving programs plain text, where a case was pasted from a web page or saved as UTF-16.

use crate::text;
use anyhow::Result;
use contest_compare::{is_ascii, plain_form};
use fs_err::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

/// An input as a judge would give it: UTF-8 with no byte order mark, with plain blanks and minus signs, and without NULs
/// at its end. Bytes that are no text stay as they are.
pub fn plain_input(saved: &[u8]) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    text::decoded(saved).read_to_end(&mut bytes)?;
    let Ok(text) = std::str::from_utf8(&bytes) else { return Ok(bytes) };
    let text = text.trim_end_matches('\0');
    let is_visible = |c: char| !c.is_whitespace() && plain_form(c) != Some("");
    let mut plain = String::new();
    for (at, character) in text.char_indices() {
        let Some(form) = plain_form(character) else {
            plain.push(character);
            continue;
        };
        let rest = &text[at + character.len_utf8()..];
        let is_part_of_word = match form {
            "-" => !rest.starts_with(|c: char| c.is_ascii_digit() || c == '.'),
            "" => plain.ends_with(is_visible) && rest.starts_with(is_visible),
            _ => false,
        };
        if is_part_of_word {
            plain.push(character);
        } else {
            plain.push_str(form);
        }
    }
    Ok(plain.into())
}

/// Returns `path`, or `copy` after writing its [`plain_input`] there.
pub(crate) fn input_file(path: &Path, copy: PathBuf) -> Result<PathBuf> {
    let mut file = File::open(path)?;
    let mut last = [1];
    if file.seek(SeekFrom::End(-1)).is_ok() {
        file.read_exact(&mut last)?;
        file.rewind()?;
    }
    if last != [0] && is_ascii(&mut file)? {
        return Ok(std::path::absolute(path)?);
    }
    fs_err::write(&copy, plain_input(&fs_err::read(path)?)?)?;
    Ok(copy)
}

/// Returns `path`, or `copy` after writing the answer there in plain characters.
///
/// An answer with any other non-ASCII character is real text, and is left as it is. So is one with an ideographic
/// space, which pictures are drawn with.
pub(crate) fn cleaned(path: PathBuf, copy: PathBuf) -> Result<PathBuf> {
    if is_ascii(&mut File::open(&path)?)? {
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

#[cfg(test)]
mod tests {
    use crate::{Case, Expected};

    #[test]
    fn an_input_is_made_plain_and_its_words_are_kept() {
        let utf16: Vec<u8> = "\u{FEFF}1\u{A0}가\r\n".encode_utf16().flat_map(u16::to_be_bytes).collect();
        let inputs: [(&[u8], &[u8]); 5] = [
            (&utf16, "1 가\r\n".as_bytes()),
            ("\u{200B}1\u{200B}\u{3000}\u{2212}2 1e\u{2212}3\u{200B}".as_bytes(), b"1 -2 1e-3"),
            ("a\u{2212}b 👩\u{200D}👧".as_bytes(), "a\u{2212}b 👩\u{200D}👧".as_bytes()),
            (b"1 2\0\0", b"1 2"),
            (b"a\xA0b", b"a\xA0b"),
        ];
        let (dir, scratch) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let case = Case { name: "1".into(), input: dir.path().join("1.in"), expected: Expected::Unknown };
        for (saved, given) in inputs {
            fs_err::write(&case.input, saved).unwrap();
            assert_eq!(fs_err::read(case.plain_files(scratch.path()).unwrap().0).unwrap(), given);
        }
    }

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
