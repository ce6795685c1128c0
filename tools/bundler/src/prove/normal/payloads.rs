//! Writes the ways to start a panic with the same payload as one, so that a program which reads it sees no change.

use super::graph::{Graph, take_landing_pad};
use crate::compiler::llvm::{Instruction, Symbol, Token, mentions};
use crate::compiler::std_symbols::{self, Function};

/// Calls `begin_panic` in place of `panic_any`, which does nothing but pass its argument on to it.
pub fn skip_panic_any(graph: &mut Graph<'_>) {
    for call in graph.instructions_mut() {
        let Some(wrapper) = call.callee().filter(|&callee| Function::PanicAny.is(callee)) else { continue };
        let body = wrapper.tokens().unwrap_or_default();
        let Some(start) = mentions(&body).find(|&symbol| Function::BeginPanic.is(symbol)) else {
            continue;
        };
        for token in call.tokens.iter_mut().filter(|token| **token == Token::Global(wrapper)) {
            *token = Token::Global(start);
        }
    }
}

/// Writes each panic whose payload is a literal `&'static str` as `panic.text LITERAL`.
///
/// The literal stays a symbol, so its text is compared like that of any other constant.
pub fn unify_literals(graph: &mut Graph<'_>) {
    // Making a message of one literal never panics.
    for call in graph.instructions_mut().filter(|call| template_text(call).is_some()) {
        take_landing_pad(call);
    }
    graph.skip_jumps();
    graph.merge_blocks();
    for block in graph.blocks.values_mut() {
        // A call that starts a panic never returns, so only `unreachable` or a jump to it follows.
        let Some(position) = block.len().checked_sub(2) else { continue };
        let Some(panic) = LiteralPanic::ending(&block[..=position]) else { continue };
        let mut tokens = vec![Token::Word("panic.text"), Token::Global(panic.text)];
        if let Some(pad) = take_landing_pad(&mut block[position]) {
            tokens.extend([Token::Word("unwind"), Token::Label(pad)]);
        }
        block.truncate(panic.start);
        block.extend([Instruction::new(tokens), Instruction::new(vec![Token::Word("unreachable")])]);
    }
}

/// A run of instructions that does nothing but panic with a literal.
struct LiteralPanic<'a> {
    start: usize,
    text: Symbol<'a>,
}

impl<'a> LiteralPanic<'a> {
    fn ending(instructions: &[Instruction<'a>]) -> Option<Self> {
        let (call, before) = instructions.split_last()?;
        let callee = call.callee()?;
        if std_symbols::panics_with_static_text(callee) {
            return Some(Self { start: before.len(), text: literal(&call.arguments())? });
        }
        if !Function::PanicFmt.is(callee) {
            return None;
        }
        // A message without placeholders becomes a `&'static str` payload, and not a `String`.
        let start = before.iter().rposition(|instruction| instruction.opcode() != "extractvalue")?;
        let (template, parts) = (&before[start], &before[start + 1..]);
        let message = template.return_slot().or(template.result)?;
        let is_message = |local: usize| {
            local == message || parts.iter().any(|part| part.result == Some(local) && part.locals().eq([message]))
        };
        let arguments = call.arguments();
        let (_location, operands) = arguments.split_last()?;
        if !operands.iter().all(|operand| matches!(operand.last(), Some(&Token::Local(local)) if is_message(local))) {
            return None;
        }
        Some(Self { start, text: template_text(template)? })
    }
}

/// The text of the `fmt::Arguments` that a call makes, if they are one literal and nothing else.
fn template_text<'a>(call: &Instruction<'a>) -> Option<Symbol<'a>> {
    let callee = call.callee()?;
    if Function::ArgumentsFromStr.is(callee) {
        return literal(&call.arguments());
    }
    if !Function::ArgumentsFromPieces.is(callee) {
        return None;
    }
    // Older compilers pass a constant array of the literals between the placeholders.
    let array = mentions(&call.tokens).nth(1).filter(|array| array.is_anonymous() && array.is_constant())?;
    let pieces: Vec<_> = mentions(&array.tokens().ok()?).collect();
    let [text] = pieces[..] else { return None };
    text.bytes().map(|_| text)
}

/// The literal that the first two arguments, a pointer and a length, cover exactly.
fn literal<'a>(arguments: &[&[Token<'a>]]) -> Option<Symbol<'a>> {
    let [[.., Token::Global(text)], [.., length], ..] = arguments else { return None };
    (length.length()? == text.bytes()?.len()).then_some(*text)
}
