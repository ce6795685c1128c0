//! Reading text that is going to be stored, so that nothing of it may be lost.

use anyhow::{Context, Result, bail, ensure};
use encoding_rs::{Encoding, UTF_8};
use std::io::Read;
use std::path::Path;

/// The most that a case's input or answer may have, in MiB. It is also the most that a program may print.
pub const LARGEST_CASE: u64 = 256;
/// The same for a problem's description or a source file.
pub const LARGEST_SOURCE: u64 = 16;

/// As [`read`], for a file.
pub fn read_file(path: &Path, mebibytes: u64) -> Result<String> {
    read(fs_err::File::open(path)?, &path.display().to_string(), mebibytes)
}

/// Reads UTF-8, or UTF-16 with its byte order mark. An error calls the source `name`.
pub fn read(source: impl Read, name: &str, mebibytes: u64) -> Result<String> {
    let limit = mebibytes << 20;
    let mut bytes = Vec::new();
    source.take(limit + 1).read_to_end(&mut bytes).with_context(|| format!("cannot read {name}"))?;
    ensure!(bytes.len() as u64 <= limit, "{name} is larger than the limit of {mebibytes} MiB");

    let (encoding, mark_len) = Encoding::for_bom(&bytes).unwrap_or((UTF_8, 0));
    let bytes = &bytes[mark_len..];
    if encoding != UTF_8 {
        let text = encoding.decode_without_bom_handling_and_without_replacement(bytes);
        return Ok(text.with_context(|| format!("{name} starts as UTF-16, but is not valid UTF-16"))?.into_owned());
    }
    match str::from_utf8(bytes) {
        Ok(text) => Ok(text.into()),
        Err(error) => {
            let (valid, rest) = bytes.split_at(error.valid_up_to());
            let line = valid.split(|&byte| byte == b'\n').count();
            bail!("{name} is not UTF-8: line {line} has the byte 0x{:02X}\nhelp: save it as UTF-8", rest[0])
        }
    }
}
