//! A problem that has no crate yet.

use super::address::Address;
use crate::cli::WrongCall;
use crate::system::text;
use crate::workspace::place::Place;
use anyhow::{Context, Result, bail, ensure};
use contest_problem::{FileName, ProblemTable};
use serde::Deserialize;
use std::num::NonZeroU64;
use std::path::Path;

/// With its prefix, a name stays short enough to type and for any file system.
const LONGEST_NAME: usize = 56;
/// The most samples of a payload, and the most bytes of its name, its group and its URL.
const MOST_SAMPLES: usize = 1000;
const LONGEST_TEXT: usize = 2000;

#[derive(Debug, Default)]
pub struct Draft {
    /// The name to give the crate if it is free.
    pub name: String,
    /// Whether the user gave that name, so that no other will do.
    pub is_name_chosen: bool,
    /// Whether it comes from the judge's page, and not only from a name or a URL.
    pub is_sent: bool,
    /// What it has in common with the other problems of a contest that was sent at once.
    pub batch: Option<String>,
    pub table: ProblemTable,
    pub samples: Vec<Sample>,
    /// A solution that is already written, in place of the template's.
    pub solution: Option<String>,
    /// What the user must be told that we cannot do.
    pub caveats: Vec<Caveat>,
}

#[derive(Debug)]
pub struct Caveat {
    text: String,
    /// The `KEY=VALUE` that the user should set.
    setting: Option<&'static str>,
}

impl Caveat {
    pub fn with_setting(text: &str, setting: &'static str) -> Self {
        Self { text: text.into(), setting: Some(setting) }
    }

    pub fn for_crate(&self, name: &str) -> String {
        match self.setting {
            Some(setting) => format!("{}; run `contest set {name} {setting}`", self.text),
            None => self.text.clone(),
        }
    }
}

impl From<&str> for Caveat {
    fn from(text: &str) -> Self {
        Self { text: text.into(), setting: None }
    }
}

#[derive(Debug, Deserialize)]
pub struct Sample {
    pub input: String,
    pub output: Option<String>,
}

/// What Competitive Companion sends. Anything but the name may be missing or `null`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Payload {
    name: String,
    group: Option<String>,
    url: Option<String>,
    interactive: Option<bool>,
    memory_limit: Option<f64>,
    time_limit: Option<f64>,
    tests: Option<Vec<Sample>>,
    input: Option<Channel>,
    output: Option<Channel>,
    /// An `id` and a `size`. No problem is refused for what this holds.
    #[serde(default)]
    batch: serde_json::Value,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Channel {
    file_name: Option<String>,
    r#type: Option<String>,
}

impl Channel {
    /// The file that replaces the stream. A name that cannot be used becomes a caveat, which proposes `setting`.
    fn file(&self, setting: &'static str, caveats: &mut Vec<Caveat>) -> Option<FileName> {
        let name = self.file_name.as_deref().unwrap_or_default().trim();
        // The extension passes on whatever a statement has in the place of a file's name.
        let is_stream = ["stdin", "stdout", "standard input", "standard output"].contains(&&*name.to_lowercase());
        if self.r#type.as_deref() != Some("file") || is_stream {
            return None;
        }
        let file = FileName::try_from(name.to_owned()).ok();
        if file.is_none() {
            let text = format!("the problem uses a file, but `{name}` is no plain file name");
            caveats.push(Caveat::with_setting(&text, setting));
        }
        file
    }
}

impl Draft {
    pub fn from_name_or_url(text: &str) -> Result<Self> {
        let looks_like_url = text.split_once('/').is_some_and(|(host, _)| host.trim_matches('.').contains('.'));
        let url = if looks_like_url && !text.contains("://") { format!("https://{text}") } else { text.to_owned() };
        if let Some(address) = Address::parse(&url) {
            let advice =
                "is a whole contest\nhelp: run `contest listen`, and send the contest from Competitive Companion";
            ensure!(!address.is_contest, WrongCall(format!("{url} {advice}")));
            let mut draft = Self { name: crate_name(&address.words), ..Self::default() };
            Place { contest: draft.table.contest, letter: draft.table.letter } = Place::of_page(Some(&url), None, None);
            draft.table.url = Some(url);
            draft.table.judge = address.judge.map(String::from);
            return Ok(draft);
        }
        if text.contains("://") || !text.contains(char::is_alphanumeric) {
            bail!(WrongCall(format!("`{}` is neither a name nor an http URL", text.escape_debug())));
        }
        let name = if is_valid_name(text) { text.into() } else { crate_name(text) };
        let mut draft = Self { name, ..Self::default() };
        draft.table.title = Some(text.into());
        Ok(draft)
    }

