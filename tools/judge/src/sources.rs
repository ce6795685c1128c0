//! The files of this crate, which `contest init` copies into a workspace.

/// Each file's path and text.
pub const FILES: &[(&str, &str)] = &[
    ("src/dialogue.rs", include_str!("dialogue.rs")),
    ("src/fault.rs", include_str!("fault.rs")),
    ("src/helper.rs", include_str!("helper.rs")),
    ("src/lib.rs", include_str!("lib.rs")),
    ("src/outcome.rs", include_str!("outcome.rs")),
    ("src/parallel.rs", include_str!("parallel.rs")),
    ("src/referee.rs", include_str!("referee.rs")),
    ("src/rewrite.rs", include_str!("rewrite.rs")),
    ("src/run/clock.rs", include_str!("run/clock.rs")),
    ("src/run/mod.rs", include_str!("run/mod.rs")),
    ("src/run/unix/mod.rs", include_str!("run/unix/mod.rs")),
    ("src/run/unix/processes.rs", include_str!("run/unix/processes.rs")),
    ("src/run/unix/procfs.rs", include_str!("run/unix/procfs.rs")),
    ("src/run/unix/ps.rs", include_str!("run/unix/ps.rs")),
    ("src/run/unix/resident.rs", include_str!("run/unix/resident.rs")),
    ("src/run/unix/single.rs", include_str!("run/unix/single.rs")),
    ("src/run/unix/supervisor.rs", include_str!("run/unix/supervisor.rs")),
    ("src/run/unix/system.rs", include_str!("run/unix/system.rs")),
    ("src/run/windows/job.rs", include_str!("run/windows/job.rs")),
    ("src/run/windows/mod.rs", include_str!("run/windows/mod.rs")),
    ("src/run/windows/shell.rs", include_str!("run/windows/shell.rs")),
    ("src/run/windows/stack.rs", include_str!("run/windows/stack.rs")),
    ("src/sources.rs", include_str!("sources.rs")),
    ("src/trial.rs", include_str!("trial.rs")),
];
