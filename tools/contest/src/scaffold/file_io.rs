//! Making a template's solution use the problem's files.

use crate::system::rust_source;
use contest_problem::FileIo;
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use std::ops::Range;

/// shared-io's entry points, each with the number of arguments that come before `solve`.
const ENTRY_POINTS: [(&str, usize); 3] = [("run", 0), ("run_small", 0), ("run_with_stack", 1)];

/// Wraps what the solution passes to shared-io's entry point, and keeps all else. `None` if it calls no such function.
pub fn adapt(solution: &str, file_io: &FileIo) -> Option<String> {
    let tokens = rust_source::tokens(solution).ok()?;
    let mut places = Vec::new();
    find_solvers(tokens, solution, &mut places);
    if places.is_empty() {
        return None;
    }
    let mut adapted = solution.to_owned();
    for place in places.into_iter().rev() {
        let solver = &solution[place.clone()];
        let line_start = solution[..place.start].rfind('\n').map_or(0, |end| end + 1);
        let call = solution[line_start..place.start].trim_start();
        let is_statement = call.starts_with("shared_io::") && solution[..line_start].trim_end().ends_with(['{', ';']);
        if is_statement && solver.chars().all(|c| c.is_alphanumeric() || c == '_') {
            let indent = &solution[line_start..place.start - call.len()];
            adapted.insert_str(line_start, &statements(solver, indent, file_io));
        } else {
            adapted.replace_range(place, &file_io.wrap(solver));
        }
    }
    Some(adapted)
}

/// A line for each file, since rustfmt would break one line that has both.
fn statements(solver: &str, indent: &str, file_io: &FileIo) -> String {
    let mut lines = String::new();
    for one in [FileIo { input: None, ..file_io.clone() }, FileIo { output: None, ..file_io.clone() }] {
        if one.is_used() {
            lines += &format!("{indent}let {solver} = {};\n", one.wrap(solver));
        }
    }
    lines
}

/// Adds the place of each argument that an entry point runs, in the order of the text.
fn find_solvers(tokens: TokenStream, solution: &str, places: &mut Vec<Range<usize>>) {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    for (index, token) in tokens.iter().enumerate() {
        let TokenTree::Group(group) = token else { continue };
        match entry_point(&tokens[..index], solution).and_then(|skipped| last_argument(group, skipped)) {
            Some(place) => places.push(place),
            None => find_solvers(group.stream(), solution, places),
        }
    }
}

/// If these tokens end in the name of an entry point, the number of its arguments before `solve`.
fn entry_point(tokens: &[TokenTree], solution: &str) -> Option<usize> {
    let (name, before) = tokens.split_last()?;
    let (name, skipped) = ENTRY_POINTS.into_iter().find(|(known, _)| name.to_string() == *known)?;
    let is_ours = match before {
        [.., TokenTree::Ident(module), _, TokenTree::Punct(colon)] if colon.as_char() == ':' => module == "shared_io",
        [.., TokenTree::Punct(dot)] if dot.as_char() == '.' => false,
        // A bare name is imported, unless the solution has a function of its own.
        _ => {
            solution.contains("shared_io")
                && !["(", "<"].iter().any(|end| solution.contains(&format!("fn {name}{end}")))
        }
    };
    is_ours.then_some(skipped)
}

fn last_argument(call: &Group, skipped: usize) -> Option<Range<usize>> {
    if call.delimiter() != Delimiter::Parenthesis {
        return None;
    }
    let is_comma = |token: &TokenTree| matches!(token, TokenTree::Punct(punct) if punct.as_char() == ',');
    let mut tokens: Vec<TokenTree> = call.stream().into_iter().collect();
    tokens.pop_if(|last| is_comma(last));
    let argument = tokens.splitn(skipped + 1, is_comma).nth(skipped)?;
    Some(argument.first()?.span().byte_range().start..argument.last()?.span().byte_range().end)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_an_entry_point_runs_is_wrapped() {
        let file_io = FileIo { input: Some("in".to_owned().try_into().unwrap()), output: None };
        for (solution, solver) in [
            ("// é shared_io::run(x)\nfn main() { shared_io::run_small(@) }", "solve"),
            ("fn main() { shared_io::run_with_stack(f(1, 2), @,) }", "|a, b| solve(a, b)"),
            ("use shared_io::*; fn main() { with_stack(9, || run(@)); a.run(1); b::run(2) }", "solve"),
            ("fn run(a: u8) {} fn main() { run(1); shared_io::run(@) }", "solve"),
        ] {
            let expected = solution.replace('@', &format!("shared_io::from_file(\"in\", {solver})"));
            assert_eq!(adapt(&solution.replace('@', solver), &file_io), Some(expected));
        }
        assert_eq!(adapt("fn main() { println!(\"shared_io::run(solve)\") }", &file_io), None);
    }
}
