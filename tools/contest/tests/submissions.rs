//! The submissions, compiled by bare rustc and run on their cases.

mod support;

use std::fs::File;
use support::{CONTEST, Project, checkout, run};

fn submission_holds(name: &str) {
    let bundle = ["bundle", name, "--no-cases", "-o", "-"];
    let bundled = run(std::process::Command::new(CONTEST).args(bundle).current_dir(checkout())).ok();
    assert!(!bundled.stderr.contains("note:"), "{}", bundled.stderr);
    let source = bundled.stdout;
    assert!(source.len() <= 39_000, "{} bytes", source.len());
    assert!(source.find("fn solve") < source.find("mod shared_io") && !source.contains("#[test]"));
    let (judge, compiled) = Project::submit(&source, "2021");
    assert_eq!(compiled.stderr, "");

    // The problem's own tests have graded each snapshot, so the bundle must print just the same.
    let problem = contest_problem::Problem::load(&checkout().join("crates").join(name)).unwrap();
    let cases = problem.cases().unwrap();
    assert!(cases.len() > 10);
    for case in cases {
        let ran = run(judge.command(judge.path("Main")).stdin(File::open(&case.input).unwrap()));
        let printed =
            if ran.code == Some(1) { format!("{}refused: {}", ran.stdout, ran.stderr) } else { ran.ok().stdout };
        let snapshot = problem.snapshots_dir(&checkout()).join(case.snapshot_name() + ".snap");
        let snapshot = std::fs::read_to_string(snapshot).unwrap();
        assert_eq!(printed.trim(), snapshot.splitn(3, "---\n").last().unwrap().trim(), "{}", case.name);
    }
}

#[test]
fn tornado() {
    submission_holds("boj-20057-tornado");
}

#[test]
fn darting_tower() {
    submission_holds("boj-22238-darting-tower");
}

#[test]
fn battle_royale() {
    submission_holds("boj-19639-battle-royale");
}

#[test]
fn a_plus_b_from_the_template_is_small_and_safe_until_one_line_changes() {
    let project = Project::clone_with("19639");
    project.contest(&["new", "https://atcoder.jp/contests/abc012/tasks/abc012_1"]).ok();
    let name = project.contest(&["list", "abc012", "--names"]).ok().stdout.trim().to_owned();
    let main = format!("crates/{name}/src/main.rs");
    let template = project.read(&main);
    let (head, _) = template.split_once("    let n").unwrap();
    let body = "    let (a, b): (i64, i64) = input.read()?;\n    output.line(a + b);\n    Ok(())\n}\n";
    project.write(&format!("crates/{name}/cases/1.in"), "3 -5\n");
    project.write(&format!("crates/{name}/cases/1.out"), "-2\n");

    project.write(&main, format!("{head}{body}"));
    let small = project.contest(&["bundle", &name, "-o", "-"]).ok().says(&["passes 1 case"]).stdout;
    assert!(small.len() <= 12_000 && !small.contains("unsafe"), "{} bytes:\n{small}", small.len());

    project.write(&main, format!("{}{body}", head.replace("run_small(solve)", "run(solve)")));
    let fast = project.contest(&["bundle", &name, "-o", "-"]).ok().says(&["passes 1 case"]).stdout;
    assert!(fast.contains("avx2"));
}
