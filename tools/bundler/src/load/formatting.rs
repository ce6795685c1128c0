//! Making a procedural macro's output fit to read. It arrives as one run of tokens, without comments.

use crate::syntax::{Token, TokenKind, without_fragments};
use rustc_hash::FxHashMap;

/// A run of tokens this long, counting those inside groups, is taken to be the author's and no coincidence.
const SHORTEST_RUN: usize = 4;

/// Items are laid out as rustfmt would. Anything else stays as the compiler printed it.
pub fn formatted(output: &str) -> String {
    syn::parse_file(output).map_or_else(|_| output.into(), |file| prettyplease::unparse(&file))
}

/// Replaces each run of `output` that repeats a run of `input` by the author's own tokens, with their comments.
pub fn with_authors_tokens(output: &[Token], input: &[Token]) -> Vec<Token> {
    let mut runs = FxHashMap::default();
    index(input, &mut runs);
    restore(&without_commas_in_generics(output), &runs)
}

/// The formatter ends generic arguments with a comma when it breaks their line. That would cut the author's run short.
fn without_commas_in_generics(tokens: &[Token]) -> Vec<Token> {
    let mut kept = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let ends_generics = |next: &Token| next.is(">") && next.trivia.text().contains('\n');
        if token.is_group() {
            kept.push(token.with_inner(without_commas_in_generics(token.inner())));
        } else if !token.is(",") || !tokens.get(at + 1).is_some_and(ends_generics) {
            kept.push(token.clone());
        }
    }
    kept
}

/// For each outline of a token, the rest of the author's group from each token that has it.
type Runs<'i> = FxHashMap<String, Vec<&'i [Token]>>;

fn index<'i>(tokens: &'i [Token], runs: &mut Runs<'i>) {
    for (at, token) in tokens.iter().enumerate() {
        runs.entry(outline(token)).or_default().push(&tokens[at..]);
        index(token.inner(), runs);
    }
}

fn restore(mut output: &[Token], runs: &Runs) -> Vec<Token> {
    let mut restored = Vec::new();
    while let Some(first) = output.first() {
        let candidates = runs.get(&outline(first)).into_iter().flatten();
        let common = candidates
            .map(|run| &run[..run.iter().zip(output).take_while(|(ours, theirs)| is_same(ours, theirs)).count()]);
        match common.max_by_key(|run| run.len()).filter(|run| crate::syntax::all_tokens(run).count() >= SHORTEST_RUN) {
            Some(run) => {
                let has_comment = run[0].trivia.text().contains('/');
                restored.push(if has_comment { run[0].clone() } else { run[0].with_trivia_of(first) });
                restored.extend_from_slice(&run[1..]);
                output = &output[run.len()..];
            }
            None => {
                restored.push(if first.is_group() {
                    first.with_inner(restore(first.inner(), runs))
                } else {
                    first.clone()
                });
                output = &output[1..];
            }
        }
    }
    restored
}

/// A token's text, with that of the first token inside it.
fn outline(token: &Token) -> String {
    [token.text(), without_fragments(token.inner()).first().map_or("", Token::text)].concat()
}

fn is_same(ours: &Token, theirs: &Token) -> bool {
    ours.kind == theirs.kind && ours.text() == theirs.text() && essence(ours) == essence(theirs)
}

/// What a group holds, as text, without what formatting adds or removes: the comma that ends a list or an arm, the
/// braces around the body of a closure or an arm, and the blank between two `>`.
fn essence(group: &Token) -> String {
    let tokens = without_fragments(group.inner());
    let has_arms = tokens.iter().any(|token| token.is("=>"));
    let is_tuple_of_one = group.is("(") && tokens.iter().filter(|token| token.is(",")).count() == 1;
    let mut text = String::new();
    for (at, token) in tokens.iter().enumerate() {
        let previous = tokens[..at].last().map_or("", Token::text);
        let ends_list = match tokens.get(at + 1) {
            Some(next) => next.text().starts_with('>'),
            None => !is_tuple_of_one || is_broken(group),
        };
        if token.is(",") && (has_arms || ends_list) {
            continue;
        }
        if token.is("{") && matches!(previous, "|" | "||" | "=>") {
            text += essence(token).trim_end_matches(';');
        } else if token.is_group() {
            text += &format!("{}{})", token.text(), essence(token));
        } else if token.kind == TokenKind::Punct {
            text += token.text();
        } else {
            text += &format!(" {}", token.text());
        }
    }
    text
}

/// Whether the group closes on a new line. A call's only argument then gets a comma, which makes no tuple.
fn is_broken(parentheses: &Token) -> bool {
    let end = parentheses.span.end;
    parentheses.span.source.text[parentheses.closing_trivia..end].contains('\n')
}
