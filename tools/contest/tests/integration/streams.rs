//! One order of output in the Cargo build and in the file, and plain text as input.

use crate::support::{CONTEST, Project, checkout, run};
use std::fs::File;

const SHARING: &str = "#[macro_use] extern crate shared_io;";

/// The body of `solve` starts on line 4.
fn solution(top: &str, body: &str) -> String {
    format!(
        "{top} use shared_io::prelude::*;
        fn main() -> std::process::ExitCode {{ shared_io::run_small(solve) }}
        #[allow(unused)] fn solve(input: &mut Input, output: &mut Output) -> Result<()> {{
        {body}; Ok(()) }}"
    )
}

fn with_shared_io(metadata: &str, main: &str) -> Project {
    let project = Project::problem(metadata, main);
    let library = format!("[dependencies]\nshared-io.path = '{}'\n", checkout().join("shared-io").display());
    project.append("Cargo.toml", &library);
    project
}

#[test]
fn the_file_keeps_one_order_through_modules_and_an_abort() {
    let body = "output.line(1); inner::two(); output.line(3);
        if input.get::<u8>() == 0 { println!(\"4\"); std::process::exit(0) } else { println!(\"5\"); panic!() }";
    let main = solution(SHARING, body) + "mod inner { pub fn two() { println!(\"2\") } }";
    let project = with_shared_io("judge = 'school'", &main);
    project.append(
        "Cargo.toml",
        "[workspace.metadata.judges.school]\neditions = [2024]\nflags = ['-O', '-Cpanic=abort']\n",
    );
    project.case("exits", "0", "1 2 3 4");
    project.contest(&["bundle"]).ok().says(&["proved the same as the Cargo build, and passes 1 case"]);
    project.write("panics", "1");
    let ran = run(project.command(CONTEST).arg("run").stdin(File::open(project.path("panics")).unwrap()));
    assert_eq!((ran.stdout.as_str(), ran.code), ("1\n2\n3\n5\n", Some(1)), "{}", ran.stderr);
}

#[test]
fn only_a_real_mix_is_refused() {
    let project = with_shared_io("interactor = './interactor'", "");
    let stdout = "use std::io::Write; writeln!(std::io::BufWriter::new(std::io::stdout()), \"2\").unwrap()";
    let refused = [
        ("", "output.line(1);\nprintln!(\"2\")", "`println!` at src/main.rs:5", "#[macro_use] extern crate shared_io;"),
        (SHARING, &format!("println!(\"1\"); {stdout}"), "`stdout()` at src/main.rs:4", "write to `output`"),
        (SHARING, "output.line(1); std::thread::spawn(|| println!()).join()", "another thread prints", "with_stack"),
        ("", "output.line(1); std::thread::spawn(|| std::process::exit(0)).join()", "loses what", "with_stack"),
        ("", "output.line(1); std::io::stdin().lines().next()", "would wait for a reply", "read from `input`"),
    ];
    for (top, body, cause, fix) in refused {
        project.write("src/main.rs", solution(top, body));
        project.contest(&["bundle", "--no-cases"]).exits(1).says(&[cause, fix]);
    }
    let allowed = [
        ("", format!("println!(\"{{}}\", input.get::<u8>()); {stdout}")),
        ("", "let mut text = Output::memory(); text.line(1); print!(\"{}\", text.into_string())".into()),
        (SHARING, "output.line(1); println!(); std::io::Write::flush(&mut std::io::stdout()); eprintln!()".into()),
        (SHARING, "output.line(1); shared_io::with_stack(1, || { println!(); std::process::exit(0) })".into()),
    ];
    for (top, body) in allowed {
        project.write("src/main.rs", solution(top, &body));
        project.contest(&["bundle", "--no-cases"]).ok();
    }
}

#[test]
fn utf_16_from_a_web_page_reaches_the_program_plain() {
    let project = with_shared_io("", &solution("", "output.line(input.get::<i8>() + input.get::<i8>())"));
    let saved: Vec<u8> = "\u{FEFF}7\u{A0}\u{2212}2\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    project.case("1", "", "5");
    project.write("cases/1.in", &saved);
    project.contest(&["test"]).ok();

    let (pipe, mut writer) = std::io::pipe().unwrap();
    std::io::Write::write_all(&mut writer, &saved).unwrap();
    drop(writer);
    let sources: [std::process::Stdio; 2] = [File::open(project.path("cases/1.in")).unwrap().into(), pipe.into()];
    for stdin in sources {
        assert_eq!(run(project.command(CONTEST).arg("run").stdin(stdin)).ok().stdout, "5\n");
    }
}
