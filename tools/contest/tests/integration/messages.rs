//! The main messages, whole.
#![cfg(target_os = "linux")]

use crate::support::{Project, fixture};
use insta::assert_snapshot;

const DOUBLE: &str = r#"fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    println!("{}", 2 * text.trim().parse::<i64>().unwrap());
}
"#;

/// A number before one of these depends on the machine or the compiler.
const UNITS: [&str; 6] = [" ms", " MiB", " KiB", " bytes", " function", " constant"];

/// Runs `contest`, and returns all that a user sees of it, in a form that is the same on every machine.
fn transcript(project: &Project, arguments: &[&str]) -> String {
    let ran = project.contest(arguments);
    let command = shlex::try_join(arguments.iter().copied()).unwrap();
    let code = ran.code.unwrap();
    let mut text = format!("$ contest {command}\nexit {code}\n[stdout]\n{}[stderr]\n{}", ran.stdout, ran.stderr);
    text = text.replace(project.target().to_str().unwrap(), "target");
    text = text.replace(project.path("").to_str().unwrap(), "");
    for unit in UNITS {
        text = hide_numbers_before(unit, &text);
    }
    text
}

/// Turns `AC     12 ms` into `AC # ms`.
fn hide_numbers_before(unit: &str, text: &str) -> String {
    let mut hidden = String::new();
    for piece in text.split_inclusive(unit) {
        let before = piece.strip_suffix(unit).unwrap_or_default();
        if before.ends_with(|last: char| last.is_ascii_digit()) {
            let start = before.trim_end_matches(|last: char| last.is_ascii_digit() || last == '.');
            let words = start.trim_end_matches(' ');
            let space = if words.len() < start.len() { " " } else { "" };
            hidden += &format!("{words}{space}#{unit}");
        } else {
            hidden += piece;
        }
    }
    hidden
}

fn doubling() -> Project {
    let project = Project::problem("judge = 'codeforces'\ntime-limit-ms = 30000", DOUBLE);
    project.case("two", "2\n", "4\n");
    project.case("zero", "0\n", "0\n");
    project
}

#[test]
fn failed_cases() {
    let project = doubling();
    let wrong = "cat; echo clue >&2";
    assert_snapshot!("wrong_answer", transcript(&project, &["test", "--cmd", wrong]));
    assert_snapshot!("quiet_wrong_answer", transcript(&project, &["test", "--quiet", "--cmd", wrong]));
    let crash = ["test", "--case", "two", "--cmd", "echo clue >&2; exit 3"];
    assert_snapshot!("runtime_error", transcript(&project, &crash));
    let slow = ["test", "--case", "two", "--cmd", "sleep 600", "--time-limit", "100"];
    assert_snapshot!("time_limit", transcript(&project, &slow));
}

#[test]
fn quiet_tests() {
    let project = Project::with_warm_target();
    project.write("Cargo.toml", "[workspace]\nresolver = '2'\nmembers = ['crates/*']");
    for (name, answer) in [("right", "4\n"), ("wrong", "5\n")] {
        let manifest = format!("[package]\nname = '{name}'\nedition = '2021'\n[package.metadata.problem]");
        project.write(&format!("crates/{name}/Cargo.toml"), manifest);
        project.write(&format!("crates/{name}/src/main.rs"), DOUBLE);
        project.add_case(name, "two", "2\n", answer);
        project.add_case(name, "zero", "0\n", "0\n");
    }
    assert_eq!(project.contest(&["test", "right", "--quiet"]).ok().stdout, "2 of 2 cases passed\n");
    assert_eq!(project.contest(&["test", "right", "--quiet", "--all"]).ok().stdout, "1 of 1 problem passed\n");
    assert_snapshot!("quiet_all", transcript(&project, &["test", "--quiet", "--all"]));
}

#[test]
fn bundles() {
    let project = doubling();
    assert_snapshot!("bundle_passes", transcript(&project, &["bundle"]));
    project.case("two", "2\n", "5\n");
    assert_snapshot!("bundle_fails_a_case", transcript(&project, &["bundle"]));
    project.write("src/main.rs", "fn main() {\n    println!(\"{}\", env!(\"CARGO_MANIFEST_DIR\"));\n}\n");
    assert_snapshot!("bundle_is_refused", transcript(&project, &["bundle", "-o", "Main.rs"]));
}

#[test]
fn a_failure_of_stress() {
    let project = doubling();
    let stress = ["stress", "--seed", "7", "--runs", "1", "--gen", "echo 5; true", "--ref", "echo 11"];
    assert_snapshot!("stress_fails", transcript(&project, &stress));
}

#[test]
fn making_and_naming_problems() {
    let project = Project::workspace();
    project.add_battle_royale("boj-19639-listed");
    project.add_problem("boj-20057-listed", "title = 'Tornado'", "fn main() {}", &fixture("tornado/jury.rs"));
    assert_snapshot!("new", transcript(&project, &["new", "https://codeforces.com/contest/4/problem/A"]));
    assert_snapshot!("list", transcript(&project, &["list"]));
    assert_snapshot!("unknown_name", transcript(&project, &["test", "nothing"]));
    assert_snapshot!("ambiguous_name", transcript(&project, &["test", "boj"]));
}
