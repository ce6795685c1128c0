//! Finding the workspace that holds a problem.

use crate::read_text;
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};

/// The first line of the manifest that archived problems are built through.
pub const GENERATED_HEADING: &str =
    "# Generated from ../Cargo.toml for each build of an archived problem. Do not edit.";

/// The path and the content of the root manifest of the workspace that holds `dir`, found as Cargo finds it.
///
/// The archive's generated manifest is passed over, so an archived problem has the same root as any other.
pub fn workspace_manifest(dir: &Path) -> Result<Option<(PathBuf, toml::Table)>> {
    for path in std::path::absolute(dir)?.ancestors().map(|dir| dir.join("Cargo.toml")).filter(|path| path.is_file()) {
        let text = read_text(&path)?;
        if text.starts_with(GENERATED_HEADING) {
            continue;
        }
        let manifest: toml::Table = toml::from_str(&text).with_context(|| format!("in {}", path.display()))?;
        if manifest.contains_key("workspace") {
            return Ok(Some((path, manifest)));
        }
        if let Some(root) = manifest.get("package").and_then(|package| package.get("workspace")?.as_str()) {
            return workspace_manifest(&fs_err::canonicalize(path.with_file_name(root))?);
        }
    }
    Ok(None)
}
