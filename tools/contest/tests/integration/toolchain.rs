//! Building wherever and however Cargo is set up.

use crate::support::{CONTEST, Project, Ran, run};
use std::fs;
use std::time::{Duration, SystemTime};

const MAIN: &str = r#"fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    println!("{}", outer::twice(text.trim().parse().unwrap()));
}
"#;
const TWICE: &str = "pub fn twice(n: u32) -> u32 { n * 2 }";
const STRESS: [&str; 7] = ["stress", "--gen", "echo", "--ref", "slow.rs", "--runs", "2"];

fn library(project: &Project, name: &str, dependencies: &str, source: &str) {
    let package = format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2021'");
    project.write(&format!("{name}/Cargo.toml"), format!("{package}\n[dependencies]\n{dependencies}\n"));
    project.write(&format!("{name}/src/lib.rs"), source);
}

/// A problem that doubles a number, through a library that uses another.
fn doubling(metadata: &str) -> Project {
    let project = Project::problem(metadata, MAIN);
    project.append("Cargo.toml", "[dependencies]\nouter.path = 'outer'\n");
    library(&project, "outer", "inner.path = '../inner'", "pub use inner::twice;");
    library(&project, "inner", "", TWICE);
    project.write("slow.rs", MAIN);
    project.case("1", "21", "42");
    project
}

fn contest_with(project: &Project, variables: &[(&str, &str)], arguments: &[&str]) -> Ran {
    run(project.command(CONTEST).envs(variables.iter().copied()).args(arguments))
}

fn the_loop_works(project: &Project, variables: &[(&str, &str)]) {
    contest_with(project, variables, &["test"]).ok().says(&["1 of 1 case passed"]);
    contest_with(project, variables, &STRESS).ok().says(&["no failure"]);
    contest_with(project, variables, &["bundle"]).ok().says(&["proved the same"]);
}

/// Gives a file new content and a time before any build, as `mv` from a backup does.
fn replace_with_older(project: &Project, name: &str, content: &str) -> SystemTime {
    let time = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000);
    project.write(name, content);
    fs::File::options().write(true).open(project.path(name)).unwrap().set_modified(time).unwrap();
    time
}

#[test]
fn the_layout_of_cargos_folders_does_not_matter() {
    let switches = [
        ("RUSTC_BOOTSTRAP", "1"),
        ("CARGO_UNSTABLE_BUILD_DIR_NEW_LAYOUT", "true"),
        ("CARGO_UNSTABLE_NO_EMBED_METADATA", "true"),
    ];
    the_loop_works(&doubling("").with_own_target(), &switches);
}

#[test]
fn the_users_cargo_settings_do_not_matter() {
    let project = doubling("");
    let settings = "[build]\nbuild-dir = 'elsewhere'\nrustc-wrapper = 'no-such-cache'\nrustflags = ['--cfg', 'local']";
    project.write(".cargo/config.toml", settings);
    project.write("inner/src/lib.rs", format!("#![allow(unexpected_cfgs)] #[cfg(not(local))] {TWICE}"));
    // `cargo metadata` runs the user's wrapper, which stands for sccache here.
    the_loop_works(&project, &[("RUSTC_WRAPPER", if cfg!(unix) { "env" } else { "" })]);
}

#[test]
fn a_relative_target_folder_starts_where_the_user_is() {
    let project = doubling("");
    run(project.command(CONTEST).arg("test").current_dir(project.path("src")).env("CARGO_TARGET_DIR", "out")).ok();
    assert!(project.path("src/out/contest").is_dir() && !project.path("out").exists());
}

#[test]
fn the_judges_cfg_reaches_every_crate() {
    let project = doubling("judge = 'codeforces'");
    let on_judge = TWICE.replace("n * 2", "if cfg!(ONLINE_JUDGE) { n * 2 } else { 0 }");
    project.write("inner/src/lib.rs", format!("#![allow(unexpected_cfgs)] {on_judge}"));
    project.write("slow.rs", MAIN.replace("outer::twice(", "(|n: u32| n * (1 + cfg!(ONLINE_JUDGE) as u32))("));
    the_loop_works(&project, &[]);
    project.contest(&["test", "--debug"]).ok();
}

