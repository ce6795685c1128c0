//! Writing files so that a failure loses nothing.

use super::staging::Staging;
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};
use tempfile::{TempDir, TempPath};

/// Replaces the file in one step, making its folder if need be.
pub fn replace(path: &Path, content: &str) -> Result<()> {
    let write = || -> io::Result<()> {
        // A device or a pipe is written to, and a link is followed.
        if path.exists() && !path.is_file() {
            return fs::write(path, content);
        }
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let scratch = Staging::new_in(path.parent().unwrap_or(&path))?;
        fs::write(scratch.path().join("new"), content)?;
        fs::rename(scratch.path().join("new"), &path)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// As [`replace`], for a change that is not the user's. The file stays about as old, so it is not the one edited last.
pub fn amend(path: &Path, content: &str) -> Result<()> {
    let edited = path.metadata().and_then(|data| data.modified());
    replace(path, content)?;
    if let (Ok(edited), Ok(file)) = (edited, fs::File::options().write(true).open(path)) {
        // Whatever watches the time still sees a change.
        file.set_modified(edited + Duration::from_micros(1)).ok();
    }
    Ok(())
}

/// Writes a file that must not exist yet.
pub fn create(path: &Path, content: &str) -> Result<()> {
    create_all(&[(path.into(), content)])
}

/// Writes files that must not exist yet. They get their names only when all are written, so a full disk leaves none.
fn create_all(files: &[(PathBuf, &str)]) -> Result<()> {
    let mut drafts = Vec::new();
    for (path, content) in files {
        let write = || -> io::Result<Staging> {
            let staging = Staging::new_in(&std::path::absolute(path)?.with_file_name(""))?;
            fs::write(staging.path().join("new"), content)?;
            Ok(staging)
        };
        drafts.push(write().with_context(|| format!("cannot create {}", path.display()))?);
    }
    for (draft, (path, _)) in drafts.into_iter().zip(files) {
        TempPath::try_from_path(draft.path().join("new"))?
            .persist_noclobber(path)
            .map_err(|failure| failure.error)
            .with_context(|| format!("cannot create {}", path.display()))?;
    }
    Ok(())
}

/// Adds a case under the first name of `prefix-1`, `prefix-2` and so on that no file in `dir` has, and returns
/// the path of its input.
pub fn add_case(dir: &Path, prefix: &str, input: &str, answer: Option<&str>) -> Result<PathBuf> {
    let mut stems = (1..).map(|number| dir.join(format!("{prefix}-{number}")));
    create_case(&stems.find(|stem| is_free_case(stem)).context("no free name")?, input, answer)
}

/// Whether no file of a case has this path before its extension.
pub fn is_free_case(stem: &Path) -> bool {
    ["in", "out", "ans", "err"].iter().all(|end| stem.with_extension(end).symlink_metadata().is_err())
}

/// Writes a new case, and returns the path of its input.
pub fn create_case(stem: &Path, input: &str, answer: Option<&str>) -> Result<PathBuf> {
    let answer = answer.map(|answer| (stem.with_extension("out"), answer));
    create_all(&Vec::from_iter(answer.into_iter().chain([(stem.with_extension("in"), input)])))?;
    Ok(stem.with_extension("in"))
}

/// A temporary folder for one run.
pub fn scratch() -> io::Result<TempDir> {
    tempfile::Builder::new().prefix("contest-").tempdir()
}

/// The path from the current folder if it lies below it, for printing.
pub fn shown(path: &Path) -> PathBuf {
    std::env::current_dir().ok().and_then(|here| path.strip_prefix(here).ok()).unwrap_or(path).into()
}
