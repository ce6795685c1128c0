//! Compiling a file that imports the judge's own crates, as that judge does.

use super::check::Checker;
use crate::program::{Extern, Program};
use crate::toolchain::{Build, Cargo, Unit};
use anyhow::Result;
use contest_builder::Builder;
use std::collections::BTreeSet;
use std::path::PathBuf;

/// Everything is empty unless the file imports a crate.
#[derive(Default)]
pub struct Imports {
    /// The flags that give the crates to the judge's compile and to the proof's.
    pub for_judge: Vec<String>,
    pub for_proof: Vec<String>,
    /// Those for the judge's own release, if that is installed and builds the crates.
    pub for_older_rust: Option<Vec<String>>,
    /// The LLVM text of the crates and of all below them, which both programs of the proof share.
    pub code: Vec<PathBuf>,
    /// The flags name files of these builds.
    _builds: Vec<Build>,
}

impl Imports {
    pub fn new(program: &Program, cargo: &Cargo, reference: &Build, checker: &Checker) -> Result<Self> {
        let externs = program.crates.iter().flat_map(|krate| krate.externs.values());
        let names: BTreeSet<&str> = externs
            .filter_map(|target| match target {
                Extern::Provided(name) => Some(name.as_str()),
                _ => None,
            })
            .collect();
        if names.is_empty() {
            return Ok(Self::default());
        }
        let is_provided = |unit: &&Unit| {
            let is_bundled = program.crates.iter().any(|krate| krate.package_dir == unit.package_dir);
            names.contains(unit.crate_name()) && !is_bundled
        };
        let flags = |build: &Build| -> Result<Vec<String>> {
            let libraries =
                Vec::from_iter(build.units.iter().filter(is_provided).map(|unit| (unit.crate_name(), unit)));
            Ok(vec![build.link_argument(&libraries)?])
        };
        let mut below: BTreeSet<PathBuf> =
            reference.units.iter().filter(is_provided).map(|unit| unit.stem.clone()).collect();
        let mut code = Vec::new();
        for unit in reference.units.iter().rev().filter(|unit| !unit.is_procedural_macro()) {
            if below.contains(&unit.stem) {
                below.extend(unit.externs().into_iter().map(|(_, stem)| stem));
                code.push(unit.code());
            }
        }
        let judges_builder = Builder { rustc: checker.judge.clone(), ..cargo.builder.clone() };
        let optimised = judges_builder.judged(cargo.target, &checker.flags.judge)?;
        let mut older = None;
        if let Some(rustc) = checker.witnesses.judges_compiler() {
            let builder = Builder { rustc: rustc.clone(), ..cargo.builder.clone() };
            older = Cargo { builder, target: cargo.target }.build_libraries(&checker.flags.judge.meaning).ok();
        }
        Ok(Self {
            for_judge: flags(&optimised)?,
            for_proof: flags(reference)?,
            for_older_rust: older.as_ref().map(flags).transpose()?,
            code,
            _builds: older.into_iter().chain([optimised]).collect(),
        })
    }
}
