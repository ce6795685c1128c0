//! Which files a command may replace with its result. Every path that the user names for output comes through here.

use super::Workspace;
use crate::system::files;
use anyhow::{Result, bail};
use std::path::Path;

const SOURCE_EXTENSIONS: [&str; 14] =
    ["rs", "py", "c", "cc", "cpp", "cxx", "h", "hpp", "sh", "java", "kt", "go", "js", "rb"];

/// Writes a result to a file that is new, or that holds an earlier result.
pub fn write(workspace: &Workspace, path: &Path, content: &str) -> Result<()> {
    check(workspace, path)?;
    files::replace(path, content)
}

/// Fails if writing there would destroy a source, a manifest, a case or a snapshot.
pub fn check(workspace: &Workspace, path: &Path) -> Result<()> {
    let Some(real) = path.canonicalize().ok().filter(|real| real.is_file()) else { return Ok(()) };
    match kind_of(workspace, path).or_else(|| kind_of(workspace, &real)) {
        Some(kind) => {
            bail!("{} is {kind}, and is never overwritten\nhelp: choose another file with -o", path.display())
        }
        None => Ok(()),
    }
}

fn kind_of(workspace: &Workspace, path: &Path) -> Option<&'static str> {
    let name = path.file_name()?.to_string_lossy().to_lowercase();
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    let root = workspace.root().canonicalize().unwrap_or_else(|_| workspace.root().into());
    // The folders above the file stand for the crates that are no members, such as the archived ones.
    let mut crates: Vec<&Path> = workspace.metadata.packages.iter().map(contest_builder::package_dir).collect();
    crates.extend(path.ancestors().filter(|dir| dir.starts_with(&root) && dir.join("Cargo.toml").is_file()));
    let is_in = |dir: &str| {
        let mut folders = crates.iter().filter_map(|folder| folder.join(dir).canonicalize().ok());
        folders.any(|folder| path.starts_with(folder))
    };
    let is_target =
        workspace.metadata.packages.iter().flat_map(|package| &package.targets).any(|target| target.src_path == path);
    let content = std::fs::read(path).unwrap_or_default();
    let holds_code = SOURCE_EXTENSIONS.contains(&extension) && !is_bundle(&content) || content.starts_with(b"#!");
    if matches!(extension, "toml" | "lock") || name.ends_with(".toml.in") || name == "justfile" {
        Some("a manifest")
    } else if extension == "snap" || name.ends_with(".snap.new") {
        Some("a snapshot")
    } else if is_in("cases") || contest_problem::is_case_file(path) {
        Some("part of a case")
    } else if is_target || is_in("src") || holds_code && !content.is_empty() {
        Some("a source file")
    } else {
        None
    }
}

fn is_bundle(content: &[u8]) -> bool {
    let text = String::from_utf8_lossy(content);
    text.lines().take_while(|line| line.starts_with("// ")).any(|line| line.starts_with("// Submit as Rust "))
}
