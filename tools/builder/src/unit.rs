//! One call of the compiler, as `wrapper` recorded it.

use crate::Stamp;
use crate::cargo::is_local;
use crate::stamp::{FileState, listed_sources};
use anyhow::Result;
use cargo_metadata::Artifact;
use cargo_metadata::diagnostic::Diagnostic;
use fs_err as fs;
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX, EXE_SUFFIX};
use std::path::{Path, PathBuf};

/// One compiled crate.
#[derive(Debug)]
pub struct Unit {
    /// The path of its outputs, without `lib` and without an extension. No other unit has the same.
    pub stem: PathBuf,
    /// The folder of its package.
    pub package_dir: PathBuf,
    /// The folder that the paths in its messages start from.
    pub working_dir: PathBuf,
    /// What it was made from. This changes whenever the crate is compiled again.
    pub stamp: Stamp,
    /// Whether it only has empty outputs.
    pub(crate) is_skipped: bool,
    /// Its `OUT_DIR`, which is empty without a build script.
    pub(crate) script_dir: PathBuf,
    record: PathBuf,
    arguments: Vec<String>,
    messages: Vec<String>,
}

/// Whether a crate was compiled from what its sources hold now.
pub(crate) enum Freshness {
    Current,
    Outdated,
    /// Its stamp is lost, or something else has written its outputs.
    Unknown,
}

impl Unit {
    /// Finds the call that made an artifact, among the records of all crates of that name.
    pub(crate) fn of(artifact: &Artifact, records: &Path) -> Option<Self> {
        let package_dir = artifact.manifest_path.parent()?;
        let mut candidates = Vec::new();
        for entry in records.join(artifact.target.name.replace('-', "_")).read_dir().ok()?.flatten() {
            if entry.path().extension() == Some("record".as_ref())
                && let Some(unit) = Self::read(entry.path())
                && unit.package_dir == package_dir
            {
                candidates.push(unit);
            }
        }
        // Cargo names a library as rustc wrote it, but for a program it names a link or a copy.
        let files: Vec<&Path> = artifact.filenames.iter().map(|file| file.as_std_path()).collect();
        let by_path = candidates.iter().position(|unit| unit.products().iter().any(|it| files.contains(&&**it)));
        let is_original = |unit: &Self| files.iter().any(|file| is_copy(&unit.products()[0], file));
        let index = by_path.or_else(|| candidates.iter().position(is_original))?;
        Some(candidates.swap_remove(index))
    }

    fn read(record: PathBuf) -> Option<Self> {
        let text = fs::read_to_string(&record).ok()?;
        let mut fields = text.split('\0').map(String::from);
        Some(Self {
            is_skipped: fields.next()? == "skipped",
            package_dir: fields.next()?.into(),
            script_dir: fields.next()?.into(),
            working_dir: fields.next()?.into(),
            stem: Path::new(&fields.next()?).join(fields.next()?),
            arguments: fields.by_ref().take_while(|field| !field.is_empty()).collect(),
            messages: fields.collect(),
            stamp: Stamp::default(),
            record,
        })
    }

    /// What the compiler was called with, in [`working_dir`](Self::working_dir).
    pub fn arguments(&self) -> &[String] {
        &self.arguments
    }

    /// The name of the crate.
    pub fn crate_name(&self) -> &str {
        self.values("--crate-name").first().copied().unwrap_or_default()
    }

    /// Whether it is a crate of procedural macros.
    pub fn is_procedural_macro(&self) -> bool {
        self.values("--crate-type").contains(&"proc-macro")
    }

    /// Whether it was compiled with this `cfg` option.
    pub fn has_cfg(&self, option: &str) -> bool {
        self.values("--cfg").contains(&option)
    }

    /// The features that are on.
    pub fn features(&self) -> impl Iterator<Item = &str> {
        let features = self.values("--cfg").into_iter().filter_map(|option| option.strip_prefix("feature="));
        features.map(|name| name.trim_matches('"'))
    }

