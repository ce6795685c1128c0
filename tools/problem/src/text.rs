//! Files as UTF-8, whatever byte order mark they were saved with.

use anyhow::{Context, Result};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

pub(crate) fn open(path: &Path) -> Result<impl Read + use<>> {
    let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(decoded(file))
}

pub(crate) fn decoded<R: Read>(bytes: R) -> impl Read + use<R> {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}

/// Returns `path`, or `copy` after writing it there as plain UTF-8 if it has a byte order mark.
pub(crate) fn plain(path: &Path, copy: PathBuf) -> Result<PathBuf> {
    let mut head = Vec::new();
    File::open(path)
        .and_then(|file| file.take(3).read_to_end(&mut head))
        .with_context(|| format!("cannot read {}", path.display()))?;
    if !matches!(head[..], [0xEF, 0xBB, 0xBF] | [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]) {
        return Ok(std::path::absolute(path)?);
    }
    io::copy(&mut open(path)?, &mut fs_err::File::create(&copy)?)?;
    Ok(copy)
}

/// Reads a whole file, with U+FFFD for what cannot be decoded.
pub fn read_text(path: &Path) -> Result<String> {
    read_at_most(path, u64::MAX)
}

pub(crate) fn read_at_most(path: &Path, limit: u64) -> Result<String> {
    let mut bytes = Vec::new();
    open(path)?.take(limit).read_to_end(&mut bytes).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// The start of a file, fit to print: at most 30 lines of 200 characters, and no control characters.
pub fn excerpt(path: &Path) -> Result<String> {
    const LINES: usize = 30;
    const WIDTH: usize = 200;
    const BYTES: u64 = 1 << 16;
    let text = read_at_most(path, BYTES)?;
    let mut lines = Vec::new();
    for line in text.lines().take(LINES) {
        let mut shown: String =
            line.chars().take(WIDTH).map(|c| if c.is_control() && c != '\t' { '\u{FFFD}' } else { c }).collect();
        if line.chars().nth(WIDTH).is_some() {
            shown += " ...";
        }
        lines.push(shown);
    }
    if text.lines().nth(LINES).is_some() || text.len() as u64 >= BYTES {
        lines.push(format!("... ({} bytes in all)", fs_err::metadata(path)?.len()));
    }
    Ok(lines.join("\n"))
}
