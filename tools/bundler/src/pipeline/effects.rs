//! Finding where a program starts threads and uses its standard streams, from the calls that its Cargo build has code for.

use crate::compiler::llvm::{Instruction, Program, Symbol};
use crate::compiler::names::{last_segment, path};
use crate::compiler::std_effects::{self, StdEffect};
use cargo_metadata::Metadata;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// Something that code outside `shared-io` does. All but the first count only while an entry point of `shared-io` runs.
#[derive(Clone, Copy, Debug, Deserialize, Eq, Ord, PartialEq, PartialOrd, Serialize)]
pub enum Effect {
    /// `with_stack` does not count, since it goes on without a thread where it gets none.
    StartsThread,
    /// It writes to `solve`'s `output`, or with `shared-io`'s `print!` on that thread.
    WritesBuffer,
    /// It calls `Output::flush`.
    FlushesBuffer,
    /// It calls std's `print!` or `println!`.
    PrintsWithStd,
    /// It writes to std's `Stdout`.
    WritesStdout,
    /// It reads std's `Stdin`.
    ReadsStdin,
    /// It prints on a thread that it has started, which has no share in the buffer.
    PrintsOnOtherThread,
    /// It calls `process::exit` on such a thread, which does not send the buffer.
    ExitsOnOtherThread,
}

/// The `FILE:LINE` of each place that has an effect.
pub type Effects = BTreeMap<Effect, BTreeSet<String>>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Scope {
    NoEntryPoint,
    /// In an entry point, before it has called `solve`.
    EntryPoint,
    Solve,
    OtherThread,
}

/// A symbol, and how the program gets there.
#[derive(Clone, Copy)]
struct Visit<'p> {
    symbol: Symbol<'p>,
    /// The last function on the way that is neither std's nor `shared-io`'s, unless `shared-io` has come since.
    caller: Option<Symbol<'p>>,
    scope: Scope,
}

/// `program` is the LLVM text of the program and its libraries.
#[allow(clippy::mutable_key_type, reason = "a symbol is hashed by its index, and not by its program's caches")]
pub fn find(program: &Program, metadata: &Metadata) -> Effects {
    let mut effects = Effects::new();
    let library = metadata.packages.iter().find(|package| package.name == "shared-io");
    let library = library.and_then(|package| contest_builder::package_dir(package).canonicalize().ok());
    let is_in_library =
        |file: &Path| library.as_ref().is_some_and(|dir| file.canonicalize().is_ok_and(|file| file.starts_with(dir)));
    let mut uses_output = false;
    let mut seen = FxHashSet::default();
    let mut pending =
        Vec::from_iter(program.c_main().map(|symbol| Visit { symbol, caller: None, scope: Scope::NoEntryPoint }));
    while let Some(mut visit) = pending.pop() {
        let place = visit.symbol.user_place();
        let is_library = place.as_ref().is_some_and(|place| is_in_library(&place.file));
        let mut effect = None;
        if is_library {
            effect = effect_in_library(visit);
        }
        if is_library || place.is_none() {
            effect = effect.or_else(|| effect_in_std(visit));
        }
        if let (Some((effect, word)), Some(caller)) = (effect, visit.caller) {
            effects.entry(effect).or_default().extend(place_of_call(caller, word, metadata));
            if effect == Effect::StartsThread && visit.scope != Scope::NoEntryPoint {
                visit.scope = Scope::OtherThread;
            }
            uses_output |= (effect, word) == (Effect::WritesBuffer, "print");
        }

        if is_library {
            visit.caller = None;
            if visit.symbol.mangled().contains("run_small") && path(visit.symbol.name()).ends_with("::run_small") {
                visit.scope = Scope::EntryPoint;
            }
        } else if place.is_some() {
            visit.caller = Some(visit.symbol);
            if visit.scope == Scope::EntryPoint {
                uses_output |= uses_last_parameter(visit.symbol);
                visit.scope = Scope::Solve;
            }
        }
        if seen.insert((visit.symbol, visit.caller.is_some(), visit.scope)) {
            pending.extend(visit.symbol.references().into_iter().map(|symbol| Visit { symbol, ..visit }));
        }
    }
    // The writers were then the program's own, such as one to memory.
    if !uses_output {
        effects.remove(&Effect::WritesBuffer);
    }
    effects
}

/// The effect of calling this function of std's, with a word that the line of such a call has.
fn effect_in_std(visit: Visit) -> Option<(Effect, &'static str)> {
    match (std_effects::of(visit.symbol)?, visit.scope) {
        (StdEffect::StartsThread, _) => Some((Effect::StartsThread, "spawn")),
        (_, Scope::NoEntryPoint) => None,
        (StdEffect::Exits, Scope::OtherThread) => Some((Effect::ExitsOnOtherThread, "exit")),
        (StdEffect::Exits, _) => None,
        (StdEffect::Prints, _) => Some((Effect::PrintsWithStd, "print")),
        (StdEffect::WritesStdout, _) => Some((Effect::WritesStdout, "stdout")),
        (StdEffect::ReadsStdin, _) => Some((Effect::ReadsStdin, "stdin")),
    }
}

/// The same for a function of `shared-io`'s.
fn effect_in_library(visit: Visit) -> Option<(Effect, &'static str)> {
    let name = visit.symbol.name();
    match (last_segment(&path(name)), visit.scope) {
        (_, Scope::NoEntryPoint) | ("new" | "memory" | "drop", _) => None,
        ("print_text" | "print_line", Scope::OtherThread) => Some((Effect::PrintsOnOtherThread, "print")),
        ("print_text" | "print_line", _) => Some((Effect::WritesBuffer, "print")),
        ("flush", _) => Some((Effect::FlushesBuffer, "flush")),
        _ if name.contains("shared_io::output::") => Some((Effect::WritesBuffer, "out")),
        _ => None,
    }
}

/// Whether `solve` does anything with its `output`.
fn uses_last_parameter(function: Symbol) -> bool {
    let instructions = Instruction::split(&function.tokens().unwrap_or_default());
    let Some((header, body)) = instructions.split_first() else { return true };
    let last = header.locals().last();
    body.iter().flat_map(Instruction::locals).any(|local| Some(local) == last)
}

/// The first line of the function that has the word, or else its start.
fn place_of_call(caller: Symbol, word: &str, metadata: &Metadata) -> Option<String> {
    let place = caller.user_place()?;
    let text = std::fs::read_to_string(&place.file).unwrap_or_default();
    let mut lines = text.lines().enumerate().skip(place.line.saturating_sub(1));
    let is_call = |line: &str| line.split("//").next().is_some_and(|code| code.replace("eprint", "").contains(word));
    let line = lines.find(|(_, line)| is_call(line)).map_or(place.line, |(index, _)| index + 1);
    let shown: &Path = place.file.strip_prefix(&metadata.workspace_root).unwrap_or(&place.file);
    Some(format!("{}:{line}", shown.display()))
}
