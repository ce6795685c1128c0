//! How `contest` talks to a problem's jury program.
//!
//! `jury check INPUT OUTPUT ANSWER` is a testlib checker. With no arguments, the program reads one [`Request`]
//! from stdin and writes one [`Reply`] as the last line of stdout, both as JSON. `jury generate` does the same without
//! calling the reference. `jury reference` reads an input, and writes its answer as JSON on the last line.
//! `jury series` reads a [`Request::Random`], and writes a list of replies: to that run, and to as many of the next
//! runs as take a moment. `jury interact INPUT OUTPUT ANSWER` is a testlib interactor.

use crate::{Choices, Dialogue, Jury, reference};
use anyhow::{Context, Result, bail};
use contest_judge::write_anew;
use contest_problem::{Ruling, read_text};
use serde_json::{Value, json};
use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

/// A series ends after this time, so that a slow reference does not delay the first failure.
const SERIES_TIME: Duration = Duration::from_millis(10);
/// The most tests in a series.
pub const SERIES_TESTS: usize = 20;

/// What the jury is asked for.
#[derive(Debug, PartialEq)]
pub enum Request {
    /// The input for one run of a series, as by [`Choices::random`].
    Random {
        /// The seed of the series.
        seed: u64,
        /// The number of the run, from 0.
        run: u64,
    },
    /// The input that these choices generate.
    Replay(Vec<u64>),
    /// The largest input, from this seed.
    Largest(u64),
}

/// A generated input with its answer.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reply {
    /// The input, or nothing if the jury has no such generator.
    pub input: String,
    /// The reference's answer, if it has one.
    pub answer: Option<String>,
    /// The choices that generate the input. The largest input has none, and is not shrunk.
    pub choices: Vec<u64>,
}

impl Request {
    /// The request as it is sent.
    pub fn to_json(&self) -> Value {
        match self {
            Self::Random { seed, run } => json!({ "Random": { "seed": seed, "run": run } }),
            Self::Replay(choices) => json!({ "Replay": choices }),
            Self::Largest(seed) => json!({ "Largest": seed }),
        }
    }

    fn from_json(json: &Value) -> Option<Self> {
        if let Some(random) = json.get("Random") {
            Some(Self::Random { seed: random["seed"].as_u64()?, run: random["run"].as_u64()? })
        } else if let Some(choices) = json.get("Replay") {
            Some(Self::Replay(choices_in(choices)?))
        } else {
            Some(Self::Largest(json["Largest"].as_u64()?))
        }
    }

    /// Asks a jury in this process.
    pub fn reply(self, jury: &dyn Jury) -> Reply {
        let is_largest = matches!(self, Self::Largest(_));
        let mut reply = self.generate(jury);
        if !reply.input.is_empty() {
            reply.answer =
                if is_largest { jury.largest_reference(&reply.input) } else { reference::answer(jury, &reply.input) };
        }
        reply
    }

    /// The reply without its answer.
    fn generate(self, jury: &dyn Jury) -> Reply {
        let mut choices = match self {
            Self::Random { seed, run } => Choices::random(seed, run),
            Self::Replay(recorded) => Choices::replay(recorded),
            Self::Largest(seed) => {
                let input = jury.largest(&mut Choices::random(seed, 0)).unwrap_or_default();
                return Reply { input, ..Reply::default() };
            }
        };
        let input = jury.generate(&mut choices);
        Reply { input, answer: None, choices: choices.recorded().to_vec() }
    }
}

impl Reply {
    fn to_json(&self) -> Value {
        json!({ "input": self.input, "answer": self.answer, "choices": self.choices })
    }

    /// Reads a reply as it is sent.
    pub fn from_json(json: &Value) -> Option<Self> {
        let answer = json["answer"].as_str().map(String::from);
        Some(Self { input: json["input"].as_str()?.into(), answer, choices: choices_in(&json["choices"])? })
    }

    /// Writes the input and the answer to `dir`, as a case.
    pub fn write_case(&self, dir: &Path) -> Result<contest_problem::Case> {
        let (input, answer) = (dir.join("generated.in"), dir.join("generated.out"));
        write_anew(&input, &self.input)?;
        write_anew(&answer, self.answer.as_deref().unwrap_or_default())?;
        let expected = match self.answer {
            Some(_) => contest_problem::Expected::Answer(answer),
            None => contest_problem::Expected::Unknown,
        };
        Ok(contest_problem::Case { name: "generated".into(), input, expected })
    }
}

fn choices_in(json: &Value) -> Option<Vec<u64>> {
    json.as_array()?.iter().map(Value::as_u64).collect()
}

/// The `main` of a jury program.
pub fn serve(jury: &dyn Jury) -> ExitCode {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let (message, code) = match respond(jury, &arguments) {
        Ok(Ruling::Right) => return ExitCode::SUCCESS,
        Ok(Ruling::Wrong(reason) | Ruling::Crashed(reason)) => (reason, 1),
        Err(error) => (format!("{error:#}"), 3),
    };
    eprintln!("{message}");
    ExitCode::from(code)
}

/// Whether this process was started as an interactor.
pub(crate) fn is_asked_to_interact() -> bool {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    matches!(&arguments[..], [verb, _, _, _] if verb == "interact")
}

fn respond(jury: &dyn Jury, arguments: &[PathBuf]) -> Result<Ruling> {
    match arguments {
        [] => send(receive()?.reply(jury).to_json()),
        [verb] if verb.as_os_str() == "generate" => send(receive()?.generate(jury).to_json()),
        [verb] if verb.as_os_str() == "series" => send(series(jury, receive()?)?.iter().map(Reply::to_json).collect()),
        [verb] if verb.as_os_str() == "reference" => {
            send(reference::answer(jury, &io::read_to_string(io::stdin())?).into())
        }
        [verb, input, output, answer] if verb.as_os_str() == "check" => check(jury, [input, output, answer]),
        [verb, input, _, _] if verb.as_os_str() == "interact" => {
            let verdict = jury.interact(&read_text(input)?, &mut Dialogue::new());
            Ok(verdict.map_or_else(Ruling::Wrong, |()| Ruling::Right))
        }
        _ => bail!(
            "usage: `check|interact INPUT OUTPUT ANSWER`, `reference` with an input on stdin, \
             or `generate`, `series` or nothing with a request on stdin"
        ),
    }
}

fn series(jury: &dyn Jury, first: Request) -> Result<Vec<Reply>> {
    let Request::Random { seed, run: first } = first else { bail!("a series starts at a random input") };
    let started = Instant::now();
    let runs = (first..).take(SERIES_TESTS).take_while(|&run| run == first || started.elapsed() < SERIES_TIME);
    Ok(runs.map(|run| Request::Random { seed, run }.reply(jury)).collect())
}

fn receive() -> Result<Request> {
    Request::from_json(&serde_json::from_reader(io::stdin().lock())?).context("that is no request")
}

fn send(reply: Value) -> Result<Ruling> {
    println!("\n{reply}");
    Ok(Ruling::Right)
}

pub(crate) fn check(jury: &dyn Jury, files: [&Path; 3]) -> Result<Ruling> {
    let [input, output, answer] = files.map(read_text);
    Ok(jury.check(&input?, &output?, &answer?).map_or_else(Ruling::Wrong, |()| Ruling::Right))
}
