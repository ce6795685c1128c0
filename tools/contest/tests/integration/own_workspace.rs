//! `contest init` and `contest doctor`.

use crate::support::{Project, checkout, run};
use cargo_metadata::{DependencyKind, MetadataCommand};
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

fn files_below(dir: &Path) -> BTreeSet<String> {
    let entries =
        walkdir::WalkDir::new(dir).into_iter().map(Result::unwrap).filter(|entry| entry.file_type().is_file());
    entries.map(|entry| entry.path().strip_prefix(dir).unwrap().to_str().unwrap().replace('\\', "/")).collect()
}

/// The dependencies of the crate in `dir` that a user of it gets.
fn dependencies(dir: &Path) -> BTreeSet<String> {
    let metadata = MetadataCommand::new().current_dir(dir).no_deps().exec().unwrap();
    let is_in_dir =
        |manifest: &Path| manifest.canonicalize().unwrap() == dir.join("Cargo.toml").canonicalize().unwrap();
    let package = metadata.packages.iter().find(|package| is_in_dir(package.manifest_path.as_ref())).unwrap();
    let used = package.dependencies.iter().filter(|used| used.kind != DependencyKind::Development);
    used.map(|used| {
        format!("{} {} {:?} {} {:?}", used.name, used.req, used.features, used.uses_default_features, used.target)
    })
    .collect()
}

#[test]
fn the_libraries_are_copied_whole_and_name_no_path_of_this_machine() {
    let project = Project::initialised();
    for (ours, theirs) in [
        ("shared-io", "shared-io"),
        ("tools/compare", ".contest/compare"),
        ("tools/judge", ".contest/judge"),
        ("tools/jury", ".contest/jury"),
        ("tools/problem", ".contest/problem"),
    ] {
        let (ours, theirs) = (checkout().join(ours), project.path(theirs));
        assert_eq!(files_below(&theirs.join("src")), files_below(&ours.join("src")), "update its sources.rs");
        assert_eq!(dependencies(&theirs), dependencies(&ours), "update its manifest in tools/contest/workspace");
    }
    for file in files_below(&project.path("")) {
        let text = project.read(&file);
        for dir in [checkout(), project.path("")] {
            assert!(!text.contains(dir.to_str().unwrap()), "{file} names {}", dir.display());
        }
    }
    let members = MetadataCommand::new().current_dir(project.path("")).no_deps().exec().unwrap().packages;
    let names = BTreeSet::from_iter(members.iter().map(|member| member.name.as_str()));
    assert_eq!(names, ["contest-compare", "contest-judge", "contest-jury", "contest-problem", "shared-io"].into());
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

    let said = "created .gitignore\nupdated justfile\nremoved shared-io/src/gone.rs\n\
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
    let tested = run(project.command("cargo").args(["test", "--workspace", "--tests"])).ok();
    assert_eq!(tested.stdout, "");

    project.write("template/tests/cases.rs", "fn main() {}");
    let said = ["FAILED   boj         `accept` fails", "recorded no snapshot"];
    project.contest(&["doctor", "--judge", "boj"]).exits(1).says(&said);
    assert!(!project.path("crates/contest-doctor-scratch").exists());
}
