//! One call of the compiler in the reference build, as `wrapper` recorded it.

use super::Recorded;
use anyhow::{Context, Result};
use cargo_metadata::diagnostic::Diagnostic;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub struct Unit {
    /// The path of its outputs, without `lib` and without an extension.
    pub stem: PathBuf,
    pub package_dir: PathBuf,
    /// The folder that the paths in its messages start from.
    pub working_dir: PathBuf,
    arguments: Vec<String>,
    messages: Vec<String>,
}

impl Unit {
    /// Reads the record behind a library or a program. A crate that was left out has none.
    pub fn behind(stem: &Path) -> Result<Option<Self>> {
        let path = stem.with_extension("record");
        let text = std::fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))?;
        let mut fields = text.split('\0').map(String::from);
        let (Some(package_dir), Some(working_dir)) = (fields.next(), fields.next()) else { return Ok(None) };
        Ok(Some(Self {
            stem: stem.into(),
            package_dir: package_dir.into(),
            working_dir: working_dir.into(),
            arguments: fields.by_ref().take_while(|field| !field.is_empty()).collect(),
            messages: fields.collect(),
        }))
    }

    fn values<'u>(&'u self, option: &'u str) -> impl Iterator<Item = &'u str> {
        self.arguments.windows(2).filter(move |pair| pair[0] == option).map(|pair| pair[1].as_str())
    }

    pub fn is_procedural_macro(&self) -> bool {
        self.values("--crate-type").any(|kind| kind == "proc-macro")
    }

    pub fn features(&self) -> impl Iterator<Item = &str> {
        self.values("--cfg").filter_map(|option| option.strip_prefix("feature=")).map(|name| name.trim_matches('"'))
    }

    /// The name that it knows each dependency by, and that dependency's stem.
    pub fn externs(&self) -> impl Iterator<Item = (&str, PathBuf)> {
        self.values("--extern").filter_map(|value| {
            let (name, library) = value.split_once('=')?;
            let file = Path::new(library).file_stem()?.to_str()?;
            let has_prefix = !library.ends_with(".dll");
            Some((name, Path::new(library).with_file_name(if has_prefix { file.strip_prefix("lib")? } else { file })))
        })
    }

    pub fn diagnostics(&self) -> impl Iterator<Item = Diagnostic> {
        self.messages.iter().filter_map(|line| serde_json::from_str(line).ok())
    }

    /// What procedural macros wrote for it.
    pub fn expansions(&self) -> Vec<Recorded> {
        Recorded::parse_all(&std::fs::read_to_string(self.stem.with_extension("expansions")).unwrap_or_default())
    }

    pub fn crate_name(&self) -> &str {
        self.values("--crate-name").next().unwrap_or_default()
    }

    /// The library that another crate is compiled with.
    pub fn library(&self) -> PathBuf {
        use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
        let (prefix, suffix) = if self.is_procedural_macro() { (DLL_PREFIX, DLL_SUFFIX) } else { ("lib", ".rlib") };
        self.stem.with_file_name(format!("{prefix}{}{suffix}", self.stem.file_name().unwrap_or_default().display()))
    }

    /// Its LLVM text.
    pub fn code(&self) -> PathBuf {
        self.stem.with_extension("ll")
    }

    pub fn built_at(&self) -> Option<SystemTime> {
        self.stem.with_extension("record").metadata().and_then(|data| data.modified()).ok()
    }

    /// Whether its sources still hold what it was built from. Cargo goes by their times, which `mv` can set back.
    /// If they do not, Cargo is made to build it again.
    pub fn verify_sources(&self, build_start: SystemTime) -> Result<bool> {
        let (stamp, mut hasher) = (self.stem.with_extension("stamp"), DefaultHasher::new());
        let listing = std::fs::read_to_string(self.stem.with_extension("d"))?;
        for file in listing.lines().filter_map(|line| line.strip_suffix(':')) {
            std::fs::read(self.working_dir.join(file.replace("\\ ", " "))).ok().hash(&mut hasher);
        }
        let hash = hasher.finish().to_string();
        if self.built_at().is_some_and(|time| time >= build_start) {
            std::fs::write(stamp, hash)?;
            return Ok(true);
        }
        if std::fs::read_to_string(stamp).is_ok_and(|known| known == hash) {
            return Ok(true);
        }
        for output in [self.library(), self.stem.with_extension(std::env::consts::EXE_EXTENSION)] {
            std::fs::remove_file(output).ok();
        }
        Ok(false)
    }
}