    /// The crate is named after the file, or after its folder if the file is a `main.rs`.
    pub fn from_solution(file: &Path) -> Result<Self> {
        let solution = text::read_file(file, text::LARGEST_SOURCE)?;
        let stem = std::path::absolute(file)?.with_extension("");
        let name = stem.iter().rfind(|part| *part != "main" && *part != "src").unwrap_or_default();
        Ok(Self { name: crate_name(&name.to_string_lossy()), solution: Some(solution), ..Self::default() })
    }

    pub fn from_payload(json: &[u8]) -> Result<Self> {
        let payload: Payload =
            serde_json::from_slice(json).context("this is not a problem from Competitive Companion")?;
        let samples = payload.tests.as_ref().map_or(0, Vec::len);
        ensure!(samples <= MOST_SAMPLES, "the problem has {samples} samples, and the limit is {MOST_SAMPLES}");
        for (field, text) in
            [("name", Some(&payload.name)), ("group", payload.group.as_ref()), ("url", payload.url.as_ref())]
        {
            ensure!(
                text.map_or(0, String::len) <= LONGEST_TEXT,
                "its `{field}` is over the limit of {LONGEST_TEXT} bytes"
            );
        }
        let url = payload.url.filter(|url| !url.is_empty());
        ensure!(url.is_some() || !payload.name.trim().is_empty(), "the problem has neither a name nor a URL");
        let address = url.as_deref().and_then(|url| Address::of_problem(url, Some(&payload.name)));
        let mut caveats = Vec::new();
        let mut limit = |value: Option<f64>, setting: &'static str| {
            let limit = value.and_then(|value| NonZeroU64::new(value.min(1e15).round() as u64));
            if limit.is_none() {
                caveats.push(Caveat::with_setting("a limit is unknown", setting));
            }
            limit
        };
        let Place { contest, letter } = Place::of_page(url.as_deref(), Some(&payload.name), payload.group.as_deref());
        let mut table = ProblemTable {
            contest,
            letter,
            judge: address.as_ref().and_then(|address| address.judge).map(String::from),
            time_limit_ms: limit(payload.time_limit, "time-limit-ms=MS"),
            memory_limit_mb: limit(payload.memory_limit, "memory-limit-mb=MB"),
            url,
            ..ProblemTable::default()
        };
        if payload.interactive == Some(true) {
            table.interactor = Some("jury".into());
            caveats.push(
                "the problem is interactive, so its samples are in dialogues/. To test it, fill in `interact` in its \
                 jury.rs, and save what the interactor knows with `contest add`"
                    .into(),
            );
        }
        // Hacker Cup's input is a pattern for a download, which contestants answer on their own machines.
        let is_download = payload.input.as_ref().is_some_and(|input| input.r#type.as_deref() == Some("regex"));
        if !is_download && table.interactor.is_none() {
            table.input_file = payload.input.and_then(|input| input.file("input-file=NAME", &mut caveats));
            table.output_file = payload.output.and_then(|output| output.file("output-file=NAME", &mut caveats));
        }
        if table.input_file.is_some() && table.input_file == table.output_file {
            table.output_file = None;
            caveats.push(Caveat::with_setting("the output file is named as the input file is", "output-file=NAME"));
        }
        let prefix = address.map(|address| address.words).or(payload.group).unwrap_or_default();
        let name = crate_name(&joined(&prefix, &payload.name));
        table.title = Some(payload.name);
        let batch = payload.batch["id"].as_str().filter(|_| payload.batch["size"] != 1).map(String::from);
        let samples = payload.tests.unwrap_or_default();
        Ok(Self { name, batch, table, samples, caveats, is_sent: true, ..Self::default() })
    }

