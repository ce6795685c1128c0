//! Storing what the judge's page says, the first time and when a problem is sent again.
//!
//! A record of what was sent tells the judge's corrections, which are taken, from the user's changes, which are kept.

use super::{Draft, Sample, settings_of};
use crate::system::files;
use crate::workspace::manifest;
use anyhow::Result;
use contest_problem::{Case, Expected, Manifest, find_cases, read_text};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const RECORD: &str = ".sent.json";
/// The settings that follow the judge's page.
const LIMITS: [&str; 4] = ["time-limit-ms", "memory-limit-mb", "input-file", "output-file"];
const PLACE: [&str; 2] = ["contest", "letter"];

#[derive(Default, Deserialize, Serialize)]
struct Record {
    settings: BTreeMap<String, String>,
    /// In the order of the page.
    samples: Vec<SentSample>,
}

/// The case that holds a sample, and the hashes of what was sent.
#[derive(Clone, Deserialize, Serialize)]
struct SentSample {
    case: String,
    input: String,
    answer: Option<String>,
}

/// A case as it is now.
struct Stored {
    case: Case,
    input: String,
    answer: Option<String>,
}

/// What a payload did to its crate.
#[derive(Default)]
pub struct Changes {
    pub added: usize,
    /// What was taken from the judge in place of something older.
    pub taken: Vec<String>,
    /// Where the crate still differs from the judge's page.
    pub kept: Vec<String>,
}

/// Stores the samples and the limits in the crate at `dir`.
pub fn store(draft: &Draft, dir: &Path) -> Result<Changes> {
    let earlier = read_text(&dir.join(RECORD)).ok().and_then(|text| serde_json::from_str(&text).ok());
    let mut update =
        Update { earlier: earlier.unwrap_or_default(), record: Record::default(), changes: Changes::default() };
    update.samples(&draft.samples, &dir.join(draft.samples_folder()))?;
    if draft.is_sent {
        update.settings(draft, dir)?;
        files::replace(&dir.join(RECORD), &(serde_json::to_string(&update.record)? + "\n"))?;
    }
    Ok(update.changes)
}

struct Update {
    earlier: Record,
    record: Record,
    changes: Changes,
}

impl Update {
    fn settings(&mut self, draft: &Draft, dir: &Path) -> Result<()> {
        let path = dir.join("Cargo.toml");
        let original = fs_err::read_to_string(&path)?;
        let Manifest { name, table } = Manifest::parse(&original)?;
        let stored: BTreeMap<&str, String> =
            settings_of(&table).into_iter().map(|(key, value)| (key, value.to_string())).collect();
        let mut text = original.clone();
        for (key, value) in settings_of(&draft.table) {
            if !LIMITS.contains(&key) && !PLACE.contains(&key) {
                continue;
            }
            let (sent, now, earlier) = (value.to_string(), stored.get(key), self.earlier.settings.get(key));
            self.record.settings.insert(key.into(), sent.clone());
            if now == Some(&sent) {
                continue;
            }
            // A place that came from a URL is only a guess.
            if now == earlier || PLACE.contains(&key) && earlier.is_none() {
                self.changes.taken.extend(now.map(|now| format!("`{key}` is now {sent}, and was {now}")));
                text = manifest::with_setting(&text, key, value)?;
            } else {
                let setting = format!("{key}={}", value.as_str().unwrap_or(&sent));
                let command = shlex::try_join(["contest", "set", &name, &setting]).unwrap_or_default();
                let now = now.map_or("not set", String::as_str);
                self.changes
                    .kept
                    .push(format!("`{key}` stays {now}, but the judge has {sent}; to take that, run `{command}`"));
            }
        }
        if text == original {
            Ok(())
        } else if draft.table.contest.is_some() && draft.table.contest != table.contest {
            // It has been added to another contest, which is now the latest.
            files::replace(&path, &text)
        } else {
            files::amend(&path, &text)
        }
    }

