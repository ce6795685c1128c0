//! Finished bundles, kept under a hash of everything that went into them.

use crate::Submission;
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

    /// The stored submission, if its source files are unchanged. Cargo does not watch those for other targets.
    pub fn load(&self) -> Option<Submission> {
        let (hash, mut submission): (u64, Submission) =
            serde_json::from_slice(&std::fs::read(self.0.join(RECORD)).ok()?).ok()?;
        submission.bundle.binary = self.binary();
        (self.binary().is_file() && hash == hash_of_files(&submission.bundle.inputs)).then_some(submission)
    }

    /// Keeps the submission and a copy of its binary, and returns it pointing at that copy.
    pub fn store(&self, mut submission: Submission) -> Result<Submission> {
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
        std::fs::copy(&submission.bundle.binary, draft.binary())?;
        std::fs::write(
            draft.0.join(RECORD),
            serde_json::to_vec(&(hash_of_files(&submission.bundle.inputs), &submission))?,
        )?;
        if self.load().is_none() {
            std::fs::remove_dir_all(&self.0).ok();
        }
        // The rename fails if another run has stored the same bundle, and then either copy will do.
        let kept = if std::fs::rename(&draft.0, &self.0).is_ok() { self } else { &draft };
        submission.bundle.binary = kept.binary();
        Ok(submission)
    }
}

fn hash_of_files(files: &[PathBuf]) -> u64 {
    let mut hasher = DefaultHasher::new();
    files.iter().for_each(|file| std::fs::read(file).ok().hash(&mut hasher));
    hasher.finish()
}
