//! Reading a cargo-compete test suite: its cases, with the time limit and the `match` of each.

use super::yaml::{self, Yaml};
use crate::system::text;
use anyhow::{Context, Result, bail, ensure};
use std::collections::BTreeMap;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

const MOST_CASES: usize = 10_000;
/// The most that the files of one suite's `extend` may hold together, in MiB.
const LARGEST_EXTENSION: u64 = 1024;

pub struct Suite {
    pub is_interactive: bool,
    pub terms: Terms,
    pub cases: Vec<Case>,
}

/// What a run is held to. A case has its suite's terms unless it states its own.
#[derive(Clone)]
pub struct Terms {
    pub time_limit_ms: Option<NonZeroU64>,
    pub rule: Rule,
}

/// A value of `match`.
#[derive(Clone, PartialEq)]
pub enum Rule {
    Exact,
    Lines,
    SplitWhitespace,
    Float { tolerance: f64 },
    Checker { command: String },
}

pub struct Case {
    pub input: String,
    pub answer: Answer,
    pub terms: Terms,
}

pub enum Answer {
    Absent,
    Text(String),
    /// `null` without quotes, which may be the answer or say that there is none.
    Ambiguous(String),
}

/// A case of an `extend`, not read yet.
struct CaseFiles {
    input: PathBuf,
    answer: Option<PathBuf>,
    terms: Terms,
}

impl Suite {
    pub fn read(file: &Path) -> Result<Self> {
        let text = text::read_file(file, yaml::LARGEST)?.replace("\r\n", "\n");
        Self::parse(&text, &file.with_file_name("")).with_context(|| format!("in {}", file.display()))
    }

    fn parse(text: &str, dir: &Path) -> Result<Self> {
        let suite = Yaml::parse(text)?;
        let terms = Terms { time_limit_ms: None, rule: Rule::Lines }.overridden_by(&suite)?;
        match suite.text_at("type")? {
            Some("Batch") => Ok(Self { is_interactive: false, cases: cases(&suite, &terms, dir)?, terms }),
            Some("Interactive") => Ok(Self { is_interactive: true, cases: Vec::new(), terms }),
            Some("Unsubmittable") => bail!("the problem takes no submissions"),
            _ => bail!("`type` must be Batch, Interactive or Unsubmittable"),
        }
    }
}

impl Terms {
    fn overridden_by(&self, map: &Yaml) -> Result<Self> {
        let mut terms = self.clone();
        if let Some(limit) = map.text_at("timelimit")? {
            let context = || format!("`{limit}` is no time limit");
            let milliseconds = humantime::parse_duration(limit).with_context(context)?.as_millis();
            terms.time_limit_ms = NonZeroU64::new(u32::try_from(milliseconds).with_context(context)?.into());
        }
        if let Some(rule) = map.get("match") {
            terms.rule = Rule::parse(rule)?;
        }
        Ok(terms)
    }
}

impl Rule {
    fn parse(rule: &Yaml) -> Result<Self> {
        if let Some(errors) = rule.entry("Float") {
            let mut tolerance: f64 = 0.0;
            for key in ["relative_error", "absolute_error"] {
                let Some(text) = errors.text_at(key)? else { continue };
                let error: f64 = text.parse().with_context(|| format!("`{key}` is not a number"))?;
                ensure!(error.is_finite() && error >= 0.0, "`{key}` must be 0 or more");
                tolerance = tolerance.max(error);
            }
            return Ok(Self::Float { tolerance });
        }
        if let Some(checker) = rule.entry("Checker") {
            let command = checker.text_at("cmd")?.context("the `Checker` has no `cmd`")?;
            return Ok(Self::Checker { command: command.into() });
        }
        match rule.text() {
            Some("Exact") => Ok(Self::Exact),
            Some("Lines") => Ok(Self::Lines),
            Some("SplitWhitespace") => Ok(Self::SplitWhitespace),
            _ => bail!("`match` must be Exact, Lines, SplitWhitespace, Float or Checker"),
        }
    }
}

