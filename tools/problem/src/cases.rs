//! Finding cases in the layouts that judges and their tools use.

use crate::layout::{self, Layout};
use crate::{pasted, text};
use anyhow::{Context, Result, bail, ensure};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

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

    /// Whether it is there only to try the limits: it has no answer, and its name starts with `stress` or `limits`.
    pub fn tries_only_limits(&self) -> bool {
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
        (Layout::of_input(&case.input) != Some(Layout::Extension), case.name != names[index], &case.name)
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

/// Finds every case below `dir`, in natural order. Hidden files are skipped.
///
/// The answer to `NAME.in` is `NAME.out` or `NAME.ans`, beside it or in the `out` folder that matches its `in` folder.
/// `input1.txt` is a case if it has `output1.txt`, and `01` if it has `01.a`. Library Checker's `gen/*.in` are not.
pub fn find_cases(dir: &Path) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for input in files(dir)? {
        let expected = expected(&input)?;
        let needs_no_answer = Layout::of_input(&input) == Some(Layout::Extension) && !layout::is_generator(&input);
        if expected != Expected::Unknown || needs_no_answer {
            cases.push(Case { name: name(dir, &input)?, expected, input });
        }
    }
    cases.sort_by(|a, b| natord::compare(&a.name, &b.name).then_with(|| a.name.cmp(&b.name)));
    Ok(cases)
}

/// The files below `dir` that are named like part of a case but belong to none, such as `3.in.txt` or `in1`.
pub fn stray_files(dir: &Path, cases: &[Case]) -> Result<Vec<PathBuf>> {
    let mut used: HashSet<_> = cases.iter().flat_map(|case| layout::result_files(&case.input)).collect();
    used.extend(cases.iter().map(|case| case.input.clone()));
    let is_stray =
        |path: &PathBuf| layout::looks_like_case(path) && !used.contains(path) && !layout::is_generator(path);
    Ok(files(dir)?.into_iter().filter(is_stray).collect())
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

fn expected(input: &Path) -> Result<Expected> {
    Ok(match (layout::answers(input).into_iter().next(), layout::refusals(input).into_iter().next()) {
        (Some(answer), Some(refusal)) => {
            bail!("{} and {} contradict each other\nhelp: remove one of them", answer.display(), refusal.display())
        }
        (Some(answer), None) => Expected::Answer(answer),
        (None, Some(refusal)) => Expected::Refusal(refusal),
        (None, None) => Expected::Unknown,
    })
}

#[cfg(test)]
mod tests;
