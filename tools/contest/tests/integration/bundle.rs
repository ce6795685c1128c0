//! What `contest bundle` checks before it writes, and what it says.

use crate::support::{CONTEST, Project, run};

const DOUBLE: &str = r#"fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    println!("{}", 2 * text.trim().parse::<i64>().unwrap());
}
"#;

#[test]
fn a_failing_case_writes_nothing_and_moves_the_older_file() {
    let project = Project::problem("", DOUBLE).with_own_target();
    project.case("two", "2", "4");
    project.contest(&["bundle"]).ok().says(&["passes 1 case", "target/submissions/p.rs"]);
    let older = project.read("target/submissions/p.rs");

    project.write("src/main.rs", DOUBLE.replace("2 *", "3 *"));
    let said = ["two  WA", "expected `4`, found `6`", "--no-cases", "older file to target/contest/handed-over/p.rs"];
    project.contest(&["bundle"]).exits(1).says(&said);
    assert_eq!(project.read("target/contest/handed-over/p.rs"), older);
    assert!(project.contest(&["bundle", "--no-cases", "-o", "-"]).ok().stdout.contains("3 *"));
}

#[test]
fn cases_that_cannot_be_judged_give_the_file_and_say_so() {
    for (metadata, said) in [("", "with unchecked answers"), ("interactor = './interactor'", "not run on a case")] {
        let project = Project::problem(metadata, DOUBLE);
        project.write("cases/open.in", "1");
        project.contest(&["bundle", "-o", "out/Main.rs"]).ok().says(&[said]);
        assert!(project.read("out/Main.rs").contains(DOUBLE));
    }
}

#[test]
fn an_error_is_reported_where_its_author_wrote_it() {
    let project = Project::problem("judge = 'codeforces'", "mod helper;\nfn main() { helper::run() }\n");
    for broken in ["pub fn run() {\n    let _: u8 = \"text\";\n}", "pub fn run() {\n    (]\n}"] {
        project.write("src/helper.rs", broken);
        project.contest(&["bundle"]).exits(1).says(&["src/helper.rs:2:"]);
    }
    project.write("src/helper.rs", "pub fn run() {\n\n    #[cfg(ONLINE_JUDGE)]\n    missing();\n}");
    project.contest(&["bundle"]).exits(1).says(&["src/helper.rs:4:5", "cannot find function `missing`"]);
    project.contest(&["bundle", "--judge", "boj"]).ok();
}

#[test]
fn the_size_limit_comes_from_a_profile_that_the_workspace_can_change() {
    let project = Project::problem("judge = 'dmoj'", &format!("// {}\n{DOUBLE}", "한".repeat(60_000)));
    project.contest(&["bundle"]).ok();
    project.contest(&["bundle", "--judge", "codeforces"]).exits(1).says(&[
        "the judge's limit is 65536",
        "Bytes by crate",
        " p\n",
    ]);
    project.contest(&["bundle", "--judge", "ours"]).exits(2).says(&["no judge `ours`", "atcoder, boj"]);

    project.append("Cargo.toml", "[workspace.metadata.judges.ours]\neditions = [2024]\n");
    project.append("Cargo.toml", "[workspace.metadata.judges.dmoj]\nsource-limit-characters = 100\n");
    project.contest(&["bundle", "--judge", "ours"]).ok().says(&["submit as Rust 2024"]);
    project.contest(&["bundle"]).exits(1).says(&["characters, but the judge's limit is 100"]);
}

#[test]
fn a_title_stays_a_comment_and_the_bytes_stay_the_same() {
    let metadata = r#"title = "a\nfn main() {} */ \u202E""#;
    let bundles = [(); 2].map(|()| Project::problem(metadata, DOUBLE).contest(&["bundle", "-o", "-"]).ok().stdout);
    assert!(bundles[0].starts_with("// p: a fn main() {} */  \n// Submit as Rust 2021."), "{}", bundles[0]);
    assert_eq!(bundles[0], bundles[1]);
}

#[test]
fn an_unchanged_bundle_is_not_compiled_again() {
    let project = Project::problem("", "fn main() { print!(\"{}\", include_str!(\"text\")) }");
    project.write("src/text", "one");
    project.contest(&["bundle", "--verbose"]).ok().says(&["compiling"]);
    assert!(!project.contest(&["bundle", "--verbose"]).ok().stderr.contains("compiling"));
    project.write("src/text", "two");
    assert!(project.contest(&["bundle", "-o", "-"]).ok().stdout.contains("\"two\""));
}

#[test]
fn the_crates_own_files_are_never_overwritten() {
    let project = Project::problem("", DOUBLE);
    project.contest(&["bundle", "-o", "src/../src/main.rs"]).exits(1).says(&["is a source file"]);
    assert_eq!(project.read("src/main.rs"), DOUBLE);
}

#[test]
fn a_binary_is_chosen_by_name() {
    let project = Project::problem("", DOUBLE);
    project.write("src/bin/other.rs", "fn main() {}");
    project.contest(&["bundle", "--bin", "other"]).ok().says(&["p-other.rs"]);
    project.contest(&["bundle", "--bin", "third"]).exits(2).says(&["other, p"]);
}

