//! `contest stress` finds each plausible wrong solution, and shrinks its input to about a dozen numbers.

mod support;

// Declared so that rustfmt and clippy see it.
#[allow(dead_code)]
#[path = "wrong/solutions.rs"]
mod solutions;

use support::{CONTEST, Project, Ran, checkout, run};

fn stress(wrong: &Project, problem: &str, mistake: &str, more: &[&str]) -> Ran {
    let command = format!("'{}' {problem} {mistake}", wrong.path("Main").display());
    let mut contest = std::process::Command::new(CONTEST);
    contest.current_dir(checkout()).args([
        "stress",
        problem,
        "--seed",
        "5",
        "--time-limit",
        "20000",
        "--cmd",
        &command,
    ]);
    run(contest.args(more).arg("-o").arg(wrong.path(mistake)))
}

fn all_are_found(problem: &str, mistakes: &[&str]) {
    let (wrong, _) = Project::submit(include_str!("wrong/solutions.rs"), "2021");
    for mistake in mistakes {
        stress(&wrong, problem, mistake, &[]).exits(1).says(&["WA", "seed 5", "input:", "expected:"]);
        let input = wrong.read(mistake);
        assert!(input.split_whitespace().count() <= 12, "{mistake}:\n{input}");
    }
}

#[test]
fn tornado() {
    all_are_found("20057", &["alpha-is-55-percent", "stops-before-the-corner"]);
}

#[test]
fn darting_tower() {
    all_are_found("22238", &["opposite-direction-hits", "slopes-as-floats", "origin-hits", "zero-hp-survives"]);
}

#[test]
fn battle_royale() {
    all_are_found("19639", &["fights-at-half", "items-left-over", "sums-in-32-bits"]);
}

#[test]
fn with_no_mistake_nothing_is_found() {
    let (right, _) = Project::submit(include_str!("wrong/solutions.rs"), "2021");
    for problem in ["20057", "19639"] {
        stress(&right, problem, "none", &["--runs", "60"])
            .ok()
            .says(&["no failure", "60 random inputs and the largest"]);
    }
    assert!(!right.path("none").exists());
}
