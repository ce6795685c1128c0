//! A function as a graph of blocks, and the steps that only reshape the graph.

use crate::compiler::llvm::{Instruction, Token};
use rustc_hash::{FxHashMap, FxHashSet};

/// A function whose blocks can be renamed and reordered freely.
///
/// An `invoke` becomes a `call` that ends in `unwind LABEL`, followed by a jump. A `phi` becomes a load from a new
/// stack slot, which each predecessor stores to. Both are only other spellings of the same thing.
pub struct Graph<'a> {
    pub header: Instruction<'a>,
    pub entry: usize,
    pub blocks: FxHashMap<usize, Vec<Instruction<'a>>>,
    unused_number: usize,
}

impl<'a> Graph<'a> {
    pub fn new(body: &[Token<'a>]) -> Self {
        let mut lines = Instruction::split(body).into_iter().map(Instruction::without_funclets);
        let mut header = lines.next().unwrap_or_else(|| Instruction::new(Vec::new()));
        // Every Rust function that has a landing pad names the same personality function.
        if let Some(position) = header.tokens.iter().position(|token| *token == Token::Word("personality")) {
            header.tokens.truncate(position);
        }
        let entry = body.len();
        let mut graph = Self { header, entry, blocks: FxHashMap::default(), unused_number: entry + 1 };
        let mut current = entry;
        for mut instruction in lines {
            let block = graph.blocks.entry(current).or_default();
            match instruction.tokens[..] {
                [Token::Label(label)] => {
                    if current == entry {
                        block.push(jump(label));
                    }
                    current = label;
                }
                [Token::Word("invoke"), ref call @ .., _, _, Token::Label(next), _, _, Token::Label(pad)] => {
                    instruction.tokens = [&[Token::Word("call")], call].concat();
                    instruction.tokens.extend([Token::Word("unwind"), Token::Label(pad)]);
                    block.extend([instruction, jump(next)]);
                }
                _ => block.push(instruction),
            }
        }
        graph.replace_phis();
        graph.remove_unreachable_blocks();
        graph
    }

    fn replace_phis(&mut self) {
        let phis: Vec<_> = self.reachable().into_iter().flat_map(|label| self.phis_of(label)).collect();
        let mut stores = Vec::new();
        for phi in phis {
            let slot = self.new_number();
            for operand in phi.operands() {
                if let [value @ .., Token::Word(","), Token::Local(predecessor), Token::Word("]")] = operand {
                    let tokens = [&[Token::Word("phi.store"), Token::Local(slot)], value].concat();
                    stores.push((*predecessor, Instruction::new(tokens)));
                }
            }
            for instruction in self.instructions_mut().filter(|instruction| instruction.result == phi.result) {
                instruction.tokens = vec![Token::Word("phi.load"), Token::Local(slot)];
            }
        }
        for (predecessor, store) in stores {
            if let Some(block) = self.blocks.get_mut(&predecessor) {
                block.insert(block.len() - 1, store);
            }
        }
    }

    fn phis_of(&self, label: usize) -> Vec<Instruction<'a>> {
        self.block(label).iter().filter(|instruction| instruction.opcode() == "phi").cloned().collect()
    }

    /// Goes straight to the end of each chain of jumps, and turns a branch with only one target into a jump.
    ///
    /// The same instructions run in the same order, because a jump does nothing and a condition is only read.
    pub fn skip_jumps(&mut self) {
        let jumps: FxHashMap<_, _> =
            self.blocks.iter().filter_map(|(&label, block)| Some((label, jump_target(block.first()?)?))).collect();
        let end_of = |label: usize| {
            let chain = std::iter::successors(Some(label), |from| jumps.get(from).copied());
            // An empty endless loop has no end, and stays as it is.
            chain.take(jumps.len() + 1).find(|to| !jumps.contains_key(to)).unwrap_or(label)
        };
        self.entry = end_of(self.entry);
        for instruction in self.instructions_mut() {
            for token in &mut instruction.tokens {
                if let Token::Label(label) = token {
                    *label = end_of(*label);
                }
            }
            let first = instruction.labels().next();
            if let ("br" | "switch", Some(target)) = (instruction.opcode(), first)
                && instruction.labels().all(|label| label == target)
            {
                *instruction = jump(target);
            }
        }
        self.remove_unreachable_blocks();
    }

