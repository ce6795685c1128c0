//! Asking a problem's jury program for an input or an answer.

use super::outside::{Program, with_input};
use crate::workspace::ProblemCrate;
use anyhow::{Context, Result};
use contest_jury::protocol::{Reply, Request};
use serde_json::Value;
use std::path::Path;
use std::time::Duration;

const UNREADABLE: &str = "the jury's reply cannot be read";

/// A built `jury.rs`. Each method takes a temporary folder, and gives `None` if the jury has no such generator.
pub struct JuryProgram(Program);

impl JuryProgram {
    pub fn build(problem: &ProblemCrate) -> Result<Self> {
        Ok(Self(Program::new(vec![problem.jury()?.into()], Some(problem.task.dir.clone()))))
    }

    /// An input with its answer. If it is the reference that fails, the error shows its input.
    pub fn test(&self, request: &Request, scratch: &Path) -> Result<Option<Reply>> {
        match self.exchange(&[], &request.to_json().to_string(), scratch) {
            Ok(reply) => unless_empty(&reply),
            Err(error) => match self.input(request, scratch) {
                Ok(Some(test)) => Err(with_input(&error, &test.input, scratch)),
                _ => Err(error),
            },
        }
    }

    /// As [`test`](Self::test), but the jury's reference is not called.
    pub fn input(&self, request: &Request, scratch: &Path) -> Result<Option<Reply>> {
        unless_empty(&self.exchange(&["generate"], &request.to_json().to_string(), scratch)?)
    }

    /// The tests for a random request and for some of the runs after it, from one process.
    pub fn series(&self, first: &Request, scratch: &Path) -> Result<Option<Vec<Reply>>> {
        let replies = self.exchange(&["series"], &first.to_json().to_string(), scratch)?;
        replies.as_array().context(UNREADABLE)?.iter().map(unless_empty).collect()
    }

    /// The answer of the jury's reference to any input, if the reference is written.
    pub fn answer(&self, input: &str, scratch: &Path) -> Result<Option<String>> {
        Ok(self.exchange(&["reference"], input, scratch)?.as_str().map(String::from))
    }

    /// The same jury, with less time for each call.
    pub fn within(&self, time: Duration) -> Self {
        Self(self.0.within(time))
    }

    fn exchange(&self, arguments: &[&str], stdin: &str, scratch: &Path) -> Result<Value> {
        let stdout = self.0.call("the jury itself", arguments, stdin.as_bytes(), scratch)?;
        // Whatever jury.rs prints for itself comes before the reply.
        serde_json::from_str(stdout.lines().last().unwrap_or_default()).context(UNREADABLE)
    }
}

/// The warning of a command that can do without the jury.
pub fn skipped(error: &anyhow::Error) -> String {
    format!("skipped the jury's inputs: {error:#}")
}

/// A jury says with an empty input that it has no generator.
fn unless_empty(json: &Value) -> Result<Option<Reply>> {
    let reply = Reply::from_json(json).context(UNREADABLE)?;
    Ok(if reply.input.is_empty() { None } else { Some(reply) })
}
