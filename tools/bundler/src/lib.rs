//! Turns a Cargo binary and its dependencies into one source file with the same meaning, or refuses.
//!
//! The stages, in order:
//!
//! 1. `graph` and `load` read each crate into one text, and settle its features.
//! 2. `link` makes the crates modules of one file.
//! 3. `shrink` drives `prune`, which drops unused code, and `migrate`, which brings old editions up to date.
//! 4. `render` lays the file out, and the judge's compiler compiles it.
#![warn(missing_docs)]

mod builtins;
mod cache;
mod cargo;
mod cfg;
mod edition;
mod graph;
mod link;
mod load;
mod migrate;
mod notice;
mod probe;
mod prune;
mod render;
mod rustc;
mod sections;
mod shrink;
mod sources;
mod syntax;
mod text;
mod tidy;

pub use edition::Edition;

use anyhow::{Result, bail};
use cargo::Cargo;
use cargo_metadata::{Metadata, Package, Target};
use render::{Layout, Rendered};
use rustc::Rustc;
use serde::{Deserialize, Serialize};
use sources::Sources;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use text::Text;

/// How the judge compiles, and what the file says about itself.
#[derive(Clone, Debug, Default, Hash)]
pub struct Options {
    /// Lines of text for the comment that opens the file.
    pub header: Vec<String>,
    /// The editions that the judge offers. If there are none, the newest among the crates is used.
    pub editions: Vec<Edition>,
    /// The judge's compiler flags.
    pub flags: Vec<String>,
    /// The judge's compiler, for the final compile.
    pub rustc: Option<PathBuf>,
}

impl Options {
    /// The flags that decide which code is compiled.
    fn cfg_flags(&self) -> Vec<String> {
        let follows_cfg = |at: usize| at > 0 && self.flags[at - 1] == "--cfg";
        let flags = self.flags.iter().enumerate();
        flags.filter(|&(at, flag)| flag.starts_with("--cfg") || follows_cfg(at)).map(|(_, flag)| flag.clone()).collect()
    }
}

/// A file that the judge's compiler has compiled.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Bundle {
    /// The text to paste.
    pub source: String,
    /// The edition to select.
    pub edition: Edition,
    /// The bytes that each crate takes.
    pub sizes: Vec<(String, usize)>,
    /// What the user should know about it.
    pub notes: Vec<String>,
    /// The source files that it was made from.
    pub inputs: Vec<PathBuf>,
    /// The compiled program, in the workspace's target folder.
    #[serde(skip)]
    pub binary: PathBuf,
}

struct Job<'j> {
    cargo: Cargo<'j>,
    options: &'j Options,
    progress: &'j dyn Fn(&str),
}

/// Bundles the `binary` target of `package`, and tells `progress` about each step.
///
/// # Errors
/// The code does not compile, or cannot be bundled with its meaning unchanged. The message names the place.
pub fn bundle(
    metadata: &Metadata,
    package: &Package,
    binary: &Target,
    options: &Options,
    progress: &dyn Fn(&str),
) -> Result<Bundle> {
    let job = Job { cargo: Cargo::new(metadata, package, &binary.name), options, progress };
    let judge = Rustc::new(options.rustc.as_deref(), options.flags.clone())?;
    let dir = tempfile::tempdir()?;

    progress("reading the crates");
    let mut sources = Sources::new(metadata.workspace_root.as_std_path());
    let mut crates = graph::load_crates(&job.cargo, binary, &mut sources)?;
    let linked = link::link(&mut crates, &mut sources)?;
    let notices: Vec<_> = crates.iter().map(|krate| notice::notice(krate, metadata)).collect();

    let editions: Vec<_> = crates.iter().map(|krate| krate.edition).collect();
    let inputs = (linked.as_str(), &sources, editions, &notices, options, judge.ask(dir.path(), &["-vV"])?);
    let folder = metadata.target_directory.join("contest/bundles").join(package.name.as_str());
    let entry = cache::Entry::new(folder.as_std_path(), inputs);
    if let Some(bundle) = entry.load() {
        return Ok(bundle);
    }

    let shrink::Shrunk { texts, edition, mut notes } =
        shrink::shrink(&job, &linked, &crates, dir.path(), &mut sources)?;
    notes.extend(sources.review(&texts[0])?);
    for section in
        sections::sections(&texts[0], &crates)?.iter().filter(|section| crates[section.krate].script.is_some())
    {
        let name = &crates[section.krate].package.name;
        notes
            .push(format!("the build script of `{name}` ran on this machine, and the file keeps what it decided here"));
    }

    progress("compiling as the judge does");
    let layout = Layout { header: &options.header, edition, crates: &crates, notices: &notices };
    let attempt = |text| prove(&job, &layout, text, &judge, dir.path(), &sources);
    let Rendered { text, sizes, .. } = match (attempt(&texts[0]), texts.get(1)) {
        (Err(_), Some(fuller)) => {
            notes.push("kept some unused code, because the judge's compiler wants it".into());
            attempt(fuller)?
        }
        (result, _) => result?,
    };
    let binary = dir.path().join("Main").with_extension(std::env::consts::EXE_EXTENSION);
    entry.store(Bundle { source: text.as_str().into(), edition, sizes, notes, inputs: sources.paths(), binary })
}

/// Renders the file and compiles it. A lint that fires only because the crates are now one is switched off.
fn prove(job: &Job, layout: &Layout, text: &Text, judge: &Rustc, dir: &Path, sources: &Sources) -> Result<Rendered> {
    let mut allowed = BTreeSet::new();
    loop {
        let file = layout.render(text, &allowed)?;
        let report = judge.compile(dir, file.text.as_str(), layout.edition, &[])?;
        if !report.compiled {
            job.cargo.ensure_it_compiles()?;
        }
        let is_not_the_authors = |at: usize| at >= file.solution_end || file.text.origin(at).is_none();
        let lints = report
            .diagnostics
            .iter()
            .filter(|said| rustc::is_error(said) || rustc::location(said).is_some_and(is_not_the_authors));
        let known = allowed.len();
        allowed.extend(lints.map(rustc::code).filter(|code| code.starts_with(char::is_lowercase)).map(String::from));
        match (allowed.len() > known, report.compiled) {
            (true, _) => {}
            (false, true) => return Ok(file),
            (false, false) => bail!(
                "the bundle does not compile with the judge's compiler and flags, in edition {}:\n{}\n\
                 Way round: do without what that compiler lacks, or pin an older version of that crate.",
                layout.edition,
                report.describe(&file.text, sources)
            ),
        }
    }
}
