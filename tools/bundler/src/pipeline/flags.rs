//! The flags of the builds that are compared.

use crate::toolchain::Rustc;
use crate::{Edition, migrate, prove};
use anyhow::Result;

/// The codegen options that change what a program means, as opposed to how fast it runs.
const MEANINGFUL: [&str; 4] = ["overflow-checks", "panic", "target-cpu", "target-feature"];

pub struct Flags {
    /// What the judge's flags say about the program's meaning, without their optimisation.
    pub meaning: Vec<String>,
    /// The `cfg` options that the judge's flags lead to.
    pub options: Vec<String>,
    /// The 95 of rustc 1.95.
    minor_version: u32,
}

impl Flags {
    pub fn new(judge: &[String], rustc: &Rustc) -> Result<Self> {
        let options = rustc.options(judge)?;
        let assertions = if options.iter().any(|option| option == "debug_assertions") { "on" } else { "off" };
        let mut meaning = vec![format!("-Cdebug-assertions={assertions}"), format!("-Coverflow-checks={assertions}")];
        let mut flags = judge.iter();
        while let Some(flag) = flags.next() {
            let joined = match flag.as_str() {
                "-C" | "--codegen" => format!("-C{}", flags.next().map_or("", String::as_str)),
                "--cfg" => format!("--cfg={}", flags.next().map_or("", String::as_str)),
                _ => flag.clone(),
            };
            let option = joined.strip_prefix("-C").and_then(|option| option.split('=').next());
            if joined.starts_with("--cfg=")
                || option.is_some_and(|name| MEANINGFUL.contains(&name.replace('_', "-").as_str()))
            {
                meaning.push(joined);
            }
        }
        Ok(Self { meaning, options, minor_version: rustc.minor_version() })
    }

    /// The flags of a Cargo build that runs as fast as the judge's. A judge may link its crates with LTO.
    pub fn optimised(&self) -> Vec<String> {
        self.meaning.iter().cloned().chain(["-Copt-level=3", "-Cembed-bitcode=yes"].map(String::from)).collect()
    }

    pub fn for_bundle(&self) -> Vec<String> {
        let common = prove::FLAGS.into_iter().chain(["--emit=llvm-ir", "--cap-lints=warn"]);
        self.meaning.iter().cloned().chain(common.map(String::from)).collect()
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
