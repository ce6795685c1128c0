//! What tokens alone show about variables: where they are declared, and how they are used.

use crate::syntax::{Token, TokenKind, all_tokens, without_fragments};

pub struct Variable {
    /// A macro's variable has its `$`.
    pub name: String,
    /// Whether it is declared with a type that has no parts.
    pub is_scalar: bool,
}

const SCALARS: [&str; 16] = [
    "bool", "char", "f32", "f64", "i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16", "u32", "u64", "u128",
    "usize",
];

/// The variables of a pattern, or of a list of patterns. Each may have a type.
pub fn declared_by(list: &[Token]) -> Vec<Variable> {
    let list = without_fragments(list);
    let mut variables = Vec::new();
    let mut is_in_type = false;
    for (index, (token, depth)) in list.iter().zip(angle_depths(&list)).enumerate() {
        match token.text() {
            ":" => is_in_type = true,
            "," if depth == 0 => is_in_type = false,
            _ if is_in_type => {}
            _ => {
                let is_scalar = matches!(&list[index + 1..], [colon, kind, ..] if colon.is(":") && is_scalar(kind));
                let mut names = Vec::new();
                add_names(&list, index, &mut names);
                variables.extend(names.into_iter().map(|name| Variable { name, is_scalar }));
            }
        }
    }
    variables
}

fn is_scalar(kind: &Token) -> bool {
    SCALARS.contains(&kind.text())
}

/// The variables of a function's parameters, from its signature.
pub fn parameters_of(signature: &[Token]) -> Vec<Variable> {
    for (token, depth) in signature.iter().zip(angle_depths(signature)) {
        if token.is("(") && depth == 0 {
            return declared_by(token.inner());
        }
    }
    Vec::new()
}

/// For each token, how many `<` are open after it.
fn angle_depths(tokens: &[Token]) -> Vec<usize> {
    let mut depths = Vec::new();
    let mut depth = 0_usize;
    for token in tokens {
        match token.text() {
            "<" | "<<" => depth += token.text().len(),
            ">" | ">>" => depth = depth.saturating_sub(token.text().len()),
            _ => {}
        }
        depths.push(depth);
    }
    depths
}

/// Adds the names that one token of a pattern binds.
fn add_names(pattern: &[Token], index: usize, names: &mut Vec<String>) {
    let token = &pattern[index];
    for (position, _) in token.inner().iter().enumerate() {
        let is_field = token.inner().get(position + 1).is_some_and(|next| next.is(":"));
        if !is_field {
            add_names(token.inner(), position, names);
        }
    }
    let Some(name) = token.ident() else { return };
    let previous = pattern[..index].last().map_or("", Token::text);
    let is_in_path = previous == "::" || pattern.get(index + 1).is_some_and(|next| next.is("::"));
    let is_word = token.is_keyword() || matches!(name, "_" | "true" | "false");
    if !is_in_path && !is_word && !name.starts_with(char::is_uppercase) {
        names.push(if previous == "$" { format!("${name}") } else { token.text().to_owned() });
    }
}

/// The `ident` variables of a macro's matcher, outside repetitions. Naming any other kind twice may run it twice.
pub fn identifier_variables(matcher: &Token) -> Vec<Variable> {
    let mut variables = Vec::new();
    for window in matcher.inner().windows(4) {
        if window[0].is("$") && window[2].is(":") && window[3].is("ident") {
            variables.push(Variable { name: format!("${}", window[1].text()), is_scalar: false });
        }
    }
    variables
}

/// Whether a variable between these tokens may be used only in part. An operand, as in `a + 1`, is used whole.
///
/// Most other uses can reach through a reference, even a plain argument.
pub fn may_use_a_part(before: &[Token], after: &[Token]) -> bool {
    let is_binary = |text: &str| matches!(text, "+" | "-" | "/" | "%" | "^" | "<<" | ">>" | "==" | "!=" | "<=" | ">=");
    let previous = before.last().map_or("", Token::text);
    let next = after.first().map_or("", Token::text);
    if matches!(next, "." | "[" | "(") || matches!(previous, "*" | "&" | "mut" | "$") {
        return true;
    }
    !is_binary(previous) && !is_binary(next) && !matches!(next, "*" | "<" | ">")
}

/// The names in the format string, if `arguments` are those of a macro such as `println!`.
pub fn named_in_format(before: &[Token], arguments: &Token) -> Vec<String> {
    let [.., name, bang] = before else { return Vec::new() };
    let formats = matches!(name.text(), "format" | "print" | "println" | "eprint" | "eprintln" | "write" | "writeln");
    if !formats || !bang.is("!") {
        return Vec::new();
    }
    let literal =
        all_tokens(arguments.inner()).find(|token| token.kind == TokenKind::Literal && token.string().is_some());
    let text = literal.and_then(Token::string).unwrap_or_default().replace("{{", "");
    let mut names = Vec::new();
    for placeholder in text.split('{').skip(1) {
        names.extend(placeholder.split([':', '}']).next().map(str::to_owned));
    }
    names
}
