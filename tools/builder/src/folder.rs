//! The folder that holds one kind of build, with its wrapper, its records and its finished programs.

use crate::program::Program;
use crate::rustc::ask;
use crate::{Rustc, Stamp, hash_of};
use anyhow::{Context, Result};
use cargo_metadata::Metadata;
use fs_err as fs;
use std::env::consts::EXE_SUFFIX;
use std::fs::File;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::process::Command;

const WRAPPER: &str = include_str!("wrapper.rs");

/// The content of a `CACHEDIR.TAG`. Cargo cleans only a folder that has one, and writes it only into one that it makes.
const CACHE_TAG: &str = "Signature: 8a477f597d28d172789f06886806bc55\n";

/// Other runs wait for the folder while this value lives.
#[derive(Debug)]
pub(crate) struct Folder {
    pub path: PathBuf,
    _lock: File,
}

impl Folder {
    /// Opens the folder for `key` below `parent`. It is emptied if it was copied or moved, as it holds absolute paths.
    pub fn lock(parent: &Path, key: &impl Hash) -> Result<Self> {
        let path = parent.join(hash_of(&(key, WRAPPER, CACHE_TAG)));
        fs::create_dir_all(parent)?;
        let lock = fs::File::create(path.with_extension("lock"))?.into_file();
        lock.lock().with_context(|| format!("cannot lock {}", path.display()))?;

        let (home, expected) = (path.join("home"), path.as_os_str().as_encoded_bytes());
        if !fs::read(&home).is_ok_and(|found| found == expected) {
            if path.exists() {
                fs::remove_dir_all(&path)?;
            }
            create_target_dir(&path)?;
            fs::write(&home, expected)?;
        }
        Ok(Self { path, _lock: lock })
    }

    /// Where the wrapper writes its records.
    pub fn records(&self) -> PathBuf {
        self.path.join("records")
    }

    /// Puts a copy of a program where no other package's program of the same name replaces it.
    pub fn keep_program(&self, program: Program, executable: &Path) -> Result<PathBuf> {
        let Program { target, symbols } = program;
        let dir = self.path.join("programs").join(hash_of(&(&target.src_path, &target.name, symbols)));
        let (copy, stamp) = (dir.join(format!("{}{EXE_SUFFIX}", target.name)), dir.join(".stamp"));
        if !Stamp::load_if_current(&stamp).is_some_and(|stamp| stamp.has_output(executable)) {
            link_or_copy_program(executable, &copy)?;
            Stamp::new(&[], &[executable.into(), copy.clone()]).save(&stamp)?;
        }
        Ok(copy)
    }
}

/// The folder in the workspace's target folder that holds all that the tools keep between runs. It exists afterwards.
pub fn cache_dir(metadata: &Metadata) -> Result<PathBuf> {
    let target_dir = metadata.target_directory.as_std_path();
    if !target_dir.exists() {
        create_target_dir(target_dir)?;
    }
    let dir = target_dir.join("contest");
    fs::create_dir_all(&dir)?;
    Ok(dir)
}

fn create_target_dir(dir: &Path) -> Result<()> {
    fs::create_dir_all(dir)?;
    Ok(fs::write(dir.join("CACHEDIR.TAG"), CACHE_TAG)?)
}

/// Replaces `copy` in one step, since another run may be executing it.
pub fn copy_program(executable: &Path, copy: &Path) -> Result<()> {
    let draft = copy.with_extension("new");
    fs::create_dir_all(copy.with_file_name(""))?;
    fs::copy(executable, &draft)?;
    Ok(fs::rename(draft, copy)?)
}

/// As [`copy_program`], but on Linux the copy takes no room. Cargo removes a program before it builds it again, so a
/// hard link keeps its content. Windows could not remove it while the link runs, and a copy on macOS is a clone already.
fn link_or_copy_program(executable: &Path, copy: &Path) -> Result<()> {
    if cfg!(target_os = "linux") {
        let draft_dir = copy.with_file_name("");
        fs::create_dir_all(&draft_dir)?;
        let drafts = tempfile::tempdir_in(draft_dir)?;
        let draft = drafts.path().join("program");
        if fs::hard_link(executable, &draft).is_ok() {
            return Ok(fs::rename(draft, copy)?);
        }
    }
    copy_program(executable, copy)
}

/// Compiles the wrapper, unless that has been done with this compiler.
pub(crate) fn wrapper(cache_dir: &Path, rustc: &Rustc) -> Result<PathBuf> {
    let folder = Folder::lock(&cache_dir.join("wrappers"), &rustc.version)?;
    let (program, stamp) = (folder.path.join(format!("wrapper{EXE_SUFFIX}")), folder.path.join("stamp"));
    if Stamp::load_if_current(&stamp).is_none() {
        fs::write(folder.path.join("wrapper.rs"), WRAPPER)?;
        let mut command = Command::new(&rustc.program);
        command.current_dir(&folder.path).args(["wrapper.rs", "--edition=2021", "-Cstrip=debuginfo"]);
        ask(&mut command).context("the compiler cannot build a small program")?;
        Stamp::new(&[], std::slice::from_ref(&program)).save(&stamp)?;
    }
    Ok(program)
}
