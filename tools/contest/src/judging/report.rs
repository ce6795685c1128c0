//! The text that shows a judgement.

use super::difference;
use crate::terminal::print;
use anyhow::Result;
use console::style;
use contest_judge::{Judgement, Verdict};
use contest_problem::{Case, Expected, Grading, Task, excerpt, read_text};
use std::path::Path;

/// A larger output or answer is not searched for the difference to mark.
const LARGEST_MARKED: u64 = 16 << 20;

/// The verdict, the time and the memory.
pub fn figures(judgement: &Judgement) -> String {
    let code = style(format!("{:3}", judgement.outcome.verdict().code())).bold();
    let code = if judgement.outcome.verdict() == Verdict::Accepted { code.green() } else { code.red() };
    let memory =
        judgement.usage.memory.map_or_else(|| "-".into(), |bytes| format!("{:.1}", bytes as f64 / f64::from(1 << 20)));
    format!("{code} {:>5} ms {memory:>6} MiB", judgement.usage.time.as_millis())
}

/// What helps to understand a failure. `scratch` is the folder that the case was judged in.
pub fn details(task: &Task, case: &Case, judgement: &Judgement, scratch: &Path) -> Result<String> {
    Ok(print::section("input", &excerpt(&case.input)?)
        + &answers(task, case, judgement, &scratch.join("stdout"))?
        + &print::section("dialogue", judgement.dialogue.as_deref().unwrap_or_default())
        + &print::section("stderr", &judgement.stderr))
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
        && let Some(marked) = difference::show(&read_text(stdout)?, &read_text(answer)?, &task.rules)
    {
        return Ok(marked);
    }
    Ok(print::section("expected", &excerpt(answer)?) + &output)
}
