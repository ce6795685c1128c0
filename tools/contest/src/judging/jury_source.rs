//! What the text of a problem's `jury.rs` shows, without building it.

use crate::scaffold::{BLANK_INTERACTOR, BLANK_JURY};
use crate::system::rust_source;
use crate::terminal::print;
use contest_problem::{Task, read_text};
use proc_macro2::{Delimiter, TokenTree};

/// Whether there is one, and somebody has worked on it.
pub fn is_jury_written(task: &Task) -> bool {
    let Ok(source) = read_text(&task.dir.join("jury.rs")) else { return false };
    ![BLANK_JURY, BLANK_INTERACTOR].iter().any(|blank| code_lines(&source).eq(code_lines(blank)))
}

/// Says so if the jury has a checker or an interactor that the metadata does not ask for.
pub fn hint_at_unused_jury(task: &Task) {
    if task.grading.interactor().is_some() || !is_jury_written(task) {
        return;
    }
    let methods = jury_methods(&read_text(&task.dir.join("jury.rs")).unwrap_or_default());
    let has = |name: &str| methods.iter().any(|method| method == name);
    let (method, settings) = if has("interact") {
        ("interact", "interactor=jury")
    } else if !has("check") || task.grading.checker().is_some() {
        return;
    } else if task.table.tolerance.is_some() {
        ("check", "checker=jury tolerance=")
    } else {
        ("check", "checker=jury")
    };
    print::warning(format_args!(
        "`{method}` in jury.rs is not used\n  help: to judge with it, run `{}`",
        task.set_command(settings)
    ));
}

/// The lines that do not depend on how a version of the template is worded.
fn code_lines(source: &str) -> impl Iterator<Item = &str> {
    source.lines().map(str::trim).filter(|line| !line.starts_with("//") && !line.starts_with("unimplemented!"))
}

/// The names of the functions in `impl Jury for Setter { ... }`.
fn jury_methods(source: &str) -> Vec<String> {
    let tokens: Vec<TokenTree> = rust_source::tokens(source).unwrap_or_default().into_iter().collect();
    let is_word = |token: &TokenTree, word: &str| matches!(token, TokenTree::Ident(ident) if ident == word);
    let header = tokens.windows(2).position(|pair| is_word(&pair[0], "Jury") && is_word(&pair[1], "for"));
    let mut methods = Vec::new();
    for token in &tokens[header.unwrap_or(tokens.len())..] {
        if let TokenTree::Group(body) = token
            && body.delimiter() == Delimiter::Brace
        {
            let items: Vec<TokenTree> = body.stream().into_iter().collect();
            for pair in items.windows(2) {
                if is_word(&pair[0], "fn") {
                    methods.push(pair[1].to_string());
                }
            }
            break;
        }
    }
    methods
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_jurys_own_functions_count() {
        let source =
            "fn check() {} impl contest_jury::Jury for S { fn a() { fn check() {} } /* fn check */ fn b() {} }";
        assert_eq!(jury_methods(source), ["a", "b"]);
        assert_eq!(jury_methods(BLANK_JURY), ["generate", "reference"]);
    }
}
