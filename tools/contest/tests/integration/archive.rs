//! Problems in folders, `contest archive`, and the runs over all problems.

use crate::support::{CONTEST, Project, Ran, cargo, run};
use std::fs;

const SEVEN: &str = "fn main() { println!(\"7\"); }\n";
const NESTED: &str = "[workspace]\nresolver = '2'\nmembers = ['crates/**/src/..']\nexclude = ['crates/.keep']\n";

/// A workspace whose problems need no library.
fn bare(manifest: &str) -> Project {
    let project = Project::with_warm_target();
    project.write("Cargo.toml", manifest);
    project
}

/// Writes a problem that passes, named after its folder. `rest` follows the heading of its problem table.
fn add(project: &Project, folder: &str, rest: &str) {
    let name = folder.rsplit('/').next().unwrap();
    let manifest = format!("[package]\nname = '{name}'\nedition = '2021'\n[package.metadata.problem]\n{rest}\n");
    project.write(&format!("crates/{folder}/Cargo.toml"), manifest);
    project.write(&format!("crates/{folder}/src/main.rs"), SEVEN);
    project.add_case(folder, "1", "", "7\n");
}

fn names(project: &Project) -> String {
    project.contest(&["list", "--names"]).ok().stdout.replace('\n', " ")
}

fn cargo_reads(project: &Project) -> Ran {
    run(project.command(cargo()).args(["metadata", "--no-deps", "--format-version=1"]))
}

/// Runs what the workspace's justfile runs for `test-all`.
fn test_all(project: &Project, arguments: &[&str]) -> Ran {
    let justfile = project.read("justfile");
    let line = justfile.lines().find_map(|line| line.strip_prefix("test_all := \"cargo ")).unwrap();
    run(project.command(cargo()).args(line.trim_end_matches('"').split(' ')).args(arguments))
}

#[test]
fn a_folder_without_a_manifest_is_left_out_until_it_has_one() {
    let manifest = NESTED.replace("'crates/.keep'", "'crates/.keep', 'crates/mine/Cargo.toml'");
    let project = bare(&manifest);
    add(&project, "round/a", "");
    project.write("crates/notes/ideas.txt", "");
    project.write("crates/round/src/main.rs", SEVEN);
    cargo_reads(&project).exits(101);
    project.contest(&["list"]).ok().says(&["crates/round is left out while it has no Cargo.toml"]);
    cargo_reads(&project).ok();
    assert_eq!(names(&project), "a ");

    add(&project, "round", "");
    project.contest(&["list"]).ok().says(&["crates/round is no longer left out"]);
    assert_eq!(names(&project), "a round ");
    assert_eq!(project.read("Cargo.toml"), manifest);
    project.contest(&["archive", "crates/round"]).ok().says(&["left round: it holds the problem a"]);
}

#[test]
fn an_older_workspace_gains_folders_and_keeps_its_text_if_that_does_not_help() {
    let flat = "[workspace]\r\nresolver = '2'\r\nmembers = ['crates/*'] # Mine.\r\n";
    let project = bare(flat);
    add(&project, "round/a", "");
    add(&project, "b", "not toml");
    project.contest(&["list"]).exits(1).says(&["Cargo cannot read the workspace", "not toml"]);
    assert_eq!(project.read("Cargo.toml"), flat);
    assert!(!project.path("crates/.keep").exists());

    add(&project, "b", "");
    assert_eq!(names(&project), "a b ");
    assert!(project.read("Cargo.toml").contains("members = [\"crates/**/src/..\"] # Mine.\r\n"));
    assert_eq!(project.contest(&["list", "round", "--names"]).ok().stdout, "a\n");
}

#[test]
fn a_problem_without_src_is_a_member_and_can_be_archived() {
    let project = bare(NESTED);
    add(&project, "flat", "[[bin]]\nname = 'flat'\npath = 'main.rs'");
    fs::remove_dir_all(project.path("crates/flat/src")).unwrap();
    project.write("crates/flat/main.rs", SEVEN);
    project.contest(&["test", "flat"]).ok().says(&["crates/flat has no src/"]);
    project.contest(&["archive"]).ok();
    assert_eq!(project.read("Cargo.toml"), NESTED);
    project.contest(&["test", "flat"]).ok().gives("AC");
}

