//! The bundle as modules and units: the pieces that pruning keeps or drops whole.

use super::Libraries;
use crate::cfg;
use crate::syntax::{Item, ItemKind, Leaf, Token, Tokens, UseTree, items};
use crate::text::Text;
use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

pub type UnitId = usize;
pub type ModuleId = usize;
pub const ROOT: ModuleId = 0;

/// An item, a member of an impl or a trait, or one leaf of a `use`.
pub struct Unit<'t, 'a> {
    pub item: Item<'t, 'a>,
    pub leaf: Option<Leaf<'t, 'a>>,
    /// The module that it is in.
    pub module: ModuleId,
    /// The module that it is.
    pub inner: Option<ModuleId>,
    /// The impl or trait that it is a member of.
    pub owner: Option<UnitId>,
    pub members: Vec<UnitId>,
    /// Whether the solution's author wrote it, so that it stays whatever happens.
    pub is_fixed: bool,
    /// Whether a `cfg` hides it from this machine's compiler.
    pub is_hidden: bool,
}

#[derive(Default)]
pub struct Module<'a> {
    pub parent: Option<ModuleId>,
    pub unit: Option<UnitId>,
    /// The module of the crate that it came from.
    pub krate: ModuleId,
    /// For a crate's module, the crates whose methods its code can call.
    pub sees: Vec<ModuleId>,
    pub bindings: HashMap<&'a str, Vec<UnitId>>,
    pub globs: Vec<UnitId>,
    /// The macros that a bare name can mean here and in the modules inside.
    pub macros: HashMap<&'a str, Vec<UnitId>>,
}

pub struct Index<'t, 'a> {
    pub units: Vec<Unit<'t, 'a>>,
    pub modules: Vec<Module<'a>>,
    /// This machine's `cfg` options.
    host: &'a BTreeSet<String>,
}

impl<'t, 'a> Index<'t, 'a> {
    pub fn new(text: &Text, tokens: &'t [Token<'a>], libraries: &Libraries, host: &'a BTreeSet<String>) -> Self {
        let mut index = Self { units: Vec::new(), modules: vec![Module::default()], host };
        for item in items(tokens) {
            let is_library =
                item.kind == ItemKind::Module && item.ident().is_some_and(|name| libraries.contains_key(name));
            index.add(text, item, ROOT, is_library);
        }
        let name_of = |id: ModuleId| index.modules[id].unit.and_then(|unit| index.units[unit].item.ident());
        let crates: Vec<_> =
            (0..index.modules.len()).filter(|&id| index.modules[id].krate == id).map(|id| (id, name_of(id))).collect();
        for &(id, name) in &crates {
            let is_seen =
                |other: Option<&str>| name.is_none_or(|name| other.is_some_and(|it| libraries[name].contains(it)));
            index.modules[id].sees = crates.iter().filter(|other| is_seen(other.1)).map(|other| other.0).collect();
        }
        index
    }

    /// Whether `attribute` is a `cfg` that this machine does not satisfy.
    pub fn hides(&self, attribute: &[Token]) -> bool {
        let holds = |predicate| cfg::evaluate(predicate, &|option| Some(self.host.contains(option))) == Some(true);
        attribute.at(0) == "cfg" && !attribute.inside(1).comma_separated().into_iter().all(holds)
    }

    fn add(&mut self, text: &Text, item: Item<'t, 'a>, module: ModuleId, starts_crate: bool) {
        let in_solution = self.modules[module].krate == ROOT && !starts_crate;
        let is_fixed = in_solution && text.origin(item.core[0].start).is_some();
        if item.kind == ItemKind::Use {
            for leaf in UseTree::of(&item).leaves() {
                let (id, name) = (self.push(item, module, None, is_fixed), leaf.name);
                self.units[id].leaf = Some(leaf);
                if name == "*" { self.modules[module].globs.push(id) } else { self.bind(module, name, id) }
            }
            return;
        }
        let id = self.push(item, module, None, is_fixed);
        let body = item.body().map_or(&[][..], |body| &body.inner);
        match (item.kind, item.ident()) {
            (ItemKind::MacroRules, Some(name)) if item.attribute("macro_export").is_some() => self.bind(ROOT, name, id),
            (ItemKind::MacroRules, Some(name)) => self.bind_macro(module, name, id),
            (ItemKind::Foreign, _) => {
                items(body).iter().filter_map(Item::ident).for_each(|name| self.bind(module, name, id))
            }
            (_, Some(name)) if name != "_" => self.bind(module, name, id),
            _ => {}
        }
        match item.kind {
            ItemKind::Module => {
                let inner = self.modules.len();
                let krate = if starts_crate { inner } else { self.modules[module].krate };
                self.modules.push(Module { parent: Some(module), unit: Some(id), krate, ..Module::default() });
                self.units[id].inner = Some(inner);
                self.units[id].is_hidden |= item.inner_attributes().any(|attribute| self.hides(attribute));
                items(body).into_iter().for_each(|item| self.add(text, item, inner, false));
            }
            ItemKind::Impl | ItemKind::Trait => {
                let members = items(body).into_iter().map(|member| self.push(member, module, Some(id), is_fixed));
                self.units[id].members = members.collect();
            }
            _ => {}
        }
    }

    fn push(&mut self, item: Item<'t, 'a>, module: ModuleId, owner: Option<UnitId>, is_fixed: bool) -> UnitId {
        let is_hidden = owner.or(self.modules[module].unit).is_some_and(|above| self.units[above].is_hidden)
            || item.attributes().any(|(_, attribute)| self.hides(attribute));
        self.units.push(Unit {
            item,
            leaf: None,
            module,
            inner: None,
            owner,
            members: Vec::new(),
            is_fixed,
            is_hidden,
        });
        self.units.len() - 1
    }

    pub fn bind(&mut self, module: ModuleId, name: &'a str, unit: UnitId) {
        self.modules[module].bindings.entry(name).or_default().push(unit);
    }

    pub fn bind_macro(&mut self, module: ModuleId, name: &'a str, unit: UnitId) {
        let lets_macros_out = |&module: &ModuleId| {
            let item = self.modules[module].unit.map(|unit| self.units[unit].item);
            item.is_some_and(|item| item.has_macro_use())
        };
        let scope = self.ancestors(module).find(|module| !lets_macros_out(module)).unwrap_or(ROOT);
        self.modules[scope].macros.entry(name).or_default().push(unit);
    }

    /// A module and those around it, from the inside out.
    pub fn ancestors(&self, module: ModuleId) -> impl Iterator<Item = ModuleId> {
        std::iter::successors(Some(module), |&module| self.modules[module].parent)
    }
}

impl<'t, 'a> Unit<'t, 'a> {
    pub fn kind(&self) -> ItemKind {
        self.item.kind
    }

    pub fn span(&self) -> Range<usize> {
        self.leaf.as_ref().map_or_else(|| self.item.span(), |leaf| leaf.tokens.span())
    }

    /// Its tokens, without those of the units inside it.
    pub fn own_tokens(&self) -> &'t [Token<'a>] {
        let has_units = matches!(self.kind(), ItemKind::Module | ItemKind::Impl | ItemKind::Trait);
        &self.item.tokens[..self.item.tokens.len() - usize::from(has_units)]
    }
}
