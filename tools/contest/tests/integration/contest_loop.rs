//! The commands of a live contest: seeing a failure, choosing a problem or a case, adding one, and watching.
#![cfg(target_os = "linux")]

use crate::support::{CONTEST, Project, checkout, run};
use std::fs::File;
use std::time::{Duration, SystemTime};

/// A workspace of problems whose one case `cat` passes. The last was edited last.
fn workspace(names: &[&str]) -> Project {
    let project = Project::with_warm_target();
    project.write(
        "Cargo.toml",
        "[workspace]\nresolver = '2'\nmembers = ['crates/*']\n[workspace.dependencies]\nshared-io = '0'",
    );
    for (age, name) in names.iter().rev().enumerate() {
        project.write(
            &format!("crates/{name}/Cargo.toml"),
            format!("[package]\nname = '{name}'\nedition = '2021'\n[package.metadata.problem]"),
        );
        project.write(&format!("crates/{name}/src/main.rs"), "fn main() { println!(\"1\") }");
        for end in ["in", "out"] {
            project.write(&format!("crates/{name}/cases/{name}.{end}"), "1");
        }
        for file in ["Cargo.toml", "src/main.rs"] {
            let file = File::open(project.path(&format!("crates/{name}/{file}"))).unwrap();
            file.set_modified(SystemTime::now() - Duration::from_secs(100 * (age as u64 + 1))).unwrap();
        }
    }
    project
}

#[test]
fn a_wrong_answer_shows_both_texts_around_the_marked_token() {
    let project = Project::empty();
    let row = |wrong: u32| {
        (1001..1041)
            .map(|value| if value == wrong { "7".into() } else { value.to_string() })
            .collect::<Vec<_>>()
            .join(" ")
    };
    project.write("row.in", format!("40\n{}\n", row(1030)));
    project.write("row.out", format!("40\n{}\n", row(0)));
    let shown = project.contest(&["test", "--cmd", "cat; echo clue >&2"]).exits(1).says(&[
        "^^^^ token 30\n  output:\n    1 | ",
        " ^ token 30",
        "clue",
    ]);
    let lines: Vec<&str> = shown.stdout.lines().collect();
    let marked = lines.windows(2).filter_map(|pair| Some(&pair[0][pair[1].find('^')?..=pair[1].rfind('^')?]));
    assert_eq!(marked.collect::<Vec<_>>(), ["1030", "7"], "{}", shown.stdout);

    project.contest(&["test", "--cmd", "head -1"]).exits(1).says(&["output:\n    1 | 40\n      |   ^ the end"]);
    assert!(!shown.stdout.contains("note:"));
    project.write("row.in", project.read("row.out"));
    project.contest(&["test", "--cmd", "sed 's/1003 1004 //'"]).exits(1).says(&["lacks 2 tokens here, and the rest"]);
    project.contest(&["test", "--cmd", "sed 's/1003/0 1003/'"]).exits(1).says(&["has 1 extra token here"]);
    assert!(!project.contest(&["test", "--cmd", "cat; echo clue >&2"]).ok().stdout.contains("clue"));
    project.contest(&["test", "--verbose", "--cmd", "cat; echo clue >&2"]).ok().says(&[
        "expected:",
        "1039 1040",
        "clue",
    ]);
}

#[test]
fn the_mark_follows_the_problems_comparison() {
    let project = Project::problem("tolerance = 0.01", "");
    project.case("near", "1.001 5", "1 6");
    project.contest(&["test", "--cmd", "cat"]).exits(1).says(&["1 | 1.001 5\n      |       ^ token 2"]);
    let project = Project::problem("compare = 'lines'", "");
    project.case("stars", "**\n*", "**\n *");
    project.contest(&["test", "--cmd", "cat"]).exits(1).says(&["2 | *\n      | ^ token 1"]);
}

#[test]
fn one_case_or_any_file_is_run_and_a_case_is_added() {
    let project = Project::problem("", "");
    project.case("right", "1", "1");
    project.case("wrong", "1", "2");
    project.write("try.txt", "loose words");
    let one = |case: &str| project.contest(&["test", "--cmd", "cat", "--case", case]);
    one("right").ok().says(&["1 of 1"]);
    one("cases/wrong.in").exits(1).gives("WA");
    one("try.txt").says(&["no answer", "output:\n    loose words"]);
    one("absent").exits(2).says(&["The cases are: right, wrong"]);

    let piped = || {
        run(project
            .command(CONTEST)
            .args(["add", "--answer", "try.txt"])
            .stdin(File::open(project.path("try.txt")).unwrap()))
    };
    piped().ok().says(&["cases/added-1.in"]);
    piped().ok().says(&["cases/added-2.in"]);
    one("added-2").ok();
    project.contest(&["add", "--name", "right", "--input", "try.txt"]).exits(1).says(&["already a case `right`"]);
    project.contest(&["add", "--name", "../x", "--input", "try.txt"]).exits(2);
    assert_eq!(project.read("cases/right.in"), "1");
}

#[test]
fn text_that_cannot_be_stored_whole_is_refused() {
    let project = Project::problem("", "");
    project.write("latin.txt", b"1\ncaf\xE9\n");
    project.write("half.txt", b"\xFF\xFE1\0\0\xD8");
    project.write("wide.txt", b"\xFF\xFE\xE9\0\n\0");
    project
        .contest(&["add", "--input", "latin.txt"])
        .exits(1)
        .says(&["latin.txt is not UTF-8: line 2 has the byte 0xE9"]);
    project.contest(&["add", "--input", "wide.txt", "--answer", "half.txt"]).exits(1).says(&["not valid UTF-16"]);
    project.contest(&["add", "--input", "/dev/zero"]).exits(1).says(&["larger than the limit of 256 MiB"]);
    run(project.command(CONTEST).arg("add").stdin(File::open("/dev/zero").unwrap())).exits(1).says(&["256 MiB"]);
    project.contest(&["new", "--from", "/dev/zero"]).exits(1).says(&["larger than the limit of 16 MiB"]);
    assert!(!project.path("cases").exists());
    project.contest(&["add", "--input", "wide.txt"]).ok();
    assert_eq!(project.read("cases/added-1.in"), "é\n");
}

