//! Just enough syntax to edit Rust by span.
//!
//! Everything works on token trees rather than on a syntax tree, because the same edits must reach into macros
//! and into code of any edition.

mod imports;
mod items;
mod tokens;
mod walk;

pub use imports::{Leaf, UseTree};
pub use items::{Item, ItemKind, attribute_at, conditional_len, inner_attributes_len, items};
pub use tokens::{Kind, LexError, Token, Tokens, lex};
pub use walk::{Place, all_tokens, walk};

/// The macros that are in scope everywhere.
pub fn is_std_macro(name: &str) -> bool {
    "assert assert_eq assert_ne cfg column compile_error concat dbg debug_assert debug_assert_eq debug_assert_ne env \
     eprint eprintln file format format_args include include_bytes include_str is_x86_feature_detected line matches \
     module_path option_env panic print println stringify thread_local todo unimplemented unreachable vec write writeln"
        .split(' ')
        .any(|known| known == name)
}

/// The keywords that can come just before a path or a `!`.
pub fn is_keyword(word: &str) -> bool {
    "as break const dyn else for if impl in let match move mut pub ref return static unsafe use where while yield"
        .split(' ')
        .any(|keyword| keyword == word)
}