    pub fn choose_name(&mut self, name: &str) -> Result<()> {
        ensure_valid_name(name)?;
        self.name = name.into();
        self.is_name_chosen = true;
        Ok(())
    }

    /// An interactive problem's samples are dialogues, which no interactor can take as its input.
    pub fn samples_folder(&self) -> &'static str {
        if self.table.interactor.is_some() { "dialogues" } else { "cases" }
    }

    /// Whether a crate holds this problem. A page may hold several problems, which only their titles tell apart.
    pub fn is(&self, name: &str, theirs: &ProblemTable) -> bool {
        if self.solution.is_some() {
            return false;
        }
        let ours = &self.table;
        let same_title = ours.title.is_none() || theirs.title.is_none() || ours.title == theirs.title;
        match [ours, theirs].map(|table| Address::of_problem(table.url.as_deref()?, table.title.as_deref())) {
            [Some(a), Some(b)] => a.key == b.key && (a.is_exact || same_title),
            _ if self.is_name_chosen && ours.url.is_none() => false,
            _ => ours.url == theirs.url && same_title && name.starts_with(&self.name),
        }
    }
}

fn words(text: &str) -> Vec<String> {
    let ascii = deunicode::deunicode(&text.replace('+', " plus ")).to_lowercase().replace('\'', "");
    ascii.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).map(String::from).collect()
}

/// The words of both, without those that end the first and start the second, as in "4 A" and "A. Watermelon".
fn joined(prefix: &str, title: &str) -> String {
    let (prefix, title) = (words(prefix), words(title));
    let repeats = |&len: &usize| prefix.ends_with(&title[..len]) || prefix.last() == Some(&title[..len].concat());
    let shared = (0..=title.len()).rfind(repeats).unwrap_or(0);
    [&prefix[..], &title[shared..]].concat().join(" ")
}

fn is_valid_name(text: &str) -> bool {
    crate_name(text) == text.replace('_', "-")
}

pub fn ensure_valid_name(name: &str) -> Result<()> {
    if !is_valid_name(name) {
        bail!(WrongCall(format!(
            "`{}` cannot be a crate's name\nhelp: use lowercase words joined by - or _, such as `{}`",
            name.escape_debug(),
            crate_name(name)
        )));
    }
    Ok(())
}

/// A name that Cargo and every file system take.
pub fn crate_name(text: &str) -> String {
    let mut name = words(text).join("-");
    while name.len() > LONGEST_NAME {
        name.truncate(name.rfind('-').unwrap_or(LONGEST_NAME));
    }
    let reserved = "alloc aux build con core deps examples incremental nul prn proc-macro self std super test crate";
    let is_port =
        name.len() == 4 && (name.starts_with("com") || name.starts_with("lpt")) && name.ends_with(char::is_numeric);
    match name.starts_with(char::is_alphabetic) && !is_port && !reserved.split(' ').any(|word| word == name) {
        true => name,
        false => format!("problem-{name}").trim_end_matches('-').into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_short_plain_and_do_not_repeat_themselves() {
        let named = |title: &str, url: &str| {
            Draft::from_payload(serde_json::json!({"name": title, "url": url}).to_string().as_bytes()).unwrap().name
        };
        assert_eq!(named("A. Watermelon", "https://codeforces.com/contest/4/problem/A"), "codeforces-4-a-watermelon");
        assert_eq!(named("A + B", "https://dmoj.ca/problem/aplusb"), "dmoj-aplusb");
        assert_eq!(named("../Жук/\"x\"\n", "https://boj.kr/5"), "boj-5-zhuk-x");
        assert!(named(&"long ".repeat(99), "https://boj.kr/5").len() <= LONGEST_NAME);
        for (text, name) in
            [("two_sum", "two_sum"), ("Two Sum!", "two-sum"), ("1000", "problem-1000"), ("deps", "problem-deps")]
        {
            assert_eq!(Draft::from_name_or_url(text).unwrap().name, name);
        }
    }
}
