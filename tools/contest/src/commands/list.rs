//! `contest list`.

use crate::cli;
use crate::system::files;
use crate::terminal::print;
use crate::workspace::last_pass::{self, LastPass};
use crate::workspace::{Invocation, Workspace};
use anyhow::Result;
use console::{Alignment, measure_text_width, pad_str};
use contest_builder::package_dir;
use contest_problem::{Case, Grading, Task, complete_cases, snapshot_names};
use std::path::Path;
use std::process::ExitCode;

const HEADINGS: [&str; 6] = ["problem", "judge", "cases", "state", "title", "path"];

type Row = [String; HEADINGS.len()];

pub fn list(invocation: &Invocation, arguments: &cli::List) -> Result<ExitCode> {
    let workspace = invocation.workspace()?;
    let problems = workspace.problems(arguments.filter.as_deref())?;
    if arguments.names {
        problems.iter().for_each(|package| print::result(&package.name));
        return Ok(ExitCode::SUCCESS);
    }
    let mut rows = vec![HEADINGS.map(String::from)];
    for package in problems {
        let dir = package_dir(package);
        let mut row = row(dir, workspace).unwrap_or_else(|error| {
            print::warning(format_args!("{error:#}"));
            [package.name.as_str(), "-", "-", "broken", "-", &path(dir)].map(String::from)
        });
        if workspace.is_archived(package) {
            let [_, _, _, state, ..] = &mut row;
            *state += ", archived";
        }
        rows.push(row);
    }
    print_table(&rows);
    Ok(ExitCode::SUCCESS)
}

fn row(dir: &Path, workspace: &Workspace) -> Result<Row> {
    let task = Task::load(dir)?;
    let cases = complete_cases(&task.cases_dir())?;
    let state = state(&task, &cases, workspace);
    let text = |value: Option<String>| print::one_line(value.as_deref().unwrap_or("-"));
    Ok([task.name, text(task.table.judge), cases.len().to_string(), state.into(), text(task.table.title), path(dir)])
}

fn state(task: &Task, cases: &[Case], workspace: &Workspace) -> &'static str {
    if task.table.unsolved {
        return match last_pass::of(workspace, task) {
            LastPass::None | LastPass::Failed | LastPass::FailedBeforeChange => "unsolved",
            LastPass::Current if task.grading == Grading::AnyAnswer => "runs",
            LastPass::Current => "passes",
            LastPass::Outdated => "needs test",
        };
    }
    let recorded: Vec<Case> = cases.iter().filter(|case| case.has_snapshot(task)).cloned().collect();
    if recorded.is_empty() {
        return "needs accept";
    }
    if last_pass::has_failed(workspace, task) {
        return match last_pass::of(workspace, task) {
            LastPass::Failed => "fails",
            _ => "needs test",
        };
    }
    let snapshots = task.snapshots_dir(workspace.root());
    let has_snapshots = snapshot_names(&recorded).into_iter().all(|name| snapshots.join(name + ".snap").exists());
    if has_snapshots { "accepted" } else { "needs accept" }
}

fn path(dir: &Path) -> String {
    let shown = files::shown(dir);
    if shown.as_os_str().is_empty() { ".".into() } else { print::one_line(&shown.to_string_lossy()) }
}

fn print_table(rows: &[Row]) {
    let mut widths = [0; HEADINGS.len()];
    for row in rows {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = measure_text_width(cell).max(*width);
        }
    }
    for row in rows {
        let cells: Vec<_> =
            row.iter().zip(widths).map(|(cell, width)| pad_str(cell, width, Alignment::Left, None)).collect();
        print::result(cells.join("  ").trim_end());
    }
}
