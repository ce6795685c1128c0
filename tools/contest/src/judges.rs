//! Judge profiles: the built-in ones, with the workspace's changes.

use crate::cli::WrongCall;
use anyhow::{Context, Result, bail};
use contest_bundler::{Bundle, Edition, Provided};
use serde::Deserialize;
use serde_json::{Map, Value};
use std::collections::BTreeMap;

#[derive(Debug, Deserialize, PartialEq)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Profile {
    pub editions: Vec<Edition>,
    pub flags: Vec<String>,
    source_limit_bytes: Option<usize>,
    source_limit_characters: Option<usize>,
    crates: BTreeMap<String, Crate>,
}

/// A crate that the judge provides, written as in a manifest.
#[derive(Debug, Deserialize, PartialEq)]
#[serde(untagged, deny_unknown_fields, expecting = "a version, or a table with `version` and `features`")]
enum Crate {
    Version(String),
    Detailed {
        version: String,
        #[serde(default)]
        features: Vec<String>,
    },
}

/// With no judge, any edition and any size will do.
impl Default for Profile {
    fn default() -> Self {
        Self {
            editions: Vec::new(),
            flags: vec!["-O".into()],
            source_limit_bytes: None,
            source_limit_characters: None,
            crates: BTreeMap::new(),
        }
    }
}

impl Profile {
    /// `workspace` is the `[workspace.metadata]` table.
    pub fn find(name: &str, workspace: &Value) -> Result<Self> {
        type Table = BTreeMap<String, Map<String, Value>>;
        let mut profiles: Table = toml::from_str(include_str!("../judges.toml"))?;
        let changes = workspace.get("judges").map(Table::deserialize).transpose();
        for (judge, keys) in
            changes.context("in [workspace.metadata.judges] of the workspace's Cargo.toml")?.into_iter().flatten()
        {
            profiles.entry(judge).or_default().extend(keys);
        }
        let Some(keys) = profiles.remove(name) else {
            let known = Vec::from_iter(profiles.into_keys()).join(", ");
            bail!(WrongCall(format!(
                "there is no judge `{name}`. Choose one of {known}, or add [workspace.metadata.judges.{name}]"
            )));
        };
        serde_json::from_value(keys.into())
            .with_context(|| format!("in [workspace.metadata.judges.{name}] of the workspace's Cargo.toml"))
    }

    pub fn provided(&self) -> Vec<Provided> {
        let provided = self.crates.iter().map(|(name, entry)| match entry {
            Crate::Version(version) => Provided::new(name, version.trim_start_matches('='), &[]),
            Crate::Detailed { version, features } => Provided::new(name, version.trim_start_matches('='), features),
        });
        provided.collect()
    }

    pub fn check_size(&self, bundle: &Bundle) -> Result<()> {
        let sizes = [
            (bundle.source.len(), self.source_limit_bytes, "bytes"),
            (bundle.source.chars().count(), self.source_limit_characters, "characters"),
        ];
        for (size, limit, unit) in sizes {
            if let Some(limit) = limit.filter(|&limit| size > limit) {
                let parts: String = bundle.sizes.iter().map(|(name, size)| format!("\n{size:>9} {name}")).collect();
                bail!("the file has {size} {unit}, and the judge takes {limit}. Bytes by crate:{parts}");
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn a_workspace_overrides_one_key_or_adds_a_judge() {
        let settings =
            json!({"judges": {"kattis": {"source-limit-bytes": 9}, "ours": {"editions": [2018]}, "bad": {"limit": 1}}});
        let kattis = Profile::find("kattis", &settings).unwrap();
        assert_eq!((kattis.editions, kattis.source_limit_bytes), (vec![Edition::E2021], Some(9)));
        assert_eq!(
            Profile::find("ours", &settings).unwrap(),
            Profile { editions: vec![Edition::E2018], ..Profile::default() }
        );
        assert!(format!("{:#}", Profile::find("bad", &settings).unwrap_err()).contains("unknown field `limit`"));
        assert!(Profile::find("nowhere", &settings).unwrap_err().to_string().contains("kattis, library-checker, ours"));
    }
}
