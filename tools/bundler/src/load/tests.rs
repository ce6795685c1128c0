use crate::Edition;
use crate::program::{CrateKind, Presence};
use crate::syntax::plain_text;
use crate::testing::{item, program, program_with};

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
