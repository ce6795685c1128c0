//! Showing an output beside its answer, cut to the part around the first difference.

use crate::terminal::print::count;
use console::{measure_text_width, style};
use contest_problem::Rules;
use similar::{Algorithm, DiffOp, capture_diff_slices_deadline};
use std::ops::Range;
use std::time::{Duration, Instant};

/// How many lines are shown on each side of the difference, and how many characters of a line.
const CONTEXT: usize = 2;
const WIDTH: usize = 100;
/// The search for missing or extra tokens takes at most this long, and looks at texts of at most this many bytes.
const DIFF_TIME: Duration = Duration::from_millis(50);
const LONGEST_DIFFED: usize = 1 << 20;

/// Both texts, each with a mark under its side of the first difference. `None` if no difference is found in them.
pub fn show(output: &str, answer: &str, rules: &Rules) -> Option<String> {
    let (found, expected) = first_token(output, answer, rules).or_else(|| first_spacing(output, answer))?;
    let hint = single_gap(&output[found.start..], &answer[expected.start..]).unwrap_or_default();
    Some(side("expected", answer, expected) + &side("output", output, found) + &hint)
}

/// Says so if the only difference from here on is one run of missing or extra tokens, which shifts all later ones.
fn single_gap(output: &str, answer: &str) -> Option<String> {
    if output.len().max(answer.len()) > LONGEST_DIFFED {
        return None;
    }
    let [output, answer] = [output, answer].map(|text| text.split_whitespace().collect::<Vec<_>>());
    let deadline = Some(Instant::now() + DIFF_TIME);
    let fault = match capture_diff_slices_deadline(Algorithm::Myers, &answer, &output, deadline)[..] {
        [DiffOp::Delete { old_len, .. }, DiffOp::Equal { .. }] => format!("lacks {}", count(old_len, "token")),
        [DiffOp::Insert { new_len, .. }, DiffOp::Equal { .. }] => format!("has {}", count(new_len, "extra token")),
        _ => return None,
    };
    Some(format!("\n  note: the output {fault} here, and the rest is the same"))
}

/// The length of some whole lines that both texts start with. It is found without looking at each byte by itself.
fn equal_lines(output: &str, answer: &str) -> usize {
    const BLOCK: usize = 4096;
    let blocks = output.as_bytes().chunks_exact(BLOCK).zip(answer.as_bytes().chunks_exact(BLOCK));
    let equal = &output.as_bytes()[..BLOCK * blocks.take_while(|(ours, theirs)| ours == theirs).count()];
    equal.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1)
}

fn tokens(text: &str, from: usize) -> impl Iterator<Item = Range<usize>> {
    text[from..].split_whitespace().map(|token| {
        let start = token.as_ptr() as usize - text.as_ptr() as usize;
        start..start + token.len()
    })
}

/// A text that has run out of tokens is marked just after its last one.
pub fn first_token(output: &str, answer: &str, rules: &Rules) -> Option<(Range<usize>, Range<usize>)> {
    let end = |text: &str| text.trim_end().len()..text.trim_end().len();
    let same = equal_lines(output, answer);
    let (mut ours, mut theirs) = (tokens(output, same), tokens(answer, same));
    loop {
        let (found, expected) = (ours.next(), theirs.next());
        found.as_ref().or(expected.as_ref())?;
        let (found, expected) = (found.unwrap_or_else(|| end(output)), expected.unwrap_or_else(|| end(answer)));
        if !rules.accepts(&output[found.clone()], &answer[expected.clone()]) {
            return Some((found, expected));
        }
    }
}

/// The first token that stands at another line or column.
fn first_spacing(output: &str, answer: &str) -> Option<(Range<usize>, Range<usize>)> {
    let gap = |text: &str, token: &Range<usize>| {
        let gap = &text[text[..token.start].trim_end().len()..token.start];
        (gap.matches('\n').count(), gap.rsplit('\n').next().map(String::from))
    };
    tokens(output, 0).zip(tokens(answer, 0)).find(|(found, expected)| gap(output, found) != gap(answer, expected))
}

fn side(heading: &str, text: &str, mark: Range<usize>) -> String {
    let line_start = text[..mark.start].rfind('\n').map_or(0, |end| end + 1);
    let (before, index) = (&text[line_start..mark.start], text[..line_start].matches('\n').count());
    let label = match mark.is_empty() {
        true if text.trim().is_empty() => return format!("\n  {heading}: nothing"),
        true => "the end".into(),
        false => format!("token {}", before.split_whitespace().count() + 1),
    };
    let mut shown = format!("\n  {heading}:");
    // Every line is cut at the same column, so that a grid stays a grid.
    let skipped = before.chars().count().saturating_sub(WIDTH / 2);
    let digits = (index + CONTEXT + 1).to_string().len();
    for (number, line) in text.lines().enumerate().take(index + CONTEXT + 1).skip(index.saturating_sub(CONTEXT)) {
        let margin = format!("\n    {:>digits$} | {}", number + 1, if skipped > 0 { "... " } else { "" });
        let cut = if line.chars().nth(skipped + WIDTH).is_some() { " ..." } else { "" };
        let window = printable(line.chars().skip(skipped).take(WIDTH));
        if number != index {
            shown += &format!("{margin}{window}{cut}");
            continue;
        }
        let left = printable(before.chars().skip(skipped));
        let token = printable(text[mark.clone()].chars().take(WIDTH / 2));
        let right = window.get(left.len() + token.len()..).unwrap_or_default();
        let indent = " ".repeat(measure_text_width(&left) + if skipped > 0 { 4 } else { 0 });
        let carets = style(format!("{} {label}", "^".repeat(measure_text_width(&token).max(1)))).red().bold();
        shown +=
            &format!("{margin}{left}{}{right}{cut}\n    {:digits$} | {indent}{carets}", style(&token).red().bold(), "");
    }
    shown
}

fn printable(characters: impl Iterator<Item = char>) -> String {
    characters
        .map(|c| {
            if c == '\t' {
                ' '
            } else if c.is_control() {
                '\u{FFFD}'
            } else {
                c
            }
        })
        .collect()
}
