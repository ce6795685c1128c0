//! Checkers and interactors, by testlib's protocol and by Kattis's, with real processes.
#![cfg(unix)]

use crate::support::{Project, Ran};

/// A problem with one case, whose checker or interactor `./helper` is this script.
fn problem(metadata: &str, helper: &str) -> Project {
    let project = Project::problem(metadata, "fn main() {}");
    project.case("sum", "2 3\n", "5\n");
    project.script("helper", helper);
    project
}

fn judge(project: &Project, command: &str) -> Ran {
    project.contest(&["test", "--cmd", command])
}

#[test]
fn a_kattis_validator_reads_the_output_from_stdin() {
    let validator = r#"read found; [ "$found" = "$(cat "$2")" ] && exit 42; [ "$found" = zero ] && exit 0
        echo "$(cat "$1") is not $found" > "$3"judgemessage.txt; exit 43"#;
    let project = problem("checker = './helper'\nprotocol = 'kattis'", validator);
    judge(&project, "echo 5").ok();
    judge(&project, "echo 6").exits(1).gives("WA").says(&["the checker says: 2 3 is not 6"]);
    judge(&project, "echo zero").exits(1).says(&["the checker itself failed", "42 or 43"]);

    let project = problem("checker = './helper'", "exit 42");
    judge(&project, "echo 5").exits(1).says(&["the checker itself failed", "contest set protocol=kattis"]);
}

#[test]
fn a_kattis_validator_can_be_interactive() {
    let validator = r#"cat "$1"; read found; [ "$found" = "$(cat "$2")" ] && exit 42
        echo "not $found" > "$3"judgemessage.txt; exit 43"#;
    let project = problem("interactor = './helper'\nprotocol = 'kattis'", validator);
    judge(&project, "read a b; echo $((a + b))").ok();
    judge(&project, "read a b; echo 0").exits(1).gives("WA").says(&["the interactor says: not 0"]);
}

#[test]
fn a_partial_score_is_a_wrong_answer() {
    let project = problem("checker = './helper'", r#"read code message < "$2"; echo "$message" >&2; exit "$code""#);
    for verdict in ["7 points 0.5", "0 partially correct (0)", "3 partially correct (3)", "50 partially correct (50)"] {
        judge(&project, &format!("echo '{verdict}'")).exits(1).gives("WA").says(&["partial score"]);
    }
}

#[test]
fn a_checker_that_warns_and_then_crashes_has_failed() {
    let project = problem("checker = './helper'", r#"yes warning | head -n 20000 >&2; cat "$2" >&2; exit 1"#);
    for crash in ["Traceback (most recent call last):", "thread 'main' panicked at check.rs:1:1:"] {
        judge(&project, &format!("echo \"{crash}\"")).exits(1).says(&["the checker itself failed"]);
    }
    judge(&project, "echo 'found the word Traceback'").exits(1).gives("WA");
}

/// As testlib's `interactor-a-plus-b`, it accepts every reply and leaves it in its output file.
const RECORDER: &str = r#"cat "$1"; read reply; echo "$reply" > "$2""#;

#[test]
fn an_interactors_output_file_is_held_against_the_answer() {
    let project = problem("interactor = './helper'", RECORDER);
    judge(&project, "read a b; echo $((a + b))").ok();
    judge(&project, "read a b; echo 0").exits(1).gives("WA").says(&["expected `5`, found `0`"]);
    project.case("sum", "2 3\n", "? 1\n! 5\n");
    judge(&project, "read a b; echo 5").ok();

    let project = problem("interactor = './helper'\nchecker = './check'", RECORDER);
    project.script("check", r#"cmp -s "$2" "$3""#);
    judge(&project, "read a b; echo 5").ok();
    judge(&project, "read a b; echo 0").exits(1).gives("WA").says(&["the checker says"]);
}

#[test]
fn waiting_for_an_interactor_to_start_does_not_count() {
    let project = problem("interactor = './helper'\ntime-limit-ms = 200", &format!("sleep 4; {RECORDER}"));
    judge(&project, "read a b; echo 5").ok();
}

#[test]
fn a_missing_answer_is_not_an_empty_one() {
    let project = problem("checker = './helper'", r#"cmp -s "$2" "$3""#);
    std::fs::remove_file(project.path("cases/sum.out")).unwrap();
    for solution in ["true", "echo 5"] {
        judge(&project, solution).ok().says(&["sum  ran", "1 of 1 case ran within the limits"]);
    }
    judge(&project, "exit 3").exits(1).gives("RE");

    project.script("helper", r#"grep -q 5 "$2""#);
    judge(&project, "echo 5").ok().gives("AC");
    judge(&project, "echo 6").exits(1).gives("WA").says(&["no answer file"]);
}
