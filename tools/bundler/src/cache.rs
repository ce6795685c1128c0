//! Finished bundles, kept under a hash of everything that went into them.

use crate::Bundle;
use anyhow::{Context, Result};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// An older entry goes when a new one arrives. A younger one may be in use by another run.
const GRACE: Duration = Duration::from_secs(600);
const RECORD: &str = "bundle.json";

pub struct Entry(PathBuf);

impl Entry {
    pub fn new(dir: &Path, inputs: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        // A new build of the tool may bundle differently.
        let tool = std::env::current_exe().and_then(|path| path.metadata()?.modified()).ok();
        (inputs, tool).hash(&mut hasher);
        Self(dir.join(format!("{:016x}", hasher.finish())))
    }

    fn binary(&self) -> PathBuf {
        self.0.join("Main").with_extension(std::env::consts::EXE_EXTENSION)
    }

    pub fn load(&self) -> Option<Bundle> {
        let bundle: Bundle = serde_json::from_slice(&std::fs::read(self.0.join(RECORD)).ok()?).ok()?;
        self.binary().is_file().then(|| Bundle { binary: self.binary(), ..bundle })
    }

    /// Keeps the bundle and a copy of its binary, and returns it pointing at that copy.
    pub fn store(&self, bundle: Bundle) -> Result<Bundle> {
        let dir = self.0.parent().context("the cache has no folder")?;
        std::fs::create_dir_all(dir).with_context(|| format!("cannot create {}", dir.display()))?;
        for other in dir.read_dir()?.flatten() {
            if other
                .metadata()
                .and_then(|data| data.modified())
                .is_ok_and(|time| time.elapsed().is_ok_and(|age| age > GRACE))
            {
                std::fs::remove_dir_all(other.path()).ok();
            }
        }
        let draft = Self(tempfile::tempdir_in(dir)?.keep());
        std::fs::copy(&bundle.binary, draft.binary())?;
        std::fs::write(draft.0.join(RECORD), serde_json::to_vec(&bundle)?)?;
        if self.load().is_none() {
            std::fs::remove_dir_all(&self.0).ok();
        }
        // The rename fails if another run has stored the same bundle, and then either copy will do.
        let kept = if std::fs::rename(&draft.0, &self.0).is_ok() { self } else { &draft };
        Ok(Bundle { binary: kept.binary(), ..bundle })
    }
}
