//! `contest debug` with the real gdb, which must be installed, and `build --debug`.
#![cfg(target_os = "linux")]

use crate::support::{CONTEST, Project, Ran, run};
use std::fs::File;

/// Line 5 has every local. The recursion needs far more than the usual stack.
const DOUBLE: &str = r#"fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<u64> = text.split(' ').map(|word| word.trim().parse().unwrap()).collect();
    let doubled = 2 * numbers[0];
    println!("{doubled}");
    eprintln!("depth {}, checks {}, judge {}", depth(1_000_000), cfg!(debug_assertions), cfg!(boj_like));
}
fn depth(left: u32) -> u32 { if left == 0 { 0 } else { 1 + depth(left - 1) } }
"#;

/// Runs `contest debug` with these lines for the debugger.
fn debug(project: &Project, arguments: &[&str], lines: &str) -> Ran {
    project.write("lines", lines);
    let mut command = project.command(CONTEST);
    run(command.arg("debug").args(arguments).stdin(File::open(project.path("lines")).unwrap()))
}

#[test]
fn a_breakpoint_stops_on_its_line_with_the_locals_on_every_run() {
    let project = Project::empty();
    let home = "it's \"$HOME\" `x`";
    let manifest = "[package]\nname = 'p'\nedition = '2021'\n[package.metadata.problem]\njudge = 'mine'\n\
                    [workspace.metadata.judges.mine]\neditions = [2021]\nflags = ['-O', '--cfg', 'boj_like']\n\
                    [profile.release]\nstrip = true\ndebug = false\n";
    project.write(&format!("{home}/Cargo.toml"), manifest);
    project.write(&format!("{home}/src/main.rs"), DOUBLE);
    project.write(&format!("{home}/cases/a 'b' $c.in"), "\u{FEFF}21\u{A0}4\n");
    project.write("lines", "break main.rs:5\nrun\ninfo locals\nrun\ndelete\ncontinue\n");

    let mut command = project.command(CONTEST);
    command.current_dir(project.path(home)).env_remove("CARGO_TARGET_DIR").env("SHELL", "/bin/false");
    let ran = run(command.args(["debug", "--case", "a 'b' $c"]).stdin(File::open(project.path("lines")).unwrap()));
    let ran = ran.ok().says(&["doubled = 42", "Vec(size=2) = {21, 4}", "depth 1000000, checks true, judge true"]);
    assert_eq!(ran.stdout.matches(", p::main () at src/main.rs:5").count(), 2, "{ran:?}");
}

#[test]
fn a_panic_stops_with_its_frames() {
    let project = Project::problem("", "fn main() {\n    let steps = 41;\n    panic!(\"after {steps}\");\n}");
    project.case("1", "", "");
    debug(&project, &[], "run\nbacktrace -full\n").says(&["main.rs:3", "steps = 41"]);
}

#[test]
fn with_no_case_named_it_takes_the_first_that_fails() {
    let project = Project::problem("", DOUBLE);
    project.case("a", "1", "2");
    project.case("b", "2", "4");
    let lines = "break main.rs:5\nrun\ninfo locals\n";
    debug(&project, &[], lines).ok().says(&["using a, since no case fails", "doubled = 2"]);
    project.case("c", "3", "7");
    debug(&project, &[], lines).ok().says(&["using c, the first case that fails", "doubled = 6"]);
    debug(&project, &["--case", "d"], lines).exits(2).says(&["The cases are: a, b, c"]);
}

#[test]
fn a_problem_with_files_gets_its_input_file_and_an_empty_stdin() {
    let main = r#"fn main() {
        let stdin = std::io::read_to_string(std::io::stdin()).unwrap();
        std::fs::write("out.txt", std::fs::read_to_string("in put.txt").unwrap() + &stdin).unwrap();
    }"#;
    let project = Project::problem("input-file = 'in put.txt'\noutput-file = 'out.txt'", main);
    project.case("one", "5\n", "5\n");
    let ran = debug(&project, &[], "run\n").ok().says(&["exited normally"]);
    let output = ran.stderr.lines().find_map(|line| line.strip_prefix("note: its output goes to ")).unwrap();
    assert_eq!(project.read(output), "5\n");
}

#[test]
fn an_interactive_problem_takes_the_interactors_lines_from_a_file() {
    let project = Project::problem("interactor = 'cat'", DOUBLE);
    project.write("cases/secret.in", "1");
    for arguments in [&[][..], &["--case", "secret"], &["--case", "cases/secret.in"]] {
        debug(&project, arguments, "").exits(1).says(&["is interactive", "contest debug p --case FILE"]);
    }
    project.write("replies", "8\n");
    debug(&project, &["--case", "replies"], "break main.rs:5\nrun\ninfo locals\n").ok().says(&["doubled = 16"]);
}

#[test]
fn with_no_debugger_it_says_what_to_install() {
    let project = Project::problem("", DOUBLE);
    project.case("one", "1", "2");
    for name in ["rust-gdb", "gdb", "rust-lldb", "lldb"] {
        project.script(&format!("stand-ins/{name}"), "exit 127");
    }
    debug(&project, &[], "").exits(1).says(&["no debugger was found", "install gdb", "contest build --debug"]);
}

#[test]
fn build_prints_only_a_path_that_stays_the_same() {
    let project = Project::problem("", DOUBLE).with_own_target();
    for (main, local) in [(DOUBLE.into(), "doubled = 6"), (DOUBLE.replace("2 *", "3 *"), "doubled = 9")] {
        project.write("src/main.rs", main);
        project.write("input", "3");
        assert_eq!(project.contest(&["build", "--debug"]).ok().stdout, "target/contest/debug/p/p\n");
        for program in ["target/contest/debug/p/p", "target/contest/debug-latest/solution"] {
            let lines = ["-ex", "break main.rs:5", "-ex", "run < input", "-ex", "info locals"];
            run(project.command("gdb").arg("--batch").args(lines).arg(program)).ok().says(&[local]);
        }
    }
}
