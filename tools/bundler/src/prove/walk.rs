//! Walks two programs in step, breadth first, and records what it finds.

use super::flow::PanicMessages;
use super::matching::{self, Pair};
use super::normal::{Form, Simplifier};
use super::{Place, roots, text};
use crate::compiler::llvm::{Program, Symbol};
use crate::compiler::{names, std_symbols};
use rustc_hash::{FxHashMap, FxHashSet};
use std::hash::Hash;

/// The findings of a walk. Every lone symbol in it belongs to the reference.
pub struct Walk<'a> {
    reference: &'a Program,
    bundle: &'a Program,
    pub panics: PanicMessages,
    /// Every pair that was reached, in order.
    pub pairs: Vec<Pair<'a>>,
    /// The pairs that mention each pair.
    parents: FxHashMap<Pair<'a>, Vec<Pair<'a>>>,
    pub differences: Vec<Pair<'a>>,
    pub unpaired_roots: Vec<Symbol<'a>>,
    pub unreadable: Option<String>,
    pub functions: usize,
    pub constants: usize,
    pub harmless: usize,
    /// The functions that hold a type's name which is not the same in the bundle.
    pub changed_type_names: Vec<Symbol<'a>>,
    /// The functions through which the user's code gets a source position.
    pub position_sources: Vec<Symbol<'a>>,
    /// The functions that order, hash or show a `TypeId`.
    pub type_id_readers: Vec<Symbol<'a>>,
    pub panic_readers: Vec<Symbol<'a>>,
    statics: Bijection<Symbol<'a>>,
    type_ids: Bijection<&'a str>,
}

impl<'a> Walk<'a> {
    pub fn run(reference: &'a Program, bundle: &'a Program, panics: PanicMessages) -> Self {
        let roots = roots::pair(reference, bundle);
        let mut walk = Self {
            reference,
            bundle,
            panics,
            parents: roots.pairs.iter().map(|&root| (root, Vec::new())).collect(),
            pairs: roots.pairs,
            differences: Vec::new(),
            unpaired_roots: roots.unpaired,
            unreadable: None,
            functions: 0,
            constants: 0,
            harmless: 0,
            changed_type_names: Vec::new(),
            position_sources: Vec::new(),
            type_id_readers: Vec::new(),
            panic_readers: Vec::new(),
            statics: Bijection::new(),
            type_ids: Bijection::new(),
        };
        let mut simplifier = walk.simplifier();
        let mut next = 0;
        while let Some(&pair) = walk.pairs.get(next) {
            next += 1;
            match walk.visit(pair, &mut simplifier) {
                Ok(true) => {}
                Ok(false) => walk.differences.push(pair),
                Err(reason) => walk.unreadable = Some(reason),
            }
        }
        walk
    }

    pub fn simplifier(&self) -> Simplifier<'a> {
        Simplifier::new(self.bundle, self.panics)
    }

    /// Says whether the pair agrees, provided that the pairs which it adds to the walk do.
    fn visit(&mut self, pair: Pair<'a>, simplifier: &mut Simplifier<'a>) -> Result<bool, String> {
        let Pair { reference, bundle } = pair;
        if std_symbols::gives_position(reference) {
            self.position_sources.push(reference);
        }
        if std_symbols::shows_type_id(reference) {
            self.type_id_readers.push(reference);
        }
        if std_symbols::reads_panics(reference) {
            self.panic_readers.push(reference);
        }
        if !reference.is_defined() || !bundle.is_defined() {
            return Ok(matching::names_agree(pair));
        }
        if reference.is_function() {
            self.functions += 1;
        } else {
            self.constants += 1;
        }
        if std_symbols::holds_type_name(reference) && names::path(reference.name()) == names::path(bundle.name()) {
            if text::strings(reference)? != text::strings(bundle)? {
                self.changed_type_names.push(reference);
            }
            return Ok(true);
        }

        let found = matching::definitions(pair, simplifier)?;
        if found.form >= Some(Form::EditionFree) {
            self.harmless += 1;
        }
        for child in found.children {
            let parents = self.parents.entry(child).or_insert_with(|| {
                self.pairs.push(child);
                Vec::new()
            });
            if parents.last() != Some(&pair) {
                parents.push(pair);
            }
        }
        let statics_agree = !reference.is_mutable() || self.statics.insert(reference, bundle);
        let type_ids_agree = found.type_ids.into_iter().all(|(left, right)| self.type_ids.insert(left, right));
        Ok(found.form.is_some() && statics_agree && type_ids_agree)
    }

    /// The user's functions that differ, and then those that use other things that differ.
    pub fn places_of_differences(&self) -> Vec<Place> {
        let main = self.place_of_main();
        let mut places: Vec<_> = self.differences.iter().filter_map(|pair| pair.reference.user_place()).collect();
        places.extend(self.unpaired_roots.iter().map(|root| root.user_place().unwrap_or_else(|| main.clone())));
        places.extend(self.nearest_users(&self.differences));
        if places.is_empty() {
            places.push(main);
        }
        let mut seen = FxHashSet::default();
        places.retain(|place| seen.insert((place.function.clone(), place.file.clone(), place.line)));
        places
    }

    /// The lines of the user's whose values are dropped at another moment. Each is listed once.
    pub fn places_of_moved_drops(&self) -> Vec<Place> {
        let mut simplifier = self.simplifier();
        let mut places = Vec::new();
        for &pair in &self.differences {
            if let Some(function) = pair.reference.user_place() {
                let lines = simplifier.lines_of_moved_drops(pair);
                places.extend(lines.into_iter().map(|line| Place { line, ..function.clone() }));
            }
        }
        let mut seen = FxHashSet::default();
        places.retain(|place| seen.insert((place.file.clone(), place.line)));
        places
    }

    pub fn has_changed_type_id(&self) -> bool {
        self.type_ids.forward.iter().any(|(reference, bundle)| reference != bundle)
    }

    pub fn place_of_main(&self) -> Place {
        let main = self.reference.rust_main().and_then(Symbol::place);
        main.unwrap_or_else(|| Place { function: "main".to_owned(), file: Default::default(), line: 0 })
    }

    /// The first function of the user's on each route back from these pairs.
    fn nearest_users(&self, pairs: &[Pair<'a>]) -> Vec<Place> {
        let mut places = Vec::new();
        let mut seen = FxHashSet::default();
        let mut pending: Vec<_> = pairs.iter().rev().copied().collect();
        while let Some(pair) = pending.pop() {
            if !seen.insert(pair) {
                continue;
            }
            match pair.reference.user_place() {
                Some(place) => places.push(place),
                None => pending.extend(self.parents[&pair].iter().rev()),
            }
        }
        places
    }

    /// Whether one of the user's functions mentions `symbol` itself.
    pub fn user_mentions(&self, symbol: Symbol<'a>) -> bool {
        let pairs = self.pairs.iter().filter(|pair| pair.reference == symbol);
        pairs.flat_map(|pair| &self.parents[pair]).any(|parent| parent.reference.user_place().is_some())
    }
}

/// A pairing that must be one to one.
struct Bijection<T> {
    forward: FxHashMap<T, T>,
    backward: FxHashMap<T, T>,
}

impl<T: Copy + Eq + Hash> Bijection<T> {
    fn new() -> Self {
        Self { forward: FxHashMap::default(), backward: FxHashMap::default() }
    }

    /// Pairs two things, and says whether neither had another partner.
    fn insert(&mut self, left: T, right: T) -> bool {
        *self.forward.entry(left).or_insert(right) == right && *self.backward.entry(right).or_insert(left) == left
    }
}
