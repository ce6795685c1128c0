//! Suggesting `contest archive`, once, when a workspace has so many problems that they slow it down.

use super::Workspace;
use crate::terminal::print;

/// Cargo reads every member for each build. This many add about half to the wait for a verdict.
const MANY_PROBLEMS: usize = 150;

/// `added` is the number of problems that the workspace has gained since it was read.
pub fn suggest_archive(workspace: &Workspace, added: usize) {
    let count = workspace.active_problems().len() + added;
    if count < MANY_PROBLEMS {
        return;
    }
    let Ok(cache_dir) = contest_builder::cache_dir(&workspace.metadata) else { return };
    let is_first_time = std::fs::File::create_new(cache_dir.join("suggested-archive")).is_ok();
    if is_first_time || added >= MANY_PROBLEMS {
        print::note(format_args!(
            "Cargo and your editor read all {count} problems in crates/, which slows every build\n  \
             help: `contest archive` moves the accepted ones out of their way, and `contest archive FILTER` any \
             others. Every command still finds them"
        ));
    }
}
