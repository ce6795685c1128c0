//! Making a workspace, and giving a problem its crate.

mod address;
mod draft;
mod file_io;
mod for_judge;
pub mod import;
pub mod library;
mod names;
pub mod own_workspace;
mod sent;
mod template;

pub use address::submit_page;
pub use draft::{Draft, Sample};
pub use template::{BLANK_INTERACTOR, BLANK_JURY};

use crate::system::files;
use crate::system::staging::Staging;
use crate::terminal::print;
use crate::workspace::{Workspace, jury_target, manifest};
use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::Package;
use contest_builder::package_dir;
use contest_problem::{Compare, FileName, Manifest, ProblemTable, Task, read_text};
use fs_err as fs;
use names::Names;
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

/// Makes the problem's crate, or adds what is missing to the one that it has. Returns the file of its solution.
pub fn add(workspace: &Workspace, draft: &Draft) -> Result<PathBuf> {
    ensure_possible(workspace)?;
    // Another run may be adding the same problem. Once it is this one's turn, the workspace is read again.
    let _turn = workspace.take_turn("new")?;
    let workspace = &Workspace::open(Some(&workspace.root().join("Cargo.toml")))?;
    let known = workspace.problems(None)?.into_iter().find(|package| draft.is(&package.name, &identity(package)));
    let dir = match known {
        Some(package) if draft.is_name_chosen && package.name != draft.name => {
            bail!("this problem is already there, as `{}`\nhelp: leave out --name to add to it", package.name)
        }
        Some(package) => {
            let changes = update(workspace, package, draft)?;
            let added = print::count(changes.added, "sample");
            print::result(format_args!(
                "{}: already there; added {added}",
                files::shown(package_dir(package)).display()
            ));
            for change in &changes.taken {
                print::result(format_args!("  {}", print::one_line(change)));
            }
            for difference in &changes.kept {
                print::warning(print::one_line(difference));
            }
            package_dir(package).into()
        }
        None => {
            let dir = create(workspace, draft)?;
            let samples = print::count(draft.samples.len(), "sample");
            print::result(format_args!("{}: created, with {samples}", files::shown(&dir).display()));
            dir
        }
    };
    let Manifest { name, table } = Manifest::read(&dir)?;
    for caveat in &draft.caveats {
        print::warning(print::one_line(&caveat.for_crate(&name)));
    }
    if table.file_io().is_used() {
        print::note(print::one_line(&format!("a solution to this problem {}", table.file_io())));
    }
    if known.is_none() {
        warn_of_unknown_judge(&name, &table);
    }
    Ok(solution_file(&dir, known))
}

/// A crate that the user has laid out may have its binary elsewhere than the template has.
fn solution_file(dir: &Path, package: Option<&Package>) -> PathBuf {
    let usual = dir.join("src").join("main.rs");
    match package.and_then(|package| package.targets.iter().find(|target| target.is_bin())) {
        Some(binary) if !usual.is_file() => binary.src_path.clone().into(),
        _ => usual,
    }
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

    // Cargo must never see half a crate, so it is made whole elsewhere.
    let scratch = Staging::new_in(root).with_context(|| format!("cannot write in {}", root.display()))?;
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
        if path == Path::new(jury_target::FILE) && !wants_jury(&draft.table) {
            continue;
        }
        let solution = draft.solution.as_ref().filter(|_| path == Path::new("src/main.rs"));
        files::create(&made.join(path), solution.unwrap_or(&text))?;
    }
    fs::create_dir_all(made.join("cases"))?;
    jury_target::fit(&made)?;
    sent::store(draft, &made)?;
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
        bail!("a new crate would not be a member of the workspace\nhelp: add \"crates/**/src/..\" to its `members`");
    }
    Ok(dir)
}

/// Takes the judge's samples and limits. What the user has changed is never touched.
fn update(workspace: &Workspace, package: &Package, draft: &Draft) -> Result<sent::Changes> {
    let dir = package_dir(package);
    let before = Manifest::read(dir)?.table;
    let changes = sent::store(draft, dir)?;
    // A crate that was made from the URL alone learns the rest.
    if before.title.is_none() && draft.table.title.is_some() {
        manifest::change_metadata(dir, |table| add_missing(table, &draft.table))?;
    }
    refit(workspace, package, &before, &Manifest::read(dir)?.table)?;
    Ok(changes)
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
        files::amend(&dir.join(&path), &text)?;
        print::note(format_args!(
            "{} was still the template, and now fits the settings",
            files::shown(&dir.join(&path)).display()
        ));
        if new.file_io().is_used() {
            let manifest = package.manifest_path.as_std_path();
            files::amend(manifest, &with_shared_io(&fs::read_to_string(manifest)?)?)?;
        }
    }
    if wants_jury(new) {
        add_jury(workspace, package, new)?;
    }
    Ok(())
}

fn wants_jury(table: &ProblemTable) -> bool {
    [&table.checker, &table.interactor].iter().any(|helper| helper.as_deref() == Some("jury"))
}

/// Gives a problem the template's `jury.rs`, unless it has one or its workspace has no library for that.
pub fn add_jury(workspace: &Workspace, package: &Package, table: &ProblemTable) -> Result<()> {
    let dir = package_dir(package);
    let path = dir.join(jury_target::FILE);
    if !path.exists() && jury_target::is_declared(dir, "contest-jury")? {
        let template = template::render(workspace.root(), &package.name, table)?;
        files::create(&path, &template[Path::new(jury_target::FILE)])?;
        print::note(format_args!("created {}", files::shown(&path).display()));
    }
    jury_target::fit_member(dir)
}

/// A solution for file IO needs shared-io, which the user's template may do without.
fn with_shared_io(manifest: &str) -> Result<String> {
    manifest::with_dependency(manifest, "shared-io", InlineTable::from_iter([("workspace", true)]).into())
}

fn add_missing(table: &mut dyn TableLike, metadata: &ProblemTable) {
    for (key, value) in settings_of(metadata) {
        table.entry(key).or_insert(value.into());
    }
}

/// The keys that a new problem can have, each with its value.
fn settings_of(metadata: &ProblemTable) -> Vec<(&'static str, Value)> {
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
        ("checker", text(&metadata.checker)),
        ("any-answer", metadata.any_answer.then(|| true.into())),
    ];
    entries.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
}

fn compare_name(compare: Compare) -> &'static str {
    match compare {
        Compare::Lines => "lines",
        Compare::TokensByLine => "tokens-by-line",
        Compare::Tokens => "tokens",
    }
}
