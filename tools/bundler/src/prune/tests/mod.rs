mod example;
mod repairs;
mod rules;

use super::Caution;
use super::evidence::CompiledFunction;
use crate::testing::{bundled, program};

const NUMBERS: &str = "
    use std::collections::{BTreeMap, VecDeque};
    macro_rules! number {
        () => {};
        ($name:ident) => { pub struct $name(VecDeque<u8>); impl Drop for $name { fn drop(&mut self) {} } impl Neg for $name { fn neg(self) {} } };
    }
    number!(Used);
    number!(Unused);";

#[test]
fn pruning_reaches_into_what_a_macro_makes() {
    let text = bundled(&program(NUMBERS, "fn main() { let _: lib::Used; }"), Caution::Aggressive);
    assert!(
        text.contains("use std::collections::VecDeque; pub struct Used(VecDeque<u8>); impl Drop for Used"),
        "{text}"
    );
    assert!(!["Unused", "Neg", "macro_rules"].iter().any(|gone| text.contains(gone)), "{text}");
}

#[test]
fn more_caution_keeps_more() {
    let text = |caution| bundled(&program(NUMBERS, "fn main() { let _: lib::Used; }"), caution);
    assert!(text(Caution::Careful).contains("Neg") && !text(Caution::Careful).contains("Unused"));
    assert!(text(Caution::WholeCrates).contains("number!(Unused);"));
}

#[test]
fn a_macro_keeps_the_rules_that_are_used() {
    let library = "#[macro_export] macro_rules! m { (a) => { $crate::m!(b) }; (b) => { 2 }; (c) => { $crate::three() }; } pub fn three() {}";
    let text = bundled(&program(library, "fn main() { lib::m!(a); }"), Caution::Aggressive);
    assert!(text.contains("(b) => { 2 }") && !text.contains("three"), "{text}");
}

#[test]
fn a_symbol_gives_its_name_type_and_trait() {
    let function = CompiledFunction::parse("<&a::Big as core::ops::Mul<u32>>::mul::<fn(u8) -> u8, i8>", None).unwrap();
    let (for_type, implemented) = (function.for_type.unwrap(), function.implemented.unwrap());
    assert_eq!((function.name.as_str(), for_type.name(), implemented.name()), ("mul", Some("&"), Some("Mul")));
    assert_eq!(function.arguments.last().unwrap().name(), Some("i8"));
    assert_eq!(CompiledFunction::parse("a::f::<u8>::{closure#0}", None), None);
}

#[test]
fn every_rule_has_a_test_that_names_it() {
    let policy = include_str!("../policy.rs");
    let variants = policy.split_once("pub enum Rule {").unwrap().1.split_once("\n}").unwrap().0;
    let tests = [include_str!("rules.rs"), include_str!("repairs.rs")].concat();
    for variant in variants.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("//")) {
        assert!(tests.contains(&format!("(Rule::{variant}")), "no test names {variant}");
    }
}
