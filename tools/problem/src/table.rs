//! The `[package.metadata.problem]` table.
//!
//! Its keys are matched by hand: serde's derive would be a third of what every user's workspace compiles.

use crate::{Compare, FileIo, FileName, Protocol, read_text};
use anyhow::{Context, Error, Result, bail, ensure};
use std::num::NonZeroU64;
use std::path::Path;
use toml::de::DeTable;
use toml::{Table, Value};

/// What a package's manifest says about its problem.
#[derive(Clone, Debug)]
pub struct Manifest {
    /// The name of the package.
    pub name: String,
    /// Its table, empty if it has none.
    pub table: ProblemTable,
}

/// A problem's settings as they are written. Every key may be left out, and an unknown key is an error.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ProblemTable {
    /// The title, as the judge gives it.
    pub title: Option<String>,
    /// The address of the statement.
    pub url: Option<String>,
    /// The contest that it is part of.
    pub contest: Option<String>,
    /// The letter that the contest shows for it, such as `C` or `E2`.
    pub letter: Option<String>,
    /// The name of a judge profile.
    pub judge: Option<String>,
    /// Whether a bundle imports the crates that the judge provides.
    pub judge_crates: bool,
    /// The time limit.
    pub time_limit_ms: Option<NonZeroU64>,
    /// The memory limit, in units of 2²⁰ bytes.
    pub memory_limit_mb: Option<NonZeroU64>,
    /// The file that the judge gives in place of stdin.
    pub input_file: Option<FileName>,
    /// The file that the judge reads in place of stdout.
    pub output_file: Option<FileName>,
    /// How answers are compared, if not as the judge does.
    pub compare: Option<Compare>,
    /// Whether the case of letters is ignored, if not as the judge does.
    pub ignore_case: Option<bool>,
    /// The absolute or relative error allowed in a number.
    pub tolerance: Option<f64>,
    /// Whether there are many right answers, so that none is compared. A checker or an interactor comes first.
    pub any_answer: bool,
    /// How the checker and the interactor are called.
    pub protocol: Protocol,
    /// `"jury"`, or the checker's command.
    pub checker: Option<String>,
    /// `"jury"`, or the interactor's command.
    pub interactor: Option<String>,
    /// Whether the workspace's tests skip this problem.
    pub unsolved: bool,
}

impl ProblemTable {
    /// Every key, with spaces between them.
    pub const KEYS: &str = "title url contest letter judge judge-crates time-limit-ms memory-limit-mb input-file output-file \
                            compare ignore-case tolerance any-answer protocol checker interactor unsolved";

    /// Sets a key to a value from a manifest.
    pub fn set(&mut self, key: &str, value: Value) -> Result<()> {
        match key {
            "title" => self.title = value.try_into()?,
            "url" => self.url = value.try_into()?,
            "contest" => self.contest = value.try_into()?,
            "letter" => self.letter = value.try_into()?,
            "judge" => self.judge = value.try_into()?,
            "judge-crates" => self.judge_crates = value.try_into()?,
            "time-limit-ms" => self.time_limit_ms = value.try_into()?,
            "memory-limit-mb" => self.memory_limit_mb = value.try_into()?,
            "input-file" => self.input_file = Some(file_name(value)?),
            "output-file" => self.output_file = Some(file_name(value)?),
            "compare" => self.compare = Some(value.try_into::<String>()?.parse()?),
            "ignore-case" => self.ignore_case = value.try_into()?,
            "tolerance" => self.tolerance = value.try_into()?,
            "any-answer" => self.any_answer = value.try_into()?,
            "protocol" => self.protocol = value.try_into::<String>()?.parse()?,
            "checker" => self.checker = value.try_into()?,
            "interactor" => self.interactor = value.try_into()?,
            "unsolved" => self.unsolved = value.try_into()?,
            _ => bail!("unknown field `{key}`, expected one of {}", Self::KEYS.replace(' ', ", ")),
        }
        Ok(())
    }

    /// Where the program gets its input and puts its output.
    pub fn file_io(&self) -> FileIo {
        FileIo { input: self.input_file.clone(), output: self.output_file.clone() }
    }
}

impl Manifest {
    /// Reads the manifest in `dir`. An error names the manifest and the line.
    pub fn read(dir: &Path) -> Result<Self> {
        let path = dir.join("Cargo.toml");
        Self::parse(&read_text(&path)?).with_context(|| format!("in {}", path.display()))
    }

