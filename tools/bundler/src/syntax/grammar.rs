//! Asking `syn` what a run of tokens starts with.
//!
//! It sees an outline: every pair of braces is empty, since what they hold never decides where anything ends.

use super::path::crate_alias;
use super::{Delimiter, Token, TokenKind};
use proc_macro2::{Group, Ident, Literal, Punct, Spacing, Span, TokenStream, TokenTree};
use syn::parse::discouraged::Speculative;
use syn::parse::{Parse, ParseStream, Parser};

/// The kinds of macro variable that stand for a piece of grammar.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fragment {
    Block,
    Expression,
    Item,
    Literal,
    Meta,
    Path,
    Pattern,
    /// A pattern without `|` at its top.
    PatternParameter,
    Statement,
    Type,
    Visibility,
}

/// A parsed value, or `None` for tokens that `syn` does not know, and how many tokens it takes.
pub type Parsed<T> = (Option<T>, usize);

/// Splits all of the tokens into `T`s. Something unknown reaches to the next `;` or braces.
pub fn sequence<T: Parse>(tokens: &[Token]) -> Vec<Parsed<T>> {
    let mut outline = Outline::of(tokens);
    // A macro call that ends a block needs no semicolon, and may still make items.
    if matches!(tokens, [.., bang, arguments] if bang.is("!") && (arguments.is("(") || arguments.is("["))) {
        outline.stream.extend([TokenTree::from(Punct::new(';', Spacing::Alone))]);
        outline.ends[tokens.len()] += 1;
    }
    let mut parts = Vec::new();
    let parser = |input: ParseStream| {
        let (mut done, mut trees) = (0, 0);
        while done < tokens.len() {
            let fork = input.fork();
            let value = fork.parse::<T>().ok();
            let end = value.as_ref().and_then(|_| outline.tokens_in(trees + trees_between(input, &fork)));
            let (value, end) = match end.filter(|&end| end > done) {
                Some(end) => {
                    input.advance_to(&fork);
                    (value, end)
                }
                None => {
                    let len = tokens[done..].iter().position(|token| token.is(";") || token.is("{"));
                    let end = len.map_or(tokens.len(), |len| done + len + 1);
                    for _ in trees..outline.ends[end] {
                        input.parse::<TokenTree>()?;
                    }
                    (None, end)
                }
            };
            parts.push((value, end - done));
            (done, trees) = (end, outline.ends[end]);
        }
        Ok(())
    };
    // What is left over inside a group is reported only now, and changes no item's extent.
    parser.parse2(outline.stream.clone()).ok();
    parts
}

/// How many tokens the fragment at the start of `tokens` takes, if there is one.
pub fn fragment_len(fragment: Fragment, tokens: &[Token]) -> Option<usize> {
    if let Some(TokenKind::Fragment(given)) = tokens.first().map(|first| first.kind) {
        let is_whole = tokens.get(1).is_none_or(|next| next.is(",") || next.is(";") || next.is("=>"));
        if given == fragment && (is_whole || !matches!(fragment, Fragment::Expression | Fragment::Pattern)) {
            return Some(1);
        }
    }
    match fragment {
        Fragment::Block => tokens.first()?.is("{").then_some(1),
        Fragment::Expression => prefix_len(tokens, syn::Expr::parse),
        Fragment::Item => item_len(tokens),
        Fragment::Literal => prefix_len(tokens, syn::Lit::parse),
        Fragment::Meta => prefix_len(tokens, syn::Meta::parse),
        Fragment::Path => prefix_len(tokens, syn::TypePath::parse),
        Fragment::Pattern => prefix_len(tokens, syn::Pat::parse_multi_with_leading_vert),
        Fragment::PatternParameter => prefix_len(tokens, syn::Pat::parse_single),
        Fragment::Statement => match tokens.first()?.is("let") {
            true => Some(tokens.iter().position(|token| token.is(";")).unwrap_or(tokens.len())),
            false => prefix_len(tokens, syn::Expr::parse).or_else(|| prefix_len(tokens, syn::Item::parse)),
        },
        Fragment::Type => prefix_len(tokens, syn::Type::parse),
        Fragment::Visibility => prefix_len(tokens, syn::Visibility::parse),
    }
}

/// How many tokens an attribute at the start of `tokens` governs: a statement, or an element of a list with its comma.
pub fn governed_len(tokens: &[Token]) -> Option<usize> {
    let with_comma = |len: usize| len + usize::from(tokens.get(len).is_some_and(|next| next.is(",")));
    let is_element = |len: &usize| tokens.get(*len).is_none_or(|next| next.is(","));
    let statement = || prefix_len(tokens, syn::Arm::parse).or_else(|| prefix_len(tokens, syn::Stmt::parse));
    if let Some(len) = item_len(tokens).or_else(statement) {
        return Some(with_comma(len));
    }
    (prefix_len(tokens, syn::Field::parse_named).filter(is_element))
        .or_else(|| prefix_len(tokens, syn::FieldValue::parse).filter(is_element))
        .or_else(|| prefix_len(tokens, syn::Variant::parse).filter(is_element))
        .or_else(|| prefix_len(tokens, syn::Field::parse_unnamed).filter(is_element))
        .or_else(|| prefix_len(tokens, syn::Expr::parse).filter(is_element))
        .map(with_comma)
}

