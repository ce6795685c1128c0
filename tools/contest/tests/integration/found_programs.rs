//! `contest stress` with the `gen.*` and the `brute.*` of the problem's folder.
#![cfg(unix)]

use crate::support::{Project, Ran};

const ECHO: &str = "fn main() { print!(\"{}\", std::io::read_to_string(std::io::stdin()).unwrap()); }";

fn stress(project: &Project, arguments: &[&str]) -> Ran {
    project.contest(&[&["stress", "--runs", "1", "--output", "failure"], arguments].concat())
}

#[test]
fn each_file_stands_in_for_its_option_unless_there_are_two() {
    let project = Project::problem("", ECHO);
    for stray in ["gen", "gen.py~", "gen.py.bak", "gen.o", "gen.rs/file", "brute.exe", "brute.txt"] {
        project.write(stray, "stray");
    }
    project.write("gen.py", "print(5)");
    stress(&project, &[]).exits(1).says(&["using gen.py as the generator", "brute.*"]);
    project.write("brute.py", "print(6)");
    stress(&project, &[]).exits(1).gives("WA").says(&["using gen.py as", "using brute.py as the reference"]);
    assert_eq!(project.read("failure"), "5\n");
    stress(&project, &["--ref", "cat"]).ok();
    stress(&project, &["--gen", "sh -c 'echo 6'"]).ok();

    project.write("gen.cpp", "");
    stress(&project, &[]).exits(2).says(&["gen.py, gen.cpp", "choose one with --gen"]);
    stress(&project, &["--gen", "gen.py", "--ref", "cat"]).ok();
}

#[test]
fn a_jury_is_made_only_for_want_of_a_generator_and_keeps_what_it_has_written() {
    let project = Project::workspace();
    project.contest(&["new", "found-programs"]).ok();
    let [solution, generator, brute, jury] =
        ["src/main.rs", "gen.py", "brute.py", "jury.rs"].map(|name| format!("crates/found-programs/{name}"));
    project.write(&solution, ECHO);
    project.write(&generator, "print(5)");
    project.write(&brute, "print(5)");
    project.write("gen.py", "print('of another folder')");
    stress(&project, &[]).ok();
    assert!(!project.path(&jury).exists());

    std::fs::remove_file(project.path(&generator)).unwrap();
    stress(&project, &[]).exits(1).says(&["created", "generates no input yet", "gen.py"]);
    project.write(&generator, "print(5)");
    stress(&project, &[]).ok();

    let blank = project.read(&jury);
    let answering = |jury: &str| jury.replace("unimplemented!(\"jury.rs has no `reference` yet\")", "\"7\".into()");
    let generating = blank.replace("String::new()", "\"7\".into()");
    for (text, input) in [(answering(&blank), "5"), (generating.clone(), "7")] {
        project.write(&jury, text);
        stress(&project, &[]).exits(1).gives("WA");
        assert_eq!(project.read("failure").trim(), input);
    }
    project.write(&jury, answering(&generating));
    assert!(!stress(&project, &[]).ok().stderr.contains(" as the "));
}
