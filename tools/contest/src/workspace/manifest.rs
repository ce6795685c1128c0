//! Editing a problem's manifest.

use crate::system::files;
use anyhow::{Context, Result};
use std::path::Path;
use toml_edit::{DocumentMut, Table, TableLike};

/// As [`edit_metadata`], on the manifest in `dir`.
pub fn change_metadata(dir: &Path, change: impl FnOnce(&mut dyn TableLike)) -> Result<()> {
    let path = dir.join("Cargo.toml");
    files::replace(&path, &edit_metadata(&fs_err::read_to_string(&path)?, change)?)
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
    Ok(document.to_string())
}
