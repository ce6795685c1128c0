//! Matching problems' names as people type them.

use super::place::Place;
use cargo_metadata::Package;
use std::path::PathBuf;

/// How a package fits a query, the best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Name,
    /// `1900A` for `codeforces-1900-a-title`, or the name of its contest.
    Words,
    /// `abc060c` for problem C of abc060.
    ContestAndLetter,
    /// `water` for `codeforces-4-a-watermelon`.
    Part,
}

/// The packages that fit the query best.
pub fn best_matches<'p>(packages: &[&'p Package], query: &str) -> Vec<&'p Package> {
    let fits: Vec<Option<Fit>> = packages.iter().map(|package| fit(package, query)).collect();
    let Some(best) = fits.iter().flatten().min() else { return Vec::new() };
    packages.iter().zip(&fits).filter(|(_, fit)| **fit == Some(*best)).map(|(package, _)| *package).collect()
}

/// Whether the name of one of these folders fits the query better than the package does.
pub fn is_outdone(package: &Package, folders: &[PathBuf], query: &str) -> bool {
    let is_loose = fit(package, query).is_none_or(|fit| fit > Fit::Words);
    let wanted = joined(query);
    for name in folders.iter().filter_map(|folder| folder.file_name()?.to_str()) {
        if name == query || is_loose && joined(name).contains(&wanted) && phrases(name).contains(&wanted) {
            return true;
        }
    }
    false
}

/// The packages, with those first that have words like the query.
pub fn by_likeness<'p>(packages: &[&'p Package], query: &str) -> Vec<&'p Package> {
    let mut scored = Vec::new();
    for package in packages {
        let likeness = |phrase: &String| strsim::normalized_damerau_levenshtein(&joined(query), phrase);
        scored.push((phrases(&package.name).iter().map(likeness).fold(0.0, f64::max), *package));
    }
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored.into_iter().map(|(_, package)| package).collect()
}

fn fit(package: &Package, query: &str) -> Option<Fit> {
    if package.name == query {
        return Some(Fit::Name);
    }
    let wanted = joined(query);
    let Place { contest, letter } = Place::of_package(package);
    if phrases(&package.name).contains(&wanted) || contest.as_deref().is_some_and(|contest| joined(contest) == wanted) {
        return Some(Fit::Words);
    }
    if contest.zip(letter).is_some_and(|(contest, letter)| joined(&format!("{contest} {letter}")) == wanted) {
        return Some(Fit::ContestAndLetter);
    }
    has_part(&words(&package.name).join("-"), &words(query).join("-")).then_some(Fit::Part)
}

/// Whether the name holds the part, and no number goes on beyond it.
fn has_part(name: &str, part: &str) -> bool {
    let is_cut = |at: usize| name[..at].ends_with(char::is_numeric) && name[at..].starts_with(char::is_numeric);
    !part.is_empty() && name.match_indices(part).any(|(at, _)| !is_cut(at) && !is_cut(at + part.len()))
}

/// Each run of the name's words, joined.
fn phrases(name: &str) -> Vec<String> {
    let words = words(name);
    let mut phrases = Vec::new();
    for start in 0..words.len() {
        for end in start..words.len() {
            phrases.push(joined(&words[start..=end].join(" ")));
        }
    }
    phrases
}

/// The words with nothing between them, except between two numbers.
fn joined(text: &str) -> String {
    let mut joined = String::new();
    for word in words(text) {
        if joined.ends_with(char::is_numeric) && word.starts_with(char::is_numeric) {
            joined.push('-');
        }
        joined += &word;
    }
    joined
}

fn words(text: &str) -> Vec<String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}
