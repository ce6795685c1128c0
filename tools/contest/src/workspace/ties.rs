//! What keeps a problem from being archived: the paths that moving it would break.

use super::Workspace;
use super::choose::is_problem;
use cargo_metadata::Package;
use contest_builder::package_dir;
use contest_problem::read_text;
use contest_test_all::CRATES;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

pub struct Ties {
    crates: PathBuf,
    /// For a folder, why something else needs it to stay.
    needed: HashMap<PathBuf, String>,
}

impl Ties {
    pub fn of(workspace: &Workspace) -> Self {
        let root = workspace.root();
        let mut ties = Self { crates: root.join(CRATES), needed: HashMap::new() };
        for package in &workspace.metadata.packages {
            let dir = package_dir(package);
            for path in package.dependencies.iter().filter_map(|dependency| dependency.path.as_ref()) {
                ties.note(path.as_std_path(), dir, &format!("{} depends on it", package.name));
            }
            if is_problem(package) {
                ties.note(dir, dir, &format!("it holds the problem {}", package.name));
                for path in paths_leaving(dir) {
                    ties.note(&path, dir, &format!("{} uses a file of it", package.name));
                }
            }
        }
        for path in paths_in_root_manifest(root) {
            ties.note(&path, root, "the workspace's Cargo.toml names it as a dependency");
        }
        ties
    }

    /// Why the problem has to stay, if it has to.
    pub fn holding(&self, package: &Package) -> Option<String> {
        let dir = package_dir(package);
        if !dir.starts_with(&self.crates) || dir == self.crates {
            return Some(format!("it is not below {CRATES}/"));
        }
        if let Some(reason) = self.needed.get(dir) {
            return Some(reason.clone());
        }
        let paths = paths_leaving(dir);
        let sibling = paths.iter().find_map(|path| path.strip_prefix(&self.crates).ok())?;
        Some(format!("it uses {} by a relative path", Path::new(CRATES).join(sibling).display()))
    }

    /// Notes that what is in `user` needs `path`. A folder that holds both can move.
    fn note(&mut self, path: &Path, user: &Path, reason: &str) {
        for folder in path.ancestors().take_while(|folder| folder.starts_with(&self.crates)) {
            let is_nested_problem = path == user && folder != user;
            if is_nested_problem || !user.starts_with(folder) {
                self.needed.entry(folder.into()).or_insert_with(|| reason.into());
            }
        }
    }
}

/// The existing files and folders outside `dir` that its manifests, its Rust code and its links reach with `../`.
///
/// That covers path dependencies, checkers, `#[path]` and `include!`.
fn paths_leaving(dir: &Path) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for entry in WalkDir::new(dir).into_iter().filter_entry(|entry| entry.file_name() != "target").flatten() {
        let file = entry.path();
        let mut relative = Vec::from_iter(file.read_link());
        if file.extension().is_some_and(|extension| extension == "rs" || extension == "toml") {
            let text = read_text(file).unwrap_or_default();
            for quoted in text.split(['"', '\'', '\n']).filter(|part| part.contains("../")) {
                relative.extend(quoted.split(' ').chain([quoted]).map(PathBuf::from));
            }
        }
        for path in relative {
            let path = without_dots(&file.with_file_name(path));
            if !path.starts_with(dir) && !dir.starts_with(&path) && path.exists() {
                paths.push(path);
            }
        }
    }
    paths
}

fn paths_in_root_manifest(root: &Path) -> Vec<PathBuf> {
    let manifest: toml::Table = read_text(&root.join("Cargo.toml")).unwrap_or_default().parse().unwrap_or_default();
    let mut tables = Vec::from_iter(manifest.get("workspace").and_then(|workspace| workspace.get("dependencies")));
    tables.extend(manifest.get("patch").and_then(toml::Value::as_table).into_iter().flat_map(toml::Table::values));
    let mut paths = Vec::new();
    for (_, dependency) in tables.into_iter().filter_map(toml::Value::as_table).flatten() {
        paths.extend(dependency.get("path").and_then(toml::Value::as_str).map(|path| without_dots(&root.join(path))));
    }
    paths
}

fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path {
        if part == ".." {
            plain.pop();
        } else {
            plain.push(part);
        }
    }
    plain
}