    fn samples(&mut self, samples: &[Sample], dir: &Path) -> Result<()> {
        let mut unclaimed = stored_cases(dir)?;
        let inputs: Vec<String> = samples.iter().map(|sample| hash(&sample.input)).collect();
        let mut number = 1;
        for (index, sample) in samples.iter().enumerate() {
            let (input, answer) = (inputs[index].clone(), sample.output.as_deref().map(hash));
            let case = match self.find_case(&unclaimed, &inputs, index) {
                Some(at) => {
                    let stored = unclaimed.remove(at);
                    self.correct(&stored, sample)?;
                    stored.case.name
                }
                None => {
                    while !files::is_free_case(&dir.join(format!("sample-{number}"))) {
                        number += 1;
                    }
                    let name = format!("sample-{number}");
                    files::create_case(&dir.join(&name), &sample.input, sample.output.as_deref())?;
                    self.changes.added += 1;
                    name
                }
            };
            self.record.samples.push(SentSample { case, input, answer });
        }
        for stored in &unclaimed {
            if !samples.is_empty() && self.sent_as(stored).is_some() {
                self.changes
                    .kept
                    .push(format!("the judge no longer has the case {}; delete it if it is wrong", stored.case.name));
            }
        }
        Ok(())
    }

    /// The case with this sample's input, or that was sent with it, or that stood in its place on the page and is gone there.
    fn find_case(&self, cases: &[Stored], inputs: &[String], index: usize) -> Option<usize> {
        let input = &inputs[index];
        let replaced = self.earlier.samples.get(index).filter(|sent| !inputs.contains(&sent.input));
        (cases.iter().position(|stored| stored.input == *input))
            .or_else(|| cases.iter().position(|stored| self.sent_as(stored).is_some_and(|sent| sent.input == *input)))
            .or_else(|| cases.iter().position(|stored| replaced.is_some_and(|sent| sent.is(stored))))
    }

    fn sent_as(&self, stored: &Stored) -> Option<&SentSample> {
        self.earlier.samples.iter().find(|sent| sent.case == stored.case.name)
    }

    /// Gives a case the sample's texts, unless the user has changed it.
    fn correct(&mut self, stored: &Stored, sample: &Sample) -> Result<()> {
        let Stored { case, input, answer } = stored;
        let is_input_new = *input != hash(&sample.input);
        let new_answer = sample.output.as_deref().filter(|output| Some(hash(output)) != *answer);
        let part = match (is_input_new, new_answer) {
            (false, None) => return Ok(()),
            (true, None) => "input",
            (false, Some(_)) => "answer",
            (true, Some(_)) => "input and answer",
        };
        let is_untouched = match self.sent_as(stored) {
            Some(sent) => sent.is(stored),
            None => case.expected == Expected::Unknown,
        };
        if !is_untouched {
            let cause = format!("the judge has another {part} for the case {}, which stays as you have it", case.name);
            self.changes
                .kept
                .push(format!("{cause}; to take the judge's, delete its files and send the problem again"));
            return Ok(());
        }
        if is_input_new {
            files::replace(&case.input, &sample.input)?;
        }
        if let Some(text) = new_answer {
            files::replace(&answer_file(case), text)?;
        }
        self.changes.taken.push(format!("the case {} has the judge's new {part}", case.name));
        Ok(())
    }
}

impl SentSample {
    /// Whether this case is the sample, as it was sent.
    fn is(&self, stored: &Stored) -> bool {
        self.case == stored.case.name && self.input == stored.input && self.answer == stored.answer
    }
}

fn stored_cases(dir: &Path) -> Result<Vec<Stored>> {
    let mut all = Vec::new();
    for case in if dir.exists() { find_cases(dir)? } else { Vec::new() } {
        let answer = match &case.expected {
            Expected::Answer(file) | Expected::Refusal(file) => Some(hash(&read_text(file)?)),
            Expected::Unknown => None,
        };
        all.push(Stored { input: hash(&read_text(&case.input)?), answer, case });
    }
    Ok(all)
}

fn answer_file(case: &Case) -> PathBuf {
    match &case.expected {
        Expected::Answer(file) => file.clone(),
        _ => case.input.with_extension("out"),
    }
}

/// Line ends do not count, since git or an editor may change them. All other spacing does.
fn hash(text: &str) -> String {
    let text = text.replace("\r\n", "\n");
    sha1_smol::Sha1::from(text.strip_suffix('\n').unwrap_or(&text)).digest().to_string()[..12].into()
}
