//! The `[package.metadata.problem]` table.

use crate::{Compare, Protocol};
use anyhow::{Result, ensure};
use serde::Deserialize;
use std::num::NonZeroU64;

/// What a problem's manifest says about it. Every key may be left out, and an unknown key is an error.
#[derive(Clone, Debug, Default, Deserialize, PartialEq)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Metadata {
    /// The title, as the judge gives it.
    pub title: Option<String>,
    /// The address of the statement.
    pub url: Option<String>,
    /// The name of a judge profile.
    pub judge: Option<String>,
    /// The time limit.
    pub time_limit_ms: Option<NonZeroU64>,
    /// The memory limit, in units of 2²⁰ bytes.
    pub memory_limit_mb: Option<NonZeroU64>,
    /// The absolute or relative error allowed in a number.
    pub tolerance: Option<f64>,
    /// What decides whether an answer is right, where there are several.
    pub checker: Option<Checker>,
    /// The testlib interactor's command, for an interactive problem.
    pub interactor: Option<String>,
    /// Whether the workspace's tests skip this problem.
    pub unsolved: bool,
}

/// The keys of the table that [`Metadata`] does not have.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// Whether a bundle imports the crates that the judge provides.
    pub judge_crates: bool,
    /// How answers are compared, if not as the judge does.
    pub compare: Option<Compare>,
    /// Whether the case of letters is ignored, if not as the judge does.
    pub ignore_case: Option<bool>,
    /// How the checker and the interactor are called.
    pub protocol: Protocol,
}

/// The whole table. It is read in one piece, so that an error has its line and lists every key.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Table {
    title: Option<String>,
    url: Option<String>,
    judge: Option<String>,
    judge_crates: bool,
    time_limit_ms: Option<NonZeroU64>,
    memory_limit_mb: Option<NonZeroU64>,
    compare: Option<Compare>,
    ignore_case: Option<bool>,
    tolerance: Option<f64>,
    protocol: Protocol,
    checker: Option<Checker>,
    interactor: Option<String>,
    unsolved: bool,
}

/// The `checker` setting.
#[derive(Clone, Debug, Deserialize, PartialEq)]
#[serde(from = "String")]
pub enum Checker {
    /// `"jury"`: the `check` function in the problem's `jury.rs`.
    Jury,
    /// Anything else: the command of a testlib checker.
    Testlib(String),
}

impl From<String> for Checker {
    fn from(setting: String) -> Self {
        if setting == "jury" { Self::Jury } else { Self::Testlib(setting) }
    }
}

/// Returns a manifest's package name and problem table.
pub(crate) fn parse(manifest: &str) -> Result<(String, Metadata, Settings)> {
    #[derive(Deserialize)]
    struct Manifest {
        package: Package,
    }
    #[derive(Deserialize)]
    struct Package {
        name: String,
        #[serde(default)]
        metadata: Tables,
    }
    #[derive(Default, Deserialize)]
    struct Tables {
        #[serde(default)]
        problem: Table,
    }

    let Package { name, metadata: Tables { problem } } = toml::from_str::<Manifest>(manifest)?.package;
    if let Some(tolerance) = problem.tolerance {
        ensure!((0.0..f64::INFINITY).contains(&tolerance), "`tolerance` must be 0 or more, found {tolerance}");
        ensure!(problem.checker.is_none(), "`tolerance` has no effect together with `checker`; remove one of them");
    }
    let Table { title, url, judge, time_limit_ms, memory_limit_mb, tolerance, checker, interactor, unsolved, .. } =
        problem;
    let metadata =
        Metadata { title, url, judge, time_limit_ms, memory_limit_mb, tolerance, checker, interactor, unsolved };
    let Table { judge_crates, compare, ignore_case, protocol, .. } = problem;
    Ok((name, metadata, Settings { judge_crates, compare, ignore_case, protocol }))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn table(keys: &str) -> Result<Metadata> {
        Ok(parse(&format!("[package]\nname = 'p'\n[package.metadata.problem]\n{keys}"))?.1)
    }

    #[test]
    fn every_key_of_the_first_format_opens() {
        let keys = "title = 'T'\nurl = 'U'\njudge = 'boj'\ntime-limit-ms = 1\nmemory-limit-mb = 2\n\
                    checker = 'jury'\ninteractor = 'I'\nunsolved = true";
        let expected = Metadata {
            title: Some("T".into()),
            url: Some("U".into()),
            judge: Some("boj".into()),
            time_limit_ms: NonZeroU64::new(1),
            memory_limit_mb: NonZeroU64::new(2),
            tolerance: None,
            checker: Some(Checker::Jury),
            interactor: Some("I".into()),
            unsolved: true,
        };
        assert_eq!(table(keys).unwrap(), expected);
        assert_eq!(table("tolerance = 1e-6").unwrap().tolerance, Some(1e-6));
    }

    #[test]
    fn a_bad_setting_is_named() {
        for (keys, cause) in [
            ("timelimit = 1", "unknown field `timelimit`"),
            ("time-limit-ms = 0", "line 4"),
            ("tolerance = nan", "`tolerance` must be 0 or more"),
            ("tolerance = 0.1\nchecker = 'jury'", "remove one"),
        ] {
            let error = table(keys).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