#[test]
fn a_git_dependency_loses_its_comments_and_keeps_its_notice() {
    let project = Project::problem("", "fn main() { println!(\"{}\", remote::ONE) }");
    let remote = Project::empty();
    remote.write("Cargo.toml", "[package]\nname = 'remote'\nversion = '2.0.0'\nedition = '2021'\nlicense = 'Zlib'");
    remote.write("src/lib.rs", "// Copyright 2026 The remote project\n\n// An aside.\npub const ONE: u8 = 1;");
    let url = remote.commit();
    project.append("Cargo.toml", &format!("[dependencies]\nremote = {{ git = '{url}' }}"));
    let bundled = run(project.command(CONTEST).args(["bundle", "-o", "-"]).env("CARGO_HOME", project.path("home")));
    let source = bundled.ok().says(&["// remote 2.0.0 (Zlib)\n// Copyright 2026 The remote project"]).stdout;
    assert!(!source.contains("An aside"), "{source}");
}

#[cfg(unix)]
#[test]
fn the_judges_compiler_and_the_clipboard_are_outside_programs() {
    let project = Project::problem("judge = 'codeforces'", DOUBLE).with_own_target();
    project.script(
        "bin/old-rustc",
        &format!("echo \"$@ [$CARGO_PKG_NAME]\" >> '{}'\nexec rustc \"$@\"", project.path("calls").display()),
    );
    project.contest(&["bundle", "--rustc", "bin/old-rustc"]).ok();
    assert!(
        project
            .read("calls")
            .contains("-O --cfg ONLINE_JUDGE -Cstrip=symbols Main.rs --edition 2021 --error-format=json []")
    );
    project.contest(&["bundle", "--rustc", "bin/absent"]).exits(1).says(&["cannot run the compiler", "bin/absent"]);

    let path = format!("{}:{}", project.path("bin").display(), std::env::var("PATH").unwrap());
    let copy = || run(project.command(CONTEST).args(["bundle", "--copy"]).env("PATH", &path)).ok();
    for tool in ["pbcopy", "wl-copy", "xclip", "xsel", "clip.exe"] {
        project.script(&format!("bin/{tool}"), "exit 1");
    }
    copy().says(&["no clipboard", "at target/submissions/p.rs"]);
    project.script("bin/xclip", "cat > clipboard");
    copy().says(&["copied"]);
    assert_eq!(project.read("clipboard"), project.read("target/submissions/p.rs"));
}

#[test]
fn an_example_is_chosen_by_name() {
    let project = Project::problem("", DOUBLE).with_own_target();
    std::fs::rename(project.path("src/main.rs"), project.path("src/lib.rs")).unwrap();
    project.append("src/lib.rs", "pub fn three() -> u8 { 3 }");
    project.write("examples/a.rs", "fn main() { println!(\"{}\", p::three()) }");
    project.contest(&["bundle", "--example", "a"]).ok().says(&["p-a.rs", "proved the same"]);
    assert!(project.read("target/submissions/p-a.rs").contains("fn three"));
    project.contest(&["bundle", "--example", "b"]).exits(2).says(&["no example `b`", "are: a"]);
}

#[test]
fn a_difference_is_refused_unless_the_proof_is_off() {
    let project = Project::problem(
        "",
        "macro_rules! has { ($name:literal) => { cfg!(feature = $name) } }\n\nfn main() { println!(\"{}\", has!(\"on\")) }",
    );
    project.append("Cargo.toml", "[features]\ndefault = ['on']\non = []");
    project.contest(&["bundle", "-o", "Main.rs"]).exits(1).says(&["`p::main` at src/main.rs:3", "--no-proof"]);
    assert!(!project.path("Main.rs").exists());
    project.contest(&["bundle", "-o", "Main.rs", "--no-proof"]).ok().says(&["warning: the file is not proved"]);
    assert!(project.path("Main.rs").exists());
}

#[test]
fn a_source_with_an_older_time_is_still_what_gets_proved() {
    let project = Project::problem("", DOUBLE);
    project.write("other.rs", DOUBLE.replace("2 *", "3 *"));
    project.contest(&["bundle"]).ok();
    std::fs::rename(project.path("other.rs"), project.path("src/main.rs")).unwrap();
    assert!(project.contest(&["bundle", "-o", "-"]).ok().says(&["proved the same"]).stdout.contains("3 *"));
}

#[cfg(unix)]
#[test]
fn the_projects_toolchain_is_used_and_output_that_cannot_be_read_is_no_proof() {
    let project = Project::problem("", DOUBLE).with_own_target();
    let real = run(project.command("rustc").args(["--print", "sysroot"])).ok().stdout.trim().to_owned();
    // As rustup does, this `rustc` chooses by the current folder. The pinned one spoils the bundle's LLVM text.
    let pinned = project.path("pinned").display().to_string();
    project.write("rust-toolchain.toml", "[toolchain]\nchannel = 'pinned'");
    project.script(
        "stand-ins/rustc",
        &format!(
            "[ x$2 = xsysroot ] && [ -f rust-toolchain.toml ] && exec echo '{pinned}'\nexec '{real}/bin/rustc' \"$@\""
        ),
    );
    project.script(
        "pinned/bin/rustc",
        &format!("'{real}/bin/rustc' \"$@\" || exit\n[ ! -f Main.ll ] || echo unknown > Main.ll"),
    );
    let bundled = run(project.command(CONTEST).arg("bundle").env_remove("RUSTC"));
    bundled.ok().says(&["warning: the file is not proved to match the Cargo build, because no installed"]);
}
