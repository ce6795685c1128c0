//! Finds the destructors whose timing a program cannot observe. Edition 2024 runs some destructors earlier.

use super::graph::{Graph, take_landing_pad};
use crate::prove::ir::{Instruction, Symbol, Token};
use crate::prove::known;
use rustc_hash::{FxHashMap, FxHashSet};

/// The opcode that marks a call of a destructor which only counts down and frees memory.
pub const COUNTER_DROP: &str = "drop.counter";

/// The types whose `Drop` impl only drops their contents and frees memory, and the helpers inside those impls.
const CONTAINERS: [&str; 14] = [
    "alloc::boxed::Box",
    "alloc::collections::btree::map::BTreeMap",
    "alloc::collections::btree::map::IntoIter",
    "alloc::collections::btree::mem::replace",
    "alloc::collections::btree::node::Handle",
    "alloc::collections::linked_list::LinkedList",
    "alloc::collections::vec_deque::VecDeque",
    "alloc::raw_vec::RawVec",
    "alloc::vec::Vec",
    "alloc::vec::into_iter::IntoIter",
    "core::array::iter::IntoIter",
    "core::array::iter::iter_inner::PolymorphicIter",
    "hashbrown::raw::RawIntoIter",
    "hashbrown::raw::RawTable",
];

/// The types whose `Drop` impl also lowers a count.
const COUNTERS: [&str; 4] = ["alloc::rc::Rc", "alloc::rc::Weak", "core::cell::BorrowRef", "core::cell::BorrowRefMut"];

/// Types that have no `Drop` impl, and own only containers and their generic arguments.
const WRAPPERS: [&str; 3] = ["alloc::alloc::Global", "alloc::string::String", "core::option::Option"];

/// The most that a destructor does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Effect {
    FreesMemory,
    CountsDown,
    Unknown,
}

#[derive(Default)]
pub struct Destructors<'a> {
    effects: FxHashMap<Symbol<'a>, Effect>,
}

impl<'a> Destructors<'a> {
    /// Removes the calls of destructors that only free memory, and marks those that also count down.
    ///
    /// Safe code cannot tell when memory is freed, or whether it is. It can read a count, so such a call keeps its
    /// place among all other instructions. But two of them in a row leave the same counts in either order. Neither
    /// kind panics.
    pub fn simplify(&mut self, graph: &mut Graph<'a>) {
        for block in graph.blocks.values_mut() {
            block.retain_mut(|call| {
                let effect = call.callee().map_or(Effect::Unknown, |callee| self.effect(callee));
                if effect == Effect::CountsDown {
                    take_landing_pad(call);
                    call.tokens[0] = Token::Word(COUNTER_DROP);
                }
                effect != Effect::FreesMemory
            });
        }
    }

    fn effect(&mut self, function: Symbol<'a>) -> Effect {
        // The compiler calls `Box`'s own impl to free a box whose contents were moved out.
        let frees_box = is_drop_impl(function) && function.name().starts_with("<alloc::boxed::Box<");
        if !is_drop_glue(function) && !frees_box {
            return Effect::Unknown;
        }
        *self.effects.entry(function).or_insert_with(|| search(function))
    }
}

/// Looks at every `Drop` impl that a destructor can reach. A container reaches the user's code in no other way.
fn search(destructor: Symbol<'_>) -> Effect {
    if !destructor.is_defined() {
        return effect_of_type(destructor);
    }
    let mut effect = Effect::FreesMemory;
    let mut seen = FxHashSet::from_iter([destructor]);
    let mut pending = vec![destructor];
    while let Some(function) = pending.pop().filter(|_| effect != Effect::Unknown) {
        let Ok(body) = function.tokens() else { return Effect::Unknown };
        for call in Instruction::split(&body).iter().filter(|instruction| instruction.is_call()) {
            let Some(callee) = call.callee() else { return Effect::Unknown };
            if is_drop_impl(callee) {
                effect = effect.max(effect_of_impl(callee));
            }
            if callee.is_defined() {
                pending.extend(seen.insert(callee).then_some(callee));
            } else if is_drop_glue(callee) {
                effect = effect.max(effect_of_type(callee));
            } else if is_drop_impl(callee) || callee.name().ends_with("::drop_slow") {
                // A legacy name does not say what the container holds, but the name of its caller does.
                effect = effect.max(effect_of_type(function));
            }
        }
    }
    effect
}

fn effect_of_impl(function: Symbol<'_>) -> Effect {
    let name = function.name().trim_start_matches('<');
    let is_for =
        |owner: &&str| name.strip_prefix(owner).is_some_and(|rest| !rest.starts_with(known::is_identifier_part));
    if CONTAINERS.iter().any(is_for) {
        Effect::FreesMemory
    } else if COUNTERS.iter().any(is_for) {
        Effect::CountsDown
    } else {
        Effect::Unknown
    }
}

/// Judges a destructor whose body is inside std by the types in its name.
fn effect_of_type(function: Symbol<'_>) -> Effect {
    let paths = known::paths_in(function.name());
    let types = paths.filter(|path| !matches!(*path, "core::ptr::drop_in_place" | "core::ops::drop::Drop"));
    let effects = types.map(|path| match path {
        _ if CONTAINERS.contains(&path) || WRAPPERS.contains(&path) => Effect::FreesMemory,
        _ if COUNTERS.contains(&path) => Effect::CountsDown,
        _ => Effect::Unknown,
    });
    effects.max().unwrap_or(Effect::Unknown)
}

fn is_drop_glue(function: Symbol<'_>) -> bool {
    function.name().starts_with("core::ptr::drop_in_place")
}

fn is_drop_impl(function: Symbol<'_>) -> bool {
    function.name().ends_with(" as core::ops::drop::Drop>::drop")
}
