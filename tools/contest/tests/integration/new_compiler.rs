//! `bundle` with stand-ins for a future rustc, which rename what the proof and the pruner rely on.
#![cfg(unix)]

use crate::support::{CONTEST, Project, Ran, run};

/// Edition 2024 drops the temporaries of `width` earlier. `Unused` is dropped only by pruning with evidence.
const LIBRARY: &str = "
pub struct Text(pub usize);
impl std::ops::Neg for Text {
    type Output = Unused;
    fn neg(self) -> Unused { Unused }
}
pub struct Unused;
pub fn width(text: Text, cell: &std::cell::RefCell<usize>) -> usize {
    let list = std::rc::Rc::new(vec![text.0]);
    format!(\"{list:?}\").len() + *cell.borrow()
}";

const MAIN: &str = r#"fn main() { println!("{}", lib::width(lib::Text(7), &1.into())); }"#;

/// Renames the drop glue under either of its names, and moves `Rc`. A v0 name refers to its own earlier parts by their
/// offsets, so each new name is as long as the old one.
const RENAME_DESTRUCTORS: &str =
    "s/13drop_in_place/13end_the_value/g; s/9drop_glue/9end_value/g; s/5alloc2rc/5alloc2rk/g";

/// A solution with a library of edition 2021, for a judge that has only 2024.
fn project(library: &str) -> Project {
    let project = Project::problem("judge = 'luogu'\n[dependencies]\nlib = { path = 'lib' }", MAIN).with_own_target();
    project.write("lib/Cargo.toml", "[package]\nname = 'lib'\nversion = '0.1.0'\nedition = '2021'");
    project.write("lib/src/lib.rs", library);
    project.case("1", "", "4\n");
    project
}

/// Bundles with a compiler that runs the shell command `before`, and edits its LLVM text with the sed script `edit`.
fn bundle(project: &Project, before: &str, edit: &str) -> Ran {
    let sysroot = run(project.command("rustc").args(["--print", "sysroot"])).ok().stdout;
    let script = format!(
        r#"{before}
'{}/bin/rustc' "$@" || exit
case "$*" in *llvm-ir*) ;; *) exit 0 ;; esac
dir=.
for argument; do [ "$previous" = --out-dir ] && dir=$argument; previous=$argument; done
for file in "$dir"/*.ll; do
    [ ! -f "$file" ] || {{ sed '{edit}' "$file" > "$file.new" && mv "$file.new" "$file"; }}
done"#,
        sysroot.trim()
    );
    project.script("future-rustc", &script);
    run(project.command(CONTEST).args(["bundle", "--verbose", "-o", "-"]).env("RUSTC", project.path("future-rustc")))
}

#[track_caller]
fn assert_written_unproved(ran: Ran, texts: &[&str]) {
    let ran = ran.ok().says(&["not proved", "the bundle passes 1 case", "agree on 1 input"]).says(texts);
    assert_eq!(ran.stderr.matches("warning:").count(), 1, "{}", ran.stderr);
    assert!(!ran.stderr.contains("proved the same") && !ran.stderr.contains("whole crates"), "{}", ran.stderr);
    assert!(ran.stderr.contains("note: kept more") && ran.stdout.contains("Neg for Text"), "{ran:?}");
}

#[test]
fn renamed_destructors_are_learnt_and_a_real_difference_is_still_refused() {
    let project = project(LIBRARY);
    let proved = bundle(&project, "", RENAME_DESTRUCTORS).ok().says(&["proved the same", "harmless"]);
    assert!(!proved.stdout.contains("Neg for Text"), "{}", proved.stdout);

    for cached in project.path("target/contest/compilers").read_dir().unwrap() {
        std::fs::write(cached.unwrap().path(), "{ damaged").unwrap();
    }
    project.append("lib/src/lib.rs", "\nimpl Drop for Text { fn drop(&mut self) { println!(\"{}\", self.0); } }");
    project.write(
        "src/main.rs",
        "fn main() { let _first = lib::Text(1); let _ = last(); }\n\
        fn last() -> usize { let _first = lib::Text(1); lib::Text(2).0 }",
    );
    bundle(&project, "", RENAME_DESTRUCTORS).exits(1).says(&["drops a temporary value earlier", "`p::last`"]);
}

#[test]
fn an_unknown_destructor_of_std_gives_one_warning() {
    let ran = bundle(
        &project(&LIBRARY.replace("*cell.borrow()", "{ *cell.borrow() }.pow(1)")),
        "",
        "s/9BorrowRef/9LoanGuard/g; s/$LT$core..cell..BorrowRef/$LT$core..cell..LoanGuard/g",
    );
    assert_written_unproved(ran, &["`lib::width`", "temporary values in editions"]);
}

#[test]
fn a_name_that_cannot_be_learnt_gives_one_warning() {
    let project = project(&LIBRARY.replace("    let list", "    assert!(text.0 > 0, \"empty\");\n    let list"));
    project.write("lib/Cargo.toml", "[package]\nname = 'lib'\nversion = '0.1.0'\nedition = '2018'");
    let ran = bundle(&project, "", "s/11begin_panic/11start_panic/g");
    assert_written_unproved(ran, &["`lib::width`", "panics in editions"]);
}

#[test]
fn lost_evidence_keeps_more() {
    let ran = bundle(&project(LIBRARY), "", "s/!dbg !/!at !/g");
    assert_written_unproved(ran, &["did not show what is used", "where functions are written"]);
}

#[test]
fn a_rejected_flag_gives_one_warning() {
    let reject = r#"case "$*" in *no-prepopulate-passes*) echo 'unknown codegen option' >&2; exit 1 ;; esac"#;
    assert_written_unproved(bundle(&project(LIBRARY), reject, ""), &["unknown codegen option"]);
}
