//! The names of std's functions and types, and what the proof knows about each.
//!
//! A path that a compiler spells in another way is translated to the one here, if `probe` has learnt it.

use super::llvm::Symbol;
use super::names::{last_segment, path};

/// The function that the compiler generates to drop a value.
pub const DROP_GLUE: &str = "core::ptr::drop_in_place";
pub const DROP_TRAIT: &str = "core::ops::drop::Drop";

/// Statements, each with the paths of this file that its code reaches. `probe` compiles them to see which have moved.
///
/// A path is recognised by its last segment, so a statement must not reach two items of that name.
pub const LANDMARKS: [(&str, &[&str]); 17] = [
    ("let _value = Box::new(Own);", &["alloc::boxed::Box", DROP_TRAIT]),
    ("let _value = Vec::<Own>::new();", &["alloc::vec::Vec", "alloc::raw_vec::RawVec", "alloc::alloc::Global"]),
    ("let _value = Vec::<Own>::new().into_iter();", &["alloc::vec::into_iter::IntoIter"]),
    (
        "let _value = [Own].into_iter();",
        &["core::array::iter::IntoIter", "core::array::iter::iter_inner::PolymorphicIter"],
    ),
    ("let _value = Some(String::new());", &["alloc::string::String", "core::option::Option"]),
    ("let _value = std::collections::VecDeque::<Own>::new();", &["alloc::collections::vec_deque::VecDeque"]),
    ("let _value = std::collections::LinkedList::<Own>::new();", &["alloc::collections::linked_list::LinkedList"]),
    (
        "let _value = std::collections::BTreeMap::<u8, Own>::new();",
        &["alloc::collections::btree::map::BTreeMap", "alloc::collections::btree::map::IntoIter"],
    ),
    (
        "let _value = std::collections::HashMap::<u8, Own>::new().into_iter();",
        &["hashbrown::raw::RawTable", "hashbrown::raw::RawIntoIter"],
    ),
    ("let _value = (std::rc::Rc::new(Own), std::rc::Weak::<Own>::new());", &["alloc::rc::Rc", "alloc::rc::Weak"]),
    (
        "let cell = std::cell::RefCell::new(Own); cell.borrow(); cell.borrow_mut();",
        &["core::cell::BorrowRef", "core::cell::BorrowRefMut"],
    ),
    (
        r#"panic!("{} {}", line!(), std::process::id());"#,
        &["core::panicking::panic_fmt", "core::fmt::Arguments", "core::fmt::rt::Argument"],
    ),
    ("eprintln!();", &["std::io::stdio::_eprint"]),
    ("std::any::type_name::<Own>();", &["core::any::type_name"]),
    ("std::panic::Location::caller();", &["core::panic::location::Location"]),
    ("std::panic::set_hook(Box::new(|info| { info.payload(); }));", &["std::panic::PanicHookInfo"]),
    ("(&Own as &dyn std::any::Any).is::<Own>();", &["core::any::Any"]),
];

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
    let has_text_payload = is_instance_for_text(name) || begins_text_panic(symbol);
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
    mentions_any(symbol, &["panicking"]) && symbol.name() == "core::panicking::panic" || begins_text_panic(symbol)
}

/// Whether this is `begin_panic::<&str>`. A legacy name has no generic arguments, but std shares no other instance.
fn begins_text_panic(symbol: Symbol<'_>) -> bool {
    mentions_any(symbol, &["begin_panic"])
        && matches!(symbol.name(), "std::panicking::begin_panic::<&str>" | "std::panicking::begin_panic")
}

/// A function that the proof looks for by itself.
#[derive(Clone, Copy)]
pub enum Function {
    PanicAny,
    BeginPanic,
    PanicFmt,
    /// It makes `fmt::Arguments` of one literal.
    ArgumentsFromStr,
    /// It makes them of an array of literals, in older compilers.
    ArgumentsFromPieces,
}

