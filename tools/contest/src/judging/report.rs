//! The text that shows a judgement.

use super::difference;
use super::failing_test::OneTest;
use crate::terminal::print;
use anyhow::Result;
use console::{Alignment, measure_text_width, pad_str, style};
use contest_judge::{Judgement, Outcome, Verdict};
use contest_problem::{Case, Expected, Grading, Task, excerpt, read_text};
use std::path::Path;

/// A larger output or answer is not searched for the difference to mark.
const LARGEST_MARKED: u64 = 16 << 20;
/// Two texts stand side by side if no line of the left one is wider.
const WIDEST_COLUMN: usize = 40;

/// The verdict, the time and the memory.
pub fn figures(judgement: &Judgement) -> String {
    let code = match &judgement.outcome {
        outcome if outcome.only_ran() => style("ran".into()).yellow(),
        Outcome::Accepted(_) => style("AC ".into()).green(),
        failure => style(format!("{:3}", failure.verdict().code())).red(),
    };
    let code = code.bold();
    let memory =
        judgement.usage.memory.map_or_else(|| "-".into(), |bytes| format!("{:.1}", bytes as f64 / f64::from(1 << 20)));
    format!("{code} {:>5} ms {memory:>6} MiB", judgement.usage.time.as_millis())
}

/// What helps to understand a failure. `scratch` is the folder that the case was judged in, and `test` is the part of its
/// input that fails, if that is known.
pub fn details(
    task: &Task,
    case: &Case,
    judgement: &Judgement,
    scratch: &Path,
    test: Option<&OneTest>,
) -> Result<String> {
    let input = match test {
        Some(test) => one_test(test, scratch)?,
        None => print::section("input", &excerpt(&case.input)?),
    };
    Ok(input
        + &answers(task, case, judgement, &scratch.join("stdout"))?
        + &print::section("dialogue", judgement.dialogue.as_deref().unwrap_or_default())
        + &print::section("stderr", &judgement.stderr))
}

pub fn one_test(test: &OneTest, scratch: &Path) -> Result<String> {
    let heading = format!("test {} of {} fails, also when it runs alone. Its input", test.number, test.count);
    short_section(&heading, &test.text, scratch)
}

/// A heading with the start of a text, cut as a file's is.
pub fn short_section(heading: &str, text: &str, scratch: &Path) -> Result<String> {
    let file = scratch.join("section");
    fs_err::write(&file, text.trim_matches(['\r', '\n']))?;
    Ok(print::section(heading, &excerpt(&file)?))
}

/// The output beside the sample's answer, for the user to compare.
pub fn beside_sample(case: &Case, judgement: &Judgement) -> Result<String> {
    const HEADINGS: [&str; 2] = ["output", "sample's answer"];
    let output = if judgement.stdout.trim().is_empty() { "(nothing)" } else { &judgement.stdout };
    let Expected::Answer(answer) = &case.expected else { return Ok(print::section(HEADINGS[0], output)) };
    let answer = excerpt(answer)?;
    let left: Vec<&str> = [HEADINGS[0]].into_iter().chain(output.lines()).collect();
    let right: Vec<&str> = [HEADINGS[1]].into_iter().chain(answer.lines()).collect();
    let width = left.iter().map(|line| measure_text_width(line)).max().unwrap_or(0);
    if width > WIDEST_COLUMN {
        return Ok(print::section(HEADINGS[0], output) + &print::section(HEADINGS[1], &answer));
    }
    let mut text = String::new();
    for row in 0..left.len().max(right.len()) {
        let ours = pad_str(left.get(row).unwrap_or(&""), width, Alignment::Left, None);
        text += format!("\n    {ours} | {}", right.get(row).unwrap_or(&"")).trim_end();
    }
    Ok(text)
}

pub fn whole_texts(case: &Case, judgement: &Judgement, scratch: &Path) -> Result<String> {
    let whole = |heading: &str, path: &Path| -> Result<String> {
        let lines: Vec<String> = read_text(path)?.lines().map(print::one_line).collect();
        Ok(print::section(heading, &lines.join("\n")))
    };
    let mut text = whole("input", &case.input)?;
    if let Expected::Answer(answer) = &case.expected {
        text += &whole("expected", answer)?;
    }
    text += &whole("output", &scratch.join("stdout"))?;
    text += &print::section("dialogue", judgement.dialogue.as_deref().unwrap_or_default());
    Ok(text + &whole("stderr", &scratch.join("stderr"))?)
}

/// The answer and the output, with their first difference marked where that is what failed.
fn answers(task: &Task, case: &Case, judgement: &Judgement, stdout: &Path) -> Result<String> {
    let output = print::section("output", &judgement.stdout);
    let Expected::Answer(answer) = &case.expected else { return Ok(output) };
    let is_small = |path: &Path| path.metadata().is_ok_and(|file| file.len() <= LARGEST_MARKED);
    if judgement.outcome.verdict() == Verdict::WrongAnswer
        && task.grading == Grading::Comparison
        && is_small(stdout)
        && is_small(answer)
        && let Some(marked) =
            difference::show(&read_text(stdout)?, &read_text(answer)?, &task.rules.for_answer(answer)?)
    {
        return Ok(marked);
    }
    Ok(print::section("expected", &excerpt(answer)?) + &output)
}
