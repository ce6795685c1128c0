//! Finding where a program starts a thread, from the calls that its Cargo build has code for.

use crate::compiler::llvm::{Program, Symbol};
use crate::compiler::names;
use cargo_metadata::Metadata;
use contest_builder::package_dir;
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// Its `with_stack` goes on without a thread where it gets none.
const FALLS_BACK: &str = "shared-io";

/// Each `FILE:LINE` that starts one. `code` is the LLVM text of the program, and then that of its libraries.
#[allow(clippy::mutable_key_type, reason = "a symbol is hashed by its index, and not by its program's caches")]
pub fn started_at(code: &[PathBuf], metadata: &Metadata) -> Vec<String> {
    let Ok(program) = Program::read(code) else { return Vec::new() };
    let mut places = BTreeSet::new();
    let mut seen = FxHashSet::default();
    // Each symbol comes with the last function on the way to it that is not std's.
    let mut pending = Vec::from_iter(program.c_main().map(|main| (main, main)));
    while let Some((symbol, mut caller)) = pending.pop() {
        if !seen.insert(symbol) {
            continue;
        }
        if symbol.user_place().is_some() {
            caller = symbol;
        } else if is_spawn(symbol) {
            places.extend(place_of_call(caller, metadata));
        }
        pending.extend(symbol.references().into_iter().map(|callee| (callee, caller)));
    }
    places.into_iter().collect()
}

fn is_spawn(symbol: Symbol) -> bool {
    let path = names::path(symbol.name());
    path.starts_with("std::thread::") && matches!(names::last_segment(&path), "spawn" | "spawn_scoped")
}

fn place_of_call(caller: Symbol, metadata: &Metadata) -> Option<String> {
    let place = caller.user_place()?;
    let file = place.file.canonicalize().ok()?;
    let is_below = |dir: &Path| dir.canonicalize().is_ok_and(|dir| file.starts_with(dir));
    if metadata.packages.iter().any(|package| package.name == FALLS_BACK && is_below(package_dir(package))) {
        return None;
    }
    let text = std::fs::read_to_string(&file).unwrap_or_default();
    let further = text.lines().skip(place.line.saturating_sub(1)).position(|line| line.contains("spawn"));
    let shown = file.strip_prefix(metadata.workspace_root.canonicalize().ok()?).unwrap_or(&file);
    Some(format!("{}:{}", shown.display(), place.line + further.unwrap_or(0)))
}
