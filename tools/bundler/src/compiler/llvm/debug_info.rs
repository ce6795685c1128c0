//! Reads files and lines from a module's debug information.

use super::module::Module;
use super::tokens::unescape;
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

/// A place in the source. A line or a column that is not given is 0.
#[derive(Clone, Copy)]
pub struct Position<'a> {
    pub file: SourceFile<'a>,
    pub line: usize,
    pub column: usize,
}

/// A record such as `!7 = !DIFile(filename: "src/main.rs", directory: "/p")`. It is cheaper to compare than a path.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct SourceFile<'a>(&'a str);

impl SourceFile<'_> {
    pub fn path(self) -> Option<PathBuf> {
        Some(path_after(self.0, "directory: \"")?.join(path_after(self.0, "filename: \"")?))
    }
}

impl Module {
    /// The position of a function's header or of an instruction. For inlined code, it is the callee's.
    pub fn position_of(&self, code: &str) -> Option<Position<'_>> {
        let node = self.node(leading_number(code.rsplit_once("!dbg !")?.1)?)?;
        let line = number_after(node, "line: ").unwrap_or(0);
        let column = number_after(node, "column: ").unwrap_or(0);
        let scope = if node.contains("!DILocation(") { self.node(number_after(node, "scope: !")?)? } else { node };
        let file = SourceFile(self.node(number_after(scope, "file: !")?)?);
        Some(Position { file, line, column })
    }

    fn node(&self, number: usize) -> Option<&str> {
        let range = self.metadata.get_or_init(|| self.index_metadata()).get(&number)?;
        Some(&self.text[range.clone()])
    }

    fn index_metadata(&self) -> FxHashMap<usize, Range<usize>> {
        let mut nodes = FxHashMap::default();
        let mut start = self.metadata_start.unwrap_or(self.text.len());
        for line in self.text[start..].split_inclusive('\n') {
            if let Some(number) = line.strip_prefix('!').and_then(leading_number) {
                nodes.insert(number, start..start + line.len());
            }
            start += line.len();
        }
        nodes
    }
}

/// Whether a file belongs to std, or to a crate that std is built from.
pub fn is_std(file: &Path) -> bool {
    ["/rustc", "/rust/deps", "/cargo/registry"].iter().any(|folder| file.starts_with(folder)) || is_in_sysroot(file)
}

/// Whether a file is among the sources of std that are installed with the compiler.
pub fn is_in_sysroot(file: &Path) -> bool {
    file.ancestors().any(|folder| folder.ends_with("rustlib/src/rust/library"))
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
