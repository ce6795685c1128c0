use super::captures::{Naming, capture_whole_variables};
use crate::Edition;
use crate::syntax::{Edits, Printer, Source, Style, lex};

fn migrated_from(edition: Edition, naming: Naming, function: &str) -> String {
    let tokens = lex(&Source::generated(function.into(), None, edition)).unwrap();
    let mut edits = Edits::default();
    capture_whole_variables(&tokens, &tokens, naming, &mut edits);
    let mut printer = Printer::new(Style::AsTyped);
    printer.tokens(&tokens, &[&edits]).unwrap();
    printer.text
}

/// Requires the migration to add exactly the text between each `«` and `»`.
#[track_caller]
fn check(naming: Naming, marked: &str) {
    let original: String = marked.split(['«', '»']).step_by(2).collect();
    assert_eq!(migrated_from(Edition::E2018, naming, &original), marked.replace(['«', '»'], ""));
}

#[test]
fn a_closure_names_what_it_captures_in_the_order_of_use() {
    check(
        Naming::All,
        "fn f(&self, a: A) { let b = 1; g(|x| «{ let _ = &b; let _ = &self; let _ = &a; »b.0 + self.y + x + h(a.z)« }») }",
    );
}

#[test]
fn a_closures_own_variables_are_left_alone() {
    check(Naming::All, "fn f(a: A, b: B) { g(|a| { let b = a.0; b.1 }, x | y) }");
    check(Naming::All, "fn f(a: A, b: B) { g(|x| match x { Some(a) if a.0 => a.1, P { a: b } => { b.0 } _ => 0 }) }");
}

#[test]
fn a_variable_that_is_used_whole_is_named_only_to_keep_the_order() {
    check(Naming::Needed, "fn f(n: u8, v: &[u8]) { let m = 2; g(|| {« let _ = &v;» v[0] + n.pow(2) + m }) }");
    check(Naming::Needed, "fn f(n: u8, v: &[u8]) { g(|| {« let _ = &n; let _ = &v;» n + v[0] }) }");
    check(Naming::Needed, "fn f(n: u8) { g(|| n + 1) }");
}

#[test]
fn types_and_the_calls_of_other_arms_are_not_variables() {
    check(Naming::All, "fn f<F: Fn(u8)>(m: M<u8, usize>) { g(|| {« let _ = &m;» m.0 as usize }) }");
    check(Naming::All, "fn f() { match x() { A => { h(1) } B(b) => g(|| {« let _ = &b;» h(b.0) }) } }");
}

#[test]
fn a_pattern_binds_only_in_its_block() {
    check(Naming::All, "fn f() { for a in b(|| a.0) { g(|| {« let _ = &a;» a.0 }) } g(|| a.0) }");
    check(Naming::All, "fn f() { if let Some(a) = b { g(|| {« let _ = &a;» a.0 }) } else { g(|| a.0) } }");
}

#[test]
fn nested_closures_that_end_together_are_both_closed() {
    check(Naming::Needed, "fn f(a: A) { g(|| «{ let _ = &a; »|| «{ let _ = &a; »a.0« } }») }");
}

#[test]
fn macros_are_looked_into() {
    check(Naming::Needed, "macro_rules! m { ($a:ident, $b:expr) => { g(|| {« let _ = &$a;» $a.0 + $b.0 }) }; }");
    check(Naming::Needed, "macro_rules! m { ($a:ident, $f:ident) => { g(|| {« let _ = &$a;» $a.$f() }) }; }");
    check(Naming::All, "fn f(a: A, b: B) { g(|| {« let _ = &a; let _ = &b;» println!(\"{a}\"); b.0 }) }");
}

#[test]
fn a_closure_of_a_newer_edition_is_left_alone() {
    let function = "fn f(a: A) { g(|| a.0) }";
    assert_eq!(migrated_from(Edition::E2021, Naming::All, function), function);
}
