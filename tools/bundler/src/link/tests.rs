use super::Linker;
use crate::program::Resolver;
use crate::prune::Caution;
use crate::testing::{bundled, item, program};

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

#[test]
fn only_a_library_that_no_system_has_is_refused() {
    let findings = |attribute: &str| {
        let program = program(&format!("{attribute} extern \"system\" {{ fn f(); }}"), "");
        let block = program.items[item(&program, "f")].parent.unwrap();
        let resolver = Resolver::new(&program);
        let item = &program.items[block];
        Linker::new(&program, &resolver).link(block, &item.syntax.tokens, item.krate).findings.len()
    };
    assert_eq!(findings(r#"#[link(name = "Advapi32")]"#), 0);
    assert_eq!(findings(r#"#[link(kind = "framework", name = "Security")]"#), 0);
    assert_eq!(findings(r#"#[link(name = "gmp")]"#), 1);
}
