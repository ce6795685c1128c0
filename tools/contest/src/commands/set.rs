//! `contest set`.

use crate::cli::{self, Selection, WrongCall};
use crate::scaffold;
use crate::system::files;
use crate::terminal::print;
use crate::workspace::{Invocation, manifest};
use anyhow::{Context, Result, bail};
use contest_builder::package_dir;
use contest_problem::{Manifest, ProblemTable, Task};
use std::path::Path;
use std::process::ExitCode;
use toml_edit::Value;

/// The keys whose values are text, and need no quotes.
const TEXT_KEYS: [&str; 11] = [
    "title",
    "url",
    "contest",
    "letter",
    "judge",
    "input-file",
    "output-file",
    "compare",
    "protocol",
    "checker",
    "interactor",
];

/// The keys that decide which of the template's files a problem has.
const TEMPLATE_KEYS: [&str; 4] = ["input-file", "output-file", "checker", "interactor"];

struct Setting<'s> {
    key: &'s str,
    /// `None` removes the key.
    value: Option<Value>,
}

pub fn set(invocation: &Invocation, arguments: &cli::Set) -> Result<ExitCode> {
    let (problem, words) = match &arguments.words[..] {
        [first, rest @ ..] if !first.contains('=') && !rest.is_empty() => (Some(first.clone()), rest),
        words => (None, words),
    };
    let settings: Vec<Setting> = words.iter().map(|word| parse(word)).collect::<Result<_>>()?;
    let package = invocation.workspace()?.find(&Selection { problem })?;
    let path = package.manifest_path.as_std_path();

    // The stored settings are not read first, so that this can repair them.
    let mut text = fs_err::read_to_string(path)?;
    for Setting { key, value } in &settings {
        text = match value {
            Some(value) => manifest::with_setting(&text, key, value.clone())?,
            None => {
                let shorter = manifest::without_setting(&text, key)?;
                if shorter == text {
                    ensure_known(key)?;
                }
                shorter
            }
        };
    }
    if let Err(error) = check(&text, package_dir(package)) {
        bail!(WrongCall(format!("{}\nNothing was changed.", format!("{error:#}").trim_end())));
    }
    let old = Manifest::read(package_dir(package));
    files::amend(path, &text)?;
    let new = Manifest::parse(&text)?.table;
    if settings.iter().any(|setting| TEMPLATE_KEYS.contains(&setting.key)) {
        let old = old.map_or_else(|_| new.clone(), |old| old.table);
        scaffold::refit(invocation.workspace()?, package, &old, &new)?;
    }

    for Setting { key, value } in &settings {
        match value {
            Some(value) => print::result(format_args!("{}: {key} = {value}", package.name)),
            None => print::result(format_args!("{}: no {key}", package.name)),
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn parse(word: &str) -> Result<Setting<'_>> {
    let Some((key, text)) = word.split_once('=') else {
        bail!(WrongCall(format!("`{word}` is no setting\nhelp: write KEY=VALUE with no spaces, as in tolerance=1e-6")));
    };
    if text.is_empty() {
        return Ok(Setting { key, value: None });
    }
    ensure_known(key)?;
    let value = if TEXT_KEYS.contains(&key) { Value::from(text) } else { literal(text) };
    // Alone in a table, a wrong value is an error about this word.
    if let Err(error) = ProblemTable::default().set(key, value.to_string().parse()?) {
        bail!(WrongCall(format!("`{word}`: {}\nNothing was changed.", error.to_string().trim_end())));
    }
    Ok(Setting { key, value: Some(value) })
}

/// A number or a boolean, spelt as it was typed where TOML allows that. Anything else stays text.
fn literal(text: &str) -> Value {
    match text.parse() {
        Ok(value @ (Value::Integer(_) | Value::Float(_) | Value::Boolean(_))) => value,
        _ => text.parse::<f64>().map_or_else(|_| Value::from(text), Value::from),
    }
}

fn ensure_known(key: &str) -> Result<()> {
    if !ProblemTable::KEYS.split(' ').any(|known| known == key) {
        let keys = ProblemTable::KEYS.replace(' ', ", ");
        bail!(WrongCall(format!("there is no key `{key}`. The keys are {keys}\nNothing was changed.")));
    }
    Ok(())
}

/// Whether the other commands would take this manifest.
fn check(text: &str, dir: &Path) -> Result<()> {
    let Manifest { name, table, .. } = Manifest::parse(text).context("the settings would be wrong")?;
    Task::new(name, dir, table).map(drop)
}
