//! The files of this crate, which `contest init` copies into a workspace.

/// Each file's path and text.
pub const FILES: &[(&str, &str)] = &[
    ("src/choices.rs", include_str!("choices.rs")),
    ("src/dialogue.rs", include_str!("dialogue.rs")),
    ("src/lib.rs", include_str!("lib.rs")),
    ("src/protocol.rs", include_str!("protocol.rs")),
    ("src/reference.rs", include_str!("reference.rs")),
    ("src/structures.rs", include_str!("structures.rs")),
    ("src/suite.rs", include_str!("suite.rs")),
];
