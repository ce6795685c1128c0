//! A bundle prints what `cargo run` prints, or is refused. The cases are in the `.txt` files here:
//!
//! ```text
//! === the_case_name
//! --- app 2021 lib other=renamed    a package, with its edition and path dependencies; then its root file
//! --- lib/src/more.rs               any other file; text for a Cargo.toml is added to it
//! --- expect
//! keeps TEXT, drops TEXT, bytes MOST, notes TEXT, warns TEXT, refused TEXT, lacks TEXT or judge NAME
//! ```
//!
//! Unless the case expects a note, the bundle must need no fallback. It prints something else exactly if the case
//! expects a warning. Such a file is not called proved. It must compile without a warning.
//! `lacks` is text that a refusal must not have. Each takes one line.
//!
//! Each case is also named in `cases.rs`, which makes a test of it.

mod cases;

use crate::support::{Project, checkout, run};
use std::collections::BTreeMap;

const EXPECTATIONS: [&str; 8] = ["keeps", "drops", "bytes", "notes", "warns", "lacks", "refused", "judge"];

#[test]
fn every_case_has_a_test() {
    for name in read_cases().keys() {
        assert!(cases::LISTED.contains(&name.as_str()), "{name} is never run: add it to meaning/cases.rs");
    }
}

/// The text of each case, under the name `FILE::CASE`.
fn read_cases() -> BTreeMap<String, String> {
    let mut cases = BTreeMap::new();
    for file in checkout().join("tools/contest/tests/integration/meaning").read_dir().unwrap() {
        let path = file.unwrap().path();
        if path.extension() != Some("txt".as_ref()) {
            continue;
        }
        for case in std::fs::read_to_string(&path).unwrap().split("=== ").skip(1) {
            let (name, text) = case.split_once('\n').unwrap();
            let name = format!("{}::{name}", path.file_stem().unwrap().display());
            assert!(cases.insert(name.clone(), format!("\n{text}")).is_none(), "two cases are named {name}");
        }
    }
    cases
}

/// Writes the case's workspace, and returns its expectations.
fn set_up<'c>(project: &Project, case: &'c str) -> Vec<(&'c str, &'c str)> {
    project.write("Cargo.toml", "[workspace]\nresolver = '2'\nmembers = ['app']\n");
    let mut expectations = Vec::new();
    for part in case.split("\n--- ").skip(1) {
        let (heading, body) = part.split_once('\n').unwrap_or((part, ""));
        match heading.split(' ').collect::<Vec<_>>()[..] {
            ["expect"] => expectations.extend(body.lines().filter_map(|line| line.split_once(' '))),
            [file] => project.append(file, &format!("{}\n", body.replace('␍', "\r"))),
            [name, edition, ref dependencies @ ..] => {
                let mut manifest =
                    format!("[package]\nname = '{name}'\nversion = '1.2.3'\nedition = '{edition}'\n[dependencies]\n");
                for dependency in dependencies {
                    let (package, alias) = dependency.split_once('=').unwrap_or((dependency, dependency));
                    manifest += &format!("{alias} = {{ package = '{package}', path = '../{package}' }}\n");
                }
                project.write(&format!("{name}/Cargo.toml"), manifest);
                project.write(&format!("{name}/src/{}.rs", if name == "app" { "main" } else { "lib" }), body);
            }
            [] => unreachable!(),
        }
    }
    for (kind, _) in &expectations {
        assert!(EXPECTATIONS.contains(kind), "`{kind}` is no expectation");
    }
    expectations
}

fn check(case: &str) {
    let project = Project::with_warm_target();
    let expectations = set_up(&project, case);
    let expected = |kind: &'static str| expectations.iter().filter(move |line| line.0 == kind).map(|line| line.1);
    let reference = project.run_app().ok();
    assert!(!reference.stdout.is_empty(), "the case prints nothing");

    let judge = expected("judge").flat_map(|name| ["--judge", name]);
    let bundled =
        project.contest(&["bundle", "app", "--verbose", "-o", "Main.rs"].into_iter().chain(judge).collect::<Vec<_>>());
    if expected("refused").next().is_some() {
        let refusal = bundled.exits(1).says(&expected("refused").chain(["help:"]).collect::<Vec<_>>());
        expected("lacks").for_each(|text| assert!(!refusal.stderr.contains(text), "{}", refusal.stderr));
        return assert!(!project.path("Main.rs").exists());
    }
    let bundled = bundled.ok().says(&expected("notes").collect::<Vec<_>>());
    assert!(expected("notes").next().is_some() || !bundled.stderr.contains("note:"), "{}", bundled.stderr);

    let expected_warnings: Vec<&str> = expected("warns").collect();
    let bundled = bundled.says(&expected_warnings);
    let is_proved = bundled.stderr.contains("proved the same as the Cargo build");
    assert_eq!(is_proved, expected_warnings.is_empty(), "{}", bundled.stderr);
    let warnings = bundled.stderr.lines().filter(|line| line.starts_with("warning:") && !line.contains("no cases"));
    assert_eq!(warnings.count() > 0, !expected_warnings.is_empty(), "{}", bundled.stderr);

    let source = project.read("Main.rs");
    let (judge, compiled) = Project::submit(&source, &source.split_once("Submit as Rust ").unwrap().1[..4]);
    let printed = run(&mut judge.command(judge.path("Main"))).ok().stdout;
    assert_eq!(printed == reference.stdout, expected("warns").next().is_none(), "{printed}\n{source}");
    assert!(compiled.stderr.is_empty(), "{}\n{source}", compiled.stderr);
    expected("keeps").for_each(|text| assert!(source.contains(text), "lost `{text}`:\n{source}"));
    let folder = project.path("");
    for text in expected("drops").chain([folder.to_str().unwrap(), ".cargo"]) {
        assert!(!source.contains(text), "kept `{text}`:\n{source}");
    }
    expected("bytes").for_each(|most| assert!(source.len() <= most.parse().unwrap(), "{} bytes", source.len()));
}
