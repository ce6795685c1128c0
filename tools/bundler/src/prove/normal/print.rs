//! Writes a graph as tokens, in an order and with a numbering that depend only on its structure.

use super::graph::Graph;
use super::guards::{HELD, RELEASED};
use crate::compiler::llvm::{Instruction, Token};
use rustc_hash::FxHashMap;

/// Prints blocks in depth-first order, and then the stack slots in order of first use.
///
/// Branches name their targets, so the order of blocks means nothing; nor does the order in which slots are reserved.
/// The marks of guards are sets, so they are sorted.
pub fn tokens(mut graph: Graph<'_>) -> Vec<Token<'_>> {
    let mut printer = Printer::default();
    let mut slots = Vec::new();
    printer.print(&graph.header);
    for label in graph.reachable() {
        let mut block = graph.blocks.remove(&label).unwrap_or_default();
        slots.extend(block.extract_if(.., |instruction| matches!(instruction.opcode(), "alloca" | RELEASED)));
        printer.print(&Instruction::new(vec![Token::Label(label)]));
        for run in block.chunk_by_mut(|first, second| [first.opcode(), second.opcode()] == [HELD; 2]) {
            run.sort_by_key(|mark| printer.number_if_seen(mark.locals().next()));
            for instruction in run {
                printer.print(instruction);
            }
        }
    }
    slots.sort_by_key(|slot| (slot.opcode(), printer.number_if_seen(slot.result.or(slot.locals().next()))));
    for slot in &slots {
        printer.print(slot);
    }
    printer.tokens
}

#[derive(Default)]
struct Printer<'a> {
    numbers: FxHashMap<usize, usize>,
    tokens: Vec<Token<'a>>,
}

impl<'a> Printer<'a> {
    fn print(&mut self, instruction: &Instruction<'a>) {
        let result = instruction.result.into_iter().flat_map(|result| [Token::Local(result), Token::Word("=")]);
        for token in result.chain(instruction.tokens.iter().copied()) {
            let renumbered = match token {
                Token::Local(local) => Token::Local(self.number(local)),
                Token::Label(label) => Token::Label(self.number(label)),
                other => other,
            };
            self.tokens.push(renumbered);
        }
        self.tokens.push(Token::End);
    }

    fn number(&mut self, old: usize) -> usize {
        let next = self.numbers.len();
        *self.numbers.entry(old).or_insert(next)
    }

    fn number_if_seen(&self, old: Option<usize>) -> Option<usize> {
        self.numbers.get(&old?).copied()
    }
}
