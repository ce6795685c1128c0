//! Removes the branches that no run takes, which lead to the destructor of a value that is gone.
//!
//! The compiler guards such a destructor by a drop flag, and that of an enum's field also by the variant. After
//! `if let Some(x) = make()`, the flag is off if the variant is `Some`, so the two are followed together.

use super::destructors::is_destructor;
use super::graph::{Graph, jump, take_landing_pad};
use crate::compiler::llvm::{Instruction, Token};
use crate::prove::flow::Slots;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet};

/// Turns each branch that always goes the same way into a jump.
pub fn resolve(graph: &mut Graph<'_>) {
    graph.merge_blocks();
    copy_unwind_paths(graph);
    let facts = Facts::new(graph);
    // Each search covers every run, so an edge that any one of them does not take is never taken.
    let mut taken = facts.edges_taken(graph, None);
    for slot in facts.enums() {
        let also_taken = facts.edges_taken(graph, Some(slot));
        taken.retain(|edge| also_taken.contains(edge));
    }
    for (label, block) in &mut graph.blocks {
        let Some(branch) = block.last_mut().filter(|_| facts.tests.contains_key(label)) else { continue };
        let targets: BTreeSet<usize> = branch.labels().filter(|&to| taken.contains(&(*label, to))).collect();
        if let [only] = Vec::from_iter(targets)[..] {
            *branch = jump(only);
        }
    }
}

/// Gives each call its own copy of all the blocks that run if it panics, since each call knows the flags differently.
fn copy_unwind_paths(graph: &mut Graph<'_>) {
    for label in graph.normal_blocks() {
        let mut block = graph.block(label).to_vec();
        for call in &mut block {
            if let Some(pad) = take_landing_pad(call) {
                call.tokens.extend([Token::Word("unwind"), Token::Label(copy_from(graph, pad))]);
            }
        }
        graph.blocks.insert(label, block);
    }
    graph.skip_jumps();
}

/// Copies the blocks from `start` on, and returns the copy of `start`.
fn copy_from(graph: &mut Graph<'_>, start: usize) -> usize {
    let labels = graph.reachable_from(start);
    let results: Vec<usize> = labels.iter().flat_map(|&label| graph.block(label)).filter_map(|it| it.result).collect();
    let numbers: FxHashMap<usize, usize> =
        labels.iter().chain(&results).map(|&old| (old, graph.new_number())).collect();
    for label in labels {
        let mut block = graph.block(label).to_vec();
        for instruction in &mut block {
            instruction.result = instruction.result.map(|result| numbers[&result]);
            for token in &mut instruction.tokens {
                if let Token::Local(number) | Token::Label(number) = token {
                    *number = numbers.get(number).copied().unwrap_or(*number);
                }
            }
        }
        graph.blocks.insert(numbers[&label], block);
    }
    numbers[&start]
}

/// A number that is computed from the contents of one stack slot alone.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Tag<'a> {
    slot: usize,
    /// The instructions that compute it, each written out in place of its result.
    formula: Vec<Token<'a>>,
}

/// The branch that ends a block, if it looks at a tag.
struct Test<'a> {
    tag: Tag<'a>,
    cases: Vec<(&'a str, usize)>,
    otherwise: Option<usize>,
}

/// What the last test of an enum showed.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Variant<'a> {
    Unknown,
    Is(Tag<'a>, &'a str),
    IsNoneOf(Tag<'a>, Vec<&'a str>),
}

/// The value of each flag that is known.
type Flags<'a> = BTreeMap<usize, &'a str>;

struct Facts<'a> {
    slots: Slots,
    /// The slots of one byte that are only loaded and set to a literal.
    flags: FxHashSet<usize>,
    tests: FxHashMap<usize, Test<'a>>,
}

