//! Backtraces with the user's frames only.

use std::io::{self, BufRead, Write};

/// The line before a backtrace's first frame.
const HEADING: &str = "stack backtrace:";
/// What std says after the last.
const FOOTNOTE: &str = "note: Some details are omitted";
/// A path with one of these is in std, in a crate from a registry, or in our own reader and writer.
const FOREIGN_FOLDERS: [&str; 6] =
    ["/rustc/", "/rust/deps/", "/rustlib/src/", "/registry/src/", "/shared-io/src/", "/sysdeps/"];
/// A function without a place, whose name starts so, is not the user's.
const FOREIGN_NAMES: [&str; 6] = ["std::", "core::", "alloc::", "shared_io::", "rust_begin_unwind", "_"];

/// Copies a program's stderr line by line, and leaves out the frames of its backtraces that are not the user's.
pub fn copy_with_own_frames(stderr: &mut dyn BufRead, copy: &mut dyn Write) -> io::Result<()> {
    let mut backtrace: Option<Backtrace> = None;
    let mut bytes = Vec::new();
    while stderr.read_until(b'\n', &mut bytes)? > 0 {
        let line = String::from_utf8_lossy(&bytes);
        let line = line.trim();
        if line == HEADING && backtrace.is_none() {
            backtrace = Some(Backtrace::default());
        } else if let Some(open) = &mut backtrace {
            if !open.add(line) {
                open.write(copy)?;
                backtrace = None;
                if !line.starts_with(FOOTNOTE) {
                    copy.write_all(&bytes)?;
                }
            }
        } else {
            copy.write_all(&bytes)?;
        }
        bytes.clear();
    }
    backtrace.unwrap_or_default().write(copy)
}

/// Whether a source file, as a panic or a backtrace names it, is one that the user wrote.
pub fn is_own_source(path: &str) -> bool {
    let path = format!("/{}", path.replace('\\', "/"));
    let is_in_std = ["/library/core/", "/library/std/", "/library/alloc/"].iter().any(|it| path.starts_with(it));
    path.contains(".rs") && !is_in_std && !FOREIGN_FOLDERS.iter().any(|folder| path.contains(folder))
}

#[derive(Default)]
struct Backtrace {
    frames: Vec<Frame>,
}

struct Frame {
    function: String,
    place: Option<String>,
}

impl Backtrace {
    /// Takes a line, unless it is no part of a backtrace.
    fn add(&mut self, line: &str) -> bool {
        if let Some(place) = line.strip_prefix("at ")
            && let Some(frame) = self.frames.last_mut()
        {
            frame.place = Some(place.into());
            return true;
        }
        let Some((number, function)) = line.split_once(": ") else { return false };
        if number.parse::<usize>().is_err() {
            return false;
        }
        self.frames.push(Frame { function: function.into(), place: None });
        true
    }

    fn write(&self, copy: &mut dyn Write) -> io::Result<()> {
        let last_with_place = self.frames.iter().rposition(|frame| frame.place.is_some()).unwrap_or(0);
        let mut own = Vec::new();
        for (index, frame) in self.frames.iter().enumerate() {
            let is_own = match &frame.place {
                Some(place) => is_own_source(place),
                // The optimiser may lose a frame's place. The system's own frames come last, and have plain names.
                None => frame.may_be_own() && (index < last_with_place || frame.function.contains("::")),
            };
            if is_own {
                own.push(frame);
            }
        }
        if !own.is_empty() {
            writeln!(copy, "{HEADING}")?;
        }
        for (number, frame) in own.iter().enumerate() {
            writeln!(copy, "{number:4}: {}", frame.function)?;
            if let Some(place) = &frame.place {
                writeln!(copy, "             at {place}")?;
            }
        }
        Ok(())
    }
}

impl Frame {
    fn may_be_own(&self) -> bool {
        let name = self.function.trim_start_matches('<');
        // Inlined code of std has a name such as `fold<I>` or `{closure#0}`, which does not say whose it is.
        let is_unclear = name.starts_with('{') || name.split("::").next().is_some_and(|first| first.contains('<'));
        !is_unclear && !FOREIGN_NAMES.iter().any(|start| name.starts_with(start))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn copied(stderr: &str) -> String {
        let mut copy = Vec::new();
        copy_with_own_frames(&mut stderr.as_bytes(), &mut copy).unwrap();
        String::from_utf8(copy).unwrap()
    }

    #[test]
    fn frames_are_chosen_by_their_place_on_any_system() {
        let stderr = "1: a clue\nstack backtrace:\n 0: panic_fmt\n at /rustc/59/library\\core\\src\\panicking.rs:80\n \
                      1: solve\n at .\\src\\main.rs:4\n 2: run_small\n at .\\shared-io\\src\\lib.rs:71\n \
                      3: BaseThreadInitThunk\nnote: Some details are omitted, run with more.\nafter";
        assert_eq!(
            copied(stderr),
            "1: a clue\nstack backtrace:\n   0: solve\n             at .\\src\\main.rs:4\nafter"
        );
    }

    #[test]
    fn frames_without_places_are_chosen_by_their_name() {
        let stderr = "stack backtrace:\n 0: __rustc::rust_begin_unwind\n 1: core::panicking::panic\n 2: a::solve\n";
        assert_eq!(copied(stderr), "stack backtrace:\n   0: a::solve\n");
        let stderr =
            "stack backtrace:\n 0: fold<core::Iter>\n 1: solve\n 2: call_once\n at /rustc/59/ops.rs:2\n 3: main\n";
        assert_eq!(copied(stderr), "stack backtrace:\n   0: solve\n");
    }
}
