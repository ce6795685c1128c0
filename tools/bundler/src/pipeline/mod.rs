//! Running the stages in order, and again with more kept until the file is proved.

mod advice;
mod blame;
mod check;
mod flags;
mod imports;
mod judge_version;
mod messages;
mod search;
pub mod self_test;

use crate::load::{self, Described};
use crate::migrate::Lints;
use crate::older_rust::Witnesses;
use crate::program::Resolver;
use crate::prune::Evidence;
use crate::toolchain::{Build, Cargo, Rustc, Unit};
use crate::{Request, Submission, cache, compiler};
use anyhow::Result;
use check::Checker;
use contest_builder::{Builder, Diagnostics, JudgeFlags};
use flags::Flags;
use imports::Imports;
use search::Search;
use std::path::PathBuf;

pub fn run(request: &Request, progress: &dyn Fn(&str)) -> Result<Submission> {
    let cargo = cargo_for(request)?;
    let rustc = &cargo.builder.rustc;
    let judge = request.options.rustc.as_deref().map_or_else(|| Ok(rustc.clone()), Rustc::at)?;
    let flags = Flags::new(&request.options.flags, rustc)?;

    let witnesses = match request.judge_minor_version {
        Some(minor_version) if request.options.rustc.is_none() => Witnesses::find(rustc, minor_version),
        _ => None,
    };

    progress("building with Cargo");
    let build = build_reference(&cargo, flags.for_reference())?;
    let units: Vec<_> = build.units.iter().map(|unit| &unit.stamp).collect();
    let folder = contest_builder::cache_dir(request.metadata)?.join("bundles").join(request.package.name.as_str());
    let entry = cache::Entry::new(
        &folder,
        (units, &request.options, request.prove, request.size_limit, &request.provided, &judge.version, &witnesses),
    );
    let mut submission = match entry.load() {
        Some(known) => known,
        None => {
            let dir = tempfile::tempdir()?;
            let imports = Imports::default();
            let checker = Checker { request, rustc, judge: &judge, flags: &flags, dir: dir.path(), imports, witnesses };
            entry.store(make(&cargo, &build, checker, progress)?)?
        }
    };
    submission.reference = build.executable;
    Ok(submission)
}

pub fn build_with_cargo(request: &Request) -> Result<PathBuf> {
    let Cargo { builder, target } = cargo_for(request)?;
    Ok(builder.judged(target, &JudgeFlags::new(&request.options.flags, &builder.rustc)?)?.executable)
}

/// A compiler that rejects one of the proof's flags still builds the program without it.
fn build_reference(cargo: &Cargo, flags: Vec<String>) -> Result<Build> {
    cargo.build_reference(&flags).or_else(|error| {
        let accepted = compiler::flags::accepted(&cargo.builder.rustc, flags.clone());
        if accepted == flags { Err(error) } else { cargo.build_reference(&accepted) }
    })
}

fn cargo_for<'r>(request: &Request<'r>) -> Result<Cargo<'r>> {
    let builder = Builder::new(request.metadata, request.package, Diagnostics::Captured)?;
    Ok(Cargo { builder, target: request.target })
}

fn make(cargo: &Cargo, build: &Build, mut checker: Checker, progress: &dyn Fn(&str)) -> Result<Submission> {
    progress("reading the crates");
    let described = load::describe(cargo, build, &checker.flags.judge.options, &checker.request.provided)?;
    let (crates, units): (Vec<_>, Vec<Option<&Unit>>) =
        described.into_iter().map(|Described { krate, unit }| (krate, unit)).unzip();
    let with_code = |unit: &&Unit| !unit.is_procedural_macro();
    let all_code: Vec<PathBuf> = build.units.iter().rev().filter(with_code).map(Unit::code).collect();

    let (program, evidence) = std::thread::scope(|scope| {
        let evidence = scope.spawn(|| Evidence::read(&all_code));
        let program = load::load(cargo.builder.metadata.workspace_root.as_std_path(), crates);
        (program, evidence.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    });
    let program = program?;
    let built = || program.crate_ids().zip(&units).filter_map(|(krate, unit)| Some((krate, unit.filter(with_code)?)));
    let lints: Vec<Lints> = built()
        .map(|(krate, unit)| Lints { krate, dir: &unit.working_dir, diagnostics: unit.diagnostics().collect() })
        .collect();
    let linked = built().rev().filter(|&(krate, _)| program.crates[krate].is_linked);
    let mut reference: Vec<PathBuf> = linked.map(|(_, unit)| unit.code()).collect();
    checker.imports = Imports::new(&program, cargo, build, &checker)?;
    reference.extend(checker.imports.code.iter().filter(|file| !reference.contains(file)).cloned().collect::<Vec<_>>());

    let resolver = Resolver::new(&program);
    Search::new(&program, &resolver, &evidence, &lints, &checker, &reference).run(progress)
}
