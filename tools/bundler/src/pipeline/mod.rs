//! Running the stages in order, and again with more kept until the file is proved.

mod advice;
mod blame;
mod check;
mod effects;
mod flags;
mod imports;
mod messages;
mod older_rust;
mod search;
pub mod self_test;
mod temporaries;

pub use blame::Blamed;
pub use effects::{Effect, Effects};

use crate::compiler::{llvm, std_effects};
use crate::load::{self, Described};
use crate::migrate::Lints;
use crate::older_rust::Witnesses;
use crate::program::Resolver;
use crate::prune::Evidence;
use crate::toolchain::{Build, Cargo, Rustc, Unit};
use crate::{Bundle, Edition, Proof, Request, cache, compiler};
use anyhow::Result;
use check::Checker;
use contest_builder::{Builder, Diagnostics, JudgeFlags, rustup};
use flags::Flags;
use imports::Imports;
use search::Search;
use std::cmp::Reverse;
use std::path::PathBuf;

pub fn run(request: &Request, progress: &dyn Fn(&str)) -> Result<Bundle> {
    let cargo = cargo_for(request)?;
    progress("building with Cargo");
    let bundle = from_reference(request, &cargo, build_reference(request, &cargo)?, progress)?;
    let Proof::Unreadable(reason) = &bundle.proof else { return Ok(bundle) };

    let own = &cargo.builder.rustc;
    for rustc in other_compilers(request, own, bundle.edition) {
        let release = rustc.release().to_owned();
        progress(&format!("building with Rust {release}"));
        let other = Cargo { builder: Builder { rustc, ..cargo.builder.clone() }, target: cargo.target };
        let Ok(build) = build_reference(request, &other) else { continue };
        let mut proved = from_reference(request, &other, build, progress)?;
        if !matches!(proved.proof, Proof::Unreadable(_)) {
            proved
                .notes
                .push(format!("used Rust {release} for the proof, which cannot read the output of {}", own.release()));
            proved.remarks.push(reason.clone());
            return Ok(proved);
        }
    }
    Ok(bundle)
}

/// The other installed compilers that have this edition: the judge's first, and then the newest.
fn other_compilers(request: &Request, own: &Rustc, edition: Edition) -> Vec<Rustc> {
    let mut all = rustup::compilers();
    all.sort_by_key(|rustc| {
        (Some(rustc.minor_version()) != request.judge_minor_version, Reverse(rustc.minor_version()))
    });
    if let Some(Ok(named)) = request.rustc.as_deref().map(Rustc::at) {
        all.insert(0, named);
    }
    all.retain(|rustc| rustc.program != own.program && rustc.minor_version() >= edition.first_minor_version());
    all
}

/// Makes the file with the compiler of the reference build, unless that has been done.
fn from_reference(request: &Request, cargo: &Cargo, build: Build, progress: &dyn Fn(&str)) -> Result<Bundle> {
    let rustc = &cargo.builder.rustc;
    let judge = request.rustc.as_deref().map_or_else(|| Ok(rustc.clone()), Rustc::at)?;
    let flags = Flags::new(&request.flags, rustc)?;
    let witnesses = Witnesses::find(request, rustc);

    let units: Vec<_> = build.units.iter().map(|unit| &unit.stamp).collect();
    let folder = contest_builder::cache_dir(request.metadata)?.join("bundles").join(request.package.name.as_str());
    let Request { header, editions, provided, size_limit, allows_threads, prove, .. } = request;
    let settings = (header, editions, &request.flags, provided, size_limit, allows_threads, prove);
    let entry = cache::Entry::new(&folder, (units, settings, &rustc.program, &judge.version, &witnesses));
    let mut bundle = match entry.load() {
        Some(known) => known,
        None => {
            let dir = tempfile::tempdir()?;
            let (imports, witnesses) = (Imports::default(), &witnesses);
            let checker = Checker { request, rustc, judge: &judge, flags: &flags, dir: dir.path(), imports, witnesses };
            entry.store(make(cargo, &build, checker, progress)?)?
        }
    };
    bundle.reference = build.executable;
    Ok(bundle)
}

pub fn build_with_cargo(request: &Request) -> Result<PathBuf> {
    let Cargo { builder, target } = cargo_for(request)?;
    Ok(builder.judged(target, &JudgeFlags::new(&request.flags, &builder.rustc)?)?.executable)
}

/// A program that never calls `process::exit` is built without `shared-io`'s hook for that, which is `unsafe` code.
fn build_reference(request: &Request, cargo: &Cargo) -> Result<Build> {
    let flags = Flags::new(&request.flags, &cargo.builder.rustc)?.for_reference();
    let build =
        build_with_accepted_flags(cargo, [&flags[..], &[format!("--cfg={}", compiler::flags::NEVER_EXITS)]].concat())?;
    let (library, others): (Vec<&Unit>, Vec<&Unit>) =
        build.units.iter().partition(|unit| unit.crate_name() == "shared_io");
    if library.is_empty() || !others.iter().any(|unit| std_effects::names_exit(&unit.code())) {
        return Ok(build);
    }
    drop(build);
    build_with_accepted_flags(cargo, flags)
}

/// A compiler that rejects one of the proof's flags still builds the program without it.
fn build_with_accepted_flags(cargo: &Cargo, flags: Vec<String>) -> Result<Build> {
    cargo.build_reference(&flags).or_else(|error| {
        let accepted = compiler::flags::accepted(&cargo.builder.rustc, flags.clone());
        if accepted == flags { Err(error) } else { cargo.build_reference(&accepted) }
    })
}

fn cargo_for<'r>(request: &Request<'r>) -> Result<Cargo<'r>> {
    let builder = Builder::new(request.metadata, request.package, Diagnostics::Captured)?;
    Ok(Cargo { builder, target: request.target })
}

fn make(cargo: &Cargo, build: &Build, mut checker: Checker, progress: &dyn Fn(&str)) -> Result<Bundle> {
    progress("reading the crates");
    let described = load::describe(cargo, build, &checker.flags.judge.options, &checker.request.provided)?;
    let (crates, units): (Vec<_>, Vec<Option<&Unit>>) =
        described.into_iter().map(|Described { krate, unit }| (krate, unit)).unzip();
    let with_code = |unit: &&Unit| !unit.is_procedural_macro();
    let all_code: Vec<PathBuf> = build.units.iter().rev().filter(with_code).map(Unit::code).collect();

    let (program, (evidence, code)) = std::thread::scope(|scope| {
        let compiled = scope.spawn(|| {
            let code = llvm::Program::read(&all_code);
            (Evidence::new(&code), code)
        });
        let program = load::load(cargo.builder.metadata.workspace_root.as_std_path(), crates);
        (program, compiled.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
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

    let request = checker.request;
    let needs_effects = !request.allows_threads || program.crates.iter().any(|krate| krate.package == "shared-io");
    std::thread::scope(|scope| {
        let effects = scope.spawn(|| match &code {
            Ok(code) if needs_effects => effects::find(code, request.metadata),
            _ => Effects::new(),
        });
        let resolver = Resolver::new(&program);
        let mut bundle = Search::new(&program, &resolver, &evidence, &lints, &checker, &reference).run(progress)?;
        bundle.effects = effects.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        Ok(bundle)
    })
}
