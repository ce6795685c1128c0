//! Judge profiles: the built-in ones, with the workspace's changes.

use crate::{Compare, workspace_manifest};
use anyhow::{Context, Error, Result, bail};
use std::collections::BTreeMap;
use std::fmt;
use std::num::NonZeroU64;
use std::path::Path;

type Profiles = BTreeMap<String, toml::Table>;

/// How a judge compiles, runs and compares.
#[derive(Clone, Debug, PartialEq)]
pub struct Profile {
    /// The version of its compiler.
    pub rustc: Option<RustVersion>,
    /// The years of the editions that it offers. With none, any will do.
    pub editions: Vec<u16>,
    /// Its compiler flags.
    pub flags: Vec<String>,
    /// The most bytes that a source file may have.
    pub source_limit_bytes: Option<usize>,
    /// The most characters that a source file may have.
    pub source_limit_characters: Option<usize>,
    /// How it compares an output with the answer.
    pub compare: Compare,
    /// Whether that comparison ignores the case of letters.
    pub ignore_case: bool,
    /// The stack that a program gets.
    pub stack: Stack,
    /// The memory limit of most of its problems, in units of 2²⁰ bytes.
    pub memory_limit_mb: Option<NonZeroU64>,
    /// Whether a Rust program may start threads.
    pub threads: bool,
    /// What counts toward the memory limit.
    pub memory: Memory,
    /// The most that a program may write to stdout.
    pub output_limit: Option<OutputLimit>,
    /// The crates that it provides, by name.
    pub crates: BTreeMap<String, ProvidedCrate>,
}

/// A release of Rust, written as `"1.89"` or `"1.89.0"`.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub struct RustVersion {
    /// The 89 of 1.89.
    pub minor: u32,
}

/// The stack that a judge gives.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Stack {
    /// The profile does not say.
    #[default]
    Unknown,
    /// Only the memory limit applies.
    Unlimited,
    /// This many units of 2²⁰ bytes.
    Mebibytes(NonZeroU64),
}

/// What counts toward a judge's memory limit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Memory {
    /// The pages that a program has touched.
    Resident,
    /// All that it has asked for, touched or not.
    Requested,
}

/// A limit on output, written in units of 2²⁰ bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OutputLimit {
    /// The limit in bytes.
    pub bytes: u64,
}

/// A crate that a judge provides, written as in a manifest.
#[derive(Clone, Debug, PartialEq)]
pub enum ProvidedCrate {
    /// Its exact version, with its default features.
    Version(String),
    /// Its version and its other features.
    Detailed {
        /// Its exact version.
        version: String,
        /// The features that are on besides the default ones.
        features: Vec<String>,
    },
}

/// The error for a name that no profile has.
#[derive(Clone, Debug)]
pub struct UnknownJudge(String);

/// With no judge, any edition and any size will do.
impl Default for Profile {
    fn default() -> Self {
        Self {
            rustc: None,
            editions: Vec::new(),
            flags: vec!["-O".into()],
            source_limit_bytes: None,
            source_limit_characters: None,
            compare: Compare::Tokens,
            ignore_case: false,
            stack: Stack::Unknown,
            memory_limit_mb: None,
            threads: true,
            memory: Memory::Resident,
            output_limit: None,
            crates: BTreeMap::new(),
        }
    }
}

impl Profile {
    /// Every key, with spaces between them.
    pub(crate) const KEYS: &str = "rustc editions flags source-limit-bytes source-limit-characters compare ignore-case \
                                   stack-mb memory-limit-mb threads memory output-limit-mb crates";

    /// The profile of that name in any letter case, as it is in the workspace that holds `dir`.
    ///
    /// # Errors
    /// There is none, which is an [`UnknownJudge`], or the workspace's settings for it are wrong.
    pub fn find(name: &str, dir: &Path) -> Result<Self> {
        let mut profiles: Profiles = toml::from_str(include_str!("../judges.toml"))?;
        let (path, manifest) = workspace_manifest(dir)?.unwrap_or_default();
        let changes = manifest.get("workspace").and_then(|table| table.get("metadata")?.get("judges"));
        let changes = changes.map(|changes| changes.clone().try_into::<Profiles>()).transpose();
        let changes = changes.with_context(|| format!("in [workspace.metadata.judges] of {}", path.display()))?;
        for (judge, keys) in changes.into_iter().flatten() {
            profiles.entry(judge.to_lowercase()).or_default().extend(keys);
        }
        let Some(keys) = profiles.remove(&name.to_lowercase()) else {
            let known = Vec::from_iter(profiles.into_keys()).join(", ");
            let message =
                format!("there is no judge `{name}`. Choose one of {known}, or add [workspace.metadata.judges.{name}]");
            return Err(UnknownJudge(message).into());
        };
        let mut profile = Self::default();
        for (key, value) in keys {
            let place = || format!("`{key}` in [workspace.metadata.judges.{name}] of {}", path.display());
            profile.set(&key, value).with_context(place)?;
        }
        Ok(profile)
    }

