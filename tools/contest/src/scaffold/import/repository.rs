//! Finding the solutions that a cargo-compete repository lists, and their test suites.

use super::Skipped;
use super::package::{Package, TargetKind, read_toml, text_at, value_at};
use crate::scaffold::address::Address;
use crate::scaffold::draft::crate_name;
use crate::system::text;
use crate::workspace::place::is_letter;
use anyhow::{Context, Result, bail};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use toml::Value;
use walkdir::{DirEntry, WalkDir};

/// Where versions of cargo-compete put a test suite unless `compete.toml` says otherwise.
const USUAL_SUITES: [&str; 3] = [
    "{{ manifest_dir }}/testcases/{{ bin_alias }}.yml",
    "{{ manifest_dir }}/testcases/{{ bin_alias | kebabcase }}.yml",
    "./testcases/{{ contest }}/{{ bin_alias | kebabcase }}.yml",
];

/// One entry of `[package.metadata.cargo-compete.bin]` or `.example`.
pub struct Entry {
    pub package: Rc<Package>,
    pub kind: TargetKind,
    /// The name of the binary or the example.
    pub target: String,
    /// The oldest form may lack it, and a placeholder does not count.
    pub url: Option<String>,
    pub judge: Option<&'static str>,
    pub contest: String,
    pub letter: Option<String>,
    alias: String,
    /// The site and the problem, as words for a crate's name.
    words: String,
    config: Rc<Config>,
}

/// A package's `compete.toml`.
struct Config {
    dir: PathBuf,
    /// The Liquid template of the path of a test suite.
    test_suite: Option<String>,
}

/// The entries of every package under `dir`, in the order of their paths.
pub fn entries(dir: &Path, skipped: &mut Vec<Skipped>) -> Vec<Entry> {
    let mut entries = Vec::new();
    for found in WalkDir::new(dir).sort_by_file_name().into_iter().filter_entry(may_hold_a_package) {
        let (path, outcome) = match found {
            Ok(file) if file.file_name() != "Cargo.toml" => continue,
            Ok(file) => (file.path().to_owned(), add_package(file.path(), &mut entries, skipped)),
            Err(error) => (error.path().unwrap_or(dir).to_owned(), Err(error.into())),
        };
        if let Err(reason) = outcome {
            skipped.push(Skipped { name: path.strip_prefix(dir).unwrap_or(&path).display().to_string(), reason });
        }
    }
    entries
}

fn may_hold_a_package(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    entry.depth() == 0 || !(name.starts_with('.') || name == "target" || name == "testcases")
}

fn add_package(manifest: &Path, entries: &mut Vec<Entry>, skipped: &mut Vec<Skipped>) -> Result<()> {
    let text = text::read_file(manifest, text::LARGEST_SOURCE)?;
    if !text.contains("cargo-compete") || !text.contains("package") {
        return Ok(());
    }
    let package = Rc::new(Package::read(manifest.parent().context("it is in no folder")?)?);
    let Some(metadata) = value_at(&package.manifest, &["package", "metadata", "cargo-compete"]) else {
        return Ok(());
    };
    let config = Rc::new(Config::read(&package.dir, text_at(metadata, &["config"]))?);
    for (table, kind) in [("bin", TargetKind::Bin), ("example", TargetKind::Example)] {
        for (key, value) in metadata.get(table).and_then(Value::as_table).into_iter().flatten() {
            match Entry::parse(&package, &config, kind, key, value) {
                Ok(entry) => entries.push(entry),
                Err(reason) => skipped.push(Skipped {
                    name: format!("{}/{key}", package.name),
                    reason: reason.context(format!("in {}", manifest.display())),
                }),
            }
        }
    }
    Ok(())
}

impl Config {
    fn read(package_dir: &Path, named: Option<&str>) -> Result<Self> {
        let nearest = package_dir.ancestors().map(|dir| dir.join("compete.toml"));
        let mut places = named.map(|path| package_dir.join(path)).into_iter().chain(nearest);
        let Some(file) = places.find(|file| file.is_file()) else {
            return Ok(Self { dir: package_dir.parent().unwrap_or(package_dir).into(), test_suite: None });
        };
        let test_suite = text_at(&read_toml(&file)?, &["test-suite"]).map(String::from);
        Ok(Self { dir: file.with_file_name(""), test_suite })
    }
}

