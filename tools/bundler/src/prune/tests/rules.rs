//! For each rule that keeps or drops something, a program whose file changes without it.

use super::example::Example;
use crate::prune::Caution;
use crate::prune::policy::Rule;

#[test]
fn an_impl_without_code_goes() {
    let library = "pub struct Point; impl Neg for Point { fn neg(self) {} }";
    Example::own(library, "fn main() { lib::Point; }").drops(Rule::DropIdleImpls, "Neg");
}

#[test]
fn a_compiled_call_keeps_only_the_function_that_it_runs() {
    let library = "pub struct Bag; impl Bag { pub fn len(&self) {} }";
    Example::own(library, "fn main() { lib::Bag; [1].len(); }")
        .compiled_in_std("<[i32]>::len")
        .drops(Rule::DropNamesakesOfCompiledCalls, "fn len");
}

#[test]
fn a_third_partys_idle_call_keeps_no_impl() {
    let library =
        "pub struct Bag; pub fn idle<T: Clone>(it: T) { it.clone(); } impl Clone for Bag { fn clone(&self) {} }";
    Example::third_party(library, "fn main() { lib::Bag; if false { lib::idle(1) } }")
        .drops(Rule::DropImplsForIdleThirdPartyCalls, "impl Clone");
}

#[test]
fn a_variable_keeps_no_function_of_its_name() {
    let library = "pub fn gcd() {} pub fn run(gcd: u8) -> u8 { gcd }";
    Example::own(library, "fn main() { lib::run(1); }")
        .compiled("lib::run")
        .drops(Rule::DropFunctionsNamedLikeVariables, "fn gcd");
}

#[test]
fn an_import_of_an_idle_trait_of_stds_goes() {
    let library = "use std::fmt::Write; pub fn run(text: &str) { text.len(); }";
    Example::own(library, "fn main() { lib::run(); }").drops(Rule::DropIdleStdImports, "Write");
}

#[test]
fn a_rule_that_no_call_takes_goes() {
    let library = "#[macro_export] macro_rules! pick { (first) => { 1 }; (second) => { 2 }; }";
    Example::own(library, "fn main() { lib::pick!(first); }").drops(Rule::DropUnusedMacroRules, "second");
}

#[test]
fn a_third_partys_idle_override_of_a_method_of_stds_goes() {
    let library = "pub struct Walk; impl Iterator for Walk { fn next(&mut self) {} fn size_hint(&self) {} }";
    Example::third_party(library, "fn main() { lib::Walk; }")
        .compiled("<lib::Walk as core::iter::Iterator>::next")
        .drops(Rule::DropIdleStdOverrides, "size_hint");
}

#[test]
fn a_default_body_that_every_impl_overrides_goes() {
    let library = "impl Size for u8 { fn size(&self) -> u8 { 1 } }\npub trait Size { fn size(&self) -> u8 { 111 } }";
    Example::third_party(library, "fn main() {}")
        .compiled("<u8 as lib::Size>::size")
        .drops(Rule::DropOverriddenDefaults, "111");
}

#[test]
fn a_trait_that_is_no_bound_loses_its_supertraits() {
    let library = "pub trait Base {} pub trait Size: Base { fn size(&self); } impl Size for u8 { fn size(&self) {} }";
    Example::third_party(library, "fn main() {}")
        .compiled("<u8 as lib::Size>::size")
        .drops(Rule::DropUnusedSupertraits, "Base");
}

const MARKED: &str = "pub trait Plain {} impl Plain for u8 {} impl Plain for i128 {} pub fn run<T: Plain>(_: T) {}";

#[test]
fn an_impl_without_functions_stays_for_the_types_in_use() {
    Example::own(MARKED, "fn main() { lib::run(1u8); }")
        .compiled("lib::run::<u8>")
        .keeps(Rule::KeepImplsWithoutFunctions, "for u8")
        .drops(Rule::DropImplsForUnusedStdTypes, "for i128");
}

