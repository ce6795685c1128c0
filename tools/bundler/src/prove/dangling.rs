//! Finds a raw pointer to a temporary value that is used after the value's scope has ended.
//!
//! Unoptimised code shows neither where a stack slot's life ends nor which pointers are raw, so the caller reads both
//! from the source. A stack slot that is written only within a scope's `temporaries` is one of them. Whatever is
//! computed from its address and can hold a pointer is taken to point into it.

use super::flow::Slots;
use crate::compiler::llvm::{Instruction, Position, Program, Symbol, Token};
use crate::compiler::names::{last_segment, path};
use crate::compiler::std_symbols::{gives_leaked_buffer, makes_raw_pointer, reads_through_pointer};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

/// A line and a column in bytes, both counted from 1.
pub type Point = (usize, usize);

/// What the bundle's source says about raw pointers.
#[derive(Default)]
pub struct Suspects {
    pub scopes: Vec<Scope>,
    /// Its own functions that return one, and its types that hold one.
    pub raw_names: FxHashSet<String>,
}

/// A part of the bundle's source in which temporary values end earlier in edition 2024.
pub struct Scope {
    /// The code that makes them.
    pub temporaries: Vec<Range<Point>>,
    /// The code during which they live: the block, and then the arguments of the macro that it is part of.
    pub life: Vec<Range<Point>>,
    /// Whether it can make a raw pointer without a call, as `as` does.
    pub has_cast: bool,
    /// Whether it can have a slot's own address as its value. Otherwise a slot that is used afterwards holds the value.
    pub may_give_address: bool,
}

/// A temporary value that is used after its scope.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Found {
    /// Where it is made.
    pub value: Point,
    /// Where its scope starts.
    pub scope: Point,
}

/// Finds such values, in the order of the source. `file_name` is that of the bundle's source.
pub fn find<'a>(bundle: &'a Program, file_name: &str, suspects: &Suspects) -> Vec<Found> {
    let mut found = Vec::new();
    if suspects.scopes.is_empty() {
        return found;
    }
    let mut is_source = FxHashMap::default();
    let mut is_in_source = |position: &Position<'a>| {
        let is_named = || position.file.path().is_some_and(|path| path.ends_with(file_name));
        position.line > 0 && *is_source.entry(position.file).or_insert_with(is_named)
    };
    for symbol in bundle.symbols() {
        if !symbol.position().is_some_and(|start| is_in_source(&start)) {
            continue;
        }
        let mut points = Vec::new();
        for position in symbol.instruction_positions() {
            points.push(position.filter(&mut is_in_source).map(|position| (position.line, position.column)));
        }
        for scope in &suspects.scopes {
            if points.iter().flatten().any(|&point| scope.makes(point)) {
                let instructions = Instruction::split(&symbol.tokens().unwrap_or_default());
                let slots = Slots::new(&instructions.iter().collect::<Vec<_>>());
                let search = Search { instructions, points: &points, slots, scope, raw_names: &suspects.raw_names };
                found.extend(search.first_dangling().map(|value| Found { value, scope: scope.life[0].start }));
            }
        }
    }
    found.sort_unstable();
    found.dedup();
    found
}

/// For MSVC the compiler gives no columns. A point on a scope's last line then counts as both in and out.
impl Scope {
    fn makes(&self, point: Point) -> bool {
        let is_on_its_lines = |code: &Range<Point>| point.1 == 0 && (code.start.0..=code.end.0).contains(&point.0);
        self.temporaries.iter().any(|code| code.contains(&point) || is_on_its_lines(code))
    }

    fn is_over_at(&self, point: Point) -> bool {
        !self.life.iter().any(|code| code.contains(&point) && (point.1 > 0 || point.0 < code.end.0))
    }
}

/// The search of one function for the temporary values of one scope.
struct Search<'s, 'a> {
    instructions: Vec<Instruction<'a>>,
    /// Where each instruction is written.
    points: &'s [Option<Point>],
    slots: Slots,
    scope: &'s Scope,
    raw_names: &'s FxHashSet<String>,
}

