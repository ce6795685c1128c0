//! Remembering that a problem has passed its cases, for `list`.

use super::Workspace;
use crate::system::{files, fingerprint};
use contest_problem::Task;
use std::path::PathBuf;

/// What is known from a problem's last test.
pub enum LastPass {
    /// It failed, or there was none.
    None,
    /// It passed, and the solution, its settings and its cases are the same.
    Current,
    Outdated,
}

/// The state of a problem's files, noted before they are judged.
pub struct Witness {
    record: PathBuf,
    fingerprint: String,
}

impl Witness {
    pub fn new(workspace: &Workspace, task: &Task) -> Self {
        let mut files = vec![task.dir.join("Cargo.toml")];
        files.extend(fingerprint::users_files(&task.dir.join("src")));
        files.extend(fingerprint::users_files(&task.cases_dir()));
        Self { record: record_of(workspace, task), fingerprint: fingerprint::of(&files) }
    }

    /// Only `list` depends on the record, so a failure to write it stops nothing.
    pub fn record(&self, has_passed: bool) {
        if has_passed {
            files::replace(&self.record, &self.fingerprint).ok();
        } else {
            std::fs::remove_file(&self.record).ok();
        }
    }
}

pub fn of(workspace: &Workspace, task: &Task) -> LastPass {
    match std::fs::read_to_string(record_of(workspace, task)) {
        Ok(recorded) if recorded == Witness::new(workspace, task).fingerprint => LastPass::Current,
        Ok(_) => LastPass::Outdated,
        Err(_) => LastPass::None,
    }
}

fn record_of(workspace: &Workspace, task: &Task) -> PathBuf {
    workspace.metadata.target_directory.as_std_path().join("contest/passed").join(&task.name)
}