    /// Reads a manifest's text.
    pub fn parse(text: &str) -> Result<Self> {
        let document: Table = text.parse()?;
        let package = document.get("package").context("there is no [package]")?;
        let name = package.get("name").and_then(Value::as_str).context("[package] has no `name`")?.to_owned();
        let mut table = ProblemTable::default();
        if let Some(settings) = package.get("metadata").and_then(|metadata| metadata.get("problem")) {
            for (key, value) in settings.as_table().context("`package.metadata.problem` is not a table")? {
                let place = || format!("line {}, `{key}`", line_of(text, key).unwrap_or(1));
                table.set(key, value.clone()).with_context(place)?;
            }
        }
        if let Some(tolerance) = table.tolerance {
            ensure!((0.0..f64::INFINITY).contains(&tolerance), "`tolerance` must be 0 or more, found {tolerance}");
            ensure!(
                tolerance < 1.0,
                "`tolerance = {tolerance:e}` lets wrong numbers pass; you probably meant `{0}`\n\
                 help: run `contest set {name} tolerance={0}`",
                likely_tolerance(tolerance)
            );
            ensure!(
                table.checker.is_none(),
                "`tolerance` has no effect together with `checker`\n\
                 help: remove one of them, as with `contest set {name} tolerance=`"
            );
        }
        if let (Some(input), Some(output)) = (&table.input_file, &table.output_file) {
            ensure!(
                !input.as_str().eq_ignore_ascii_case(output.as_str()),
                "`input-file` and `output-file` are both {input}\n\
                 help: change one of them, as with `contest set {name} output-file=output.txt`"
            );
        }
        ensure!(
            table.interactor.is_none() || !table.file_io().is_used(),
            "an `interactor` talks on stdin and stdout, so it cannot go with `input-file` or `output-file`\n\
             help: remove one side, as with `contest set {name} input-file= output-file=`"
        );
        Ok(Self { name, table })
    }
}

fn file_name(value: Value) -> Result<FileName> {
    FileName::try_from(value.try_into::<String>()?).map_err(Error::msg)
}

/// The number of the line that holds a key of the problem's table.
fn line_of(manifest: &str, key: &str) -> Option<usize> {
    let document = DeTable::parse(manifest).ok()?;
    let mut value = document.get_ref().get("package")?;
    for name in ["metadata", "problem", key] {
        value = value.get_ref().get(name)?;
    }
    Some(manifest[..value.span().start].matches('\n').count() + 1)
}

/// What somebody may mean by a tolerance of 1 or more.
fn likely_tolerance(written: f64) -> String {
    match written {
        100.0.. => format!("{written:e}").replace('e', "e-"),
        // This is a number of decimal places.
        2.0.. => format!("1e-{written:.0}"),
        _ => "1e-6".into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn table(keys: &str) -> Result<ProblemTable> {
        Ok(Manifest::parse(&format!("[package]\nname = 'p'\n[package.metadata.problem]\n{keys}"))?.table)
    }

    #[test]
    fn every_key_of_the_first_format_opens() {
        let keys = "title = 'T'\nurl = 'U'\njudge = 'boj'\ntime-limit-ms = 1\nmemory-limit-mb = 2\n\
                    checker = 'jury'\ninteractor = 'I'\nunsolved = true";
        let expected = ProblemTable {
            title: Some("T".into()),
            url: Some("U".into()),
            judge: Some("boj".into()),
            time_limit_ms: NonZeroU64::new(1),
            memory_limit_mb: NonZeroU64::new(2),
            checker: Some("jury".into()),
            interactor: Some("I".into()),
            unsolved: true,
            ..ProblemTable::default()
        };
        assert_eq!(table(keys).unwrap(), expected);
        assert_eq!(table("tolerance = 1e-6").unwrap().tolerance, Some(1e-6));
    }

    #[test]
    fn a_bad_setting_is_named() {
        for (keys, cause) in [
            ("timelimit = 1", "unknown field `timelimit`"),
            ("time-limit-ms = 0", "line 4"),
            ("input-file = '../in'", "plain file name"),
            (r"input-file = 'C:\in'", "plain file name"),
            ("output-file = '..'", "plain file name"),
            ("output-file = ''", "plain file name"),
            ("input-file = 'a'\noutput-file = 'A'", "are both a"),
            ("input-file = 'a'\ninteractor = 'jury'", "cannot go with"),
            ("tolerance = nan", "`tolerance` must be 0 or more"),
            ("tolerance = 0.1\nchecker = 'jury'", "remove one"),
        ] {
            let error = format!("{:#}", table(keys).unwrap_err());
            assert!(error.contains(cause), "{error}");
        }
    }
}
