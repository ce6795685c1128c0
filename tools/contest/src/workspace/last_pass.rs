//! Remembering whether a problem has passed its cases, for `list`.

use super::Workspace;
use crate::system::{files, fingerprint};
use contest_problem::Task;
use std::path::PathBuf;

/// A record of a failure has this before its fingerprint.
const FAILED: &str = "failed ";

/// What is known from a problem's last test.
pub enum LastPass {
    /// There was none.
    None,
    /// It passed, and the solution, its settings and its cases are the same.
    Current,
    Outdated,
    /// It did not pass, and nothing has changed since.
    Failed,
    FailedBeforeChange,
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
        let mark = if has_passed { "" } else { FAILED };
        files::replace(&self.record, &format!("{mark}{}", self.fingerprint)).ok();
    }
}

/// Whether the last test failed. This is quicker than [`of`], which reads every case.
pub fn has_failed(workspace: &Workspace, task: &Task) -> bool {
    std::fs::read_to_string(record_of(workspace, task)).is_ok_and(|recorded| recorded.starts_with(FAILED))
}

pub fn of(workspace: &Workspace, task: &Task) -> LastPass {
    let Ok(recorded) = std::fs::read_to_string(record_of(workspace, task)) else { return LastPass::None };
    let now = Witness::new(workspace, task).fingerprint;
    match recorded.strip_prefix(FAILED) {
        Some(then) if then == now => LastPass::Failed,
        Some(_) => LastPass::FailedBeforeChange,
        None if recorded == now => LastPass::Current,
        None => LastPass::Outdated,
    }
}

fn record_of(workspace: &Workspace, task: &Task) -> PathBuf {
    workspace.metadata.target_directory.as_std_path().join("contest/passed").join(&task.name)
}
