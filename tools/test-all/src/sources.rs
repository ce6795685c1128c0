//! The files of this crate, which `contest init` copies into a workspace.

/// Each file's path and text.
pub const FILES: &[(&str, &str)] =
    &[("src/lib.rs", include_str!("lib.rs")), ("src/sources.rs", include_str!("sources.rs"))];
