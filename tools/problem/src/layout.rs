//! What a file's name says about its part in a case.
//!
//! One word of a path, such as `in` or `expected`, gives the file's role. It is the extension, a word of the name, or
//! the folder's name. The rest of the path is the label, which an input shares with its answer.

use std::ops::Range;
use std::path::Path;

const INPUT_WORDS: &str = "in inp input inputs";
const ANSWER_WORDS: &str = "ans answer answers expected";
const OUTPUT_WORDS: &str = "out output outputs";
/// These mean an answer only as an extension.
const ANSWER_EXTENSIONS: &str = "a exp ok sol";
/// These say nothing about a file's role.
const PLAIN_EXTENSIONS: &str = "txt dat data";
/// A name that has only these words and numbers is meant as part of a case.
const CASE_WORDS: &str = "a big case dat data example large largest max sample test testcase txt";
const SOURCE_EXTENSIONS: &str = "c cc cpp cxx go h hpp java js kt py rb rs sh";
/// Backups, programs and documents.
const OTHER_EXTENSIONS: &str = "bak old orig swo swp tmp class exe o pyc \
                                desc gz hint html interaction jpg json log md pdf png svg tex toml yaml yml zip";

/// A file's part in a case.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    Input,
    Answer,
    /// An answer too, unless there is an [`Answer`](Self::Answer). Beside that, it is often left by a run.
    Output,
    Refusal,
    /// The name does not say, as with `01` or `1.txt`. It is an input if an answer has its label.
    Unmarked,
}

/// A file that may be part of a case.
pub(crate) struct Reading {
    pub role: Role,
    /// Its label, from the strictest spelling to the loosest: without the word for its role, also without that of its
    /// folder, and as bare words in lower case.
    pub labels: [String; 3],
    /// Whether the name alone shows that the file is meant as part of a case.
    pub looks_like_case: bool,
}

impl Reading {
    /// Reads a path below the folder of cases. `None` for a document, a source or a backup.
    pub fn of(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy();
        let folder = path.parent()?.to_string_lossy();
        let extension = extension(path);
        if is_source(path) || is_in(OTHER_EXTENSIONS, &extension) || name.ends_with(['~', '#']) {
            return None;
        }
        let is_plain = is_in(PLAIN_EXTENSIONS, &extension) || extension.chars().all(|c| c.is_ascii_digit());
        let mut words = words(&name);
        words.retain(|word| !is_in(PLAIN_EXTENSIONS, &name[word.clone()]));
        let has_number = name.contains(|c: char| c.is_ascii_digit());

        let (role, marker, looks_like_case) = if let Some((role, word)) = role_of_extension(&name) {
            (role, word, true)
        } else if name.to_lowercase().starts_with("readme") {
            return None;
        } else if !is_plain {
            let hides_a_role = name.split('.').skip(1).any(|part| role_of_word(part).is_some());
            (Role::Unmarked, 0..0, hides_a_role)
        } else {
            let is_at_an_end = |word: &Range<usize>| words.first() == Some(word) || words.last() == Some(word);
            match (role_in_name(&name, &words), role_of_folder(path.parent()?)) {
                (Some((role, word)), Some(_)) if has_number && is_at_an_end(&word) => (role, word, true),
                (_, Some(role)) => (role, 0..0, true),
                // In the middle of a name, `in` and `out` are mostly English.
                (Some((role, word)), None) => (role, word.clone(), is_at_an_end(&word) || word.len() > "out".len()),
                (None, None) => (Role::Unmarked, 0..0, words.iter().all(|word| is_in(CASE_WORDS, &name[word.clone()]))),
            }
        };

        let (before, after) = (&name[..marker.start], &name[marker.end..]);
        // Polygon's `01` has the label of `01.a`.
        let is_bare = role == Role::Unmarked && extension.is_empty();
        let strict = if is_bare { format!("{name}./") } else { format!("{before}/{after}") };
        let loose = format!("{}/{}", bare_words(&folder), bare_words(&format!("{before} {after}")));
        let labels = [format!("{folder}//{strict}"), format!("{}//{strict}", without_roles(&folder)), loose];
        Some(Self { role, labels, looks_like_case })
    }
}

