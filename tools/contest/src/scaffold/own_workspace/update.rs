//! Writing a workspace's files, so that nothing of the user's is lost.

use super::record::{Record, hash};
use super::{LOCK_FILE, merge, reformatted};
use crate::system::files;
use anyhow::{Context, Result, bail};
use contest_problem::read_text;
use fs_err as fs;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// What became of one file.
#[derive(Clone, PartialEq)]
pub enum Action {
    Unchanged,
    Created,
    Updated,
    /// It is no longer part of a workspace.
    Removed,
    /// It is the user's.
    Kept,
    /// It is the user's, and has got our new parts.
    Merged,
    /// The user has changed it, and the rest of `shared-io` was left to match it.
    HoldsBack,
    /// The user had changed it, and that text is now in this file.
    SetAside(PathBuf),
}

/// What is at a file's path.
enum Found {
    Nothing,
    /// A text that `init` wrote, apart from its formatting.
    Ours(String),
    Edited(String),
    /// A folder, a broken link, or a file that cannot be read.
    Other,
}

pub struct Update {
    pub is_new: bool,
    pub actions: BTreeMap<String, Action>,
}

/// Makes the workspace in `dir`, or brings it up to date.
pub fn update(dir: &Path) -> Result<Update> {
    let wanted = super::files();
    let record = Record::read(dir)?;
    let is_new = record.is_none();
    let mut files = Files { dir, wanted: &wanted, record: record.unwrap_or_default() };
    let manifest = dir.join("Cargo.toml");
    if is_new && matches!(files.look_at("Cargo.toml"), Found::Edited(_) | Found::Other) {
        bail!(
            "{} belongs to another project, so nothing was written\nhelp: choose a new or an empty folder",
            manifest.display()
        );
    }

    let names: BTreeSet<String> = wanted.keys().chain(files.record.files.keys()).cloned().collect();
    let mut actions = BTreeMap::new();
    // Solutions may use what the user has added to shared-io, and half of a new one would not compile.
    for name in &names {
        if !is_new && name.starts_with("shared-io/") && files.has_conflict(name) {
            actions.insert(name.clone(), Action::HoldsBack);
        }
    }
    let is_held_back = !actions.is_empty();
    for name in names {
        if !(is_held_back && name.starts_with("shared-io/")) {
            let action = files.update(&name).with_context(|| format!("cannot update {}", dir.join(&name).display()))?;
            actions.insert(name, action);
        }
    }
    files.record.write(dir)?;
    if !dir.join("Cargo.lock").exists() && !LOCK_FILE.is_empty() {
        files::create(&dir.join("Cargo.lock"), LOCK_FILE)?;
        contest_builder::trim_lock_file(&manifest);
    }
    Ok(Update { is_new, actions })
}

struct Files<'f> {
    dir: &'f Path,
    wanted: &'f BTreeMap<String, String>,
    record: Record,
}

impl Files<'_> {
    fn look_at(&self, name: &str) -> Found {
        let path = self.dir.join(name);
        if path.symlink_metadata().is_err() {
            return Found::Nothing;
        }
        let Some(text) = path.is_file().then(|| read_text(&path).ok()).flatten() else { return Found::Other };
        let is_wanted = self.wanted.get(name).is_some_and(|wanted| hash(wanted) == hash(&text));
        if is_wanted || self.record.has(name, &text) || reformatted::is_released(&text) {
            Found::Ours(text)
        } else {
            Found::Edited(text)
        }
    }

    /// Whether we have changed the file since it was last written.
    fn has_news(&self, name: &str) -> bool {
        self.wanted.get(name).is_none_or(|wanted| !self.record.has(name, wanted))
    }

    fn has_conflict(&self, name: &str) -> bool {
        matches!(self.look_at(name), Found::Edited(_)) && self.has_news(name)
    }

    fn update(&mut self, name: &str) -> Result<Action> {
        let path = self.dir.join(name);
        let wanted = self.wanted.get(name);
        let action = match (self.look_at(name), wanted) {
            (Found::Other, _) => return Ok(Action::Kept),
            (Found::Nothing, None) => Action::Unchanged,
            (Found::Nothing, Some(_)) => Action::Created,
            (Found::Ours(_), None) => Action::Removed,
            (Found::Ours(text), Some(wanted)) if hash(&text) == hash(wanted) => Action::Unchanged,
            (Found::Ours(_), Some(_)) => Action::Updated,
            (Found::Edited(_), _) if !self.has_news(name) => Action::Kept,
            (Found::Edited(_), _) if name.starts_with(".contest/") => Action::SetAside(set_aside(&path)?),
            (Found::Edited(_), None) => Action::Kept,
            (Found::Edited(text), Some(wanted)) => {
                let merged = merge::merged(name, &text, wanted)?;
                if merged == text {
                    return Ok(Action::Kept);
                }
                files::replace(&path, &merged)?;
                Action::Merged
            }
        };
        match (&action, wanted) {
            (Action::Created | Action::Updated | Action::SetAside(_), Some(wanted)) => files::replace(&path, wanted)?,
            (Action::Removed, _) => remove(&path)?,
            _ => {}
        }
        match wanted {
            Some(wanted) => self.record.files.insert(name.into(), hash(wanted)),
            None => self.record.files.remove(name),
        };
        Ok(action)
    }
}

fn set_aside(path: &Path) -> Result<PathBuf> {
    let mut place = path.as_os_str().to_owned();
    while Path::new(&place).exists() {
        place.push(".yours");
    }
    fs::rename(path, &place)?;
    Ok(place.into())
}

/// Removes the file, and the folders that it leaves empty.
fn remove(path: &Path) -> Result<()> {
    fs::remove_file(path)?;
    for folder in path.ancestors().skip(1) {
        if fs::remove_dir(folder).is_err() {
            break;
        }
    }
    Ok(())
}
