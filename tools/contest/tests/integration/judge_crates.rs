//! Crates that the judge provides, crates that nobody names, and refusals in other people's crates.

use crate::support::{CONTEST, Project, run};

const JOINED: &str = r#"use itertools::Itertools;
mod words {
    pub fn all() -> Vec<&'static str> { own::twice("a") }
}
fn main() {
    println!("{}", words::all().iter().join("-"));
}
"#;

/// A problem that uses itertools itself and through a library, for a judge with these crates.
fn problem(metadata: &str, crates: &str) -> Project {
    let project = Project::problem(&format!("judge = 'school'\n{metadata}"), JOINED);
    project.append("Cargo.toml", "[dependencies]\nitertools = '=0.16.0'\nown = { path = 'own' }\n");
    project.append(
        "Cargo.toml",
        &format!("[workspace.metadata.judges.school]\nflags = ['-O', '-Clto']\ncrates = {{ {crates} }}\n"),
    );
    project.write("own/Cargo.toml", "[package]\nname = 'own'\nedition = '2021'\n[dependencies]\ntools = { package = 'itertools', version = '0.16' }");
    project.write("own/src/lib.rs", "pub fn twice<T: Clone>(x: T) -> Vec<T> { tools::repeat_n(x, 2).collect() }");
    project.case("only", "", "a-a");
    project
}

#[test]
fn the_judges_crate_stays_an_import_and_the_rest_is_bundled() {
    let project = problem("judge-crates = true", "itertools = '0.16.0'");
    let source = project.contest(&["bundle", "p", "-o", "-"]).ok().says(&["proved the same", "passes 1 case"]).stdout;
    assert!(
        source.contains(&JOINED.replace("words {", "words {\n    use crate::own;"))
            && source.contains("mod own")
            && !source.contains("mod itertools"),
        "{source}"
    );
}

#[test]
fn another_version_is_bundled_with_a_note() {
    let project = problem("", "itertools = { version = '0.14.0' }");
    let note = "note: `itertools` 0.16.0 is in the file, because the judge has version 0.14.0";
    assert!(
        project
            .contest(&["bundle", "p", "--judge-crates", "-o", "-"])
            .ok()
            .says(&[note])
            .stdout
            .contains("mod itertools")
    );
}

#[test]
fn a_feature_that_the_judge_lacks_is_bundled_and_a_size_error_mentions_the_flag() {
    let project = Project::problem(
        "judge = 'school'",
        "fn main() { println!(\"{}\", rustc_hash::FxHashSet::<u8>::default().len()) }",
    );
    project.append("Cargo.toml", "[dependencies]\nrustc-hash = '=2.1.1'\n[workspace.metadata.judges.school]\nsource-limit-bytes = 500\ncrates = { rustc-hash = '2.1.1' }");
    project.contest(&["bundle"]).exits(1).says(&["the judge provides rustc-hash; --judge-crates"]);
    project.contest(&["bundle", "--judge-crates"]).ok();

    let project =
        Project::problem("judge = 'school'", "fn main() { println!(\"{}\", either::Left::<u8, u8>(1).into_inner()) }");
    project.append("Cargo.toml", "[dependencies]\neither = { version = '=1.15.0', features = ['use_std'] }\n[workspace.metadata.judges.school]\ncrates = { either = '1.15.0' }");
    project.contest(&["bundle", "--judge-crates"]).ok().says(&["the judge has it without the feature `use_std`"]);
}

#[test]
fn a_crate_that_nobody_names_is_not_built_until_somebody_does() {
    let project = Project::problem("", "// spare::TWO\nfn main() { let spare = 1; println!(\"{spare}\") }");
    project.append("Cargo.toml", "[dependencies]\nspare = { path = 'spare' }");
    project.write("spare/Cargo.toml", "[package]\nname = 'spare'\nedition = '2021'");
    project.write("spare/build.rs", "fn main() { std::fs::write(\"../built\", \"\").unwrap() }");
    project.write("spare/src/lib.rs", "pub const TWO: u8 = 2;");
    project.contest(&["bundle", "p"]).ok();
    assert!(!project.path("built").exists());

    // Only the compiler can tell that this names the crate.
    project.write("src/main.rs", "use {spare as other};\nfn main() { println!(\"{}\", other::TWO) }");
    assert!(project.contest(&["bundle", "p", "-o", "-"]).ok().stdout.contains("const TWO"));
    assert!(project.path("built").exists());
}

#[test]
fn a_refusal_names_the_users_dependency_the_chain_and_the_feature() {
    let remote = Project::empty();
    remote.write("Cargo.toml", "[package]\nname = 'dice'\nedition = '2021'\n[dependencies]\nsystem = { path = 'system', optional = true }\n[features]\ndefault = ['entropy']\nentropy = ['dep:system']");
    remote.write("src/lib.rs", "pub fn roll() -> usize { system::folder().len() }");
    remote.write("system/Cargo.toml", "[package]\nname = 'system'\nedition = '2021'");
    remote.write("system/src/lib.rs", "pub fn folder() -> &'static str { env!(\"CARGO_MANIFEST_DIR\") }");
    let project = Project::problem("", "fn main() { println!(\"{}\", dice::roll()) }");
    project.append("Cargo.toml", &format!("[dependencies]\ndice = {{ git = '{}' }}", remote.commit()));
    let refused = run(project.command(CONTEST).arg("bundle").env("CARGO_HOME", project.path("home"))).exits(1);
    refused.says(&[
        "your dependency `dice`: p -> dice -> system",
        "turn off `entropy` of `dice`, with `default-features = false`",
    ]);
}

#[test]
fn a_dependency_of_an_imported_crate_is_shared_whatever_its_patch_version() {
    let main = "fn main() { let side: itertools::Either<u8, u8> = own::left(); println!(\"{side}\") }";
    let project = problem("judge-crates = true", "itertools = '0.16.0', either = '1.999.0'");
    project.write("src/main.rs", main);
    project.append("own/Cargo.toml", "\neither = { version = '1', default-features = false }");
    project.write("own/src/lib.rs", "pub fn left() -> either::Either<u8, u8> { either::Left(7) }");
    let bundled = project.contest(&["bundle", "p", "--no-cases", "-o", "-"]).ok().says(&["proved the same"]);
    assert!(bundled.stdout.contains("mod own") && !bundled.stdout.contains("mod either"), "{}", bundled.stdout);
}
