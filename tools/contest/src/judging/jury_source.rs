//! What the text of a problem's `jury.rs` shows, without building it.

use crate::scaffold::{BLANK_INTERACTOR, BLANK_JURY};
use crate::system::rust_source;
use anyhow::{Result, bail};
use contest_problem::{Task, read_text};
use proc_macro2::{Delimiter, TokenTree};

/// Whether there is one, and somebody has worked on it.
pub fn is_jury_written(task: &Task) -> bool {
    let Ok(source) = read_text(&task.dir.join("jury.rs")) else { return false };
    ![BLANK_JURY, BLANK_INTERACTOR].iter().any(|blank| code_lines(&source).eq(code_lines(blank)))
}

/// Whether the jury's method of this name is still to be written.
pub fn jury_lacks(task: &Task, name: &str) -> bool {
    let methods = jury_methods(&read_text(&task.dir.join("jury.rs")).unwrap_or_default());
    !is_jury_written(task) || methods.is_some_and(|methods| !methods.iter().any(|method| method == name))
}

/// Fails if the jury has a checker or an interactor that the metadata does not ask for. A verdict without it may be wrong.
pub fn ensure_used(task: &Task) -> Result<()> {
    if task.grading.interactor().is_some() {
        return Ok(());
    }
    let methods = jury_methods(&read_text(&task.dir.join("jury.rs")).unwrap_or_default()).unwrap_or_default();
    let has = |name: &str| methods.iter().any(|method| method == name);
    let (method, settings) = if has("interact") {
        ("interact", "interactor=jury")
    } else if !has("check") || task.grading.checker().is_some() {
        return Ok(());
    } else if task.table.tolerance.is_some() {
        ("check", "checker=jury tolerance=")
    } else {
        ("check", "checker=jury")
    };
    bail!(
        "`{method}` in jury.rs is not used\nhelp: to judge with it, run `{}`; to judge without it, comment it out",
        task.set_command(settings)
    )
}

/// The lines that do not depend on how a version of the template is worded.
fn code_lines(source: &str) -> impl Iterator<Item = &str> {
    source
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with("//") && !line.starts_with("unimplemented!"))
}

/// The names of the functions in `impl Jury for Setter { ... }` that are written. `None` if the text has no such block.
fn jury_methods(source: &str) -> Option<Vec<String>> {
    let tokens: Vec<TokenTree> = rust_source::tokens(source).ok()?.into_iter().collect();
    let header = tokens.windows(2).position(|pair| is_word(&pair[0], "Jury") && is_word(&pair[1], "for"))?;
    let items = first_block(&tokens[header..])?;
    let mut methods = Vec::new();
    for (index, pair) in items.windows(2).enumerate() {
        if is_word(&pair[0], "fn") {
            let body = first_block(&items[index..])?;
            if !body.first().is_some_and(|start| is_word(start, "unimplemented") || is_word(start, "todo")) {
                methods.push(pair[1].to_string());
            }
        }
    }
    Some(methods)
}

/// What the first pair of braces holds.
fn first_block(tokens: &[TokenTree]) -> Option<Vec<TokenTree>> {
    tokens.iter().find_map(|token| match token {
        TokenTree::Group(block) if block.delimiter() == Delimiter::Brace => Some(block.stream().into_iter().collect()),
        _ => None,
    })
}

fn is_word(token: &TokenTree, word: &str) -> bool {
    matches!(token, TokenTree::Ident(ident) if ident == word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_jurys_own_functions_count() {
        let source =
            "fn check() {} impl contest_jury::Jury for S { fn a() { fn check() {} } /* fn check */ fn b() {} }";
        assert_eq!(jury_methods(source).unwrap(), ["a", "b"]);
        assert_eq!(jury_methods(BLANK_JURY).unwrap(), ["generate"]);
    }
}
