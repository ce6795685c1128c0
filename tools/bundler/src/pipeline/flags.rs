//! The flags of the builds that are compared.

use crate::compiler;
use crate::toolchain::Rustc;
use anyhow::Result;
use contest_builder::JudgeFlags;

/// `-Cstrip` came with Rust 1.59, and a judge's compiler may be older.
const FIRST_WITH_STRIP: u32 = 59;

pub struct Flags {
    pub judge: JudgeFlags,
    /// The 95 of rustc 1.95.
    minor_version: u32,
}

impl Flags {
    pub fn new(judge: &[String], rustc: &Rustc) -> Result<Self> {
        Ok(Self { judge: JudgeFlags::new(judge, rustc)?, minor_version: rustc.minor_version() })
    }

    pub fn for_bundle(&self) -> Vec<String> {
        let common = compiler::flags::PROOF.into_iter().chain(["--emit=llvm-ir", "--cap-lints=warn"]);
        self.judge.meaning.iter().cloned().chain(common.map(String::from)).collect()
    }

    pub fn for_reference(&self) -> Vec<String> {
        let mut flags = self.for_bundle();
        flags.retain(|flag| !flag.starts_with("--cap-lints"));
        flags.extend(["--cap-lints=allow".into(), "-Cstrip=symbols".into()]);
        flags.extend(compiler::flags::for_reference(self.minor_version));
        flags
    }
}

/// The flags of the judge's compile. Its program is stripped, since std's debug information would be nine tenths of it.
pub fn for_judge(judge: &[String], rustc: &Rustc) -> Vec<String> {
    let mut flags = without_lto(judge);
    if rustc.minor_version() >= FIRST_WITH_STRIP {
        flags.push("-Cstrip=symbols".into());
    }
    flags
}

/// The judge's flags without link-time optimisation. It would optimise all of std again, for seconds, and cannot change
/// what a single file means or whether it compiles.
fn without_lto(judge: &[String]) -> Vec<String> {
    let is_lto = |option: &str| option.split('=').next() == Some("lto");
    let mut kept: Vec<String> = Vec::new();
    for flag in judge {
        if is_lto(flag) && kept.last().is_some_and(|last| last == "-C" || last == "--codegen") {
            kept.pop();
        } else if !flag.strip_prefix("-C").is_some_and(is_lto) {
            kept.push(flag.clone());
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_of_lto_is_dropped() {
        let flags = ["-C", "lto", "-Clto=fat", "--codegen", "lto=thin", "--cfg", "lto", "-O"].map(String::from);
        assert_eq!(without_lto(&flags), ["--cfg", "lto", "-O"]);
    }
}
