//! Comparing an output with the answer by a problem's rules, in one pass and in constant memory.

use crate::tokens::{Token, Tokens};
use crate::{Compare, Rules};
use std::io::{self, Read};

/// Describes the first difference, if there is one.
///
/// After a difference in spacing or letter case it reads on, to tell whether nothing else differs.
pub(crate) fn first_difference(output: impl Read, answer: impl Read, rules: &Rules) -> io::Result<Option<String>> {
    // A number can be near another only as a token.
    let compare = match rules.compare {
        Compare::Lines if rules.tolerance.is_some() => Compare::TokensByLine,
        compare => compare,
    };
    let (mut output, mut answer) = (Tokens::new(output), Tokens::new(answer));
    let mut first = None;
    let (mut spacing_differs, mut case_differs) = (false, false);
    let mut at_start = true;
    loop {
        output.advance()?;
        answer.advance()?;
        let (found, expected) = (&output.token, &answer.token);
        let place = |difference: String| format!("line {} of the output: {difference}", output.line);

        let likeness = likeness(found, expected, rules);
        if likeness == Likeness::Different {
            return Ok(first.or_else(|| Some(place(describe_tokens(found, expected, rules)))));
        }
        if let Some(character) = found.last_pasted.filter(|_| found.pasted != expected.pasted) {
            let difference =
                format!("found the character U+{:04X}, which the answer does not have here", u32::from(character));
            return Ok(first.or_else(|| Some(place(difference))));
        }
        if expected.bytes.is_empty() {
            return Ok(first.map(|difference| difference + hint(spacing_differs, case_differs)));
        }
        let same_gap = match compare {
            Compare::Tokens => true,
            Compare::TokensByLine => at_start || (found.line_ends == 0) == (expected.line_ends == 0),
            Compare::Lines => found.line_ends == expected.line_ends && found.blanks == expected.blanks,
        };
        if !same_gap {
            spacing_differs = true;
            first.get_or_insert_with(|| place(describe_gaps(found, expected)));
        }
        if likeness == Likeness::OtherCase {
            case_differs = true;
            first.get_or_insert_with(|| place(describe_tokens(found, expected, rules)));
        }
        at_start = false;
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Likeness {
    Same,
    OtherCase,
    Different,
}

fn likeness(found: &Token, expected: &Token, rules: &Rules) -> Likeness {
    if found.continued != expected.continued {
        Likeness::Different
    } else if found.bytes == expected.bytes || rules.tolerance.is_some_and(|error| is_close(found, expected, error)) {
        Likeness::Same
    } else if !found.bytes.eq_ignore_ascii_case(&expected.bytes) {
        Likeness::Different
    } else if rules.ignore_case {
        Likeness::Same
    } else {
        Likeness::OtherCase
    }
}

fn is_close(found: &Token, expected: &Token, tolerance: f64) -> bool {
    let (Some(found), Some(expected)) = (found.number(), expected.number()) else { return false };
    // The margin lets a difference of exactly the tolerance pass, however the decimals were rounded.
    (found - expected).abs() <= tolerance * expected.abs().max(1.0) * (1.0 + 1e-6)
}

fn describe_tokens(found: &Token, expected: &Token, rules: &Rules) -> String {
    let same = found.bytes.iter().zip(&expected.bytes).take_while(|(a, b)| a == b).count();
    let needs_tolerance =
        rules.tolerance.is_none() && expected.bytes.contains(&b'.') && is_close(found, expected, 1e-4);
    let hint = if needs_tolerance { "; if the statement allows an error, set `tolerance`" } else { "" };
    format!("expected {}, found {}{hint}", expected.show(same), found.show(same))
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

fn hint(spacing_differs: bool, case_differs: bool) -> &'static str {
    match (spacing_differs, case_differs) {
        (true, true) => {
            "; only spacing and letter case differ, so if the judge ignores both, \
             set `compare = \"tokens\"` and `ignore-case = true`"
        }
        (true, false) => "; only spacing differs, so if the judge ignores it, set `compare = \"tokens\"`",
        (false, true) => "; only letter case differs, so if the judge ignores it, set `ignore-case = true`",
        (false, false) => "",
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tokens::PIECE;

    fn rules(compare: Compare) -> Rules {
        Rules { compare, ignore_case: false, tolerance: None, protocol: Default::default(), stack: Default::default() }
    }

    fn under(rules: Rules, output: &str, answer: &str) -> Option<String> {
        first_difference(output.as_bytes(), answer.as_bytes(), &rules).unwrap()
    }

    fn difference(output: &str, answer: &str, tolerance: Option<f64>) -> Option<String> {
        under(Rules { tolerance, ..rules(Compare::Tokens) }, output, answer)
    }

    #[test]
    fn each_comparison_counts_its_own_spacing() {
        for (output, answer, by_line, lines) in [
            ("1 2 \r\n3\r\n \r\n", "1 2\n3", true, true),
            ("1\n \n2", "1\n\n2", true, true),
            ("*\n**", " *\n**", true, false),
            ("1\t2", "1 2", true, false),
            ("\n1", "1", true, false),
            ("1\n\n2", "1\n2", true, false),
            ("1\n2", "1 2", false, false),
        ] {
            let passes = |compare| under(rules(compare), output, answer).is_none();
            let results = [Compare::Tokens, Compare::TokensByLine, Compare::Lines].map(passes);
            assert_eq!(results, [true, by_line, lines], "{output:?}");
        }
        let near = Rules { tolerance: Some(0.1), ..rules(Compare::Lines) };
        assert!(under(near, "1.01  2", "1 2").is_none() && under(near, "1\n2", "1 2").is_some());
    }

    #[test]
    fn a_key_is_named_only_if_it_would_help() {
        let message = |output, answer| under(rules(Compare::Lines), output, answer).unwrap();
        assert!(message("*", " *").contains("expected 1 space before `*`, found 0; only spacing differs"));
        assert!(message("yes", "YES").ends_with("set `ignore-case = true`"));
        assert!(message(" yes", "YES").ends_with("`compare = \"tokens\"` and `ignore-case = true`"));
        assert!(!message(" yes 1", "YES 2").contains("only"));
        assert_eq!(under(Rules { ignore_case: true, ..rules(Compare::Lines) }, "yes", "YES"), None);
    }

    #[test]
    fn only_the_answer_may_be_pasted() {
        let padding = "x".repeat((1 << 16) - 1);
        for (pasted, plain) in [
            ("1\u{A0}2", "1 2"),
            ("\u{2212}1\u{2003}\n", "-1"),
            ("1\u{200B}2 \u{200B}é", "12 é"),
            ("1\n\u{A0}", "1"),
            (&format!("{padding}\u{2212}"), &format!("{padding}-")),
        ] {
            for rules in [Compare::Tokens, Compare::TokensByLine, Compare::Lines].map(rules) {
                assert_eq!((under(rules, plain, pasted), under(rules, pasted, pasted)), (None, None));
                assert!(under(rules, pasted, plain).unwrap().contains("U+"));
            }
        }
        assert_eq!(difference("-1.01", "\u{2212}1", Some(0.1)), None);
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
