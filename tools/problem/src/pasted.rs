//! Giving a checker an answer that was pasted from a web page.

use anyhow::Result;
use contest_compare::{is_ascii, plain_form};
use fs_err::File;
use std::path::PathBuf;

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
