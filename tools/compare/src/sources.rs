//! The files of this crate, which `contest init` copies into a workspace.

/// Each file's path and text.
pub const FILES: &[(&str, &str)] = &[
    ("src/lib.rs", include_str!("lib.rs")),
    ("src/pasted.rs", include_str!("pasted.rs")),
    ("src/tokens.rs", include_str!("tokens.rs")),
];
