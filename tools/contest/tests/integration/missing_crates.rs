//! A solution that names one of its judge's crates, which its manifest lacks.

use crate::support::{CONTEST, Project, run};

fn problem(main: &str) -> Project {
    let project = Project::problem("judge = 'school'", main);
    let crates = "rustc-hash = { version = '2.1.1', features = ['std'] }, ac-library-rs = '999.0.0'";
    project.append("Cargo.toml", &format!("[workspace.metadata.judges.school]\ncrates = {{ {crates} }}\n"));
    project.case("only", "", "0");
    project
}

#[test]
fn each_command_adds_the_judges_version_and_goes_on() {
    let project = problem("fn main() { println!(\"{}\", rustc_hash::FxHashSet::<u8>::default().len()) }");
    let original = project.read("Cargo.toml");
    let entry = r#"rustc-hash = { version = "=2.1.1", features = ["std"] }"#;
    for command in ["test", "run", "bundle"] {
        project.write("Cargo.toml", &original);
        let ran = project.contest(&[command]).ok().says(&[entry]);
        assert!(!ran.stderr.contains("error"), "{}", ran.stderr);
        assert_eq!(project.read("Cargo.toml"), format!("{original}\n[dependencies]\n{entry}\n"));
    }
}

#[test]
fn a_name_that_means_something_else_adds_nothing() {
    let project = problem("");
    let original = project.read("Cargo.toml");
    for main in [
        "// rustc_hash::X\nfn main() { let rustc_hash = 0; missing(rustc_hash) }",
        "mod rustc_hash { pub fn f() {} } mod inner { use rustc_hash::f; } fn main() {}",
        "use std::mem as rustc_hash; fn main() { rustc_hash::drop(missing) }",
        "use crate::rustc_hash::f; fn main() {}",
    ] {
        project.write("src/main.rs", main);
        project.contest(&["test"]).exits(1).says(&["does not compile"]);
        assert_eq!(project.read("Cargo.toml"), original, "{main}");
    }
}

#[test]
fn a_crate_that_cannot_be_fetched_is_named_and_changes_nothing() {
    let project = problem("use ac_library::Dsu;\nfn main() { Dsu::new(1); }");
    let original = project.read("Cargo.toml");
    let failed = run(project.command(CONTEST).arg("test").env("CARGO_NET_OFFLINE", "true")).exits(1);
    let failed = failed.says(&["ac-library-rs = \"=999.0.0\"", "is unchanged"]);
    assert!(!failed.stderr.contains("cargo add ac_library"), "{}", failed.stderr);
    assert_eq!(project.read("Cargo.toml"), original);
}