const LANES: &str = "pub struct Lanes<T, const N: usize>(T); pub trait Fits {} pub fn run<L: Fits>() {}
    pub type Pair = Lanes<u8, 2>; impl Fits for Pair {}
    impl Fits for Lanes<u8, 4> {} impl Fits for Lanes<u8, 16> {} impl Fits for Lanes<i64, 4> {}";

#[test]
fn an_impl_for_other_arguments_of_a_type_goes() {
    Example::own(LANES, "fn main() { lib::run::<lib::Lanes<u8, 4>>(); }")
        .compiled("lib::run::<lib::Lanes<u8, 4>>")
        .has("for Lanes<u8, 4>")
        .drops(Rule::DropImplsForUnusedInstances, "16")
        .lacks("i64")
        .lacks("Pair");
}

#[test]
fn disabled_code_may_use_any_arguments_of_a_type_that_it_names() {
    Example::own(LANES, "#[cfg(windows)] fn f() { lib::run::<lib::Lanes<u8, 16>>(); }").has("for Lanes<u8, 16>");
    Example::own(LANES, "#[cfg(windows)] fn f() { lib::run::<lib::Pair>(); }").has("for Pair").lacks("16");
}

#[test]
fn what_the_linker_finds_stays() {
    Example::own("#[no_mangle] pub fn hook() {}", "use lib as _; fn main() {}").keeps(Rule::KeepExportedItems, "hook");
}

#[test]
fn a_destructor_stays() {
    let library = "pub struct Guard; impl Drop for Guard { fn drop(&mut self) {} }";
    Example::own(library, "fn main() { lib::Guard; }").keeps(Rule::KeepImplicitImpls, "impl Drop");
}

#[test]
fn an_impl_that_is_used_through_a_provided_method_stays() {
    let library = "pub struct Key; impl PartialOrd for Key { fn partial_cmp(&self) {} }";
    Example::own(library, "fn main() { lib::Key; }")
        .compiled_in_std("<lib::Key as core::cmp::PartialOrd>::lt")
        .keeps(Rule::KeepImplsOfProvidedMethods, "impl PartialOrd");
}

#[test]
fn an_impl_keeps_those_of_its_supertraits() {
    let library = "pub struct Key; impl Ord for Key { fn cmp(&self) {} } impl Eq for Key {}";
    Example::own(library, "fn main() {}")
        .compiled("<lib::Key as core::cmp::Ord>::cmp")
        .keeps(Rule::KeepSupertraitImpls, "impl Eq");
}

#[test]
fn a_derive_keeps_the_impls_of_its_fields() {
    let library = "#[derive(Clone)] pub struct Outer(Inner); struct Inner; impl Clone for Inner { fn clone(&self) {} }";
    Example::own(library, "fn main() { lib::Outer; }").keeps(Rule::KeepImplsForDerives, "impl Clone");
}

#[test]
fn a_method_call_keeps_the_import_of_its_trait() {
    let library = "mod size { pub trait Size { fn size(&self) {} } } use size::Size as _; pub fn run() { 1.size() }";
    Example::own(library, "fn main() { lib::run() }").keeps(Rule::KeepTraitsInScope, "Size as _");
}

#[test]
fn a_method_that_std_has_gained_stays_unless_it_only_calls_stds() {
    let library = "pub trait Extra { fn isqrt(self) -> Self; fn abs(self) -> Self; }
        impl Extra for i64 {
            fn isqrt(self) -> i64 { if self < 2 { self } else { (self / 4).isqrt() * 111 } }
            fn abs(self) -> i64 { self.abs() }
        }
        impl Extra for u8 { fn isqrt(self) -> u8 { 2 } }";
    for solution in ["use lib::*; fn main() { n.isqrt().abs(); }", "fn main() { use lib::Extra; n.isqrt().abs(); }"] {
        Example::own(library, solution)
            .compiled_in_std("<i64>::isqrt")
            .compiled_in_std("<i64>::abs")
            .keeps(Rule::KeepPolyfills, "111")
            .lacks("fn abs");
    }
    Example::own(library, "fn main() { n.isqrt(); }").compiled_in_std("<i64>::isqrt").lacks("Extra");
}

