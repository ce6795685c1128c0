//! Telling whether files have changed.

use contest_builder::{Stamp, hash_of};
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

/// A larger file is known by its length and its time, since reading it would be felt.
const LARGEST_READ: u64 = 1 << 20;

/// A text that changes when one of these files does.
pub fn of(files: &[PathBuf]) -> String {
    let is_small = |file: &PathBuf| file.metadata().is_ok_and(|data| data.len() <= LARGEST_READ);
    let (small, large): (Vec<_>, Vec<_>) = files.iter().cloned().partition(is_small);
    hash_of(&Stamp::new(&small, &large))
}

/// The files below a folder, through links. Those that Cargo, Python or an editor keep for themselves are left out.
pub fn users_files(dir: &Path) -> Vec<PathBuf> {
    let entries = WalkDir::new(dir).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_users);
    entries.flatten().filter(|entry| entry.file_type().is_file()).map(DirEntry::into_path).collect()
}

fn is_users(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    if entry.depth() == 0 {
        true
    } else if entry.file_type().is_dir() {
        let is_target_dir = name == "target" && entry.depth() == 1 || entry.path().join("CACHEDIR.TAG").exists();
        !name.starts_with('.') && name != "__pycache__" && !is_target_dir
    } else {
        !name.starts_with(['.', '#']) && !name.ends_with('~') && name != "Cargo.lock"
    }
}
