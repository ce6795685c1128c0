//! Keeping the root manifest's `members` and `exclude` in step with the folders below `crates/`.
//!
//! An entry that this module adds has a `.` as a part of its path. That is how it knows which ones it may take out again.

use super::manifest::in_form_of;
use crate::system::files;
use crate::terminal::print;
use anyhow::{Context, Result};
use cargo_metadata::Metadata;
use contest_test_all::{ARCHIVE, CRATES, Crate, crate_folders, subfolders};
use fs_err as fs;
use std::path::{Path, PathBuf};
use toml_edit::{Array, DocumentMut, Item, TableLike};

/// Each folder below `crates/` that has a `src/`.
const PATTERN: &str = "crates/**/src/..";
/// The pattern of older workspaces, for which every folder needs a manifest.
const FLAT_PATTERN: &str = "crates/*";
/// Cargo wants a match for each pattern, and this excluded folder gives it one.
const PLACEHOLDER: &str = "crates/.keep";
const OUR_MEMBER: &str = "/.";
/// It names the manifest, since an excluded folder would hide the problems below it too.
const OUR_EXCLUSION: &str = "/./Cargo.toml";

/// Gives a root manifest with `crates/*` the pattern for nested problems, which needs `crates/.keep/src/` to exist.
pub fn upgrade(manifest: &str) -> Result<String> {
    let mut document: DocumentMut = manifest.parse()?;
    let Some(workspace) = document.get_mut("workspace").and_then(Item::as_table_like_mut) else {
        return Ok(manifest.into());
    };
    for key in ["members", "default-members"] {
        if let Some(index) = entries(workspace, key).iter().position(|entry| entry == FLAT_PATTERN) {
            list(workspace, key)?.replace(index, PATTERN);
        }
    }
    if has(workspace, "members", PATTERN) && !has(workspace, "exclude", PLACEHOLDER) {
        list(workspace, "exclude")?.push(PLACEHOLDER);
    }
    Ok(in_form_of(manifest, &document))
}

/// Reads the members as Cargo does for `manifest`, after any repair that the workspace in `root` needs.
pub(super) fn read(manifest: Option<&Path>, root: &Path) -> Result<Metadata> {
    let as_it_is = contest_builder::read_members(manifest);
    let path = root.join("Cargo.toml");
    let original = fs::read_to_string(&path)?;
    let mut repair = Repair { root, text: original.clone(), changes: Vec::new() };
    if as_it_is.is_err() {
        repair.make_readable().ok();
    }
    repair.follow_folders().ok();
    let placeholder = root.join(PLACEHOLDER);
    let lacks_placeholder = as_it_is.is_err() && repair.text.contains(PATTERN) && !placeholder.join("src").exists();
    if repair.changes.is_empty() && !lacks_placeholder {
        return as_it_is;
    }

    files::amend(&path, &repair.text)?;
    if lacks_placeholder {
        files::create(&placeholder.join("src/.gitkeep"), "")?;
    }
    let repaired = contest_builder::read_members(manifest);
    if let Err(error) = &repaired {
        // With the flat pattern again, the placeholder would be one more folder without a manifest.
        if lacks_placeholder && !original.contains(PATTERN) {
            fs::remove_dir_all(placeholder.join("src"))?;
            fs::remove_dir(placeholder).ok();
        }
        files::amend(&path, &original)?;
        if as_it_is.is_ok() {
            print::warning(format_args!("a crate below crates/ cannot join the workspace yet. {error:#}"));
            return as_it_is;
        }
    } else if !repair.changes.is_empty() {
        print::note(format_args!("changed {}: {}", files::shown(&path).display(), repair.summary()));
    }
    repaired
}

struct Repair<'r> {
    root: &'r Path,
    /// The root manifest with the changes so far.
    text: String,
    changes: Vec<String>,
}

