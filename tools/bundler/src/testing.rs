//! Small programs for the stages' unit tests, which run no compiler.

use crate::Edition;
use crate::link::Linker;
use crate::migrate::Migration;
use crate::program::{Conditions, Crate, CrateId, CrateKind, Extern, ItemId, Program, Resolver};
use crate::prune::{Caution, Evidence, Policy, Pruner, Selection};
use crate::render::Layout;
use std::collections::{BTreeMap, BTreeSet};

/// A solution with one library, `lib`, which has the feature `on`. The machine is a Unix.
pub fn program(library: &str, solution: &str) -> Program {
    program_with(CrateKind::Own, Edition::E2021, library, solution)
}

pub fn program_with(kind: CrateKind, edition: Edition, library: &str, solution: &str) -> Program {
    try_program(kind, edition, library, solution).unwrap()
}

pub fn try_program(kind: CrateKind, edition: Edition, library: &str, solution: &str) -> anyhow::Result<Program> {
    let dir = tempfile::tempdir().unwrap();
    let krate = |name: &str, kind, edition, text: &str| {
        let root_file = dir.path().join(name).with_extension("rs");
        std::fs::write(&root_file, text).unwrap();
        let (by_cargo, by_compiler) = (["feature=\"on\"".into()].into(), ["unix".into()].into());
        Crate {
            name: name.into(),
            package: name.into(),
            package_dir: dir.path().into(),
            root_file,
            kind,
            edition,
            conditions: Conditions { by_cargo, by_compiler, is_for_judges_only: kind == CrateKind::ThirdParty },
            variables: BTreeMap::new(),
            script: None,
            recorded: [].into(),
            mismatch: None,
            externs: BTreeMap::from_iter(
                (kind == CrateKind::Solution).then(|| ("lib".into(), Extern::Crate(CrateId::new(0)))),
            ),
            is_linked: true,
            root: ItemId::UNLOADED,
        }
    };
    let crates =
        vec![krate("lib", kind, edition, library), krate("app", CrateKind::Solution, Edition::E2021, solution)];
    crate::load::load(dir.path(), crates)
}

/// The first item of that name.
pub fn item(program: &Program, name: &str) -> ItemId {
    program.item_ids().find(|&item| program.name(item) == name).unwrap()
}

/// The file for a program of which nothing is known to get code, on one line.
pub fn bundled(program: &Program, caution: Caution) -> String {
    let (resolver, evidence) = (Resolver::new(program), Evidence::default());
    let mut pruner = Pruner::new(program, &resolver, &evidence, Policy::of(caution));
    rendered(program, &resolver, pruner.select())
}

/// That file as it is laid out for a judge with this limit.
pub fn bundled_within(program: &Program, size_limit: Option<usize>) -> String {
    let (resolver, evidence) = (Resolver::new(program), Evidence::default());
    let mut pruner = Pruner::new(program, &resolver, &evidence, Policy::of(Caution::Aggressive));
    laid_out(program, &resolver, pruner.select(), size_limit)
}

/// The file, on one line.
pub fn rendered(program: &Program, resolver: &Resolver, selection: &Selection) -> String {
    laid_out(program, resolver, selection, None).split_whitespace().collect::<Vec<_>>().join(" ")
}

fn laid_out(program: &Program, resolver: &Resolver, selection: &Selection, size_limit: Option<usize>) -> String {
    let layout = Layout {
        program,
        resolver,
        linker: &Linker::new(program, resolver),
        selection,
        caution: Caution::Aggressive,
        migration: &Migration::new(program, &[], Edition::E2021),
        header: &[],
        edition: Edition::E2021,
        allowed: &BTreeSet::new(),
    };
    layout.render(None, size_limit).unwrap().text
}
