//! Problems that use files in place of stdin and stdout.

use crate::support::{CONTEST, Project, Ran, run};
use contest_problem::Task;
use serde_json::{Value, json};

const BOTH: &str = "input-file = 'input.txt'\noutput-file = 'output.txt'";
const ECHO: &str = "fn main() { std::io::copy(&mut std::io::stdin(), &mut std::io::stdout()).unwrap(); }";
const COPY: &str = r#"fn main() { std::fs::copy("input.txt", "output.txt").unwrap(); }"#;

fn send(project: &Project, name: &str, input: Value, output: Value) -> Ran {
    let tests = [json!({"input": "3\n", "output": "3\n"})];
    let payload =
        json!({"name": name, "timeLimit": 9000, "memoryLimit": 256, "tests": tests, "input": input, "output": output});
    project.write("payload.json", payload.to_string());
    project.contest(&["new", "--from", "payload.json"]).ok()
}

fn file(name: &str) -> Value {
    json!({"type": "file", "fileName": name})
}

#[test]
fn a_new_problem_uses_its_files_in_every_command() {
    let project = Project::workspace();
    send(&project, "filed", file("a b.in"), file("a.out")).says(&["reads a b.in and writes a.out"]);
    let jury = "use contest_jury::*; main!(J); struct J; impl Jury for J {
        fn generate(&self, choices: &mut Choices) -> String { line([choices.int(0..=9)]) }
        fn reference(&self, input: &str) -> String { input.into() } }";
    project.write("crates/filed/jury.rs", jury);
    project.contest(&["stress", "filed", "--runs", "4"]).ok();
    project.contest(&["accept", "filed"]).ok();
    assert!(project.read("snapshots/filed/sample-1.snap").ends_with("---\n3\n"));

    let bundled = project.contest(&["bundle", "filed", "--verbose", "-o", "-"]).ok();
    let bundled = bundled.says(&["passes 1 case", "agree on"]);
    let (judge, _) = Project::submit(&bundled.stdout, "2021");
    judge.write("a b.in", "41");
    assert_eq!(run(&mut judge.command(judge.path("Main"))).ok().stdout, "");
    assert_eq!(judge.read("a.out"), "41\n");
}

#[test]
fn a_program_on_the_standard_streams_is_told_why_it_fails() {
    let project = Project::problem(BOTH, ECHO);
    project.case("only", "3\n", "3\n");
    project.contest(&["test"]).exits(1).gives("WA").says(&["did not write output.txt", "stdin is empty"]);
    project.contest(&["set", "output-file="]).ok();
    project.contest(&["test"]).exits(1).gives("WA").says(&["reads input.txt and writes stdout"]);
    project.contest(&["set", "input-file=", "output-file=o"]).ok();
    project.contest(&["test"]).exits(1).gives("WA").says(&["stdout is ignored"]);
    project.contest(&["set", "input-file=../x"]).exits(2).says(&["plain file name", "Nothing was changed"]);
}

#[test]
fn run_takes_stdin_or_else_the_file_that_is_here() {
    let project = Project::problem(BOTH, COPY);
    project.write("piped", "1\n");
    project.write("input.txt", "2\n");
    let piped = std::fs::File::open(project.path("piped")).unwrap();
    assert_eq!(run(project.command(CONTEST).arg("run").stdin(piped)).ok().stdout, "1\n");
    assert!(!project.path("output.txt").exists());
    project.contest(&["run"]).ok();
    assert_eq!(project.read("output.txt"), "2\n");
}

#[test]
#[cfg(unix)]
fn commands_find_their_own_files_and_a_reference_may_use_either_way() {
    let project = Project::problem(&format!("{BOTH}\njudge = 'small'"), COPY);
    project.append("Cargo.toml", "[workspace.metadata.judges.small]\noutput-limit-mb = 1");
    project.case("only", "3\n", "3\n");
    project.write("input.txt", "the user's own");
    project.script("my copy", "cp input.txt output.txt");
    for command in ["./my copy", "sh 'my copy'", "true && sh 'my copy'", "cat <input.txt >output.txt"] {
        project.contest(&["test", "--cmd", command]).ok();
    }
    project.contest(&["test", "--cmd", "yes >output.txt"]).exits(1).gives("OLE");
    for reference in ["cat", "sh 'my copy'"] {
        project.contest(&["stress", "--gen", "echo", "--ref", reference, "--runs", "4"]).ok();
    }
    assert!(!project.path("output.txt").exists());
}

#[test]
fn any_template_gives_a_solution_that_uses_the_files() {
    let project = Project::workspace();
    let solution = |name: &str| project.read(&format!("crates/{name}/src/main.rs"));
    project.write("template/src/main.rs", "// mine\nfn main() { shared_io::run_with_stack(64, go); }");
    send(&project, "edited", file("in"), json!({"type": "stdout"}));
    assert_eq!(
        solution("edited"),
        "// mine\nfn main() { shared_io::run_with_stack(64, shared_io::from_file(\"in\", go)); }"
    );

    project.write("template/src/main.rs", ECHO);
    project.write("template/Cargo.toml.in", "[package]\nname = '{{name}}'\nedition = '2021'");
    project.contest(&["new", "plain"]).ok();
    project.contest(&["set", "plain", "output-file=out"]).ok();
    assert!(solution("plain").contains("shared_io::to_file(\"out\", solve)"));
    assert!(project.read("crates/plain/Cargo.toml").contains("shared-io"));

    project.write("crates/plain/src/main.rs", "// solved");
    project.contest(&["set", "plain", "input-file=in"]).ok();
    assert_eq!(solution("plain"), "// solved");
}

#[test]
fn a_download_a_stream_and_a_path_are_no_files() {
    let project = Project::workspace();
    send(&project, "cup", json!({"type": "regex", "pattern": "cup_.*[.]txt"}), file("cup_output.txt"));
    send(&project, "odd", file("standard input"), file("../out")).says(&["contest set odd output-file=NAME"]);
    send(&project, "twice", file("io"), file("io")).says(&["contest set twice output-file=NAME"]);
    for name in ["cup", "odd"] {
        assert!(!Task::load(&project.path("crates").join(name)).unwrap().table.file_io().is_used());
    }
}
