use crate::prune::Caution;
use crate::testing::{bundled, program};

#[test]
fn paths_start_at_the_librarys_module() {
    let library =
        "pub fn f() -> u8 { crate::a::b::g() } mod a { pub(crate) mod b { pub(crate) fn g() -> u8 { line!() } } }";
    let text = bundled(&program(library, "mod m { fn f() { lib::f(); ::lib::f(); } }"), Caution::Aggressive);
    for part in [
        "use crate::lib; fn f() { lib::f(); crate::lib::f(); }",
        "crate::lib::a::b::g()",
        "pub(in crate::lib) fn g() -> u8 { 1u32 }",
    ] {
        assert!(text.contains(part), "{part} in {text}");
    }
}

#[test]
fn names_that_the_solution_uses_are_avoided() {
    let library = "#[macro_export] macro_rules! m { () => { $crate::N } } pub const N: u8 = 1;";
    let text = bundled(&program(library, "mod lib {} fn main() { ::lib::m!(); }"), Caution::Aggressive);
    for part in
        ["crate::lib_2::m!()", "pub use crate::lib_2_m as m;", "macro_rules! lib_2_m { () => { $crate::lib_2::N } }"]
    {
        assert!(text.contains(part), "{part} in {text}");
    }
}
