//! One instruction, and the parts of it that the analyses ask for.

use super::{Symbol, Token};

/// An instruction. A block's label also counts as one, whose only token is the label.
#[derive(Clone)]
pub struct Instruction<'a> {
    /// The value that it defines.
    pub result: Option<usize>,
    /// The opcode and everything after it.
    pub tokens: Vec<Token<'a>>,
}

impl<'a> Instruction<'a> {
    /// Splits a function into its header, its labels and its instructions.
    pub fn split(body: &[Token<'a>]) -> Vec<Self> {
        let lines = body.split(|token| *token == Token::End).filter(|line| !line.is_empty());
        lines
            .map(|line| match line {
                [Token::Local(result), Token::Word("="), rest @ ..] => {
                    Self { result: Some(*result), tokens: rest.to_vec() }
                }
                _ => Self::new(line.to_vec()),
            })
            .collect()
    }

    /// An instruction that defines no value.
    pub fn new(tokens: Vec<Token<'a>>) -> Self {
        Self { result: None, tokens }
    }

    pub fn opcode(&self) -> &'a str {
        match self.tokens.first() {
            Some(Token::Word("tail" | "musttail" | "notail")) => "call",
            Some(Token::Word(opcode)) => opcode,
            _ => "",
        }
    }

    pub fn is_call(&self) -> bool {
        matches!(self.opcode(), "call" | "invoke" | "callbr")
    }

    /// Whether it does nothing but compute its result.
    pub fn is_pure(&self) -> bool {
        match self.opcode() {
            "load" => !self.is_ordered(),
            "landingpad" => self.tokens.last() == Some(&Token::Word("cleanup")),
            "alloca" | "getelementptr" | "extractvalue" | "insertvalue" | "select" | "icmp" | "fcmp" | "trunc"
            | "zext" | "sext" | "bitcast" | "ptrtoint" | "inttoptr" | "add" | "sub" | "mul" | "and" | "or" | "xor" => {
                true
            }
            _ => false,
        }
    }

    /// The function that it calls, unless the call goes through a pointer.
    pub fn callee(&self) -> Option<Symbol<'a>> {
        match self.tokens[self.callee_position()?] {
            Token::Global(symbol) => Some(symbol),
            _ => None,
        }
    }

    /// The arguments of a call, each with its type and attributes before its value.
    pub fn arguments(&self) -> Vec<&[Token<'a>]> {
        self.callee_position().map(|callee| split_list(&self.tokens[callee + 2..])).unwrap_or_default()
    }

    /// The pointer that a plain `store` or `memcpy` writes through.
    pub fn destination(&self) -> Option<usize> {
        if self.opcode() == "store" && !self.is_ordered() {
            return local_of(split_list(&self.tokens).get(1)?);
        }
        let is_copy = self.callee()?.mangled().starts_with("llvm.memcpy.");
        let arguments = self.arguments();
        let is_plain = arguments.last()?.last() == Some(&Token::Word("false"));
        if is_copy && is_plain { local_of(arguments[0]) } else { None }
    }

    /// The pointer through which a call returns a large value.
    pub fn return_slot(&self) -> Option<usize> {
        local_of(self.arguments().first().filter(|argument| argument.contains(&Token::Word("sret")))?)
    }

    /// The pointer that a `getelementptr` adds an offset to.
    pub fn base(&self) -> Option<usize> {
        if self.opcode() == "getelementptr" { local_of(split_list(&self.tokens).get(1)?) } else { None }
    }

    /// The values that it uses.
    pub fn locals(&self) -> impl Iterator<Item = usize> {
        self.tokens.iter().filter_map(|token| match token {
            Token::Local(local) => Some(*local),
            _ => None,
        })
    }

    /// The blocks that it can go to.
    pub fn labels(&self) -> impl Iterator<Item = usize> {
        self.tokens.iter().filter_map(|token| match token {
            Token::Label(label) => Some(*label),
            _ => None,
        })
    }

    /// The parts between its outermost commas.
    pub fn operands(&self) -> Vec<&[Token<'a>]> {
        split_list(&self.tokens)
    }

    fn is_ordered(&self) -> bool {
        matches!(self.tokens.get(1), Some(Token::Word("volatile" | "atomic")))
    }

    /// The index of the token that names what a call calls. The type of its result comes before it.
    pub fn callee_position(&self) -> Option<usize> {
        if !self.is_call() {
            return None;
        }
        self.tokens.windows(2).position(|pair| matches!(pair, [Token::Global(_) | Token::Local(_), Token::Word("(")]))
    }
}

fn local_of(operand: &[Token<'_>]) -> Option<usize> {
    match operand.last()? {
        Token::Local(local) => Some(*local),
        _ => None,
    }
}

/// Splits at the outermost commas, and stops at a bracket that closes the list.
fn split_list<'t, 'a>(tokens: &'t [Token<'a>]) -> Vec<&'t [Token<'a>]> {
    let mut items = Vec::new();
    let (mut depth, mut start, mut end) = (0, 0, tokens.len());
    for (position, token) in tokens.iter().enumerate() {
        match token {
            Token::Word("(" | "[" | "{" | "<") => depth += 1,
            Token::Word(")" | "]" | "}" | ">") if depth == 0 => {
                end = position;
                break;
            }
            Token::Word(")" | "]" | "}" | ">") => depth -= 1,
            Token::Word(",") if depth == 0 => {
                items.push(&tokens[start..position]);
                start = position + 1;
            }
            _ => {}
        }
    }
    if start < end {
        items.push(&tokens[start..end]);
    }
    items
}
