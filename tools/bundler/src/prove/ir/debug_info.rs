//! Reads files and lines from a module's debug information.

use super::module::Module;
use super::tokens::unescape;
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

impl Module {
    /// The file and line of a function's or an instruction's metadata node. For inlined code, they are the callee's.
    pub fn position(&self, number: usize) -> Option<(PathBuf, usize)> {
        let node = self.node(number)?;
        let line = number_after(node, " line: ").unwrap_or(0);
        let scope = if node.contains("!DILocation(") { self.node(number_after(node, "scope: !")?)? } else { node };
        let file = self.node(number_after(scope, "file: !")?)?;
        Some((path_after(file, "directory: \"")?.join(path_after(file, "filename: \"")?), line))
    }

    fn node(&self, number: usize) -> Option<&str> {
        let range = self.metadata.get_or_init(|| self.index_metadata()).get(&number)?;
        Some(&self.text[range.clone()])
    }

    fn index_metadata(&self) -> FxHashMap<usize, Range<usize>> {
        let mut nodes = FxHashMap::default();
        let mut start = self.metadata_start;
        for line in self.text[start..].split_inclusive('\n') {
            if let Some(number) = line.strip_prefix('!').and_then(leading_number) {
                nodes.insert(number, start..start + line.len());
            }
            start += line.len();
        }
        nodes
    }
}

/// The metadata node that gives the position of this line of LLVM's text.
pub fn attachment(line: &str) -> Option<usize> {
    number_after(line, "!dbg !")
}

/// Whether a file belongs to std, or to a crate that std is built from.
pub fn is_std(file: &Path) -> bool {
    ["/rustc", "/rust/deps", "/cargo/registry"].iter().any(|folder| file.starts_with(folder))
        || file.ancestors().any(|folder| folder.ends_with("rustlib/src/rust/library"))
}

fn number_after(text: &str, key: &str) -> Option<usize> {
    leading_number(text.split_once(key)?.1)
}

fn leading_number(text: &str) -> Option<usize> {
    text.split(|character: char| !character.is_ascii_digit()).next()?.parse().ok()
}

fn path_after(text: &str, key: &str) -> Option<PathBuf> {
    let (escaped, _) = text.split_once(key)?.1.split_once('"')?;
    Some(String::from_utf8_lossy(&unescape(escaped)).into_owned().into())
}
