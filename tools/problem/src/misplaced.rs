//! Finding settings that were meant for us, but are written where nothing reads them.

use crate::{ProblemTable, Profile, read_text, workspace_manifest};
use anyhow::{Context, Result, ensure};
use std::path::Path;
use toml::Table;

const PROBLEM: &str = "package.metadata.problem";
const JUDGES: &str = "workspace.metadata.judges";
const PROBLEM_KEYS: &str = ProblemTable::KEYS;
const PROFILE_KEYS: &str = Profile::KEYS;

/// Fails for a misspelt or misplaced setting, in the manifest in `dir` or in its workspace's. `judge` is the problem's.
///
/// A table counts only if it holds one of our keys, so other tools' tables are left alone.
pub(crate) fn refuse(dir: &Path, judge: Option<&str>) -> Result<()> {
    let path = std::path::absolute(dir.join("Cargo.toml"))?;
    let text = if path.exists() { read_text(&path)? } else { String::new() };
    let package: Table = toml::from_str(&text).with_context(|| format!("in {}", path.display()))?;
    let workspace = workspace_manifest(dir)?.filter(|(root, _)| *root != path);

    let judges = Judges { built_in: toml::from_str(include_str!("../judges.toml"))?, used: judge };
    let mut sentences = Vec::new();
    for (path, manifest) in [(&path, &package)].into_iter().chain(workspace.as_ref().map(|(path, root)| (path, root))) {
        let faults = judges.faults_below("", manifest);
        sentences.extend(faults.iter().map(|fault| format!("in {}, {fault}", path.display())));
    }
    ensure!(sentences.is_empty(), "{}", sentences.join("\n"));
    Ok(())
}

/// The judges' names that a table's name is compared with.
struct Judges<'a> {
    built_in: Table,
    /// The one that the problem names.
    used: Option<&'a str>,
}

impl Judges<'_> {
    /// Looks in the table at `parent`, and goes down only through `package`, `workspace` and `metadata`.
    fn faults_below(&self, parent: &str, table: &Table) -> Vec<String> {
        let mut faults = Vec::new();
        for (name, value) in table {
            let place = if parent.is_empty() { name.clone() } else { format!("{parent}.{name}") };
            let Some(inner) = value.as_table() else {
                if matches!(parent, "package" | "package.metadata") && is_key(PROBLEM_KEYS, name) {
                    faults.push(format!("`{name}` in [{parent}] is ignored; move it to [{PROBLEM}]"));
                }
                continue;
            };
            if place == JUDGES {
                faults.extend(inner.keys().filter_map(|judge| self.misspelt(judge)));
            } else if is_near(name, "problem") && place != PROBLEM && has_key(PROBLEM_KEYS, inner) {
                faults.push(format!("[{place}] is ignored; write [{PROBLEM}] in the problem's own manifest"));
            } else if is_near(name, "judges") || is_near(name, "judge") {
                faults.extend(misplaced_judges(&place, inner));
            } else if self.built_in.contains_key(name) && has_key(PROFILE_KEYS, inner) {
                faults.push(misplaced_judge(&place, name));
            } else if ["package", "workspace", "metadata"].iter().any(|word| is_near(name, word)) || name == "meta" {
                faults.extend(self.faults_below(&place, inner));
            }
        }
        faults
    }

    /// Only a problem of the judge that was meant would go wrong.
    fn misspelt(&self, judge: &str) -> Option<String> {
        if self.built_in.contains_key(&judge.to_lowercase()) {
            return None;
        }
        // A name such as `atcoder23` is a deliberate variant.
        let is_variant = self.built_in.contains_key(judge.trim_end_matches(|c: char| !c.is_alphabetic()));
        let meant =
            self.used.filter(|used| self.built_in.contains_key(*used) && !is_variant && is_near(judge, used))?;
        Some(format!("[{JUDGES}.{judge}] adds a new judge; to change `{meant}`, write [{JUDGES}.{meant}]"))
    }
}

