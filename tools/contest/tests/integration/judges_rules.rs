//! The rules that only some judges have.
#![cfg(target_os = "linux")]

use crate::support::{Project, checkout};

const PROGRAM: &str = r#"use std::hint::black_box;
fn main() {
    match std::io::read_to_string(std::io::stdin()).unwrap().as_str() {
        "untouched" => drop(black_box(vec![0u8; 300 << 20])),
        "thread" => std::thread::Builder::new().stack_size(1 << 20).spawn(|| ()).unwrap().join().unwrap(),
        "large thread" => std::thread::Builder::new().stack_size(300 << 20).spawn(|| ()).unwrap().join().unwrap(),
        "with_stack" => shared_io::with_stack(300, || drop(black_box([0u8; 20 << 20]))),
        mebibytes => print!("{}", " ".repeat(mebibytes.parse::<usize>().unwrap() << 20)),
    }
}"#;

#[test]
fn threads_requested_memory_and_output() {
    let project = Project::problem("time-limit-ms = 20000\nmemory-limit-mb = 256", PROGRAM);
    let library = format!("[dependencies]\nshared-io.path = '{}'\n", checkout().join("shared-io").display());
    project.append("Cargo.toml", &library);
    project.append("Cargo.toml", "[workspace.metadata.judges.school]\nthreads = false\noutput-limit-mb = 0.5\n");
    let inputs = ["untouched", "thread", "large thread", "with_stack", "8", "9", "25"];
    for (index, input) in inputs.iter().enumerate() {
        project.case(&index.to_string(), input, "");
    }
    for (judge, verdicts) in [
        ("cses", "AC AC AC AC AC AC AC"),
        ("kattis", "MLE AC MLE AC AC OLE OLE"),
        ("dmoj", "MLE RE RE AC AC AC OLE"),
        ("school", "AC RE RE AC OLE OLE OLE"),
    ] {
        project.contest(&["set", &format!("judge={judge}")]).ok();
        let said = project.contest(&["test"]).stdout;
        let found = said.lines().filter(|line| line.ends_with(" MiB") && !line.starts_with(' '));
        let found: Vec<&str> = found.map(|line| line.split_whitespace().nth(1).unwrap()).collect();
        assert_eq!(found.join(" "), verdicts, "{judge}:\n{said}");
    }
    project.contest(&["test", "--case", "1"]).says(&["this judge allows none"]);
    project.contest(&["test", "--case", "4"]).says(&["over the output limit of 0.5 MiB"]);
    let refusal = ["starts a thread at src/main.rs:5, and this judge allows none", "with_stack", "--force"];
    project.contest(&["bundle", "--no-cases"]).exits(1).says(&refusal);
}

#[test]
fn only_a_thread_that_is_really_started_is_refused() {
    let harmless = r#"fn spawn(thread: &str) -> usize { thread.len() }
        fn main() {
            #[cfg(windows)]
            std::thread::spawn(|| ());
            shared_io::with_stack(8, || println!("{}", spawn("std::thread::spawn(")));
        }"#;
    let project = Project::problem("judge = 'dmoj'", harmless);
    let library = format!("[dependencies]\nshared-io.path = '{}'\n", checkout().join("shared-io").display());
    project.append("Cargo.toml", &library);
    project.case("1", "", "19");
    project.contest(&["bundle"]).ok().says(&["passes 1 case"]);

    let scoped =
        "fn main() {\nshared_io::with_stack(8, || std::thread::scope(|s| {\ns.spawn(|| println!(\"19\"));\n}))\n}";
    project.write("src/main.rs", scoped);
    project.contest(&["bundle"]).exits(1).says(&["starts a thread at src/main.rs:3,"]);
    project.contest(&["bundle", "--force"]).ok().says(&["passes 1 case", "written because of --force, although"]);
}

#[test]
fn a_static_array_is_a_request_too() {
    let main = "static mut TABLE: [u8; 300 << 20] = [0; 300 << 20];
        fn main() { if std::hint::black_box(&raw mut TABLE).is_null() { println!() } }";
    let project = Project::problem("judge = 'dmoj'", main);
    project.case("one", "", "");
    project.contest(&["test"]).exits(1).gives("MLE").says(&["even if it is never touched"]);
    project.contest(&["test", "--memory-limit", "400"]).ok();
    project.contest(&["test", "--cmd", "kill -SEGV $$"]).exits(1).gives("RE");
}

#[test]
fn a_validator_gets_each_pass_that_it_asks_for() {
    let project = Project::problem("protocol = 'kattis'\nchecker = './validator'", "");
    // It keeps a file of its own between the passes.
    let validator = r#"said=$(cat)
        case $(cat "$1") in
            endless) echo endless > "$3nextpass.in" ;;
            hide) echo "$said" > "$3hidden"; echo reveal > "$3nextpass.in" ;;
            *) [ "$said $(cat "$3hidden")" = "reveal hide" ] || exit 43; echo both > "$3judgemessage.txt" ;;
        esac
        exit 42"#;
    project.script("validator", validator);
    project.case("one", "hide", "");
    project.contest(&["test", "--cmd", "cat"]).ok().says(&["the checker says: both"]);
    let wrong = project.contest(&["test", "--cmd", "echo hide"]).exits(1).gives("WA");
    wrong.says(&["in pass 2", "input of that pass:\n    reveal"]);
    project.case("one", "endless", "");
    project.contest(&["test", "--cmd", "cat"]).exits(1).says(&["not judged", "more than 100 passes"]);
}
