//! The licence notices of other people's crates.

use crate::program::Crate;
use cargo_metadata::{Metadata, Package};

/// A longer licence is named rather than quoted, as such licences ask.
const LONGEST_QUOTED: usize = 2500;

#[derive(Debug, Default)]
pub struct Notice {
    /// The crate, its licence's name and its copyright lines.
    pub credit: Vec<String>,
    /// The paragraphs of its licence, each on one line. Crates with the same terms share one copy.
    pub terms: Vec<String>,
}

/// The notice for a crate, unless it is a member of the workspace with no licence file of its own.
pub fn notice(krate: &Crate, metadata: &Metadata) -> Option<Notice> {
    let package = metadata.packages.iter().find(|package| krate.is_of(package))?;
    let is_at_root = package.manifest_path.parent() == Some(&metadata.workspace_root);
    let mut licences = files(package, &["LICENSE", "LICENCE", "COPYING", "UNLICENSE"]);
    licences.extend(package.license_file().and_then(|path| std::fs::read_to_string(path).ok()));
    if metadata.workspace_members.contains(&package.id) && (licences.is_empty() || is_at_root) {
        return None;
    }
    let name = package.license.as_deref().unwrap_or("no licence named");
    let address = package.repository.as_ref().map(|url| format!(", {url}")).unwrap_or_default();
    let mut notice =
        Notice { credit: vec![format!("{} {} ({name}){address}", package.name, package.version)], terms: Vec::new() };

    // Of licences on offer, the shortest that grants anything will do.
    licences.sort_by_key(|text| (!text.to_lowercase().contains("warrant"), text.len()));
    licences.dedup();
    licences.truncate(if name.contains(" AND ") { usize::MAX } else { 1 });
    let root = std::fs::read_to_string(&krate.root_file).unwrap_or_default();
    let opening: Vec<&str> = root.lines().map_while(|line| line.strip_prefix("//")).collect();
    for line in licences.iter().flat_map(|text| text.lines()).chain(opening).map(str::trim) {
        if is_copyright(line) && !notice.credit.iter().any(|known| known == line) {
            notice.credit.push(line.into());
        }
    }
    for text in licences.iter().filter(|text| text.len() <= LONGEST_QUOTED).chain(&files(package, &["NOTICE"])) {
        let lines: Vec<&str> =
            text.lines().map(str::trim).filter(|line| !notice.credit.iter().any(|known| known == line)).collect();
        let paragraphs = lines.split(|line| line.is_empty()).map(|lines| lines.join(" "));
        // A title such as "The MIT License" would keep equal terms apart.
        let is_title = |paragraph: &String| paragraph.len() < 30 && paragraph.to_lowercase().contains("licen");
        notice.terms.extend(paragraphs.filter(|paragraph| !paragraph.is_empty() && !is_title(paragraph)));
    }
    if notice.terms.is_empty() && package.license.is_some() {
        notice.credit.push("The terms are at https://spdx.org/licenses/".into());
    }
    Some(notice)
}

/// Whether a line claims a copyright, as opposed to speaking of one or being a template.
fn is_copyright(line: &str) -> bool {
    let rest = line.strip_prefix("Copyright").or_else(|| line.strip_prefix('©'));
    rest.is_some_and(|rest| !rest.contains(['[', '{']) && !rest.trim_start().starts_with(char::is_lowercase))
}

/// The text of the files beside a manifest whose names start with one of `prefixes`, in the order of their names.
fn files(package: &Package, prefixes: &[&str]) -> Vec<String> {
    let entries = package.manifest_path.parent().and_then(|dir| dir.read_dir_utf8().ok());
    let named = entries
        .into_iter()
        .flatten()
        .flatten()
        .filter(|entry| prefixes.iter().any(|prefix| entry.file_name().to_uppercase().starts_with(prefix)));
    let mut paths: Vec<_> = named.map(|entry| entry.into_path()).collect();
    paths.sort();
    paths.iter().filter_map(|path| std::fs::read_to_string(path).ok()).collect()
}
