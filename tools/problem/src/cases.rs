//! Finding cases in the layouts that judges and their tools use.

mod pairing;

use crate::{Task, layout, pasted, text};
use anyhow::{Context, Result, bail, ensure};
use pairing::Pairing;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

/// One input, and what it should get.
#[derive(Clone, Debug, PartialEq)]
pub struct Case {
    /// The input's path below the cases folder, with `/` between folders and without its extension.
    pub name: String,
    /// The input file.
    pub input: PathBuf,
    /// What is stored beside it.
    pub expected: Expected,
}

/// What a case holds besides its input.
#[derive(Clone, Debug, PartialEq)]
pub enum Expected {
    /// A right answer, such as an `.out` or `.ans` file.
    Answer(PathBuf),
    /// The line on stderr that must come with exit 1, in an `.err` file.
    Refusal(PathBuf),
    /// Nothing, so only a checker or an interactor can judge it.
    Unknown,
}

impl Case {
    /// The input and the answer as plain UTF-8 files, written to `scratch` where needed. A case with no answer
    /// gets an empty file. Characters from a web page become plain ones, in an answer only if the rest of it is ASCII.
    pub fn plain_files(&self, scratch: &Path) -> Result<(PathBuf, PathBuf)> {
        let mut answer = scratch.join("answer");
        match &self.expected {
            Expected::Answer(path) => answer = pasted::cleaned(text::plain(path, answer.clone())?, answer)?,
            _ => fs_err::write(&answer, "")?,
        }
        Ok((pasted::input_file(&self.input, scratch.join("input"))?, answer))
    }

    /// Whether its output is recorded. That of an input which only tries the limits is not.
    pub fn has_snapshot(&self, task: &Task) -> bool {
        task.can_grade(self) && !self.is_named_for_limits()
    }

    /// Whether it has no answer, and a name that starts with `stress` or `limits`. Such an input only tries the limits
    /// even if a checker program could read its output, and a debug build may be too slow for it.
    pub fn is_named_for_limits(&self) -> bool {
        let name = self.name.rsplit('/').next().unwrap_or_default();
        self.expected == Expected::Unknown && (name.starts_with("stress") || name.starts_with("limits"))
    }

    /// The name of its snapshot, which is a plain file name, unless another case shares it: see [`snapshot_names`].
    pub fn snapshot_name(&self) -> String {
        self.name.replace(['/', '\\'], "__")
    }
}

/// The name of each case's snapshot, in order. No two are the same, even where letter case is ignored.
///
/// Of the cases that share a [`Case::snapshot_name`], one keeps it, and the others get `~2`, `~3` and so on after it.
pub fn snapshot_names(cases: &[Case]) -> Vec<String> {
    let mut names: Vec<_> = cases.iter().map(Case::snapshot_name).collect();
    // An `.in` file has the first claim to a name, and then a case that is not in a folder.
    let mut order: Vec<_> = cases.iter().enumerate().collect();
    order.sort_by_key(|&(index, case)| {
        (case.input.extension() != Some("in".as_ref()), case.name != names[index], &case.name)
    });
    let mut taken = HashSet::new();
    order.retain(|&(index, _)| !taken.insert(names[index].to_lowercase()));
    for (index, _) in order {
        let mut number = 2;
        while !taken.insert(format!("{}~{number}", names[index]).to_lowercase()) {
            number += 1;
        }
        names[index] += &format!("~{number}");
    }
    names
}

/// Finds the cases below `dir`, in natural order. Hidden files are skipped, and so are files that belong to no case.
///
/// An input and its answer have the same path but for a word such as `in` or `out`, in any letter case: `1.in` and
/// `1.ans`, `in1.txt` and `out1.txt`, or `input/1` and `output/1`. Library Checker's `gen/*.in` are not cases.
pub fn find_cases(dir: &Path) -> Result<Vec<Case>> {
    cases_of(dir, &Pairing::of(dir, &files(dir)?))
}

