//! The judge's release of Rust and its editions: what is refused for them, and what is said to be unchecked.
#![cfg(unix)]

use crate::support::{Project, checkout, run};
use std::path::PathBuf;

const ISQRT: &str = "fn main() {\n    println!(\"{}\", 16_u64.isqrt());\n}";

fn at_school(profile: &str, main: &str) -> Project {
    let project = Project::problem("judge = 'school'", main);
    project.append("Cargo.toml", &format!("[workspace.metadata.judges.school]\n{profile}\n"));
    project
}

#[test]
fn code_that_is_too_new_is_refused_at_its_line_unless_forced() {
    let project = at_school("rustc = '1.78'", ISQRT);
    let refusal = ["Rust 1.78 will not compile", "src/main.rs:2:", "`isqrt` needs Rust 1.84", "--force"];
    project.contest(&["bundle"]).exits(1).says(&refusal);
    assert!(!project.target().join("submissions/p.rs").exists());
    project.contest(&["bundle", "--force"]).ok().says(&["written because of --force", "`isqrt` needs Rust 1.84"]);

    project.write("Cargo.toml", project.read("Cargo.toml").replace("1.78", "1.84"));
    project.contest(&["bundle"]).ok().says(&["not compiled by the judge's Rust 1.84", "contest doctor --install"]);
}

#[test]
fn the_installed_release_compiles_the_file() {
    let main = "fn main() {\n    #[cfg(old)]\n    missing();\n}";
    let project = at_school("rustc = '1.78'", main);
    project.script("old-rustc", "exec rustc --cfg old \"$@\"");
    project.rustup_with(&[("1.7.0-x", &own_rustc(&project)), ("1.78.0-x", &project.path("old-rustc"))]);
    project.contest(&["bundle"]).exits(1).says(&["Rust 1.78 will not compile", "src/main.rs:3:5", "`missing`"]);

    project.write("src/main.rs", "fn main() {}");
    let said = project.contest(&["bundle"]).ok().stderr;
    assert!(!said.contains("not compiled by"), "{said}");
}

#[test]
fn without_a_known_compiler_the_crates_own_version_is_the_measure() {
    let project = at_school("flags = ['-O']", ISQRT);
    project.write("Cargo.toml", project.read("Cargo.toml").replace("[package]", "[package]\nrust-version = '1.73'"));
    let closing = ["release for 2021 is not known", "src/main.rs:2:", "needs Rust 1.84, which is newer than the 1.73"];
    project.contest(&["bundle"]).ok().says(&closing);
}

#[test]
fn force_passes_the_size_limit_and_the_editions() {
    let project = at_school("rustc = '1.75'\nsource-limit-bytes = 10", "fn main() {}");
    project.contest(&["bundle"]).exits(1).says(&["the judge's limit is 10", "--force"]);
    project.write("Cargo.toml", project.read("Cargo.toml").replace("'2021'", "'2024'"));
    project.contest(&["bundle"]).exits(1).says(&["it is in edition 2024", "--force"]);
    let closing = ["does not offer edition 2024", "the judge's limit is 10", "submit as Rust 2024"];
    project.contest(&["bundle", "--force"]).ok().says(&closing);
}

#[test]
fn code_of_2021_pastes_as_2018_only_where_it_means_the_same() {
    let main = "use shared_io::prelude::*;
        fn main() -> std::process::ExitCode { shared_io::run(solve) }
        fn solve(input: &mut Input, output: &mut Output) -> Result<()> {
            input! { from input, n: usize, pairs: [(Usize1, f64); n], word: Word }
            output.line((pairs, word));
            Ok(())
        }";
    let project = at_school("editions = [2018]", main);
    let library = format!("[dependencies]\nshared-io.path = '{}'\n", checkout().join("shared-io").display());
    project.append("Cargo.toml", &library);
    project.case("1", "1 2 0.5 x", "1 0.5 x");
    let file = project.contest(&["bundle", "-o", "-"]).ok().says(&["proved the same", "submit as Rust 2018"]).stdout;
    Project::submit(&file, "2018");

    // In 2018 the closure takes all of `pair`, so "2" is printed before "end".
    let main = r#"struct Loud(u8);
        impl Drop for Loud { fn drop(&mut self) { println!("{}", self.0) } }
        fn main() { let pair = (Loud(1), Loud(2)); (move || drop(pair.0))(); println!("end"); }"#;
    project.write("src/main.rs", main);
    project.contest(&["bundle", "--no-cases"]).exits(1).says(&["would not be the same program"]);
}

#[test]
fn doctor_installs_a_release_only_when_told_to() {
    let project = Project::initialised();
    // The loop's own failure ends each run early.
    project.write("template/Cargo.toml.in", "broken");
    project.rustup_with(&[]);
    project.contest(&["doctor", "--judge", "boj"]).says(&["its Rust 1.73 is not installed", "doctor --install"]);
    assert!(!project.read("rustup-calls").contains("install"));
    project.contest(&["doctor", "--judge", "boj", "--install"]);
    assert!(project.read("rustup-calls").contains("toolchain install 1.73 --profile minimal --no-self-update\n"));

    project.write("rustup-calls", "");
    project.rustup_with(&[("1.73-x86_64-unknown-linux-gnu", &own_rustc(&project))]);
    project.contest(&["doctor", "--judge", "boj", "--install"]).says(&["ok       boj         its Rust"]);
    assert!(!project.read("rustup-calls").contains("install"));
}

#[test]
fn another_compiler_proves_what_the_users_own_cannot() {
    let project = at_school("rustc = '1.78'", "fn main() {}");
    let real = own_rustc(&project);
    let spoil = "[ ! -f Main.ll ] || echo unknown > Main.ll";
    project.script("future-rustc", &format!("'{}' \"$@\" || exit\n{spoil}", real.display()));
    project.write(".cargo/config.toml", "build.rustc = './future-rustc'");
    project.contest(&["bundle"]).ok().says(&["not proved", "no installed compiler is understood"]);

    project.script("damaged-rustc", "case $1 in -vV) exec rustc -vV ;; *) exit 1 ;; esac");
    project.rustup_with(&[("damaged", &project.path("damaged-rustc")), ("stable", &real)]);
    project.contest(&["bundle"]).ok().says(&["proved the same", "note: used Rust"]);
}

fn own_rustc(project: &Project) -> PathBuf {
    PathBuf::from(run(project.command("rustc").args(["--print", "sysroot"])).ok().stdout.trim()).join("bin/rustc")
}
