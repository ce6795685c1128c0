//! Finding cases in the layouts that judges and their tools use.

use crate::text;
use anyhow::{Context, Result, bail, ensure};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

/// One input, and what it should get.
#[derive(Clone, Debug, PartialEq)]
pub struct Case {
    /// The input's path below the cases folder, with `/` between folders and without `.in`.
    pub name: String,
    /// The `.in` file.
    pub input: PathBuf,
    /// What is stored beside it.
    pub expected: Expected,
}

/// What a case holds besides its input.
#[derive(Clone, Debug, PartialEq)]
pub enum Expected {
    /// A right answer, in an `.out` or `.ans` file.
    Answer(PathBuf),
    /// The line on stderr that must come with exit 1, in an `.err` file.
    Refusal(PathBuf),
    /// Nothing, so only a checker or an interactor can judge it.
    Unknown,
}

impl Case {
    /// The input and the answer as plain UTF-8 files, written to `scratch` where needed. A case with no answer
    /// gets an empty file.
    pub fn plain_files(&self, scratch: &Path) -> Result<(PathBuf, PathBuf)> {
        let mut answer = scratch.join("answer");
        match &self.expected {
            Expected::Answer(path) => answer = text::plain(path, answer)?,
            _ => std::fs::write(&answer, "")?,
        }
        Ok((text::plain(&self.input, scratch.join("input"))?, answer))
    }

    /// Whether it is there only to try the limits: it has no answer, and its name starts with `stress` or `limits`.
    pub fn tries_only_limits(&self) -> bool {
        let name = self.name.rsplit('/').next().unwrap_or_default();
        self.expected == Expected::Unknown && (name.starts_with("stress") || name.starts_with("limits"))
    }

    /// The name of its snapshot, which is a plain file name.
    pub fn snapshot_name(&self) -> String {
        self.name.replace(['/', '\\'], "__")
    }
}

/// The name of each case's snapshot, in order.
pub fn snapshot_names(cases: &[Case]) -> Vec<String> {
    cases.iter().map(Case::snapshot_name).collect()
}

/// Finds every `NAME.in` below `dir`, in natural order.
///
/// Its answer is `NAME.out` or `NAME.ans`, beside it or in the `out` folder that matches its `in` folder.
pub fn find_cases(dir: &Path) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for input in files(dir)? {
        if input.extension().is_some_and(|extension| extension == "in") {
            let stem = input.strip_prefix(dir)?.with_extension("");
            let parts: Vec<_> = stem.iter().map(|part| part.to_string_lossy()).collect();
            let top = usize::from(
                parts.len() == 2 && parts[0] == "in" && !dir.join(&*parts[1]).with_added_extension("in").exists(),
            );
            cases.push(Case { name: parts[top..].join("/"), expected: expected(&input)?, input });
        }
    }
    cases.sort_by(|a, b| natord::compare(&a.name, &b.name).then_with(|| a.name.cmp(&b.name)));
    Ok(cases)
}

/// The files below `dir` that are named like part of a case but belong to none, such as `3.in.txt`.
pub fn stray_files(dir: &Path, cases: &[Case]) -> Result<Vec<PathBuf>> {
    const ENDS: [&str; 4] = ["in", "out", "ans", "err"];
    let used: HashSet<PathBuf> = cases
        .iter()
        .flat_map(|case| places(&case.input))
        .flat_map(|place| ENDS.map(|end| place.with_extension(end)))
        .collect();
    let looks_like_one = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        name.split('.').skip(1).any(|part| ENDS.contains(&part))
    };
    Ok(files(dir)?.into_iter().filter(|path| looks_like_one(path) && !used.contains(path)).collect())
}

fn files(dir: &Path) -> Result<Vec<PathBuf>> {
    ensure!(dir.is_dir(), "{} is not a folder of cases", dir.display());
    let is_shown = |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.');
    let entries: Result<Vec<_>, _> =
        WalkDir::new(dir).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_shown).collect();
    let entries = entries.with_context(|| format!("cannot list {}", dir.display()))?;
    Ok(entries.into_iter().map(DirEntry::into_path).filter(|path| path.is_file()).collect())
}

/// Where an input's answer may be, but for the extension.
fn places(input: &Path) -> Vec<PathBuf> {
    let mut places = vec![input.to_owned()];
    if let (Some(folder), Some(file)) = (input.parent().filter(|folder| folder.ends_with("in")), input.file_name()) {
        places.push(folder.with_file_name("out").join(file));
    }
    places
}

fn expected(input: &Path) -> Result<Expected> {
    let places = places(input);
    let find = |extension| places.iter().map(|place| place.with_extension(extension)).find(|path| path.is_file());
    // Where both exist, `.ans` is the jury's and `.out` is often left by a run.
    Ok(match (find("ans").or_else(|| find("out")), find("err")) {
        (Some(answer), Some(refusal)) => {
            bail!("{} and {} contradict each other; remove one", answer.display(), refusal.display())
        }
        (Some(answer), None) => Expected::Answer(answer),
        (None, Some(refusal)) => Expected::Refusal(refusal),
        (None, None) => Expected::Unknown,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_three_layouts_come_in_natural_order() {
        let dir = tempfile::tempdir().unwrap();
        let files = "10.in 10.out 2.in 2.err a.b.in secret/1.in secret/1.ans in/x.in out/x.out ._2.in notes.txt 3.in.txt 3.out 4.IN";
        for file in files.split(' ').map(|file| dir.path().join(file)) {
            std::fs::create_dir_all(file.parent().unwrap()).unwrap();
            std::fs::write(file, "").unwrap();
        }
        let found: Vec<_> =
            find_cases(dir.path()).unwrap().into_iter().map(|case| (case.name, case.expected)).collect();
        let expected = [
            ("2", Expected::Refusal(dir.path().join("2.err"))),
            ("10", Expected::Answer(dir.path().join("10.out"))),
            ("a.b", Expected::Unknown),
            ("secret/1", Expected::Answer(dir.path().join("secret/1.ans"))),
            ("x", Expected::Answer(dir.path().join("out/x.out"))),
        ];
        assert_eq!(found, expected.map(|(name, expected)| (name.to_owned(), expected)));

        let strays = stray_files(dir.path(), &find_cases(dir.path()).unwrap()).unwrap();
        assert_eq!(strays, ["3.in.txt", "3.out", "4.IN"].map(|name| dir.path().join(name)));

        std::fs::write(dir.path().join("2.out"), "").unwrap();
        assert!(find_cases(dir.path()).unwrap_err().to_string().contains("contradict"));
    }
}
