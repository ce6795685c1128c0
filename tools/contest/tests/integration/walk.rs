//! A new user's walk through a second problem: new, solve, test, stress, accept, bundle.

use crate::support::{CONTEST, Project, checkout, run};

/// The largest sum of a non-empty run. Starting `best` at 0 is wrong when every value is negative.
const SOLUTION: &str = r#"use itertools::Itertools;
use shared_io::{Input, Output, Result};

fn main() -> std::process::ExitCode {
    shared_io::run(solve)
}

fn solve(input: &mut Input, output: &mut Output) -> Result<()> {
    // Judges allow `unsafe`, and a recursion far deeper than a shell's 8 MiB of stack.
    fn depth(n: usize) -> usize {
        if n == 0 { 0 } else { std::hint::black_box(&[depth(n - 1); 16])[0] + 1 }
    }
    let n: usize = input.read_in("N", 1..=100_000)?;
    assert_eq!(unsafe { *[depth(if n == 4 { 100_000 } else { 0 })].get_unchecked(0) } % 100_000, 0);
    let (mut best, mut run) = (0, 0);
    for value in input.read_vec_in::<i64>("value", n, -1000..=1000)? {
        run = run.max(0) + value;
        best = run.max(best);
    }
    output.line([best].iter().join(" "));
    Ok(())
}
"#;

#[test]
fn a_new_problem_from_start_to_paste() {
    let project = Project::workspace();
    project.add_battle_royale("boj-19639-royale");
    let inside = |arguments: &[&str]| {
        run(project.command(CONTEST).args(arguments).current_dir(project.path("crates/boj-1912/src")))
    };
    let tests = |problem| project.suite(problem, &[]);

    project.contest(&["new", "https://www.acmicpc.net/problem/1912"]).ok().says(&["crates/boj-1912: created"]);
    tests("boj-1912").ok().says(&["boj-1912 is unsolved", "1 ignored"]);
    inside(&["test"]).exits(1).says(&["no cases"]);
    project.write("crates/boj-1912/cases/mixed.in", "4\n2 -5 3 4\n");
    project.write("crates/boj-1912/cases/mixed.out", "7\n");
    inside(&["accept"]).exits(1).gives("WA").says(&["no snapshot was changed"]);
    inside(&["stress"]).exits(1).says(&["generates no input yet"]);

    // Another problem's compile error is no obstacle.
    let other = project.read("crates/boj-19639-royale/src/main.rs");
    project.write("crates/boj-19639-royale/src/main.rs", "fn main( {");
    project.write("crates/boj-1912/src/main.rs", SOLUTION);
    inside(&["test"]).ok();

    // The jury is the one that the manual shows.
    let manual = std::fs::read_to_string(checkout().join("docs/testing.md")).unwrap();
    project.write("crates/boj-1912/jury.rs", manual.split("```rust\n").nth(1).unwrap().split("```").next().unwrap());
    inside(&["stress", "--seed", "1"]).exits(1).says(&[
        "expected `-1`, found `0`",
        "1 | -1\n      | ^^",
        "cases/stress-1.in",
    ]);
    assert_eq!(
        ["in", "out"].map(|end| project.read(&format!("crates/boj-1912/cases/stress-1.{end}"))),
        ["1\n-1\n", "-1\n"]
    );
    inside(&["stress", "--seed", "2"]).exits(1).says(&["already the case"]);
    inside(&["bundle"]).exits(1).says(&["fails 1 of 2 cases"]);

    project.write("crates/boj-1912/src/main.rs", SOLUTION.replace("(0, 0)", "(i64::MIN, 0)"));
    inside(&["stress", "--runs", "100"]).ok().says(&["has no `largest`"]);
    let mixed = std::fs::File::open(project.path("crates/boj-1912/cases/mixed.in")).unwrap();
    assert_eq!(run(project.command(CONTEST).args(["run", "1912"]).stdin(mixed)).ok().stdout, "7\n");
    inside(&["accept"]).ok().says(&["recorded 2 snapshots"]);
    assert!(project.read("snapshots/boj-1912/mixed.snap").ends_with("---\n7\n"));
    tests("boj-1912").ok().says(&["case::mixed", "jury::random_inputs"]);

    let source = inside(&["bundle", "-o", "-"]).ok().stdout;
    let (judge, _) = Project::submit(&source, "2021");
    judge.write("input", "3\n-4 -2 -3\n");
    let input = std::fs::File::open(judge.path("input")).unwrap();
    assert_eq!(run(judge.command(judge.path("Main")).stdin(input)).ok().stdout, "-2\n");
    assert!(
        !["Fixed", "f64", "read_line", "macro_rules! tuple", "rustc_hash"].iter().any(|unused| source.contains(unused)),
        "{source}"
    );

    // A snapshot whose case is gone fails the tests until it is accepted.
    for end in ["in", "out"] {
        std::fs::remove_file(project.path(&format!("crates/boj-1912/cases/mixed.{end}"))).unwrap();
    }
    tests("boj-1912").exits(101).says(&["mixed.snap has no case"]);
    inside(&["accept"]).ok();
    assert!(!project.path("snapshots/boj-1912/mixed.snap").exists());

    // So does another valid order, which `test` takes.
    let items_last_first = other
        .replace("self.heals.get(healed)", "self.heals.iter().rev().nth(healed)")
        .replace("Step::Heal(healed)", "Step::Heal(self.heals.len() + 1 - healed)")
        .replace("Step::Heal(item + 1)", "Step::Heal(self.heals.len() - item)");
    project.write("crates/boj-19639-royale/src/main.rs", items_last_first);
    project.contest(&["test", "19639"]).ok();
    tests("boj-19639-royale").exits(101).says(&["case::no-enemies"]);
    project.contest(&["accept", "19639"]).ok();
    tests("boj-19639-royale").ok();
}
