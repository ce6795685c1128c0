//! Reading a cargo-compete test suite: the time limit, how answers are compared, and the samples.

use crate::scaffold::draft::Caveat;
use crate::scaffold::{Draft, Sample};
use crate::system::text;
use anyhow::{Context, Result, bail, ensure};
use contest_problem::Compare;
use std::collections::BTreeMap;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use yaml_rust2::{Yaml, YamlLoader};

pub fn read(file: &Path, draft: &mut Draft) -> Result<()> {
    let text = text::read_file(file, text::LARGEST_CASE)?.replace("\r\n", "\n");
    parse(&text, &file.with_file_name(""), draft).with_context(|| format!("in {}", file.display()))
}

fn parse(text: &str, dir: &Path, draft: &mut Draft) -> Result<()> {
    let documents = YamlLoader::load_from_str(text)?;
    let suite = documents.first().context("it is empty")?;
    if let Some(limit) = scalar(&suite["timelimit"]) {
        let duration = humantime::parse_duration(&limit).with_context(|| format!("`{limit}` is no time limit"))?;
        draft.table.time_limit_ms = NonZeroU64::new(u32::try_from(duration.as_millis())?.into());
    }
    match suite["type"].as_str() {
        Some("Batch") => read_batch(suite, dir, draft),
        Some("Interactive") => {
            draft.table.interactor = Some("./interactor".into());
            draft.caveats.push("it is interactive; to test it, add a testlib `interactor` and its cases".into());
            Ok(())
        }
        Some("Unsubmittable") => bail!("the problem takes no submissions"),
        _ => bail!("`type` must be Batch, Interactive or Unsubmittable"),
    }
}

fn read_batch(suite: &Yaml, dir: &Path, draft: &mut Draft) -> Result<()> {
    read_match(&suite["match"], draft)?;
    for (index, case) in list(suite, "cases")?.iter().enumerate() {
        let input = scalar(&case["in"]).with_context(|| format!("case {} has no `in`", index + 1))?;
        draft.samples.push(Sample { input, output: scalar(&case["out"]) });
        if !is_absent(&case["match"]) || !is_absent(&case["timelimit"]) {
            let text = format!("the `match` or `timelimit` of case {} alone was not copied", index + 1);
            draft.caveats.push(text.as_str().into());
        }
    }
    for extension in list(suite, "extend")? {
        // The other type, `SystemTestCases`, is in cargo-compete's cache and not in the repository.
        if extension["type"].as_str() != Some("Text") {
            continue;
        }
        let folder = dir.join(scalar(&extension["path"]).context("an `extend` has no `path`")?);
        let answers = files_matching(&folder, extension["out"].as_str().unwrap_or("/out/*.txt"))?;
        for (stem, input) in files_matching(&folder, extension["in"].as_str().unwrap_or("/in/*.txt"))? {
            let output = answers.get(&stem).map(|file| read_case(file)).transpose()?;
            draft.samples.push(Sample { input: read_case(&input)?, output });
        }
    }
    if draft.samples.is_empty() {
        draft.caveats.push("its test suite has no samples".into());
    }
    Ok(())
}

fn read_match(rule: &Yaml, draft: &mut Draft) -> Result<()> {
    match rule.as_str() {
        // cargo-compete writes `Lines` whatever the judge does, so the judge's profile knows better.
        Some("Lines") => {}
        Some("Exact") => draft.table.compare = Some(Compare::Lines),
        Some("SplitWhitespace") => draft.table.compare = Some(Compare::Tokens),
        _ if is_absent(rule) => {}
        _ if !rule["Float"].is_badvalue() => {
            for key in ["relative_error", "absolute_error"] {
                let Some(text) = scalar(&rule["Float"][key]) else { continue };
                let error: f64 = text.parse().with_context(|| format!("`{key}` is not a number"))?;
                ensure!(error.is_finite() && error >= 0.0, "`{key}` must be 0 or more");
                draft.table.tolerance = Some(error.max(draft.table.tolerance.unwrap_or(0.0)));
            }
        }
        _ if !rule["Checker"].is_badvalue() => {
            draft.caveats.push(Caveat::with_setting("its checker was not copied", "checker=COMMAND"));
        }
        _ => bail!("`match` must be Exact, Lines, SplitWhitespace, Float or Checker"),
    }
    Ok(())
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

fn list<'y>(suite: &'y Yaml, key: &str) -> Result<&'y [Yaml]> {
    match &suite[key] {
        Yaml::Array(items) => Ok(items),
        value if is_absent(value) => Ok(&[]),
        _ => bail!("`{key}` is not a list"),
    }
}

/// A value as text, even where YAML takes it for a number, as in `out: 42`.
fn scalar(value: &Yaml) -> Option<String> {
    match value {
        Yaml::String(text) | Yaml::Real(text) => Some(text.clone()),
        Yaml::Integer(number) => Some(number.to_string()),
        Yaml::Boolean(truth) => Some(truth.to_string()),
        _ => None,
    }
}

fn is_absent(value: &Yaml) -> bool {
    value.is_null() || value.is_badvalue()
}
