//! The one place that decides which problem the user means.

use super::place::{Place, is_letter};
use super::{Workspace, names};
use crate::cli::{Selection, WrongCall};
use crate::system::fingerprint;
use crate::terminal::print;
use anyhow::{Result, bail};
use cargo_metadata::Package;
use contest_builder::package_dir;
use contest_test_all::CRATES;
use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// How many names an error lists.
const LISTED: usize = 5;

impl Workspace {
    /// The problems that a filter matches, or all of them. An archived one must be [entered](Self::enter) to be built.
    pub fn problems(&self, filter: Option<&str>) -> Result<Vec<&Package>> {
        let all = self.all_problems();
        let Some(filter) = filter else { return Ok(all) };
        let mut found = self.in_folder(&all, filter);
        found.extend(if is_letter(filter) { with_letter(&all, filter) } else { names::best_matches(&all, filter) });
        found.sort_by_key(|package| (&package.name, &package.manifest_path));
        found.dedup_by_key(|package| &package.manifest_path);
        if found.is_empty() {
            bail!(self.no_match(filter));
        }
        Ok(found)
    }

    /// The problems that are not archived.
    pub fn active_problems(&self) -> Vec<&Package> {
        self.programs().into_iter().filter(|package| is_problem(package)).collect()
    }

    /// The package that the user means. With no name, it is that of the current folder, or else the one edited last.
    pub fn find(&self, selection: &Selection) -> Result<&Package> {
        let package = match selection.problem.as_deref() {
            Some(name) => self.by_name(name)?,
            None => self.by_folder().or_else(|error| {
                let latest = edited_last(&self.active_problems()).ok_or(error)?;
                print::note(format_args!("using {}, which was added or edited last", latest.name));
                anyhow::Ok(latest)
            })?,
        };
        Ok(self.enter(package)?.1)
    }

    /// The package of the current folder, or the only one.
    pub fn current(&self) -> Result<&Package> {
        Ok(self.enter(self.by_folder()?)?.1)
    }

    fn all_problems(&self) -> Vec<&Package> {
        let mut all = [self.active_problems(), self.archived_problems()].concat();
        all.sort_by_key(|package| &package.name);
        all
    }

    fn by_folder(&self) -> Result<&Package> {
        match (self.holding(&fs_err::canonicalize(&self.here)?), &self.programs()[..]) {
            (Some(package), _) | (None, &[package]) => Ok(package),
            _ => {
                let mut candidates = self.active_problems();
                if candidates.is_empty() {
                    candidates = self.candidates();
                }
                candidates.sort_by_cached_key(|package| Reverse(last_edit(package)));
                bail!(with_names("name a problem, or run this in its folder", "The latest are", &candidates))
            }
        }
    }

    /// An active problem wins over an archived one that fits no better, so that no archived manifest has to be read.
    fn by_name(&self, name: &str) -> Result<&Package> {
        let programs = self.programs();
        let named = programs.iter().copied().find(|package| package.name == name);
        if let Some(package) = named.or_else(|| self.holding(&as_path(name)?)) {
            return Ok(package);
        }
        let active = self.active_problems();
        if is_letter(name) {
            let is_active = !with_letter(&active, name).is_empty();
            return self.by_letter(&if is_active { active } else { self.all_problems() }, name);
        }
        let mut found = names::best_matches(&active, name);
        if found.first().is_none_or(|best| names::is_outdone(best, &self.archive().folders(), name)) {
            found = names::best_matches(&self.all_problems(), name);
        }
        if found.is_empty() {
            found = names::best_matches(&programs, name);
        }
        self.only_one(found, name)
    }

