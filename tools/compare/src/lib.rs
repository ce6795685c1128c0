//! Compares an output with the answer, in one pass and in constant memory.
//!
//! This is the only code of the tools that goes through every byte of an output. It is a crate of its own, with no
//! dependencies and no generic interface, so that it can be optimised where the rest is not.
#![warn(missing_docs)]

mod pasted;
#[cfg(feature = "sources")]
pub mod sources;
#[cfg(test)]
mod tests;
mod tokens;

pub use pasted::{is_ascii, plain_form};

use std::io::{self, Read};
use tokens::{Token, Tokens};

/// What an output may differ in, and still be right.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Comparison {
    /// Which gaps between tokens count.
    pub spacing: Spacing,
    /// Where the case of ASCII letters counts.
    pub letter_case: LetterCase,
    /// The absolute or relative error allowed in a number.
    pub tolerance: Option<f64>,
}

/// Which gaps between tokens count.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spacing {
    /// None do.
    Ignored,
    /// Only whether two tokens are on the same line.
    LineBreaks,
    /// All, except at the end of a line and of the text.
    Exact,
}

/// Where the case of ASCII letters counts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LetterCase {
    /// Nowhere.
    Ignored,
    /// Everywhere but in the words yes and no.
    IgnoredInYesAndNo,
    /// Everywhere.
    Exact,
}

/// The first place where an output is wrong.
#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    /// The place, and what each text has there.
    pub message: String,
    /// What the comparison would have to allow for that place to be right.
    pub leniency: Option<Leniency>,
}

/// A way in which judges often allow an output to differ.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Leniency {
    /// The number is near the answer's.
    Tolerance,
    /// Nothing but spacing differs in the whole output.
    Spacing,
    /// Nothing but letter case does.
    LetterCase,
    /// Nothing but those two do.
    SpacingAndLetterCase,
    /// Only letter case differs at that place, and a later one differs in more.
    LetterCaseAtFirst,
}

/// Finds the first difference, if there is one.
///
/// After a difference in spacing or letter case it reads on, to tell whether nothing else differs.
pub fn first_difference(
    output: &mut dyn Read,
    answer: &mut dyn Read,
    rules: &Comparison,
) -> io::Result<Option<Difference>> {
    // A number can be near another only as a token.
    let spacing = match rules.spacing {
        Spacing::Exact if rules.tolerance.is_some() => Spacing::LineBreaks,
        spacing => spacing,
    };
    let (mut output, mut answer) = (Tokens::new(output), Tokens::new(answer));
    let mut first = None;
    let (mut spacing_differs, mut case_differs) = (false, false);
    let mut at_start = true;
    loop {
        output.advance()?;
        answer.advance()?;
        let (found, expected) = (&output.token, &answer.token);
        let place = |text: String| Difference {
            message: format!("line {} of the output: {text}", output.line),
            leniency: None,
        };

        let likeness = likeness(found, expected, rules);
        if likeness == Likeness::Different {
            let mut difference = place(describe_tokens(found, expected));
            if rules.tolerance.is_none() && expected.bytes.contains(&b'.') && is_close(found, expected, 1e-4) {
                difference.leniency = Some(Leniency::Tolerance);
            }
            return Ok(first.or(Some(difference)));
        }
        if let Some(character) = found.last_pasted
            && found.pasted != expected.pasted
        {
            let text =
                format!("found the character U+{:04X}, which the answer does not have here", u32::from(character));
            return Ok(first.or(Some(place(text))));
        }
        if expected.bytes.is_empty() {
            let leniency = match (spacing_differs, case_differs) {
                (true, true) => Leniency::SpacingAndLetterCase,
                (true, false) => Leniency::Spacing,
                (false, _) => Leniency::LetterCase,
            };
            return Ok(first.map(|difference| Difference { leniency: Some(leniency), ..difference }));
        }
        let same_gap = match spacing {
            Spacing::Ignored => true,
            Spacing::LineBreaks => at_start || (found.line_ends == 0) == (expected.line_ends == 0),
            Spacing::Exact => found.line_ends == expected.line_ends && found.blanks == expected.blanks,
        };
        if !same_gap {
            spacing_differs = true;
            first.get_or_insert_with(|| place(describe_gaps(found, expected)));
        }
        if likeness == Likeness::OtherCase {
            case_differs = true;
            let leniency = Some(Leniency::LetterCaseAtFirst);
            first.get_or_insert_with(|| Difference { leniency, ..place(describe_tokens(found, expected)) });
        }
        at_start = false;
    }
}

/// Whether the text spells yes in two ways, or no in two ways, as in `YES` and `yEs`.
pub fn mixes_yes_or_no(text: &mut dyn Read) -> io::Result<bool> {
    let mut tokens = Tokens::new(text);
    let mut spellings: Vec<Vec<u8>> = Vec::new();
    loop {
        tokens.advance()?;
        let word = &tokens.token.bytes;
        if word.is_empty() {
            return Ok(false);
        }
        if tokens.token.is_yes_or_no() && !spellings.contains(word) {
            if spellings.iter().any(|known| known.eq_ignore_ascii_case(word)) {
                return Ok(true);
            }
            spellings.push(word.clone());
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Likeness {
    Same,
    OtherCase,
    Different,
}

fn likeness(found: &Token, expected: &Token, rules: &Comparison) -> Likeness {
    if found.continued != expected.continued {
        Likeness::Different
    } else if found.bytes == expected.bytes || rules.tolerance.is_some_and(|error| is_close(found, expected, error)) {
        Likeness::Same
    } else if !found.bytes.eq_ignore_ascii_case(&expected.bytes) {
        Likeness::Different
    } else {
        match rules.letter_case {
            LetterCase::Ignored => Likeness::Same,
            LetterCase::IgnoredInYesAndNo if expected.is_yes_or_no() => Likeness::Same,
            _ => Likeness::OtherCase,
        }
    }
}

fn is_close(found: &Token, expected: &Token, tolerance: f64) -> bool {
    let (Some(found), Some(expected)) = (found.number(), expected.number()) else { return false };
    // The margin lets a difference of exactly the tolerance pass, however the decimals were rounded.
    (found - expected).abs() <= tolerance * expected.abs().max(1.0) * (1.0 + 1e-6)
}

fn describe_tokens(found: &Token, expected: &Token) -> String {
    let same = found.bytes.iter().zip(&expected.bytes).take_while(|(a, b)| a == b).count();
    format!("expected {}, found {}", expected.show(same), found.show(same))
}

fn describe_gaps(found: &Token, expected: &Token) -> String {
    let token = found.show(0);
    let (unit, expected, found) = if found.line_ends == expected.line_ends {
        ("space", expected.blanks.length, found.blanks.length)
    } else {
        ("line break", expected.line_ends, found.line_ends)
    };
    if expected == found {
        return format!("the whitespace before {token} differs from the answer's, such as a tab instead of a space");
    }
    let plural = if expected == 1 { "" } else { "s" };
    format!("expected {expected} {unit}{plural} before {token}, found {found}")
}
