//! The archive's `Cargo.toml`: what a member takes from the root manifest, as seen from one folder further down.

use contest_problem::GENERATED_HEADING;
use std::path::Path;
use toml::{Table, Value};

const ROOT_KEYS: [&str; 4] = ["cargo-features", "patch", "profile", "replace"];
const WORKSPACE_KEYS: [&str; 5] = ["dependencies", "lints", "metadata", "package", "resolver"];
/// The keys of `[workspace.package]` that name a file.
const FILE_KEYS: [&str; 2] = ["license-file", "readme"];

/// `members` are relative to the archive.
pub fn generate(root: &Table, members: &[&Path]) -> String {
    let mut manifest = only(root, &ROOT_KEYS);
    let mut workspace = only(root.get("workspace").and_then(Value::as_table).unwrap_or(&Table::new()), &WORKSPACE_KEYS);
    if let Some(resolver) = resolver_of_root_package(root) {
        workspace.entry("resolver").or_insert(resolver.into());
    }
    workspace.insert("members".into(), Vec::from_iter(members.iter().map(|member| as_pattern(member))).into());

    rebase_dependencies(workspace.get_mut("dependencies"));
    rebase_dependencies(manifest.get_mut("replace"));
    for (_, patches) in manifest.get_mut("patch").and_then(Value::as_table_mut).into_iter().flatten() {
        rebase_dependencies(Some(patches));
    }
    if let Some(package) = workspace.get_mut("package") {
        for key in FILE_KEYS {
            rebase(package.get_mut(key));
        }
    }
    manifest.insert("workspace".into(), workspace.into());
    format!("{GENERATED_HEADING}\n{manifest}")
}

/// The names of the packages that `[workspace.dependencies]` takes from a folder.
pub fn libraries(root: &Table) -> Vec<&str> {
    let dependencies = root.get("workspace").and_then(|workspace| workspace.get("dependencies")?.as_table());
    let mut names = Vec::new();
    for (key, dependency) in dependencies.into_iter().flatten() {
        if dependency.get("path").is_some() {
            names.push(dependency.get("package").and_then(Value::as_str).unwrap_or(key));
        }
    }
    names
}

fn only(table: &Table, keys: &[&str]) -> Table {
    let mut kept = table.clone();
    kept.retain(|key, _| keys.contains(&key));
    kept
}

/// A root that is a package too chooses the resolver, if only by its edition.
fn resolver_of_root_package(root: &Table) -> Option<&str> {
    let package = root.get("package")?;
    if let Some(resolver) = package.get("resolver") {
        return resolver.as_str();
    }
    let mut edition = package.get("edition")?;
    if edition.is_table() {
        edition = root.get("workspace")?.get("package")?.get("edition")?;
    }
    match edition.as_str()? {
        "2015" | "2018" => None,
        "2021" => Some("2"),
        _ => Some("3"),
    }
}

/// Cargo reads each member as a glob.
fn as_pattern(member: &Path) -> String {
    let mut pattern = String::new();
    for character in member.to_string_lossy().chars() {
        match character {
            '[' | ']' | '*' | '?' => pattern.extend(['[', character, ']']),
            std::path::MAIN_SEPARATOR => pattern.push('/'),
            _ => pattern.push(character),
        }
    }
    pattern
}

fn rebase_dependencies(dependencies: Option<&mut Value>) {
    for (_, dependency) in dependencies.and_then(Value::as_table_mut).into_iter().flatten() {
        rebase(dependency.get_mut("path"));
    }
}

fn rebase(path: Option<&mut Value>) {
    if let Some(Value::String(path)) = path
        && !Path::new(path).has_root()
    {
        path.insert_str(0, "../");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_has_the_roots_settings_with_their_paths_rebased() {
        let root = r#"
            package = { name = "root", edition = "2021" }
            dependencies = { near.workspace = true }
            patch.crates-io.either.path = "vendor/either"
            profile.test.debug = false
            [workspace]
            members = ["crates/*"]
            default-members = ["crates/a"]
            package.readme = "README.md"
            dependencies = { near.path = "near", far.path = "/far", path = "1" }
        "#;
        let expected = r#"
            patch.crates-io.either.path = "../vendor/either"
            profile.test.debug = false
            [workspace]
            resolver = "2"
            members = ["round [[]2[]]/a"]
            package.readme = "../README.md"
            dependencies = { near.path = "../near", far.path = "/far", path = "1" }
        "#;
        let generated = generate(&root.parse().unwrap(), &[Path::new("round [2]/a")]);
        assert_eq!(generated.parse::<Table>().unwrap(), expected.parse::<Table>().unwrap());
    }
}