#[test]
fn a_method_for_every_iterator_is_no_polyfill() {
    let library = "pub trait Tools: Iterator { fn chunks(self) { 111 } } impl<T: Iterator> Tools for T {}";
    Example::own(library, "use lib::Tools; fn main() { [1].chunks(1); }")
        .compiled_in_std("<[i32]>::chunks")
        .lacks("111");
}

#[test]
fn a_method_keeps_its_version_for_another_target() {
    let library = "pub struct Clock; impl Clock { #[cfg(unix)] fn now() {}\n#[cfg(windows)] fn now() { 111 } }";
    Example::own(library, "fn main() {}").compiled("<lib::Clock>::now").keeps(Rule::KeepDisabledTwins, "111");
}

#[test]
fn a_type_for_another_target_keeps_the_members_that_are_called_here() {
    let library = "pub struct Slow; impl Slow { pub fn rate() { 111 } } pub struct Fast; impl Fast { pub fn rate() {} }
        #[cfg(windows)] pub type Clock = Slow; #[cfg(unix)] pub type Clock = Fast;";
    Example::own(library, "fn main() { lib::Clock::rate() }")
        .compiled("<lib::Fast>::rate")
        .keeps(Rule::KeepMembersOfAlternativeTypes, "111");
}

#[test]
fn a_generic_function_that_disabled_code_calls_keeps_more_impls() {
    let library = "pub trait Size { fn size(&self); } impl Size for u8 { fn size(&self) {} }
        impl Size for u16 { fn size(&self) { 111 } }";
    let solution = "fn show(it: impl lib::Size) { it.size() } fn main() { show(1u8); #[cfg(windows)] show(1u16); }";
    Example::own(library, solution)
        .compiled("<u8 as lib::Size>::size")
        .keeps(Rule::KeepImplsForDisabledGenericCalls, "111");
}

#[test]
fn a_disabled_operator_keeps_its_impls() {
    let library = "pub struct Point; impl Neg for Point { fn neg(self) {} }";
    Example::own(library, "fn main() { #[cfg(windows)] let _ = -lib::Point; }")
        .keeps(Rule::KeepImplsForDisabledOperators, "impl Neg");
}

#[test]
fn an_idle_index_keeps_the_impl_that_deref_would_hide() {
    let library =
        "pub struct Ring; impl Deref for Ring { fn deref(&self) {} } impl Index<usize> for Ring { fn index(&self) {} }";
    let example = |code: &str| {
        Example::own(library, &format!("fn main() {{ let ring = lib::Ring; {code} }}"))
            .compiled("<lib::Ring as core::ops::Deref>::deref")
    };
    for code in [
        "if cfg!(windows) { ring[9]; }",
        "if DEBUG { ring[9]; }",
        "debug_assert!(ring[9]);",
        "#[cfg(unix)] return; ring[9];",
    ] {
        example(code).keeps(Rule::KeepImplsForIdleOperators, "impl Index");
    }
    example("if flag { array[9]; }").lacks("impl Index");
}

#[test]
fn an_idle_operator_keeps_the_impl_that_gives_a_number_its_type() {
    let library = "pub struct Point; impl Mul<u8> for Point { fn mul(self) {} }
        impl Mul<i32> for Point { fn mul(self) {} } impl Mul<i64> for Point { fn mul(self) {} }";
    Example::own(library, "fn idle() { lib::Point * 2; } fn main() {}")
        .compiled("<lib::Point as core::ops::Mul<u8>>::mul")
        .keeps(Rule::KeepImplsForIdleOperators, "Mul<i32>")
        .lacks("Mul<i64>");
}

