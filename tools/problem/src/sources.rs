//! The files of this crate, which `contest init` copies into a workspace.

/// Each file's path and text.
pub const FILES: &[(&str, &str)] = &[
    ("judges.toml", include_str!("../judges.toml")),
    ("src/cases.rs", include_str!("cases.rs")),
    ("src/cases/pairing.rs", include_str!("cases/pairing.rs")),
    ("src/exit.rs", include_str!("exit.rs")),
    ("src/file_io.rs", include_str!("file_io.rs")),
    ("src/grade.rs", include_str!("grade.rs")),
    ("src/layout.rs", include_str!("layout.rs")),
    ("src/lib.rs", include_str!("lib.rs")),
    ("src/misplaced.rs", include_str!("misplaced.rs")),
    ("src/pasted.rs", include_str!("pasted.rs")),
    ("src/profile.rs", include_str!("profile.rs")),
    ("src/programs.rs", include_str!("programs.rs")),
    ("src/protocols.rs", include_str!("protocols.rs")),
    ("src/root.rs", include_str!("root.rs")),
    ("src/rules.rs", include_str!("rules.rs")),
    ("src/site.rs", include_str!("site.rs")),
    ("src/stack.rs", include_str!("stack.rs")),
    ("src/table.rs", include_str!("table.rs")),
    ("src/task.rs", include_str!("task.rs")),
    ("src/text.rs", include_str!("text.rs")),
];