fn misplaced_judges(place: &str, table: &Table) -> Vec<String> {
    if has_key(PROFILE_KEYS, table) {
        return vec![misplaced_judge(place, "NAME")];
    }
    let profiles = table.iter().filter(|(_, keys)| keys.as_table().is_some_and(|keys| has_key(PROFILE_KEYS, keys)));
    profiles.map(|(judge, _)| misplaced_judge(&format!("{place}.{judge}"), judge)).collect()
}

fn misplaced_judge(place: &str, judge: &str) -> String {
    format!("[{place}] is ignored; write [{JUDGES}.{judge}] in the workspace's manifest")
}

fn is_key(keys: &str, name: &str) -> bool {
    keys.split(' ').any(|key| key == name.replace('_', "-"))
}

fn has_key(keys: &str, table: &Table) -> bool {
    table.keys().any(|name| is_key(keys, name))
}

/// Whether `name` is `word`, or a likely misspelling of it.
fn is_near(name: &str, word: &str) -> bool {
    let name = name.to_lowercase();
    let distance = strsim::damerau_levenshtein(&name, word);
    match word.len() {
        // One other letter makes another judge, as in `aoj` and `boj`, but two swapped letters do not.
        ..=4 => distance <= 1 && word.chars().all(|letter| name.contains(letter)),
        5..=6 => distance <= 1,
        _ => distance <= 2,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sentences(package: &str, workspace: &str) -> Vec<String> {
        let root = tempfile::tempdir().unwrap();
        let dir = root.path().join("a");
        std::fs::create_dir(&dir).unwrap();
        std::fs::write(root.path().join("Cargo.toml"), format!("[workspace]\n{workspace}")).unwrap();
        std::fs::write(dir.join("Cargo.toml"), format!("[package]\nname = 'a'\n{package}")).unwrap();
        Vec::from_iter(crate::Task::load(&dir).err().map(|error| format!("{error:#}")))
    }

    #[track_caller]
    fn assert_one(found: &[String], parts: [&str; 2]) {
        assert!(found.len() == 1 && parts.iter().all(|part| found[0].contains(part)), "{found:?}");
    }

    #[test]
    fn a_misplaced_table_is_named_with_its_right_spelling() {
        let tables = "package.metadata.problems package.metadata.Problem package.problem metadata.problem problem \
                      package.metdata.problem package.metadata";
        for table in tables.split(' ') {
            assert_one(&sentences(&format!("[{table}]\njudge = 'boj'"), ""), [&format!("[{table}]"), PROBLEM]);
        }
        assert_one(&sentences("time-limit-ms = 1", ""), ["[package]", PROBLEM]);
        assert_one(&sentences("[package.metadata.judges.x]\nflags = []", ""), ["Cargo.toml", JUDGES]);
        for (table, right) in [
            ("workspace.metadata.problem", PROBLEM),
            ("workspace.metadata.judge.boj", "[workspace.metadata.judges.boj]"),
            ("workspace.judges.x", "[workspace.metadata.judges.x]"),
            ("workspace.metadata.judges.codeforce", "[workspace.metadata.judges.codeforces]"),
        ] {
            let package = format!("[{PROBLEM}]\njudge = 'CodeForces'");
            assert_one(&sentences(&package, &format!("[{table}]\ncompare = 'lines'")), [table, right]);
        }
    }

    #[test]
    fn right_tables_and_other_tools_tables_are_left_alone() {
        let package = "[package.metadata.problem]\njudge = 'codeforce'\ntolerance = 0.5\n\
                       [package.metadata.cargo-compete.problem]\nurl = 'U'\n[package.metadata.docs.rs]\nflags = []\n\
                       [package.metadata.problems]\ncount = 1";
        let workspace = "[workspace.metadata.judges]\ncodeforce = {}\naoj = {}\nboj = {}\natcoder23 = {}";
        assert_eq!(sentences(package, workspace), [""; 0]);
    }

    #[test]
    fn a_large_tolerance_is_refused_with_the_likely_one() {
        for (written, likely) in [("1e6", "`1e-6`"), ("9", "`1e-9`"), ("1", "`1e-6`")] {
            assert_one(&sentences(&format!("[{PROBLEM}]\ntolerance = {written}"), ""), [written, likely]);
        }
    }
}