    /// The problems below a folder, which is given by its path or by its place in `crates/`. Its archived part counts.
    fn in_folder<'w>(&self, problems: &[&'w Package], filter: &str) -> Vec<&'w Package> {
        let tops = [self.root().join(CRATES), self.archive().dir()];
        let mut folders = Vec::new();
        if let Some(path) = as_path(filter)
            && let Ok(root) = self.root().canonicalize()
            && let Ok(inside) = path.strip_prefix(root)
        {
            folders.push(self.root().join(inside));
        } else if !filter.is_empty() {
            folders.extend(tops.map(|top| top.join(filter)));
        }
        let is_inside = |package: &&Package| folders.iter().any(|folder| package_dir(package).starts_with(folder));
        problems.iter().copied().filter(is_inside).collect()
    }

    fn by_letter<'w>(&self, problems: &[&'w Package], letter: &str) -> Result<&'w Package> {
        let in_contests: Vec<&Package> =
            problems.iter().copied().filter(|package| contest_of(package).is_some()).collect();
        let latest = edited_last(&in_contests).and_then(contest_of);
        let everywhere = with_letter(problems, letter);
        let in_latest: Vec<&Package> =
            everywhere.iter().copied().filter(|package| contest_of(package) == latest).collect();
        if in_latest.is_empty() {
            let package = self.only_one(everywhere, letter)?;
            print::note(format_args!(
                "the latest contest has no {letter}; using {}, the only problem {letter}",
                package.name
            ));
            return Ok(package);
        }
        let package = self.only_one(in_latest, letter)?;
        print::note(format_args!("using {}", package.name));
        Ok(package)
    }

    fn only_one<'w>(&self, found: Vec<&'w Package>, name: &str) -> Result<&'w Package> {
        match found[..] {
            [] => bail!(self.no_match(name)),
            [only] => Ok(only),
            _ => bail!(with_names(&format!("`{name}` matches several problems"), "The candidates are", &found)),
        }
    }

    fn no_match(&self, name: &str) -> WrongCall {
        with_names(
            &format!("no problem matches `{name}`"),
            "The nearest are",
            &names::by_likeness(&self.candidates(), name),
        )
    }

    /// The problems, or else every program.
    fn candidates(&self) -> Vec<&Package> {
        let problems = self.all_problems();
        if problems.is_empty() { self.programs() } else { problems }
    }

    fn holding(&self, place: &Path) -> Option<&Package> {
        let holds =
            |package: &&Package| package_dir(package).canonicalize().is_ok_and(|folder| place.starts_with(folder));
        let mut packages = self.programs();
        if self.archive().dir().canonicalize().is_ok_and(|archive| place.starts_with(archive)) {
            packages.extend(self.archived_problems());
        }
        packages.into_iter().filter(holds).max_by_key(|package| package.manifest_path.as_str().len())
    }
}

/// A package with cases counts too, so that a misspelt table is reported and not passed over.
pub fn is_problem(package: &Package) -> bool {
    package.metadata.get("problem").is_some() || package_dir(package).join("cases").is_dir()
}

/// Whether a problem still waits for `contest accept`.
pub fn is_unsolved(package: &Package) -> bool {
    package.metadata["problem"]["unsolved"] == true
}

/// The file or folder that a word stands for, if it looks like a path.
fn as_path(word: &str) -> Option<PathBuf> {
    Path::new(word).canonicalize().ok().filter(|_| word.contains(['/', '\\', '.']))
}

fn with_letter<'p>(packages: &[&'p Package], letter: &str) -> Vec<&'p Package> {
    packages.iter().copied().filter(|package| Place::of_package(package).has_letter(letter)).collect()
}

/// Two judges may each have a contest 2000, so this is the judge too.
fn contest_of(package: &Package) -> Option<(Option<&'static str>, String)> {
    let site = package.metadata["problem"]["url"].as_str().and_then(contest_problem::Site::of);
    Some((site.map(|site| site.judge), Place::of_package(package).contest?.to_lowercase()))
}

fn edited_last<'p>(packages: &[&'p Package]) -> Option<&'p Package> {
    packages.iter().copied().max_by_key(|package| last_edit(package))
}

/// The tool's own changes to these files leave their times as they were.
fn last_edit(package: &Package) -> Option<SystemTime> {
    let mut files = fingerprint::users_files(&package_dir(package).join("src"));
    files.extend([package.manifest_path.clone().into(), package_dir(package).join("jury.rs")]);
    files.iter().filter_map(|path| path.metadata().ok()?.modified().ok()).max()
}

fn with_names(message: &str, heading: &str, packages: &[&Package]) -> WrongCall {
    if packages.is_empty() {
        return WrongCall(format!("{message}\nhelp: there is no problem yet; make one with `contest new`"));
    }
    let mut text = format!("{message}. {heading}:");
    for package in packages.iter().take(LISTED) {
        text += &format!("\n  {}", package.name);
    }
    if packages.len() > LISTED {
        text += "\nhelp: `contest list` shows them all";
    }
    WrongCall(text)
}
