//! Calling a reference that may not be written yet.

use crate::Jury;
use std::any::Any;
use std::panic::{self, AssertUnwindSafe};

/// The reference's answer, or `None` if it reaches `unimplemented!` or `todo!`.
pub(crate) fn answer(jury: &dyn Jury, input: &str) -> Option<String> {
    match panic::catch_unwind(AssertUnwindSafe(|| jury.reference(input))) {
        Ok(answer) => Some(answer),
        Err(payload) if is_unwritten(&*payload) => None,
        Err(payload) => panic::resume_unwind(payload),
    }
}

/// Keeps those panics off stderr, where they would look like failures.
pub(crate) fn hide_unwritten() {
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if !is_unwritten(panic.payload()) {
            usual(panic);
        }
    }));
}

fn is_unwritten(payload: &(dyn Any + Send)) -> bool {
    let message = match payload.downcast_ref::<String>() {
        Some(message) => message.as_str(),
        None => payload.downcast_ref::<&str>().copied().unwrap_or_default(),
    };
    message.starts_with("not implemented") || message.starts_with("not yet implemented")
}