#[test]
fn list_follows_the_last_test() {
    let project = Project::problem("unsolved = true", "fn main() { println!(\"1\") }");
    project.case("one", "", "1");
    let has_state = |state: &str| project.contest(&["list"]).ok().says(&[&format!("  {state}  ")]);
    project.contest(&["test", "--cmd", "echo 1"]).ok();
    has_state("unsolved");
    project.contest(&["test"]).ok();
    has_state("passes");
    project.case("two", "", "2");
    has_state("needs test");
    project.contest(&["test"]).exits(1);
    has_state("unsolved");
}

#[test]
fn list_has_the_path_and_drops_accepted_while_the_last_test_failed() {
    let project = Project::problem("", "fn main() { println!(\"1\") }");
    project.case("one", "", "1");
    project.write("snapshots/p/one.snap", "");
    let has_state = |state: &str| project.contest(&["list"]).ok().says(&[&format!("  {state}  "), "  .\n"]);
    has_state("accepted");
    for broken in ["fn main() { println!(\"2\") }", "fn main() {"] {
        project.write("src/main.rs", broken);
        project.contest(&["test"]).exits(1);
        has_state("fails");
        project.write("src/main.rs", "fn main() { println!(\"1\") }");
        has_state("needs test");
        project.contest(&["test"]).ok();
        has_state("accepted");
    }
    project.contest(&["test", "--cmd", "echo 2"]).exits(1);
    has_state("accepted");
}

#[test]
fn names_match_as_people_type_them() {
    let names = [
        "boj-1000",
        "boj-10000",
        "codeforces-1900-a-cover",
        "codeforces-1900-c-tree",
        "atcoder-abc350-b",
        "atcoder-abc350-a-past",
    ];
    let project = workspace(&names);
    let test = |name: &[&str]| project.contest(&[&["test", "--cmd", "cat"], name].concat());
    for (typed, meant) in [("1000", 0), ("1900A", 2), ("abc350_a", 5), ("B", 4), ("cover", 2)] {
        assert!(test(&[typed]).ok().stdout.starts_with(&format!("{}  AC", names[meant])), "{typed}");
    }
    test(&[]).ok().says(&["using atcoder-abc350-a-past, which was added or edited last"]);
    test(&["c"]).ok().says(&["the latest contest has no c; using codeforces-1900-c-tree"]);
    test(&["d"]).exits(2);
    test(&["1900"]).exits(2).says(&["matches several"]);
    project.contest(&["accept"]).exits(2).says(&["name a problem"]);
    assert_eq!(
        project.contest(&["list", "abc350", "--names"]).ok().stdout,
        "atcoder-abc350-a-past\natcoder-abc350-b\n"
    );

    project.write("crates/atcoder-abc350-b/src/main.rs", "fn main( {");
    project.contest(&["test", "--all", "abc350"]).exits(1).says(&[
        "passed  atcoder-abc350-a-past",
        "FAILED  atcoder-abc350-b",
        "1 of 2 problems",
    ]);
    project.contest(&["new", "https://atcoder.jp/contests/abc351/tasks"]).exits(2).says(&["contest listen"]);

    let complete = "source <(contest completions bash); COMP_WORDS=(contest test boj); COMP_CWORD=2; \
                    _contest_with_problems contest; echo \"${COMPREPLY[@]}\"";
    let path =
        format!("{}:{}", std::path::Path::new(CONTEST).parent().unwrap().display(), std::env::var("PATH").unwrap());
    assert_eq!(
        run(project.command("bash").args(["-c", complete]).env("PATH", path)).ok().stdout,
        "boj-1000 boj-10000\n"
    );
    for shell in ["zsh", "fish", "powershell"] {
        project.contest(&["completions", shell]).ok().says(&["contest list --names"]);
    }
}

#[test]
fn an_existing_solution_becomes_a_crate() {
    let project = Project::workspace();
    project.write("old/Two Sum.rs", "fn main() { /* mine */ }");
    project.contest(&["new", "old/Two Sum.rs"]).ok();
    assert_eq!(project.read("crates/two-sum/src/main.rs"), project.read("old/Two Sum.rs"));
    project.contest(&["new", "old/Two Sum.rs"]).exits(1).says(&["is taken"]);
}

#[test]
fn debug_prints_only_in_the_checked_build_and_dbg_gets_a_warning() {
    let project = Project::problem("", "fn main() {}");
    project.write("src/bin/other.rs", "fn main() {\n    let n = 2;\n    shared_io::debug!(n + 1);\n    dbg!(n);\n}");
    project.append(
        "Cargo.toml",
        &format!("[dependencies]\nshared-io.path = '{}'", checkout().join("shared-io").display()),
    );
    assert!(!project.contest(&["run", "--bin", "other"]).ok().stderr.contains("n + 1"));
    project.contest(&["run", "--bin", "other", "--debug"]).ok().says(&["line 3: n + 1 = 3"]);
    let bundled =
        project.contest(&["bundle", "--bin", "other"]).ok().says(&["warning: src/bin/other.rs:4:5", "proved the same"]);
    assert!(!bundled.stderr.contains("may reach stdout"));
}