impl<'a> Search<'_, 'a> {
    fn first_dangling(&self) -> Option<Point> {
        let mut writes: FxHashMap<usize, Vec<Option<Point>>> = FxHashMap::default();
        for (instruction, &point) in self.instructions.iter().zip(self.points) {
            if let Some(slot) = target_of(instruction).and_then(|pointer| self.slots.of(pointer)) {
                writes.entry(slot).or_default().push(point);
            }
        }
        let mut dangling = Vec::new();
        for (slot, points) in writes {
            let is_temporary = points.iter().all(|point| point.is_some_and(|point| self.scope.makes(point)));
            if is_temporary && self.is_used_late(slot) {
                dangling.extend(points.into_iter().flatten());
            }
        }
        dangling.into_iter().min()
    }

    fn is_used_late(&self, slot: usize) -> bool {
        let pointers = self.spread(slot, FxHashSet::from_iter([slot]));
        let mut raw_pointers = FxHashSet::default();
        for call in self.instructions.iter().filter(|call| call.callee().is_some_and(|it| self.gives_raw(it))) {
            if self.sources_of(call).iter().any(|source| pointers.contains(source)) {
                raw_pointers.extend(self.product_of(call).or(self.address_from(call)));
            }
        }
        let raw_pointers = if self.scope.has_cast { pointers } else { self.spread(slot, raw_pointers) };
        for (instruction, point) in self.instructions.iter().zip(self.points) {
            let is_address = self.scope.may_give_address && !is_copy(instruction);
            let mut used = instruction.locals().map(|local| self.slots.owner(local));
            if point.is_some_and(|point| self.scope.is_over_at(point))
                && used.any(|value| raw_pointers.contains(&value) && (value != slot || is_address))
            {
                return true;
            }
        }
        false
    }

    /// Adds all that is computed from these pointers into `slot`.
    fn spread(&self, slot: usize, mut pointers: FxHashSet<usize>) -> FxHashSet<usize> {
        loop {
            let known = pointers.len();
            for (instruction, point) in self.instructions.iter().zip(self.points) {
                let mut sources = self.sources_of(instruction);
                if is_copy(instruction) {
                    sources.retain(|&source| source != slot && self.slots.of(source).is_some());
                }
                let holds_result = !self.scope.may_give_address && point.is_some_and(|it| self.scope.is_over_at(it));
                if holds_result || instruction.callee().is_some_and(gives_leaked_buffer) {
                    sources.retain(|&source| source != slot);
                }
                if sources.iter().any(|source| pointers.contains(source)) {
                    pointers.extend(self.product_of(instruction));
                }
            }
            if pointers.len() == known {
                return pointers;
            }
        }
    }

    /// The result of a call of one of the bundle's functions that return a raw pointer, even as a number.
    fn address_from(&self, call: &Instruction<'a>) -> Option<usize> {
        call.result.filter(|_| call.callee().is_some_and(|it| self.raw_names.contains(last_segment(&path(it.name())))))
    }

    fn gives_raw(&self, function: Symbol<'_>) -> bool {
        let is_own = function.user_place().is_some();
        let path = path(function.name());
        path.rsplit("::").take(2).any(|name| makes_raw_pointer(name) || is_own && self.raw_names.contains(name))
    }

    /// The values and slots from which the instruction's product may take a pointer.
    fn sources_of(&self, instruction: &Instruction<'a>) -> Vec<usize> {
        let mut sources: Vec<usize> = instruction.locals().filter(|&it| Some(it) != target_of(instruction)).collect();
        // What a function of std returns points into its receiver, and not into an index or a range.
        if instruction.callee().is_some_and(|callee| callee.user_place().is_none()) {
            sources.truncate(1);
        }
        sources.into_iter().map(|source| self.slots.owner(source)).collect()
    }

    /// The value or the slot that the instruction fills, if that can hold a pointer.
    fn product_of(&self, instruction: &Instruction<'a>) -> Option<usize> {
        if let Some(target) = target_of(instruction) {
            return Some(self.slots.owner(target));
        }
        let result_type = match instruction.opcode() {
            "load" => *instruction.operands().first()?,
            "call" | "invoke" => &instruction.tokens[..instruction.callee_position()?],
            "icmp" => return None,
            _ => return instruction.result.map(|result| self.slots.owner(result)),
        };
        instruction.result.filter(|_| result_type.contains(&Token::Word("ptr")))
    }
}

/// The pointer that the instruction writes through.
fn target_of(instruction: &Instruction<'_>) -> Option<usize> {
    if instruction.callee().is_some_and(|callee| callee.mangled().starts_with("llvm.memset.")) {
        return instruction.locals().next();
    }
    instruction.destination().or(instruction.return_slot())
}

/// Whether the instruction takes what its operand points to, and not the address.
fn is_copy(instruction: &Instruction<'_>) -> bool {
    let is_memcpy = instruction.is_call() && instruction.destination().is_some();
    instruction.opcode() == "load" || is_memcpy || instruction.callee().is_some_and(reads_through_pointer)
}
