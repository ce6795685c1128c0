//! `contest init` on a workspace of format 3. `fixtures/format-3` has the files of one that differ in kind from today's.

use crate::support::{Project, fixture, run};
use std::fs;

const OUTDATED: &str = "`contest init` updates it";
/// Each fixture, and where that release wrote it.
const WRITTEN: [(&str, &str); 7] = [
    ("root.toml", "Cargo.toml"),
    ("justfile.in", "justfile"),
    ("gitattributes", ".gitattributes"),
    ("problem.toml.in", "template/Cargo.toml.in"),
    ("cases.rs", "template/tests/cases.rs"),
    ("sources.rs", ".contest/compare/src/sources.rs"),
    ("word.rs", "shared-io/src/word.rs"),
];

/// A workspace as that release left it, with an accepted problem of this name.
fn released(problem: &str) -> Project {
    let project = Project::initialised();
    fs::remove_dir_all(project.path("")).unwrap();
    let mut record = String::from("[files]\n");
    for (name, path) in WRITTEN {
        let text = fixture(&format!("format-3/{name}"));
        record += &format!("'{path}' = '{}'\n", sha1_smol::Sha1::from(&text).digest());
        project.write(path, text);
    }
    project.write(".contest/files.toml", record);
    project.add_battle_royale(problem);
    project
}

#[test]
fn an_edited_and_reformatted_workspace_is_upgraded_whole() {
    let project = released("upgraded-old");
    project.append("Cargo.toml", "\n# Mine.\n[workspace.metadata.judges.school]\neditions = [2021]\n");
    project.append("justfile", "\nmine:\n    echo mine\n");
    project.append(".gitattributes", "*.pdf binary\n");
    project.append("template/Cargo.toml.in", "# Mine too.\n");
    let formatted = ["shared-io/src/word.rs", ".contest/compare/src/sources.rs"];
    run(project.command("rustfmt").args(["--edition=2021", "--config=max_width=60"]).args(formatted)).ok();
    assert_ne!(project.read(formatted[0]), fixture("format-3/word.rs"));
    project.contest(&["list"]).says(&[OUTDATED]);

    project.contest(&["init"]).ok().says(&["updated shared-io/", "updated our part of Cargo.toml", "is up to date\n"]);
    assert_eq!(project.read(formatted[0]), Project::initialised().read(formatted[0]));
    assert!(!project.path(formatted[1]).exists());
    for (file, parts) in [
        ("Cargo.toml", ["# Mine.", "contest-suite"]),
        ("justfile", ["echo mine", "contest archive"]),
        (".gitattributes", ["*.pdf", "crates/**/cases"]),
    ] {
        assert!(parts.iter().all(|part| project.read(file).contains(part)), "{}", project.read(file));
    }
    assert!(!project.contest(&["list"]).ok().stderr.contains(OUTDATED));

    project.contest(&["new", "upgraded-new"]).ok();
    let manifest = project.read("crates/upgraded-new/Cargo.toml");
    assert!(manifest.contains("# Mine too.") && !manifest.contains("jury"), "{manifest}");
    project.add_case("upgraded-new", "1", "7", "7");
    project.contest(&["accept", "upgraded-new"]).ok();
    let justfile = project.read("justfile");
    let recipe = justfile.lines().find_map(|line| line.trim().strip_prefix("cargo ")?.strip_suffix(" \"$@\""));
    let tested = run(project.command("cargo").args(recipe.unwrap().split(' ')));
    tested.ok().says(&["2 of 2 accepted problems passed"]);
    assert!(!project.contest(&["init"]).ok().stdout.contains("updated"));
}

#[test]
fn an_edit_to_our_libraries_is_never_lost() {
    let project = released("upgraded-edits");
    let [io, own] = ["shared-io/src/word.rs", ".contest/compare/src/sources.rs"];
    for file in [io, own] {
        project.append(file, "pub fn mine() {}\n");
    }
    project.contest(&["init"]).ok().says(&[
        "kept shared-io/src/word.rs",
        "except for shared-io",
        "moved your .contest",
    ]);
    assert!(project.read(io).contains("mine") && project.read(&format!("{own}.yours")).contains("mine"));
    assert!(!project.path("shared-io/src/lib.rs").exists());
    project.contest(&["list"]).says(&[OUTDATED]);

    fs::remove_file(project.path(io)).unwrap();
    project.contest(&["init"]).ok().says(&["updated shared-io/"]);
    assert!(!project.contest(&["list"]).ok().stderr.contains(OUTDATED));
}
