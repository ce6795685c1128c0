//! Turns a definition into tokens, leaving out whatever only names or describes things.

use super::{Symbol, debug_info, metadata};
use rustc_hash::FxHashMap;

/// One piece of a definition.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Token<'a> {
    /// A keyword, a number, a string or a punctuation mark.
    Word(&'a str),
    /// A value, numbered in order of first appearance.
    Local(usize),
    /// A block. Blocks and values share one numbering.
    Label(usize),
    /// Another symbol.
    Global(Symbol<'a>),
    /// A pointer to a `core::panic::Location`.
    Location,
    /// A `TypeId`, or half of one.
    TypeId(&'a str),
    /// The end of the header, of a label or of an instruction.
    End,
}

impl Token<'_> {
    /// The token as a length: a number in code, or eight bytes in data.
    pub fn length(self) -> Option<usize> {
        let Self::Word(word) = self else { return None };
        match word.strip_prefix("c\"") {
            Some(escaped) => Some(usize::from_le_bytes(unescape(escaped.strip_suffix('"')?).try_into().ok()?)),
            None => word.parse().ok(),
        }
    }
}

/// The symbols among these tokens, in order.
pub fn mentions<'a>(tokens: &[Token<'a>]) -> impl Iterator<Item = Symbol<'a>> {
    tokens.iter().filter_map(|token| match token {
        Token::Global(symbol) => Some(*symbol),
        _ => None,
    })
}

const LINKAGE: [&str; 7] =
    ["internal", "private", "hidden", "protected", "dso_local", "unnamed_addr", "local_unnamed_addr"];

/// Reads the definition of `symbol`.
pub fn read(symbol: Symbol<'_>) -> Result<Vec<Token<'_>>, String> {
    let source = symbol.source();
    let mut reader = Reader { symbol, locals: FxHashMap::default(), tokens: Vec::with_capacity(source.len() / 8) };
    let mut lines = source.lines();
    reader.header(lines.next().unwrap_or_default())?;
    for line in lines {
        reader.body_line(line)?;
    }
    reader.tokens.push(Token::End);
    Ok(reader.tokens)
}

/// What a line of a function's body is.
pub enum Line {
    /// A blank line, a comment or debug information.
    Remark,
    Label,
    Instruction,
    /// More of the instruction before it.
    Continuation,
}

impl Line {
    pub fn of(line: &str) -> Self {
        let code = line.trim_ascii_start();
        let indent = line.len() - code.len();
        if code.is_empty() || code.starts_with([';', '#']) {
            Self::Remark
        } else if indent == 0 {
            Self::Label
        } else if indent > 2 || code.starts_with(']') {
            Self::Continuation
        } else {
            Self::Instruction
        }
    }
}

struct Reader<'a> {
    symbol: Symbol<'a>,
    locals: FxHashMap<&'a str, usize>,
    tokens: Vec<Token<'a>>,
}

impl<'a> Reader<'a> {
    fn header(&mut self, line: &'a str) -> Result<(), String> {
        let line = line.strip_suffix(" {").unwrap_or(line);
        let (before, named) = line.split_once('@').unwrap_or((line, ""));
        self.scan(before)?;
        self.scan(&named[name_length(named)..])?;
        self.tokens.retain(|token| !matches!(token, Token::Word(word) if LINKAGE.contains(word)));
        if !self.symbol.is_function() {
            self.mark_type_ids_in_data();
        }
        Ok(())
    }

    fn body_line(&mut self, line: &'a str) -> Result<(), String> {
        let code = line.trim_ascii_start();
        match Line::of(line) {
            Line::Remark => return Ok(()),
            Line::Label => {
                let label = self.number(&line[..name_length(line)]);
                self.tokens.extend([Token::End, Token::Label(label)]);
                return Ok(());
            }
            Line::Instruction => self.tokens.push(Token::End),
            Line::Continuation => {}
        }
        let start = self.tokens.len();
        self.scan(code)?;
        if let [Token::Word("store"), Token::Word("i128"), Token::Word(id), ..] = self.tokens[start..]
            && is_hash(id)
            && self.comes_from_any(line)
        {
            self.tokens[start + 2] = Token::TypeId(id);
        }
        Ok(())
    }

    fn scan(&mut self, mut text: &'a str) -> Result<(), String> {
        let module = self.symbol.module();
        loop {
            text = text.trim_ascii_start();
            if let [b'!', ..] | [b',', b' ', b'!', ..] = text.as_bytes()
                && let Some(rest) = metadata::skip(text)
            {
                text = rest;
                continue;
            }
            let length = match text.as_bytes() {
                [] | [b';', ..] => return Ok(()),
                [b'%' | b'@' | b'#', ..] | [b'c', b'"', ..] => 1 + name_length(&text[1..]),
                _ => name_length(text).max(text.chars().next().map_or(1, char::len_utf8)),
            };
            let (word, rest) = text.split_at(length);
            text = rest;
            match word.as_bytes()[0] {
                b'%' => self.local_or_type(&word[1..], rest)?,
                b'@' => {
                    let symbol = self.symbol.program.resolve(module, &word[1..]).ok_or_else(|| self.unknown(word))?;
                    self.tokens.push(if is_location(symbol) { Token::Location } else { Token::Global(symbol) });
                }
                b'#' => {
                    let attributes = module.attributes.get(word).ok_or_else(|| self.unknown(word))?;
                    self.tokens.extend(attributes.iter().map(|attribute| Token::Word(attribute)));
                }
                _ => self.tokens.push(Token::Word(word)),
            }
        }
    }

