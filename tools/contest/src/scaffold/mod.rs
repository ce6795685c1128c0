//! Making a workspace, and giving a problem its crate.

mod address;
mod draft;
mod file_io;
mod for_judge;
pub mod import;
mod names;
pub mod own_workspace;
mod template;

pub use address::submit_page;
pub use draft::{Draft, Sample};
pub use template::{BLANK_INTERACTOR, BLANK_JURY};

use crate::system::files;
use crate::terminal::print;
use crate::workspace::{Workspace, manifest};
use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::Package;
use contest_builder::package_dir;
use contest_problem::{Compare, FileName, Manifest, ProblemTable, Task, find_cases, read_text};
use fs_err as fs;
use names::Names;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use toml_edit::{InlineTable, TableLike, Value};

pub fn ensure_possible(workspace: &Workspace) -> Result<()> {
    let manifest: toml::Value = toml::from_str(&read_text(&workspace.root().join("Cargo.toml"))?)?;
    let declared = ["workspace", "dependencies", "shared-io"].iter().try_fold(&manifest, |table, key| table.get(key));
    ensure!(
        declared.is_some(),
        "a new crate needs shared-io in [workspace.dependencies], but the workspace {} does not have it\n\
         help: make a workspace with `contest init DIR`, or pass the Cargo.toml of one with --manifest-path",
        workspace.root().display()
    );
    Ok(())
}

/// Makes the problem's crate, or adds what is missing to the one that it has.
pub fn add(workspace: &Workspace, draft: &Draft) -> Result<()> {
    ensure_possible(workspace)?;
    // Another run may be adding the same problem. Once it is this one's turn, the workspace is read again.
    let _turn = workspace.take_turn("new")?;
    let workspace = &Workspace::open(Some(&workspace.root().join("Cargo.toml")))?;
    let known = workspace.problems(None)?.into_iter().find(|package| draft.is(&package.name, &identity(package)));
    let (dir, news) = match known {
        Some(package) if draft.is_name_chosen && package.name != draft.name => {
            bail!("this problem is already there, as `{}`\nhelp: leave out --name to add to it", package.name)
        }
        Some(package) => (package_dir(package).into(), update(workspace, package, draft)?),
        None => (create(workspace, draft)?, format!("created, with {}", print::count(draft.samples.len(), "sample"))),
    };
    print::result(format_args!("{}: {news}", files::shown(&dir).display()));
    let Manifest { name, table } = Manifest::read(&dir)?;
    for caveat in &draft.caveats {
        print::warning(print::one_line(&caveat.for_crate(&name)));
    }
    tell_of_files(&name, &table, &draft.table);
    if known.is_none() {
        warn_of_unknown_judge(&name, &table);
    }
    Ok(())
}

/// `sent` is what the judge's page says, which a problem that was there already may not have stored.
fn tell_of_files(name: &str, stored: &ProblemTable, sent: &ProblemTable) {
    let file_io = sent.file_io();
    if !file_io.is_used() {
        return;
    }
    if file_io == stored.file_io() {
        return print::note(print::one_line(&format!("a solution to this problem {file_io}")));
    }
    let mut command = format!("contest set {name}");
    for (key, file) in [("input-file", &file_io.input), ("output-file", &file_io.output)] {
        let file = file.as_ref().map(|file| shlex::try_quote(file.as_str()).unwrap_or_default());
        command += &format!(" {key}={}", file.unwrap_or_default());
    }
    print::warning(print::one_line(&format!("a solution to this problem {file_io}; run `{command}`")));
}

fn warn_of_unknown_judge(name: &str, table: &ProblemTable) {
    let Some(url) = table.url.as_deref().and_then(|url| url::Url::parse(url).ok()) else { return };
    // Hacker Cup compiles nothing: contestants run their own programs.
    if table.judge.is_some() || url.path().contains("/hacker-cup/") {
        return;
    }
    print::warning(format_args!(
        "no judge profile is known for this page of {}, so `bundle` cannot check its edition, compiler or size limit\n  \
         help: add a profile, such as [workspace.metadata.judges.NAME] with `editions = [2021]`, to the workspace's \
         Cargo.toml\n  \
         help: `contest set {name} judge=NAME` then chooses it, or a built-in one",
        url.host_str().unwrap_or_default()
    ));
}

/// The title and the URL. A problem whose other settings are broken still owns those.
fn identity(package: &Package) -> ProblemTable {
    let text = |key: &str| package.metadata["problem"][key].as_str().map(String::from);
    ProblemTable { title: text("title"), url: text("url"), ..ProblemTable::default() }
}

