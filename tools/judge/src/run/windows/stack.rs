//! The stack of a program's first thread, which is a field in the header of its executable.

use anyhow::{Context, Result};
use fs_err as fs;
use std::io::{Read, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

/// Offsets in the PE format: of the pointer to the PE signature, of the optional header from that signature, and of
/// `SizeOfStackReserve` in that header.
const SIGNATURE_POINTER: usize = 0x3C;
const OPTIONAL_HEADER: usize = 24;
const STACK_RESERVE: usize = 72;
/// How the optional header of a 64-bit program starts.
const PE32_PLUS: [u8; 2] = [0x0B, 0x02];
/// The headers of a usual program are within this many bytes.
const HEADERS: u64 = 4096;

/// Makes a copy such as `main.stack-17a0c3-256.exe`. Only copies run, so a build can always replace the original.
pub fn with_stack(executable: &Path, bytes: u64) -> Result<PathBuf> {
    let built = fs::metadata(executable)?.modified()?.duration_since(UNIX_EPOCH)?.as_nanos();
    let family = format!("{}.stack-", executable.file_stem().unwrap_or_default().display());
    let version = format!("{family}{built:x}-");
    let copy = executable.with_file_name(format!("{version}{}.exe", bytes >> 20));
    if of(&copy) == Some(bytes) {
        return Ok(copy);
    }

    let mut content = fs::read(executable)?;
    let field = field(&content).with_context(|| format!("{} is not a Windows program", executable.display()))?;
    let value = bytes.to_le_bytes();
    content[field.clone()].copy_from_slice(&value[..field.len()]);
    let dir = executable.with_file_name("");
    let mut draft = tempfile::NamedTempFile::new_in(&dir)?;
    draft.write_all(&content).with_context(|| format!("cannot write {}", copy.display()))?;
    // If another run has just made the same copy, that one will do.
    if let Err(failure) = draft.into_temp_path().persist(&copy)
        && of(&copy) != Some(bytes)
    {
        return Err(failure.error).with_context(|| format!("cannot write {}", copy.display()));
    }

    for entry in fs::read_dir(dir)?.flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with(&family) && !name.starts_with(&version) {
            // One that still runs stays until next time.
            fs::remove_file(entry.path()).ok();
        }
    }
    Ok(copy)
}

/// The bytes of stack that the program at this path gets.
pub fn of(executable: &Path) -> Option<u64> {
    let mut headers = Vec::new();
    fs::File::open(executable).ok()?.take(HEADERS).read_to_end(&mut headers).ok()?;
    let field = field(&headers)?;
    let mut value = [0; 8];
    value[..field.len()].copy_from_slice(&headers[field]);
    Some(u64::from_le_bytes(value))
}

fn field(content: &[u8]) -> Option<Range<usize>> {
    let signature = u32::from_le_bytes(*content.get(SIGNATURE_POINTER..)?.first_chunk()?) as usize;
    if !content.get(signature..)?.starts_with(b"PE\0\0") {
        return None;
    }
    let header = signature + OPTIONAL_HEADER;
    let width = if content.get(header..)?.starts_with(&PE32_PLUS) { 8 } else { 4 };
    let field = header + STACK_RESERVE..header + STACK_RESERVE + width;
    if field.end <= content.len() { Some(field) } else { None }
}
