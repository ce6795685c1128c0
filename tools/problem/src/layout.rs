//! Which files make up a case, judged by their names and their neighbours.

use std::path::{Path, PathBuf};

/// How an input and its answer are named.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Layout {
    /// `NAME.in` with `NAME.ans`, `NAME.out` or `NAME.err`, beside it or in the `out` folder beside its `in` folder.
    Extension,
    /// `input1.txt` with `output1.txt`.
    Numbered,
    /// `01` with `01.a`.
    Polygon,
}

/// Whether an existing file is the input, the answer or the refusal of a case, in any layout.
///
/// An input with no answer or refusal does not count. A link counts if the file that it leads to does.
pub fn is_case_file(path: &Path) -> bool {
    let belongs_to_case = |path: PathBuf| {
        let mut inputs = possible_inputs(&path).into_iter().filter(|input| input.is_file());
        !result_files(&path).is_empty() || inputs.any(|input| result_files(&input).contains(&path))
    };
    path.is_file() && [std::path::absolute(path), path.canonicalize()].into_iter().flatten().any(belongs_to_case)
}

impl Layout {
    /// The layout in which `path` would be an input.
    pub fn of_input(path: &Path) -> Option<Self> {
        match path.extension() {
            None => Some(Self::Polygon),
            Some(extension) if extension == "in" => Some(Self::Extension),
            Some(_) => renamed(path, "input", "output").map(|_| Self::Numbered),
        }
    }
}

/// The answers that exist for `input`, the best first.
pub(crate) fn answers(input: &Path) -> Vec<PathBuf> {
    let paths = match Layout::of_input(input) {
        // Where both exist, `.ans` is the jury's and `.out` is often left by a run.
        Some(Layout::Extension) => [places(input, "ans"), places(input, "out")].concat(),
        Some(Layout::Numbered) => Vec::from_iter(renamed(input, "input", "output")),
        Some(Layout::Polygon) => vec![input.with_extension("a")],
        None => Vec::new(),
    };
    paths.into_iter().filter(|path| path.is_file()).collect()
}

/// The refusals that exist for `input`, the best first.
pub(crate) fn refusals(input: &Path) -> Vec<PathBuf> {
    let paths = if Layout::of_input(input) == Some(Layout::Extension) { places(input, "err") } else { Vec::new() };
    paths.into_iter().filter(|path| path.is_file()).collect()
}

/// Every answer and refusal that exists for `input`.
pub(crate) fn result_files(input: &Path) -> Vec<PathBuf> {
    [answers(input), refusals(input)].concat()
}

/// Whether `path` is in Library Checker's folder of generators.
pub(crate) fn is_generator(path: &Path) -> bool {
    path.parent().is_some_and(|folder| {
        folder.ends_with("gen")
            && (folder.with_file_name("in").is_dir() || folder.with_file_name("info.toml").is_file())
    })
}

fn places(input: &Path, extension: &str) -> Vec<PathBuf> {
    let beside = input.with_extension(extension);
    let apart = moved(&beside, "in", "out");
    [beside].into_iter().chain(apart).collect()
}

/// The inputs that `result` could be the answer or the refusal of.
fn possible_inputs(result: &Path) -> Vec<PathBuf> {
    let beside = result.with_extension("in");
    let others = [moved(&beside, "out", "in"), renamed(result, "output", "input")];
    [beside, result.with_extension("")].into_iter().chain(others.into_iter().flatten()).collect()
}

/// Turns `from/NAME` into `to/NAME`.
fn moved(path: &Path, from: &str, to: &str) -> Option<PathBuf> {
    let folder = path.parent().filter(|folder| folder.ends_with(from))?;
    Some(folder.with_file_name(to).join(path.file_name()?))
}

/// Turns `from1.txt` into `to1.txt`. It needs a number, because a plain `output.txt` is often left by a run.
fn renamed(path: &Path, from: &str, to: &str) -> Option<PathBuf> {
    let label = path.file_name()?.to_str()?.strip_prefix(from)?.strip_suffix(".txt")?;
    label.contains(|c: char| c.is_ascii_digit()).then(|| path.with_file_name(format!("{to}{label}.txt")))
}

/// Whether a file is named like part of a case, and not like a document, a source or an editor's backup.
pub(crate) fn looks_like_case(path: &Path) -> bool {
    const ENDS: &str = "in out ans err input output answer expected";
    const WORDS: &str = "a case dat data example sample test testcase txt";
    const OTHER_ENDS: &str = "bak orig swo swp tmp c cc cpp cxx go h hpp java js kt py pyc rb rs sh \
                              exe html md pdf png tex toml yaml yml zip";
    let is_in = |list: &str, word: &str| list.split(' ').any(|item| item == word);

    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let extensions: Vec<_> = name.split('.').skip(1).collect();
    let is_other = extensions.last().is_some_and(|last| is_in(OTHER_ENDS, last));
    if is_other || name.starts_with("readme") || name.ends_with(['~', '#']) {
        return false;
    }
    let words: Vec<_> = name.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect();
    extensions.iter().any(|extension| is_in(ENDS, extension))
        || words.iter().any(|word| is_in("input output ans answer expected", word))
        || words.iter().all(|word| is_in(ENDS, word) || is_in(WORDS, word))
        || name.ends_with("_in.txt")
        || name.ends_with("_out.txt")
}
