//! Saying where, in the user's files, an older compiler would reject the file.

use super::messages::Messages;
use crate::older_rust::{Findings, OlderRust};
use crate::render::Rendered;

/// How many places are listed.
const LISTED: usize = 5;

/// Lists each thing that is too new once, at its first place.
pub fn report(mut findings: Findings, messages: &Messages, file: &Rendered) -> OlderRust {
    findings.too_new.sort_by_key(|found| found.offset);
    let mut listed = Vec::new();
    let mut too_new = Vec::new();
    for found in &findings.too_new {
        if listed.len() < LISTED && !listed.contains(&&found.message) {
            listed.push(&found.message);
            let place = file.origin(found.offset).map_or("the bundle".into(), |span| messages.place(span));
            too_new.push(format!("{place}: {}", found.message));
        }
    }
    OlderRust { release: findings.release, witness: findings.witness, too_new }
}
