//! What std's destructors do, and which of std's functions can tell that one has run.

use super::llvm::Symbol;
use super::names::{last_segment, path, paths_in};
use super::std_symbols::{DROP_GLUE, DROP_TRAIT, is_std_path};
use std::collections::BTreeSet;

/// The types whose `Drop` impl only drops their contents and frees memory, and the helpers inside those impls.
///
/// A `Drain` also closes a gap in its collection, which nothing else can look at while it lives.
const CONTAINERS: [&str; 17] = [
    "alloc::boxed::Box",
    "alloc::collections::btree::map::BTreeMap",
    "alloc::collections::btree::map::IntoIter",
    "alloc::collections::btree::mem::replace",
    "alloc::collections::btree::node::Handle",
    "alloc::collections::linked_list::LinkedList",
    "alloc::collections::vec_deque::VecDeque",
    "alloc::collections::vec_deque::drain::Drain",
    "alloc::raw_vec::RawVec",
    "alloc::string::Drain",
    "alloc::vec::Vec",
    "alloc::vec::drain::Drain",
    "alloc::vec::into_iter::IntoIter",
    "core::array::iter::IntoIter",
    "core::array::iter::iter_inner::PolymorphicIter",
    "hashbrown::raw::RawIntoIter",
    "hashbrown::raw::RawTable",
];

/// Types that have no `Drop` impl, and own only containers and their generic arguments.
const WRAPPERS: [&str; 4] =
    ["alloc::alloc::Global", "alloc::string::String", "core::option::Option", "core::result::Result"];

/// The module of `io::Error`, which is a box around a `dyn Error` at most.
const IO_ERROR: &str = "::io::error::";

const COUNTERS: [&str; 4] = ["alloc::rc::Rc", "alloc::rc::Weak", "alloc::sync::Arc", "alloc::sync::Weak"];

/// The methods of `COUNTERS` whose result depends on a count.
const COUNT_READERS: [&str; 9] = [
    "get_mut",
    "into_inner",
    "is_unique",
    "make_mut",
    "strong_count",
    "try_unwrap",
    "unwrap_or_clone",
    "upgrade",
    "weak_count",
];

/// These have moved between modules, so only their own names are compared.
const LOCK_GUARDS: [&str; 7] = [
    "MutexGuard",
    "ReentrantLockGuard",
    "ReentrantMutexGuard",
    "RwLockReadGuard",
    "RwLockWriteGuard",
    "StdinLock",
    "StdoutLock",
];

/// Something that a value holds until it is dropped.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Resource {
    SharedBorrow,
    UniqueBorrow,
    /// One of the references that an `Rc` or an `Arc` counts.
    Count,
    /// A lock around stdin.
    Stdin,
    /// Any other lock.
    Lock,
}

impl Resource {
    pub const ALL: [Self; 5] = [Self::SharedBorrow, Self::UniqueBorrow, Self::Count, Self::Stdin, Self::Lock];
}

pub type Resources = BTreeSet<Resource>;

/// The most that a destructor does.
#[derive(Clone, PartialEq)]
pub enum Effect {
    /// It frees memory, and releases these.
    Releases(Resources),
    /// It may flush a buffer, say, or run the user's code.
    Anything,
}

impl Effect {
    pub const FREES_MEMORY: Self = Self::Releases(Resources::new());

    pub fn add(&mut self, other: Self) {
        match (&mut *self, other) {
            (Self::Releases(resources), Self::Releases(more)) => resources.extend(more),
            _ => *self = Self::Anything,
        }
    }
}

/// Judges a `Drop` impl by the type that it is for.
pub fn effect_of_impl(function: Symbol<'_>) -> Effect {
    match paths_in(function.name()).next() {
        Some(owner) if function.user_place().is_none() => effect_of_path(owner, function),
        _ => Effect::Anything,
    }
}

/// Judges a destructor whose body is inside std by the types in its name.
pub fn effect_of_type(function: Symbol<'_>) -> Effect {
    let types: Vec<&str> = paths_in(function.name()).filter(|path| !matches!(*path, DROP_GLUE | DROP_TRAIT)).collect();
    let Some(outermost) = types.first() else { return Effect::Anything };
    let mut effect = effect_of_path(outermost, function);
    // A lock's guard does not own what it guards.
    if !LOCK_GUARDS.contains(&last_segment(outermost)) {
        for inner in &types[1..] {
            effect.add(effect_of_path(inner, function));
        }
    }
    effect
}

