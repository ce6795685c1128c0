//! Compares one pair of symbols, and says which other pairs must be compared because of it.

use super::normal::{Form, Simplifier};
use crate::compiler::llvm::{Symbol, Token, mentions};
use crate::compiler::{names, std_symbols};
use rustc_hash::{FxHashMap, FxHashSet};

/// Two symbols that should mean the same.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Pair<'a> {
    pub reference: Symbol<'a>,
    pub bundle: Symbol<'a>,
}

/// The comparison of two definitions. It holds provided that the callees and the type ids also agree.
pub struct Match<'a> {
    /// The first form in which the two are equal, if there is one.
    pub form: Option<Form>,
    /// The functions and data that the two mention.
    pub children: Vec<Pair<'a>>,
    pub type_ids: Vec<(&'a str, &'a str)>,
}

/// Compares two definitions in each form in turn.
pub fn definitions<'a>(pair: Pair<'a>, simplifier: &mut Simplifier<'a>) -> Result<Match<'a>, String> {
    let (reference, bundle) = (pair.reference.tokens()?, pair.bundle.tokens()?);
    let strict = Match::in_step(&reference, &bundle, Form::Strict);
    if !pair.reference.is_function() || !pair.bundle.is_function() {
        return Ok(strict.unwrap_or_else(|| Match::by_name(&reference, &bundle)));
    }
    let mut best = match strict {
        Some(found) if found.is_convincing() => return Ok(found),
        other => other,
    };
    for form in Form::SIMPLIFIED {
        let found = Match::in_step(&simplifier.simplify(&reference, form), &simplifier.simplify(&bundle, form), form);
        match found {
            Some(found) if found.is_convincing() => return Ok(found),
            Some(found) if best.as_ref().is_none_or(|best| found.mismatches() < best.mismatches()) => {
                best = Some(found)
            }
            _ => {}
        }
    }
    Ok(best.unwrap_or_else(|| Match::by_name(&reference, &bundle)))
}

/// Whether two bodies are equal, provided that the symbols which they mention are.
pub fn agree_in_step<'a>(reference: &[Token<'a>], bundle: &[Token<'a>]) -> bool {
    Match::in_step(reference, bundle, Form::Strict).is_some_and(|found| found.form.is_some())
}

impl<'a> Match<'a> {
    /// Pairs two definitions token by token, if they differ in nothing but numbers and strings.
    fn in_step(reference: &[Token<'a>], bundle: &[Token<'a>], form: Form) -> Option<Self> {
        if reference.len() != bundle.len() {
            return None;
        }
        let mut found = Self { form: Some(form), children: Vec::new(), type_ids: Vec::new() };
        for (&left, &right) in reference.iter().zip(bundle) {
            match (left, right) {
                (Token::Global(reference), Token::Global(bundle)) => found.children.push(Pair { reference, bundle }),
                (Token::TypeId(reference), Token::TypeId(bundle)) => found.type_ids.push((reference, bundle)),
                _ if left == right => {}
                _ if is_literal(left) && is_literal(right) => found.form = None,
                _ => return None,
            }
        }
        Some(found)
    }

    /// Pairs what two different definitions mention by name, so that the walk can find further differences.
    fn by_name(reference: &[Token<'a>], bundle: &[Token<'a>]) -> Self {
        let candidates = group_by_name(bundle);
        let mut children = Vec::new();
        for (name, symbols) in group_by_name(reference) {
            if let Some(partners) = candidates.get(&name).filter(|partners| partners.len() == symbols.len()) {
                children.extend(symbols.iter().zip(partners).map(|(&reference, &bundle)| Pair { reference, bundle }));
            }
        }
        children.sort_by_key(|pair| pair.reference.mangled());
        Self { form: None, children, type_ids: Vec::new() }
    }

    /// Whether there is no reason to try a simpler form. This only chooses the form: the children are compared anyway.
    fn is_convincing(&self) -> bool {
        self.mismatches() == 0
    }

    /// Counts the literals and the ways to panic that differ. Equal tokens can hide them, and a simpler form may not
    /// have them.
    fn mismatches(&self) -> usize {
        let is_mismatch = |pair: &&Pair<'_>| {
            if pair.reference.is_constant() {
                return has_other_literals(**pair);
            }
            pair.reference.mangled() != pair.bundle.mangled()
                && (std_symbols::may_panic(pair.reference) || std_symbols::may_panic(pair.bundle))
                && names::short_name(pair.reference.name()) != names::short_name(pair.bundle.name())
        };
        usize::from(self.form.is_none()) + self.children.iter().filter(is_mismatch).count()
    }
}

/// Whether two anonymous constants, or those that they point to, differ. Such constants have no cycles.
fn has_other_literals(pair: Pair<'_>) -> bool {
    let has_same_hash = pair.reference.is_named_by_contents() && pair.reference.mangled() == pair.bundle.mangled();
    if has_same_hash || !pair.reference.is_anonymous() || !pair.reference.is_constant() {
        return false;
    }
    let (reference, bundle) = (pair.reference.tokens().unwrap_or_default(), pair.bundle.tokens().unwrap_or_default());
    Match::in_step(&reference, &bundle, Form::Strict)
        .is_none_or(|found| found.form.is_none() || found.children.into_iter().any(has_other_literals))
}

/// Whether a token is a number or a string.
pub fn is_literal(token: Token<'_>) -> bool {
    let Token::Word(word) = token else { return false };
    matches!(word.as_bytes(), [b'c', b'"', ..] | [b'-' | b'0'..=b'9', ..])
}

/// The distinct functions, statics and vtables among these tokens.
fn group_by_name<'a>(tokens: &[Token<'a>]) -> FxHashMap<String, Vec<Symbol<'a>>> {
    let mut groups: FxHashMap<_, Vec<_>> = FxHashMap::default();
    let mut seen = FxHashSet::default();
    for symbol in mentions(tokens).filter(|&symbol| symbol.is_defined() && seen.insert(symbol)) {
        if !symbol.is_anonymous() {
            groups.entry(names::short_name(symbol.name())).or_default().push(symbol);
        } else if symbol.is_vtable() {
            groups.entry(String::new()).or_default().push(symbol);
        }
    }
    groups
}

/// Compares two symbols of which at least one has its body outside the program.
pub fn names_agree(pair: Pair<'_>) -> bool {
    match (pair.reference.has_legacy_name(), pair.bundle.has_legacy_name()) {
        (false, false) => pair.reference.name() == pair.bundle.name(),
        // In a legacy name, only the hash tells the instances of a generic function apart.
        (true, true) => pair.reference.mangled() == pair.bundle.mangled(),
        (true, false) => is_instance_of(pair.bundle, pair.reference),
        (false, true) => is_instance_of(pair.reference, pair.bundle),
    }
}

/// Whether `instance` is the program's own copy of a generic function that std also shares, under a `legacy` name
/// that has `T` in place of each generic argument.
fn is_instance_of(instance: Symbol<'_>, legacy: Symbol<'_>) -> bool {
    let words = |name: &str| -> Vec<String> {
        name.split(|character| !names::is_identifier_part(character)).map(str::to_owned).collect()
    };
    let instance_words = words(instance.name());
    let mut legacy_words = words(&names::short_name(legacy.name())).into_iter();
    names::paths_in(instance.name()).all(std_symbols::is_std_path)
        && legacy_words.all(|word| std_symbols::is_legacy_placeholder(&word) || instance_words.contains(&word))
}
