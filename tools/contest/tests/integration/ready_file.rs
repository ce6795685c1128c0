//! What `bundle` does not do twice, and the page that it opens.
#![cfg(target_os = "linux")]

use crate::support::{CONTEST, Project, run};

#[test]
fn each_program_runs_a_case_once_and_not_again_until_something_changes() {
    let main = r#"use std::io::Write;
fn main() {
    write!(std::fs::File::options().append(true).open("runs").unwrap(), ".").unwrap();
    let n: u8 = std::io::read_to_string(std::io::stdin()).unwrap().parse().unwrap();
    println!("{}", n + 200);
}"#;
    let project = Project::problem("", main);
    project.write("runs", "");
    project.case("wraps", "100", "44");
    let warning = "attempt to add with overflow";
    project.contest(&["test", "--bundle"]).ok().says(&[warning, "and passes 1 case"]);
    // These are the test, the file, the Cargo build and the checked build.
    assert_eq!(project.read("runs"), "....");
    project.contest(&["bundle"]).ok().says(&[warning, "and passes 1 case"]);
    assert_eq!(project.read("runs"), "....");

    project.case("wraps", "100", "45");
    project.contest(&["bundle"]).exits(1).says(&["the bundle fails 1 of 1 case"]);
    project.contest(&["set", "tolerance=0.1"]).ok();
    project.contest(&["bundle"]).ok();
    project.contest(&["set", "tolerance="]).ok();
    project.contest(&["bundle"]).exits(1);
}

#[test]
fn the_submit_page_opens_once_the_file_is_written() {
    let project = Project::problem("", "fn main() {}");
    project.script("browser", "printf '%s\\n' \"$@\" > opened.new; mv opened.new opened");
    let bundle = || run(project.command(CONTEST).args(["bundle", "--open"]).env("BROWSER", project.path("browser")));
    bundle().ok().says(&["no web address", "contest set url=URL", "submit as Rust 2021"]);

    project.contest(&["set", "url=https://codeforces.com/problemset/problem/4/A"]).ok();
    project.case("fails", "", "1");
    bundle().exits(1);
    assert!(!project.path("opened").exists());
    project.case("fails", "", "");
    bundle().ok();
    assert!(
        (0..6000)
            .inspect(|_| std::thread::sleep(std::time::Duration::from_millis(10)))
            .any(|_| project.path("opened").exists())
    );
    assert_eq!(project.read("opened"), "https://codeforces.com/contest/4/submit/A\n");
}
