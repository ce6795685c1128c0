//! Filling in a rule's template. The tokens keep the spacing that their authors gave them.

use super::Piece;
use super::matcher::{Capture, Captures, variables};
use crate::syntax::{Token, TokenKind};

type Variables<'b, 't> = Vec<(&'t str, &'b Capture<'t>)>;

pub fn fill(template: &[Piece], captures: &Captures) -> Option<Vec<Token>> {
    let mut tokens = Vec::new();
    append(template, &captures.iter().map(|(name, capture)| (*name, capture)).collect(), &mut tokens)?;
    Some(tokens)
}

fn append(pieces: &[Piece], scope: &Variables, tokens: &mut Vec<Token>) -> Option<()> {
    for piece in pieces {
        match piece {
            Piece::Token(token) => tokens.push(token.clone()),
            Piece::Group(group, pieces) => {
                let mut inner = Vec::new();
                append(pieces, scope, &mut inner)?;
                if let ([Piece::Variable { dollar, .. }], Some(only)) = (&pieces[..], inner.first_mut()) {
                    only.trivia = dollar.trivia.clone();
                }
                tokens.push(group.with_inner(inner));
            }
            Piece::Variable { dollar, name, .. } => match scope.iter().find(|(known, _)| name.is(known)) {
                // It belongs to a macro that this one defines.
                None => tokens.extend([dollar.clone(), name.clone()]),
                Some((_, Capture::Repeated(_))) => return None,
                Some((_, Capture::Tokens(value, None))) => {
                    // `$($token)*` copies a run of tokens as it was typed.
                    tokens.push(if pieces.len() == 1 { value[0].clone() } else { value[0].with_trivia_of(dollar) });
                }
                Some((_, Capture::Tokens(value, Some(fragment)))) => {
                    let mut token = dollar.with_inner(value.to_vec());
                    token.kind = TokenKind::Fragment(*fragment);
                    (token.span.end, token.remark_end) = (name.span.end, name.span.end);
                    tokens.push(token);
                }
            },
            Piece::Repetition { dollar, body, separator, .. } => {
                let start = tokens.len();
                for (round, scope) in rounds(body, scope)?.iter().enumerate() {
                    tokens.extend(separator.iter().filter(|_| round > 0).cloned());
                    append(body, scope, tokens)?;
                }
                if let Some(first) = tokens.get_mut(start) {
                    first.trivia = dollar.trivia.clone();
                }
            }
        }
    }
    Some(())
}

/// The variables as each round of a repetition sees them.
fn rounds<'b, 't>(body: &[Piece], scope: &Variables<'b, 't>) -> Option<Vec<Variables<'b, 't>>> {
    let names = variables(body);
    let used: Variables = scope.iter().copied().filter(|(name, _)| names.contains(name)).collect();
    let count = used.iter().find_map(|(_, capture)| match capture {
        Capture::Repeated(values) => Some(values.len()),
        Capture::Tokens(..) => None,
    })?;
    let in_round = |round: usize| {
        let step = |&(name, capture): &(&'t str, &'b Capture<'t>)| match capture {
            Capture::Repeated(values) => Some((name, values.get(round)?)),
            Capture::Tokens(..) => Some((name, capture)),
        };
        used.iter().map(step).collect()
    };
    (0..count).map(in_round).collect()
}