/// Most items end at their first braces, and a list of them may have no other place to stop.
fn item_len(tokens: &[Token]) -> Option<usize> {
    let braces = tokens.iter().position(|token| token.is("{") || token.is(";")).filter(|&at| tokens[at].is("{"));
    let is_whole = |&at: &usize| tokens.get(at + 1).is_none_or(|next| !next.is(".") && !next.is(";") && !next.is("?"));
    let short = braces.filter(is_whole).and_then(|at| prefix_len(&tokens[..=at], syn::Item::parse));
    short.or_else(|| prefix_len(tokens, syn::Item::parse))
}

/// Tries longer and longer windows that end at a comma or a semicolon, so that a long list takes linear time.
fn prefix_len<T>(tokens: &[Token], parse: fn(ParseStream) -> syn::Result<T>) -> Option<usize> {
    let mut least = 0;
    loop {
        let stop = tokens[least..].iter().position(|token| token.is(",") || token.is(";"));
        let window = &tokens[..stop.map_or(tokens.len(), |stop| least + stop + 1)];
        let outline = Outline::of(window);
        let parser = |input: ParseStream| {
            let start = input.fork();
            parse(input)?;
            let trees = trees_between(&start, input);
            input.parse::<TokenStream>()?;
            Ok(trees)
        };
        match parser.parse2(outline.stream.clone()) {
            Ok(trees) => return outline.tokens_in(trees),
            Err(_) if window.last().is_none_or(|last| !last.is(",")) || window.len() == tokens.len() => return None,
            Err(_) => least = tokens.len().min(2 * window.len()) - 1,
        }
    }
}

fn trees_between(from: ParseStream, to: ParseStream) -> usize {
    let cursors = std::iter::successors(Some(from.cursor()), |cursor| Some(cursor.token_tree()?.1));
    cursors.take_while(|cursor| *cursor < to.cursor()).count()
}

struct Outline {
    stream: TokenStream,
    /// For each number of tokens, how many trees they make.
    ends: Vec<usize>,
}

impl Outline {
    fn of(tokens: &[Token]) -> Self {
        let (mut trees, mut ends) = (Vec::new(), vec![0]);
        for token in tokens {
            push_trees(token, &mut trees);
            ends.push(trees.len());
        }
        Self { stream: trees.into_iter().collect(), ends }
    }

    fn tokens_in(&self, trees: usize) -> Option<usize> {
        let count = self.ends.partition_point(|&end| end < trees);
        (self.ends.get(count) == Some(&trees)).then_some(count)
    }
}

/// A plain integer keeps its value, which tells `Width<8>` from `Width<64>`. Any other becomes a float.
fn number(text: &str) -> Literal {
    match text.parse() {
        Ok(value) => Literal::u128_unsuffixed(value),
        // This is a literal, and also the fields in `pair.0.1`.
        Err(_) => Literal::f32_unsuffixed(0.0),
    }
}

fn push_trees(token: &Token, trees: &mut Vec<TokenTree>) {
    let ident = |name: &str| match name.strip_prefix("r#") {
        Some(raw) => Ident::new_raw(raw, Span::call_site()),
        // These were ordinary names in the 2015 edition.
        None if matches!(name, "try" | "await") => Ident::new_raw(name, Span::call_site()),
        None => Ident::new(name, Span::call_site()),
    };
    let group = |delimiter, inner: &[Token]| Group::new(delimiter, Outline::of(inner).stream).into();
    match token.kind {
        TokenKind::Ident if token.is("$crate") => trees.push(ident(&crate_alias(token)).into()),
        TokenKind::Ident => trees.push(ident(token.text()).into()),
        TokenKind::Lifetime => trees.extend([Punct::new('\'', Spacing::Joint).into(), TokenTree::from(ident("a"))]),
        TokenKind::Punct => {
            for (at, character) in token.text().char_indices() {
                let spacing = if at + 1 < token.text().len() { Spacing::Joint } else { Spacing::Alone };
                trees.push(Punct::new(character, spacing).into());
            }
        }
        TokenKind::Literal if token.text().ends_with(['"', '#']) => trees.push(Literal::string("").into()),
        TokenKind::Literal => trees.push(number(token.text()).into()),
        TokenKind::Doc => {}
        TokenKind::Group(Delimiter::Brace) => trees.push(group(proc_macro2::Delimiter::Brace, &[])),
        TokenKind::Group(Delimiter::Bracket) => trees.push(group(proc_macro2::Delimiter::Bracket, token.inner())),
        TokenKind::Group(Delimiter::Parenthesis) => {
            trees.push(group(proc_macro2::Delimiter::Parenthesis, token.inner()));
        }
        TokenKind::Fragment(_) => token.inner().iter().for_each(|inner| push_trees(inner, trees)),
    }
}
