//! Which of std's functions start a thread, end the program, or use its standard streams.

use super::llvm::Symbol;
use super::names::{last_segment, path};
use std::path::Path;

#[derive(Clone, Copy, PartialEq)]
pub enum StdEffect {
    StartsThread,
    Exits,
    Prints,
    WritesStdout,
    ReadsStdin,
}

/// Whether a file of LLVM text names `process::exit`, in either scheme of mangling.
pub fn names_exit(code: &Path) -> bool {
    std::fs::read(code).is_ok_and(|text| memchr::memmem::find(&text, b"7process4exit").is_some())
}

pub fn of(function: Symbol<'_>) -> Option<StdEffect> {
    // Most symbols need not be demangled.
    if !["thread", "process", "stdio"].iter().any(|word| function.mangled().contains(word)) {
        return None;
    }
    let path = path(function.name());
    let is_about_stdout = function.name().contains("::stdio::Stdout");
    match last_segment(&path) {
        "spawn" | "spawn_scoped" if path.starts_with("std::thread::") => Some(StdEffect::StartsThread),
        "exit" if path == "std::process::exit" => Some(StdEffect::Exits),
        "_print" => Some(StdEffect::Prints),
        "stdin" => Some(StdEffect::ReadsStdin),
        // `new` makes a writer around it. To flush it writes nothing.
        "write" | "write_all" | "write_fmt" | "write_vectored" | "new" if is_about_stdout => {
            Some(StdEffect::WritesStdout)
        }
        _ => None,
    }
}
