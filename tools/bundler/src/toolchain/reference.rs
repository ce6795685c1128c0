//! The reference build: Cargo's own build of the program, without the crates that nobody names.

use super::recording::recording_copy;
use super::wanted::{self, Packages};
use crate::compiler::diagnostics::unloadable_crate;
use anyhow::Result;
use cargo_metadata::Target;
use contest_builder::{Build, Builder, CompileError, Substitutions};
use std::path::Path;

/// One program, and what builds it.
pub struct Cargo<'m> {
    pub builder: Builder<'m>,
    pub target: &'m Target,
}

impl Cargo<'_> {
    /// Builds with these flags in place of the user's `RUSTFLAGS`.
    ///
    /// # Errors
    /// The program does not compile. The message is the compiler's.
    pub fn build_reference(&self, flags: &[String]) -> Result<Build> {
        let mut also_named = Vec::new();
        loop {
            let packages = wanted::packages(self.builder.metadata, self.builder.package, self.target, &also_named);
            let error = match self.builder.reference(self.target, flags, &|dir| substitutions(&packages, dir)) {
                Ok(build) => return Ok(build),
                Err(error) => error,
            };
            // A macro may name a crate that no source file does.
            let known = also_named.len();
            if let Some(failure) = error.downcast_ref::<CompileError>() {
                for name in failure.errors.iter().filter_map(unloadable_crate) {
                    if !also_named.iter().any(|known| known == name) {
                        also_named.push(name.to_owned());
                    }
                }
            }
            if also_named.len() == known || packages.unnamed.is_empty() {
                return Err(error);
            }
        }
    }

    /// Builds the libraries that the program names, and an empty `main` in its place.
    pub fn build_libraries(&self, flags: &[String]) -> Result<Build> {
        let packages = wanted::packages(self.builder.metadata, self.builder.package, self.target, &[]);
        self.builder.reference(self.target, flags, &|dir| {
            let empty = dir.join("empty.rs");
            if !empty.exists() {
                fs_err::create_dir_all(dir)?;
                fs_err::write(&empty, "fn main() {}\n")?;
            }
            let mut substitutions = substitutions(&packages, dir)?;
            substitutions.replace_root(self.builder.package, empty);
            Ok(substitutions)
        })
    }
}

fn substitutions(packages: &Packages, dir: &Path) -> Result<Substitutions> {
    let mut substitutions = Substitutions::default();
    for package in &packages.unnamed {
        substitutions.skip(package);
    }
    for package in &packages.wanted {
        if let Some(root_file) = recording_copy(package, dir)? {
            substitutions.replace_root(package, root_file);
        }
    }
    Ok(substitutions)
}