impl Function {
    pub fn is(self, symbol: Symbol<'_>) -> bool {
        let expected = match self {
            Self::PanicAny => "std::panic::panic_any",
            Self::BeginPanic => "std::panicking::begin_panic",
            Self::PanicFmt => "core::panicking::panic_fmt",
            Self::ArgumentsFromStr => "core::fmt::Arguments::from_str",
            Self::ArgumentsFromPieces => "core::fmt::Arguments::new_const",
        };
        mentions_any(symbol, &[last_segment(expected)]) && path(symbol.name()) == expected
    }
}

/// Whether the name suggests a way to panic.
pub fn may_panic(symbol: Symbol<'_>) -> bool {
    mentions_any(symbol, &["panic"])
}

/// Whether this is the method of `Display`, `Debug` or another formatting trait.
pub fn is_formatting_method(symbol: Symbol<'_>) -> bool {
    symbol.name().ends_with(">::fmt")
}

/// Whether one of the helpers for messages is the instance for a string or a line number.
pub fn shows_text_or_line(helper: Symbol<'_>) -> bool {
    helper.name().ends_with("::<&str>") || helper.name().ends_with("::<u32>")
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

/// Whether the function orders, hashes or shows a `TypeId`. Only their equality is the same in every build.
pub fn shows_type_id(symbol: Symbol<'_>) -> bool {
    mentions_any(symbol, &["TypeId"])
        && matches!(
            path(symbol.name()).strip_prefix("core::any::TypeId::"),
            Some("cmp" | "partial_cmp" | "hash" | "fmt")
        )
}

/// Whether this name of std's turns a reference into something that the borrow checker does not follow.
pub fn makes_raw_pointer(name: &str) -> bool {
    matches!(name, "as_ptr" | "as_mut_ptr" | "as_ptr_range" | "as_mut_ptr_range" | "from_ref" | "from_mut")
        || matches!(name, "addr_of" | "addr_of_mut" | "transmute" | "transmute_copy" | "NonNull")
}

/// Whether the function takes the value behind a pointer and keeps no address: `ptr::read`, a vector's load, or a
/// method that consumes an `Option` or a `Result`.
pub fn reads_through_pointer(function: Symbol<'_>) -> bool {
    let path = path(function.name());
    let name = last_segment(&path);
    if path.starts_with("core::option::Option::") || path.starts_with("core::result::Result::") {
        return !["as_", "iter", "get_or", "insert"].iter().any(|borrower| name.starts_with(borrower));
    }
    function.user_place().is_none() && (name.starts_with("read") || name.contains("_load") || name.starts_with("vld"))
}

/// Whether this is a method of a `ManuallyDrop` around a vector or a box, whose buffer outlives it.
pub fn gives_leaked_buffer(function: Symbol<'_>) -> bool {
    function.name().contains("::ManuallyDrop<alloc::")
}

/// Whether the path is in std, or in a crate that std is built from.
pub fn is_std_path(path: &str) -> bool {
    ["core::", "alloc::", "std::", "hashbrown::"].iter().any(|name| path.starts_with(name))
}

/// Whether this is one of the functions that `#[global_allocator]` defines.
pub fn is_allocator(symbol: Symbol<'_>) -> bool {
    mentions_any(symbol, &["7___rustc"]) && symbol.name().starts_with("__rustc::")
}

/// Whether the compiler adds this symbol to whichever modules need it.
pub fn is_compiler_helper(symbol: Symbol<'_>) -> bool {
    let name = symbol.mangled();
    // On Windows, each public static of a library gets a pointer for DLLs to import, and catching a panic needs its type.
    let prefixes = ["__rustc_debug_gdb", "_rust_extern_with_linkage", r"\01__imp_", "__rust_panic_type_info"];
    name == "__rust_try" || prefixes.iter().any(|prefix| name.starts_with(prefix))
}

/// Whether a word of a legacy name stands for a generic argument, or is a keyword.
pub fn is_legacy_placeholder(word: &str) -> bool {
    word.len() <= 1 || matches!(word, "Idx" | "impl" | "for")
}
