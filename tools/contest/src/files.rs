//! Writing files so that a failure loses nothing.

use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use std::{fs, io};

/// Replaces the file in one step, making its folder if need be.
pub fn replace(path: &Path, content: &str) -> Result<()> {
    let write = || -> io::Result<()> {
        // A device or a pipe is written to, and a link is followed.
        if path.exists() && !path.is_file() {
            return fs::write(path, content);
        }
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let folder = path.parent().unwrap_or(&path);
        fs::create_dir_all(folder)?;
        let scratch = tempfile::tempdir_in(folder)?;
        fs::write(scratch.path().join("new"), content)?;
        fs::rename(scratch.path().join("new"), &path)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// The path from the current folder if it lies below it, for printing.
pub fn shown(path: &Path) -> PathBuf {
    std::env::current_dir().ok().and_then(|here| path.strip_prefix(here).ok()).unwrap_or(path).into()
}
