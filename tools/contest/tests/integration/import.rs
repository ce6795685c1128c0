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
                    time-limit-ms = 2500\nunsolved = true";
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
        "skipped abc1/abc1-b: the dependency `remote`",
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
               fn main() { show::show(abc1::sum(&read::numbers())) }";
    add_contest(&repository, "abc1", "my-library = { path = '../library' }", &[("a", sum), ("b", "fn main() { no }")]);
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
