//! Editing a problem's manifest.

use crate::system::files;
use anyhow::{Context, Result};
use std::path::Path;
use toml_edit::{Document, DocumentMut, InlineTable, Item, Table, TableLike, Value};

const BYTE_ORDER_MARK: char = '\u{FEFF}';

/// As [`edit_metadata`], on the manifest in `dir`.
pub fn change_metadata(dir: &Path, change: impl FnOnce(&mut dyn TableLike)) -> Result<()> {
    let path = dir.join("Cargo.toml");
    files::amend(&path, &edit_metadata(&fs_err::read_to_string(&path)?, change)?)
}

/// Changes the `[package.metadata.problem]` table of a manifest's text, keeping all else as it was typed.
pub fn edit_metadata(manifest: &str, change: impl FnOnce(&mut dyn TableLike)) -> Result<String> {
    let mut document: DocumentMut = manifest.parse()?;
    let mut table: &mut dyn TableLike = document.as_table_mut();
    for key in ["package", "metadata", "problem"] {
        let mut new = Table::new();
        new.set_implicit(key != "problem");
        table = table
            .entry(key)
            .or_insert(new.into())
            .as_table_like_mut()
            .with_context(|| format!("`{key}` is not a table"))?;
    }
    change(table);
    Ok(in_form_of(manifest, &document))
}

/// Adds an entry to `[dependencies]`, unless there is one under that key.
pub fn with_dependency(manifest: &str, key: &str, entry: Value) -> Result<String> {
    let mut document: DocumentMut = manifest.parse()?;
    let dependencies = document.entry("dependencies").or_insert(toml_edit::table());
    dependencies.as_table_like_mut().context("`dependencies` is not a table")?.entry(key).or_insert(entry.into());
    Ok(in_form_of(manifest, &document))
}

/// Adds `NAME.workspace = true` to `[dependencies]`, unless there is an entry of that name.
pub fn with_inherited(manifest: &str, name: &str) -> Result<String> {
    with_dependency(manifest, name, inherited())
}

/// The value of `NAME.workspace = true`.
pub fn inherited() -> Value {
    let mut entry = InlineTable::from_iter([("workspace", true)]);
    entry.set_dotted(true);
    entry.into()
}

/// The document's text with the manifest's byte order mark and line ends, which toml_edit does not keep.
pub fn in_form_of(manifest: &str, document: &DocumentMut) -> String {
    let mut text = document.to_string();
    if manifest.split_once('\n').is_some_and(|(first_line, _)| first_line.ends_with('\r')) {
        text = text.replace("\r\n", "\n").replace('\n', "\r\n");
    }
    if manifest.starts_with(BYTE_ORDER_MARK) && !text.starts_with(BYTE_ORDER_MARK) {
        text.insert(0, BYTE_ORDER_MARK);
    }
    text
}

/// Gives a key of the problem's table this value. The comments around an earlier value stay.
pub fn with_setting(manifest: &str, key: &str, mut value: Value) -> Result<String> {
    edit_metadata(manifest, |table| match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(earlier) => {
            *value.decor_mut() = earlier.decor().clone();
            *earlier = value;
        }
        None => drop(table.insert(key, value.into())),
    })
}

/// Removes a key of the problem's table. Its comments stay, which toml_edit would remove with it.
pub fn without_setting(manifest: &str, key: &str) -> Result<String> {
    let document = Document::parse(manifest)?;
    let table = document.get("package").and_then(|package| package.get("metadata")?.get("problem"));
    let Some((name, value)) = table.and_then(|table| table.as_table_like()?.get_key_value(key)) else {
        return Ok(manifest.into());
    };
    if let Some((name, value)) = name.span().zip(value.span()) {
        let line_start = manifest[..name.start].rfind('\n').map_or(0, |end| end + 1);
        let is_in_braces = table.is_some_and(Item::is_inline_table);
        if !is_in_braces && manifest[line_start..name.start].trim().is_empty() {
            let rest = manifest[value.end..].trim_start_matches([' ', '\t', '\r']);
            return Ok(format!("{}{}", &manifest[..line_start], rest.strip_prefix('\n').unwrap_or(rest)));
        }
    }
    edit_metadata(manifest, |table| drop(table.remove(key)))
}
