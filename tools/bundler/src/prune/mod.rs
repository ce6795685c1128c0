//! The fourth stage: choosing the items that the file needs.
//!
//! It starts from the solution and from the functions that got code in the reference build, and follows names from
//! there. That may drop too much, since an impl can matter without getting code. So the compiler's errors bring back
//! what they ask for, and if the proof still fails, the next [`Caution`] keeps more.

mod calls;
mod evidence;
mod impls;
mod index;
mod live;
mod mentions;
mod reach;
mod repair;
#[cfg(test)]
mod tests;
mod traits;
mod uses;

pub use evidence::Evidence;
pub use reach::Pruner;
pub use repair::Complaint;

use crate::program::{CrateId, ItemId, Step};
use crate::syntax::Token;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Caution {
    /// Only what gets code, and what that names.
    Aggressive,
    /// Also every impl of a kept type, every method of a name that is used, and every rule of a macro.
    Careful,
    /// Every item of each crate that is reached, with its macro calls as they were written.
    WholeCrates,
}

/// What goes into the file.
#[derive(Clone, Default)]
pub struct Selection {
    kept: Vec<bool>,
    /// The macro calls that are printed as calls. Any other that is kept is replaced by the items that it makes.
    pub calls: BTreeSet<ItemId>,
    /// How each kept macro is used.
    pub macros: BTreeMap<ItemId, MacroUse>,
    /// The tokens of the items that are printed without a part.
    pub shortened: BTreeMap<ItemId, Vec<Token>>,
    /// The names that modules use without importing them.
    pub steps: BTreeSet<Step>,
}

#[derive(Clone, Default)]
pub struct MacroUse {
    /// The indices of the rules that are used. With none, all stay.
    pub rules: BTreeSet<usize>,
    pub callers: BTreeSet<CrateId>,
}

impl Selection {
    pub fn keeps(&self, item: ItemId) -> bool {
        self.kept[item.index()]
    }
}
