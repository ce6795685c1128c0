//! For each repair, an error in rustc's words and what it brings back.

use super::example::Example;
use crate::prune::policy::Rule;
use crate::prune::{CompileError, Difference, Pruner};
use crate::syntax::all_tokens;
use crate::testing::item;
use serde_json::json;

const REPAIRS: &[Rule] = &[
    Rule::RepairShortenedTrait,
    Rule::RepairBound,
    Rule::RepairMissingImpl,
    Rule::RepairOperator,
    Rule::RepairOperand,
    Rule::RepairConversion,
    Rule::RepairUnresolvedName,
    Rule::RepairQuotedImpl,
    Rule::RepairInference,
    Rule::RepairCallsOnLine,
    Rule::RepairSpecialization,
    Rule::RepairDifference,
];

/// Every example marks what must come back with the first number, and what must not with the second.
const WANTED: &str = "111";
const UNWANTED: &str = "999";

impl Example {
    /// An error at a token of the item of this name. Its first line is the message, and the rest is a note.
    fn error(&self, name: &str, token: &str, text: &str) -> CompileError {
        let id = item(&self.program, name);
        let token = all_tokens(&self.program.items[id].syntax.tokens).find(|it| it.is(token)).unwrap();
        let (message, note) = text.split_once('\n').unwrap_or((text, ""));
        let note = json!({ "message": note, "level": "note", "spans": [], "children": [] });
        let error = json!({ "message": message, "level": "error", "spans": [], "children": [note] });
        CompileError::new(&serde_json::from_value(error).unwrap(), Some(id), Some(token.span.clone()))
    }

    /// Checks that the rule is enough, and that with all rules nothing more comes back.
    #[track_caller]
    fn brings_back(&self, rule: Rule, repair: impl Fn(&mut Pruner)) {
        let before = self.file(self.policy.without(REPAIRS), &repair);
        assert!(!before.contains(WANTED), "{before}");
        let others: Vec<Rule> = REPAIRS.iter().copied().filter(|&other| other != rule).collect();
        for policy in [self.policy.without(&others), self.policy] {
            let after = self.file(policy, &repair);
            assert!(after.contains(WANTED) && !after.contains(UNWANTED), "{after}");
        }
    }

    #[track_caller]
    fn repairs(&self, rule: Rule, error: CompileError) {
        let errors = [error];
        self.brings_back(rule, |pruner| {
            pruner.repair(&errors);
        });
    }

    #[track_caller]
    fn repairs_difference(&self, rule: Rule, symbol: &str) {
        let file = self.library_file();
        self.brings_back(rule, |pruner| {
            pruner.repair_difference(&Difference { symbol, file: &file, line: 1 });
        });
    }
}

#[test]
fn an_error_in_a_shortened_trait_restores_it() {
    let library = "pub trait Size: AsRef<[u8; 111]> { fn size(&self); } impl Size for u8 { fn size(&self) {} }";
    let example = Example::third_party(library, "fn main() {}").compiled("<u8 as lib::Size>::size");
    example.repairs(Rule::RepairShortenedTrait, example.error("size", "fn", "the size of `Self` is not known"));
}

#[test]
fn the_impl_for_a_bound_comes_back() {
    let library =
        "pub struct A; pub struct B; impl Hash for A { fn hash() { 111 } } impl Hash for B { fn hash() { 999 } }";
    let example = Example::own(library, "fn main() { (lib::A, lib::B); }");
    example.repairs(Rule::RepairMissingImpl, example.error("main", "A", "the trait bound `A: Hash` is not satisfied"));
}

const SUMS: &str = "pub struct Big; impl Add<Big> for Big { fn add() {} }
    impl Add<u8> for Big { fn add() { 111 } } impl Add<u16> for Big { fn add() { 999 } }";

#[test]
fn the_impl_for_an_operator_comes_back() {
    let example = Example::own(SUMS, "fn main() { lib::Big + 1u8; }");
    example.repairs(Rule::RepairOperator, example.error("main", "+", "cannot add `u8` to `Big`"));
}

