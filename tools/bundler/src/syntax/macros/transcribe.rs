//! Filling in a rule's template. The tokens keep the spacing that their authors gave them.

use super::Piece;
use super::matcher::{Binding, Bindings, variables};
use crate::syntax::{Token, TokenKind};

type Scope<'b, 't> = Vec<(&'t str, &'b Binding<'t>)>;

pub fn fill(template: &[Piece], bindings: &Bindings) -> Option<Vec<Token>> {
    let mut tokens = Vec::new();
    append(template, &bindings.iter().map(|(name, binding)| (*name, binding)).collect(), &mut tokens)?;
    Some(tokens)
}

fn append(pieces: &[Piece], scope: &Scope, tokens: &mut Vec<Token>) -> Option<()> {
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
                Some((_, Binding::Repeated(_))) => return None,
                Some((_, Binding::Tokens(value, None))) => {
                    // `$($token)*` copies a run of tokens as it was typed.
                    tokens.push(if pieces.len() == 1 { value[0].clone() } else { value[0].with_trivia_of(dollar) });
                }
                Some((_, Binding::Tokens(value, Some(fragment)))) => {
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
fn rounds<'b, 't>(body: &[Piece], scope: &Scope<'b, 't>) -> Option<Vec<Scope<'b, 't>>> {
    let names = variables(body);
    let used: Scope = scope.iter().copied().filter(|(name, _)| names.contains(name)).collect();
    let count = used.iter().find_map(|(_, binding)| match binding {
        Binding::Repeated(values) => Some(values.len()),
        Binding::Tokens(..) => None,
    })?;
    let in_round = |round: usize| {
        let step = |&(name, binding): &(&'t str, &'b Binding<'t>)| match binding {
            Binding::Repeated(values) => Some((name, values.get(round)?)),
            Binding::Tokens(..) => Some((name, binding)),
        };
        used.iter().map(step).collect()
    };
    (0..count).map(in_round).collect()
}
