//! `contest import`, and the options of `contest new` that go with it.

use crate::support::{Project, Ran, run};
use std::collections::BTreeMap;
use std::path::PathBuf;

const SUM: &str =
    "type: Batch\ntimelimit: 2s 500ms\nmatch: Lines\ncases:\n  - name: ~\n    in: |\n      2 3\n    out: |\n      5\n";

/// Adds a contest in today's format. Each solution is an alias and a source, and has the samples of `SUM`.
fn add_contest(repository: &Project, contest: &str, dependencies: &str, solutions: &[(&str, &str)]) {
    let mut manifest = format!("[package]\nname = '{contest}'\nedition = '2018'\n[dependencies]\n{dependencies}\n");
    for (alias, source) in solutions {
        manifest += &format!(
            "[package.metadata.cargo-compete.bin.{contest}-{alias}]\nalias = '{alias}'\n\
             problem = 'https://atcoder.jp/contests/{contest}/tasks/{contest}_{alias}'\n\
             [[bin]]\nname = '{contest}-{alias}'\npath = 'src/bin/{alias}.rs'\n"
        );
        repository.write(&format!("{contest}/src/bin/{alias}.rs"), source);
        repository.write(&format!("{contest}/testcases/{alias}.yml"), SUM);
    }
    repository.write(&format!("{contest}/Cargo.toml"), manifest);
}

fn import(project: &Project, repository: &Project, folder: &str) -> Ran {
    project.contest(&["import", repository.path(folder).to_str().unwrap()])
}

fn manifest(project: &Project, name: &str) -> toml::Table {
    project.read(&format!("crates/{name}/Cargo.toml")).parse().unwrap()
}

fn table(text: &str) -> toml::Value {
    toml::from_str(text).unwrap()
}

fn files(project: &Project) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let entries = walkdir::WalkDir::new(project.path("")).into_iter().map(Result::unwrap);
    entries.map(|entry| (entry.path().into(), std::fs::read(entry.path()).ok())).collect()
}

#[test]
fn every_format_is_read_and_a_bad_file_skips_only_its_problem() {
    let repository = Project::empty();
    let empty = "fn main() {}";
    add_contest(&repository, "abc1", "", &[("a", empty), ("b", empty), ("c", empty), ("d", empty)]);
    repository.write("abc1/testcases/b.yml", "type: Batch\ncases: [");
    repository.write("abc1/testcases/c.yml", "type: Interactive\ntimelimit: ~");
    repository.write("abc1/testcases/d.yml", "type: Unsubmittable");
    repository.write("broken/Cargo.toml", "[package.metadata.cargo-compete.bin");
    repository.write("old/Cargo.toml", "[workspace.package]\nedition = '2021'");
    repository.write("old/compete.toml", "test-suite = './suites/{{ contest }}/{{ problem | kebabcase }}.yml'");
    repository.write(
        "old/4/Cargo.toml",
        "\u{FEFF}[package]\r\nname = 'contest4'\r\nedition.workspace = true\r\n[package.metadata.cargo-compete]\r\n\
         bin.A = { name = 'a', problem = { contest = '4', url = 'https://codeforces.com/contest/4/problem/A' } }\r\n\
         example.again = { problem = 'https://codeforces.com/problemset/problem/4/A' }\r\n",
    );
    repository.write("old/4/src/bin/a.rs", "\u{FEFF}fn main() {}\r\n");
    repository.write("old/4/examples/again.rs", empty);
    repository.write(
        "old/suites/4/a.yml",
        "\u{FEFF}---\r\ntype: Batch\r\nmatch:\r\n  Float: { relative_error: ~, absolute_error: 1e-6 }\r\n\
         cases:\r\n  - in: |\r\n      8\r\n    out: ~\r\n\
         extend:\r\n  - { type: Text, path: ./a, in: /in/*.txt, out: /out/*.txt }\r\n",
    );
    repository.write("old/suites/4/a/in/big.txt", "100\r\n");
    repository.write("old/suites/4/a/out/big.txt", "YES\r\n");
    let before = files(&repository);

    let project = Project::initialised();
    import(&project, &repository, "abc1").ok().says(&["imported 2 solutions; 0 already there, 2 skipped"]);
    project.write("crates/atcoder-abc1-a/src/main.rs", "// mine");
    import(&project, &repository, "").ok().says(&[
        "skipped abc1/abc1-b: in ",
        "b.yml: ",
        "d.yml: the problem takes no submissions",
        "skipped broken/Cargo.toml: ",
        "codeforces-4-a-2: no test suite was found",
        "imported 2 solutions; 2 already there, 3 skipped",
    ]);
    import(&project, &repository, "").ok().says(&["imported 0 solutions; 4 already there, 3 skipped"]);
    project.contest(&["new", "https://atcoder.jp/contests/abc1/tasks/abc1_a"]).ok().says(&["already there"]);
    assert_eq!(project.read("crates/atcoder-abc1-a/src/main.rs"), "// mine");
    assert_eq!(files(&repository), before);

    let expected = "url = 'https://atcoder.jp/contests/abc1/tasks/abc1_a'\njudge = 'atcoder'\njudge-crates = true\n\
                    contest = 'abc1'\nletter = 'A'\ntime-limit-ms = 2500\nunsolved = true";
    assert_eq!(manifest(&project, "atcoder-abc1-a")["package"]["metadata"]["problem"], table(expected));
    let interactive = &manifest(&project, "atcoder-abc1-c")["package"]["metadata"]["problem"];
    assert_eq!(interactive["interactor"].as_str(), Some("./interactor"));
    let old = &manifest(&project, "codeforces-4-a")["package"];
    assert_eq!(old["edition"].as_str(), Some("2021"));
    assert_eq!(old["metadata"]["problem"]["tolerance"].as_float(), Some(1e-6));
    for (file, text) in
        [("src/main.rs", "fn main() {}\n"), ("cases/sample-1.in", "8\n"), ("cases/sample-2.out", "YES\n")]
    {
        assert_eq!(project.read(&format!("crates/codeforces-4-a/{file}")), text);
    }
    assert!(!project.path("crates/codeforces-4-a/cases/sample-1.out").exists());
}

