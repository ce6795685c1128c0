//! Choosing the case to debug.

use crate::judging::{self, cases};
use crate::system::files;
use crate::terminal::print;
use crate::workspace::ProblemCrate;
use anyhow::{Result, bail};
use cargo_metadata::Target;
use contest_problem::{Case, Task};
use std::path::Path;

/// The case or the file that `--case` names, or else every case. There is at least one.
pub fn candidates(task: &Task, wanted: Option<&str>) -> Result<Vec<Case>> {
    if task.grading.interactor().is_some() && !wanted.is_some_and(|name| is_other_file(task, Path::new(name))) {
        bail!(
            "`{0}` is interactive, so its cases are the interactor's input and not the solution's\n\
             help: `contest test {0} --debug --verbose` shows the dialogue. Save the interactor's lines in a file, \
             and run `contest debug {0} --case FILE`",
            task.name
        );
    }
    cases::chosen(task, None, wanted)
}

/// Of several cases, the first that fails is the one to look into.
pub fn choose<'c>(problem: &ProblemCrate, target: &Target, cases: &'c [Case]) -> &'c Case {
    if let [only] = cases {
        return only;
    }
    let (case, reason) = match first_failure(problem, target, cases) {
        Ok(Some(failed)) => (failed, "the first case that fails".into()),
        Ok(None) => (&cases[0], "since no case fails".into()),
        Err(error) => (&cases[0], format!("since the cases cannot be judged ({error:#})")),
    };
    print::note(format_args!("using {}, {reason}; --case chooses another", case.name));
    case
}

fn first_failure<'c>(problem: &ProblemCrate, target: &Target, cases: &'c [Case]) -> Result<Option<&'c Case>> {
    let referee = judging::referee(problem, &problem.build_judged_quietly(target)?)?;
    for case in cases {
        if !referee.judge(case, files::scratch()?.path())?.outcome.is_accepted() {
            return Ok(Some(case));
        }
    }
    Ok(None)
}

/// Whether this is a file outside the problem's cases.
fn is_other_file(task: &Task, path: &Path) -> bool {
    let Ok(file) = path.canonicalize() else { return false };
    file.is_file() && !task.cases_dir().canonicalize().is_ok_and(|cases| file.starts_with(cases))
}
