//! The files of this crate, which `contest init` copies into a workspace.

/// Each file's path and text.
pub const FILES: &[(&str, &str)] = &[
    ("src/lib.rs", include_str!("lib.rs")),
    ("src/pasted.rs", include_str!("pasted.rs")),
    ("src/sources.rs", include_str!("sources.rs")),
    ("src/tests.rs", include_str!("tests.rs")),
    ("src/tokens.rs", include_str!("tokens.rs")),
];
