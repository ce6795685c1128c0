//! The name by which code refers to a git dependency, which only that crate's own manifest tells.

use crate::system::files;
use crate::workspace::requirement::Requirement;

/// Has Cargo fetch the crate. `None` if it cannot.
pub fn library_name(requirement: &Requirement) -> Option<String> {
    let scratch = files::scratch().ok()?;
    let manifest = scratch.path().join("Cargo.toml");
    let text = format!(
        "[workspace]\n[package]\nname = 'importing'\nedition = '2021'\n[lib]\npath = 'lib.rs'\n[dependencies]\ntried = {}\n",
        requirement.entry("tried")
    );
    files::create(&manifest, &text).ok()?;
    contest_builder::lock_file::library_name(&manifest, &requirement.package).ok()
}
