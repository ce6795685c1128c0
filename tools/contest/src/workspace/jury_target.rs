//! Making a problem's manifest and its snapshot test agree with whether it has a `jury.rs`.
//!
//! A jury is an example of its package, so that an editor sees it, and a module of the snapshot test.

use super::manifest;
use crate::system::files;
use anyhow::{Context, Result};
use contest_problem::{read_text, workspace_manifest};
use std::path::Path;
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, value};

pub const FILE: &str = "jury.rs";
const TEST: &str = "tests/cases.rs";
const MODULE: &str = "#[path = \"../jury.rs\"]\nmod jury;\n";
const WITH_JURY: &str = "contest_jury::suite!().with_jury(jury::JURY)";
const WITHOUT_JURY: &str = "contest_suite::suite!()";

/// Whether the workspace that holds `dir` has this among its `[workspace.dependencies]`.
pub fn is_declared(dir: &Path, library: &str) -> Result<bool> {
    let (_, root) = workspace_manifest(dir)?.unwrap_or_default();
    Ok(root.get("workspace").and_then(|table| table.get("dependencies")?.get(library)).is_some())
}

/// As [`fit`], for a member of a workspace. Its next build would update the lock file too, but would ask the network.
pub fn fit_member(dir: &Path) -> Result<()> {
    if fit(dir)? {
        contest_builder::trim_lock_file(&dir.join("Cargo.toml"));
    }
    Ok(())
}

/// Adds the jury to the crate in `dir`, or takes it out, and returns whether the manifest has changed.
pub fn fit(dir: &Path) -> Result<bool> {
    if !is_declared(dir, "contest-jury")? {
        return Ok(false);
    }
    let has_jury = dir.join(FILE).is_file();
    let test = fit_test(dir, has_jury)?;

    let path = dir.join("Cargo.toml");
    let original = fs_err::read_to_string(&path)?;
    let mut document: DocumentMut = original.parse().with_context(|| format!("in {}", path.display()))?;
    let before = document.to_string();
    fit_example(&mut document, has_jury)?;
    let needs_jury = has_jury || test.contains("contest_jury::");
    let needs_suite = test.contains("contest_suite::");
    // Each of the two takes the other's place. Any other use of them is the user's own.
    for (library, is_needed) in [("contest-jury", needs_jury), ("contest-suite", needs_suite)] {
        if is_needed {
            let libraries = document.entry("dev-dependencies").or_insert(toml_edit::table());
            let libraries = libraries.as_table_like_mut().context("`dev-dependencies` is not a table")?;
            libraries.entry(library).or_insert(manifest::inherited().into());
        } else if needs_jury != needs_suite
            && let Some(libraries) = document.get_mut("dev-dependencies").and_then(Item::as_table_like_mut)
        {
            libraries.remove(library);
        }
    }
    if document.to_string() == before {
        return Ok(false);
    }
    files::amend(&path, &manifest::in_form_of(&original, &document))?;
    Ok(true)
}

/// Returns the test's text afterwards, which is empty if there is none.
fn fit_test(dir: &Path, has_jury: bool) -> Result<String> {
    let path = dir.join(TEST);
    if !path.is_file() {
        return Ok(String::new());
    }
    let text = read_text(&path)?.replace("\r\n", "\n");
    let fitted = if has_jury && text.contains(WITHOUT_JURY) {
        format!("{}\n{MODULE}", text.replace(WITHOUT_JURY, WITH_JURY))
    } else if !has_jury && text.contains(WITH_JURY) && text.contains(MODULE) {
        let suite = if is_declared(dir, "contest-suite")? { WITHOUT_JURY } else { "contest_jury::suite!()" };
        text.replace(WITH_JURY, suite).replace(&format!("\n{MODULE}"), "").replace(MODULE, "")
    } else {
        return Ok(text);
    };
    files::amend(&path, &fitted)?;
    Ok(fitted)
}

fn fit_example(document: &mut DocumentMut, has_jury: bool) -> Result<()> {
    let is_jury = |example: &Table| {
        example.get("path").and_then(Item::as_str).is_some_and(|path| Path::new(path).ends_with(FILE))
    };
    if !has_jury {
        if let Some(examples) = document.get_mut("example").and_then(Item::as_array_of_tables_mut) {
            examples.retain(|example| example.get("path").and_then(Item::as_str) != Some(FILE));
        }
        return Ok(());
    }
    let package = document.get("package").context("there is no [package]")?;
    let name = package.get("name").and_then(Item::as_str).context("[package] has no `name`")?;
    let mut jury = Table::from_iter([("name", format!("{name}-jury").as_str()), ("path", FILE)]);
    if package.get("edition").is_none_or(|edition| edition.as_str() == Some("2015")) {
        jury.insert("edition", value("2021"));
    }
    let examples = document.entry("example").or_insert(ArrayOfTables::new().into());
    if let Some(examples) = examples.as_array_of_tables_mut()
        && !examples.iter().any(is_jury)
    {
        examples.push(jury);
    }
    Ok(())
}
