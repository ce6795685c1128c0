//! Bringing our part of a file up to date, where the user has edited that file.

use crate::workspace::manifest::in_form_of;
use crate::workspace::members;
use anyhow::{Context, Result};
use toml_edit::{DocumentMut, Item, Table};

/// The keys of the root manifest that the template and the snapshot tests rely on.
const OUR_KEYS: [&[&str]; 7] = [
    &["workspace", "dependencies", "shared-io"],
    &["workspace", "dependencies", "contest-jury"],
    &["workspace", "dependencies", "contest-suite"],
    &["workspace", "dependencies", "insta"],
    &["profile", "dev", "build-override", "incremental"],
    &["profile", "dev", "build-override", "strip"],
    &["profile", "test", "strip"],
];
/// This entry of `members` made every workspace build the jury's library.
const FORMER_MEMBER: &str = ".contest/*";
const TEST_ALL: &str = "cargo run --quiet --profile test --package contest-test-all -- --tests";
const FORMER_TEST_ALL: &str = "cargo test --workspace --tests";

/// The user's text with what is new in ours. For a file that has no such parts, it is the user's text.
pub fn merged(name: &str, users: &str, ours: &str) -> Result<String> {
    match name {
        "Cargo.toml" => manifest(users, ours),
        "justfile" => Ok(justfile(users, ours)),
        ".gitignore" | ".gitattributes" => {
            Ok(appended(users, ours.lines().filter(|line| !users.lines().any(|own| own == *line))))
        }
        _ => Ok(users.into()),
    }
}

fn manifest(users: &str, ours: &str) -> Result<String> {
    let mut document: DocumentMut = members::upgrade(users)?.parse()?;
    let ours: DocumentMut = ours.parse()?;
    for path in OUR_KEYS {
        let (mut own, mut our) = (document.as_item_mut(), ours.as_item());
        for key in path {
            our = &our[key];
            let mut table = Table::new();
            table.set_implicit(true);
            let missing = if our.is_table() { Item::Table(table) } else { our.clone() };
            own = own
                .as_table_like_mut()
                .with_context(|| format!("`{key}` is not in a table"))?
                .entry(key)
                .or_insert(missing);
        }
    }
    let own = document["workspace"]["members"].as_array_mut().context("`members` is not a list")?;
    for entry in ours["workspace"]["members"].as_array().into_iter().flatten().filter_map(|entry| entry.as_str()) {
        if entry.starts_with(".contest/") && !own.iter().any(|known| known.as_str() == Some(entry)) {
            own.push(entry);
        }
    }
    own.retain(|entry| entry.as_str() != Some(FORMER_MEMBER));
    Ok(in_form_of(users, &document))
}

/// Gives `test-all` our command, and adds the recipes that the user's file lacks.
fn justfile(users: &str, ours: &str) -> String {
    let mut missing = Vec::new();
    for recipe in ours.split("\n\n") {
        let Some(name) = recipe.lines().find_map(recipe_name) else { continue };
        // Our `test-all` needs variables that the user's file lacks.
        if name != "test-all" && !users.lines().any(|line| recipe_name(line) == Some(name)) {
            missing.push("");
            missing.extend(recipe.lines());
        }
    }
    appended(&users.replace(FORMER_TEST_ALL, TEST_ALL), missing.into_iter())
}

/// The name of the recipe or the alias that this line starts.
fn recipe_name(line: &str) -> Option<&str> {
    let is_alias = line.starts_with("alias ");
    let line = line.strip_prefix("alias ").unwrap_or(line).trim_start_matches('@');
    let name = line.split([' ', ':']).next()?;
    (line.contains(':') && (is_alias || !line.contains(":=")) && name.starts_with(char::is_alphabetic)).then_some(name)
}

fn appended<'l>(text: &str, lines: impl Iterator<Item = &'l str>) -> String {
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let mut text = text.to_owned();
    for line in lines {
        if !text.is_empty() && !text.ends_with('\n') {
            text += line_end;
        }
        text += line;
        text += line_end;
    }
    text
}