#[test]
fn an_older_file_is_judged_and_keeps_its_time() {
    let project = doubling("");
    project.contest(&["test"]).ok();
    let time = replace_with_older(&project, "inner/src/lib.rs", &TWICE.replace("* 2", "* 3"));
    project.contest(&["test"]).exits(1).says(&["found `63`"]);
    assert_eq!(project.path("inner/src/lib.rs").metadata().unwrap().modified().unwrap(), time);

    // The solution compiles only with the library as it is now.
    replace_with_older(&project, "outer/src/lib.rs", "pub fn double(n: u32) -> u32 { n + n }");
    project.write("src/main.rs", MAIN.replace("twice", "double"));
    project.contest(&["test"]).ok();
}

#[test]
fn an_older_input_of_a_build_script_is_judged() {
    let project = Project::problem("", "fn main() { println!(\"{}\", env!(\"ANSWER\")) }");
    let script = r#"fn main() {
        println!("cargo:rerun-if-changed=answer.txt");
        println!("cargo:rustc-env=ANSWER={}", std::fs::read_to_string("answer.txt").unwrap());
    }"#;
    project.write("build.rs", script);
    project.write("answer.txt", "right");
    project.case("only", "", "right");
    project.contest(&["test"]).ok();
    replace_with_older(&project, "answer.txt", "wrong");
    project.contest(&["test"]).exits(1).says(&["found `wrong`"]);
}

#[cfg(unix)]
#[test]
fn a_copied_or_moved_workspace_uses_its_own_sources() {
    let (project, copy) = (doubling("").with_own_target(), Project::empty());
    let bundle = ["bundle", "--no-cases", "-o", "-"];
    project.contest(&["test"]).ok();
    project.contest(&bundle).ok();
    run(project.command("cp").arg("-pR").arg(project.path(".")).arg(copy.path(""))).ok();
    replace_with_older(&copy, "inner/src/lib.rs", &TWICE.replace("* 2", "* 3"));
    copy.contest(&["test"]).exits(1).says(&["found `63`"]);
    drop(project);
    assert!(copy.contest(&bundle).ok().stdout.contains("n * 3"));
}

#[test]
fn two_copies_can_share_a_target_folder() {
    let (first, second) = (doubling(""), doubling(""));
    replace_with_older(&second, "inner/src/lib.rs", &TWICE.replace("* 2", "* 3"));
    replace_with_older(&second, "src/main.rs", MAIN);
    let target = first.target().display().to_string();
    first.contest(&["test"]).ok();
    contest_with(&second, &[("CARGO_TARGET_DIR", &target)], &["test"]).exits(1).says(&["found `63`"]);
    first.contest(&["test"]).ok();
}

