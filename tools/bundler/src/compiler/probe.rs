//! Learns a compiler's own names for parts of std, by compiling a few lines with it.

use super::aliases::Aliases;
use super::llvm::{Program, Symbol};
use super::std_symbols::{DROP_GLUE, LANDMARKS, is_std_path};
use super::{flags, names};
use crate::Edition;
use crate::toolchain::{Compile, Rustc};
use anyhow::{Context, Result, bail, ensure};
use contest_builder::hash_of;
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;
use std::path::Path;

/// The only thing that `drop_own` calls is the drop glue.
const PRELUDE: &str = "struct Own;
impl Drop for Own { fn drop(&mut self) {} }
#[no_mangle] fn drop_own(_: Own) {}
";

/// The compiler's aliases, which are kept in `cache` once they are learnt.
///
/// A compiler that the probe fails on has none. The proof then finds out what it cannot do with that compiler.
pub fn aliases(rustc: &Rustc, cache: &Path) -> Aliases {
    let key = hash_of(&(&rustc.program, &rustc.version, PRELUDE, LANDMARKS, env!("CARGO_PKG_VERSION")));
    let file = cache.join(format!("{key}.json"));
    if let Ok(bytes) = std::fs::read(&file)
        && let Ok(aliases) = serde_json::from_slice(&bytes)
    {
        return aliases;
    }
    let Ok(aliases) = learn(rustc) else { return Aliases::default() };
    // If they cannot be stored, the next run learns them again.
    store(&aliases, cache, &file).ok();
    aliases
}

fn store(aliases: &Aliases, cache: &Path, file: &Path) -> Result<()> {
    std::fs::create_dir_all(cache)?;
    Ok(std::fs::write(file, serde_json::to_vec(aliases)?)?)
}

pub fn learn(rustc: &Rustc) -> Result<Aliases> {
    let program = compile(rustc)?;
    let function = |name: &str| program.export(name).with_context(|| format!("the probe has no `{name}`"));
    let mut aliases = Aliases::default();
    aliases.insert(&drop_glue(function("drop_own")?)?, DROP_GLUE);
    for (number, (_, known_paths)) in LANDMARKS.iter().enumerate() {
        let reached = std_paths_reached(function(&format!("landmark_{number}"))?);
        for known in *known_paths {
            let mut namesakes = reached.clone();
            namesakes.retain(|path| names::last_segment(path) == names::last_segment(known));
            if let [actual] = Vec::from_iter(namesakes)[..] {
                aliases.insert(actual, known);
            }
        }
    }
    Ok(aliases)
}

fn compile(rustc: &Rustc) -> Result<Program> {
    let mut source = PRELUDE.to_owned();
    for (number, (statement, _)) in LANDMARKS.iter().enumerate() {
        source += &format!("#[no_mangle] fn landmark_{number}() {{ {statement} }}\n");
    }

    let dir = tempfile::tempdir()?;
    let flags = [flags::for_own_programs(), vec!["--crate-type=lib".to_owned()]].concat();
    let report = rustc.compile_as(&dir.path().join("probe.rs"), &source, Edition::E2021, &flags)?;
    ensure!(report.compiled, "the probe does not compile:\n{}", report.rendered());
    Ok(Program::read(&[dir.path().join("probe.ll")])?)
}

fn drop_glue(drop_own: Symbol<'_>) -> Result<String> {
    let mut callees = drop_own.references();
    callees.retain(|callee| callee.name().ends_with("::<probe::Own>"));
    let [glue] = callees[..] else { bail!("the probe does not drop its value with one call") };
    Ok(names::path(glue.name()))
}

/// The paths in std that the names of a function and of all that it reaches are made of.
fn std_paths_reached(start: Symbol<'_>) -> BTreeSet<&str> {
    let mut paths = BTreeSet::new();
    let mut seen = FxHashSet::default();
    let mut pending = vec![start];
    while let Some(symbol) = pending.pop() {
        if seen.insert(symbol) {
            paths.extend(names::paths_in(symbol.name()).filter(|path| is_std_path(path)));
            pending.extend(symbol.references());
        }
    }
    paths
}
