//! `contest init`.

use crate::cli;
use crate::scaffold::own_workspace::{self, Action};
use crate::system::files;
use crate::terminal::print;
use crate::workspace::Invocation;
use anyhow::Result;
use std::collections::BTreeMap;
use std::path::Path;
use std::process::{Command, ExitCode};

/// The folders whose many files are reported as one.
const LIBRARIES: [&str; 2] = [".contest/", "shared-io/"];

pub fn init(arguments: &cli::Init) -> Result<ExitCode> {
    let dir = &arguments.dir;
    let update = own_workspace::update(dir)?;
    if update.is_new {
        start_repository(dir);
        report_new(dir, &update.actions);
    } else {
        report_update(dir, &update.actions);
    }
    Ok(ExitCode::SUCCESS)
}

/// Says so if `init` would update the libraries of the workspace that the user is in.
pub fn notice_outdated(invocation: &Invocation) {
    if let Some(root) = invocation.folder().ancestors().find(|dir| own_workspace::is_outdated(dir)) {
        let root = files::shown(root);
        let argument = shlex::try_quote(&root.to_string_lossy()).unwrap_or_default().into_owned();
        let command =
            if root.as_os_str().is_empty() { "contest init".into() } else { format!("contest init {argument}") };
        print::note(format_args!("this workspace's shared-io or .contest is outdated; `{command}` updates it"));
    }
}

/// As `cargo new` does, this makes none inside a repository, unless that ignores the folder.
fn start_repository(dir: &Path) {
    let git = |arguments: &[&str]| {
        Command::new("git").args(arguments).current_dir(dir).output().is_ok_and(|output| output.status.success())
    };
    let is_tracked = git(&["rev-parse", "--is-inside-work-tree"]) && !git(&["check-ignore", "Cargo.toml"]);
    if !is_tracked && !git(&["init"]) {
        print::note("`git init` cannot be run, so the workspace is no repository yet");
    }
}

fn report_new(dir: &Path, actions: &BTreeMap<String, Action>) {
    for (name, action) in actions {
        match action {
            Action::Kept => print::result(format_args!("kept {name}, which was already there")),
            Action::Merged => print::result(format_args!("added to {name}, which was already there")),
            Action::SetAside(place) => print::result(format_args!("moved {name} to {}", place.display())),
            _ => {}
        }
    }
    print::result(format_args!("made a workspace in {}", dir.display()));
    print::status("next, run `contest doctor` there");
}

fn report_update(dir: &Path, actions: &BTreeMap<String, Action>) {
    let mut lines = Vec::new();
    for (name, action) in actions {
        let library = LIBRARIES.iter().find(|folder| name.starts_with(**folder));
        let line = match (action, library) {
            (Action::Unchanged, _) => continue,
            (Action::Created | Action::Updated | Action::Removed, Some(library)) => format!("updated {library}"),
            (Action::Created, None) => format!("created {name}"),
            (Action::Updated, None) => format!("updated {name}"),
            (Action::Removed, None) => format!("removed {name}"),
            (Action::Kept | Action::HoldsBack, _) => format!("kept {name}, which you changed"),
            (Action::Merged, _) => format!("updated our part of {name}, and kept your changes"),
            (Action::SetAside(place), _) => format!("moved your {name} to {}", place.display()),
        };
        if !lines.contains(&line) {
            lines.push(line);
        }
    }
    lines.iter().for_each(print::result);
    if actions.values().any(|action| *action == Action::HoldsBack) {
        print::result(format_args!(
            "the workspace in {} is up to date, except for shared-io\n\
             help: to take the new one, move the files that you changed out of it, and run `contest init` again",
            dir.display()
        ));
    } else {
        print::result(format_args!("the workspace in {} is up to date", dir.display()));
    }
}
