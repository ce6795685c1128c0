//! What `cfg` predicates come to in one crate.

use super::Presence;
use crate::syntax::{Token, attributes, comma_separated, plain_text, without_fragments};
use std::collections::BTreeSet;
use std::rc::Rc;

const NEVER_SET: [&str; 7] = ["test", "doc", "doctest", "docsrs", "miri", "clippy", "rustfmt"];

/// Options are spelled as rustc prints them: `unix`, or `feature="std"`.
#[derive(Clone, Default)]
pub struct Conditions {
    /// The features, and the options that the build script sets.
    pub by_cargo: BTreeSet<String>,
    /// The options that the compiler sets on this machine, under the judge's flags.
    pub by_compiler: Rc<[String]>,
    /// Whether to decide the options that no judge sets. Some crates are mostly code for other systems.
    pub is_for_judges_only: bool,
}

impl Conditions {
    /// The predicate's value, unless that is for the judge's compiler to decide.
    pub fn fixed_value(&self, predicate: &[Token]) -> Option<bool> {
        evaluate(predicate, &|option| self.fixed_option(option))
    }

    /// The text of an undecided predicate without its decided parts.
    pub fn simplified(&self, predicate: &[Token]) -> String {
        let predicate = without_fragments(predicate);
        let [operator, operands] = &predicate[..] else { return plain_text(&predicate) };
        let open = comma_separated(operands.inner()).filter(|operand| self.fixed_value(operand).is_none());
        match &open.map(|operand| self.simplified(operand)).collect::<Vec<_>>()[..] {
            [only] if !operator.is("not") => only.clone(),
            several => format!("{}({})", operator.text(), several.join(", ")),
        }
    }

    /// What the `cfg` attributes at the start of `tokens` make of their item.
    pub fn presence(&self, tokens: &[Token]) -> Presence {
        let here = |option: &str| self.fixed_option(option).or(Some(self.by_compiler.iter().any(|set| set == option)));
        let conditions = attributes(tokens).filter(|attribute| attribute.name() == "cfg");
        let presences = conditions.map(|attribute| {
            let predicate = comma_separated(attribute.arguments()).next().unwrap_or_default();
            if evaluate(predicate, &here) == Some(false) { Presence::Disabled } else { Presence::Enabled }
        });
        presences.max().unwrap_or(Presence::Always)
    }

    fn fixed_option(&self, option: &str) -> Option<bool> {
        if self.by_cargo.contains(option) {
            Some(true)
        } else {
            let is_exotic = self.is_for_judges_only
                && !self.by_compiler.iter().any(|set| set == option)
                && !a_judge_may_set(option);
            (option.starts_with("feature=") || NEVER_SET.contains(&option) || is_exotic).then_some(false)
        }
    }
}

/// Judges and their users run Linux, Windows or macOS, on x86 or on 64-bit Arm.
fn a_judge_may_set(option: &str) -> bool {
    let (name, value) = option.split_once('=').unwrap_or((option, ""));
    let is_one_of = |values: &[&str]| values.contains(&value.trim_matches('"'));
    match name {
        "unix" | "windows" | "debug_assertions" | "panic" | "target_feature" | "target_has_atomic" => true,
        "target_os" => is_one_of(&["linux", "windows", "macos"]),
        "target_family" => is_one_of(&["unix", "windows"]),
        "target_arch" => is_one_of(&["x86", "x86_64", "aarch64"]),
        "target_env" => is_one_of(&["", "gnu", "musl", "msvc"]),
        "target_vendor" => is_one_of(&["unknown", "pc", "apple"]),
        "target_pointer_width" => is_one_of(&["32", "64"]),
        _ => false,
    }
}

/// Evaluates a predicate, as far as `decide` knows its options.
fn evaluate(predicate: &[Token], decide: &impl Fn(&str) -> Option<bool>) -> Option<bool> {
    match &without_fragments(predicate)[..] {
        [name] => name.text().parse().ok().or_else(|| decide(name.ident()?)),
        [name, equals, value] if equals.is("=") => decide(&format!("{}={:?}", name.ident()?, value.string()?)),
        [operator, operands] => {
            let values: Vec<_> = comma_separated(operands.inner()).map(|operand| evaluate(operand, decide)).collect();
            let decided_by = |decisive: bool| match values.contains(&Some(decisive)) {
                true => Some(decisive),
                false => (!values.contains(&None)).then_some(!decisive),
            };
            match operator.text() {
                "all" => decided_by(false),
                "any" => decided_by(true),
                "not" => decided_by(true).map(|value| !value),
                _ => None,
            }
        }
        _ => None,
    }
}
