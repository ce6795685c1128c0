//! `contest stress` with a generator and a reference that are not `jury.rs`.
#![cfg(unix)]

use crate::support::{CONTEST, Project, Ran, checkout, fixture, run};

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
    stress(&project, "gen.py", "brute.rs").exits(1).gives("WA").says(&["saved as"]);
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
    stress().exits(1).gives("WA");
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
    let project = Project::workspace();
    project.add_problem("mixed-tornado", "", "fn main() {}", &fixture("tornado/jury.rs"));
    let stress = |option, program| {
        let output = format!("found{option}");
        project
            .contest(&["stress", "tornado", "--runs", "2", "--cmd", "echo -1", option, program, "-o", &output])
            .exits(1)
    };
    stress("--ref", "echo 424242").gives("WA").says(&["424242"]);
    stress("--gen", "echo 3 0 0 0 0 0 0 0 0 0; true").gives("WA").says(&["expected:\n    1 | 0"]);
    stress("--gen", "echo nonsense").says(&["the jury itself failed", "input:\n    nonsense"]);
}

/// It finds any number from 1 to `HIGH`.
const GUESSER: &str = r#"fn main() {
    let (mut low, mut high) = (1, HIGH);
    loop {
        let guess = (low + high) / 2;
        println!("{guess}");
        match std::io::stdin().lines().next().and_then(Result::ok).as_deref() {
            Some("<") => high = guess - 1,
            Some(">") => low = guess + 1,
            _ => return,
        }
    }
}"#;

#[test]
fn the_interactor_of_the_manual_serves_test_stress_and_the_suite() {
    let manual = std::fs::read_to_string(checkout().join("docs/testing.md")).unwrap();
    let interact = manual.split("```").find_map(|block| block.strip_prefix("rust\nfn interact")).unwrap();
    // The jury reads a file, as it can only in the problem's folder.
    let jury = format!(
        "use contest_jury::*; main!(Setter); struct Setter; impl Jury for Setter {{
         fn generate(&self, choices: &mut Choices) -> String {{
             line([choices.int(1..=numbers::<u32>(&std::fs::read_to_string(\"most.txt\").unwrap())[0])])
         }}
         fn reference(&self, _: &str) -> String {{ String::new() }}
         fn interact{interact} }}"
    );
    let project = Project::workspace();
    project.add_problem("guess", "interactor = 'jury'", &GUESSER.replace("HIGH", "700"), &jury);
    project.write("crates/guess/most.txt", "1000");
    project.write("crates/guess/cases/1.in", "5\n");
    let suite = "contest_jury::suite!().with_jury(jury::JURY).run(|_, _| ())";
    let main = format!("fn main() -> std::process::ExitCode {{ {suite} }}");
    project.write("crates/guess/tests/cases.rs", format!("#[path = \"../jury.rs\"] mod jury; {main}"));

    project.contest(&["test", "guess"]).ok().gives("AC");
    let mut stress = project.command(CONTEST);
    stress.current_dir(project.path("crates/guess/src")).args(["stress", "--seed", "1"]);
    run(&mut stress).exits(1).gives("WA").says(&["ten guesses", "dialogue"]);
    assert_eq!(project.read("crates/guess/cases/stress-1.in"), "701\n");
    project.contest(&["test", "guess"]).exits(1).says(&["ten guesses"]);
    project.suite("guess", &["case::"]).exits(101).says(&["ten guesses", "1 passed; 1 failed"]);
}

#[test]
fn runs_that_disturb_each_other_are_no_failure_and_the_first_failure_is_reported() {
    let project = Project::problem("", "");
    let stress = |solution: &str, runs: &str| {
        let programs = ["--gen", "echo", "--ref", "cat", "--cmd", solution];
        project.contest(&[&["stress", "--seed", "100", "--runs", runs, "--time-limit", "200"], &programs[..]].concat())
    };
    stress("cat > shared; sleep 0.05; cat shared", "6").ok().says(&["no failure with seed 100 in 6 random inputs"]);
    // It is slow only once.
    stress("if mkdir once; then while :; do :; done; fi; cat", "6").ok();
    // The second failure is found first.
    stress("read n; case $n in 102) sleep 0.3 ;; 103) ;; *) echo $n ;; esac", "9").exits(1);
    assert_eq!(project.read("cases/stress-1.in"), "102\n");
}

#[test]
fn a_generator_takes_arguments_and_must_use_its_seed() {
    let project = Project::problem("", "");
    project.write("gen.py", "import sys\nprint(int(sys.argv[2]) % int(sys.argv[1]))");
    let stress =
        |generator| project.contest(&["stress", "--runs", "4", "--cmd", "cat", "--ref", "cat", "--gen", generator]);
    stress("gen.py 3").ok().says(&["4 random inputs; 3 distinct inputs"]);
    stress("gen.py 2 $1 | cat").ok().says(&["2 distinct inputs"]);
    stress("echo 5; true").exits(1).says(&["the same input for every seed"]);
    stress("absent.cpp 3").exits(2).says(&["there is no absent.cpp"]);
}