    fn local_or_type(&mut self, name: &'a str, rest: &str) -> Result<(), String> {
        let module = self.symbol.module();
        if self.tokens.last() == Some(&Token::Word("label")) {
            let label = self.number(name);
            self.tokens.push(Token::Label(label));
        } else if let Some(layout) = module.types.get(name)
            && !rest.starts_with(" = ")
            && !self.locals.contains_key(name)
        {
            self.scan(&module.text[layout.clone()])?;
        } else {
            let local = self.number(name);
            self.tokens.push(Token::Local(local));
        }
        Ok(())
    }

    fn number(&mut self, name: &'a str) -> usize {
        let next = self.locals.len();
        *self.locals.entry(name).or_insert(next)
    }

    /// Whether an instruction was written in `core::any`, where older compilers store a `TypeId` as a number.
    fn comes_from_any(&self, line: &str) -> bool {
        let file = self.symbol.module().position_of(line).and_then(|position| position.file.path());
        file.is_some_and(|file| debug_info::is_std(&file) && file.ends_with("core/src/any.rs"))
    }

    /// Newer compilers write a `TypeId` as two neighbouring fields `ptr inttoptr (i64 HASH to ptr)`.
    fn mark_type_ids_in_data(&mut self) {
        const FIELD_LENGTH: usize = 9;
        for first in 0..self.tokens.len() {
            let second = first + FIELD_LENGTH;
            if let (Some(low), Some(high)) = (self.pointer_hash(first), self.pointer_hash(second)) {
                self.tokens[first + 3] = Token::TypeId(low);
                self.tokens[second + 3] = Token::TypeId(high);
            }
        }
    }

    fn pointer_hash(&self, start: usize) -> Option<&'a str> {
        match self.tokens.get(start..)? {
            [Token::Word("inttoptr"), _, Token::Word("i64"), Token::Word(number), ..] if is_hash(number) => {
                Some(number)
            }
            _ => None,
        }
    }

    fn unknown(&self, word: &str) -> String {
        format!("`{}` refers to `{word}`, which its module does not declare", self.symbol.name())
    }
}

/// Whether a number has as many digits as a hash has, in all but one case in a million.
fn is_hash(number: &str) -> bool {
    number.len() > 13
}

/// Whether a constant is a `Location`: a pointer to the name of a source file, its length, a line and a column.
fn is_location(symbol: Symbol<'_>) -> bool {
    const START: &str = " = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @";
    let file_and_numbers = || {
        let fields = symbol.source()[symbol.entry().name.len() + 1..].strip_prefix(START)?;
        let (file, numbers) = fields.split_once(", [16 x i8] c\"")?;
        Some((symbol.program.resolve(symbol.module(), file)?.bytes()?, unescape(numbers.split_once('"')?.0)))
    };
    if !symbol.is_constant() {
        return false;
    }
    file_and_numbers().is_some_and(|(file, numbers)| {
        let name = file.strip_suffix(b"\0").unwrap_or(&file);
        let is_file_name = name.ends_with(b".rs") || name.len() < file.len();
        // Compilers differ in whether they end the name with a zero, and in whether they count it.
        is_file_name
            && [name.len(), file.len()].iter().any(|&length| numbers.starts_with(&(length as u64).to_le_bytes()))
    })
}

/// The length of the name, number or quoted string that `text` starts with.
pub fn name_length(text: &str) -> usize {
    if let Some(quoted) = text.strip_prefix('"') {
        return quoted.find('"').map_or(text.len(), |end| end + 2);
    }
    // A slice pattern needs no calls, so this hot loop is fast in an unoptimised build too.
    let mut rest = text.as_bytes();
    while let [b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'.' | b'$' | b'-' | b'+', tail @ ..] = rest {
        rest = tail;
    }
    text.len() - rest.len()
}

/// The bytes of a string in which LLVM wrote `\0A` for a newline, and `\\` for a backslash.
pub fn unescape(text: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    let mut rest = text;
    while let Some((plain, escape)) = rest.split_once('\\') {
        bytes.extend(plain.bytes());
        let code = escape.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok());
        bytes.push(code.unwrap_or(b'\\'));
        rest = escape.get(if code.is_some() { 2 } else { 1 }..).unwrap_or_default();
    }
    bytes.extend(rest.bytes());
    bytes
}
