//! `contest bundle`: the file is written only after every check has passed.

use crate::cli::{self, WrongCall};
use crate::submission::handover::Handover;
use crate::system::files;
use crate::terminal::{browser, clipboard, print};
use crate::workspace::{Invocation, ProblemCrate, overwrite};
use crate::{scaffold, submission};
use anyhow::{Context, Error, Result, anyhow, ensure};
use cargo_metadata::Target;
use contest_bundler::Bundle;
use contest_problem::Task;
use std::io::{ErrorKind, Write};
use std::path::Path;
use std::process::ExitCode;

pub fn bundle(invocation: &Invocation, arguments: &cli::Bundle) -> Result<ExitCode> {
    let workspace = invocation.workspace()?;
    let package = workspace.find(&arguments.selection)?;
    let handover = Handover::of(workspace, package, arguments.example.as_deref().or(arguments.bin.as_deref()));
    let problem = ProblemCrate::open(workspace, package, |table| {
        if arguments.judge.is_some() {
            table.judge = arguments.judge.clone();
        }
        table.judge_crates |= arguments.judge_crates;
    });
    let problem = problem.inspect_err(|_| handover.withdraw())?;
    write(&problem, arguments)?;
    Ok(ExitCode::SUCCESS)
}

/// Makes the file, checks it, and puts it where the arguments say.
pub fn write(problem: &ProblemCrate, arguments: &cli::Bundle) -> Result<()> {
    let target = match &arguments.example {
        Some(name) => problem.example(name)?,
        None => problem.binary(arguments.bin.as_deref())?,
    };
    let handover = Handover::of(problem.workspace, problem.package, Some(&target.name));
    hand_over(problem, target, &handover, arguments).inspect_err(|_| handover.withdraw())
}

fn hand_over(problem: &ProblemCrate, target: &Target, handover: &Handover, arguments: &cli::Bundle) -> Result<()> {
    let path = files::shown(&arguments.output.clone().unwrap_or_else(|| handover.usual_path()));
    let to_stdout = path == Path::new("-");
    overwrite::check(problem.workspace, &path)?;

    let made = submission::make(problem, target, arguments).map_err(|error| nothing_written(&error, arguments));
    let submission::Made { bundle, closing_lines } = made?;
    handover.remember(&bundle.source)?;
    if to_stdout {
        write_to_stdout(&bundle)?;
    } else {
        let is_source = path.canonicalize().is_ok_and(|path| bundle.inputs.contains(&path));
        ensure!(!is_source, "{} is a source file, and is never overwritten", path.display());
        overwrite::write(problem.workspace, &path, &bundle.source)?;
    }
    let is_copied = arguments.copy && clipboard::copy(&bundle.source);
    if arguments.copy && !is_copied {
        let place = if to_stdout { "on stdout".into() } else { format!("at {}", path.display()) };
        print::warning(format_args!(
            "no clipboard was found (wl-copy, xclip, xsel, pbcopy or clip.exe); the file is {place}"
        ));
    }
    if arguments.open {
        open_submit_page(&problem.task);
    }
    closing_lines.iter().for_each(print::status);
    let copied = if is_copied { "; copied to the clipboard" } else { "" };
    print::status(format_args!("{} bytes; submit as Rust {}{copied}", bundle.source.len(), bundle.edition));
    if !to_stdout {
        print::result(path.display());
    }
    Ok(())
}

fn open_submit_page(task: &Task) {
    let title = task.table.title.as_deref();
    match task.table.url.as_deref().and_then(|url| scaffold::submit_page(url, title)) {
        Some(page) if browser::open(&page) => {}
        Some(page) => print::warning(format_args!("no browser was found; the page is {page}")),
        None => print::warning(format_args!(
            "the problem has no web address to open\n  help: run `{}`",
            task.set_command("url=URL")
        )),
    }
}

fn nothing_written(error: &Error, arguments: &cli::Bundle) -> Error {
    let mut text = format!("{error:#}\nNothing was written.");
    if let Some(path) = &arguments.output
        && path.is_file()
    {
        text += &format!(" An older {} is still there.", path.display());
    }
    if error.is::<WrongCall>() { WrongCall(text).into() } else { anyhow!(text) }
}

fn write_to_stdout(bundle: &Bundle) -> Result<()> {
    match std::io::stdout().write_all(bundle.source.as_bytes()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to stdout"),
    }
}
