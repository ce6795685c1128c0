//! One unoptimised compile, for what it shows: the lints on unused code, and which functions get code at all.

use crate::Edition;
use crate::rustc::{Report, Rustc, SOURCE, byte_range, code};
use crate::text::Text;
use anyhow::Result;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;
use std::path::Path;

const FLAGS: &str = "--cap-lints=allow --force-warn=dead_code --force-warn=unused_imports --force-warn=unused_macros \
    --emit=llvm-ir=Main.ll -Cdebug-assertions=off -Cdebuginfo=line-tables-only \
    -Cno-prepopulate-passes -Ccodegen-units=1";
/// Stands for every vtable, which is how a `dyn` value reaches its destructor.
const VTABLES: &str = "vtables";

pub struct Probe {
    /// Where the names of the dead items start.
    pub dead: HashSet<usize>,
    /// The unused imports and macros.
    pub unused: Vec<Range<usize>>,
    /// Every function with code, with its type arguments. Pruning must never change this.
    pub functions: Vec<String>,
    /// The lines of the functions with code.
    pub with_code: Lines,
    /// The lines of the functions that drop a value whose destructor does more than free memory.
    pub with_destructors: Lines,
}

/// The spans of some lines, in order.
pub struct Lines(Vec<Range<usize>>);

/// A function in LLVM's text.
#[derive(Default)]
struct Function<'l> {
    name: &'l str,
    /// Its lines in the bundle. Code from a macro is at the macro's rules.
    lines: Vec<usize>,
    uses: Vec<&'l str>,
}

impl Function<'_> {
    fn is_ours(&self) -> bool {
        !self.lines.is_empty()
    }
}

impl Probe {
    pub fn run(rustc: &Rustc, dir: &Path, text: &Text, edition: Edition) -> Result<Result<Self, Report>> {
        let report = rustc.compile(dir, text.as_str(), edition, &FLAGS.split_whitespace().collect::<Vec<_>>())?;
        if !report.compiled {
            return Ok(Err(report));
        }
        let flagged = |lints: &'static [&str]| {
            let said = report.diagnostics.iter().filter(|diagnostic| lints.contains(&code(diagnostic)));
            said.flat_map(|diagnostic| &diagnostic.spans).filter(|span| span.is_primary).filter_map(byte_range)
        };
        let llvm = std::fs::read(dir.join("Main.ll"))?;
        let llvm = String::from_utf8_lossy(&llvm);
        let functions = read_functions(&llvm);
        let effects = destructors_with_effects(&functions);
        // Should the format ever change, every line counts, which errs toward keeping and toward refusing.
        let is_understood = functions.values().any(Function::is_ours);
        let lines_of = |test: &dyn Fn(&Function) -> bool| {
            let numbers: BTreeSet<usize> = functions
                .values()
                .filter(|function| test(function))
                .flat_map(|function| function.lines.clone())
                .collect();
            Lines::of(text.as_str(), |number| numbers.contains(&number) || !is_understood)
        };
        let mut names: Vec<String> = functions.values().map(|function| without_numbers(function.name)).collect();
        names.sort_unstable();
        Ok(Ok(Self {
            dead: flagged(&["dead_code"]).map(|span| span.start).collect(),
            unused: flagged(&["unused_imports", "unused_macros"]).collect(),
            functions: names,
            with_code: lines_of(&|_| true),
            with_destructors: lines_of(&|function| function.uses.iter().any(|symbol| effects.contains(symbol))),
        }))
    }
}

impl Lines {
    fn of(source: &str, is_wanted: impl Fn(usize) -> bool) -> Self {
        let mut end = 0;
        let spans = source.split_inclusive('\n').map(|line| {
            end += line.len();
            end - line.len()..end
        });
        Self((1..).zip(spans).filter(|(number, _)| is_wanted(*number)).map(|(_, span)| span).collect())
    }

    pub fn touch(&self, span: Range<usize>) -> bool {
        let next = self.0.partition_point(|line| line.end <= span.start);
        self.0.get(next).is_some_and(|line| line.start < span.end)
    }
}

/// The functions by their symbols. A `define` names a record with the function's name and place, and each
/// instruction names one with its line.
fn read_functions(llvm: &str) -> HashMap<&str, Function<'_>> {
    let records: HashMap<&str, &str> =
        llvm.lines().filter(|line| line.starts_with('!')).filter_map(|line| line.split_once(" = ")).collect();
    let record = |line: &str, name: &str| field(line, name).and_then(|id| records.get(id).copied()).unwrap_or_default();
    let number = |record: &str| field(record, "line: ").and_then(|number| number.parse::<usize>().ok());

    let mut functions = HashMap::from([(VTABLES, Function::default())]);
    let mut current = VTABLES;
    for line in llvm.lines() {
        if line.starts_with("define ") {
            let about = record(line, "!dbg ");
            let name = about.split('"').nth(1).unwrap_or_default();
            let is_ours = record(about, " file: ").split('"').nth(1) == Some(SOURCE);
            let uses = Vec::from_iter((name.starts_with("drop_") && name.contains("dyn ")).then_some(VTABLES));
            current = symbols(line).next().unwrap_or_default();
            functions
                .insert(current, Function { name, lines: Vec::from_iter(number(about).filter(|_| is_ours)), uses });
        } else if line.starts_with(' ') || line.starts_with("@vtable") {
            let Some(function) = functions.get_mut(if line.starts_with(' ') { current } else { VTABLES }) else {
                continue;
            };
            function.uses.extend(symbols(line));
            if function.is_ours() {
                function.lines.extend(number(record(line, "!dbg ")));
            }
        }
    }
    functions
}

fn field<'l>(line: &'l str, name: &str) -> Option<&'l str> {
    line.split_once(name)?.1.split([',', ' ']).next()
}

fn symbols(line: &str) -> impl Iterator<Item = &str> {
    line.split('@').skip(1).filter_map(|rest| rest.split(['(', ',', ' ']).next())
}

/// The symbols of the bundle's own destructors, of buffered writers', and of the parts of std that run them.
fn destructors_with_effects<'l>(functions: &HashMap<&'l str, Function<'l>>) -> HashSet<&'l str> {
    let mut found = HashSet::new();
    loop {
        let known = found.len();
        for (&symbol, function) in functions {
            let has_effect = match function.is_ours() {
                true => function.name == "drop" || function.name.starts_with("drop<"),
                false if !function.name.starts_with("drop") && symbol != VTABLES => false,
                false => function.name.contains("Writer<") || function.uses.iter().any(|used| found.contains(used)),
            };
            found.extend(has_effect.then_some(symbol));
        }
        if found.len() == known {
            return found;
        }
    }
}

/// The number in `{impl#3}` changes when an earlier impl is dropped.
fn without_numbers(name: &str) -> String {
    let mut parts = name.split('#');
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |name, part| name + part.trim_start_matches(|c: char| c.is_ascii_digit()))
}