impl<'a> Facts<'a> {
    fn new(graph: &Graph<'a>) -> Self {
        let slots = Slots::new(&graph.instructions().collect::<Vec<_>>());
        let mut flags: FxHashSet<usize> = graph.instructions().filter_map(flag_store).map(|(flag, _)| flag).collect();
        flags.retain(|&flag| slots.of(flag) == Some(flag));
        let mut escaped = FxHashSet::default();
        for instruction in graph.instructions() {
            let is_byte_load = matches!(instruction.tokens[..], [Token::Word("load"), Token::Word("i8"), ..]);
            for local in instruction.locals() {
                if !is_byte_load && flag_store(instruction).is_none() {
                    flags.remove(&local);
                }
                if !keeps_to_itself(instruction, local) {
                    escaped.extend(slots.of(local));
                }
            }
        }
        let mut facts = Self { slots, flags, tests: FxHashMap::default() };
        for (&label, block) in &graph.blocks {
            if let Some(test) = facts.test_of(block).filter(|test| !escaped.contains(&test.tag.slot)) {
                facts.tests.insert(label, test);
            }
        }
        facts
    }

    /// The slots other than flags that are tested more than once.
    fn enums(&self) -> BTreeSet<usize> {
        let mut seen = FxHashSet::default();
        let tested = self.tests.values().map(|test| test.tag.slot);
        tested.filter(|slot| !self.flags.contains(slot) && !seen.insert(*slot)).collect()
    }

