//! `contest list`.

use crate::cli;
use crate::terminal::print;
use crate::workspace::last_pass::{self, LastPass};
use crate::workspace::{Invocation, Workspace};
use anyhow::Result;
use console::{Alignment, measure_text_width, pad_str};
use contest_builder::package_dir;
use contest_problem::{Grading, Task, complete_cases, snapshot_names};
use std::path::Path;
use std::process::ExitCode;

pub fn list(invocation: &Invocation, arguments: &cli::List) -> Result<ExitCode> {
    let workspace = invocation.workspace()?;
    let problems = workspace.problems(arguments.filter.as_deref())?;
    if arguments.names {
        problems.iter().for_each(|package| print::result(&package.name));
        return Ok(ExitCode::SUCCESS);
    }
    let mut rows = vec![["problem", "judge", "cases", "state", "title"].map(String::from)];
    for package in problems {
        let mut row = row(package_dir(package), workspace).unwrap_or_else(|error| {
            print::warning(format_args!("{error:#}"));
            [package.name.as_str(), "-", "-", "broken", ""].map(String::from)
        });
        if workspace.is_archived(package) {
            let [.., state, _] = &mut row;
            *state += ", archived";
        }
        rows.push(row);
    }
    let widths =
        [0, 1, 2, 3, 4].map(|column| rows.iter().map(|row| measure_text_width(&row[column])).max().unwrap_or(0));
    for row in &rows {
        let cells: Vec<_> =
            row.iter().zip(widths).map(|(cell, width)| pad_str(cell, width, Alignment::Left, None)).collect();
        print::result(cells.join("  ").trim_end());
    }
    Ok(ExitCode::SUCCESS)
}

fn row(dir: &Path, workspace: &Workspace) -> Result<[String; 5]> {
    let task = Task::load(dir)?;
    let cases = complete_cases(&task.cases_dir())?;
    let snapshots = task.snapshots_dir(workspace.root());
    let recorded: Vec<_> = cases.iter().filter(|case| case.has_snapshot(&task)).cloned().collect();
    let has_snapshots = snapshot_names(&recorded).into_iter().all(|name| snapshots.join(name + ".snap").exists());
    let state = if task.table.unsolved {
        match last_pass::of(workspace, &task) {
            LastPass::None => "unsolved",
            LastPass::Current if task.grading == Grading::AnyAnswer => "runs",
            LastPass::Current => "passes",
            LastPass::Outdated => "needs test",
        }
    } else if has_snapshots && !recorded.is_empty() {
        "accepted"
    } else {
        "needs accept"
    };
    let text = |value: Option<String>| print::one_line(value.as_deref().unwrap_or("-"));
    Ok([task.name, text(task.table.judge), cases.len().to_string(), state.into(), text(task.table.title)])
}
