//! `contest add`.

use crate::cli::{self, WrongCall};
use crate::system::{files, text};
use crate::terminal::print;
use crate::workspace::Invocation;
use anyhow::{Result, ensure};
use std::io::{self, IsTerminal};
use std::path::Path;
use std::process::ExitCode;

/// A Linux terminal drops the rest of a line that has reached this many bytes.
const LONGEST_PASTED_LINE: usize = 4095;

pub fn add(invocation: &Invocation, arguments: &cli::Add) -> Result<ExitCode> {
    let task = invocation.problem(&arguments.selection)?.task;
    let cases_dir = task.cases_dir();
    let needs_answer = task.grading.interactor().is_none();
    let stdin = Path::new("-");
    let (input, answer) = (arguments.input.as_deref().unwrap_or(stdin), arguments.answer.as_deref());
    let is_paste = io::stdin().is_terminal();
    ensure!(
        is_paste || input != stdin || answer != Some(stdin),
        WrongCall("only one of the input and the answer can come from a pipe".into())
    );
    if let Some(name) = &arguments.name {
        let is_plain = name.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_')) && !name.is_empty();
        ensure!(is_plain, WrongCall("--name may contain only letters, digits, `-` and `_`".into()));
        ensure!(
            files::is_free_case(&cases_dir.join(name)),
            "there is already a case `{name}`\nhelp: choose another name with --name"
        );
    }

    let asks_for_answer = needs_answer && is_paste && arguments.input.is_none();
    let answer = if asks_for_answer { answer.or(Some(stdin)) } else { answer };
    let input = read(input, "input")?;
    ensure!(!input.trim().is_empty() || arguments.input.is_some(), "the input is empty, so no case was added");
    let is_left_out = |text: &String| text.trim().is_empty() && arguments.answer.is_none();
    let answer = answer.map(|path| read(path, "answer")).transpose()?.filter(|text| !is_left_out(text));
    let path = match &arguments.name {
        Some(name) => files::create_case(&cases_dir.join(name), &input, answer.as_deref())?,
        None => files::add_case(&cases_dir, "added", &input, answer.as_deref())?,
    };
    print::result(format_args!(
        "saved as {}{}",
        files::shown(&path).display(),
        if answer.is_none() && needs_answer { ", with no answer" } else { "" }
    ));
    Ok(ExitCode::SUCCESS)
}

fn read(path: &Path, what: &str) -> Result<String> {
    if path != Path::new("-") {
        return text::read_file(path, text::LARGEST_CASE);
    }
    let is_paste = io::stdin().is_terminal();
    if is_paste {
        let keys = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
        print::status(format_args!("Paste the {what}, and then press {keys} on a line of its own:"));
    }
    let text = text::read(io::stdin(), &format!("the {what}"), text::LARGEST_CASE)?;
    ensure!(
        !is_paste || text.lines().all(|line| line.len() < LONGEST_PASTED_LINE),
        "the terminal has cut a long line of the {what}, so no case was added\n\
         help: save the text in a file, and pass it with --{what}"
    );
    Ok(text)
}