impl Repair<'_> {
    /// Deals with what makes Cargo fail. This looks into every folder, so it waits until Cargo has failed.
    fn make_readable(&mut self) -> Result<()> {
        let folders = subfolders(&self.root.join(CRATES));
        let is_flat = !folders.is_empty() && folders.iter().all(|folder| folder.join("Cargo.toml").exists());
        let upgraded = upgrade(&self.text)?;
        if !is_flat && upgraded != self.text {
            self.text = upgraded;
            self.changes.push("problems may now be in folders below crates/".into());
        }
        self.edit(|repair, workspace| {
            repair.drop_archived(workspace)?;
            repair.exclude_strays(workspace)
        })
    }

    /// Deals with what Cargo would pass over in silence.
    fn follow_folders(&mut self) -> Result<()> {
        self.edit(|repair, workspace| {
            repair.drop_our_outdated_entries(workspace)?;
            repair.add_crates_without_src(workspace)
        })
    }

    fn edit(&mut self, change: fn(&mut Self, &mut dyn TableLike) -> Result<()>) -> Result<()> {
        let mut document: DocumentMut = self.text.parse()?;
        change(self, document.get_mut("workspace").and_then(Item::as_table_like_mut).context("no [workspace]")?)?;
        self.text = in_form_of(&self.text, &document);
        Ok(())
    }

    fn drop_archived(&mut self, workspace: &mut dyn TableLike) -> Result<()> {
        for key in ["members", "default-members"] {
            for entry in entries(workspace, key) {
                let Some(rest) = below_crates(&entry).filter(|_| entry != PATTERN) else { continue };
                if self.expand(&entry).is_empty() && !self.expand(&format!("{ARCHIVE}/{rest}")).is_empty() {
                    remove(workspace, key, &entry)?;
                    self.changes.push(format!("{entry} is archived, so it left `{key}`"));
                }
            }
        }
        Ok(())
    }

    fn exclude_strays(&mut self, workspace: &mut dyn TableLike) -> Result<()> {
        for entry in entries(workspace, "members") {
            if below_crates(&entry).is_none() || !entry.contains(['*', '?', '[']) {
                continue;
            }
            for folder in self.expand(&entry) {
                let name = self.relative(&folder);
                if !is_excluded(workspace, &name)
                    && let Some(reason) = why_no_member(&self.root.join(&name))
                {
                    list(workspace, "exclude")?.push(format!("{name}{OUR_EXCLUSION}"));
                    self.changes.push(format!("{name} is left out while it {reason}"));
                }
            }
        }
        Ok(())
    }

    fn drop_our_outdated_entries(&mut self, workspace: &mut dyn TableLike) -> Result<()> {
        for entry in entries(workspace, "exclude") {
            let Some(name) = entry.strip_suffix(OUR_EXCLUSION) else { continue };
            let folder = self.root.join(name);
            if !folder.exists() || why_no_member(&folder).is_none() {
                remove(workspace, "exclude", &entry)?;
                self.changes.push(format!("{name} is no longer left out"));
            }
        }
        for entry in entries(workspace, "members") {
            let Some(name) = entry.strip_suffix(OUR_MEMBER).filter(|name| below_crates(name).is_some()) else {
                continue;
            };
            if has(workspace, "members", PATTERN) && !self.expand(name).iter().any(|folder| needs_entry(folder)) {
                remove(workspace, "members", &entry)?;
                self.changes.push(format!("{name} no longer needs an entry in `members`"));
            }
        }
        Ok(())
    }

    fn add_crates_without_src(&mut self, workspace: &mut dyn TableLike) -> Result<()> {
        if !has(workspace, "members", PATTERN) {
            return Ok(());
        }
        for folder in crate_folders(&self.root.join(CRATES)).into_iter().filter(|folder| needs_entry(folder)) {
            let name = self.relative(&folder);
            let mut others = entries(workspace, "members");
            others.retain(|entry| entry != PATTERN);
            let is_member = others.iter().flat_map(|entry| self.expand(entry)).any(|member| member == folder);
            if !is_member && !is_excluded(workspace, &name) {
                list(workspace, "members")?.push(format!("{}{OUR_MEMBER}", glob::Pattern::escape(&name)));
                self.changes.push(format!("{name} has no src/, so it is now named in `members`"));
            }
        }
        Ok(())
    }

    /// The folders that an entry of `members` stands for.
    fn expand(&self, entry: &str) -> Vec<PathBuf> {
        let pattern = Path::new(&glob::Pattern::escape(&self.root.to_string_lossy())).join(entry);
        let paths = glob::glob(&pattern.to_string_lossy()).into_iter().flatten().flatten();
        paths.filter(|path| path.is_dir()).collect()
    }

    /// A folder as the manifest names it.
    fn relative(&self, folder: &Path) -> String {
        let mut parts = Vec::new();
        for part in folder.strip_prefix(self.root).unwrap_or(folder) {
            if part == ".." {
                parts.pop();
            } else {
                parts.push(part.to_string_lossy());
            }
        }
        parts.join("/")
    }

    fn summary(&self) -> String {
        const SHOWN: usize = 3;
        let mut text = self.changes[..self.changes.len().min(SHOWN)].join("; ");
        if self.changes.len() > SHOWN {
            text += &format!("; and {} more", self.changes.len() - SHOWN);
        }
        text
    }
}

