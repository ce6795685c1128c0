//! The files of this crate, which `contest init` copies into a workspace.

/// Each file's path and text.
pub const FILES: &[(&str, &str)] = &[
    ("build.rs", include_str!("../build.rs")),
    ("src/error.rs", include_str!("error.rs")),
    ("src/input/accelerator.rs", include_str!("input/accelerator.rs")),
    ("src/input/buffer.rs", include_str!("input/buffer.rs")),
    ("src/input/digits.rs", include_str!("input/digits.rs")),
    ("src/input/floats.rs", include_str!("input/floats.rs")),
    ("src/input/integers.rs", include_str!("input/integers.rs")),
    ("src/input/lists.rs", include_str!("input/lists.rs")),
    ("src/input/mod.rs", include_str!("input/mod.rs")),
    ("src/input/readable.rs", include_str!("input/readable.rs")),
    ("src/input/text.rs", include_str!("input/text.rs")),
    ("src/input/tokens.rs", include_str!("input/tokens.rs")),
    ("src/input/utf16.rs", include_str!("input/utf16.rs")),
    ("src/input/words.rs", include_str!("input/words.rs")),
    ("src/lib.rs", include_str!("lib.rs")),
    ("src/macros.rs", include_str!("macros.rs")),
    ("src/output/digits.rs", include_str!("output/digits.rs")),
    ("src/output/fixed.rs", include_str!("output/fixed.rs")),
    ("src/output/mod.rs", include_str!("output/mod.rs")),
    ("src/output/writable.rs", include_str!("output/writable.rs")),
    ("src/sources.rs", include_str!("sources.rs")),
    ("src/word.rs", include_str!("word.rs")),
    ("src/x86/mod.rs", include_str!("x86/mod.rs")),
    ("src/x86/scan.rs", include_str!("x86/scan.rs")),
];
