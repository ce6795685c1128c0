//! Giving each answer to the input that has its label.

use super::Expected;
use crate::layout::{self, Reading, Role};
use anyhow::{Result, bail};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

/// The files of a folder, sorted into cases.
#[derive(Default)]
pub struct Pairing {
    pub groups: Vec<Group>,
    /// A sentence about each file that looks like part of a case, and is in none.
    pub faults: Vec<String>,
}

/// An input, with every answer and refusal that has its label.
pub struct Group {
    pub input: PathBuf,
    pub results: Vec<(Role, PathBuf)>,
}

/// A file below the folder of cases.
struct File<'f> {
    path: &'f Path,
    reading: Reading,
}

/// The positions of the possible inputs, by the strictness of a label and its text.
type Index<'i> = HashMap<(usize, &'i str), Vec<usize>>;

impl Pairing {
    /// `paths` are below `dir`.
    pub fn of(dir: &Path, paths: &[PathBuf]) -> Self {
        // Where programs are written they are also run, so a plain `output.txt` is no answer there.
        let is_for_work = paths.iter().any(|path| layout::is_source(path) && path.parent() == Some(dir));
        let (mut inputs, mut results) = (Vec::new(), Vec::new());
        for path in paths {
            let Some(reading) = Reading::of(path.strip_prefix(dir).unwrap_or(path)) else { continue };
            match reading.role {
                Role::Input | Role::Unmarked => inputs.push(File { path, reading }),
                _ if is_for_work && reading.labels[2] == "/" && layout::may_be_leftover(path) => {}
                _ => results.push(File { path, reading }),
            }
        }
        let mut index = Index::new();
        for (position, input) in inputs.iter().enumerate() {
            for (strictness, label) in input.reading.labels.iter().enumerate() {
                index.entry((strictness, label)).or_default().push(position);
            }
        }

        let mut pairing = Self::default();
        let mut results_of = vec![Vec::new(); inputs.len()];
        for result in &results {
            let shown = result.path.display();
            match owners(result, &index)[..] {
                [] if !result.reading.looks_like_case || layout::may_be_leftover(result.path) => {}
                [] => pairing.faults.push(format!("{shown} is an answer with no input")),
                [owner] => results_of[owner].push((result.reading.role, result.path.to_owned())),
                [first, second, ..] => pairing.faults.push(format!(
                    "{shown} could be the answer to {} or to {}",
                    inputs[first].path.display(),
                    inputs[second].path.display()
                )),
            }
        }
        let mut unmarked = Vec::new();
        for (File { path, reading }, results) in inputs.into_iter().zip(results_of) {
            if results.is_empty() && layout::is_generator(path) {
                continue;
            }
            if !results.is_empty() || reading.role == Role::Input && reading.looks_like_case {
                pairing.groups.push(Group { input: path.into(), results });
            } else {
                unmarked.push(File { path, reading });
            }
        }
        pairing.report_unmarked(&unmarked);
        pairing
    }

    /// A file such as `1.otu` is probably the answer that `1.in` lacks.
    fn report_unmarked(&mut self, files: &[File]) {
        let unanswered = self.groups.iter().filter(|group| group.results.is_empty());
        let stems: HashSet<PathBuf> = unanswered.map(|group| group.input.with_extension("")).collect();
        for File { path, reading } in files {
            if reading.looks_like_case || path.extension().is_some() && stems.contains(&path.with_extension("")) {
                self.faults.push(format!("{} is named neither as an input nor as an answer", path.display()));
            }
        }
    }
}

/// The inputs that share the strictest label with `result`.
fn owners(result: &File, index: &Index) -> Vec<usize> {
    let spellings = if layout::may_be_leftover(result.path) { 2 } else { result.reading.labels.len() };
    for (strictness, label) in result.reading.labels.iter().enumerate().take(spellings) {
        if let Some(owners) = index.get(&(strictness, label.as_str())) {
            return owners.clone();
        }
    }
    Vec::new()
}

impl Group {
    pub fn expected(&self) -> Result<Expected> {
        let answer = match self.only(Role::Answer)? {
            Some(answer) => Some(answer),
            None => self.only(Role::Output)?,
        };
        Ok(match (answer, self.only(Role::Refusal)?) {
            (Some(answer), Some(refusal)) => {
                bail!("{} and {} contradict each other\nhelp: remove one of them", answer.display(), refusal.display())
            }
            (Some(answer), None) => Expected::Answer(answer.into()),
            (None, Some(refusal)) => Expected::Refusal(refusal.into()),
            (None, None) => Expected::Unknown,
        })
    }

    fn only(&self, wanted: Role) -> Result<Option<&Path>> {
        let mut paths = self.results.iter().filter(|(role, _)| *role == wanted).map(|(_, path)| path.as_path());
        match (paths.next(), paths.next()) {
            (Some(first), Some(second)) => bail!(
                "{} and {} are both the answer to {}\nhelp: remove one of them",
                first.display(),
                second.display(),
                self.input.display()
            ),
            (only, _) => Ok(only),
        }
    }
}
