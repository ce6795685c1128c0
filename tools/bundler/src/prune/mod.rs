//! The fourth stage: choosing the items that the file needs.
//!
//! It starts from the solution and from the functions that got code in the reference build, and follows names from
//! there. That may drop too much, since an impl can matter without getting code. So the compiler's errors bring back
//! what they ask for, and if the proof still fails, the next [`Caution`] keeps more.
//!
//! [`Facts`](facts::Facts) never change, [`Kept`](kept::Kept) only grows, and the [`Policy`] says which rules apply.
//! The loop is in `pruner.rs`.

mod blankets;
mod calls;
mod evidence;
mod facts;
mod impls;
mod index;
mod kept;
mod live;
mod mentions;
mod names;
mod operators;
mod policy;
mod pruner;
mod repair;
mod requirements;
mod scopes;
#[cfg(test)]
mod tests;
mod traits;

pub use evidence::Evidence;
pub use policy::{Caution, Policy};
pub use pruner::Pruner;
pub use repair::{CompileError, Difference};

use crate::program::{CrateId, ItemId, Step};
use crate::syntax::Token;
use std::collections::{BTreeMap, BTreeSet};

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

    fn keeps_any(&self, items: &[ItemId]) -> bool {
        items.iter().any(|&item| self.keeps(item))
    }

    fn is_shortened(&self, item: ItemId) -> bool {
        self.shortened.contains_key(&item)
    }
}