    fn test_of(&self, block: &[Instruction<'a>]) -> Option<Test<'a>> {
        let (branch, body) = block.split_last()?;
        let tested = branch.locals().next()?;
        let labels: Vec<usize> = branch.labels().collect();
        if branch.opcode() == "switch" {
            let mut cases = Vec::new();
            for case in branch.tokens.windows(4) {
                if let [Token::Word(value), Token::Word(","), Token::Word("label"), Token::Label(to)] = *case {
                    cases.push((value, to));
                }
            }
            return Some(Test { tag: self.tag_of(tested, body)?, cases, otherwise: labels.first().copied() });
        }
        let ("br", &[if_true, if_false]) = (branch.opcode(), &labels[..]) else { return None };
        let condition = body.iter().find(|instruction| instruction.result == Some(tested))?;
        let tag = self.tag_of(condition.locals().next()?, body)?;
        match condition.tokens[..] {
            // The compiler truncates only a number that is 0 or 1.
            [Token::Word("trunc"), ..] => {
                Some(Test { tag, cases: vec![("1", if_true), ("0", if_false)], otherwise: None })
            }
            [Token::Word("icmp"), Token::Word("eq"), .., Token::Word(value)] => {
                Some(Test { tag, cases: vec![(value, if_true)], otherwise: Some(if_false) })
            }
            _ => None,
        }
    }

    /// The tag that `value` is, if `body` computes it from a slot that it does not write afterwards.
    fn tag_of(&self, value: usize, body: &[Instruction<'a>]) -> Option<Tag<'a>> {
        if self.slots.of(value) == Some(value) {
            return Some(Tag { slot: value, formula: Vec::new() });
        }
        let position = body.iter().position(|instruction| instruction.result == Some(value))?;
        let definition = &body[position];
        let (mut slot, mut formula) = (None, Vec::new());
        for &token in &definition.tokens {
            let Token::Local(operand) = token else {
                formula.push(token);
                continue;
            };
            let inner = self.tag_of(operand, body)?;
            let is_pointer = self.slots.of(operand).is_some();
            if *slot.get_or_insert(inner.slot) != inner.slot || definition.opcode() == "load" && !is_pointer {
                return None;
            }
            formula.extend(inner.formula);
            formula.push(Token::End);
        }
        let slot = slot?;
        let is_stale = body[position..].iter().any(|later| self.written_by(later) == Some(slot));
        (definition.is_pure() && !is_stale).then_some(Tag { slot, formula })
    }

    /// The slot that the instruction writes, among those whose address stays in the function.
    fn written_by(&self, instruction: &Instruction<'a>) -> Option<usize> {
        let dropped = instruction.locals().next().filter(|_| is_destructor(instruction));
        self.slots.of(instruction.destination().or(instruction.return_slot()).or(dropped)?)
    }

    /// The edges that a run can take, found by following the flags apart for each variant of the enum in `followed`.
    fn edges_taken(&self, graph: &Graph<'a>, followed: Option<usize>) -> FxHashSet<(usize, usize)> {
        let mut edges = FxHashSet::default();
        let mut known: FxHashMap<(usize, Variant<'a>), Flags<'a>> = FxHashMap::default();
        let mut pending = vec![(graph.entry, Variant::Unknown, Flags::new())];
        while let Some((label, mut variant, mut flags)) = pending.pop() {
            if let Some(earlier) = known.get(&(label, variant.clone())) {
                flags.retain(|flag, value| earlier.get(flag) == Some(value));
                if flags == *earlier {
                    continue;
                }
            }
            known.insert((label, variant.clone()), flags.clone());
            for instruction in graph.block(label) {
                flags.extend(flag_store(instruction).filter(|(flag, _)| self.flags.contains(flag)));
                if variant != Variant::Unknown && self.written_by(instruction) == followed {
                    variant = Variant::Unknown;
                }
                let targets = match self.tests.get(&label) {
                    Some(test) if matches!(instruction.opcode(), "br" | "switch") => {
                        test.targets(&variant, &flags, followed)
                    }
                    _ => instruction.labels().map(|to| (to, variant.clone())).collect(),
                };
                for (to, variant) in targets {
                    edges.insert((label, to));
                    pending.push((to, variant, flags.clone()));
                }
            }
        }
        edges
    }
}

impl<'a> Test<'a> {
    /// The blocks that the test can go to, each with what is then known of the enum in `followed`.
    fn targets(&self, variant: &Variant<'a>, flags: &Flags<'a>, followed: Option<usize>) -> Vec<(usize, Variant<'a>)> {
        let is_plain_load = self.tag.formula.first() == Some(&Token::Word("load"));
        let (value, excluded) = match variant {
            Variant::Is(tag, value) if *tag == self.tag => (Some(*value), &[][..]),
            Variant::IsNoneOf(tag, values) if *tag == self.tag => (None, &values[..]),
            _ => (flags.get(&self.tag.slot).copied().filter(|_| is_plain_load), &[][..]),
        };
        if let Some(value) = value {
            let case = self.cases.iter().find(|case| case.0 == value).map(|case| case.1);
            if let Some(to) = case.or(self.otherwise) {
                return vec![(to, variant.clone())];
            }
        }
        let learn = |fact: Variant<'a>| if followed == Some(self.tag.slot) { fact } else { variant.clone() };
        let mut targets = Vec::new();
        for &(value, to) in self.cases.iter().filter(|case| !excluded.contains(&case.0)) {
            targets.push((to, learn(Variant::Is(self.tag.clone(), value))));
        }
        let values = self.cases.iter().map(|case| case.0).collect();
        let rest = learn(Variant::IsNoneOf(self.tag.clone(), values));
        targets.extend(self.otherwise.map(|to| (to, rest)));
        targets
    }
}

/// The slot and the value of `store i8 0, ptr %slot` or `store i8 1, ptr %slot`.
fn flag_store<'a>(instruction: &Instruction<'a>) -> Option<(usize, &'a str)> {
    match instruction.tokens[..] {
        [Token::Word("store"), Token::Word("i8"), Token::Word(value @ ("0" | "1")), ..] => {
            Some((instruction.destination()?, value))
        }
        _ => None,
    }
}

/// Whether the instruction uses `pointer` without leaving a copy of it through which other code could write.
fn keeps_to_itself(instruction: &Instruction<'_>, pointer: usize) -> bool {
    let is_copy = instruction.is_call() && instruction.destination().is_some();
    let is_only_use = instruction.locals().filter(|&local| local == pointer).count() == 1;
    let is_target = is_only_use && instruction.destination().or(instruction.return_slot()) == Some(pointer);
    matches!(instruction.opcode(), "load" | "getelementptr") || is_copy || is_target || is_destructor(instruction)
}