/// The effect of dropping the type at `path`, which is part of the name of `function`, without its contents.
fn effect_of_path(path: &str, function: Symbol<'_>) -> Effect {
    let is_lock = LOCK_GUARDS.contains(&last_segment(path));
    let resource = match path {
        _ if !is_std_path(path) => return Effect::Anything,
        _ if CONTAINERS.contains(&path) || WRAPPERS.contains(&path) || path.contains(IO_ERROR) => {
            return Effect::FREES_MEMORY;
        }
        "core::cell::BorrowRef" => Resource::SharedBorrow,
        "core::cell::BorrowRefMut" => Resource::UniqueBorrow,
        _ if COUNTERS.contains(&path) => Resource::Count,
        _ if is_lock && is_about_stdin(function) => Resource::Stdin,
        _ if is_lock => Resource::Lock,
        _ => return Effect::Anything,
    };
    Effect::Releases([resource].into())
}

/// The resources whose state the function itself looks at.
pub fn noticed_by(function: Symbol<'_>) -> Vec<Resource> {
    let path = path(function.name());
    let (owner, method) = path.rsplit_once("::").unwrap_or_default();
    let mut resources = match owner {
        "core::cell::RefCell" if method.ends_with("borrow_mut") => vec![Resource::SharedBorrow, Resource::UniqueBorrow],
        "core::cell::RefCell" if method.contains("borrow") => vec![Resource::UniqueBorrow],
        _ if COUNTERS.contains(&owner) && COUNT_READERS.contains(&method) => vec![Resource::Count],
        _ if is_std_path(owner) && matches!(last_segment(owner), "Mutex" | "RwLock") => vec![Resource::Lock],
        _ => Vec::new(),
    };
    resources.extend(is_about_stdin(function).then_some(Resource::Stdin));
    resources
}

fn is_about_stdin(function: Symbol<'_>) -> bool {
    function.name().contains("::stdio::Stdin")
}

/// Whether a program with this function can notice a lock during any call: from another thread, or by its poison.
pub fn exposes_locks(function: Symbol<'_>) -> bool {
    ["spawn_unchecked", "catch_unwind"].iter().any(|name| function.mangled().contains(name))
}

/// The first trait of each trait object in the function's name: `a::B` for `drop_in_place::<Box<dyn a::B + c::D>>`.
pub fn object_traits(function: Symbol<'_>) -> Vec<&str> {
    let name = function.name();
    let mut traits: Vec<&str> = name.split("dyn ").skip(1).filter_map(|object| paths_in(object).next()).collect();
    traits.extend(name.contains(IO_ERROR).then_some("core::error::Error"));
    traits
}

/// Whether a vtable with these entries can be for that trait.
///
/// Most of std's traits have a method that shows in each of their vtables. Markers have none, a closure's is named
/// after the closure, and a trait of the user's may be of either kind.
pub fn may_be_vtable_of(object_trait: &str, entries: &[Symbol<'_>]) -> bool {
    let is_unnamed = ["core::marker::", "core::panic::", "core::ops::"].iter().any(|it| object_trait.starts_with(it));
    if is_unnamed || !is_std_path(object_trait) {
        return true;
    }
    let method = format!(" as {object_trait}");
    entries.iter().any(|entry| entry.name().contains(&method))
}

pub fn is_drop_glue(function: Symbol<'_>) -> bool {
    function.name().starts_with(DROP_GLUE)
}

pub fn is_drop_impl(function: Symbol<'_>) -> bool {
    function.name().ends_with(" as core::ops::drop::Drop>::drop")
}

/// Whether this is `Box`'s own impl, which the compiler calls to free a box whose contents were moved out.
pub fn frees_box(function: Symbol<'_>) -> bool {
    is_drop_impl(function) && function.name().starts_with("<alloc::boxed::Box<")
}

/// Whether this is the part of `Rc`'s destructor that runs for the last owner.
pub fn drops_shared_value(function: Symbol<'_>) -> bool {
    function.name().ends_with("::drop_slow")
}
