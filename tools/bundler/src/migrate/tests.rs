use super::closures::capture_whole_variables;
use crate::syntax::{Edits, Printer, Style, written};

fn migrated(function: &str) -> String {
    let (tokens, mut edits, mut printer) = (written(function, None), Edits::default(), Printer::new(Style::AsTyped));
    capture_whole_variables(&tokens, &mut edits);
    printer.tokens(&tokens, &[&edits]).unwrap();
    printer.text
}

#[test]
fn a_closure_names_what_it_captures_in_the_order_of_use() {
    assert_eq!(
        migrated("fn f(&self, a: A) { let b = 1; g(|x| b.0 + self.y + x + other(a.z)) }"),
        "fn f(&self, a: A) { let b = 1; g(|x| { let _ = &b; let _ = &self; let _ = &a; b.0 + self.y + x + other(a.z) }) }"
    );
}

#[test]
fn a_closures_own_variables_are_left_alone() {
    let function = "fn f(a: A, b: B) { g(|a| { let b = a.0; b.1 }, x | y) }";
    assert_eq!(migrated(function), function);
}
