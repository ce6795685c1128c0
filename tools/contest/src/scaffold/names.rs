//! Finding a free name for a crate.

use crate::workspace::Workspace;
use std::collections::HashSet;
use std::path::Path;

/// The names in use in a workspace and its archive, with `-` for `_`.
pub struct Names(HashSet<String>);

impl Names {
    /// A package that shares a dependency's name would make every `cargo -p` of it ambiguous, so those count too.
    pub fn of(workspace: &Workspace) -> Self {
        let mut taken = HashSet::new();
        for package in workspace.metadata.packages.iter().chain(workspace.archived_problems()) {
            taken.insert(package.name.replace('_', "-"));
            for dependency in &package.dependencies {
                taken.insert(dependency.name.replace('_', "-"));
            }
        }
        Self(taken)
    }

    /// Takes the first of `wanted`, `wanted-2` and so on that neither a package nor anything in `folder` has.
    pub fn take(&mut self, wanted: &str, folder: &Path) -> String {
        let mut name = wanted.to_owned();
        let mut number = 1;
        while folder.join(&name).symlink_metadata().is_ok() || !self.0.insert(name.replace('_', "-")) {
            number += 1;
            name = format!("{wanted}-{number}");
        }
        name
    }
}
