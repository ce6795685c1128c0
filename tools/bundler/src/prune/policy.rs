//! Every choice that the pruner makes beyond following names. `tests/` has an example of each, which shows what
//! changes without it.
//!
//! Code is *idle* if it is compiled but gets no machine code here, and *disabled* if a `cfg` turns it off here.

/// The steps of the search. Each is tried once the one before has failed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Caution {
    /// Only what gets code, and what that names.
    Aggressive,
    /// Also every impl of a kept type, every method of a name that is used, and every rule of a macro.
    Careful,
    /// Every item of each crate that is reached, with its macro calls as they were written.
    WholeCrates,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rule {
    /// An impl of a trait goes, and a method that overrides a default, unless it has code or may be called.
    DropIdleImpls,
    /// A call that has code keeps the function that it runs, and no other of that name.
    DropNamesakesOfCompiledCalls,
    /// In a third party's idle code, a call keeps no impl until an error asks for one.
    DropImplsForIdleThirdPartyCalls,
    /// `let gcd = ..; gcd` does not keep an idle `fn gcd`.
    DropFunctionsNamedLikeVariables,
    /// `use std::fmt::Write` goes unless a method of it has code.
    DropIdleStdImports,
    /// A library's macro loses the rules that no kept call takes.
    DropUnusedMacroRules,
    /// A third party's impl of one of std's traits loses its idle overrides, such as `size_hint`.
    DropIdleStdOverrides,
    /// A third party's trait loses a default body that every kept impl overrides.
    DropOverriddenDefaults,
    /// A third party's trait loses its supertraits unless it is a bound, or has a default body.
    DropUnusedSupertraits,
    /// `impl Marker for i128` goes unless generic code is used with `i128`.
    DropImplsForUnusedStdTypes,
    /// `impl Marker for Width<64>` goes unless that very type is in use.
    DropImplsForUnusedInstances,

    /// What the linker finds without a path: `#[no_mangle]`, `#[global_allocator]` and the like.
    KeepExportedItems,
    /// `Drop`, `Copy` and the auto traits, which change a program without any call.
    KeepImplicitImpls,
    /// An impl without functions can get no code, and may be there for a bound, a type or a constant.
    KeepImplsWithoutFunctions,
    /// An impl whose only code is a method that its trait provides.
    KeepImplsOfProvidedMethods,
    /// `impl Ord` needs `impl Eq`.
    KeepSupertraitImpls,
    /// `#[derive(Clone)]` needs `impl Clone` of each field.
    KeepImplsForDerives,
    /// Code for `impl<T: Num> Mul for Complex<T>` with `f64` needs `impl Num for f64`.
    KeepImplsForBounds,
    /// The import that puts a called method's trait in scope.
    KeepTraitsInScope,
    /// A trait's `isqrt` that std's own shadows here. An older compiler calls the trait's.
    KeepPolyfills,
    /// The disabled version of a method that has code.
    KeepDisabledTwins,
    /// Where a `cfg` chooses between types, each keeps the members that are called on any.
    KeepMembersOfAlternativeTypes,
    /// A generic function that disabled code calls keeps every impl that it may call.
    KeepImplsForDisabledGenericCalls,
    /// An operator or a format string in disabled code keeps every impl that it may call.
    KeepImplsForDisabledOperators,
    /// An operator in idle code keeps an impl without which it would still compile, and call another.
    KeepImplsForIdleOperators,
    /// An idle `to_string` keeps every `Display`, and so for each provided method and blanket impl.
    KeepImplsBehindIdleCalls,
    /// A generic function that idle code calls keeps the overrides of the default methods that it calls.
    KeepOverridesForIdleGenericCalls,
    /// A library's macro call stays a call if all that it makes is kept, and the call is the shorter.
    KeepShorterMacroCalls,
    /// A macro call that could not be expanded, since it may make any impl.
    KeepUnexpandedCalls,
    /// All that a kept module holds.
    KeepWholeCrates,

    /// An error inside a trait that was shortened makes it whole.
    RepairShortenedTrait,
    /// "cannot multiply `Complex<f64>` by `Complex<f64>`", where that impl is kept but its bounds do not hold.
    RepairBound,
    /// "the trait bound `Point: Ord` is not satisfied"
    RepairMissingImpl,
    /// "cannot add `u8` to `Point`"
    RepairOperator,
    /// "expected `Point`, found `u8`", because the operator had only one impl left.
    RepairOperand,
    /// "expected `Wide`, found `u8`", because only std's `From<T> for T` was left.
    RepairConversion,
    /// "cannot find function `gcd`", or "no method named `len`"
    RepairUnresolvedName,
    /// Any error that quotes both a trait and a type.
    RepairQuotedImpl,
    /// "expected `i32`, found `u32`", because inference took the only impl that was left for a bound.
    RepairInference,
    /// "cannot index into a value of type `Grid`", or any error on a line whose calls a dropped impl could take.
    RepairCallsOnLine,
    /// A function that fails the proof gets its types' impls of std's marker traits. std has other code for an
    /// iterator that is a `FusedIterator`.
    RepairSpecialization,
    /// A function that fails the proof gets the impls whose type or methods it names.
    RepairDifference,
}

/// The rules that rest on the evidence, and on the proof to catch their mistakes.
const AGGRESSIVE_ONLY: &[Rule] = &[
    Rule::DropIdleImpls,
    Rule::DropNamesakesOfCompiledCalls,
    Rule::DropImplsForIdleThirdPartyCalls,
    Rule::DropFunctionsNamedLikeVariables,
    Rule::DropIdleStdImports,
    Rule::DropUnusedMacroRules,
    Rule::DropIdleStdOverrides,
    Rule::DropOverriddenDefaults,
    Rule::DropUnusedSupertraits,
    Rule::DropImplsForUnusedStdTypes,
    Rule::DropImplsForUnusedInstances,
];

/// A set of rules.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Policy {
    /// A bit for each rule that is off.
    off: u64,
}

impl Policy {
    pub fn of(caution: Caution) -> Self {
        let all = Self { off: 0 };
        match caution {
            Caution::Aggressive => all.without(&[Rule::KeepUnexpandedCalls, Rule::KeepWholeCrates]),
            Caution::Careful => all.without(AGGRESSIVE_ONLY).without(&[Rule::KeepWholeCrates]),
            Caution::WholeCrates => all.without(AGGRESSIVE_ONLY),
        }
    }

    pub(super) fn without(mut self, rules: &[Rule]) -> Self {
        for &rule in rules {
            self.off |= 1 << rule as u32;
        }
        self
    }

    pub(super) fn has(self, rule: Rule) -> bool {
        self.off & (1 << rule as u32) == 0
    }
}
