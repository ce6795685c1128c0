//! The files of this crate, which `contest init` copies into a workspace.

/// Each file's path and text.
pub const FILES: &[(&str, &str)] = &[
    ("src/archive/lock_file.rs", include_str!("archive/lock_file.rs")),
    ("src/archive/manifest.rs", include_str!("archive/manifest.rs")),
    ("src/archive/mod.rs", include_str!("archive/mod.rs")),
    ("src/archive/versions.rs", include_str!("archive/versions.rs")),
    ("src/crates.rs", include_str!("crates.rs")),
    ("src/lib.rs", include_str!("lib.rs")),
    ("src/main.rs", include_str!("main.rs")),
    ("src/run/cargo.rs", include_str!("run/cargo.rs")),
    ("src/run/mod.rs", include_str!("run/mod.rs")),
    ("src/run/report.rs", include_str!("run/report.rs")),
    ("src/run/summary.rs", include_str!("run/summary.rs")),
];
