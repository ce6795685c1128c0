//! `contest bundle` runs the bundle and the Cargo build on the same inputs, and compares what they do.

use crate::support::{Project, Ran, checkout};

/// A problem whose `main` has its input as `input`. It can tell by `is_bundle` which of the two programs it is.
fn problem(metadata: &str, body: &str) -> Project {
    let main = format!(
        r#"#![allow(unused)]
fn main() {{
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let is_bundle = std::env::current_exe().unwrap().file_stem().unwrap() == "Main";
    {body}
}}
"#
    );
    Project::problem(metadata, &main)
}

fn add_inputs(project: &Project, inputs: &[&str]) {
    for (index, input) in inputs.iter().enumerate() {
        project.write(&format!("cases/{}.in", index + 1), input);
    }
}

fn add_jury(project: &Project, source: &str) {
    project.append("Cargo.toml", "[[example]]\nname = 'p-jury'\npath = 'jury.rs'\n");
    project.write("jury.rs", source);
}

/// A jury with no dependency to build, which gives this input for every request.
fn jury_of(input: &str) -> String {
    let reply = serde_json::json!({"input": input, "answer": null, "choices": []}).to_string();
    format!("fn main() {{ println!(\"{{}}\", {reply:?}); }}")
}

/// The proof is left out, so that only the runs decide.
fn bundle(project: &Project) -> Ran {
    project.contest(&["bundle", "--no-proof", "--verbose", "-o", "Main.rs"])
}

