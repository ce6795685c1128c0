//! A personal library, from `new --library` to the pasted file.

use crate::support::Project;

/// Makes the template's solution print this expression of `n`.
fn solve_with(project: &Project, problem: &str, expression: &str, answer: &str) {
    let path = format!("crates/{problem}/src/main.rs");
    project.write(&path, project.read(&path).replace("output.line(n)", &format!("output.line({expression})")));
    project.add_case(problem, "1", "6", answer);
}

#[test]
fn old_and_new_problems_use_it_and_only_its_users_are_retested() {
    let project = Project::initialised();
    project.contest(&["new", "lib-older"]).ok();
    for library in ["my-algo", "wrapper"] {
        project.contest(&["new", "--library", library]).ok();
    }
    project.append("libraries/my-algo/src/lib.rs", "pub fn double(n: usize) -> usize { n * 2 }\n");
    project.append("libraries/wrapper/Cargo.toml", "my-algo.workspace = true\n");
    project.append("libraries/wrapper/src/lib.rs", "pub fn odd(n: usize) -> usize { my_algo::double(n) + 1 }\n");
    for problem in ["lib-newer", "lib-plain"] {
        project.contest(&["new", problem]).ok();
    }
    assert!(project.read("crates/lib-newer/Cargo.toml").contains("\nwrapper.workspace = true\n"));
    solve_with(&project, "lib-older", "my_algo::double(n)", "12");
    solve_with(&project, "lib-newer", "wrapper::odd(n)", "13");
    solve_with(&project, "lib-plain", "n", "6");

    let bundled =
        project.contest(&["bundle", "lib-older", "-o", "-"]).ok().says(&["added your library `my-algo`", "proved"]);
    let (own, io) = (bundled.stdout.find("mod my_algo").unwrap(), bundled.stdout.find("mod shared_io").unwrap());
    assert!(own < io);

    project.contest(&["archive", "lib-older"]).ok();
    let users = project.contest(&["test", "--all", "--using", "my-algo"]).ok();
    assert!(
        users.stdout.ends_with("passed  lib-newer\npassed  lib-older\n2 of 2 problems passed\n"),
        "{}",
        users.stdout
    );
    project.write("libraries/wrapper/src/lib.rs", "pub fn odd(n: usize) -> usize { n }\n");
    project
        .contest(&["test", "--all", "--using", "wrapper"])
        .exits(1)
        .says(&["FAILED  lib-newer\n0 of 1 problem passed"]);
    project.contest(&["test", "--all", "--using", "my-alog"]).exits(2).says(&["has a dependency `my-alog`"]);
}

#[test]
fn what_it_prints_keeps_its_place_with_and_without_shared_io() {
    let project = Project::initialised();
    project.contest(&["new", "--library", "loud"]).ok();
    project.append("libraries/loud/src/lib.rs", "pub fn say() { println!(\"2\"); }\n");
    for (problem, main) in [
        ("lib-shared", "shared_io::run_small(|_, output| { output.line(1); loud::say(); output.line(3); Ok(()) });"),
        ("lib-std", "println!(\"1\"); loud::say(); println!(\"3\");"),
    ] {
        project.contest(&["new", problem]).ok();
        project.write(&format!("crates/{problem}/src/main.rs"), format!("fn main() {{ {main} }}"));
        project.add_case(problem, "1", "", "1\n2\n3\n");
        project.contest(&["bundle", problem]).ok().says(&["proved", "passes 1 case"]);
    }
}

#[test]
fn a_name_that_cannot_work_changes_nothing() {
    let project = Project::initialised();
    project.contest(&["new", "lib-taken"]).ok();
    let before = project.read("Cargo.toml");
    for (name, cause) in [
        ("lib-taken", "is taken"),
        ("itertools", "is taken"),
        ("match", "keyword"),
        ("../a\"", "cannot be a crate's name"),
    ] {
        assert_ne!(project.contest(&["new", "--library", name]).says(&[cause]).code, Some(0));
    }
    assert_eq!(project.read("Cargo.toml"), before);
    assert!(!project.path("libraries").exists());
}
