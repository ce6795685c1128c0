//! `contest doctor`.

mod compilers;
mod machine;
mod rehearsal;

use super::exit_code;
use crate::cli;
use crate::terminal::print;
use crate::workspace::{Invocation, Workspace};
use anyhow::Result;
use console::style;
use contest_builder::{Rustc, package_dir};
use contest_problem::{Profile, Task};
use std::collections::BTreeSet;
use std::process::ExitCode;

/// With no problem yet, these are tried besides no judge at all. Their flags need builds of their own.
const USUAL_JUDGES: [&str; 2] = ["atcoder", "codeforces"];

/// What one check found.
enum Health {
    Fine(String),
    /// Only some commands need it.
    Lacking {
        cause: String,
        remedy: String,
    },
    /// A problem cannot be solved like this.
    Broken {
        cause: String,
        remedy: String,
    },
}

pub fn doctor(invocation: &Invocation, arguments: &cli::Doctor) -> Result<ExitCode> {
    if arguments.clean_up {
        rehearsal::clean_up_when_stdin_closes(&invocation.here)?;
        return Ok(ExitCode::SUCCESS);
    }
    let mut is_ready = show("compiler", machine::compiler(&invocation.here));
    show("clippy", machine::clippy());
    show("clipboard", machine::clipboard());
    show("Python", machine::python());
    show("C++", machine::cpp());
    show("port", machine::port());
    match invocation.workspace().and_then(|workspace| crate::scaffold::ensure_possible(workspace).map(|()| workspace)) {
        Ok(workspace) => {
            let judges = judges(workspace, arguments)?;
            // The questions come before the long waits.
            for judge in judges.iter().flatten() {
                if let Some(release) = Profile::find(judge, workspace.root())?.rustc
                    && let Ok(own) = Rustc::of_project(workspace.root())
                {
                    show(judge, compilers::provide(judge, release, &own, arguments));
                }
            }
            for judge in judges {
                let health = rehearsal::run(workspace, judge.as_deref())?;
                is_ready &= show(judge.as_deref().unwrap_or("no judge"), health);
            }
        }
        Err(error) => {
            let cause = format!("{error:#}").split("\nhelp:").next().unwrap_or_default().to_owned();
            let remedy = "run this in your workspace, or make one with `contest init DIR`".into();
            is_ready = show("workspace", Health::Broken { cause, remedy });
        }
    }
    Ok(exit_code(is_ready))
}

/// The judges to try. `None` stands for problems that have no judge.
fn judges(workspace: &Workspace, arguments: &cli::Doctor) -> Result<BTreeSet<Option<String>>> {
    let mut judges = BTreeSet::new();
    for name in &arguments.judges {
        Profile::find(name, workspace.root())?;
        judges.insert(Some(name.to_lowercase()));
    }
    if judges.is_empty() {
        for package in workspace.problems(None)? {
            judges.extend(Task::load(package_dir(package)).map(|task| task.table.judge));
        }
    }
    if judges.is_empty() {
        judges.insert(None);
        judges.extend(USUAL_JUDGES.map(|name| Some(name.to_owned())));
    }
    Ok(judges)
}

/// Prints a check's line, and returns whether a contest can go ahead.
fn show(subject: &str, health: Health) -> bool {
    let is_ready = !matches!(health, Health::Broken { .. });
    let (label, text) = match health {
        Health::Fine(text) => (style("ok     ").green(), text),
        Health::Lacking { cause, remedy } => (style("warning").yellow(), format!("{cause}\nhelp: {remedy}")),
        Health::Broken { cause, remedy } => (style("FAILED ").red(), format!("{cause}\nhelp: {remedy}")),
    };
    print::result(format_args!("{label}  {subject:10}  {}", text.replace('\n', "\n         ")));
    is_ready
}