    fn set(&mut self, key: &str, value: toml::Value) -> Result<()> {
        match key {
            "rustc" => self.rustc = Some(RustVersion::try_from(value).map_err(Error::msg)?),
            "editions" => self.editions = value.try_into()?,
            "flags" => self.flags = value.try_into()?,
            "source-limit-bytes" => self.source_limit_bytes = value.try_into()?,
            "source-limit-characters" => self.source_limit_characters = value.try_into()?,
            "compare" => self.compare = value.try_into::<String>()?.parse()?,
            "ignore-case" => self.ignore_case = value.try_into()?,
            "stack-mb" => self.stack = Stack::try_from(value).map_err(Error::msg)?,
            "memory-limit-mb" => self.memory_limit_mb = value.try_into()?,
            "threads" => self.threads = value.try_into()?,
            "memory" => {
                self.memory = match value.as_str() {
                    Some("resident") => Memory::Resident,
                    Some("requested") => Memory::Requested,
                    _ => bail!("found {value}, expected `resident` or `requested`"),
                }
            }
            "output-limit-mb" => {
                self.output_limit = Some(OutputLimit::try_from(value.try_into::<f64>()?).map_err(Error::msg)?);
            }
            "crates" => {
                for (name, entry) in value.try_into::<toml::Table>()? {
                    let provided = ProvidedCrate::of(entry).with_context(|| {
                        format!("`{name}` must be a version, or a table with `version` and `features`")
                    })?;
                    self.crates.insert(name, provided);
                }
            }
            _ => bail!("unknown field `{key}`, expected one of {}", Self::KEYS.replace(' ', ", ")),
        }
        Ok(())
    }
}

impl ProvidedCrate {
    fn of(entry: toml::Value) -> Option<Self> {
        let toml::Value::Table(mut table) = entry else { return Some(Self::Version(entry.as_str()?.into())) };
        let version = table.remove("version")?.as_str()?.into();
        let features = match table.remove("features") {
            Some(features) => features.try_into().ok()?,
            None => Vec::new(),
        };
        table.is_empty().then_some(Self::Detailed { version, features })
    }
}

impl TryFrom<toml::Value> for Stack {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        let size = value.as_integer().and_then(|size| NonZeroU64::new(size.try_into().ok()?)).map(Self::Mebibytes);
        let unlimited = (value.as_str() == Some("unlimited")).then_some(Self::Unlimited);
        size.or(unlimited).ok_or("`stack-mb` must be a number above 0, or \"unlimited\"")
    }
}

impl TryFrom<f64> for OutputLimit {
    type Error = &'static str;

    fn try_from(mebibytes: f64) -> Result<Self, Self::Error> {
        if mebibytes > 0.0 && mebibytes.is_finite() {
            Ok(Self { bytes: (mebibytes * f64::from(1 << 20)) as u64 })
        } else {
            Err("`output-limit-mb` must be a number above 0")
        }
    }
}

impl TryFrom<toml::Value> for RustVersion {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        let parts: Vec<_> = value.as_str().unwrap_or_default().split('.').map(str::parse::<u32>).collect();
        match parts[..] {
            [Ok(1), Ok(minor)] | [Ok(1), Ok(minor), Ok(_)] => Ok(Self { minor }),
            _ => Err("`rustc` must be a version in quotes, such as \"1.89\""),
        }
    }
}

impl fmt::Display for RustVersion {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "1.{}", self.minor)
    }
}

impl fmt::Display for UnknownJudge {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for UnknownJudge {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_workspace_overrides_one_key_or_adds_a_judge() {
        let root = tempfile::tempdir().unwrap();
        let settings = "[workspace.metadata.judges]\nkattis.source-limit-bytes = 9\nours.editions = [2018]\nbad.limit = 1\nflat.stack-mb = 0\nnew.rustc = '1.100.1'\nfloat.rustc = 1.80";
        std::fs::write(root.path().join("Cargo.toml"), settings).unwrap();
        let find = |name| Profile::find(name, &root.path().join("crates/a"));
        let kattis = find("kattis").unwrap();
        assert_eq!((kattis.editions, kattis.source_limit_bytes, kattis.ignore_case), (vec![2021], Some(9), true));
        assert_eq!(find("ours").unwrap(), Profile { editions: vec![2018], ..Profile::default() });
        assert!(format!("{:#}", find("bad").unwrap_err()).contains("unknown field `limit`"));
        assert!(format!("{:#}", find("flat").unwrap_err()).contains("`stack-mb` must be"));
        assert_eq!(find("new").unwrap().rustc, Some(RustVersion { minor: 100 }));
        assert!(format!("{:#}", find("float").unwrap_err()).contains("`rustc` must be a version in quotes"));
        assert!(find("nowhere").unwrap_err().to_string().contains("kattis, library-checker, luogu, new, ours"));
    }
}