impl Entry {
    /// Reads `abc350-a = { alias = "a", problem = URL }`, or the older
    /// `a = { name = "abc350-a", problem = { platform = "atcoder", contest = "abc350", index = "A", url = URL } }`.
    fn parse(package: &Rc<Package>, config: &Rc<Config>, kind: TargetKind, key: &str, value: &Value) -> Result<Self> {
        let problem = value.get("problem").context("it has no `problem`")?;
        let alias = text_at(value, &["alias"]).unwrap_or(key);
        let url = problem.as_str().or(text_at(problem, &["url"]));
        let stated_contest = text_at(problem, &["contest"]);
        let contest = stated_contest.or(url.and_then(contest_in)).unwrap_or(&package.name);
        let index = text_at(problem, &["index"]).unwrap_or(alias);
        let (judge, words) = match (url, text_at(problem, &["platform"])) {
            (Some(url), _) => {
                let address = Address::parse(url).with_context(|| format!("`{url}` is not an http URL"))?;
                if is_placeholder(url) {
                    (address.judge, format!("{} {contest} {index}", address.judge.unwrap_or_default()))
                } else {
                    (address.judge, address.words)
                }
            }
            (None, Some(platform)) => {
                let judge = ["atcoder", "codeforces", "yukicoder"].into_iter().find(|judge| *judge == platform);
                (judge, format!("{platform} {contest} {index}"))
            }
            (None, None) => bail!("its `problem` has no URL"),
        };
        Ok(Self {
            package: package.clone(),
            kind,
            target: text_at(value, &["name"]).unwrap_or(key).into(),
            url: url.filter(|url| !is_placeholder(url)).map(String::from),
            letter: letter(index),
            judge,
            alias: alias.into(),
            contest: contest.into(),
            words,
            config: config.clone(),
        })
    }

    /// The package and the target, which stay the same wherever the repository is.
    pub fn origin(&self) -> String {
        format!("{}/{}", self.package.name, self.target)
    }

    /// The name that `contest new` gives to this problem.
    pub fn crate_name(&self) -> String {
        crate_name(&self.words)
    }

    /// A repository's older contests may predate its `test-suite` setting, so the usual places are tried too.
    pub fn suite_file(&self) -> Option<PathBuf> {
        for template in self.config.test_suite.as_deref().into_iter().chain(USUAL_SUITES) {
            let Some(path) = self.render(template) else { continue };
            let file = self.config.dir.join(path);
            if file.is_file() {
                return Some(file);
            }
        }
        None
    }

    /// Fills in each `{{ variable | filter }}`. `None` if the template needs more of Liquid than that.
    fn render(&self, template: &str) -> Option<String> {
        let mut path = String::new();
        let mut rest = template;
        while let Some((before, after)) = rest.split_once("{{") {
            let (expression, after) = after.split_once("}}")?;
            let mut parts = expression.split('|').map(str::trim);
            let mut value = match parts.next()? {
                "manifest_dir" => self.package.dir.to_str()?.to_owned(),
                "contest" => self.contest.clone(),
                "bin_name" => self.target.clone(),
                "bin_alias" | "problem" => self.alias.clone(),
                _ => return None,
            };
            for filter in parts {
                value = match filter {
                    "kebabcase" => value.to_lowercase().replace(['_', ' '], "-"),
                    "downcase" => value.to_lowercase(),
                    "upcase" => value.to_uppercase(),
                    _ => return None,
                };
            }
            path = path + before + &value;
            rest = after;
        }
        Some(path + rest)
    }
}

/// Before a contest starts, cargo-compete writes `<FIXME: screen name of the problem>` into each URL.
pub fn is_placeholder(url: &str) -> bool {
    url.contains("<FIXME") || url.contains("%3CFIXME")
}

/// The letter that an alias such as `c`, `e2` or `ex` stands for. Other aliases are names of the user's own.
fn letter(alias: &str) -> Option<String> {
    if alias.eq_ignore_ascii_case("ex") {
        return Some("Ex".into());
    }
    is_letter(alias).then(|| alias.to_ascii_uppercase())
}

/// The `abc350` in `https://atcoder.jp/contests/abc350/tasks/abc350_a`.
fn contest_in(url: &str) -> Option<&str> {
    url.split('/').skip_while(|segment| !matches!(*segment, "contest" | "contests")).nth(1)
}