    /// Appends each block to its only predecessor, if that jumps to it. The same instructions run in the same order.
    pub fn merge_blocks(&mut self) {
        let mut entrances = FxHashMap::from_iter([(self.entry, 1)]);
        for label in self.instructions().flat_map(Instruction::labels) {
            *entrances.entry(label).or_insert(0) += 1;
        }
        for label in self.reachable() {
            let Some(mut block) = self.blocks.remove(&label) else { continue };
            while let Some(next) = block.last().and_then(jump_target).filter(|next| entrances[next] == 1)
                && let Some(tail) = self.blocks.remove(&next)
            {
                block.pop();
                block.extend(tail);
            }
            self.blocks.insert(label, block);
        }
    }

    /// The blocks that can run, in depth-first order.
    pub fn reachable(&self) -> Vec<usize> {
        self.reachable_from(self.entry)
    }

    pub fn reachable_from(&self, start: usize) -> Vec<usize> {
        let mut order = Vec::new();
        let mut seen = FxHashSet::default();
        let mut pending = vec![start];
        while let Some(label) = pending.pop() {
            if seen.insert(label) {
                order.push(label);
                pending.extend(self.block(label).iter().flat_map(Instruction::labels));
            }
        }
        order
    }

    /// The blocks that can run without a panic.
    pub fn normal_blocks(&self) -> FxHashSet<usize> {
        let mut blocks = FxHashSet::default();
        let mut pending = vec![self.entry];
        while let Some(label) = pending.pop() {
            if blocks.insert(label) {
                for instruction in self.block(label) {
                    if !matches!(instruction.tokens[..], [.., Token::Word("unwind"), _]) {
                        pending.extend(instruction.labels());
                    }
                }
            }
        }
        blocks
    }

    fn remove_unreachable_blocks(&mut self) {
        let reachable: FxHashSet<_> = self.reachable().into_iter().collect();
        self.blocks.retain(|label, _| reachable.contains(label));
    }

    pub fn block(&self, label: usize) -> &[Instruction<'a>] {
        self.blocks.get(&label).map_or(&[], Vec::as_slice)
    }

    pub fn instructions(&self) -> impl Iterator<Item = &Instruction<'a>> {
        self.blocks.values().flatten()
    }

    pub fn instructions_mut(&mut self) -> impl Iterator<Item = &mut Instruction<'a>> {
        self.blocks.values_mut().flatten()
    }

    /// The number of tokens.
    pub fn size(&self) -> usize {
        self.instructions().map(|instruction| instruction.tokens.len()).sum()
    }

    /// A number that no value or block has yet.
    pub fn new_number(&mut self) -> usize {
        self.unused_number += 1;
        self.unused_number
    }
}

pub fn jump<'a>(target: usize) -> Instruction<'a> {
    Instruction::new(vec![Token::Word("br"), Token::Word("label"), Token::Label(target)])
}

pub fn jump_target(instruction: &Instruction<'_>) -> Option<usize> {
    match instruction.tokens[..] {
        [Token::Word("br"), Token::Word("label"), Token::Label(target)] => Some(target),
        _ => None,
    }
}

/// Removes the block where a call goes on if it panics, and returns it.
pub fn take_landing_pad(call: &mut Instruction<'_>) -> Option<usize> {
    let [.., Token::Word("unwind"), Token::Label(pad)] = call.tokens[..] else { return None };
    call.tokens.truncate(call.tokens.len() - 2);
    Some(pad)
}
