//! Passing our stdin on to a program, as plain as a case would be.

use anyhow::Result;
use contest_problem::plain_input;
use fs_err::File;
use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::path::Path;
use std::process::Stdio;

/// A terminal stays the program's own. A file stays a file, as a copy in `scratch`, and a pipe stays a pipe.
pub fn for_program(scratch: &Path) -> Result<Stdio> {
    if io::stdin().is_terminal() {
        return Ok(Stdio::inherit());
    }
    if is_file() {
        save(&scratch.join("stdin"))?;
        return Ok(File::open(scratch.join("stdin"))?.into_file().into());
    }
    let (reader, writer) = io::pipe()?;
    // It fails when the program stops reading, which is the program's business.
    std::thread::spawn(|| relay(writer).ok());
    Ok(reader.into())
}

/// Writes all of stdin to a file, and returns its size.
pub fn save(path: &Path) -> Result<usize> {
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    fs_err::write(path, plain_input(&bytes)?)?;
    Ok(bytes.len())
}

/// Passes on what arrives at once, since the other end may be waiting for a reply.
fn relay(mut program: io::PipeWriter) -> Result<()> {
    let mut stdin = io::stdin().lock();
    loop {
        let mut piece = stdin.fill_buf()?.to_vec();
        stdin.consume(piece.len());
        match piece[..] {
            [] => return Ok(()),
            // UTF-16 is decoded whole, and other text never from the middle of a character.
            [0xFE | 0xFF, ..] => _ = stdin.read_to_end(&mut piece)?,
            [.., last] if last != b'\n' && !piece.is_ascii() => _ = stdin.read_until(b'\n', &mut piece)?,
            _ => {}
        }
        program.write_all(&plain_input(&piece)?)?;
    }
}

fn is_file() -> bool {
    #[cfg(unix)]
    let handle = std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned();
    #[cfg(windows)]
    let handle = std::os::windows::io::AsHandle::as_handle(&io::stdin()).try_clone_to_owned();
    handle.and_then(|handle| std::fs::File::from(handle).metadata()).is_ok_and(|data| data.is_file() && data.len() > 0)
}
