use crate::prune::Caution;
use crate::testing::{bundled, bundled_within, program};

#[test]
fn the_solution_comes_first_with_its_comments_and_without_its_tests() {
    let solution =
        "//! The idea.\n#![forbid(unsafe_code)]\nfn main() { lib::f() } // Why.\n#[test] fn check() {}\n// The end.\n";
    let library = "#![recursion_limit = \"999\"]\n// An aside.\n/// Docs.\npub fn f() {}\n// Of g.\npub fn g() {}";
    assert_eq!(
        bundled(&program(library, solution), Caution::Aggressive),
        "// Submit as Rust 2021. \
         //! The idea. #![deny(unsafe_code)] #![recursion_limit = \"999\"] fn main() { lib::f() } // Why. // The end. \
         // ---- Library ---- // lib #[allow(warnings)] mod lib { // An aside. pub fn f() {} }"
    );
}

const NESTED: &str = "pub mod a {\npub mod b {\npub fn f() -> &'static str {\n\"one\n  two\"\n}\n}\n}";

#[test]
fn modules_are_indented_and_a_string_keeps_its_lines() {
    let file = bundled_within(&program(NESTED, "fn main() { lib::a::b::f(); }"), None);
    let expected = "mod lib {\n\tpub mod a {\n\t\tpub mod b {\n\t\t\tpub fn f() -> &'static str {\n\
                    \t\t\t\t\"one\n  two\"\n\t\t\t}\n\t\t}\n\t}\n}\n";
    assert!(file.ends_with(expected), "{file}");
}

#[test]
fn modules_are_flat_when_indenting_them_passes_a_limit() {
    let small = program(NESTED, "fn main() { lib::a::b::f(); }");
    let indented = bundled_within(&small, None);
    assert_eq!(bundled_within(&small, Some(indented.len())), indented);
    assert!(bundled_within(&small, Some(indented.len() - 1)).contains("\npub mod b"));

    let large = program(NESTED, &format!("// {}\nfn main() {{ lib::a::b::f(); }}", "x".repeat(64 * 1024)));
    assert!(bundled_within(&large, Some(1 << 20)).contains("\npub mod b"));
}

#[test]
fn shared_io_is_one_module_unless_a_name_would_change_its_meaning() {
    let file = |second: &str, solution: &str| {
        let first =
            "use std::fmt::Debug; pub struct Option(pub(super) u8); pub(super) fn one(_: impl Debug, _: Option) {}";
        let library = format!("mod a {{ {first} }} mod b {{ {second} }} pub use b::two;");
        let mut program = program(&library, &format!("fn main() {{ lib::two() }} {solution}"));
        program.crates[crate::program::CrateId::new(0)].package = "shared-io".into();
        bundled(&program, Caution::Aggressive)
    };
    let plain = "use super::a::{one, Option}; use std::fmt::{Debug, Display}; \
                 pub fn two() -> impl Debug + Display { one(1, Option(2)) }";
    let merged = "mod lib { use std::fmt::Debug; use std::fmt::Display; pub struct Option(u8); \
                  fn one(_: impl Debug, _: Option) {} pub fn two() -> impl Debug + Display { one(1, Option(2)) } }";
    assert!(file(plain, "").ends_with(merged), "{}", file(plain, ""));

    for (second, solution) in [
        (plain, "use lib::*; fn other() { two() }"),
        ("pub fn two() { super::a::one() }", ""),
        ("use super::a::one; pub fn two() -> Option<u8> { one() }", ""),
        ("use super::a::one as first; pub fn two() { first() }", ""),
        ("use super::a::one; struct Debug; pub fn two() { one(Debug) }", ""),
        ("use super::a::*; pub fn two() { one() }", ""),
        ("use super::a::one; #[cfg(unix)] pub fn two() { one() }", ""),
    ] {
        assert!(file(second, solution).contains("mod b {"), "{second} {solution}");
    }
}
