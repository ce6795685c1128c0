//! Taking parts of a `Cargo.lock`, and laying one over another.
//!
//! The result is a starting point for Cargo, which drops what it does not need and resolves what is missing.

use crate::crates::read_table;
use anyhow::Result;
use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use toml::{Table, Value};

/// The newest format that Rust 1.89 reads.
const FORMAT: i64 = 4;

#[derive(Clone, Debug, Default)]
pub struct LockFile {
    packages: BTreeMap<Slot, Locked>,
}

/// Cargo allows only one version of a crate among those that are compatible with each other.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Slot {
    name: String,
    /// The version up to its first number that is not zero.
    series: String,
    /// The registry or the git repository, without a commit. A local package has none.
    source: Option<String>,
}

#[derive(Clone, Debug)]
struct Locked {
    /// Its entry, without the dependencies.
    entry: Table,
    dependencies: Vec<Slot>,
}

impl LockFile {
    /// A file that does not exist locks nothing.
    pub fn read(path: &Path) -> Result<Self> {
        if path.exists() { Ok(Self::from_table(&read_table(path)?)) } else { Ok(Self::default()) }
    }

    /// Reads the table's `package` array.
    pub fn from_table(table: &Table) -> Self {
        let array = table.get("package").and_then(Value::as_array);
        let entries: Vec<&Table> = array.into_iter().flatten().filter_map(Value::as_table).collect();
        let mut by_name: HashMap<&str, Vec<&Table>> = HashMap::new();
        for entry in &entries {
            by_name.entry(text(entry, "name")).or_default().push(entry);
        }
        let mut packages = BTreeMap::new();
        for entry in entries {
            let mut entry = entry.clone();
            let listed = entry.remove("dependencies");
            let mut dependencies = Vec::new();
            for reference in listed.iter().filter_map(Value::as_array).flatten().filter_map(Value::as_str) {
                dependencies.extend(look_up(reference, &by_name));
            }
            packages.insert(Slot::of(&entry), Locked { entry, dependencies });
        }
        Self { packages }
    }

    /// The local packages with these names, and all that they depend on.
    pub fn needed_by(&self, names: &[&str]) -> Self {
        let is_named = |slot: &&Slot| slot.source.is_none() && names.contains(&slot.name.as_str());
        let mut pending: Vec<&Slot> = self.packages.keys().filter(is_named).collect();
        let mut needed = Self::default();
        while let Some(slot) = pending.pop() {
            if let Some(locked) = self.packages.get(slot)
                && needed.packages.insert(slot.clone(), locked.clone()).is_none()
            {
                pending.extend(&locked.dependencies);
            }
        }
        needed
    }

    /// The packages from registries and git repositories.
    pub fn third_party(mut self) -> Self {
        self.packages.retain(|slot, _| slot.source.is_some());
        self
    }

    /// Adds the packages of `other`. Where both have a version, that of `other` wins.
    pub fn overlay(&mut self, other: &Self) {
        self.packages.extend(other.packages.clone());
    }

    /// Whether an [`overlay`](Self::overlay) would replace no version.
    pub fn agrees_with(&self, other: &Self) -> bool {
        other.packages.iter().all(|(slot, theirs)| self.packages.get(slot).is_none_or(|own| own.entry == theirs.entry))
    }

    /// A table with the `package` array.
    pub fn to_table(&self) -> Table {
        let mut entries = Vec::new();
        for locked in self.packages.values() {
            let references: Vec<String> = locked.dependencies.iter().filter_map(|slot| self.reference(slot)).collect();
            let mut entry = locked.entry.clone();
            if !references.is_empty() {
                entry.insert("dependencies".into(), references.into());
            }
            entries.push(entry);
        }
        Table::from_iter([("package".into(), entries.into())])
    }

    pub fn to_text(&self) -> String {
        let mut table = self.to_table();
        table.insert("version".into(), FORMAT.into());
        table.to_string()
    }

    /// How another entry names the package in this slot. The source is given only where it is needed.
    fn reference(&self, slot: &Slot) -> Option<String> {
        let version = text(&self.packages.get(slot)?.entry, "version");
        let from_first = self.packages.range(Slot { source: None, ..slot.clone() }..);
        let twins = from_first.take_while(|(other, _)| other.name == slot.name && other.series == slot.series);
        Some(match &slot.source {
            Some(source) if twins.count() > 1 => format!("{} {version} ({source})", slot.name),
            _ => format!("{} {version}", slot.name),
        })
    }
}

impl Slot {
    fn of(entry: &Table) -> Self {
        let mut series = String::new();
        for number in text(entry, "version").split(['.', '-', '+']).take(3) {
            series += number;
            if number != "0" {
                break;
            }
            series.push('.');
        }
        let source = entry.get("source").and_then(|source| source.as_str()?.split('#').next());
        Self { name: text(entry, "name").into(), series, source: source.map(String::from) }
    }
}

/// Finds `NAME`, `NAME VERSION` or `NAME VERSION (SOURCE)`. With no source given, a local package comes first.
fn look_up(reference: &str, by_name: &HashMap<&str, Vec<&Table>>) -> Option<Slot> {
    let mut words = reference.splitn(3, ' ');
    let (name, version) = (words.next()?, words.next());
    let source = words.next().map(|source| source.trim_matches(['(', ')']));
    let mut found = Vec::new();
    for entry in by_name.get(name)? {
        let slot = Slot::of(entry);
        let has_version = version.is_none_or(|version| version == text(entry, "version"));
        if has_version && (source.is_none() || source == slot.source.as_deref()) {
            found.push(slot);
        }
    }
    found.into_iter().min()
}

fn text<'t>(entry: &'t Table, key: &str) -> &'t str {
    entry.get(key).and_then(Value::as_str).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_overlay_replaces_only_a_compatible_version() {
        let lock_file = |packages: &str| LockFile::from_table(&format!("package = [{packages}]").parse().unwrap());
        let mut current = lock_file(
            "{ name = 'a', version = '0.1.0', dependencies = ['x 0.2.5'] },
             { name = 'x', version = '0.2.5', source = 'r' }, { name = 'x', version = '0.3.0', source = 'r' }",
        );
        let old = lock_file("{ name = 'x', version = '0.2.1', source = 'r' }");
        assert!(!current.agrees_with(&old));
        current.overlay(&old);
        assert!(current.agrees_with(&old));
        assert_eq!(current.packages.len(), 3);
        let needed = current.needed_by(&["a"]);
        assert_eq!(needed.to_table()["package"][0]["dependencies"][0].as_str(), Some("x 0.2.1"));
        assert_eq!(needed.third_party().to_table(), old.to_table());
    }
}
