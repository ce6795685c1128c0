//! `contest init` and `contest doctor`.

use crate::support::{Project, checkout, run};
use cargo_metadata::{DependencyKind, MetadataCommand};
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

fn files_below(dir: &Path) -> BTreeSet<String> {
    let entries = walkdir::WalkDir::new(dir)
        .into_iter()
        .filter_entry(|entry| entry.file_name() != ".git")
        .map(Result::unwrap)
        .filter(|entry| entry.file_type().is_file());
    entries.map(|entry| entry.path().strip_prefix(dir).unwrap().to_str().unwrap().replace('\\', "/")).collect()
}

/// The dependencies of the crate in `dir` that a user of it gets.
fn dependencies(dir: &Path) -> BTreeSet<String> {
    let metadata = MetadataCommand::new().current_dir(dir).no_deps().exec().unwrap();
    let is_in_dir =
        |manifest: &Path| manifest.canonicalize().unwrap() == dir.join("Cargo.toml").canonicalize().unwrap();
    let package = metadata.packages.iter().find(|package| is_in_dir(package.manifest_path.as_ref())).unwrap();
    let used = package.dependencies.iter().filter(|used| used.kind != DependencyKind::Development && !used.optional);
    used.map(|used| {
        format!("{} {} {:?} {} {:?}", used.name, used.req, used.features, used.uses_default_features, used.target)
    })
    .collect()
}

fn locked_packages(project: &Project) -> String {
    run(project.command("cargo").args(["tree", "--workspace", "--prefix=none"])).ok().stdout
}

#[test]
fn the_libraries_need_what_ours_do_and_name_no_path_of_this_machine() {
    let project = Project::initialised();
    project.contest(&["new", "own-plain"]).ok();
    let light = locked_packages(&project);
    for heavy in ["contest-jury", "serde_json", "syn ", "clap"] {
        assert!(!light.contains(heavy), "a problem with no jury builds {heavy}");
    }
    project.contest(&["set", "checker=jury"]).ok();
    assert!(locked_packages(&project).contains("contest-jury"));
    project.add_case("own-plain", "1", "7", "7");
    project.contest(&["test"]).exits(1).says(&["jury.rs has no `check` yet"]);

    assert_eq!(
        files_below(&project.path("shared-io/src")).len() + 1,
        files_below(&checkout().join("shared-io/src")).len()
    );
    for library in ["compare", "judge", "jury", "problem", "suite", "test-all"] {
        let (ours, theirs) = (checkout().join("tools").join(library), project.path(".contest").join(library));
        assert_eq!(dependencies(&theirs), dependencies(&ours), "update its manifest in tools/contest/workspace");
    }
    for file in files_below(&project.path("")) {
        let text = project.read(&file);
        for dir in [checkout(), project.path("")] {
            assert!(!text.contains(dir.to_str().unwrap()), "{file} names {}", dir.display());
        }
    }
}

#[test]
fn it_is_a_repository_whose_files_pass_rustfmt_and_clippy() {
    let project = Project::initialised();
    assert!(project.path(".git").is_dir());
    project.contest(&["init", "inside"]).ok();
    assert!(!project.path("inside/.git").exists());

    for (name, setting) in [("own-a", "unsolved=true"), ("own-b", "checker=jury"), ("own-c", "interactor=jury")] {
        project.contest(&["new", name]).ok();
        project.contest(&["set", name, setting]).ok();
    }
    project.contest(&["new", "--library", "own-library"]).ok();
    project.contest(&["new", "own-d"]).ok();
    project.contest(&["set", "own-d", "input-file=input.txt", "output-file=output.txt"]).ok();
    run(project.command("cargo").args(["fmt", "--all", "--check"])).ok();
    run(project.command("cargo").args(["clippy", "--workspace", "--all-targets", "--", "--deny", "warnings"])).ok();
}

