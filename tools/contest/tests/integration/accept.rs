//! `contest accept`, and the tests that it records.

use crate::support::Project;

const SQUARE: &str = r#"fn main() {
    let n: i32 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();
    println!("{}", n * n);
}
"#;

/// A jury that has these functions besides `generate` and `reference`, and no random inputs.
fn jury(functions: &str) -> String {
    format!(
        "use contest_jury::{{Choices, Jury}};
        contest_jury::main!(Setter);
        struct Setter;
        impl Jury for Setter {{
            fn generate(&self, _: &mut Choices) -> String {{ String::new() }}
            fn reference(&self, _: &str) -> String {{ unreachable!() }}
            {functions}
        }}"
    )
}

#[test]
fn all_problems_are_accepted_but_one_that_fails() {
    let project = Project::workspace();
    for (name, answer) in [("all-first", "10"), ("all-second", "9")] {
        project.add_problem(name, "unsolved = true", SQUARE, &jury(""));
        project.add_case(name, "three", "3", answer);
    }
    project.contest(&["accept", "--all"]).exits(1).says(&["FAILED  all-first\n1 of 2 problems accepted"]);
    assert!(!project.path("snapshots/all-first").exists());
    assert!(project.read("crates/all-first/Cargo.toml").contains("unsolved"));
    assert!(project.read("snapshots/all-second/three.snap").ends_with("---\n9\n"));
    assert!(!project.read("crates/all-second/Cargo.toml").contains("unsolved"));
    project.contest(&["accept", "--all", "second"]).ok().says(&["1 of 1 problem accepted"]);
}

#[test]
fn the_largest_input_is_run_without_a_reference_and_not_listed_without_a_generator() {
    let project = Project::workspace();
    let solution = SQUARE.replace("println!", "assert!(n < 1000, \"too large for me\");\n    println!");
    let largest = r#"fn largest(&self, _: &mut Choices) -> Option<String> { Some("1000".into()) }"#;
    project.add_problem("largest", "", &solution, &jury(largest));
    project.add_case("largest", "three", "3", "9");
    project.suite("largest", &["jury::"]).exits(101).says(&["jury::largest_input", "too large for me", "1 failed"]);

    project.write("crates/largest/src/main.rs", SQUARE);
    project.suite("largest", &["jury::"]).ok().says(&["jury::largest_input", "1 passed"]);

    project.write("crates/largest/jury.rs", jury(""));
    let listed = project.suite("largest", &["--", "--list"]).ok().says(&["case::three"]).stdout;
    assert!(!listed.contains("largest_input"), "{listed}");
}

#[test]
fn the_advice_on_a_solution_that_wraps_makes_it_pass() {
    let project = Project::workspace();
    project.add_problem("wraps", "", SQUARE, &jury(""));
    project.add_case("wraps", "large", "50000", "-1794967296");
    let rejected = project.contest(&["accept", "wraps"]).exits(1).says(&["with overflow", "`wrapping_mul`"]);
    assert!(!project.path("snapshots/wraps").exists());

    let (_, advice) = rejected.stderr.split_once("add this to the workspace's Cargo.toml:\n").unwrap();
    for line in advice.lines().take(2) {
        project.append("Cargo.toml", &format!("{line}\n"));
    }
    project.contest(&["accept", "wraps"]).ok().says(&["recorded 1 snapshot"]);
}

#[test]
fn neither_a_reference_nor_every_answer_is_needed() {
    let project = Project::workspace();
    let jury = "use contest_jury::*; main!(Setter); struct Setter; impl Jury for Setter {
        fn generate(&self, choices: &mut Choices) -> String { line([choices.int(1..=9)]) } }";
    project.add_problem("unanswered", "", SQUARE, jury);
    project.write("crates/unanswered/cases/big.in", "1000");
    project.contest(&["accept", "unanswered"]).exits(1).says(&["no case has an answer"]);
    project.add_case("unanswered", "three", "3", "9");
    project.contest(&["accept", "unanswered"]).ok().says(&["big    ran", "recorded 1 snapshot"]);
    project.contest(&["stress", "unanswered"]).exits(1).says(&["has no `reference` yet", "--ref"]);

    project.write("crates/unanswered/cases/4.out", "16");
    project.suite("unanswered", &[]).exits(101).says(&["4.out is an answer with no input"]);
}
