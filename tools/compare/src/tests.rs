use super::*;
use crate::tokens::PIECE;

const SPACINGS: [Spacing; 3] = [Spacing::Ignored, Spacing::LineBreaks, Spacing::Exact];

fn rules(spacing: Spacing) -> Comparison {
    Comparison { spacing, letter_case: LetterCase::Exact, tolerance: None }
}

fn under(rules: Comparison, output: &str, answer: &str) -> Option<Difference> {
    first_difference(&mut output.as_bytes(), &mut answer.as_bytes(), &rules).unwrap()
}

fn difference(output: &str, answer: &str, tolerance: Option<f64>) -> Option<String> {
    Some(under(Comparison { tolerance, ..rules(Spacing::Ignored) }, output, answer)?.message)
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
        let passes = |spacing| under(rules(spacing), output, answer).is_none();
        let results = SPACINGS.map(passes);
        assert_eq!(results, [true, by_line, lines], "{output:?}");
    }
    let near = Comparison { tolerance: Some(0.1), ..rules(Spacing::Exact) };
    assert!(under(near, "1.01  2", "1 2").is_none() && under(near, "1\n2", "1 2").is_some());
}

#[test]
fn a_leniency_is_named_only_if_it_would_help() {
    let found = |output, answer| under(rules(Spacing::Exact), output, answer).unwrap();
    assert!(found("*", " *").message.ends_with("expected 1 space before `*`, found 0"));
    assert_eq!(found("*", " *").leniency, Some(Leniency::Spacing));
    assert_eq!(found("yes", "YES").leniency, Some(Leniency::LetterCase));
    assert_eq!(found(" yes", "YES").leniency, Some(Leniency::SpacingAndLetterCase));
    assert_eq!(found("5.500", "5.5").leniency, Some(Leniency::Tolerance));
    assert_eq!(found("yes no", "YES YES").leniency, Some(Leniency::LetterCaseAtFirst));
    assert_eq!(found("no yes", "YES YES").leniency, None);
    assert_eq!(found(" yes 1", "YES 2").leniency, None);
    assert_eq!(under(Comparison { letter_case: LetterCase::Ignored, ..rules(Spacing::Exact) }, "ab", "AB"), None);
}

#[test]
fn only_yes_and_no_lose_their_case_where_the_answer_mixes_them() {
    for (answer, mixes) in [
        ("YES\nNO\nyEs", true),
        ("no 1 No", true),
        ("Yes\nNo\nYes", false),
        ("YES no", false),
        ("Bob BOB yesterday YESTERDAY", false),
    ] {
        assert_eq!(mixes_yes_or_no(&mut answer.as_bytes()).unwrap(), mixes, "{answer}");
    }
    let lenient = Comparison { letter_case: LetterCase::IgnoredInYesAndNo, ..rules(Spacing::Ignored) };
    assert_eq!(under(lenient, "YES NO", "yEs nO"), None);
    assert!(under(lenient, "YES BOB", "yEs Bob").is_some() && under(lenient, "NO", "yEs").is_some());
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
        for rules in SPACINGS.map(rules) {
            assert_eq!((under(rules, plain, pasted), under(rules, pasted, pasted)), (None, None));
            assert!(under(rules, pasted, plain).unwrap().message.contains("U+"));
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
    assert!(close("0.001", "0") && close("1001", "1000.0") && close("YES 1.001", "YES 1"));
    assert!(!close("0.0011", "0") && !close("1002", "1000") && !close("yes", "YES"));
    assert!(!close("nan", "1") && !close("inf", "1e308") && !close("1", "inf"));
}
