//! The files of this crate that `contest init` copies into a workspace. The supervisor is not among them.

/// Each file's path and text.
pub const FILES: &[(&str, &str)] = &[
    ("src/backtrace.rs", include_str!("backtrace.rs")),
    ("src/dialogue.rs", include_str!("dialogue.rs")),
    ("src/fault.rs", include_str!("fault.rs")),
    ("src/file_io.rs", include_str!("file_io.rs")),
    ("src/helper.rs", include_str!("helper.rs")),
    ("src/lib.rs", include_str!("lib.rs")),
    ("src/outcome.rs", include_str!("outcome.rs")),
    ("src/parallel.rs", include_str!("parallel.rs")),
    ("src/referee.rs", include_str!("referee.rs")),
    ("src/rewrite.rs", include_str!("rewrite.rs")),
    ("src/run/direct.rs", include_str!("run/direct.rs")),
    ("src/run/mod.rs", include_str!("run/mod.rs")),
    ("src/run/plain.rs", include_str!("run/plain.rs")),
    ("src/run/windows/stack.rs", include_str!("run/windows/stack.rs")),
    ("src/trial.rs", include_str!("trial.rs")),
];
