//! The ids of crates and items. Each indexes its own list in [`Program`], and no other.

use super::{Crate, CrateId, Item, Program};
use std::ops::{Index, IndexMut};

/// An item's place in [`Program::items`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ItemId(usize);

impl ItemId {
    /// The root of a crate that is not loaded yet.
    pub const UNLOADED: Self = Self(usize::MAX);

    pub fn index(self) -> usize {
        self.0
    }
}

impl Program {
    pub fn item_ids(&self) -> impl DoubleEndedIterator<Item = ItemId> + use<> {
        (0..self.items.len()).map(ItemId)
    }

    pub fn crate_ids(&self) -> impl DoubleEndedIterator<Item = CrateId> + ExactSizeIterator + use<> {
        (0..self.crates.len()).map(CrateId::new)
    }

    pub fn all_items(&self) -> impl DoubleEndedIterator<Item = (ItemId, &Item)> {
        self.item_ids().map(|id| (id, &self.items[id]))
    }

    pub fn all_crates(&self) -> impl DoubleEndedIterator<Item = (CrateId, &Crate)> {
        self.crate_ids().map(|id| (id, &self.crates[id]))
    }

    /// The items of a loaded crate, its root first.
    pub fn items_of(&self, krate: CrateId) -> impl Iterator<Item = (ItemId, &Item)> {
        let ids = (self.crates[krate].root.0..self.items.len()).map(ItemId);
        ids.map(|id| (id, &self.items[id])).take_while(move |(_, item)| item.krate == krate)
    }

    /// The id that the next item will get.
    pub fn next_item_id(&self) -> ItemId {
        ItemId(self.items.len())
    }
}

impl Index<ItemId> for Vec<Item> {
    type Output = Item;

    fn index(&self, id: ItemId) -> &Item {
        &self[id.0]
    }
}

impl IndexMut<ItemId> for Vec<Item> {
    fn index_mut(&mut self, id: ItemId) -> &mut Item {
        &mut self[id.0]
    }
}

impl Index<CrateId> for Vec<Crate> {
    type Output = Crate;

    fn index(&self, id: CrateId) -> &Crate {
        &self[id.index()]
    }
}

impl IndexMut<CrateId> for Vec<Crate> {
    fn index_mut(&mut self, id: CrateId) -> &mut Crate {
        &mut self[id.index()]
    }
}