#[test]
fn a_jury_comes_when_it_is_wanted_and_goes_with_its_file() {
    let project = Project::initialised();
    project.contest(&["new", "own-sum"]).ok();
    let files = ["Cargo.toml", "src/main.rs", "tests/cases.rs"];
    assert_eq!(files_below(&project.path("crates/own-sum")), files.map(String::from).into());
    let blank_test = project.read("crates/own-sum/tests/cases.rs");
    project.contest(&["stress"]).exits(1).says(&["created crates/own-sum/jury.rs", "generates no input yet"]);
    fs::remove_file(project.path("crates/own-sum/jury.rs")).unwrap();
    project.add_case("own-sum", "1", "7", "7");
    project.contest(&["accept", "own-sum"]).ok();
    assert_eq!(project.read("crates/own-sum/tests/cases.rs"), blank_test);
    assert!(!project.read("crates/own-sum/Cargo.toml").contains("jury"));

    let jury = "use contest_jury::*; main!(Setter); struct Setter; impl Jury for Setter {
        fn generate(&self, choices: &mut Choices) -> String { line([choices.int(1..=9)]) }
        fn reference(&self, input: &str) -> String { input.replace('5', \"five\") } }";
    project.write("crates/own-sum/jury.rs", jury);
    project.suite("own-sum", &[]).ok().says(&["adds jury.rs to these tests ... ignored"]);
    project.contest(&["stress", "-o", "found.txt"]).exits(1).says(&["five"]);
    project.suite("own-sum", &[]).exits(101).says(&["jury::random_inputs ... FAILED", "case::1 ... ok"]);
}

#[test]
fn running_it_again_updates_only_what_the_user_left_alone() {
    let project = Project::initialised();
    let (justfile, readme) = (project.read("justfile"), project.read("README.md"));
    // An older version wrote `abc` to three files, whose SHA-1 is a standard's test vector. The user then changed one.
    let abc = "a9993e364706816aba3e25717850c26c9cd0d89d";
    let mut record: toml::Table = project.read(".contest/files.toml").parse().unwrap();
    for name in ["justfile", "template/src/main.rs", "shared-io/src/gone.rs"] {
        project.write(name, "abc");
        record["files"].as_table_mut().unwrap().insert(name.into(), abc.into());
    }
    project.write(".contest/files.toml", record.to_string());
    project.write("template/src/main.rs", "mine");
    project.write("README.md", readme.replace('\n', "\r\n"));
    fs::remove_file(project.path(".gitignore")).unwrap();

    let said = "created .gitignore\nupdated justfile\nupdated shared-io/\n\
                kept template/src/main.rs, which you changed\nthe workspace in . is up to date\n";
    assert_eq!(project.contest(&["init"]).ok().stdout, said);
    assert_eq!([project.read("justfile"), project.read("template/src/main.rs")], [justfile.as_str(), "mine"]);
    assert!(!project.path("shared-io/src/gone.rs").exists());
    project.contest(&["new", "first"]).ok();
    assert_eq!(project.read("crates/first/src/main.rs"), "mine");
}

#[test]
fn nothing_is_overwritten_in_another_folder() {
    let project = Project::problem("", "fn main() {}");
    let before = files_below(&project.path(""));
    project.contest(&["init"]).exits(1).says(&["Cargo.toml belongs to another project"]);
    assert_eq!(files_below(&project.path("")), before);

    project.write("notes/README.md", "mine");
    for _ in 0..2 {
        project.contest(&["init", "notes"]).ok().says(&["kept README.md"]);
        assert_eq!(project.read("notes/README.md"), "mine");
    }
}

#[test]
fn doctor_tries_the_loop_and_leaves_nothing() {
    Project::empty().contest(&["doctor"]).exits(1).says(&["ok       compiler", "FAILED   workspace", "contest init"]);

    let project = Project::initialised();
    project.contest(&["doctor", "--judge", "nowhere"]).exits(2).says(&["there is no judge `nowhere`"]);
    let users_files =
        || Vec::from_iter(files_below(&project.path("")).into_iter().map(|file| (project.read(&file), file)));
    let before = users_files();
    project
        .contest(&["doctor", "--judge", "boj"])
        .ok()
        .says(&["ok       boj         test, stress, bundle and accept work"]);
    assert!(users_files() == before);

    project.write("template/tests/cases.rs", "fn main() {}");
    let said = ["FAILED   boj         `accept` fails", "recorded no snapshot"];
    project.contest(&["doctor", "--judge", "boj"]).exits(1).says(&said);
    assert!(!project.path("crates/contest-doctor-scratch").exists());
}