#[test]
fn archiving_leaves_what_a_move_would_break() {
    let members = "members = [\n  'crates/one', # First.\n  'crates/round/*',\n  'crates/stay/*',\n]";
    let project = bare(&format!("[workspace]\nresolver = '2'\n{members}\ndefault-members = ['crates/one']\n"));
    for folder in ["one", "round/two", "stay/used", "stay/clash"] {
        add(&project, folder, "");
    }
    project.write("crates/stay/used/src/lib.rs", "");
    add(&project, "stay/user", "[dependencies]\nused.path = '../used'");
    add(&project, "stay/checked", "checker = 'python3 ../check.py'");
    add(&project, "stay/open", "unsolved = true");
    project.write("crates/stay/check.py", "");
    project.write("archive/stay/clash/notes.txt", "mine");

    project.contest(&["archive"]).ok().says(&[
        "left used: user depends on it",
        "left user: it uses crates",
        "check.py by a relative path",
        "clash is there already",
        "moved 2 problems to archive",
    ]);
    let expected = "[workspace]\nresolver = '2'\nmembers = [ # First.\n  'crates/stay/*',\n]\n";
    assert_eq!(project.read("Cargo.toml"), expected);
    assert!(!project.path("crates/round").exists());
    assert_eq!(project.read("archive/round/two/src/main.rs"), SEVEN);
    project.contest(&["archive", "round"]).ok().says(&["archived already"]);
    project.contest(&["archive", "open"]).ok().says(&["moved 1 problem"]);
    project.contest(&["list", "open"]).ok().says(&["unsolved, archived"]);
    project.contest(&["archive"]).exits(1).says(&["moved 0 problems"]);
}

#[test]
fn an_interrupted_run_and_a_folder_of_the_users_lose_nothing() {
    let project = bare("[workspace]\nresolver = '2'\nmembers = ['crates/a', 'crates/b']\n");
    add(&project, "a", "");
    add(&project, "b", "");
    project.write("archive/Cargo.toml", "[workspace]");
    project.contest(&["archive"]).exits(1);
    assert_eq!(project.read("archive/Cargo.toml"), "[workspace]");

    fs::remove_file(project.path("archive/Cargo.toml")).unwrap();
    fs::rename(project.path("crates/a"), project.path("archive/a")).unwrap();
    project.contest(&["test", "--all"]).ok().says(&["crates/a is archived", "2 of 2 problems passed"]);
}

#[test]
fn a_name_means_the_active_problem_unless_an_archived_one_fits_better() {
    let project = bare(NESTED);
    for name in ["old-1-a-sum", "old-1-b-tree", "new-2-a-summer", "new-2-c-tree"] {
        add(&project, name, "");
        project.write(&format!("crates/{name}/src/main.rs"), format!("fn main() {{ print!(\"{name}\"); }}"));
    }
    project.contest(&["archive", "old"]).ok();
    for (word, name) in
        [("a", "new-2-a-summer"), ("b", "old-1-b-tree"), ("tree", "new-2-c-tree"), ("sum", "old-1-a-sum")]
    {
        assert_eq!(project.contest(&["run", word]).ok().stdout, name);
    }
    let inside = run(project.command(CONTEST).arg("run").current_dir(project.path("archive/old-1-b-tree/src")));
    assert_eq!(inside.ok().stdout, "old-1-b-tree");
    project.write("archive/old-1-b-tree/src/table.txt", "1");
    let overwrite = ["bundle", "tree", "-o", "archive/old-1-b-tree/src/table.txt"];
    project.contest(&overwrite).exits(1).says(&["is a source file"]);
}

#[test]
fn an_archived_problem_keeps_its_versions() {
    let library = Project::empty();
    library.write("Cargo.toml", "[package]\nname = 'number'\nversion = '1.0.0'\nedition = '2021'");
    library.write("src/lib.rs", "pub const N: u8 = 1;");
    let dependency = format!("[dependencies]\nnumber.git = '{}'", library.commit());
    let project = bare(NESTED);
    add(&project, "open", "unsolved = true");
    let add_and_run = |name: &str| {
        add(&project, name, &dependency);
        project.write(&format!("crates/{name}/src/main.rs"), "fn main() { print!(\"{}\", number::N); }");
        project.contest(&["run", name]).ok().stdout
    };
    assert_eq!(add_and_run("early"), "1");
    project.contest(&["archive"]).ok();
    assert!(!project.read("Cargo.lock").contains("number"));

    library.write("src/lib.rs", "pub const N: u8 = 2;");
    library.commit();
    assert_eq!(add_and_run("late"), "2");
    assert_eq!(project.contest(&["run", "early"]).ok().stdout, "1");
    project.contest(&["archive"]).ok();
    for (name, number) in [("late", "2"), ("early", "1")] {
        assert_eq!(project.contest(&["run", name]).ok().stdout, number);
    }
}