#[test]
fn the_impl_for_a_bound_of_an_operator_comes_back() {
    let library = "pub struct Pair<T>(T); pub trait Num { fn zero(); } impl<T: Num> Mul for Pair<T> { fn mul() {} }
        impl Num for u8 where [u8; 999]: { fn zero() {} }
        impl Num for f64 where [u8; 111]: { fn zero() {} }\nimpl<T> Mul<T> for Pair<T> { fn mul() { 999 } }";
    let example = Example::own(library, "fn main() { a * b; }").compiled("<lib::Pair<i8> as core::ops::Mul>::mul");
    for pair in ["`Pair<f64>`", "`Pair<{float}>`"] {
        example.repairs(Rule::RepairBound, example.error("main", "*", &format!("cannot multiply {pair} by {pair}")));
    }
}

#[test]
fn the_impl_for_another_operand_comes_back() {
    let example = Example::own(SUMS, "fn main() { lib::Big + 1u8; }").compiled("<lib::Big as core::ops::Add>::add");
    example.repairs(Rule::RepairOperand, example.error("main", "1u8", "mismatched types\nexpected `Big`, found `u8`"));
}

#[test]
fn the_impl_for_a_conversion_comes_back() {
    let library =
        "pub struct Big; impl From<u8> for Big { fn from() { 111 } } impl From<u16> for Big { fn from() { 999 } }";
    let example = Example::own(library, "fn main() { let _: lib::Big = 1u8.into(); }");
    let error = example.error("main", "1u8", "mismatched types\nexpected `Big`, found `u8`");
    example.repairs(Rule::RepairConversion, error);
}

#[test]
fn a_method_that_is_not_found_comes_back() {
    let library = "pub struct A; pub struct B; impl A { fn len() { 111 } } impl B { fn len() { 999 } }";
    let example = Example::own(library, "fn main() { (lib::A, lib::B); }");
    let error = example.error("main", "A", "no method named `len` found for struct `A` in the current scope");
    example.repairs(Rule::RepairUnresolvedName, error);
}

#[test]
fn an_impl_whose_trait_and_type_are_quoted_comes_back() {
    let library =
        "pub struct A; pub struct B; impl Debug for A { fn fmt() { 111 } } impl Debug for B { fn fmt() { 999 } }";
    let example = Example::own(library, "fn main() { (lib::A, lib::B); }");
    example.repairs(Rule::RepairQuotedImpl, example.error("main", "A", "`A` doesn't implement `Debug`"));
}

#[test]
fn the_impl_that_inference_missed_comes_back() {
    let library = "pub struct Dice; pub trait Roll<T> { fn roll(); } impl Roll<u8> for Dice { fn roll() {} }
        impl Roll<char> for Dice { fn roll() { 111 } } impl Roll<bool> for Dice { fn roll() { 999 } }";
    let example = Example::own(library, "fn main() { any(); }").compiled("<lib::Dice as lib::Roll<u8>>::roll");
    for types in ["expected `char`, found `u8`", "expected `u8`, found `char`", "expected `Vec<char>`, found `Vec<u8>`"]
    {
        example.repairs(Rule::RepairInference, example.error("main", "any", &format!("mismatched types\n{types}")));
    }
}

#[test]
fn an_impl_that_the_line_may_call_comes_back() {
    let library = "pub struct A; pub struct B; impl Neg for A { fn neg() { 111 } } impl Neg for B { fn neg() { 999 } }";
    let example = Example::own(library, "fn main() { (-lib::A, lib::B); }");
    let error = example.error("main", "-", "cannot apply unary operator `-` to type `A`");
    example.repairs(Rule::RepairCallsOnLine, error);
}

#[test]
fn a_marker_of_stds_comes_back_for_a_function_that_differs() {
    let library = "pub struct A; pub struct B; pub fn run() {}
        impl FusedIterator for A where [u8; 111]: {} impl FusedIterator for B where [u8; 999]: {}";
    Example::own(library, "fn main() { (lib::A, lib::B, lib::run()); }")
        .repairs_difference(Rule::RepairSpecialization, "lib::run::<core::iter::Fuse<lib::A>>");
}

#[test]
fn an_impl_that_a_differing_function_names_comes_back() {
    let library = "pub trait Bits { fn bits(); } impl Bits for u64 where [u8; 111]: { fn bits() {} }
        pub trait Other { fn other(); } impl Other for u8 where [u8; 999]: { fn other() {} } pub fn run(_: u64) {}";
    Example::own(library, "fn main() { lib::run(1); }").repairs_difference(Rule::RepairDifference, "lib::run");
}