/// As [`find_cases`], for a verdict on all of them: a file that looks like part of a case and is in none is an error.
pub fn complete_cases(dir: &Path) -> Result<Vec<Case>> {
    const SHOWN_FAULTS: usize = 10;
    if !dir.exists() {
        return Ok(Vec::new());
    }
    let pairing = Pairing::of(dir, &files(dir)?);
    let mut faults = pairing.faults.clone();
    if faults.len() > SHOWN_FAULTS {
        faults.truncate(SHOWN_FAULTS);
        faults.push(format!("and {} more", pairing.faults.len() - SHOWN_FAULTS));
    }
    ensure!(
        faults.is_empty(),
        "{}\nhelp: name an input NAME.in and its answer NAME.out, or move the file out of that folder",
        faults.join("\n")
    );
    cases_of(dir, &pairing)
}

/// Whether an existing file is the input, the answer or the refusal of a case, in any layout.
///
/// An input with no answer or refusal does not count. A link counts if the file that it leads to does.
pub fn is_case_file(path: &Path) -> bool {
    for path in [std::path::absolute(path), path.canonicalize()].into_iter().flatten() {
        for group in pairing_around(&path).groups {
            if group.results.iter().any(|(_, result)| *result == path || group.input == path) {
                return true;
            }
        }
    }
    false
}

/// What the neighbours of an input say that it should get. The path is absolute.
pub fn expected_for(input: &Path) -> Result<Expected> {
    match pairing_around(input).groups.iter().find(|group| group.input == input) {
        Some(group) => group.expected(),
        None => Ok(Expected::Unknown),
    }
}

/// Pairs the files beside `path`. From a folder such as `in`, it also looks into the folders beside that.
fn pairing_around(path: &Path) -> Pairing {
    let folder = path.parent().unwrap_or(path);
    let (root, depth) = match folder.parent() {
        Some(parent) if layout::role_of_folder(folder).is_some() => (parent, 2),
        _ => (folder, 1),
    };
    let walk = WalkDir::new(root).follow_links(true).min_depth(depth).max_depth(depth).into_iter().flatten();
    let files: Vec<PathBuf> = walk.filter(|entry| entry.file_type().is_file()).map(DirEntry::into_path).collect();
    Pairing::of(root, &files)
}

fn cases_of(dir: &Path, pairing: &Pairing) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for group in &pairing.groups {
        cases.push(Case { name: name(dir, &group.input)?, input: group.input.clone(), expected: group.expected()? });
    }
    // `2.in.txt` is the case `2`, unless another has that name.
    let mut taken: HashSet<String> = cases.iter().map(|case| case.name.clone()).collect();
    for case in &mut cases {
        if case.input.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("txt"))
            && let Some((stem, extension)) = case.name.rsplit_once('.')
            && extension.eq_ignore_ascii_case("in")
            && taken.insert(stem.into())
        {
            case.name = stem.into();
        }
    }
    cases.sort_by(|a, b| natord::compare(&a.name, &b.name).then_with(|| a.name.cmp(&b.name)));
    Ok(cases)
}

fn name(dir: &Path, input: &Path) -> Result<String> {
    let relative = input.strip_prefix(dir)?;
    let short = relative.strip_prefix("in").ok().filter(|file| file.iter().count() == 1 && !dir.join(file).exists());
    let stem = short.unwrap_or(relative).with_extension("");
    Ok(stem.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/"))
}

fn files(dir: &Path) -> Result<Vec<PathBuf>> {
    ensure!(dir.is_dir(), "{} is not a folder of cases", dir.display());
    let is_shown =
        |path: &Path| path == dir || !path.file_name().unwrap_or_default().to_string_lossy().starts_with('.');
    let mut files = Vec::new();
    let walk = WalkDir::new(dir).follow_links(true).sort_by_file_name().into_iter();
    for entry in walk.filter_entry(|entry| is_shown(entry.path())) {
        match entry {
            Ok(entry) if entry.file_type().is_file() => files.push(entry.into_path()),
            Ok(_) => {}
            // A link that cannot be followed is an error before the filter sees it.
            Err(error) => match error.path() {
                Some(path) if !is_shown(path) => {}
                Some(path) if path.is_symlink() && !path.exists() => {
                    bail!("{} is a link to a file that does not exist\nhelp: repair or remove the link", path.display())
                }
                _ => return Err(error).with_context(|| format!("cannot list {}", dir.display())),
            },
        }
    }
    Ok(files)
}

#[cfg(test)]
mod tests;
