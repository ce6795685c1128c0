//! Turning a suite into a problem's settings and cases.
//!
//! A problem has one comparison and one time limit, where a suite may have one for each case. Whatever the suite
//! accepts must not be rejected here, so an answer that cannot be judged as the suite says is not judged.

use super::suite::{Answer, Case, Rule, Suite};
use crate::scaffold::Draft;
use crate::scaffold::draft::Caveat;
use contest_problem::{Compare, USUAL_TIME_MS};
use std::collections::BTreeMap;
use std::num::NonZeroU64;
use std::path::Path;

/// The text of each file, by its path in the crate.
pub type Files = BTreeMap<String, String>;

/// Fills in the draft's settings, and returns the cases and the checker. The solution's package is in `package_dir`.
pub fn carry_over(suite: Suite, package_dir: &Path, draft: &mut Draft) -> Files {
    let mut files = Files::new();
    set_time_limit(&suite, draft);
    if suite.is_interactive {
        draft.table.interactor = Some("./interactor".into());
        draft.caveats.push("it is interactive; to test it, add a testlib `interactor` and its cases".into());
        return files;
    }
    if suite.cases.is_empty() {
        draft.caveats.push("its test suite has no samples".into());
    }

    let rule = match suite.cases.first() {
        Some(first) if all_have(&suite.cases, &first.terms.rule) => first.terms.rule.clone(),
        _ => suite.terms.rule,
    };
    match &rule {
        // cargo-compete writes `Lines` whatever the judge does, so the judge's profile knows better.
        Rule::Lines => {}
        Rule::Exact => draft.table.compare = Some(Compare::Lines),
        Rule::SplitWhitespace => draft.table.compare = Some(Compare::Tokens),
        Rule::Float { tolerance } if *tolerance < 1.0 => draft.table.tolerance = Some(*tolerance),
        Rule::Float { .. } => leave_ungraded("it allows an error of 1 or more", "checker=COMMAND", draft),
        Rule::Checker { command } => {
            files.insert("checker.sh".into(), checker_script(command));
            let setting = "checker='bash checker.sh'";
            if !all_have(&suite.cases, &rule) {
                leave_ungraded("its checker.sh is for only some of its cases", setting, draft);
            } else if may_need_files(command, package_dir) {
                leave_ungraded("its checker.sh may need files that were not copied", setting, draft);
            } else {
                draft.table.checker = Some("bash checker.sh".into());
            }
        }
    }

    let mut set_aside = Vec::new();
    for (index, case) in suite.cases.into_iter().enumerate() {
        let name = format!("sample-{}", index + 1);
        files.insert(format!("cases/{name}.in"), case.input);
        let (answer, can_judge) = match case.answer {
            Answer::Absent => continue,
            Answer::Text(answer) => (answer, draft.table.any_answer || accepts_all_of(&rule, &case.terms.rule)),
            Answer::Ambiguous(answer) => (answer, draft.table.checker.is_some()),
        };
        if can_judge {
            files.insert(format!("cases/{name}.out"), answer);
        } else {
            files.insert(format!("ungraded/{name}.out"), answer);
            set_aside.push(name);
        }
    }
    if !set_aside.is_empty() {
        let text = format!(
            "a case with its own `match` or with `out: null` runs ungraded, and its answer is in ungraded/: {}",
            set_aside.join(", ")
        );
        draft.caveats.push(text.as_str().into());
    }
    files
}

/// The longest limit of any case becomes the problem's.
fn set_time_limit(suite: &Suite, draft: &mut Draft) {
    let default = NonZeroU64::new(USUAL_TIME_MS);
    let stated = suite.terms.time_limit_ms;
    draft.table.time_limit_ms = stated;
    let longest = suite.cases.iter().filter_map(|case| case.terms.time_limit_ms).max();
    if let (Some(longest), Some(others)) = (longest, stated.or(default))
        && longest > others
    {
        draft.table.time_limit_ms = Some(longest);
        let text = format!("its time limit is {longest} ms, which one of its cases has, in place of {others} ms");
        draft.caveats.push(text.as_str().into());
    }
}

fn leave_ungraded(reason: &str, setting: &'static str, draft: &mut Draft) {
    draft.table.any_answer = true;
    draft
        .caveats
        .push(Caveat::with_setting(&format!("{reason}, so no output is graded until it has a checker"), setting));
}

fn all_have(cases: &[Case], rule: &Rule) -> bool {
    cases.iter().all(|case| case.terms.rule == *rule)
}

/// Whether the problem's rule takes every output that a case's own rule takes.
fn accepts_all_of(problems: &Rule, own: &Rule) -> bool {
    match (problems, own) {
        (Rule::Float { tolerance }, Rule::Float { tolerance: own }) => own <= tolerance,
        (_, Rule::Exact | Rule::Lines) | (Rule::Float { .. }, Rule::SplitWhitespace) => true,
        _ => problems == own,
    }
}

/// Whether a command has a path or a pattern, runs a build tool, or names something in or above its package.
fn may_need_files(command: &str, package_dir: &Path) -> bool {
    if command.replace("/dev/null", "").contains(['/', '~']) || command.contains("*.") {
        return true;
    }
    for word in command.split(|c: char| !c.is_alphanumeric() && !"._-".contains(c)) {
        let is_file = package_dir.ancestors().any(|dir| dir.join(word).is_file());
        let is_script = [".py", ".sh", ".rb", ".js", ".pl", ".awk"].iter().any(|end| word.ends_with(end));
        if is_file || is_script || ["cargo", "make", "just", "git", "cd", "-m"].contains(&word) {
            return true;
        }
    }
    false
}

/// Runs a cargo-compete checker when it is called as a testlib one.
fn checker_script(command: &str) -> String {
    let quoted = command.replace('\'', r"'\''");
    format!(
        r#"# The checker of the cargo-compete test suite.
export INPUT="$1" ACTUAL_OUTPUT="$2" EXPECTED_OUTPUT="$3"
bash -c '{quoted}' >&2
case $? in
  0) exit 0 ;;
  126 | 127) exit 3 ;; # A program could not be started, which is no verdict.
  *) exit 1 ;;
esac
"#
    )
}