#[test]
fn pins_of_several_years_resolve_together_and_what_cannot_is_skipped() {
    let repository = Project::empty();
    let first = "#[macro_use] extern crate maplit;\nuse {tools as _};\nuse std::{num::Wrapping};\n\
                 // rand::random()\n#[proconio::fastout] fn main() {}";
    let dependencies = "maplit = '=1.0.1'\ntools = { package = 'itertools', version = '=0.9.0' }\nnum = '=0.2.1'\n\
                        proconio = { version = '=0.4.3', features = ['derive'] }\nrand = '=0.7.3'\n\
                        fastrand = '=999.0.0'\nremote = { git = 'file:///nowhere' }";
    add_contest(&repository, "abc1", dependencies, &[("a", first), ("b", "use remote::*;"), ("c", "use fastrand::*;")]);
    add_contest(&repository, "abc2", "proconio = '=0.4.5'", &[("a", "use proconio::input; fn main( {")]);

    let project = Project::initialised();
    import(&project, &repository, "").ok().says(&[
        "skipped abc1/abc1-b: Cargo cannot resolve `remote` file:///nowhere",
        "skipped abc1/abc1-c: Cargo cannot resolve `fastrand` =999.0.0",
        "imported 2 solutions",
    ]);
    let expected = "maplit = '=1.0.2'\ntools = { package = 'itertools', version = '0.9.0' }\n\
                    proconio = { version = '0.4.3', features = ['derive'] }";
    assert_eq!(manifest(&project, "atcoder-abc1-a")["dependencies"], table(expected));
    assert_eq!(manifest(&project, "atcoder-abc2-a")["dependencies"], table("proconio = '0.4.5'"));

    project.contest(&["new", "https://atcoder.jp/contests/abc3/tasks/abc3_a"]).ok();
    let new = &manifest(&project, "atcoder-abc3-a")["dependencies"];
    assert_eq!(new["itertools"].as_str(), Some("=0.14.0"));
    assert_eq!(new["proconio"], table("version = '=0.5.0'\nfeatures = ['derive']"));
    run(project.command("cargo").args(["update", "--workspace"])).ok();
}

#[test]
fn only_accepted_solutions_join_the_workspaces_tests() {
    let repository = Project::empty();
    let sum = "#[path = \"../../../common/read.rs\"] mod read;\nmod show;\n\
               #[cfg(feature = \"on\")] fn main() { show::show(abc1::sum(&read::numbers())) }";
    add_contest(&repository, "abc1", "my-library = { path = '../library' }", &[("a", sum), ("b", "fn main() { no }")]);
    repository.append("abc1/Cargo.toml", "[features]\ndefault = ['on']\non = []");
    repository.write("abc1/src/bin/show.rs", "pub fn show(number: i64) { println!(\"{}\", number) }");
    repository.write("abc1/src/lib.rs", "pub use algo::sum;");
    repository.write(
        "common/read.rs",
        "pub fn numbers() -> Vec<i64> {\n    let text = std::io::read_to_string(std::io::stdin()).unwrap();\n    \
         text.split_whitespace().map(|word| word.parse().unwrap()).collect()\n}",
    );
    repository.write("library/Cargo.toml", "[package]\nname = 'my-library'\nedition = '2021'\n[lib]\nname = 'algo'");
    repository.write("library/src/lib.rs", "mod sums;\npub use sums::sum;");
    repository.write("library/src/sums/mod.rs", "pub fn sum(numbers: &[i64]) -> i64 { numbers.iter().sum() }");

    let project = Project::initialised();
    import(&project, &repository, "abc1").ok().says(&["imported 2 solutions"]);
    drop(repository);
    let test_all = || run(project.command("cargo").args(["test", "--workspace"])).ok();
    let before = test_all();
    assert!(!before.stderr.contains("Compiling"), "{}", before.stderr);
    project.contest(&["accept", "--all"]).exits(1).says(&["FAILED  atcoder-abc1-b", "1 of 2 problems accepted"]);
    test_all().says(&["case::sample-1", "2 passed"]);
}

