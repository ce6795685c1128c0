//! A data flow analysis of one function: which values end only in a message on stderr?
//!
//! A value *escapes* if it is returned, branched on, stored outside the function's own stack slots, passed to an
//! unknown function, or flows into a value that escapes. A stack slot and the pointers into it count as one value.

use crate::compiler::llvm::{Instruction, Symbol, mentions};
use crate::compiler::std_symbols::{self, Role};
use rustc_hash::{FxHashMap, FxHashSet};

/// Whether the program can read the message of a panic, which otherwise goes only to stderr.
#[derive(Clone, Copy, PartialEq)]
pub enum PanicMessages {
    Unread,
    Read,
}

/// The stack slots of a function, and the pointers into them.
pub struct Slots(FxHashMap<usize, usize>);

impl Slots {
    pub fn new(instructions: &[&Instruction<'_>]) -> Self {
        let allocas = instructions.iter().filter(|instruction| instruction.opcode() == "alloca");
        let mut slots: FxHashMap<_, _> = allocas.filter_map(|alloca| alloca.result).map(|slot| (slot, slot)).collect();
        let bases: FxHashMap<_, _> =
            instructions.iter().filter_map(|offset| Some((offset.result?, offset.base()?))).collect();
        for &pointer in bases.keys() {
            let chain = std::iter::successors(Some(pointer), |derived| bases.get(derived).copied());
            if let Some(slot) = chain.take(bases.len() + 1).find_map(|base| slots.get(&base).copied()) {
                slots.insert(pointer, slot);
            }
        }
        Self(slots)
    }

    /// The slot that `pointer` points into.
    pub fn of(&self, pointer: usize) -> Option<usize> {
        self.0.get(&pointer).copied()
    }

    /// The slot that `local` points into, or else `local` itself.
    pub fn owner(&self, local: usize) -> usize {
        self.of(local).unwrap_or(local)
    }
}

pub struct Flow {
    slots: Slots,
    panics: PanicMessages,
    escaping: FxHashSet<usize>,
}

/// Where an instruction puts its operands.
enum Target {
    Value(usize),
    Message,
    Unknown,
}

impl Flow {
    pub fn new(instructions: &[&Instruction<'_>], panics: PanicMessages) -> Self {
        let mut flow = Self { slots: Slots::new(instructions), panics, escaping: FxHashSet::default() };
        let mut sources: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
        let mut pending = Vec::new();
        for instruction in instructions {
            let operands = instruction.locals().map(|local| flow.slots.owner(local));
            match flow.target(instruction) {
                Target::Value(value) => sources.entry(value).or_default().extend(operands),
                Target::Message => {}
                Target::Unknown => pending.extend(operands),
            }
        }
        while let Some(value) = pending.pop() {
            if flow.escaping.insert(value) {
                pending.extend(sources.remove(&value).unwrap_or_default());
            }
        }
        flow
    }

    /// Whether everything that the instruction takes or makes ends only in messages.
    pub fn feeds_only_messages(&self, instruction: &Instruction<'_>) -> bool {
        match self.target(instruction) {
            Target::Value(value) => !self.escaping.contains(&value),
            Target::Message => true,
            Target::Unknown => false,
        }
    }

    /// The symbols that the instruction uses for more than a message.
    pub fn escaping_symbols<'a>(&self, instruction: &Instruction<'a>) -> Vec<Symbol<'a>> {
        if self.feeds_only_messages(instruction) { Vec::new() } else { mentions(&instruction.tokens).collect() }
    }

    fn target(&self, instruction: &Instruction<'_>) -> Target {
        let slot = |pointer| self.slots.of(pointer).map_or(Target::Unknown, Target::Value);
        let result = instruction.result.map(|result| Target::Value(self.slots.owner(result)));
        if let Some(pointer) = instruction.destination() {
            return slot(pointer);
        }
        if instruction.is_pure() {
            return result.unwrap_or(Target::Unknown);
        }
        match instruction.callee().map_or(Role::Other, std_symbols::role) {
            Role::Stderr => Target::Message,
            Role::Panic | Role::PanicWithDisplay | Role::Failure if self.panics == PanicMessages::Unread => {
                Target::Message
            }
            Role::FormatArgument | Role::FormatTemplate | Role::Query => {
                instruction.return_slot().map(slot).or(result).unwrap_or(Target::Message)
            }
            _ => Target::Unknown,
        }
    }
}
