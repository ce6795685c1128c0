//! Bringing back what the compiler misses in a pruned file.

use super::index::Impl;
use super::mentions::implied_methods;
use super::reach::Pruner;
use crate::compiler::diagnostics::{self, MissingImpl};
use crate::program::{CrateKind, ItemId, Namespace};
use crate::syntax::{Kind, Path, Shape, Span, Token, all_tokens};
use cargo_metadata::diagnostic::Diagnostic;
use rustc_hash::FxHashSet;

/// One error of the compiler's.
pub struct Complaint {
    /// The item that it is about, and the token there.
    item: Option<ItemId>,
    place: Option<Span>,
    /// The code that its first line quotes, and all the code that it quotes.
    subjects: Vec<String>,
    quotes: Vec<String>,
    /// Each trait and type of which it says that there is no impl.
    missing: Vec<(Shape, Shape)>,
}

impl Complaint {
    pub fn new(error: &Diagnostic, item: Option<ItemId>, place: Option<Span>) -> Self {
        let subjects = diagnostics::subjects(error).into_iter().map(String::from).collect();
        let quotes = diagnostics::quotes(error).into_iter().map(String::from).collect();
        let mut missing = Vec::new();
        for MissingImpl { mut implemented, mut for_type } in diagnostics::missing_impls(error) {
            missing.push((Shape::read(&mut implemented), Shape::read(&mut for_type)));
        }
        Self { item, place, subjects, quotes, missing }
    }

    fn shapes(&self) -> Vec<Shape> {
        let parts = self.quotes.iter().flat_map(|quote| quote.split(": ")).flat_map(|part| part.split(" as "));
        parts
            .map(|part| Shape::read(&mut part.trim_start_matches('<')))
            .filter(|shape| shape.name().is_some())
            .collect()
    }

    fn words(&self) -> impl Iterator<Item = &str> {
        self.quotes.iter().flat_map(|quote| quote.split(|c: char| !c.is_alphanumeric() && c != '_'))
    }
}

/// A way to find the items that an error may ask for.
type Remedy<'p> = fn(&Pruner<'p>, &Complaint) -> Vec<ItemId>;

impl<'p> Pruner<'p> {
    /// Keeps what the errors ask for, and returns whether that is anything new. Each error gets the narrowest
    /// remedy that has something to add.
    pub fn repair(&mut self, complaints: &[Complaint]) -> bool {
        let items = &self.program.items;
        let around = |complaint: &Complaint| {
            complaint.item.into_iter().flat_map(|item| items[item].owner.into_iter().chain([item]))
        };
        let restored: Vec<ItemId> = complaints.iter().flat_map(around).filter(|&item| self.restore(item)).collect();
        // An error inside a trait that is whole again may be gone already.
        let open: Vec<&Complaint> =
            complaints.iter().filter(|complaint| !around(complaint).any(|item| restored.contains(&item))).collect();
        let narrow: &[Remedy<'p>] = &[
            Self::missing_members,
            Self::missing_impls,
            Self::impls_for_operator,
            Self::impls_for_other_operand,
            Self::impls_for_conversion,
            Self::quoted_names,
        ];
        self.apply(narrow, &open)
            || !restored.is_empty()
            || self.apply(&[Self::quoted_impls], &open)
            || self.apply(&[Self::impls_for_line], &open)
            || self.apply(&[Self::impls_of_quoted_traits], &open)
    }

