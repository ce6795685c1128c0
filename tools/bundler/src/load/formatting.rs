//! Making a procedural macro's output fit to read. It arrives as one run of tokens, without comments.

use crate::syntax::{Token, without_fragments};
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
    restore(output, &runs)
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

/// Formatting adds and removes the comma at the end of a list, and after a block in a `match`.
fn is_same(ours: &Token, theirs: &Token) -> bool {
    let essential = |group: &Token| {
        let tokens = without_fragments(group.inner());
        let is_tuple_of_one = group.is("(") && tokens.iter().filter(|token| token.is(",")).count() == 1;
        let is_optional = |at: usize| {
            tokens[at].is(",") && (at + 1 == tokens.len() && !is_tuple_of_one || at > 0 && tokens[at - 1].is("{"))
        };
        (0..tokens.len()).filter(|&at| !is_optional(at)).map(|at| tokens[at].clone()).collect::<Vec<_>>()
    };
    if ours.kind != theirs.kind || ours.text() != theirs.text() {
        return false;
    }
    let (ours, theirs) = (essential(ours), essential(theirs));
    ours.len() == theirs.len() && ours.iter().zip(&theirs).all(|(ours, theirs)| is_same(ours, theirs))
}
