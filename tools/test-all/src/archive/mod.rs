//! The archive: problems that are no members of the workspace, so that Cargo and the editor never read them.
//!
//! `crates/a/b` is archived as `archive/a/b`. To build some of them, `archive/` becomes a workspace with only those as
//! its members. `manifest` writes its `Cargo.toml`, and `versions` its `Cargo.lock`.

mod lock_file;
mod manifest;
mod versions;

pub use versions::Versions;

use crate::crates::read_table;
use crate::{ARCHIVE, Crate, crate_folders};
use anyhow::{Context, Result, ensure};
use contest_problem::{GENERATED_HEADING, read_text};
use fs_err as fs;
use lock_file::LockFile;
use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

/// These are in the archive itself, so that they hold whatever the root's own files say.
const GIT_FILES: [(&str, &str); 2] = [
    (".gitignore", "# Generated for each build.\n/Cargo.toml\n/Cargo.lock\n/.lock\n/.draft\n"),
    (".gitattributes", "# Cases are exact bytes: line ends are part of what they test.\n**/cases/** -text\n"),
];

/// The archive of one workspace. Its folder need not exist.
#[derive(Clone, Debug)]
pub struct Archive {
    root: PathBuf,
}

/// The right to change the archive and to build in it. Other processes wait while this value lives.
#[derive(Debug)]
pub struct Turn {
    archive: Archive,
    _lock: File,
}

impl Archive {
    /// The archive of the workspace in `root`.
    pub fn of(root: &Path) -> Self {
        Self { root: root.into() }
    }

    /// Its folder.
    pub fn dir(&self) -> PathBuf {
        self.root.join(ARCHIVE)
    }

    /// The path of its generated manifest.
    pub fn manifest(&self) -> PathBuf {
        self.dir().join("Cargo.toml")
    }

    /// The folders of its crates. None of their manifests is read.
    pub fn folders(&self) -> Vec<PathBuf> {
        if self.is_another_project() { Vec::new() } else { crate_folders(&self.dir()) }
    }

    /// Reads the manifest of each of its problems.
    pub fn problems(&self) -> Vec<Crate> {
        let mut problems = Vec::new();
        for folder in self.folders() {
            let found = Crate::read(&folder);
            if found.is_problem() && !found.is_root {
                problems.push(found);
            }
        }
        problems
    }

    /// Makes the folder if need be, and waits until no other process uses it.
    pub fn take_turn(&self) -> Result<Turn> {
        ensure!(
            !self.is_another_project(),
            "{} belongs to another project, so this folder cannot hold the archive\nhelp: rename the folder",
            self.manifest().display()
        );
        let dir = self.dir();
        fs::create_dir_all(&dir)?;
        let lock = fs::File::create(dir.join(".lock"))?.into_file();
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            eprintln!("waiting for another command that uses {}", dir.display());
            lock.lock().with_context(|| format!("cannot lock a file in {}", dir.display()))?;
        }
        let turn = Turn { archive: self.clone(), _lock: lock };
        for (name, text) in GIT_FILES {
            if !dir.join(name).exists() {
                turn.write(name, text)?;
            }
        }
        Ok(turn)
    }

    fn is_another_project(&self) -> bool {
        read_text(&self.manifest()).is_ok_and(|text| !text.starts_with(GENERATED_HEADING))
    }
}

impl Turn {
    /// Makes these problems the members of the archive's workspace. They must be of one [group](Versions::group_of).
    pub fn select(&self, problems: &[&Crate]) -> Result<()> {
        let Archive { root } = &self.archive;
        let dir = self.archive.dir();
        let root_manifest = read_table(&root.join("Cargo.toml"))?;
        let mut members = Vec::new();
        for problem in problems {
            members.push(problem.dir.strip_prefix(&dir)?);
        }
        self.write("Cargo.toml", &manifest::generate(&root_manifest, &members))?;

        // Each layer overrides those before it. The first keeps what Cargo chose where no other has a version.
        let mut lock_file = LockFile::read(&dir.join("Cargo.lock")).unwrap_or_default().third_party();
        let current = LockFile::read(&root.join("Cargo.lock"))?;
        lock_file.overlay(&current);
        if let Some(first) = problems.first() {
            lock_file.overlay(&Versions::read(&self.archive)?.locked_for(&first.name));
        }
        // The workspace's libraries go on changing, and may need newer versions than those on record.
        lock_file.overlay(&current.needed_by(&manifest::libraries(&root_manifest)));
        self.write("Cargo.lock", &lock_file.to_text())
    }

    /// Notes the versions that the root's lock file has for these packages, before they leave it.
    pub fn record_versions(&self, names: &[&str]) -> Result<()> {
        let current = LockFile::read(&self.archive.root.join("Cargo.lock"))?;
        let mut versions = Versions::read(&self.archive)?;
        versions.add(names, &current.needed_by(names).third_party());
        self.write(versions::FILE, &versions.to_text())
    }

    /// Replaces a file of the archive in one step.
    fn write(&self, name: &str, text: &str) -> Result<()> {
        let draft = self.archive.dir().join(".draft");
        fs::write(&draft, text)?;
        Ok(fs::rename(draft, self.archive.dir().join(name))?)
    }
}
