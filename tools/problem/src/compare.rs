//! Comparing two streams token by token, in constant memory.

use std::io::{self, BufRead, BufReader, Read};

/// A longer token is compared in pieces.
const PIECE: usize = 4096;

/// Describes the first difference, if there is one.
pub(crate) fn first_difference(
    output: impl Read,
    answer: impl Read,
    rules: &crate::Rules,
) -> io::Result<Option<String>> {
    let tolerance = rules.tolerance;
    let (mut output, mut answer) = (Tokens::new(output), Tokens::new(answer));
    loop {
        output.advance()?;
        answer.advance()?;
        let equal = output.piece == answer.piece && output.continued == answer.continued;
        if !equal && !tolerance.is_some_and(|tolerance| is_close(&output, &answer, tolerance)) {
            let same = output.piece.iter().zip(&answer.piece).take_while(|(a, b)| a == b).count();
            let (expected, found) = (answer.show(same), output.show(same));
            let needs_tolerance =
                tolerance.is_none() && answer.piece.contains(&b'.') && is_close(&output, &answer, 1e-4);
            let hint = if needs_tolerance { "; if the statement allows an error, set `tolerance`" } else { "" };
            return Ok(Some(format!("line {} of the output: expected {expected}, found {found}{hint}", output.line)));
        }
        if answer.piece.is_empty() {
            return Ok(None);
        }
    }
}

fn is_close(output: &Tokens<impl Read>, answer: &Tokens<impl Read>, tolerance: f64) -> bool {
    let (Some(found), Some(expected)) = (output.number(), answer.number()) else { return false };
    // The margin lets a difference of exactly the tolerance pass, however the decimals were rounded.
    (found - expected).abs() <= tolerance * expected.abs().max(1.0) * (1.0 + 1e-6)
}

struct Tokens<R> {
    reader: BufReader<R>,
    /// The current token, or a piece of it. Empty at the end.
    piece: Vec<u8>,
    /// Whether the piece carries on from the one before.
    continued: bool,
    line: u64,
}

impl<R: Read> Tokens<R> {
    fn new(reader: R) -> Self {
        Self { reader: BufReader::with_capacity(1 << 16, reader), piece: Vec::new(), continued: false, line: 1 }
    }

    fn advance(&mut self) -> io::Result<()> {
        self.continued = !self.piece.is_empty();
        self.piece.clear();
        loop {
            let bytes = self.reader.fill_buf()?;
            let mut used = 0;
            for &byte in bytes {
                // Ctrl-Z is how some editors end a file.
                let blank = matches!(byte, b' ' | b'\t'..=b'\r' | 0x1A);
                if self.piece.len() == PIECE || blank && !self.piece.is_empty() {
                    break;
                } else if blank {
                    self.continued = false;
                    self.line += u64::from(byte == b'\n');
                } else {
                    self.piece.push(byte);
                }
                used += 1;
            }
            let done = used < bytes.len() || bytes.is_empty();
            self.reader.consume(used);
            if done {
                self.continued &= !self.piece.is_empty();
                return Ok(());
            }
        }
    }

    fn number(&self) -> Option<f64> {
        let whole = !self.continued && self.piece.len() < PIECE;
        str::from_utf8(&self.piece).ok()?.parse().ok().filter(|number: &f64| whole && number.is_finite())
    }

    /// Shows the piece around the byte at `focus`.
    fn show(&self, focus: usize) -> String {
        if self.piece.is_empty() {
            return "the end".into();
        }
        let start = focus.saturating_sub(40);
        let end = self.piece.len().min(start + 60);
        let dots = |cut| if cut { "..." } else { "" };
        let text = String::from_utf8_lossy(&self.piece[start..end]);
        format!("`{}{}{}`", dots(start > 0 || self.continued), text.escape_debug(), dots(end < self.piece.len()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn difference(output: &str, answer: &str, tolerance: Option<f64>) -> Option<String> {
        let (compare, protocol, stack) = (crate::Compare::Tokens, Default::default(), Default::default());
        first_difference(
            output.as_bytes(),
            answer.as_bytes(),
            &crate::Rules { compare, ignore_case: false, tolerance, protocol, stack },
        )
        .unwrap()
    }

    #[test]
    fn only_tokens_matter() {
        assert_eq!(difference("1 2 \r\n\n3", "1\n2\n3\n", None), None);
        assert_eq!(difference("", "\n", None), None);
        assert_eq!(difference("1\n03", "1 3", None).unwrap(), "line 2 of the output: expected `3`, found `03`");
        assert_eq!(difference("1", "1 3", None).unwrap(), "line 1 of the output: expected `3`, found the end");
        assert_eq!(difference("1 3", "1", None).unwrap(), "line 1 of the output: expected the end, found `3`");
    }

    #[test]
    fn a_long_token_is_not_two_tokens() {
        let long = "7".repeat(PIECE);
        assert_eq!(difference(&format!("{long}7\n"), &format!("{long}7"), None), None);
        assert_eq!(difference(&format!("{long}\n"), &long, None), None);
        assert!(difference(&format!("{long} 7"), &format!("{long}7"), None).is_some());
        assert!(difference(&format!("{long}7"), &format!("{long}8"), Some(0.5)).is_some());
    }

    #[test]
    fn a_tolerance_is_absolute_or_relative() {
        let close = |output, answer| difference(output, answer, Some(1e-3)).is_none();
        assert!(difference("5.500", "5.5", None).unwrap().ends_with("set `tolerance`"));
        assert!(close("0.001", "0") && close("1001", "1000.0") && close("YES 1.001", "YES 1"));
        assert!(!close("0.0011", "0") && !close("1002", "1000") && !close("yes", "YES"));
        assert!(!close("nan", "1") && !close("inf", "1e308") && !close("1", "inf"));
    }
}
