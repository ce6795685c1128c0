//! The manifests of imported crates.
//!
//! Until a solution is accepted, `cargo test --workspace` builds nothing of it: its targets have `test = false`.

use super::Solution;
use super::dependencies::{Features, Library};
use crate::scaffold::add_missing;
use crate::system::files;
use crate::workspace::manifest::edit_metadata;
use anyhow::{Context, Result};
use cargo_metadata::Package;
use contest_builder::package_dir;
use contest_problem::read_text;
use std::path::Path;
use toml_edit::{Array, DocumentMut, Table, Value, value};

/// `dependencies` is the manifest's table of that name.
pub fn of_solution(name: &str, solution: &Solution, dependencies: &Table) -> Result<String> {
    let edition = &solution.code.edition;
    let origin = Value::from(&solution.origin);
    let root = path_value(&solution.code.sources.root);
    let features = if solution.features.is_empty() { String::new() } else { features_section(&solution.features) };
    let test_edition = if edition == "2015" { "edition = \"2021\"\n" } else { "" };
    let text = format!(
        r#"[package]
name = "{name}"
version = "0.1.0"
edition = "{edition}"
publish = false
autobins = false
autolib = false

[package.metadata.problem]

[package.metadata.imported]
from = {origin}

{features}[dependencies]
{dependencies}
[dev-dependencies]
contest-suite.workspace = true
insta.workspace = true

[[bin]]
name = "{name}"
path = {root}
test = false

[[test]]
name = "cases"
harness = false
{test_edition}# `contest accept` switches this on.
test = false

[lints.rust]
# Codeforces and AtCoder set these.
unexpected_cfgs = {{ level = "warn", check-cfg = ["cfg(ONLINE_JUDGE)", "cfg(atcoder)"] }}
"#
    );
    edit_metadata(&text, |table| add_missing(table, &solution.draft.table))
}

pub fn of_library(name: &str, library: &Library, dependencies: &Table) -> String {
    let edition = &library.code.edition;
    let root = path_value(&library.code.sources.root);
    let proc_macro = if library.is_proc_macro { "proc-macro = true\n" } else { "" };
    let features = features_section(&library.features);
    format!(
        r#"[package]
name = "{name}"
version = "0.1.0"
edition = "{edition}"
publish = false
autobins = false

[lib]
path = {root}
{proc_macro}test = false
doctest = false

{features}[dependencies]
{dependencies}"#
    )
}

fn features_section(features: &Features) -> String {
    let mut table = Table::new();
    for (feature, implied) in features {
        table.insert(feature, value(Array::from_iter(implied)));
    }
    format!("[features]\n{table}\n")
}

fn path_value(path: &Path) -> Value {
    path.to_string_lossy().replace('\\', "/").into()
}

/// The package and the target that an imported crate was copied from.
pub fn origin(package: &Package) -> Option<&str> {
    package.metadata["imported"]["from"].as_str()
}

pub fn is_imported(package: &Package) -> bool {
    origin(package).is_some()
}

/// Lets the workspace's tests cover an imported crate, now that it is known to compile.
pub fn switch_tests_on(package: &Package) -> Result<()> {
    let path = package_dir(package).join("Cargo.toml");
    let mut document: DocumentMut = read_text(&path)?.parse().with_context(|| format!("in {}", path.display()))?;
    if let Some(tests) = document.get_mut("test").and_then(|tests| tests.as_array_of_tables_mut()) {
        for test in tests.iter_mut() {
            if test.get("name").and_then(|name| name.as_str()) == Some("cases") {
                test.remove("test");
            }
        }
    }
    files::amend(&path, &document.to_string())
}
