//! What passes for the wrong reason unless the tool looks for it, and what it must never overwrite.
#![cfg(target_os = "linux")]

use crate::support::{CONTEST, Project, checkout, run};
use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::MetadataExt;

/// The square of 50,000 does not fit, and the judge's build says nothing.
const SQUARE: &str = r#"fn main() {
    let n: i32 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();
    println!("{}", n * n);
}
"#;

const JURY: &str = r#"use contest_jury::{Choices, Jury, line, numbers};
contest_jury::main!(Setter);
struct Setter;
impl Jury for Setter {
    fn generate(&self, choices: &mut Choices) -> String { line([choices.int(0..=9)]) }
    fn reference(&self, input: &str) -> String { line([numbers::<i64>(input)[0].pow(2)]) }
    fn largest(&self, _: &mut Choices) -> Option<String> { Some(line([50_000])) }
}
"#;

/// A workspace with a problem of this name.
fn with_jury(name: &str, solution: &str) -> Project {
    let project = Project::workspace();
    project.add_problem(name, "", solution, JURY);
    project
}

#[test]
fn an_overflow_on_the_largest_input_gets_a_warning_with_its_line() {
    let project = with_jury("square", SQUARE);
    let warning = ["warning: crates/square/src/main.rs:3:20: attempt to multiply with overflow", "largest input"];
    project.contest(&["stress", "square", "--runs", "5"]).ok().says(&warning);
    project.contest(&["bundle", "square"]).ok().says(&warning);
    project.contest(&["stress", "square", "--runs", "5", "--debug"]).exits(1).gives("RE").says(&["main.rs:3:20"]);
}

#[test]
fn only_the_checked_build_panics_on_overflow() {
    let project = Project::problem("", SQUARE);
    project.append("Cargo.toml", "[profile.release]\noverflow-checks = true");
    project.case("wraps", "50000", "-1794967296");
    project.contest(&["test"]).ok();
    project.contest(&["test", "--debug"]).exits(1).gives("RE").says(&[
        "src/main.rs:3:20",
        "stack backtrace",
        "at ./src/main.rs:3",
    ]);
    let input = fs::File::open(project.path("cases/wraps.in")).unwrap();
    let ran = run(project.command(CONTEST).args(["run", "--debug"]).stdin(input)).exits(101);
    assert!(!ran.says(&["stack backtrace", "at ./src/main.rs:3"]).stderr.contains("core"));
}

#[test]
fn the_checked_build_keeps_debug_information_only_for_a_backtrace() {
    let project = Project::problem("", SQUARE).with_own_target();
    project.case("wraps", "50000", "-1794967296");
    let warning = ["warning: src/main.rs:3:20: attempt to multiply with overflow"];
    project.contest(&["test"]).ok();
    project.contest(&["bundle"]).ok().says(&warning);
    assert_eq!(programs_with_debug_information(&project), 0);

    project.contest(&["test", "--debug"]).exits(1).says(&["at ./src/main.rs:3"]);
    assert_eq!(programs_with_debug_information(&project), 1);
    project.contest(&["bundle"]).ok().says(&warning);

    // Neither form of the program outlives an edit.
    project.write("src/main.rs", SQUARE.replace("n * n", "n.wrapping_mul(n)"));
    project.contest(&["test", "--debug"]).ok();
    let bundled = project.contest(&["bundle"]).ok();
    assert!(!bundled.stderr.contains("overflow"), "{}", bundled.stderr);
}

/// The hard links to one program count once.
fn programs_with_debug_information(project: &Project) -> usize {
    let mut programs = BTreeSet::new();
    for entry in walkdir::WalkDir::new(project.path("target/contest")).into_iter().map(Result::unwrap) {
        let content = fs::read(entry.path()).unwrap_or_default();
        if content.starts_with(b"\x7FELF") && String::from_utf8_lossy(&content).contains("\0.debug_line\0") {
            programs.insert(fs::metadata(entry.path()).unwrap().ino());
        }
    }
    programs.len()
}

#[test]
fn a_slow_input_without_an_answer_tries_the_limits_from_then_on() {
    let slow = SQUARE.replace("n * n", "if n > 9 { loop {} } else { n * n }");
    let project = with_jury("slow-square", &slow);
    project.append("crates/slow-square/cases/small.in", "3");
    project.append("crates/slow-square/cases/small.out", "9");
    let contest = |verb: &str| project.contest(&[verb, "slow-square"]);
    project
        .contest(&["stress", "slow-square", "--runs", "1", "--time-limit", "300"])
        .exits(1)
        .gives("TLE")
        .says(&["stress-1.in"]);
    contest("bundle").exits(1).says(&["stress-1  TLE"]);

    project.write("crates/slow-square/src/main.rs", SQUARE.replace("i32", "i64"));
    contest("test").ok().says(&["stress-1  ran", "only the limits"]);
    contest("accept").ok();
    assert!(
        project
            .contest(&["list"])
            .ok()
            .stdout
            .lines()
            .any(|row| row.contains("slow-square") && row.contains("accepted"))
    );
}