#[test]
fn a_damaged_cache_is_rebuilt() {
    let project = doubling("").with_own_target();
    the_loop_works(&project, &[]);
    for kinds in [&["record", "ll"][..], &["rlib", "rmeta", "json", "stamp"]] {
        for entry in walkdir::WalkDir::new(project.path("target")).into_iter().map(Result::unwrap) {
            if kinds.iter().any(|kind| entry.path().extension() == Some(kind.as_ref())) {
                fs::write(entry.path(), "damaged").unwrap();
            }
        }
        project.append("src/main.rs", "// An edit.\n");
        the_loop_works(&project, &[]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_kept_program_takes_no_room_and_a_new_build_does_not_write_into_it() {
    use std::os::unix::fs::MetadataExt;

    let project = doubling("").with_own_target();
    project.contest(&["test"]).ok();
    let entries = walkdir::WalkDir::new(project.path("target/contest/builds")).into_iter();
    let mut paths = entries.map(|entry| entry.unwrap().into_path());
    let kept = paths.find(|path| path.ends_with("p") && path.iter().any(|part| part == "programs")).unwrap();
    assert!(kept.metadata().unwrap().nlink() > 1);

    // This link stands for another run, which still has the older program.
    let (older, content) = (project.path("target/older"), fs::read(&kept).unwrap());
    fs::hard_link(&kept, &older).unwrap();
    project.write("inner/src/lib.rs", TWICE.replace("* 2", "* 3"));
    project.contest(&["test"]).exits(1).says(&["found `63`"]);
    assert!(fs::read(older).unwrap() == content);
}

#[test]
fn a_folder_that_cannot_be_made_is_named() {
    let project = doubling("").with_own_target();
    project.write("target/contest", "a file");
    let path = project.path("target").join("contest").display().to_string();
    project.contest(&["test"]).exits(1).says(&[&path]);
}

#[test]
fn binaries_with_one_name_are_tested_at_once() {
    let project = Project::with_warm_target();
    project.write("Cargo.toml", "[workspace]\nresolver = '2'\nmembers = ['one', 'two']");
    for name in ["one", "two"] {
        let package = format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2021'");
        project.write(&format!("{name}/Cargo.toml"), format!("{package}\n[package.metadata.problem]"));
        let slow = "std::thread::sleep(std::time::Duration::from_millis(200))";
        project.write(&format!("{name}/src/bin/a.rs"), format!("fn main() {{ {slow}; println!(\"{name}\") }}"));
        for case in 1..=5 {
            project.write(&format!("{name}/cases/{case}.in"), "");
            project.write(&format!("{name}/cases/{case}.out"), name);
        }
    }
    std::thread::scope(|scope| {
        for name in ["one", "two", "one"] {
            scope.spawn(|| project.contest(&["test", name]).ok().says(&["5 of 5 cases passed"]));
        }
    });
}

#[test]
fn patched_and_vendored_crates_are_built() {
    let project = doubling("");
    library(
        &project,
        "outer",
        "inner = '0.1'\nfactor = '0.1'",
        "pub fn twice(n: u32) -> u32 { inner::twice(n) * factor::ONE }",
    );
    project.append("Cargo.toml", "[patch.crates-io]\ninner.path = 'inner'\n");
    library(&project, "factor", "", "pub const ONE: u32 = 1;");
    project.write("factor/.cargo-checksum.json", r#"{"files": {}}"#);
    fs::create_dir(project.path("vendor")).unwrap();
    fs::rename(project.path("factor"), project.path("vendor/factor")).unwrap();
    project.write(".cargo/config.toml", "source.crates-io.replace-with = 'v'\nsource.v.directory = 'vendor'");
    the_loop_works(&project, &[]);
    replace_with_older(&project, "inner/src/lib.rs", &TWICE.replace("* 2", "* 3"));
    project.contest(&["test"]).exits(1).says(&["found `63`"]);
}

#[test]
fn one_plain_build_is_enough_to_work_offline() {
    let project =
        Project::problem("", "fn main() { println!(\"{}\", rustc_hash::FxHashSet::from_iter([1, 1]).len()) }")
            .with_own_target();
    project.append("Cargo.toml", "[dependencies]\nrustc-hash = '2'\n[dev-dependencies]\nitoa = '1'\n");
    project.append("Cargo.toml", "[target.'cfg(target_os = \"haiku\")'.dependencies]\nscopeguard = '1'\n");
    project.case("only", "", "1");
    let home = project.path("home").display().to_string();
    run(project.command("cargo").args(["build", "--quiet"]).env("CARGO_HOME", &home)).ok();

    let offline = [("CARGO_HOME", home.as_str()), ("CARGO_NET_OFFLINE", "true")];
    contest_with(&project, &offline, &["test"]).ok();
    let bundled = contest_with(&project, &offline, &["bundle", "-o", "-"]).ok();
    bundled.says(&["proved the same", "Cargo cannot download scopeguard, so", "// rustc-hash 2."]);
}

#[cfg(unix)]
#[test]
fn arguments_may_come_in_a_file() {
    let project = doubling("").with_own_target();
    // This Cargo puts a wrapper of its own in front of ours, which moves the arguments as Cargo does with long ones.
    let cargo = std::env::var("CARGO").unwrap_or("cargo".into());
    let moving = project.path("moving").display().to_string();
    project.script("cargo", &format!("[ -z \"$RUSTC_WRAPPER\" ] || export OURS=\"$RUSTC_WRAPPER\" RUSTC_WRAPPER='{moving}'\nexec '{cargo}' \"$@\""));
    project
        .script("moving", "rustc=$1; shift; printf '%s\\n' \"$@\" > \"$0.$$\"; exec \"$OURS\" \"$rustc\" \"@$0.$$\"");
    the_loop_works(&project, &[("CARGO", project.path("cargo").to_str().unwrap())]);
}