#[test]
fn a_generic_impl_with_code_keeps_the_impls_for_its_bounds() {
    let library = "pub struct Pair<T>(T); pub trait Num { fn zero(); } impl Num for u8 { fn zero() {} }
        impl Num for f64 { fn zero() {} } impl<T: Num> Num for Box<T> { fn zero() {} }
        impl<T> Neg for Pair<T> where T: Num { fn neg() {} }";
    Example::third_party(library, "fn main() {}")
        .compiled("<lib::Pair<alloc::boxed::Box<f64>> as core::ops::Neg>::neg")
        .keeps(Rule::KeepImplsForBounds, "Num for f64")
        .lacks("Num for u8");
}

#[test]
fn an_idle_call_keeps_the_impls_behind_a_blanket_impl_or_a_provided_method() {
    let library = "pub struct Name; impl Deref for Name { fn deref() {} } impl Display for Name { fn fmt() {} }
        impl Debug for Name { fn fmt() {} } impl Clone for Name { fn clone() {} }
        impl Iterator for Name { fn next() {} } impl Write for Name { fn write_str() {} }
        pub trait Show { fn show(); } impl<T: Debug> Show for T { fn show() {} }";
    let example = |code: &str| {
        Example::own(library, &format!("use lib::Show; fn main() {{ let name = lib::Name; {code} }}"))
            .compiled("<lib::Name as core::ops::Deref>::deref")
    };
    for (call, kept) in [
        ("name.to_string()", "impl Display"),
        ("name.to_owned()", "impl Clone"),
        ("name.show()", "impl Debug"),
        ("name.last()", "impl Iterator"),
        ("write!(name)", "impl Write"),
    ] {
        example(&format!("if cfg!(windows) {{ {call}; }}")).keeps(Rule::KeepImplsBehindIdleCalls, kept);
        example(&format!("#[cfg(windows)] {call};")).has(kept);
    }
    example("if cfg!(windows) { name.to_string(); }").lacks("impl Debug").lacks("impl Clone");
    example("name.to_string();").lacks("impl Display");
}

#[test]
fn cfg_in_a_third_party_keeps_the_impls_for_its_other_branch() {
    let library = "pub struct Name; impl Display for Name { fn fmt() {} }
        pub fn run() { if cfg!(windows) { Name.to_string(); } }";
    Example::third_party(library, "fn main() {}").compiled("lib::run").keeps(Rule::KeepImplsBehindIdleCalls, "Display");
}

#[test]
fn a_generic_function_that_idle_code_calls_keeps_the_overrides() {
    let library = "pub trait Tag { fn id() {} fn tag(&self) {} } impl Tag for u8 {} pub fn show<T: Tag>(value: T) { value.tag() }\
        \nimpl Tag for char { fn tag(&self) { 111 } }";
    Example::own(library, "fn main() { lib::show(1u8);\nif cfg!(windows) { lib::show('c') } }")
        .with_compiled_library_calls()
        .compiled("lib::show::<u8>")
        .compiled("<u8 as lib::Tag>::tag")
        .compiled("<char as lib::Tag>::id")
        .keeps(Rule::KeepOverridesForIdleGenericCalls, "111");
}

#[test]
fn calls_that_share_a_long_rule_stay_calls() {
    let library = "macro_rules! unit { ($name:ident) => {
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)] pub struct $name(pub [u64; 4]);
        } }
        unit!(A); unit!(B); unit!(C);";
    Example::own(library, "fn main() { (lib::A, lib::B, lib::C); }").keeps(Rule::KeepShorterMacroCalls, "unit!(A)");
}

#[test]
fn with_care_a_call_that_cannot_be_expanded_stays() {
    Example::own("unknown! { impls } pub struct Key;", "fn main() { lib::Key; }").lacks("unknown!").has("Key");
    Example::own("unknown! { impls } pub struct Key;", "fn main() { lib::Key; }")
        .at(Caution::Careful)
        .keeps(Rule::KeepUnexpandedCalls, "unknown!");
}

#[test]
fn the_last_resort_keeps_what_nothing_names() {
    Example::own("pub struct Key; pub struct Unnamed;", "fn main() { lib::Key; }")
        .at(Caution::WholeCrates)
        .keeps(Rule::KeepWholeCrates, "Unnamed");
}
