//! Writing a scratch file that is written for every run.
//!
//! When a file is emptied and written again, ext4 sends it to the disk as it closes, and the next run waits for that.
//! A new file of the same name stays in memory.

use fs_err::{self as fs, File};
use std::io::{self, Write};
use std::path::Path;

/// Creates a file in place of the one at `path`. A device or a link stays, and is opened as `File::create` does.
pub fn create_anew(path: &Path) -> io::Result<File> {
    match path.symlink_metadata() {
        Ok(old) if old.is_file() && old.len() == 0 => return File::options().write(true).open(path),
        Ok(old) if old.is_file() => fs::remove_file(path)?,
        _ => {}
    }
    File::create(path)
}

/// As [`create_anew`], with this content.
pub fn write_anew(path: &Path, content: impl AsRef<[u8]>) -> io::Result<()> {
    create_anew(path)?.write_all(content.as_ref())
}
