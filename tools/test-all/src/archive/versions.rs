//! The record of the third-party versions that problems had when they were archived.

use super::Archive;
use super::lock_file::LockFile;
use crate::crates::read_table;
use anyhow::Result;
use std::collections::BTreeSet;
use toml::{Table, Value};

pub const FILE: &str = "versions.lock";
const HEADING: &str = "# The versions that archived problems are built with. `contest archive` writes this; commit it.";

/// The archived problems in groups, each with one set of versions. A new group starts only when a version has changed.
#[derive(Debug, Default)]
pub struct Versions {
    groups: Vec<Group>,
}

#[derive(Debug, Default)]
struct Group {
    problems: BTreeSet<String>,
    locked: LockFile,
}

impl Versions {
    /// An archive without a record has no groups.
    pub fn read(archive: &Archive) -> Result<Self> {
        let path = archive.dir().join(FILE);
        let record = if path.exists() { read_table(&path)? } else { Table::new() };
        let mut groups = Vec::new();
        for group in record.get("group").and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_table) {
            let names = group.get("problems").and_then(Value::as_array).into_iter().flatten();
            let problems = names.filter_map(Value::as_str).map(String::from).collect();
            groups.push(Group { problems, locked: LockFile::from_table(group) });
        }
        Ok(Self { groups })
    }

    /// The number of a problem's group. One that was moved by hand is in the last.
    pub fn group_of(&self, name: &str) -> usize {
        let recorded = self.groups.iter().position(|group| group.problems.contains(name));
        recorded.unwrap_or(self.groups.len().saturating_sub(1))
    }

    pub(super) fn locked_for(&self, name: &str) -> LockFile {
        self.groups.get(self.group_of(name)).map(|group| group.locked.clone()).unwrap_or_default()
    }

    pub(super) fn add(&mut self, names: &[&str], locked: &LockFile) {
        for group in &mut self.groups {
            for name in names {
                group.problems.remove(*name);
            }
        }
        self.groups.retain(|group| !group.problems.is_empty());
        let index = self.groups.iter().rposition(|group| group.locked.agrees_with(locked)).unwrap_or(self.groups.len());
        if index == self.groups.len() {
            self.groups.push(Group::default());
        }
        self.groups[index].problems.extend(names.iter().copied().map(String::from));
        self.groups[index].locked.overlay(locked);
    }

    /// Each name has a line of its own, so that git can merge two changes.
    pub(super) fn to_text(&self) -> String {
        let mut groups = Vec::new();
        for group in &self.groups {
            let mut table = group.locked.to_table();
            table.insert("problems".into(), Vec::from_iter(group.problems.iter().cloned()).into());
            groups.push(table);
        }
        let record = Table::from_iter([("group".into(), groups.into())]);
        format!("{HEADING}\n{}", toml::to_string_pretty(&record).unwrap_or_else(|_| record.to_string()))
    }
}
