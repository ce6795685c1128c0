//! `contest init`. It notes a hash of each file that it writes, to know later which ones the user has changed.

use crate::cli;
use crate::scaffold::own_workspace;
use crate::system::files;
use crate::terminal::print;
use anyhow::{Context, Result, bail};
use contest_problem::read_text;
use fs_err as fs;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Component, Path};
use std::process::ExitCode;

const RECORD: &str = ".contest/files.toml";
const RECORD_HEADING: &str = "# What `contest init` wrote. It updates a file only while that still has this hash.\n";

#[derive(Default, Deserialize, Serialize)]
struct Record {
    files: BTreeMap<String, String>,
}

/// What became of one file.
#[derive(Clone, Copy, PartialEq)]
enum Action {
    Unchanged,
    Created,
    Updated,
    /// It is no longer part of a workspace.
    Removed,
    /// It is the user's.
    Kept,
}

pub fn init(arguments: &cli::Init) -> Result<ExitCode> {
    let dir = &arguments.dir;
    let wanted = own_workspace::files();
    let is_new = !dir.join(RECORD).exists();
    let mut record = if is_new { Record::default() } else { read_record(dir)? };
    let manifest = dir.join("Cargo.toml");
    if is_new && hash_of_file(&manifest).is_some_and(|found| found != hash(&wanted["Cargo.toml"])) {
        bail!(
            "{} belongs to another project, so nothing was written\nhelp: choose a new or an empty folder",
            manifest.display()
        );
    }

    let mut actions = BTreeMap::new();
    for (name, text) in &wanted {
        actions.insert(name.clone(), update(dir, name, text, &mut record)?);
    }
    for name in Vec::from_iter(record.files.keys().cloned()) {
        if !wanted.contains_key(&name) {
            actions.insert(name.clone(), remove(dir, &name, &mut record)?);
        }
    }
    files::replace(&dir.join(RECORD), &format!("{RECORD_HEADING}{}", toml::to_string(&record)?))?;
    if hash_of_file(&dir.join("Cargo.lock")).is_none() && !own_workspace::LOCK_FILE.is_empty() {
        files::create(&dir.join("Cargo.lock"), own_workspace::LOCK_FILE)?;
        contest_builder::trim_lock_file(&manifest);
    }

    if is_new {
        report_new(dir, &actions);
    } else {
        report_update(dir, &actions);
    }
    Ok(ExitCode::SUCCESS)
}

fn read_record(dir: &Path) -> Result<Record> {
    let path = dir.join(RECORD);
    let record: Record = toml::from_str(&read_text(&path)?).with_context(|| format!("in {}", path.display()))?;
    for name in record.files.keys() {
        if !Path::new(name).components().all(|part| matches!(part, Component::Normal(_))) {
            bail!("in {}: `{name}` is not a file of the workspace", path.display());
        }
    }
    Ok(record)
}

fn update(dir: &Path, name: &str, text: &str, record: &mut Record) -> Result<Action> {
    let path = dir.join(name);
    let action = match hash_of_file(&path) {
        None => Action::Created,
        Some(found) if found == hash(text) => Action::Unchanged,
        Some(found) if record.files.get(name) == Some(&found) => Action::Updated,
        Some(_) => return Ok(Action::Kept),
    };
    if action != Action::Unchanged {
        files::replace(&path, text)?;
    }
    record.files.insert(name.into(), hash(text));
    Ok(action)
}

fn remove(dir: &Path, name: &str, record: &mut Record) -> Result<Action> {
    let path = dir.join(name);
    let written = record.files.remove(name);
    match hash_of_file(&path) {
        None => Ok(Action::Unchanged),
        found if found == written => {
            fs::remove_file(path)?;
            Ok(Action::Removed)
        }
        Some(_) => Ok(Action::Kept),
    }
}

/// `None` if nothing is there. A folder, a broken link or a file that cannot be read matches no text.
fn hash_of_file(path: &Path) -> Option<String> {
    path.symlink_metadata().ok()?;
    if !path.is_file() {
        return Some(String::new());
    }
    Some(read_text(path).map(|text| hash(&text)).unwrap_or_default())
}

/// Line ends do not count, since git may change them.
fn hash(text: &str) -> String {
    sha1_smol::Sha1::from(text.replace("\r\n", "\n")).digest().to_string()
}

fn report_new(dir: &Path, actions: &BTreeMap<String, Action>) {
    for (name, action) in actions {
        if *action == Action::Kept {
            print::result(format_args!("kept {name}, which was already there"));
        }
    }
    print::result(format_args!("made a workspace in {}", dir.display()));
    print::status("next, run `contest doctor` there");
}

fn report_update(dir: &Path, actions: &BTreeMap<String, Action>) {
    for (name, action) in actions {
        match action {
            Action::Unchanged => {}
            Action::Created => print::result(format_args!("created {name}")),
            Action::Updated => print::result(format_args!("updated {name}")),
            Action::Removed => print::result(format_args!("removed {name}")),
            Action::Kept => print::result(format_args!("kept {name}, which you changed")),
        }
    }
    print::result(format_args!("the workspace in {} is up to date", dir.display()));
}
