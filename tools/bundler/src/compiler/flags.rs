//! The flags that the bundler asks of rustc, and the versions that have them.

use super::lints;
use crate::Edition;
use crate::toolchain::Rustc;

/// The `cfg` option that takes the hook for `process::exit` out of `shared-io`.
pub const NEVER_EXITS: &str = "never_exits";

/// Flags that both programs are compiled with. They come after the judge's `--cfg`s and `-Cdebug-assertions=..`.
pub const PROOF: [&str; 5] = [
    "-Copt-level=0",
    "-Cno-prepopulate-passes",
    "-Ccodegen-units=1",
    "-Cdebuginfo=line-tables-only",
    "-Csymbol-mangling-version=v0",
];

/// The newest edition that rustc 1.`minor_version` has.
pub fn newest_edition(minor_version: u32) -> Edition {
    if minor_version >= 85 { Edition::E2024 } else { Edition::E2021 }
}

/// The flags that only the reference build has, and that depend on the version: the 95 of rustc 1.95.
pub fn for_reference(minor_version: u32) -> Vec<String> {
    let mut flags = Vec::new();
    if minor_version >= 80 {
        flags.push("-Ccollapse-macro-debuginfo=no".to_owned());
    }
    flags.extend(lints::flags(newest_edition(minor_version)));
    flags
}

/// The flags that give the LLVM text of a probe or a sample.
pub fn for_own_programs() -> Vec<String> {
    let others = ["--emit=llvm-ir", "--cap-lints=allow", "-Cdebug-assertions=off"];
    PROOF.into_iter().chain(others).map(String::from).collect()
}

/// The flags without those that the compiler rejects. Each must be one argument.
pub fn accepted(rustc: &Rustc, mut flags: Vec<String>) -> Vec<String> {
    if rustc.options(&flags).is_err() {
        flags.retain(|flag| rustc.options(std::slice::from_ref(flag)).is_ok());
    }
    flags
}
