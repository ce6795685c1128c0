//! What is left to paste after a failure, and what is said about a noisy file.
#![cfg(unix)]

use crate::support::Project;

const RIGHT: &str = "fn main() { println!(\"3\") }";

fn with_clipboard() -> Project {
    let project = Project::problem("", RIGHT);
    let clipboard = project.path("clipboard").display().to_string();
    project.script("stand-ins/pbcopy", &format!("cat > '{clipboard}'"));
    project.script("stand-ins/pbpaste", &format!("cat '{clipboard}'"));
    project.case("1", "", "3");
    project
}

#[test]
fn no_failure_leaves_the_older_program_ready_to_paste() {
    let project = with_clipboard();
    let (usual, manifest) = (project.target().join("submissions/p.rs"), project.read("Cargo.toml"));
    let wrong = RIGHT.replace('3', "4");
    let failures: [(&[&str], &str, &str); 4] = [
        (&["bundle"], "src/main.rs", &wrong),
        (&["test", "--bundle"], "src/main.rs", &wrong),
        (&["test", "--bundle"], "src/main.rs", "does not compile"),
        (&["bundle"], "Cargo.toml", &format!("{manifest}tolerance = 'wrong'")),
    ];
    for (command, file, text) in failures {
        project.write("src/main.rs", RIGHT);
        project.contest(&["bundle", "--copy"]).ok();
        assert!(usual.exists() && project.read("clipboard").contains(RIGHT));
        project.write(file, text);
        project.contest(command).exits(1).says(&["moved the older file", "took the older program off the clipboard"]);
        assert!(!usual.exists() && !project.read("clipboard").contains("fn main"), "{command:?} with {text}");
    }
}

#[test]
fn the_clipboard_is_known_by_its_text_alone() {
    let project = with_clipboard();
    let first = project.contest(&["bundle", "-o", "-"]).ok().stdout;
    for (held, stays) in [(first.replace('\n', "\r\n"), false), (first + "// Mine.\n", true)] {
        project.case("1", "", "3");
        project.contest(&["bundle"]).ok();
        project.write("clipboard", &held);
        project.case("1", "", "4");
        project.contest(&["bundle"]).exits(1);
        assert_eq!(project.read("clipboard") == held, stays);
    }
}

#[test]
fn stderr_is_counted_except_for_refusals() {
    let main = r#"fn main() {
        let text = std::io::read_to_string(std::io::stdin()).unwrap();
        eprint!("{text}");
        std::process::exit((text == "bad").into());
    }"#;
    let project = Project::problem("", main);
    project.write("cases/refused.in", "bad");
    project.write("cases/refused.err", "bad");
    assert!(!project.contest(&["bundle"]).ok().stderr.contains("stderr"));
    project.case("short", "12", "");
    project.case("wide", "12345", "");
    project.contest(&["bundle"]).ok().says(&["writes 7 bytes to stderr on its cases, most on wide"]);
}
