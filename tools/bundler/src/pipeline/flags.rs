//! The flags of the builds that are compared.

use crate::compiler;
use crate::toolchain::Rustc;
use anyhow::Result;
use contest_builder::JudgeFlags;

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
        flags.extend(["--cap-lints=allow".into(), "-Cstrip=debuginfo".into()]);
        flags.extend(compiler::flags::for_reference(self.minor_version));
        flags
    }
}
