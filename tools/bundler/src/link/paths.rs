//! Paths that start at a crate's root, which is now a module.

use super::survey::Survey;
use crate::Edition;
use crate::graph::{Crate, Role};
use crate::sources::Sources;
use crate::syntax::{Item, ItemKind, Kind, Token, Tokens, UseTree, is_keyword, is_std_macro, lex, walk};
use crate::text::{Edits, Text};
use anyhow::Result;

/// The path of a crate's root in the bundle.
pub fn root_of(krate: &Crate) -> String {
    if krate.role == Role::Solution { "crate".into() } else { format!("crate::{}", krate.module) }
}

pub fn rewrite(text: &Text, krate: &Crate, crates: &[Crate], survey: &Survey, sources: &mut Sources) -> Result<Text> {
    let tokens = lex(text.as_str())?;
    let (root, is_library) = (root_of(krate), krate.role != Role::Solution);
    let renamed = super::scope::extern_crate_names(&tokens);
    let mut edits = Edits::default();
    walk(&tokens, &mut |tokens, index, place| {
        let token = &tokens[index];
        let mut replace = |span, path: String| {
            if place.call.is_some_and(|name| survey.stringifiers.contains(name) && !is_std_macro(name)) {
                let cause = "this path must change in a bundle, and the macro around it turns it into text";
                sources.forbid(text, tokens[index].end(), cause, "import the name with `use`, and pass that");
            }
            edits.replace(span, path);
        };
        match token.text {
            "$crate" if is_library => edits.insert(token.end(), format!("::{}", krate.module)),
            // In an exported macro, `crate` is whichever crate expands it.
            "crate" if is_library && !place.exported && tokens.before(index, 1) != "extern" => {
                let is_visibility =
                    tokens.len() == 1 && text.as_str()[..place.previous - 1].trim_end().ends_with("pub");
                replace(token.span(), if is_visibility { format!("in {root}") } else { root.clone() });
            }
            "::" if starts_a_path(tokens, index) => {
                let name = tokens.ident_at(index + 1).unwrap_or_default();
                let is_in_root = krate.edition == Edition::E2015 || renamed.contains(&name);
                if is_in_root && !matches!(name, "std" | "core") {
                    replace(token.span(), format!("{root}::"));
                } else if let Some(&target) = krate.externs.get(name) {
                    let binds_it = matches!(tokens.at(index + 2), ";") && crates[target].module != name;
                    let alias = if binds_it { format!(" as {name}") } else { String::new() };
                    replace(tokens[index..index + 2].span(), root_of(&crates[target]) + &alias);
                }
            }
            "use" if krate.edition == Edition::E2015 => start_imports_at(&root, &tokens[index..], &mut edits),
            _ => {}
        }
        let proc_macro = token.ident().and_then(|name| krate.externs.get(name)).map(|&target| &crates[target]);
        if let Some(target) = proc_macro.filter(|target| target.role == Role::ProcMacro)
            && (tokens.at(index + 1) == "::" || tokens.before(index, 1) == "crate")
        {
            let cause = format!("`{}` is a procedural macro, which only Cargo can run", target.package.name);
            let way_round = "write out the code that it generates, or use a `macro_rules!` macro";
            sources.forbid(text, token.end(), cause, way_round);
        }
    });
    Ok(text.edited(edits))
}

/// Whether the `::` at `index` comes before a path's first segment.
fn starts_a_path(tokens: &[Token], index: usize) -> bool {
    let continues = match tokens.get(index.wrapping_sub(1)) {
        Some(before) if before.kind == Kind::Ident => !is_keyword(before.text),
        // `<T>::name` continues a path, where `impl<T> ::name::Trait` starts one.
        Some(before) if before.kind == Kind::Meta || before.text == ">" => before.end() == tokens[index].start,
        // So does the end of a macro's repetition, as in `$($part)::+`.
        _ => tokens.before(index, 2) == "$" || tokens.before(index, 3) == "$",
    };
    !continues && tokens.ident_at(index + 1).is_some()
}

/// In the 2015 edition, the path of a `use` starts at the crate's root.
fn start_imports_at(root: &str, tokens: &[Token], edits: &mut Edits) {
    let Some(item) = Item::parse(tokens).filter(|item| item.kind == ItemKind::Use) else { return };
    let mut firsts: Vec<&Token> =
        UseTree::of(&item).leaves().iter().filter(|leaf| !leaf.is_global).map(|leaf| leaf.path[0]).collect();
    firsts.dedup_by_key(|first| first.start);
    for first in firsts {
        if first.kind == Kind::Ident && !matches!(first.text, "self" | "super" | "crate" | "std" | "core") {
            edits.insert(first.start, format!("{root}::"));
        }
    }
}