impl Case {
    fn parse(case: &Yaml, terms: &Terms) -> Result<Self> {
        let input = case.entry("in").and_then(Yaml::text).context("it has no text under `in`")?;
        let answer = match case.entry("out") {
            None => Answer::Absent,
            Some(Yaml::Plain(text)) if matches!(&**text, "" | "~") => Answer::Absent,
            Some(out @ Yaml::Plain(text)) if out.is_null() => Answer::Ambiguous(text.to_string()),
            Some(out) => Answer::Text(out.text().context("`out` is not text; put it in quotes")?.into()),
        };
        Ok(Self { input: input.into(), answer, terms: terms.overridden_by(case)? })
    }
}

fn cases(suite: &Yaml, terms: &Terms, dir: &Path) -> Result<Vec<Case>> {
    let listed = suite.list_at("cases")?;
    ensure_few(listed.len())?;
    let mut in_files = Vec::new();
    for extension in suite.list_at("extend")? {
        // The other type, `SystemTestCases`, is in cargo-compete's cache and not in the repository.
        if extension.text_at("type")? == Some("Text") {
            in_files.extend(files_of(extension, terms, dir)?);
            ensure_few(listed.len() + in_files.len())?;
        }
    }
    ensure_small(&in_files)?;

    let mut cases = Vec::new();
    for (index, case) in listed.iter().enumerate() {
        cases.push(Case::parse(case, terms).with_context(|| format!("case {}", index + 1))?);
    }
    for files in in_files {
        let answer = match &files.answer {
            Some(file) => Answer::Text(read_case(file)?),
            None => Answer::Absent,
        };
        cases.push(Case { input: read_case(&files.input)?, answer, terms: files.terms });
    }
    Ok(cases)
}

fn ensure_few(cases: usize) -> Result<()> {
    ensure!(cases <= MOST_CASES, "it has more than the limit of {MOST_CASES} cases");
    Ok(())
}

fn ensure_small(cases: &[CaseFiles]) -> Result<()> {
    let mut total = 0;
    for case in cases {
        for file in case.answer.iter().chain([&case.input]) {
            let (size, limit) = (fs_err::metadata(file)?.len(), text::LARGEST_CASE);
            ensure!(size <= limit << 20, "{} is larger than the limit of {limit} MiB", file.display());
            total += size;
        }
    }
    ensure!(total <= LARGEST_EXTENSION << 20, "its cases are larger than the limit of {LARGEST_EXTENSION} MiB in all");
    Ok(())
}

fn files_of(extension: &Yaml, terms: &Terms, dir: &Path) -> Result<Vec<CaseFiles>> {
    let terms = terms.overridden_by(extension)?;
    let folder = dir.join(extension.text_at("path")?.context("an `extend` has no `path`")?);
    let mut answers = files_matching(&folder, extension.text_at("out")?.unwrap_or("/out/*.txt"))?;
    let mut cases = Vec::new();
    for (stem, input) in files_matching(&folder, extension.text_at("in")?.unwrap_or("/in/*.txt"))? {
        cases.push(CaseFiles { input, answer: answers.remove(&stem), terms: terms.clone() });
    }
    if let Some(answer) = answers.values().next() {
        bail!("the answer {} has no input", answer.display());
    }
    Ok(cases)
}

/// The files that a pattern such as `/in/*.txt` matches, by the text that its `*` stands for.
fn files_matching(folder: &Path, pattern: &str) -> Result<BTreeMap<String, PathBuf>> {
    let (subfolder, name) = pattern.rsplit_once('/').unwrap_or(("", pattern));
    let is_simple = name.matches('*').count() == 1 && !subfolder.contains('*') && !pattern.contains(['?', '[', '{']);
    ensure!(is_simple, "cannot read the pattern `{pattern}`: it must have one `*`, in the file's name");
    let (prefix, suffix) = name.split_once('*').unwrap_or_default();
    let folder = folder.join(subfolder.trim_start_matches('/'));
    let mut files = BTreeMap::new();
    // Every suite names such a folder, which exists only if the full tests were downloaded.
    if !folder.is_dir() {
        return Ok(files);
    }
    for file in fs_err::read_dir(folder)? {
        let file = file?;
        let name = file.file_name().to_string_lossy().into_owned();
        if let Some(stem) = name.strip_prefix(prefix).and_then(|rest| rest.strip_suffix(suffix)) {
            files.insert(stem.to_owned(), file.path());
        }
    }
    Ok(files)
}

fn read_case(file: &Path) -> Result<String> {
    Ok(text::read_file(file, text::LARGEST_CASE)?.replace("\r\n", "\n"))
}
