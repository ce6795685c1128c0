//! What an error of rustc's says, in the pruner's terms.

use crate::compiler::diagnostics::{self, MissingImpl};
use crate::program::ItemId;
use crate::syntax::{Shape, Span};
use cargo_metadata::diagnostic::Diagnostic;

pub struct CompileError {
    /// The item that it is about, and the token there.
    pub(super) item: Option<ItemId>,
    pub(super) place: Option<Span>,
    /// The code that its first line quotes.
    pub(super) subjects: Vec<String>,
    /// Every type and trait that it quotes, in order.
    pub(super) shapes: Vec<Shape>,
    /// Every word that it quotes.
    pub(super) words: Vec<String>,
    /// Each trait and type of which it says that there is no impl.
    pub(super) missing: Vec<(Shape, Shape)>,
}

impl CompileError {
    pub fn new(error: &Diagnostic, item: Option<ItemId>, place: Option<Span>) -> Self {
        let subjects = diagnostics::subjects(error).into_iter().map(String::from).collect();
        let mut shapes = Vec::new();
        let mut words = Vec::new();
        for quote in diagnostics::quotes(error) {
            // `Point: Ord` and `<Point as Ord>` each have two.
            for part in quote.split(": ").flat_map(|part| part.split(" as ")) {
                let shape = Shape::read(&mut part.trim_start_matches('<'));
                if shape.name().is_some() {
                    shapes.push(shape);
                }
            }
            words.extend(super::words(quote).map(String::from));
        }
        let mut missing = Vec::new();
        for MissingImpl { mut implemented, mut for_type } in diagnostics::missing_impls(error) {
            missing.push((Shape::read(&mut implemented), Shape::read(&mut for_type)));
        }
        Self { item, place, subjects, shapes, words, missing }
    }

    /// The types that its first line quotes. A number whose type is still open has its default one.
    pub(super) fn subject_types(&self) -> Vec<Shape> {
        let mut types = Vec::new();
        for subject in &self.subjects {
            let shape = Shape::read(&mut diagnostics::with_default_numbers(subject).as_str());
            if shape.name().is_some() {
                types.push(shape);
            }
        }
        types
    }

    pub(super) fn quotes_word(&self, word: &str) -> bool {
        self.words.iter().any(|quoted| quoted == word)
    }

    /// The expected type and the one that was found, if this is "mismatched types", whose first line quotes nothing.
    pub(super) fn mismatch(&self) -> Option<(&Shape, &Shape)> {
        if !self.subjects.is_empty() {
            return None;
        }
        let expected = self.shapes.first()?;
        Some((expected, self.shapes.iter().find(|&shape| shape != expected)?))
    }
}
