//! Which items give a name its meaning, and where.

use super::{CrateId, ItemId};
use rustc_hash::FxHashMap;

/// How an item is known by a name in a module or an enum.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Binding {
    /// It defines or imports the name.
    Name,
    /// It imports the name as another, as `use Trait as _` does. That still puts a trait's methods in scope.
    Renamed,
}

/// For each name, the items that have it in each scope.
type ByName<Scope> = FxHashMap<String, FxHashMap<Scope, Vec<ItemId>>>;

#[derive(Default)]
pub struct Bindings {
    names: ByName<ItemId>,
    renamed: ByName<ItemId>,
    globs: FxHashMap<ItemId, Vec<ItemId>>,
    macro_rules: ByName<CrateId>,
    macro_uses: FxHashMap<CrateId, Vec<ItemId>>,
}

impl Bindings {
    /// The items that give `name` a meaning in the module itself.
    pub fn named(&self, module: ItemId, name: &str) -> &[ItemId] {
        self.get(module, name, Binding::Name)
    }

    pub fn get(&self, module: ItemId, name: &str, binding: Binding) -> &[ItemId] {
        listed(self.table(binding).get(name).and_then(|modules| modules.get(&module)))
    }

    pub fn is_bound_anywhere(&self, name: &str, binding: Binding) -> bool {
        self.table(binding).contains_key(name)
    }

    pub fn globs(&self, module: ItemId) -> &[ItemId] {
        listed(self.globs.get(&module))
    }

    /// Every `macro_rules!` of that name in the crate, wherever it is in scope.
    pub fn macro_rules(&self, krate: CrateId, name: &str) -> &[ItemId] {
        listed(self.macro_rules.get(name).and_then(|crates| crates.get(&krate)))
    }

    /// Each `#[macro_use] extern crate` at the crate's root.
    pub fn macro_uses(&self, krate: CrateId) -> &[ItemId] {
        listed(self.macro_uses.get(&krate))
    }

    pub fn add(&mut self, module: ItemId, name: &str, item: ItemId) {
        self.names.entry(name.into()).or_default().entry(module).or_default().push(item);
    }

    pub fn add_renamed(&mut self, module: ItemId, original: &str, import: ItemId) {
        self.renamed.entry(original.into()).or_default().entry(module).or_default().push(import);
    }

    pub fn add_glob(&mut self, module: ItemId, glob: ItemId) {
        self.globs.entry(module).or_default().push(glob);
    }

    pub fn add_macro_rules(&mut self, krate: CrateId, name: &str, definition: ItemId) {
        self.macro_rules.entry(name.into()).or_default().entry(krate).or_default().push(definition);
    }

    pub fn add_macro_use(&mut self, krate: CrateId, extern_crate: ItemId) {
        self.macro_uses.entry(krate).or_default().push(extern_crate);
    }

    fn table(&self, binding: Binding) -> &ByName<ItemId> {
        match binding {
            Binding::Name => &self.names,
            Binding::Renamed => &self.renamed,
        }
    }
}

fn listed(items: Option<&Vec<ItemId>>) -> &[ItemId] {
    items.map_or(&[], Vec::as_slice)
}
