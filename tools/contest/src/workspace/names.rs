//! Matching problems' names as people type them.

use cargo_metadata::Package;
use contest_builder::package_dir;
use std::time::SystemTime;

/// The packages that fit the query best: `1000` is `boj-1000` rather than `boj-10000`, and `1900A` is
/// `codeforces-1900-a-title`.
pub fn best_matches<'p>(packages: &[&'p Package], query: &str) -> Vec<&'p Package> {
    let wanted = words(query).concat();
    let has_words = |name: &str| {
        let words = words(name);
        (0..words.len()).any(|start| (start..words.len()).any(|end| words[start..=end].concat() == wanted))
    };
    let has_part = |name: &str| words(name).join("-").contains(&query.to_lowercase().replace('_', "-"));
    let tests: [&dyn Fn(&str) -> bool; 3] = [&|name| name == query, &has_words, &has_part];
    let found = tests.map(|fits| packages.iter().copied().filter(|package| fits(&package.name)).collect::<Vec<_>>());
    found.into_iter().find(|packages| !packages.is_empty()).unwrap_or_default()
}

/// For a lone letter such as `C` or `E2`, that problem of the contest that was added or edited last.
pub fn in_latest_contest<'p>(packages: &[&'p Package], query: &str) -> Vec<&'p Package> {
    let query = query.to_lowercase();
    let in_contests: Vec<&Package> =
        packages.iter().copied().filter(|package| is_index(&query) && place(package).is_some()).collect();
    let Some((contest, _)) = edited_last(&in_contests).and_then(place) else { return Vec::new() };
    in_contests.into_iter().filter(|package| place(package) == Some((contest.clone(), query.clone()))).collect()
}

pub fn edited_last<'p>(packages: &[&'p Package]) -> Option<&'p Package> {
    packages.iter().copied().max_by_key(|package| last_edit(package))
}

fn last_edit(package: &Package) -> Option<SystemTime> {
    let sources =
        walkdir::WalkDir::new(package_dir(package).join("src")).into_iter().flatten().map(walkdir::DirEntry::into_path);
    let files = sources.chain([package.manifest_path.clone().into(), package_dir(package).join("jury.rs")]);
    files.filter(|path| path.is_file()).filter_map(|path| path.metadata().ok()?.modified().ok()).max()
}

/// The contest and the index in a name such as `atcoder-abc350-a-title`.
fn place(package: &Package) -> Option<(Vec<String>, String)> {
    let words = words(&package.name);
    let at = 1 + words[1.min(words.len())..].iter().position(|word| is_index(word))?;
    Some((words[..at].into(), words[at].clone()))
}

pub fn is_index(word: &str) -> bool {
    matches!(word.as_bytes(), [letter] | [letter, b'0'..=b'9'] if letter.is_ascii_alphabetic())
}

fn words(text: &str) -> Vec<String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}
