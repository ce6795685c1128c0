//! The codes and the wording of rustc's diagnostics.
//!
//! rustc has no fields for the types and traits of an error, but it puts each between backticks.

use cargo_metadata::diagnostic::Diagnostic;

/// A diagnostic's error number or lint name, or `""`.
pub fn code(diagnostic: &Diagnostic) -> &str {
    diagnostic.code.as_ref().map_or("", |code| &code.code)
}

/// The name of the lint that a diagnostic comes from. An error number starts with a capital.
pub fn lint_name(diagnostic: &Diagnostic) -> Option<&str> {
    let code = code(diagnostic);
    if code.starts_with(char::is_lowercase) { Some(code) } else { None }
}

/// Whether this is the last error, which only counts the others.
pub fn is_summary(diagnostic: &Diagnostic) -> bool {
    diagnostic.message.starts_with("aborting due to")
}

/// The crate that an error says cannot be loaded, as in "found invalid metadata files for crate `rand`".
pub fn unloadable_crate(error: &Diagnostic) -> Option<&str> {
    if !matches!(code(error), "E0463" | "E0786" | "") {
        return None;
    }
    error.message.split("crate `").nth(1)?.split('`').next()
}

/// The code that an error's first line quotes.
pub fn subjects(error: &Diagnostic) -> Vec<&str> {
    quoted(&error.message)
}

/// All the code that an error quotes, in its labels and its notes too.
pub fn quotes(error: &Diagnostic) -> Vec<&str> {
    sentences(error).into_iter().flat_map(quoted).collect()
}

/// A quoted type, in which each number without a suffix has the type that it gets if nothing else decides.
pub fn with_default_numbers(quote: &str) -> String {
    quote.replace("{integer}", "i32").replace("{float}", "f64")
}

/// An impl that an error says is missing. Each text starts with the code, and may go on after it.
pub struct MissingImpl<'d> {
    pub implemented: &'d str,
    pub for_type: &'d str,
}

pub fn missing_impls(error: &Diagnostic) -> Vec<MissingImpl<'_>> {
    let mut missing = Vec::new();
    // "the trait bound `Point: Ord` is not satisfied"
    for quote in quotes(error) {
        // An associated type has no shape, and would match every impl of the trait.
        if let Some((for_type, implemented)) = quote.split_once(": ")
            && !for_type.starts_with('<')
        {
            missing.push(MissingImpl { implemented, for_type });
        }
    }
    // "the trait `Ord` is not implemented for `Point`"
    for sentence in sentences(error) {
        for phrase in ["` is not implemented for `", "` might be missing for `"] {
            if let Some((before, for_type)) = sentence.split_once(phrase) {
                missing.push(MissingImpl { implemented: before.rsplit('`').next().unwrap_or_default(), for_type });
                break;
            }
        }
    }
    missing
}

fn sentences(error: &Diagnostic) -> Vec<&str> {
    let mut sentences = vec![error.message.as_str()];
    sentences.extend(error.spans.iter().filter_map(|span| span.label.as_deref()));
    sentences.extend(error.children.iter().map(|child| child.message.as_str()));
    sentences
}

fn quoted(mut sentence: &str) -> Vec<&str> {
    // A list of the impls that do exist may follow.
    for list in ["the following other", "\nbut "] {
        if let Some((before, _)) = sentence.split_once(list) {
            sentence = before;
        }
    }
    sentence.split('`').skip(1).step_by(2).collect()
}
