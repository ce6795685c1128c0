//! The files of this crate that `contest init` copies into a workspace.

/// Each file's path and text.
pub const FILES: &[(&str, &str)] = &[
    ("src/harness.rs", include_str!("harness.rs")),
    ("src/lib.rs", include_str!("lib.rs")),
    ("src/solution.rs", include_str!("solution.rs")),
];
