//! What a stage has to tell the user about one place.

use crate::syntax::Span;

#[derive(Clone, Debug)]
pub struct Finding {
    pub place: Span,
    pub message: String,
    pub severity: Severity,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Severity {
    Note,
    Warning,
    /// The file cannot be written. `help` says what to do instead.
    Refusal {
        help: String,
    },
}

impl Finding {
    pub fn note(place: &Span, message: impl Into<String>) -> Self {
        Self { place: place.clone(), message: message.into(), severity: Severity::Note }
    }

    pub fn refusal(place: &Span, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { place: place.clone(), message: message.into(), severity: Severity::Refusal { help: help.into() } }
    }
}
