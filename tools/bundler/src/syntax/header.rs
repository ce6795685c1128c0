//! The header of an impl.

use super::Shape;

/// What an impl is for.
#[derive(Clone, Debug)]
pub struct Header {
    pub implemented: Option<Shape>,
    pub for_type: Shape,
    /// What it asks of its type parameters, which have their names here.
    pub bounds: Vec<Bound>,
    parameters: Vec<String>,
    /// The type and then the trait's arguments, with the names of the type parameters.
    patterns: Vec<Shape>,
}

/// `T: Num`
#[derive(Clone, Debug)]
pub struct Bound {
    pub for_type: Shape,
    pub implemented: Shape,
}

/// What each type parameter of an impl stands for in one use of it.
pub struct Arguments<'s> {
    parameters: &'s [String],
    known: Vec<(&'s str, &'s Shape)>,
}

impl Header {
    pub(super) fn new(block: &syn::ItemImpl, parameters: Vec<String>) -> Self {
        let trait_path = block.trait_.as_ref().map(|(path, _)| path);
        let mut patterns = vec![Shape::of_type(&block.self_ty, &[])];
        if let Some(path) = trait_path {
            patterns.extend_from_slice(Shape::of_path(path, &[]).arguments());
        }
        Self {
            implemented: trait_path.map(|path| Shape::of_path(path, &parameters)),
            for_type: Shape::of_type(&block.self_ty, &parameters),
            bounds: bounds_of(&block.generics),
            parameters,
            patterns,
        }
    }

    /// The arguments of the impl where it is used for this type, and for the trait with these arguments.
    pub fn arguments<'s>(&'s self, for_type: &'s Shape, trait_arguments: &'s [Shape]) -> Arguments<'s> {
        let mut arguments = Arguments { parameters: &self.parameters, known: vec![("Self", for_type)] };
        for (pattern, actual) in self.patterns.iter().zip([for_type].into_iter().chain(trait_arguments)) {
            arguments.learn(pattern, actual);
        }
        arguments
    }
}

fn bounds_of(generics: &syn::Generics) -> Vec<Bound> {
    let mut lists = Vec::new();
    for parameter in generics.type_params() {
        lists.push((Shape::plain(&super::item::name(&parameter.ident)), &parameter.bounds));
    }
    for predicate in generics.where_clause.iter().flat_map(|clause| &clause.predicates) {
        if let syn::WherePredicate::Type(predicate) = predicate {
            lists.push((Shape::of_type(&predicate.bounded_ty, &[]), &predicate.bounds));
        }
    }
    let mut bounds = Vec::new();
    for (for_type, list) in lists {
        for implemented in list.iter().filter_map(|bound| Shape::of_bound(bound, &[])) {
            bounds.push(Bound { for_type: for_type.clone(), implemented });
        }
    }
    bounds
}

impl<'s> Arguments<'s> {
    fn learn(&mut self, pattern: &'s Shape, actual: &'s Shape) {
        let Some(name) = pattern.name() else { return };
        if self.is_parameter(name) && *actual != Shape::Any {
            self.known.push((name, actual));
        } else if actual.name() == Some(name) {
            for (pattern, actual) in pattern.arguments().iter().zip(actual.arguments()) {
                self.learn(pattern, actual);
            }
        }
    }

    /// A part of a bound with the type parameters filled in, unless it has one that is not known.
    pub fn fill(&self, shape: &Shape) -> Option<Shape> {
        let Shape::Named(path, arguments) = shape else { return Some(shape.clone()) };
        if let Some(&(_, known)) = self.known.iter().find(|(name, _)| *name == path.last()) {
            return Some(known.clone());
        }
        if self.is_parameter(path.last()) {
            return None;
        }
        let arguments: Option<Vec<Shape>> = arguments.iter().map(|argument| self.fill(argument)).collect();
        Some(Shape::Named(path.clone(), arguments?))
    }

    fn is_parameter(&self, name: &str) -> bool {
        self.parameters.iter().any(|parameter| parameter == name)
    }
}
