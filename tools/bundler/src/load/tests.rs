use crate::Edition;
use crate::program::{CrateKind, Presence};
use crate::prune::Caution;
use crate::syntax::plain_text;
use crate::testing::{bundled, item, program, program_with, try_program};

#[test]
fn features_are_decided_and_targets_are_not() {
    let library = "#[cfg(feature = \"off\")] fn gone() {}
        /// Docs.
        #[cfg_attr(feature = \"on\", derive(Clone))] struct S { #[cfg(test)] a: Map<u8, u8>, b: u8 }
        #[cfg(all(feature = \"on\", windows))] fn elsewhere() {}";
    let program = program(library, "");
    let texts: Vec<String> =
        program.items[0].children.iter().map(|&it| plain_text(&program.items[it].syntax.tokens)).collect();
    assert_eq!(texts, ["#[derive(Clone)] struct S { b: u8 }", "#[cfg(windows)] fn elsewhere() {}"]);
    assert_eq!(program.items[item(&program, "elsewhere")].presence, Presence::Disabled);
}

#[test]
fn a_third_party_loses_its_code_for_systems_that_no_judge_runs() {
    let library = "#[cfg(target_os = \"haiku\")] fn a() {} #[cfg(target_os = \"windows\")] fn b() {}";
    assert_eq!(program_with(CrateKind::ThirdParty, Edition::E2021, library, "").items[0].children.len(), 1);
    assert_eq!(program(library, "").items[0].children.len(), 2);
}

#[test]
fn items_are_found_through_callbacks_and_later_definitions() {
    let library = "crate::call!(make);
        #[macro_export] macro_rules! call { ($m:ident) => { $m!(Made); } }
        #[macro_export] macro_rules! make { ($name:ident) => { pub struct $name; } }";
    let program = program(library, "");
    assert_eq!(program.calls_around(item(&program, "Made")).count(), 2);
}

#[test]
fn a_module_inside_a_function_gets_the_items_of_its_include() {
    let dir = tempfile::tempdir().unwrap();
    let file = dir.path().join("made.rs");
    std::fs::write(&file, "const A: u8 = 1; const B: u8 = 2;").unwrap();
    let program = program(&format!("fn f() {{ mod made {{ #[cfg(unix)] include!({file:?}); }} }}"), "");
    let text = plain_text(&program.items[item(&program, "f")].syntax.tokens).replace(' ', "");
    assert_eq!(text, "fnf(){modmade{#[cfg(unix)]constA:u8=1;#[cfg(unix)]constB:u8=2;}}");
}

fn refusal(library: &str) -> String {
    try_program(CrateKind::Own, Edition::E2021, library, "").err().unwrap().to_string()
}

#[test]
fn a_disabled_macro_that_doubles_itself_is_refused() {
    for rule in ["() => { grow!(); grow!(); }", "($($t:tt)*) => { grow!(x $($t)* $($t)*); }"] {
        let message = refusal(&format!("macro_rules! grow {{ {rule} }}\n#[cfg(windows)] grow!();"));
        assert!(message.contains("lib.rs:2:17 (crate `lib`): the expansion of `grow!`"), "{message}");
    }
}

#[test]
fn a_disabled_expression_that_doubles_itself_keeps_its_macro() {
    for rule in ["($e:expr) => { grow!(($e, $e)) }", "($($t:tt)*) => { grow!(x $($t)* $($t)*) }"] {
        let library = format!("macro_rules! grow {{ {rule} }} pub fn f() {{ #[cfg(windows)] grow!(1); }}");
        let text = bundled(&program(&library, "fn main() { lib::f() }"), Caution::Aggressive);
        assert!(text.contains("macro_rules! grow"), "{text}");
    }
}

#[test]
fn very_deep_nesting_is_refused() {
    let in_one_file = format!("#[cfg(windows)] {}{}", "mod m { ".repeat(20_000), "}".repeat(20_000));
    let by_a_macro = "macro_rules! nest { () => { mod a { mod b { nest!(); } } } } #[cfg(windows)] nest!();";
    for library in [&in_one_file, by_a_macro] {
        let message = refusal(library);
        assert!(message.contains("nested more than 256 levels deep\nhelp:"), "{message}");
    }
}