#[test]
fn a_case_is_stored_as_typed_and_graded_only_as_its_suite_would() {
    let repository = Project::empty();
    let empty = "fn main() {}";
    add_contest(&repository, "abc1", "", &[("a", empty), ("b", empty), ("c", empty), ("d", empty)]);
    let typed = ["0110", "1.50", "1e3", "True", "0x1F", "+1", "0o7", "null"];
    let mut suite = "type: Batch\ntimelimit: 2s\nmatch: Lines\ncases:\n".to_owned();
    for text in typed {
        suite += &format!("  - in: {text}\n    out: {text}\n");
    }
    suite += "  - { in: &x 1, out: *x, timelimit: 5s, match: { Float: { absolute_error: 0.1 } } }\n";
    repository.write("abc1/testcases/a.yml", suite);
    let own_match = "type: Batch\nmatch: Lines\ncases: [{ in: 1, out: 1, match: { Float: { absolute_error: 0.1 } } }]";
    repository.write("abc1/testcases/b.yml", own_match);
    let needs_file = "type: Batch\nmatch: { Checker: { cmd: python3 check.py } }\ncases: [{ in: 1, out: 1 }]";
    repository.write("abc1/testcases/c.yml", needs_file);
    repository.write("abc1/testcases/d.yml", "type: Batch\nmatch: { Float: { absolute_error: 2 } }");

    let project = Project::initialised();
    import(&project, &repository, "").ok().says(&["ungraded/: sample-8, sample-9", "imported 4 solutions"]);
    let file = |path: &str| format!("crates/atcoder-abc1-a/{path}");
    for (index, text) in typed.into_iter().enumerate() {
        let folder = if text == "null" { "ungraded" } else { "cases" };
        assert_eq!(project.read(&file(&format!("cases/sample-{}.in", index + 1))), text);
        assert_eq!(project.read(&file(&format!("{folder}/sample-{}.out", index + 1))), text);
    }
    assert!(!project.path(&file("cases/sample-9.out")).exists());
    assert_eq!(project.read(&file("ungraded/sample-9.out")), "1");
    let settings = |name: &str| manifest(&project, name)["package"]["metadata"]["problem"].clone();
    assert_eq!(settings("atcoder-abc1-a")["time-limit-ms"].as_integer(), Some(5000));
    assert_eq!(settings("atcoder-abc1-b")["tolerance"].as_float(), Some(0.1));
    assert_eq!(settings("atcoder-abc1-c")["any-answer"].as_bool(), Some(true));
    assert_eq!(settings("atcoder-abc1-d")["any-answer"].as_bool(), Some(true));
}

#[cfg(unix)]
#[test]
fn a_checker_and_a_locked_git_dependency_are_carried_over() {
    let library = Project::empty();
    library
        .write("Cargo.toml", "[package]\nname = 'remote'\nversion = '0.1.0'\nedition = '2021'\n[lib]\nname = 'algo'");
    library.write("src/lib.rs", "pub const ANSWER: &str = \"2 1\";");
    library.commit();

    let repository = Project::empty();
    let dependency = format!("remote = {{ git = 'file://{}' }}", library.path("").display());
    add_contest(&repository, "abc1", &dependency, &[("a", "fn main() { println!(\"{}\", algo::ANSWER) }")]);
    repository.write(
        "abc1/testcases/a.yml",
        r#"type: Batch
match:
  Checker:
    cmd: test "$(tr ' ' '\n' <"$ACTUAL_OUTPUT" | sort)" = "$(tr ' ' '\n' <"$EXPECTED_OUTPUT" | sort)"
    shell: Bash
cases: [{ in: "2\n", out: "1 2\n" }, { in: "3\n", out: "1 3\n" }]"#,
    );
    run(repository.command("cargo").args(["generate-lockfile", "--manifest-path", "abc1/Cargo.toml"])).ok();
    library.write("src/lib.rs", "");
    library.commit();

    let project = Project::initialised();
    import(&project, &repository, "").ok().says(&["imported 1 solution"]);
    project.contest(&["test", "abc1_a"]).exits(1).says(&["sample-1  AC", "sample-2  WA"]);
}

