//! Finished bundles, kept under a hash of everything that went into them.

use crate::Bundle;
use anyhow::Result;
use contest_builder::{Stamp, copy_program, hash_of};
use fs_err as fs;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// An older entry goes when a new one arrives. A younger one may be in use by another run.
const GRACE: Duration = Duration::from_secs(600);
const RECORD: &str = "bundle.json";
const STAMP: &str = "stamp";

/// The folder of one bundle. Whoever reads or writes it holds the lock of its reference build.
pub struct Entry(PathBuf);

impl Entry {
    pub fn new(dir: &Path, inputs: impl Hash) -> Self {
        // A new build of the tool may bundle differently.
        let tool = std::env::current_exe().and_then(|path| path.metadata()?.modified()).ok();
        Self(dir.join(hash_of(&(inputs, tool))))
    }

    fn binary(&self) -> PathBuf {
        self.0.join("Main").with_extension(std::env::consts::EXE_EXTENSION)
    }

    /// The stored bundle, if its source files are unchanged. Cargo does not watch those for other targets.
    pub fn load(&self) -> Option<Bundle> {
        Stamp::load_if_current(&self.0.join(STAMP))?;
        let mut bundle: Bundle = serde_json::from_slice(&fs::read(self.0.join(RECORD)).ok()?).ok()?;
        bundle.binary = self.binary();
        Some(bundle)
    }

    /// Keeps the bundle and a copy of its binary, and returns it pointing at that copy.
    pub fn store(&self, mut bundle: Bundle) -> Result<Bundle> {
        self.remove_old_neighbours();
        copy_program(&bundle.binary, &self.binary())?;
        fs::write(self.0.join(RECORD), serde_json::to_vec(&bundle)?)?;
        Stamp::new(&bundle.inputs, &[self.binary(), self.0.join(RECORD)]).save(&self.0.join(STAMP))?;
        bundle.binary = self.binary();
        Ok(bundle)
    }

    fn remove_old_neighbours(&self) {
        let Ok(neighbours) = self.0.with_file_name("").read_dir() else { return };
        for other in neighbours.flatten() {
            let modified = other.metadata().and_then(|data| data.modified());
            if modified.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > GRACE)) {
                fs::remove_dir_all(other.path()).ok();
            }
        }
    }
}
