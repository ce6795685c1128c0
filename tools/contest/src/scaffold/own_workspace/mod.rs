//! The files of a user's own workspace. They are all inside this program, which needs no checkout to write them.

mod merge;
mod record;
mod reformatted;
mod update;

pub use record::is_outdated;
pub use update::{Action, update};

use super::template;
use std::collections::BTreeMap;

/// The versions that this program was built with. Cargo drops the entries that a workspace does not use.
const LOCK_FILE: &str = include_str!(concat!(env!("OUT_DIR"), "/Cargo.lock"));

const ROOT: [(&str, &str); 10] = [
    ("Cargo.toml", include_str!("../../../workspace/Cargo.toml.in")),
    ("README.md", include_str!("../../../workspace/README.md")),
    ("justfile", include_str!("../../../workspace/justfile.in")),
    (".cargo/config.toml", include_str!("../../../workspace/config.toml")),
    (".gitattributes", include_str!("../../../workspace/gitattributes")),
    (".gitignore", include_str!("../../../workspace/gitignore")),
    (".contest/rustfmt.toml", include_str!("../../../workspace/rustfmt.toml")),
    ("shared-io/rustfmt.toml", include_str!("../../../workspace/rustfmt.toml")),
    ("crates/.keep/src/.gitkeep", ""),
    ("snapshots/.gitkeep", ""),
];

/// A crate that is copied into the workspace, so that its tests need only Rust.
struct Library {
    dir: &'static str,
    manifest: &'static str,
    files: &'static [(&'static str, &'static str)],
}

const LIBRARIES: [Library; 7] = [
    Library {
        dir: "shared-io",
        manifest: include_str!("../../../workspace/shared-io.toml"),
        files: shared_io::sources::FILES,
    },
    Library {
        dir: ".contest/compare",
        manifest: include_str!("../../../workspace/compare.toml"),
        files: contest_compare::sources::FILES,
    },
    Library {
        dir: ".contest/judge",
        manifest: include_str!("../../../workspace/judge.toml"),
        files: contest_judge::sources::FILES,
    },
    Library {
        dir: ".contest/jury",
        manifest: include_str!("../../../workspace/jury.toml"),
        files: contest_jury::sources::FILES,
    },
    Library {
        dir: ".contest/suite",
        manifest: include_str!("../../../workspace/suite.toml"),
        files: contest_suite::sources::FILES,
    },
    Library {
        dir: ".contest/test-all",
        manifest: include_str!("../../../workspace/test-all.toml"),
        files: contest_test_all::sources::FILES,
    },
    Library {
        dir: ".contest/problem",
        manifest: include_str!("../../../workspace/problem.toml"),
        files: contest_problem::sources::FILES,
    },
];

/// Each file's path, with `/` between folders, and its text, with LF line ends.
fn files() -> BTreeMap<String, String> {
    let mut files = BTreeMap::new();
    let mut add = |path: String, text: &str| files.insert(path, text.replace("\r\n", "\n"));
    for (path, text) in ROOT {
        add(path.into(), text);
    }
    for (path, text) in template::BUILT_IN {
        let suffix = if path == "Cargo.toml" { ".in" } else { "" };
        add(format!("template/{path}{suffix}"), text);
    }
    for library in LIBRARIES {
        add(format!("{}/Cargo.toml", library.dir), library.manifest);
        for (path, text) in library.files {
            add(format!("{}/{path}", library.dir), &without_tests(text));
        }
    }
    files
}

/// A library's own tests end its files, and never run in a user's workspace.
fn without_tests(source: &str) -> String {
    let source = source.replace("\r\n", "\n");
    source.split("\n#[cfg(test)]\nmod tests {").next().unwrap_or_default().into()
}
