//! rustc's lints for moving to a newer edition.

use super::diagnostics::code;
use crate::Edition;
use cargo_metadata::diagnostic::Diagnostic;

#[derive(Clone, Copy)]
pub struct Lint {
    name: &'static str,
    /// The edition that needs the fix.
    pub edition: Edition,
    pub fix: Fix,
}

/// What to do with a lint's suggestions.
#[derive(Clone, Copy, PartialEq)]
pub enum Fix {
    AsSuggested,
    /// A panic's payload must keep its type.
    PanicMessage,
    /// `into_iter` must stay the very same call.
    IntoIter,
    /// A trait object needs `dyn`, even where none is suggested.
    Dyn,
}

/// The lints that have a fix. Closures are left to `migrate::closures`, and paths to `link`.
const LINTS: [Lint; 19] = [
    Lint { name: "keyword_idents", edition: Edition::E2018, fix: Fix::AsSuggested },
    Lint { name: "anonymous_parameters", edition: Edition::E2018, fix: Fix::AsSuggested },
    Lint { name: "ellipsis_inclusive_range_patterns", edition: Edition::E2021, fix: Fix::AsSuggested },
    Lint { name: "array_into_iter", edition: Edition::E2021, fix: Fix::IntoIter },
    Lint { name: "non_fmt_panics", edition: Edition::E2021, fix: Fix::PanicMessage },
    Lint { name: "bare_trait_objects", edition: Edition::E2021, fix: Fix::Dyn },
    Lint { name: "rust_2021_incompatible_or_patterns", edition: Edition::E2021, fix: Fix::AsSuggested },
    Lint { name: "rust_2021_prefixes_incompatible_syntax", edition: Edition::E2021, fix: Fix::AsSuggested },
    Lint { name: "rust_2021_prelude_collisions", edition: Edition::E2021, fix: Fix::AsSuggested },
    Lint { name: "keyword_idents_2024", edition: Edition::E2024, fix: Fix::AsSuggested },
    Lint { name: "edition_2024_expr_fragment_specifier", edition: Edition::E2024, fix: Fix::AsSuggested },
    Lint { name: "boxed_slice_into_iter", edition: Edition::E2024, fix: Fix::IntoIter },
    Lint { name: "impl_trait_overcaptures", edition: Edition::E2024, fix: Fix::AsSuggested },
    Lint { name: "if_let_rescope", edition: Edition::E2024, fix: Fix::AsSuggested },
    Lint { name: "deprecated_safe_2024", edition: Edition::E2024, fix: Fix::AsSuggested },
    Lint { name: "missing_unsafe_on_extern", edition: Edition::E2024, fix: Fix::AsSuggested },
    Lint { name: "rust_2024_incompatible_pat", edition: Edition::E2024, fix: Fix::AsSuggested },
    Lint { name: "rust_2024_prelude_collisions", edition: Edition::E2024, fix: Fix::AsSuggested },
    Lint { name: "unsafe_attr_outside_unsafe", edition: Edition::E2024, fix: Fix::AsSuggested },
];

/// The flags that make the reference build report what the editions up to `newest` would change.
pub fn flags(newest: Edition) -> impl Iterator<Item = String> {
    LINTS.iter().filter(move |lint| lint.edition <= newest).map(|lint| format!("--force-warn={}", lint.name))
}

/// The lint that a diagnostic comes from. Newer compilers report `keyword_idents` as `keyword_idents_2018`.
pub fn of(diagnostic: &Diagnostic) -> Option<Lint> {
    let name = code(diagnostic).trim_end_matches("_2018");
    LINTS.into_iter().find(|lint| lint.name == name)
}