/// Whether a run or a compiler may have left this file: `a.out`, or an `output.txt` with no label.
pub(crate) fn may_be_leftover(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name == "a.out" || name.split(['.', '_', '-']).all(|word| is_in(OUTPUT_WORDS, word) || is_in("my txt", word))
}

pub(crate) fn is_source(path: &Path) -> bool {
    is_in(SOURCE_EXTENSIONS, &extension(path))
}

/// Whether `path` is in Library Checker's folder of generators.
pub(crate) fn is_generator(path: &Path) -> bool {
    path.parent().is_some_and(|folder| {
        folder.ends_with("gen")
            && (folder.with_file_name("in").is_dir() || folder.with_file_name("info.toml").is_file())
    })
}

/// The role that a folder such as `in` or `expected_output` gives its files.
pub(crate) fn role_of_folder(folder: &Path) -> Option<Role> {
    let name = folder.file_name()?.to_string_lossy();
    role_in_name(&name, &words(&name)).map(|(role, _)| role)
}

/// The role in the last extension, not counting a `.txt` that an editor has added.
fn role_of_extension(name: &str) -> Option<(Role, Range<usize>)> {
    let mut rest = name;
    loop {
        let (stem, extension) = rest.rsplit_once('.')?;
        let place = stem.len() + 1..rest.len();
        if extension.eq_ignore_ascii_case("err") {
            return Some((Role::Refusal, place));
        } else if extension.eq_ignore_ascii_case("res") {
            return Some((Role::Output, place));
        } else if is_in(ANSWER_EXTENSIONS, extension) {
            return Some((Role::Answer, place));
        } else if !extension.eq_ignore_ascii_case("txt") {
            return Some((role_of_word(extension)?, place));
        }
        rest = stem;
    }
}

/// The first word decides if it can, as in `expected_output1`, and otherwise the last one that can.
fn role_in_name(name: &str, words: &[Range<usize>]) -> Option<(Role, Range<usize>)> {
    let mut candidates = words.first().into_iter().chain(words.iter().rev());
    candidates.find_map(|word| Some((role_of_word(&name[word.clone()])?, word.clone())))
}

fn role_of_word(word: &str) -> Option<Role> {
    let lists = [(INPUT_WORDS, Role::Input), (ANSWER_WORDS, Role::Answer), (OUTPUT_WORDS, Role::Output)];
    lists.into_iter().find(|(list, _)| is_in(list, word)).map(|(_, role)| role)
}

/// Where the words of a name are. `sampleIn` and `sampleinput` have two each.
fn words(name: &str) -> Vec<Range<usize>> {
    let lower = name.to_ascii_lowercase();
    let mut words: Vec<Range<usize>> = Vec::new();
    let mut previous = ' ';
    for (start, letter) in name.char_indices() {
        let end = start + letter.len_utf8();
        let starts_word = !previous.is_alphabetic()
            || previous.is_lowercase() && letter.is_uppercase()
            || lower[start..].starts_with("input")
            || lower[start..].starts_with("output");
        match words.last_mut() {
            _ if !letter.is_alphabetic() => {}
            Some(word) if !starts_word => word.end = end,
            _ => words.push(start..end),
        }
        previous = letter;
    }
    words
}

fn without_roles(text: &str) -> String {
    let mut rest = text.to_owned();
    for word in words(text).into_iter().rev() {
        if role_of_word(&text[word.clone()]).is_some() {
            rest.replace_range(word, " ");
        }
    }
    rest
}

/// The words and numbers that tell one case from another.
fn bare_words(text: &str) -> String {
    let text = without_roles(text).to_lowercase();
    let parts = text.split(|c: char| !c.is_alphanumeric());
    parts.filter(|part| !part.is_empty() && !is_in(PLAIN_EXTENSIONS, part)).collect::<Vec<_>>().join(" ")
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().into_owned()
}

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|item| item.eq_ignore_ascii_case(word))
}