    /// The name that it knows each dependency by, and that dependency's stem.
    pub fn externs(&self) -> Vec<(&str, PathBuf)> {
        let mut externs = Vec::new();
        for value in self.values("--extern") {
            let Some((name, library)) = value.split_once('=') else { continue };
            // The name may follow options, as in `priv:name`.
            let name = name.rsplit(':').next().unwrap_or(name);
            let file = Path::new(library).file_stem().unwrap_or_default().to_string_lossy();
            let file = if library.ends_with(".dll") { &file } else { file.strip_prefix("lib").unwrap_or(&file) };
            let dependency = (name, Path::new(library).with_file_name(file));
            // A library whose metadata is a file of its own is passed twice.
            if !externs.contains(&dependency) {
                externs.push(dependency);
            }
        }
        externs
    }

    /// What the compiler said.
    pub fn diagnostics(&self) -> impl Iterator<Item = Diagnostic> {
        self.messages.iter().filter_map(|line| serde_json::from_str(line).ok())
    }

    /// The file that procedural macros could write to while it was compiled. They find it in `CONTEST_EXPANSIONS`.
    pub fn expansions_file(&self) -> PathBuf {
        self.record.with_extension("expansions")
    }

    /// Its LLVM text, if the flags asked for that.
    pub fn code(&self) -> PathBuf {
        self.output("", ".ll")
    }

    /// The folders in which it looked for libraries.
    pub(crate) fn search_paths(&self) -> Vec<&str> {
        self.values("-L")
    }

    /// The program or the library, and then the file that may hold the library's metadata.
    pub(crate) fn products(&self) -> Vec<PathBuf> {
        // A test has no crate type.
        if matches!(self.values("--crate-type")[..], [] | ["bin"]) {
            vec![self.output("", EXE_SUFFIX)]
        } else if self.is_procedural_macro() {
            vec![self.output(DLL_PREFIX, DLL_SUFFIX)]
        } else {
            vec![self.output("lib", ".rlib"), self.output("lib", ".rmeta")]
        }
    }

    /// Stamps it if Cargo has just compiled it, and otherwise reads its stamp.
    pub(crate) fn check(&mut self, artifact: &Artifact) -> Result<Freshness> {
        if !artifact.fresh {
            let mut sources = Vec::new();
            // Only a local package's sources can change.
            if is_local(&artifact.package_id) {
                sources = listed_sources(&self.output("", ".d"), &self.working_dir)?;
            }
            let mut outputs = self.products();
            outputs.extend([self.code(), self.record.clone(), self.expansions_file()]);
            self.stamp = Stamp::new(&sources, &outputs);
            self.stamp.save(&self.stamp_file())?;
            return Ok(Freshness::Current);
        }
        match Stamp::load(&self.stamp_file()) {
            Some(stamp) if stamp.outputs_hold() => self.stamp = stamp,
            _ => return Ok(Freshness::Unknown),
        }
        Ok(if self.stamp.sources_hold() { Freshness::Current } else { Freshness::Outdated })
    }

    pub(crate) fn stamp_file(&self) -> PathBuf {
        self.record.with_extension("stamp")
    }

    fn output(&self, prefix: &str, suffix: &str) -> PathBuf {
        self.stem.with_file_name(format!("{prefix}{}{suffix}", self.stem.file_name().unwrap_or_default().display()))
    }

    /// The values of an option that is written as `--name value` or as `--name=value`.
    fn values(&self, option: &str) -> Vec<&str> {
        let mut values = Vec::new();
        for (index, argument) in self.arguments.iter().enumerate() {
            if argument == option {
                values.extend(self.arguments.get(index + 1).map(String::as_str));
            } else if let Some(rest) = argument.strip_prefix(option) {
                values.push(rest.trim_start_matches('='));
            }
        }
        values
    }
}

fn is_copy(original: &Path, file: &Path) -> bool {
    let (Some(first), Some(second)) = (FileState::of(original), FileState::of(file)) else { return false };
    // A hard link has the same time too, and need not be read.
    first == second || first.len == second.len && fs::read(original).ok() == fs::read(file).ok()
}
