//! Telling the user what the judge's older compiler would reject.

use super::messages::Messages;
use crate::Submission;
use crate::older_rust::Findings;
use crate::render::Rendered;

/// How many places are listed.
const LISTED: usize = 5;

/// Adds a warning for each thing that is too new, at its first place in the user's files.
pub fn report(mut findings: Findings, messages: &Messages, file: &Rendered, submission: &mut Submission) {
    findings.too_new.sort_by_key(|found| found.offset);
    let mut listed = Vec::new();
    for found in &findings.too_new {
        if listed.len() < LISTED && !listed.contains(&&found.message) {
            listed.push(&found.message);
            let place = file.origin(found.offset).map_or("the bundle".into(), |span| messages.place(span));
            submission.warnings.push(format!("{place}: {}", found.message));
        }
    }
    submission.bundle.notes.extend(findings.unchecked);
}
