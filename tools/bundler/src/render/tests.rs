use crate::prune::Caution;
use crate::testing::{bundled, program};

#[test]
fn the_solution_comes_first_with_its_comments_and_without_its_tests() {
    let solution =
        "//! The idea.\n#![forbid(unsafe_code)]\nfn main() { lib::f() } // Why.\n#[test] fn check() {}\n// The end.\n";
    let library = "#![recursion_limit = \"999\"]\n// An aside.\n/// Docs.\npub fn f() {}\n// Of g.\npub fn g() {}";
    assert_eq!(
        bundled(&program(library, solution), Caution::Aggressive),
        "// Submit as Rust 2021. The solution comes first, then any libraries that it uses. \
         //! The idea. #![deny(unsafe_code)] #![recursion_limit = \"999\"] fn main() { lib::f() } // Why. // The end. \
         // ---- Library ---- // lib #[allow(warnings)] mod lib { // An aside. pub fn f() {} }"
    );
}
