//! Merges the paths of a function that end in the same instructions.
//!
//! After a `?` in a block's last expression, edition 2021 has its own copy of the code that drops the variables, and
//! edition 2024 shares one copy with the other `?`s.

use super::graph::{Graph, jump};
use crate::compiler::llvm::{Instruction, Token};
use rustc_hash::FxHashMap;

/// How often each value is used.
type Uses = FxHashMap<usize, usize>;

/// Keeps one of any two blocks that do the same and go on to the same blocks. Every path runs what it ran before.
pub fn share(graph: &mut Graph<'_>) {
    graph.merge_blocks();
    let uses = count_uses(graph.instructions());
    cut_blocks(graph, &uses);
    loop {
        let mut first_with_code: FxHashMap<Vec<Token<'_>>, usize> = FxHashMap::default();
        let mut has_merged = false;
        for label in graph.reachable() {
            let first = *first_with_code.entry(code(graph.block(label), &uses)).or_insert(label);
            if first != label {
                graph.blocks.insert(label, vec![jump(first)]);
                has_merged = true;
            }
        }
        if !has_merged {
            return;
        }
        let size = graph.size();
        graph.skip_jumps();
        if graph.size() == size {
            return;
        }
    }
}

fn count_uses<'i, 'a: 'i>(instructions: impl Iterator<Item = &'i Instruction<'a>>) -> Uses {
    let mut uses = Uses::default();
    for local in instructions.flat_map(Instruction::locals) {
        *uses.entry(local).or_default() += 1;
    }
    uses
}

/// Cuts each block into the smallest pieces that keep a value which only this block uses together with its uses.
fn cut_blocks(graph: &mut Graph<'_>, uses: &Uses) {
    for mut label in graph.reachable() {
        let block = graph.blocks.remove(&label).unwrap_or_default();
        let uses_here = count_uses(block.iter());
        let mut last_uses = FxHashMap::default();
        for (position, instruction) in block.iter().enumerate() {
            last_uses.extend(instruction.locals().map(|local| (local, position)));
        }
        let length = block.len();
        let mut piece = Vec::new();
        let mut piece_end = 0;
        for (position, instruction) in block.into_iter().enumerate() {
            if let Some(result) = instruction.result
                && uses_here.get(&result) == uses.get(&result)
            {
                piece_end = piece_end.max(last_uses.get(&result).copied().unwrap_or(position));
            }
            piece.push(instruction);
            if position >= piece_end && position + 1 < length {
                let next = graph.new_number();
                piece.push(jump(next));
                graph.blocks.insert(label, std::mem::take(&mut piece));
                label = next;
            }
        }
        graph.blocks.insert(label, piece);
    }
    graph.skip_jumps();
}

/// The block's tokens, with the values that no other block uses numbered by their position.
///
/// Any other value keeps its number, so a block that defines one is equal to no other.
fn code<'a>(block: &[Instruction<'a>], uses: &Uses) -> Vec<Token<'a>> {
    let uses_here = count_uses(block.iter());
    let mut private = FxHashMap::default();
    let mut tokens = Vec::new();
    for (position, instruction) in block.iter().enumerate() {
        match instruction.result {
            Some(result) if uses_here.get(&result) == uses.get(&result) => _ = private.insert(result, position),
            Some(result) => tokens.push(Token::Local(result)),
            None => {}
        }
        for &token in &instruction.tokens {
            match token {
                Token::Local(local) if private.contains_key(&local) => {
                    tokens.extend([Token::Word("private"), Token::Local(private[&local])]);
                }
                _ => tokens.push(token),
            }
        }
        tokens.push(Token::End);
    }
    tokens
}
