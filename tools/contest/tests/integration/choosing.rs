//! Which problem a command acts on, and the settings that it refuses to act with.

use crate::scaffold::{payload, send};
use crate::support::Project;
use std::fs::File;
use std::time::{Duration, SystemTime};

/// Makes the solution the one that the user edited this many seconds from now.
fn edit(project: &Project, name: &str, seconds: u64) {
    let file = File::options().write(true).open(project.path(&format!("crates/{name}/src/main.rs"))).unwrap();
    file.set_modified(SystemTime::now() + Duration::from_secs(seconds)).unwrap();
}

#[track_caller]
fn chosen(project: &Project, typed: &[&str]) -> String {
    let said = project.contest(&[&["set"], typed, &["any-answer=false"]].concat()).ok().stdout;
    said.split_once(':').unwrap().0.into()
}

#[test]
fn a_letter_is_the_one_that_the_latest_contest_shows() {
    let project = Project::workspace();
    for (title, url) in [
        ("A - One", "https://atcoder.jp/contests/abc060/tasks/abc060_a"),
        ("C - Two", "https://atcoder.jp/contests/abc060/tasks/arc073_a"),
        ("A. Three", "https://open.kattis.com/contests/xyz/problems/three"),
        ("Four", "https://boj.kr/10000"),
    ] {
        send(&project, &payload(title, url, &[])).ok();
    }
    let [one, two, three] = ["atcoder-abc060-a-one", "atcoder-arc073-a-c-two", "kattis-three-a-three"];
    edit(&project, two, 100);
    assert_eq!(["a", "C", "abc060c", "arc073_a"].map(|typed| chosen(&project, &[typed])), [one, two, two, two]);
    assert_eq!(project.contest(&["list", "abc060", "--names"]).ok().stdout, format!("{one}\n{two}\n"));

    edit(&project, three, 200);
    assert_eq!(chosen(&project, &["A"]), three);
    project.contest(&["set", "C", "any-answer="]).ok().says(&[&format!("the latest contest has no C; using {two}")]);
    project.contest(&["list", "1000"]).exits(2).says(&["The nearest are:\n  boj-10000-four\n"]);
}

#[test]
fn the_tools_own_writes_are_no_edits() {
    let project = Project::workspace();
    let page = payload("A. First", "https://codeforces.com/contest/1/problem/A", &["1"]);
    send(&project, &page).ok();
    let old = SystemTime::now() - Duration::from_secs(100);
    for file in walkdir::WalkDir::new(project.path("crates")).into_iter().flatten() {
        if file.file_type().is_file() {
            File::options().write(true).open(file.path()).unwrap().set_modified(old).unwrap();
        }
    }
    project.contest(&["new", "second"]).ok();
    project.contest(&["set", "first", "input-file=in.txt"]).ok().says(&["was still the template"]);
    send(&project, &page).ok();
    assert_eq!(chosen(&project, &[]), "second");
}

#[test]
fn settings_that_cannot_be_meant_stop_the_command() {
    for (settings, cause) in [
        ("tolerance = 6", "you probably meant `1e-6`"),
        ("judge = 'nowhere'", "there is no judge `nowhere`"),
        ("[package.metadata.problems]\ntolerance = 0.1", "[package.metadata.problems] is ignored"),
    ] {
        let project = Project::problem(settings, "");
        project.case("1", "", "");
        assert_ne!(project.contest(&["test", "--cmd", "sort"]).says(&[cause]).code, Some(0));
    }
    let project = Project::problem("judge = 'AtCoder'", "");
    assert_eq!(contest_problem::Task::load(&project.path("")).unwrap().memory_limit, 1024 << 20);
}