#[test]
fn locked_versions_are_kept_or_their_users_are_named() {
    let repository = Project::empty();
    for (contest, version) in [("abc1", "0.4.6"), ("abc2", "0.4.7")] {
        add_contest(&repository, contest, "itoa = '0.4'", &[("a", "use itoa::*;")]);
        let lock = format!(
            "[[package]]\nname = '{contest}'\nversion = '0.0.0'\ndependencies = ['itoa']\n\
             [[package]]\nname = 'itoa'\nversion = '{version}'\nsource = 'registry+index'"
        );
        repository.write(&format!("{contest}/Cargo.lock"), lock);
    }
    let project = Project::initialised();
    let ran = import(&project, &repository, "").ok();
    assert!(!ran.stderr.contains("abc2"), "{}", ran.stderr);
    ran.says(&["atcoder-abc1-a may not build, since the workspace has itoa 0.4.7 in place of 0.4.6"]);
}

#[test]
fn a_placeholder_url_gives_way_to_the_contest_and_the_letter() {
    let repository = Project::empty();
    add_contest(&repository, "abc1", "", &[("a", ""), ("ex", "")]);
    let mut text = repository.read("abc1/Cargo.toml");
    for task in ["tasks/abc1_a", "tasks/abc1_ex"] {
        text = text.replace(task, "<FIXME: screen name of the problem>");
    }
    repository.write("abc1/Cargo.toml", text);
    let project = Project::initialised();
    import(&project, &repository, "").ok();
    import(&project, &repository, "").ok().says(&["imported 0 solutions; 2 already there"]);
    let settings = &manifest(&project, "atcoder-abc1-ex")["package"]["metadata"]["problem"];
    assert_eq!((settings["letter"].as_str(), settings.get("url")), (Some("Ex"), None));
    project.contest(&["archive", "abc1"]).ok().says(&["moved 2 problems"]);
    import(&project, &repository, "").ok().says(&["imported 0 solutions; 2 already there"]);
}

#[test]
fn absurd_input_is_refused_at_a_limit() {
    let repository = Project::empty();
    let brackets = format!("{}{}", "[".repeat(50_000), "]".repeat(50_000));
    add_contest(&repository, "abc1", "", &[("a", &brackets), ("b", ""), ("c", ""), ("d", "")]);
    let mut aliases = "k0: &k0 x\n".to_owned();
    for level in 1..12 {
        aliases += &format!("k{level}: &k{level} [{}]\n", format!("*k{}, ", level - 1).repeat(9));
    }
    repository.write("abc1/testcases/b.yml", aliases);
    repository.write("abc1/testcases/c.yml", "- ".repeat(50_000));
    repository.write("abc1/testcases/d.yml", format!("type: Batch\ncases:\n{}", "- in: 1\n".repeat(10_001)));
    add_contest(&repository, "abc2", &format!("deep = {brackets}"), &[("a", "")]);
    import(&Project::initialised(), &repository, "").exits(1).says(&[
        "a.rs: line 1 has brackets nested deeper than the limit of 256",
        "past the limit of 200000 values",
        "nested deeper than the limit of 32",
        "more than the limit of 10000 cases",
        "skipped abc2/Cargo.toml",
        "5 skipped",
    ]);
}

#[test]
fn new_takes_a_name_and_sends_a_folder_to_import() {
    let project = Project::initialised();
    project.write("old/Cargo.txt", "");
    project.contest(&["new", "old"]).exits(2).says(&["`contest import old`"]);
    project.contest(&["import", "old"]).exits(1).says(&["no Cargo.toml in old lists a problem"]);

    project.write("payload.json", r#"{"name": "Sum", "url": "https://boj.kr/1000"}"#);
    project.write("solution.rs", "fn main() {}");
    project.contest(&["new", "--from", "payload.json", "--name", "sum"]).ok();
    project.contest(&["new", "solution.rs", "--name", "kept"]).ok();
    project.contest(&["new", "https://boj.kr/1", "--name", "first"]).ok();
    project.contest(&["new", "--name", "old"]).ok();
    project.contest(&["new", "https://boj.kr/2", "--name", "sum"]).exits(1).says(&["the name `sum` is taken"]);
    project.contest(&["new", "https://boj.kr/1", "--name", "other"]).exits(1).says(&["already there, as `first`"]);
    project.contest(&["new", "https://boj.kr/2", "--name", "../Up"]).exits(2).says(&["cannot be a crate's name"]);
    assert_eq!(project.contest(&["list", "--names"]).ok().stdout, "first\nkept\nold\nsum\n");
}
