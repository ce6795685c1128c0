//! What the proof knows about std's functions, by their names.
//!
//! Older compilers ship std with legacy names (`core::fmt::Arguments::new_v1`), while the code that they generate here
//! has v0 names (`<core::fmt::Arguments>::new_v1::<1, 1>`). [`path`] gives both the same form.

use super::ir::Symbol;

/// What a function has to do with messages.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// It starts a panic with the text or the `fmt::Arguments` that it is given.
    Panic,
    /// It starts a panic with the `Display` text of its first argument.
    PanicWithDisplay,
    /// It reports the failure of `unwrap`, `expect` or `assert_eq!`, and panics.
    Failure,
    /// It is `expect`, whose last arguments are a message, its length and a location.
    Expect,
    /// It writes its arguments to stderr.
    Stderr,
    /// It pairs a value with its formatting function.
    FormatArgument,
    /// It puts together `fmt::Arguments`, or the options of a placeholder.
    FormatTemplate,
    /// It returns a type's name or a part of a source position, and has no effect.
    Query,
    Other,
}

pub fn role(symbol: Symbol<'_>) -> Role {
    let name = symbol.name();
    if symbol.mangled().contains("panic_cold_") && symbol.user_place().is_none() {
        // Some versions of `panic!` define these helpers inside the function that panics.
        return if name.contains("::panic_cold_display") { Role::PanicWithDisplay } else { Role::Panic };
    }
    if !["core::", "std::"].iter().any(|prefix| name.trim_start_matches(['<', '&']).starts_with(prefix)) {
        return Role::Other;
    }
    let path = path(name);
    let (owner, function) = path.rsplit_once("::").unwrap_or_default();
    // A legacy name has no generic arguments, but the only instance that std shares is the one for `&str`.
    let has_text_payload = is_instance_for_text(name) || name == "std::panicking::begin_panic";
    match (owner, function) {
        ("core::panicking", "panic" | "panic_fmt" | "panic_str" | "panic_str_2015" | "panic_explicit") => Role::Panic,
        ("std::panicking", "begin_panic") | ("std::panic", "panic_any") if has_text_payload => Role::Panic,
        ("core::panicking", "panic_display" | "unreachable_display") => Role::PanicWithDisplay,
        ("core::panicking", "assert_failed") | ("core::result", "unwrap_failed") => Role::Failure,
        ("core::option", "expect_failed") => Role::Failure,
        ("core::option::Option" | "core::result::Result", "expect" | "expect_err") => Role::Expect,
        ("std::io::stdio", "_eprint" | "attempt_print_to_stderr") => Role::Stderr,
        ("std::io::stdio::Stderr" | "std::io::stdio::StderrLock", "write_fmt") => Role::Stderr,
        ("core::fmt::rt::Argument", _) if function.starts_with("new_") => Role::FormatArgument,
        ("core::fmt::rt::Argument", "none") => Role::FormatTemplate,
        ("core::fmt::rt::Placeholder" | "core::fmt::rt::UnsafeArg", "new") => Role::FormatTemplate,
        ("core::fmt::Arguments", _) if function.starts_with("new") || function.starts_with("from_str") => {
            Role::FormatTemplate
        }
        ("core::any", "type_name" | "type_name_of_val") => Role::Query,
        ("core::panic::location::Location", "caller" | "file" | "line" | "column") => Role::Query,
        _ => Role::Other,
    }
}

/// Whether the function starts a panic whose payload is the `&'static str` that it is given.
pub fn panics_with_static_text(symbol: Symbol<'_>) -> bool {
    mentions_any(symbol, &["panicking"])
        && matches!(symbol.name(), "core::panicking::panic" | "std::panicking::begin_panic::<&str>")
}

/// Whether the function's body holds the name of a type. std inlines `type_name` into two `Debug` impls.
pub fn holds_type_name(symbol: Symbol<'_>) -> bool {
    if !mentions_any(symbol, &["type_name", "3fmt"]) || !symbol.is_function() {
        return false;
    }
    if !mentions_any(symbol, &["type_name", "PhantomData", "MaybeUninit"]) {
        return false;
    }
    matches!(
        path(symbol.name()).as_str(),
        "core::any::type_name"
            | "core::any::type_name_of_val"
            | "core::marker::PhantomData::fmt"
            | "core::mem::maybe_uninit::MaybeUninit::fmt"
    )
}

/// Whether the function gives the program a source position.
pub fn gives_position(symbol: Symbol<'_>) -> bool {
    let is_caller = mentions_any(symbol, &["6caller"]) && role(symbol) == Role::Query;
    is_caller || matches!(panic_info_method(symbol).as_deref(), Some("location" | "fmt"))
}

/// Whether the function lets the program read a panic's message: in a hook, or from a caught payload.
pub fn reads_panics(symbol: Symbol<'_>) -> bool {
    if mentions_any(symbol, &["downcast", "2is"]) {
        let name = symbol.name();
        return name.contains("dyn core::any::Any") && is_instance_for_text(name);
    }
    matches!(panic_info_method(symbol).as_deref(), Some("payload" | "payload_as_str" | "fmt"))
}

fn is_instance_for_text(name: &str) -> bool {
    name.ends_with("::<&str>") || name.ends_with("::<alloc::string::String>")
}

fn panic_info_method(symbol: Symbol<'_>) -> Option<String> {
    if !mentions_any(symbol, &["Panic"]) {
        return None;
    }
    let path = path(symbol.name());
    let (owner, method) = path.rsplit_once("::")?;
    matches!(owner, "std::panic::PanicHookInfo" | "core::panic::panic_info::PanicInfo").then(|| method.to_owned())
}

/// A quick test, so that most symbols need not be demangled.
fn mentions_any(symbol: Symbol<'_>, words: &[&str]) -> bool {
    let mangled = symbol.mangled();
    words.iter().any(|word| mangled.contains(word))
}

/// The name without generic arguments or a trait: `<a::B<u8> as c::D>::f::<u8>` becomes `a::B::f`.
pub fn path(name: &str) -> String {
    let name = name.replace("->", "");
    let outer_depth = usize::from(name.starts_with('<'));
    let mut path = String::new();
    let mut depth = 0_usize;
    let mut visible_depth = outer_depth;
    for (position, character) in name.char_indices() {
        match character {
            '<' => depth += 1,
            '>' => {
                depth = depth.saturating_sub(1);
                visible_depth = visible_depth.min(depth);
            }
            ' ' if depth == outer_depth && name[position..].starts_with(" as ") => visible_depth = 0,
            _ if depth <= visible_depth => path.push(character),
            _ => {}
        }
    }
    path.replace("::::", "::").trim_end_matches(':').to_owned()
}

/// The name without its crates and modules, which bundling changes: `a::f::<b::C>` becomes `f::<C>`.
pub fn short_name(name: &str) -> String {
    let mut short = String::new();
    let mut pieces = name.split("::").peekable();
    while let Some(piece) = pieces.next() {
        let is_qualifier = pieces.peek().is_some_and(|next| !next.starts_with(['{', '<']));
        short.push_str(if is_qualifier { piece.trim_end_matches(is_identifier_part) } else { piece });
    }
    short
}

/// The paths of the types, traits and functions in a name.
pub fn paths_in(name: &str) -> impl Iterator<Item = &str> {
    let words = name.split(|character| !is_identifier_part(character) && character != ':');
    words
        .filter(|word| !word.starts_with(':'))
        .map(|word| word.trim_end_matches(':'))
        .filter(|word| word.contains("::"))
}

pub fn is_identifier_part(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}