pub fn create(workspace: &Workspace, draft: &Draft) -> Result<PathBuf> {
    let (root, crates) = (workspace.root(), workspace.root().join("crates"));
    let name = Names::of(workspace).take(&draft.name, &crates);
    let is_typed = draft.table.url.is_none() && draft.samples.is_empty() && draft.caveats.is_empty();
    if name != draft.name && (is_typed || draft.is_name_chosen) {
        bail!("the name `{}` is taken\nhelp: choose another with --name", draft.name);
    }

    // A folder in `crates/` without a manifest breaks the workspace, so the crate is made whole elsewhere.
    let scratch = tempfile::Builder::new()
        .prefix(".new-")
        .tempdir_in(root)
        .with_context(|| format!("cannot write in {}", root.display()))?;
    let made = scratch.path().join(&name);
    for (path, mut text) in template::render(root, &name, &draft.table)? {
        if path == Path::new("Cargo.toml") {
            let mut metadata = draft.table.clone();
            metadata.unsolved = true;
            text = manifest::edit_metadata(&text, |table| add_missing(table, &metadata))
                .and_then(|text| for_judge::adapt(&text, workspace, &metadata))
                .and_then(|text| if metadata.file_io().is_used() { with_shared_io(&text) } else { Ok(text) })
                .context("in the template's Cargo.toml.in")?;
        }
        let solution = draft.solution.as_ref().filter(|_| path == Path::new("src/main.rs"));
        files::create(&made.join(path), solution.unwrap_or(&text))?;
    }
    fs::create_dir_all(made.join("cases"))?;
    for sample in &draft.samples {
        files::add_case(&made.join(draft.samples_folder()), "sample", &sample.input, sample.output.as_deref())?;
    }
    Task::load(&made)?;

    let dir = crates.join(&name);
    fs::create_dir_all(&crates)
        .and_then(|()| fs::rename(&made, &dir))
        .with_context(|| format!("cannot create {}", dir.display()))?;
    let joined = Workspace::open(Some(&root.join("Cargo.toml")))
        .map(|now| now.programs().iter().any(|package| package.name == name));
    if !matches!(joined, Ok(true)) {
        fs::rename(&dir, &made)?;
        joined.context("the new crate would break the workspace, so it was not kept")?;
        bail!("a new crate would not be a member of the workspace\nhelp: add \"crates/*\" to its `members`");
    }
    Ok(dir)
}

/// Adds the samples whose input no case has. Cases, and code that the user has changed, are never touched.
fn update(workspace: &Workspace, package: &Package, draft: &Draft) -> Result<String> {
    let tokens = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let dir = package_dir(package).join(draft.samples_folder());
    let cases = if dir.exists() { find_cases(&dir)? } else { Vec::new() };
    let mut known: HashSet<String> =
        cases.iter().map(|case| Ok(tokens(&read_text(&case.input)?))).collect::<Result<_>>()?;
    let mut added = 0;
    for sample in draft.samples.iter().filter(|sample| known.insert(tokens(&sample.input))) {
        files::add_case(&dir, "sample", &sample.input, sample.output.as_deref())?;
        added += 1;
    }
    // A crate that was made from the URL alone learns the rest. After that, its settings are the user's.
    if identity(package).title.is_none() && draft.table.title.is_some() {
        manifest::change_metadata(package_dir(package), |table| add_missing(table, &draft.table))?;
        refit(workspace, package, &identity(package), &Manifest::read(package_dir(package))?.table)?;
    }
    Ok(format!("already there; added {}", print::count(added, "sample")))
}

/// Gives a crate the template's files for its new settings, where it still has those for the old ones.
pub fn refit(workspace: &Workspace, package: &Package, old: &ProblemTable, new: &ProblemTable) -> Result<()> {
    let dir = package_dir(package);
    let before = template::render(workspace.root(), &package.name, old)?;
    for (path, text) in template::render(workspace.root(), &package.name, new)? {
        let is_untouched = read_text(&dir.join(&path)).is_ok_and(|now| before.get(&path) == Some(&now) && now != text);
        if !is_untouched || path == Path::new("Cargo.toml") {
            continue;
        }
        files::replace(&dir.join(&path), &text)?;
        print::note(format_args!(
            "{} was still the template, and now fits the settings",
            files::shown(&dir.join(&path)).display()
        ));
        if new.file_io().is_used() {
            let manifest = package.manifest_path.as_std_path();
            files::replace(manifest, &with_shared_io(&fs::read_to_string(manifest)?)?)?;
        }
    }
    Ok(())
}

/// A solution for file IO needs shared-io, which the user's template may do without.
fn with_shared_io(manifest: &str) -> Result<String> {
    manifest::with_dependency(manifest, "shared-io", InlineTable::from_iter([("workspace", true)]).into())
}

fn add_missing(table: &mut dyn TableLike, metadata: &ProblemTable) {
    let text = |value: &Option<String>| value.as_deref().map(Value::from);
    let number = |value: Option<std::num::NonZeroU64>| value.map(|value| Value::from(value.get() as i64));
    let file = |name: &Option<FileName>| name.as_ref().map(|name| Value::from(name.as_str()));
    let entries = [
        ("title", text(&metadata.title)),
        ("url", text(&metadata.url)),
        ("contest", text(&metadata.contest)),
        ("letter", text(&metadata.letter)),
        ("judge", text(&metadata.judge)),
        ("time-limit-ms", number(metadata.time_limit_ms)),
        ("memory-limit-mb", number(metadata.memory_limit_mb)),
        ("input-file", file(&metadata.input_file)),
        ("output-file", file(&metadata.output_file)),
        ("compare", metadata.compare.map(|compare| compare_name(compare).into())),
        ("tolerance", metadata.tolerance.map(Value::from)),
        ("judge-crates", metadata.judge_crates.then(|| true.into())),
        ("interactor", text(&metadata.interactor)),
        ("unsolved", metadata.unsolved.then(|| true.into())),
    ];
    for (key, value) in entries.into_iter().filter_map(|(key, value)| Some((key, value?))) {
        table.entry(key).or_insert(value.into());
    }
}

fn compare_name(compare: Compare) -> &'static str {
    match compare {
        Compare::Lines => "lines",
        Compare::TokensByLine => "tokens-by-line",
        Compare::Tokens => "tokens",
    }
}
