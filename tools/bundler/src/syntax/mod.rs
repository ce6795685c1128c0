//! Rust as token trees that remember their place, their spacing and their comments.
//!
//! `syn` decides where an item, a type or an expression ends. The tokens themselves are what is kept and printed, so
//! comments and literals stay as they were typed.

mod attribute;
mod edit;
pub mod grammar;
mod header;
mod imports;
mod item;
mod lex;
pub mod macros;
mod path;
mod print;
mod shape;
mod source;
#[cfg(test)]
mod tests;
mod token;

pub use attribute::{Attribute, attributes};
pub use edit::{Edits, Overlap};
pub use header::Header;
pub use imports::{Import, UseTree};
pub use item::{Container, Item, Kind, Visibility, parse_items};
pub use lex::{DEEPEST_NESTING, LexError, lex, written};
pub use path::{MacroCall, Path};
pub use print::{Printer, Style, plain_text};
pub use shape::Shape;
pub use source::{CrateId, Source, Span};
pub use token::{Delimiter, Token, TokenKind, all_tokens, comma_separated, without_fragments};

/// Whether std's prelude has a macro of this name.
pub fn is_std_macro(name: &str) -> bool {
    "assert assert_eq assert_ne cfg column compile_error concat dbg debug_assert debug_assert_eq debug_assert_ne env \
     eprint eprintln file format format_args include include_bytes include_str is_x86_feature_detected line matches \
     module_path option_env panic print println stringify thread_local todo unimplemented unreachable vec write writeln"
        .split(' ')
        .any(|known| known == name)
}
