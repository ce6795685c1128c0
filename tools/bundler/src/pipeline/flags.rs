//! The flags of the builds that are compared.

use crate::toolchain::Rustc;
use crate::{Edition, migrate, prove};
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
        let common = prove::FLAGS.into_iter().chain(["--emit=llvm-ir", "--cap-lints=warn"]);
        self.judge.meaning.iter().cloned().chain(common.map(String::from)).collect()
    }

    pub fn for_reference(&self) -> Vec<String> {
        let mut flags = self.for_bundle();
        flags.retain(|flag| !flag.starts_with("--cap-lints"));
        flags.extend(["--cap-lints=allow".into(), "-Cstrip=debuginfo".into()]);
        flags.extend((self.minor_version >= 80).then(|| "-Ccollapse-macro-debuginfo=no".into()));
        flags.extend(migrate::flags(if self.minor_version >= 85 { Edition::E2024 } else { Edition::E2021 }));
        flags
    }
}