#[test]
fn a_half_written_problem_fails_only_a_run_that_names_it() {
    let project = bare(NESTED);
    add(&project, "round/done", "");
    add(&project, "round/half", "unsolved = true");
    project.write("crates/round/half/src/main.rs", "fn main( {");
    let all = project.contest(&["test", "--all"]).ok();
    assert!(all.stdout.ends_with("\n\n1 of 1 problem passed; 1 unsolved skipped\n"), "{all:?}");
    project.contest(&["test", "--all", "round"]).exits(1).says(&["FAILED  half"]);

    project.contest(&["archive"]).ok();
    project.write("archive/round/done/cases/1.out", "8\n");
    project.contest(&["test", "--all"]).exits(1).says(&["\nFAILED  done\n0 of 1 problem passed; 1 unsolved skipped\n"]);
}

#[test]
fn archiving_is_suggested_once() {
    let project = bare(NESTED).with_own_target();
    let suggests = || project.contest(&["test", "p0", "--cmd", "echo 7"]).ok().stderr.contains("contest archive");
    add(&project, "p0", "");
    assert!(!suggests());
    for number in 1..200 {
        add(&project, &format!("p{number}"), "");
    }
    assert_eq!([suggests(), suggests()], [true, false]);
}

#[test]
fn archived_problems_keep_their_snapshots_libraries_and_judges() {
    let project = Project::initialised();
    assert_eq!(test_all(&project, &[]).ok().stdout, "\n0 of 0 accepted problems passed\n");
    project.append("Cargo.toml", "\n[workspace.metadata.judges.school]\neditions = [2021]\n");
    project.write("libraries/seven/Cargo.toml", "[package]\nname = 'seven'\nedition = '2021'");
    project.write("libraries/seven/src/lib.rs", "pub fn get() -> u8 { 7 }\n");
    let (url, old) = ("https://www.acmicpc.net/problem/77001", "shelf-old");
    project.contest(&["new", url, "--name", old]).ok();
    for name in ["shelf-active", "shelf-broken", "shelf-half"] {
        project.contest(&["new", name]).ok();
        project.write(&format!("crates/{name}/src/main.rs"), SEVEN);
        project.add_case(name, "1", "", "7\n");
    }
    let manifest = project.read("crates/shelf-old/Cargo.toml");
    let with_library = manifest.replace("[dependencies]\n", "[dependencies]\nseven.path = '../../libraries/seven'\n");
    project.write("crates/shelf-old/Cargo.toml", with_library);
    project.write("crates/shelf-old/src/main.rs", "fn main() { println!(\"{}\", seven::get()); }\n");
    project.add_case(old, "1", "", "7\n");
    project.write("crates/shelf-half/src/main.rs", "fn main( {");
    for name in [old, "shelf-active", "shelf-broken"] {
        project.contest(&["accept", name]).ok();
    }
    for name in [old, "shelf-broken"] {
        project.contest(&["archive", name]).ok();
    }
    assert!(!cargo_reads(&project).ok().stdout.contains(old));

    project.contest(&["new", url]).ok().says(&["shelf-old: already there"]);
    project.contest(&["new", "--name", "shelf_broken"]).exits(1);
    project.contest(&["set", old, "judge=school"]).ok();
    project.contest(&["bundle", old, "-o", "-"]).ok().says(&["pub fn get()"]);
    project.write("archive/shelf-old/cases/2.in", "");
    project.write("archive/shelf-old/cases/2.out", "7\n");
    project.contest(&["accept", old]).ok();
    assert!(project.path("snapshots/shelf-old/2.snap").exists());

    // A clone has none of the generated files.
    project.commit();
    run(project.command("git").args(["clean", "-fdX", "archive"])).ok().says(&["Cargo.toml", "Cargo.lock"]);
    test_all(&project, &["--locked"]).ok().says(&["3 of 3 accepted problems passed", "1 unsolved skipped"]);

    project.write("archive/shelf-broken/src/main.rs", "fn main( {");
    project.append("snapshots/shelf-active/1.snap", "8\n");
    let summary = "\nFAILED  shelf-active\nFAILED  shelf-broken (does not build)\n1 of 3 accepted problems passed";
    test_all(&project, &[]).exits(1).says(&[summary]);
    test_all(&project, &["no-test-has-this-name"]).exits(1).says(&["2 of 3 accepted problems passed"]);
    test_all(&project, &["--no-such-option"]).exits(1).says(&["`cargo test` stopped"]);

    project.write("archive/shelf-broken/src/main.rs", SEVEN);
    project.write("libraries/seven/src/lib.rs", "pub fn get(");
    test_all(&project, &[]).exits(1).says(&["FAILED  shelf-old (does not build)\n1 of 3 accepted"]);
}
