//! Erases the literal text of messages that go only to stderr or into a panic.
//!
//! Such text cannot change stdout or the exit status. The values that a message shows are another matter, since their
//! `Display` and `Debug` impls can do anything. So each leaves an instruction `format FUNCTION VALUE` behind.

use super::Form;
use super::graph::{Graph, take_landing_pad};
use crate::compiler::llvm::{Instruction, Symbol, Token, mentions};
use crate::compiler::std_symbols::{self, Role};
use crate::prove::flow::{Flow, PanicMessages, Slots};
use rustc_hash::FxHashSet;

pub fn erase(graph: &mut Graph<'_>, form: Form, panics: PanicMessages) {
    let instructions: Vec<_> = graph.instructions().collect();
    let flow = Flow::new(&instructions, panics);
    let eraser = Eraser { form, templates: Templates::new(&instructions, &flow) };
    for block in graph.blocks.values_mut() {
        for mut instruction in std::mem::take(block) {
            let Some(callee) = instruction.callee() else {
                block.push(instruction);
                continue;
            };
            match std_symbols::role(callee) {
                Role::Expect if panics == PanicMessages::Unread => {
                    erase_text_argument(&mut instruction);
                    block.push(instruction);
                }
                role if flow.feeds_only_messages(&instruction) => {
                    block.extend(eraser.rewrite(instruction, callee, role))
                }
                _ => block.push(instruction),
            }
        }
    }
}

struct Eraser {
    form: Form,
    templates: Templates,
}

impl Eraser {
    /// The instructions that stand for a call which only feeds a message. Putting a message together never panics.
    fn rewrite<'a>(&self, mut call: Instruction<'a>, callee: Symbol<'a>, role: Role) -> Vec<Instruction<'a>> {
        match role {
            Role::FormatTemplate => Vec::new(),
            Role::FormatArgument => {
                let value = call.arguments().last().copied();
                value.and_then(|value| format(callee, value)).into_iter().collect()
            }
            Role::PanicWithDisplay => {
                let shown = call.arguments().first().and_then(|value| format(callee, value));
                shown.into_iter().chain([self.panic(call, callee, Vec::new())]).collect()
            }
            Role::Panic => {
                let operands = self.unexplained_operands(&call);
                vec![self.panic(call, callee, operands)]
            }
            Role::Failure => {
                erase_text_argument(&mut call);
                vec![call]
            }
            _ => vec![call],
        }
    }

    /// Writes every way to start a panic as one. They differ only in the payload's type, which nothing here reads.
    fn panic<'a>(&self, mut call: Instruction<'a>, callee: Symbol<'a>, operands: Vec<Token<'a>>) -> Instruction<'a> {
        let mut tokens = vec![Token::Word("panic")];
        if self.form == Form::Tidy {
            // The way is still named, so that the function is counted as having an edition difference.
            let unqualified = callee.name().split("::<").next().and_then(|path| path.rsplit("::").next());
            tokens.extend(unqualified.map(Token::Word));
        }
        tokens.extend(operands);
        if let Some(pad) = take_landing_pad(&mut call) {
            tokens.extend([Token::Word("unwind"), Token::Label(pad)]);
        }
        Instruction::new(tokens)
    }

    /// The operands that are neither literals nor a message that was put together in this function.
    fn unexplained_operands<'a>(&self, call: &Instruction<'a>) -> Vec<Token<'a>> {
        call.locals().filter(|&local| !self.templates.contains(local)).map(Token::Local).collect()
    }
}

/// The values and stack slots that hold `fmt::Arguments` which are erased.
struct Templates {
    slots: Slots,
    values: FxHashSet<usize>,
}

impl Templates {
    fn new(instructions: &[&Instruction<'_>], flow: &Flow) -> Self {
        let mut templates = Self { slots: Slots::new(instructions), values: FxHashSet::default() };
        for call in
            instructions.iter().filter(|call| call.callee().map(std_symbols::role) == Some(Role::FormatTemplate))
        {
            if flow.feeds_only_messages(call) {
                templates.values.extend(call.return_slot().or(call.result).map(|value| templates.slots.owner(value)));
            }
        }
        for part in instructions.iter().filter(|instruction| instruction.opcode() == "extractvalue") {
            if part.locals().any(|whole| templates.contains(whole)) {
                templates.values.extend(part.result);
            }
        }
        templates
    }

    fn contains(&self, local: usize) -> bool {
        self.values.contains(&self.slots.owner(local))
    }
}

/// The instruction that stands for showing `argument`. There is none for a literal string or line number.
fn format<'a>(callee: Symbol<'a>, argument: &[Token<'a>]) -> Option<Instruction<'a>> {
    let is_plain = std_symbols::shows_text_or_line(callee);
    let value = match argument {
        [.., Token::Global(literal)] if is_plain && literal.is_anonymous() && literal.is_constant() => return None,
        [.., value @ (Token::Local(_) | Token::Global(_))] => std::slice::from_ref(value),
        _ => argument,
    };
    let function = formatting_function(callee).unwrap_or(callee);
    Some(Instruction::new([&[Token::Word("format"), Token::Global(function)], value].concat()))
}

/// The `fmt` method that one of std's helpers puts into a message.
fn formatting_function(helper: Symbol<'_>) -> Option<Symbol<'_>> {
    let body = helper.tokens().ok().filter(|_| helper.is_function())?;
    mentions(&body).find_map(|symbol| match std_symbols::role(symbol) {
        Role::FormatArgument | Role::PanicWithDisplay => formatting_function(symbol),
        _ => std_symbols::is_formatting_method(symbol).then_some(symbol),
    })
}

/// Erases a string literal and its length, where they come just before a call's last argument, the location.
fn erase_text_argument(call: &mut Instruction<'_>) {
    let is_one_argument = |rest: &[Token<'_>]| rest.iter().filter(|token| **token == Token::Word(",")).count() == 1;
    for start in 0..call.tokens.len() {
        if let [Token::Global(text), Token::Word(","), Token::Word("i64"), length, ref rest @ ..] = call.tokens[start..]
            && is_one_argument(rest)
            && text.bytes().is_some_and(|bytes| length.length() == Some(bytes.len()))
        {
            call.tokens[start] = Token::Word("text");
            call.tokens[start + 3] = Token::Word("length");
        }
    }
}
