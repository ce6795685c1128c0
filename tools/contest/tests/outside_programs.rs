//! `contest stress` with a generator and a reference that are not `jury.rs`.
#![cfg(unix)]

mod support;

use support::{CONTEST, Project, Ran, checkout, run};

/// It should count the words, but stops at three.
const WRONG: &str = "fn main() { let text = std::io::read_to_string(std::io::stdin()).unwrap(); \
                     println!(\"{}\", text.split_whitespace().take(3).count()); }";

fn stress(project: &Project, generator: &str, reference: &str) -> Ran {
    project.contest(&["stress", "--seed", "7", "--runs", "12", "--gen", generator, "--ref", reference])
}

#[test]
fn a_python_generator_and_a_rust_reference_with_a_dependency_give_the_smallest_failure() {
    let project = Project::problem("", WRONG);
    project.append("Cargo.toml", "[dependencies]\nw = { package = 'words', path = 'words' }\n");
    project.append("Cargo.toml", "[profile.release]\nlto = true\npanic = 'abort'\n");
    project.write("words/Cargo.toml", "[package]\nname = 'words'\nversion = '0.1.0'\nedition = '2021'");
    project.write("words/src/lib.rs", "pub fn count(text: &str) -> usize { text.split_whitespace().count() }");
    project.write("gen.py", "import sys\nprint(*[1] * (int(sys.argv[1]) % 8 + 1))");
    let brute = "fn main() { println!(\"{}\", w::count(&std::io::read_to_string(std::io::stdin()).unwrap())); }";
    project.write("brute.rs", brute);
    stress(&project, "gen.py", "brute.rs").exits(1).says(&["WA", "saved as"]);
    assert_eq!([project.read("cases/stress-1.in"), project.read("cases/stress-1.out")], ["1 1 1 1\n", "4\n"]);
}

#[test]
fn a_cpp_file_is_compiled_again_only_when_what_it_includes_changes() {
    let project = Project::problem("", WRONG);
    project.write("brute.cpp", "#include <cstdio>\n#include \"answer.h\"\nint main() { std::puts(ANSWER); }");
    project.write("answer.h", "#define ANSWER \"1\"");
    project.script("compiler", "echo compiled >> log; exec g++ \"$@\"");
    let stress = || {
        let arguments = ["stress", "--runs", "2", "--gen", "echo", "--ref", "brute.cpp"];
        run(project.command(CONTEST).env("CXX", project.path("compiler")).args(arguments))
    };
    stress().ok().says(&["no failure"]);
    stress().ok();
    assert_eq!(project.read("log"), "compiled\n");
    project.write("answer.h", "#define ANSWER \"2\"");
    stress().exits(1).says(&["WA"]);
}

#[test]
fn a_program_that_fails_is_shown_and_never_trusted() {
    let project = Project::problem("", WRONG);
    stress(&project, "echo $1; echo oops >&2; exit 3", "wc -w").exits(1).says(&["generator", "seed 7", "oops"]);
    stress(&project, "true", "wc -w").exits(1).says(&["generator", "printed nothing"]);
    stress(&project, "echo in", "echo 5; echo oops >&2; exit 3").exits(1).says(&["reference", "oops", "in 7"]);
    stress(&project, "echo in", "echo oops >&2").exits(1).says(&["reference", "empty", "oops", "in 7"]);
    stress(&project, "gen.py", "wc -w").exits(2).says(&["there is no gen.py"]);
    assert!(!project.path("cases").exists());
}

#[test]
fn either_program_mixes_with_the_other_half_of_a_jury() {
    let project = Project::empty();
    let stress = |option, program| {
        let mut contest = std::process::Command::new(CONTEST);
        contest.current_dir(checkout()).args(["stress", "20057", "--runs", "2", "--cmd", "echo -1", option, program]);
        run(contest.arg("-o").arg(project.path(option))).exits(1)
    };
    stress("--ref", "echo 424242").says(&["WA", "424242"]);
    stress("--gen", "echo 3 0 0 0 0 0 0 0 0 0; true").says(&["WA", "expected:\n    0"]);
    stress("--gen", "echo nonsense").says(&["the jury itself failed", "input:\n    nonsense"]);
}