#[test]
fn a_deep_recursion_gets_a_warning_where_the_stack_is_unknown() {
    let deep = "fn depth(n: u32) -> u32 { if n == 0 { 0 } else { std::hint::black_box(&[depth(n - 1); 64])[0] + 1 } }
        fn solve(_: &mut shared_io::Input, output: &mut shared_io::Output) -> shared_io::Result<()> { output.line(depth(100_000)); Ok(()) }
        fn main() -> std::process::ExitCode { shared_io::run(solve) }";
    let project = Project::problem("judge = 'boj'", deep);
    project.append(
        "Cargo.toml",
        &format!("[dependencies]\nshared-io.path = '{}'", checkout().join("shared-io").display()),
    );
    project.case("deep", "", "100000");
    let warning = "needs more than 8 MiB of stack";
    project.contest(&["bundle"]).ok().says(&[warning, "run_with_stack"]);
    assert!(!project.contest(&["bundle", "--judge", "codeforces"]).ok().stderr.contains(warning));
    project.write("src/main.rs", deep.replace("run(solve)", "run_with_stack(128, solve)"));
    assert!(!project.contest(&["bundle"]).ok().stderr.contains(warning));
}

#[test]
fn a_source_that_is_moved_into_place_is_what_gets_judged() {
    let project = Project::problem("", "mod answer;\nfn main() { println!(\"{}\", answer::TEXT) }");
    project.write("older.rs", "pub const TEXT: &str = \"wrong\";");
    project.write("src/answer.rs", "pub const TEXT: &str = \"right\";");
    project.case("only", "", "right");
    project.contest(&["test"]).ok();
    fs::rename(project.path("older.rs"), project.path("src/answer.rs")).unwrap();
    project.contest(&["test"]).exits(1).says(&["found `wrong`"]);
}

#[test]
fn the_judges_flags_and_comparison_decide() {
    let project = Project::problem("judge = 'codeforces'", "fn main() { println!(\" {}\", cfg!(ONLINE_JUDGE)) }");
    project.case("only", "", "true");
    project.contest(&["test"]).ok();
    project.case("only", "", "false");
    project.contest(&["bundle", "--judge", "boj"]).exits(1).says(&["only  WA", "`contest set compare=tokens`"]);
    project.case("only", "", "FALSE");
    project.contest(&["bundle", "--judge", "kattis"]).ok();
}

#[test]
fn settings_and_files_that_would_be_dropped_are_named() {
    let project = Project::problem("", SQUARE);
    project.append("Cargo.toml", "[package.metadata.problems]\ntime-limit-ms = 5");
    project.case("small", "3", "9");
    for verb in ["test", "bundle"] {
        project.contest(&[verb]).exits(1).says(&["[package.metadata.problems]"]);
    }
}

#[test]
fn no_command_overwrites_a_users_file() {
    let project = Project::problem("", SQUARE);
    project.case("small", "3", "9");
    let others = ["jury.rs", "brute.py", "other/src/main.rs", "snapshots/p/small.snap", "theirs/01", "theirs/01.a"];
    others.iter().for_each(|file| project.write(file, "theirs"));
    std::os::unix::fs::symlink("src/main.rs", project.path("link")).unwrap();
    for file in others.into_iter().chain(["src/main.rs", "Cargo.toml", "cases/small.in", "cases/small.out", "link"]) {
        let before = project.read(file);
        for verb in ["bundle", "stress"] {
            project.contest(&[verb, "-o", file]).exits(1).says(&["is never overwritten"]);
        }
        assert_eq!(project.read(file), before);
    }
    project.write("saved.txt", "an earlier input");
    for file in ["Main.rs", "Main.rs", "saved.txt"] {
        project.contest(&["bundle", "--no-cases", "-o", file]).ok();
    }
}

#[test]
fn simultaneous_calls_of_new_make_one_crate() {
    let project = Project::workspace();
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| project.contest(&["new", "https://cses.fi/problemset/task/1068"]).ok());
        }
    });
    assert_eq!(project.crates(), 1);
}

#[test]
fn a_sample_that_cannot_be_written_leaves_nothing_and_a_dialogue_is_no_case() {
    let project = Project::workspace();
    let payload = |name: &str, interactive: bool, output: &str| {
        let tests = serde_json::json!([{"input": "1", "output": output}]);
        let url = format!("https://dmoj.ca/problem/{name}");
        project.write(
            "payload.json",
            serde_json::json!({"name": name, "url": url, "interactive": interactive, "tests": tests}).to_string(),
        );
    };
    project.contest(&["new", "https://dmoj.ca/problem/long"]).ok();
    payload("long", false, &"7".repeat(400_000));
    // A limit on the size of files stands in for a full disk.
    let limited = format!("trap '' XFSZ; ulimit -f 256; exec '{CONTEST}' new --from payload.json");
    run(project.command("sh").args(["-c", &limited])).exits(1).says(&["cannot create"]);
    assert_eq!(project.path("crates/dmoj-long/cases").read_dir().unwrap().count(), 0);
    project.contest(&["new", "--from", "payload.json"]).ok().says(&["added 1 sample"]);

    payload("guess", true, "? 1");
    project.contest(&["new", "--from", "payload.json"]).ok();
    assert_eq!(project.read("crates/dmoj-guess/dialogues/sample-1.out"), "? 1");
    assert_eq!(project.path("crates/dmoj-guess/cases").read_dir().unwrap().count(), 0);
}