    /// Gives each error the first of the remedies that has something to add, and returns whether any had.
    fn apply(&mut self, remedies: &[Remedy<'p>], complaints: &[&Complaint]) -> bool {
        let mut wanted = Vec::new();
        for complaint in complaints {
            let mut found = remedies.iter().map(|remedy| {
                remedy(self, complaint).into_iter().filter(|&item| !self.keeps(item)).collect::<Vec<_>>()
            });
            wanted.extend(found.find(|items| !items.is_empty()).unwrap_or_default());
        }
        for &item in &wanted {
            self.keep(item);
            if matches!(self.program.kind(item), Kind::Import(_)) {
                for namespace in [Namespace::Type, Namespace::Value, Namespace::Macro] {
                    self.follow(&self.resolver.import(item, namespace));
                }
            }
        }
        !wanted.is_empty()
    }

    /// Keeps the impls that the function at this place may depend on without calling them, and returns whether any
    /// are new.
    pub fn distrust(&mut self, file: &std::path::Path, line: usize) -> bool {
        let (program, index) = (self.program, self.index.clone());
        let is_there = |&item: &ItemId| {
            self.keeps(item) && program.items[item].children.is_empty() && program.items[item].syntax.covers(file, line)
        };
        let tokens =
            program.item_ids().filter(is_there).flat_map(|item| all_tokens(&program.items[item].syntax.tokens));
        let names: FxHashSet<&str> = tokens.filter_map(Token::ident).collect();
        let is_related =
            |block: &&Impl| {
                let members = index.members(block.id).iter().map(|&member| program.name(member));
                block.traits.iter().any(|&definition| {
                    self.keeps(definition) || program.crate_of(definition).kind != CrateKind::ThirdParty
                }) && self.has_its_types(block)
                    && members.chain(block.for_type.name()).any(|name| names.contains(name))
            };
        let related: Vec<ItemId> = index.impls.iter().filter(is_related).map(|block| block.id).collect();
        related.into_iter().filter(|&block| self.keep(block)).count() > 0
    }

    /// The members that an impl of one of std's traits lacks.
    fn missing_members(&self, complaint: &Complaint) -> Vec<ItemId> {
        let members = complaint.item.map_or(&[][..], |item| self.index.members(item)).iter().copied();
        members.filter(|&member| complaint.subjects.iter().any(|name| name == self.program.name(member))).collect()
    }

    fn missing_impls(&self, complaint: &Complaint) -> Vec<ItemId> {
        complaint.missing.iter().flat_map(|(implemented, for_type)| self.best_impls(implemented, for_type)).collect()
    }

    /// An error at an operator quotes its operands, in either order.
    fn impls_for_operator(&self, complaint: &Complaint) -> Vec<ItemId> {
        let methods = complaint.place.as_ref().map_or(&[][..], |place| implied_methods(place.text()));
        let operands: Vec<Shape> =
            complaint.subjects.iter().map(|subject| Shape::read(&mut subject.as_str())).collect();
        let has_method = |block: &&Impl| {
            self.index.members(block.id).iter().any(|&member| methods.contains(&self.program.name(member)))
        };
        let (Some(name), [first, second]) =
            (self.index.impls.iter().find(has_method).and_then(Impl::trait_name), &operands[..])
        else {
            return Vec::new();
        };
        let orders = [(first, second), (second, first)].into_iter().filter(|(left, _)| left.name().is_some());
        let found =
            orders.map(|(left, right)| self.best_impls(&Shape::Named(Path::of_name(name), vec![right.clone()]), left));
        found.into_iter().find(|impls| !impls.is_empty()).unwrap_or_default()
    }

    /// Where a type has only one impl of an operator left, rustc expects that impl's operand and finds another.
    fn impls_for_other_operand(&self, complaint: &Complaint) -> Vec<ItemId> {
        let ([expected, found, ..], true) = (&complaint.shapes()[..], complaint.subjects.is_empty()) else {
            return Vec::new();
        };
        let names = self.names_on_line(complaint);
        let is_meant = |block: &&Impl| {
            let operand = block.implemented.as_ref().map(|it| it.arguments().first().unwrap_or(&block.for_type));
            self.keeps(block.id)
                && operand.is_some_and(|operand| operand.overlaps(expected))
                && self.index.members(block.id).iter().any(|&member| names.contains(&self.program.name(member)))
        };
        let with_found =
            |block: &Impl| Shape::Named(Path::of_name(block.trait_name().unwrap_or_default()), vec![found.clone()]);
        self.index
            .impls
            .iter()
            .filter(is_meant)
            .flat_map(|block| self.best_impls(&with_found(block), &block.for_type))
            .collect()
    }

    /// Where a type has no impl of `From` left but std's own, rustc expects that type itself and finds another.
    fn impls_for_conversion(&self, complaint: &Complaint) -> Vec<ItemId> {
        match &complaint.shapes()[..] {
            [expected, found, ..]
                if complaint.subjects.is_empty() && self.names_on_line(complaint).contains(&"from") =>
            {
                self.best_impls(&Shape::Named(Path::of_name("From"), vec![found.clone()]), expected)
            }
            _ => Vec::new(),
        }
    }

    /// The names on the error's line, with the methods that its operators call.
    fn names_on_line(&self, complaint: &Complaint) -> Vec<&str> {
        let (Some(item), Some(place)) = (complaint.item, &complaint.place) else { return Vec::new() };
        // The line may be in the rule of a macro that the item calls.
        let items = self.program.descendants(item).into_iter().chain([item]);
        let tokens = items.flat_map(|item| all_tokens(&self.program.items[item].syntax.tokens));
        let on_line = tokens.filter(|token| token.span.is_in_file_of(place) && token.span.line() == place.line());
        let mut names: Vec<&str> =
            on_line.flat_map(|token| implied_methods(token.text()).iter().copied().chain(token.ident())).collect();
        names.extend(names.contains(&"into").then_some("from"));
        names
    }

    /// The impls whose trait and type are both quoted somewhere.
    fn quoted_impls(&self, complaint: &Complaint) -> Vec<ItemId> {
        let shapes = complaint.shapes();
        shapes
            .iter()
            .flat_map(|implemented| shapes.iter().flat_map(|for_type| self.best_impls(implemented, for_type)))
            .collect()
    }

    /// An impl for the type itself goes before a blanket impl, and one whose types are kept before any other.
    fn best_impls(&self, implemented: &Shape, for_type: &Shape) -> Vec<ItemId> {
        let fits = |block: &&Impl| {
            block.implemented.is_some() && !self.keeps(block.id) && block.could_be(Some(implemented), for_type)
        };
        let fitting: Vec<&Impl> = self.index.impls.iter().filter(fits).collect();
        let rank = |block: &Impl| (self.has_its_types(block), block.for_type != Shape::Any, !block.is_opaque);
        let best = fitting.iter().map(|block| rank(block)).max();
        let mut fitting: Vec<&Impl> = fitting.into_iter().filter(|block| Some(rank(block)) == best).collect();
        // If the error leaves an argument open, one guess is enough: the next error says what the argument is.
        if implemented.arguments().contains(&Shape::Any) && for_type.name().is_some() {
            fitting.sort_by_key(|block| {
                !block.could_be(
                    Some(&Shape::Named(Path::of_name(implemented.name().unwrap_or_default()), Vec::new())),
                    for_type,
                )
            });
            fitting.truncate(1);
        }
        fitting.into_iter().map(|block| block.id).collect()
    }

    /// What has a name that the error could not find: an item or an import in that module, a member, or else an item
    /// anywhere.
    fn quoted_names(&self, complaint: &Complaint) -> Vec<ItemId> {
        let (program, shapes) = (self.program, complaint.shapes());
        let Some(at) = complaint.item.filter(|_| complaint.missing.is_empty()) else { return Vec::new() };
        let (module, visible) = (program.items[at].site.module, &self.index.visible[program.items[at].krate.index()]);
        let in_module = complaint.words().flat_map(|name| {
            let found =
                [self.resolver.trait_in_scope(module, name), self.resolver.name(module, name, Namespace::Value)];
            let is_subject =
                complaint.subjects.first().is_some_and(|subject| subject.split("::").any(|part| part == name));
            let is_trait = found[0].is_external
                || found[0].targets.iter().any(|&it| matches!(program.kind(it), Kind::Trait { .. }) && self.keeps(it));
            let items = found.into_iter().flat_map(|found| {
                found.targets.into_iter().chain(found.steps.into_iter().filter_map(|step| step.item()))
            });
            items.filter(move |_| is_subject || is_trait)
        });
        let in_module: Vec<ItemId> = in_module.filter(|&item| !self.keeps(item)).collect();
        let Some(name) =
            complaint.subjects.first().and_then(|subject| subject.rsplit("::").next()).filter(|_| in_module.is_empty())
        else {
            return in_module;
        };
        let namesakes = program
            .item_ids()
            .filter(|&item| program.name(item) == name && visible.contains(&program.items[item].krate));
        let is_for_quoted_type = |block: &Impl| {
            let mut parts = shapes.iter().skip(1).flat_map(Shape::parts).filter(|shape| shape.name().is_some());
            self.has_its_types(block) && parts.any(|shape| block.for_type.overlaps(shape))
        };
        let is_likely = |&item: &ItemId| match program.items[item].owner {
            Some(owner) => self.index.impl_of(owner).map_or(self.keeps(owner), is_for_quoted_type),
            None => {
                self.keeps(program.items[item].site.module)
                    && complaint.subjects.len() <= 2
                    && complaint.subjects[0].ends_with(name)
            }
        };
        namesakes.filter(is_likely).collect()
    }

    /// The impls for quoted types that the methods and operators on the error's line may call.
    fn impls_for_line(&self, complaint: &Complaint) -> Vec<ItemId> {
        let names = self.names_on_line(complaint);
        let words: Vec<&str> = complaint.words().collect();
        let is_quoted = |shape: &Shape| {
            shape.name().is_none_or(|name| !name.starts_with(char::is_alphabetic) || words.contains(&name))
        };
        let candidates = self.index.impls.iter().filter(|block| {
            let is_called =
                self.index.members(block.id).iter().any(|&member| names.contains(&self.program.name(member)));
            block.implemented.is_some()
                && !self.keeps(block.id)
                && self.has_its_types(block)
                && (is_called || block.trait_name() == Some("Deref"))
        });
        let (quoted, others): (Vec<&Impl>, Vec<&Impl>) = candidates.partition(|block| {
            let arguments = block.implemented.iter().flat_map(Shape::arguments);
            arguments.chain([&block.for_type]).flat_map(Shape::parts).all(is_quoted)
        });
        let inherent = self.index.impls.iter().filter(|block| block.implemented.is_none() && self.has_its_types(block));
        let methods = inherent
            .flat_map(|block| self.index.members(block.id))
            .filter(|&&member| words.contains(&self.program.name(member)));
        let blocks = if quoted.is_empty() { others } else { quoted };
        match methods.copied().filter(|&member| !self.keeps(member)).collect::<Vec<_>>() {
            methods if methods.is_empty() => blocks.into_iter().map(|block| block.id).collect(),
            methods => methods,
        }
    }

    fn impls_of_quoted_traits(&self, complaint: &Complaint) -> Vec<ItemId> {
        let is_quoted = |block: &&Impl| complaint.words().any(|word| Some(word) == block.trait_name());
        self.index
            .impls
            .iter()
            .filter(is_quoted)
            .filter(|block| self.has_its_types(block))
            .map(|block| block.id)
            .collect()
    }
}