#[test]
fn cases_with_and_without_answers_are_compared() {
    let project = problem("", r#"print!("{input}");"#);
    project.case("sample", "1\n", "1\n");
    add_inputs(&project, &["2\n", "3\n"]);
    project.contest(&["bundle", "--verbose"]).ok().says(&["the bundle and the Cargo build agree on 3 inputs"]);
}

#[test]
fn a_different_line_is_shown_with_its_input() {
    let project = problem("", r#"println!("same\n{}", is_bundle && input == "needle\n");"#);
    add_inputs(&project, &["hay\n", "needle\n"]);
    bundle(&project).exits(1).says(&["2.in", "needle", "line 2 of stdout", r#""true\n""#, r#""false\n""#]);
    assert!(!project.path("Main.rs").exists());

    let skipped = project.contest(&["bundle", "--no-proof", "--no-cases", "--verbose"]).ok();
    assert!(!skipped.stderr.contains("agree on"), "{}", skipped.stderr);
}

#[test]
fn a_long_line_is_shown_where_it_differs() {
    let project = problem("", r#"println!("{}{is_bundle}", "7 ".repeat(100_000));"#);
    add_inputs(&project, &["1\n"]);
    let failed = bundle(&project).exits(1).says(&["line 1 of stdout", "7 true", "7 false"]);
    assert!(failed.stderr.len() < 2000, "{}", failed.stderr);
}

#[test]
fn different_exit_statuses_are_shown() {
    let project = problem("", "std::process::exit(if is_bundle { 0 } else { 4 });");
    add_inputs(&project, &["1\n"]);
    bundle(&project).exits(1).says(&["1.in", "exit status:", ": 0", ": 4"]);
}

#[test]
fn a_panic_on_an_input_with_no_answer_fails_the_file() {
    let project = problem("", r#"println!("before"); input.parse::<u8>().unwrap();"#);
    add_inputs(&project, &["not a number\n"]);
    bundle(&project).exits(1).says(&["1  RE", "ParseIntError"]);
}

#[test]
fn a_program_with_two_random_outputs_is_not_blamed() {
    let body = r#"use std::hash::BuildHasher;
    let random = std::collections::hash_map::RandomState::new().hash_one(0);
    println!("{}", random % input.parse::<u64>().unwrap() == 0);"#;
    let project = problem("", body);
    add_inputs(&project, &["2", "10"].repeat(20));
    bundle(&project).ok().says(&["agree on"]);
}

#[test]
fn an_input_over_a_limit_is_not_compared() {
    let body = r#"if input == "cargo" && !is_bundle {
        std::thread::sleep(std::time::Duration::from_secs(60));
    }
    println!("done");"#;
    let project = problem("time-limit-ms = 1000", body);
    add_inputs(&project, &["cargo", "neither"]);
    bundle(&project).ok().says(&["agree on 1 input"]);
}

#[test]
fn the_optimised_build_replaces_a_slow_one() {
    let body = r#"let count: u64 = input.parse().unwrap();
    println!("{}", (0..count).fold(0, u64::wrapping_add));"#;
    let project = problem("", body);
    add_inputs(&project, &["3", "100000000000", "4"]);
    bundle(&project).ok().says(&["agree on 3 inputs"]);
}

#[test]
fn the_optimised_build_replaces_one_that_overflows_its_stack() {
    let body = r#"fn depth(left: u64) -> u64 { if left == 0 { 0 } else { 1 + depth(left - 1) } }
    let thread = std::thread::Builder::new().stack_size(1 << 20);
    println!("{}", thread.spawn(move || depth(input.parse().unwrap())).unwrap().join().unwrap());"#;
    let project = problem("", body);
    add_inputs(&project, &["1000000"]);
    bundle(&project).ok().says(&["agree on 1 input"]);
}

#[test]
fn floats_may_differ_from_the_unoptimised_build_and_in_their_last_digits() {
    // Only an optimised build works this power out as it compiles, and then the difference is not 0.
    let body = r#"let base = 5.0f64 / 6.0;
    println!("{}", (base.powi(10) - std::hint::black_box(base).powi(std::hint::black_box(10))) * 1e20);
    println!("{}", if is_bundle && input != "same" { input.as_str() } else { "1000000000000.25" });"#;
    let project = problem("", body);
    add_inputs(&project, &["same", "1000000000000.2501"]);
    bundle(&project).ok().says(&["agree on 2 inputs"]);
    add_inputs(&project, &["1000000000009.25"]);
    bundle(&project).exits(1).says(&["line 2 of stdout"]);
}

#[test]
fn an_interactive_problem_is_not_compared() {
    let project = problem("interactor = './missing'", r#"println!("{is_bundle}");"#);
    add_inputs(&project, &["1\n"]);
    bundle(&project).ok();
    assert!(project.path("Main.rs").exists());
}

#[test]
fn the_inputs_of_a_jury_are_compared() {
    let project = problem("", r#"println!("{}", is_bundle && input == "needle");"#);
    add_inputs(&project, &["hay"]);
    add_jury(&project, &jury_of("straw"));
    bundle(&project).ok().says(&["agree on 11 inputs"]);

    project.write("jury.rs", jury_of(""));
    bundle(&project).ok().says(&["agree on 1 input"]);

    project.write("jury.rs", jury_of("needle"));
    bundle(&project).exits(1).says(&["random input 1 of the jury", "needle", "line 1 of stdout"]);
}

#[test]
fn a_jury_must_compile_and_its_panic_is_a_warning() {
    let project = problem("", r#"print!("{input}");"#);
    add_inputs(&project, &["1\n"]);
    add_jury(&project, "fn main() { missing(); }");
    bundle(&project).exits(1).says(&["does not compile", "repair jury.rs"]);

    project.write("jury.rs", r#"fn main() { panic!("no luck"); }"#);
    bundle(&project).ok().says(&["warning: skipped the jury's inputs", "no luck", "agree on 1 input"]);
}

#[test]
fn the_jury_of_the_template_is_not_built() {
    let project = problem("", r#"print!("{input}");"#);
    add_inputs(&project, &["1\n"]);
    // This project lacks the jury's library, so building the file would give a warning.
    add_jury(&project, &std::fs::read_to_string(checkout().join("tools/contest/template/jury.rs")).unwrap());
    let bundled = bundle(&project).ok().says(&["agree on 1 input"]);
    assert!(!bundled.stderr.contains("jury"), "{}", bundled.stderr);
}