fn why_no_member(folder: &Path) -> Option<&'static str> {
    if !folder.join("Cargo.toml").exists() {
        return Some("has no Cargo.toml");
    }
    Crate::read(folder).is_root.then_some("is a workspace of its own")
}

/// Whether it is a problem that the pattern misses. One with no source at all would stop Cargo, so it stays out.
fn needs_entry(folder: &Path) -> bool {
    if folder.join("src").exists() {
        return false;
    }
    let manifest = fs::read_to_string(folder.join("Cargo.toml")).unwrap_or_default();
    let has_binary = manifest.parse::<DocumentMut>().is_ok_and(|manifest| manifest.contains_key("bin"));
    has_binary && why_no_member(folder).is_none()
}

fn below_crates(entry: &str) -> Option<&str> {
    entry.trim_start_matches("./").strip_prefix(CRATES)?.strip_prefix('/')
}

fn is_excluded(workspace: &dyn TableLike, folder: &str) -> bool {
    let manifest = Path::new(folder).join("Cargo.toml");
    entries(workspace, "exclude").iter().any(|entry| manifest.starts_with(entry.trim_start_matches("./")))
}

fn entries(workspace: &dyn TableLike, key: &str) -> Vec<String> {
    let array = workspace.get(key).and_then(Item::as_array);
    array.into_iter().flatten().map(|entry| entry.as_str().unwrap_or_default().into()).collect()
}

fn has(workspace: &dyn TableLike, key: &str, entry: &str) -> bool {
    entries(workspace, key).iter().any(|found| found == entry)
}

fn list<'w>(workspace: &'w mut dyn TableLike, key: &str) -> Result<&'w mut Array> {
    let item = workspace.entry(key).or_insert(toml_edit::value(Array::new()));
    item.as_array_mut().with_context(|| format!("`workspace.{key}` is not an array"))
}

/// The comments before the entry stay. An empty `default-members` would make Cargo build nothing, so that goes too.
fn remove(workspace: &mut dyn TableLike, key: &str, entry: &str) -> Result<()> {
    let array = list(workspace, key)?;
    let Some(index) = array.iter().position(|found| found.as_str() == Some(entry)) else { return Ok(()) };
    let space_before = |value: &toml_edit::Value| -> String {
        value.decor().prefix().and_then(|prefix| prefix.as_str()).unwrap_or_default().into()
    };
    let before = space_before(&array.remove(index));
    let comments = before.rfind('\n').filter(|_| before.contains('#')).map_or("", |end| &before[..=end]);
    match array.get_mut(index) {
        Some(next) if !space_before(next).contains('#') => next.decor_mut().set_prefix(before.as_str()),
        Some(next) => {
            let joined = format!("{comments}{}", space_before(next));
            next.decor_mut().set_prefix(joined);
        }
        None => array.set_trailing(format!("{comments}{}", array.trailing().as_str().unwrap_or_default())),
    }
    if array.is_empty() && key == "default-members" {
        workspace.remove(key);
    }
    Ok(())
}
