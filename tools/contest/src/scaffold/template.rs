//! The files of a new crate.

use super::file_io;
use crate::system::text;
use crate::terminal::print;
use anyhow::{Context, Result};
use contest_problem::ProblemTable;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

/// Cargo would take a folder with a `Cargo.toml` for a package, and leave it out of ours.
const SUFFIX: &str = "in";
/// Where a workspace may keep its own template. A file there replaces the built-in one of that name.
const FOLDERS: [&str; 2] = ["tools/contest/template", "template"];
/// The built-in `jury.rs`, which generates no input.
pub const BLANK_JURY: &str = include_str!("../../template/jury.rs");
/// The one for an interactive problem, whose `interact` is not written yet.
pub const BLANK_INTERACTOR: &str = include_str!("../../template/interactive/jury.rs");
pub const MANIFEST: &str = include_str!("../../template/Cargo.toml.in");
pub const SNAPSHOT_TEST: &str = include_str!("../../template/tests/cases.rs");
const SOLUTION: &str = include_str!("../../template/src/main.rs");
/// An interactive problem gets these files from the template's folder of that name.
const INTERACTIVE: (&str, [&str; 2]) = ("interactive", ["jury.rs", "src/main.rs"]);
pub const BUILT_IN: [(&str, &str); 6] = [
    ("Cargo.toml", MANIFEST),
    ("interactive/jury.rs", BLANK_INTERACTOR),
    ("interactive/src/main.rs", include_str!("../../template/interactive/src/main.rs")),
    ("jury.rs", BLANK_JURY),
    ("src/main.rs", SOLUTION),
    ("tests/cases.rs", SNAPSHOT_TEST),
];

/// Each file's path and text, with the placeholders filled in.
pub fn render(root: &Path, name: &str, table: &ProblemTable) -> Result<BTreeMap<PathBuf, String>> {
    let mut files: BTreeMap<PathBuf, String> =
        BUILT_IN.iter().map(|&(path, text)| (path.into(), text.into())).collect();
    for folder in FOLDERS.map(|folder| root.join(folder)).iter().filter(|folder| folder.is_dir()) {
        for entry in WalkDir::new(folder).into_iter().filter_entry(|entry| !is_litter(entry)) {
            let entry = entry.with_context(|| format!("cannot list {}", folder.display()))?;
            if entry.path().is_dir() {
                continue;
            }
            let path = entry.path().strip_prefix(folder)?;
            let path = if path.with_extension("").ends_with("Cargo.toml") && path.extension() == Some(SUFFIX.as_ref()) {
                path.with_extension("")
            } else {
                path.into()
            };
            match text::read_file(entry.path(), text::LARGEST_SOURCE) {
                Ok(text) => _ = files.insert(path, text),
                // The crate would not be what the user means without such a file.
                Err(error) if path.extension().is_some_and(|end| end == "rs" || end == "toml") => return Err(error),
                Err(error) => print::note(format_args!("left out of the template: {error:#}")),
            }
        }
    }
    let (folder, variants) = INTERACTIVE;
    for path in variants {
        if let Some(text) = files.remove(&Path::new(folder).join(path))
            && table.interactor.is_some()
        {
            files.insert(path.into(), text);
        }
    }
    let values = [("name", Some(name)), ("url", table.url.as_deref())];
    let filled = |text: &str| -> String { text.split_inclusive('\n').filter_map(|line| fill(line, &values)).collect() };
    for text in files.values_mut() {
        *text = filled(text);
    }
    let files_used = table.file_io();
    if files_used.is_used()
        && let Some(solution) = files.get_mut(Path::new("src/main.rs"))
    {
        let stand_in =
            format!("// Your template does not call shared-io, so it cannot be adapted to file IO.\n{SOLUTION}");
        let adapted = file_io::adapt(solution, &files_used).or_else(|| file_io::adapt(&filled(&stand_in), &files_used));
        *solution = adapted.context("the built-in template calls no entry point of shared-io")?;
    }
    Ok(files)
}

/// Whether an editor, a file manager or Python has left this behind.
fn is_litter(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy().to_lowercase();
    [".ds_store", "thumbs.db", "desktop.ini", "__pycache__", "4913"].contains(&&*name)
        || ["._", ".#", "#", ".new-"].iter().any(|start| name.starts_with(start))
        || ["~", ".swp", ".swo", ".swx", ".kate-swp", ".bak", ".orig"].iter().any(|end| name.ends_with(end))
}

/// A line that needs a missing value is left out.
fn fill(line: &str, values: &[(&str, Option<&str>)]) -> Option<String> {
    values.iter().try_fold(line.to_owned(), |line, (key, value)| {
        let placeholder = format!("{{{{{key}}}}}");
        // Without these, a value is plain text in a comment and in a string alike.
        let plain = |value| {
            print::one_line(value).replace('"', "%22").replace('\\', "%5C").replace('*', "%2A").replace('\'', "%27")
        };
        if line.contains(&placeholder) { Some(line.replace(&placeholder, &plain((*value)?))) } else { Some(line) }
    })
}
