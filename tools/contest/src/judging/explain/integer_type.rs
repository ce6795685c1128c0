//! The type that overflowed, which a panic does not name.
//!
//! The compiler knows it, and its MIR text has each operation with its type and its place:
//!
//! ```text
//! let mut _7: (i32, bool);                 // in scope 0 at src/main.rs:14:9: 14:14
//! _7 = MulWithOverflow(copy _3, copy _4);  // scope 2 at src/main.rs:14:9: 14:14
//! ```
//!
//! That text has no stable form. So a type is named only if every operation that could be meant has the same, and
//! anything that is not understood gives none.

use super::panic::{Panic, Place};
use crate::system::files;
use contest_builder::{Build, Rustc, Unit};
use contest_problem::read_text;
use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::process::Command;

const INTEGERS: [&str; 12] = ["i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16", "u32", "u64", "u128", "usize"];

/// How the user's code came to the operation.
#[derive(Clone, Copy)]
enum Site<'s> {
    /// An operator, by the name of its trait. The place is where its expression starts.
    Operator(&'s str),
    /// A method of std. The place is that of its name.
    Method(&'s str),
}

pub fn of_overflow(panic: &Panic, build: &Build, rustc: &Rustc) -> Option<&'static str> {
    let place = panic.own_place()?;
    let source = read_text(&place.file).ok()?;
    let code: String =
        source.lines().nth(place.line.checked_sub(1)?)?.chars().skip(place.column?.checked_sub(1)?).collect();
    let after_name = code.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_' || c == ':');
    let name = code[..code.len() - after_name.len()].trim_end_matches(':');
    // What a macro does is reported at its call, where another operation may start too.
    if after_name.starts_with('!') {
        return None;
    }
    let site = match name {
        _ if panic.is_in_own_code() => Site::Operator(panic.overflowed_operation()?),
        "sum" | "product" if panic.place.file.ends_with("iter/traits/accum.rs") => Site::Method(name),
        "pow" => Site::Method(name),
        _ => return None,
    };
    // The program comes after its package's library.
    for unit in build.units.iter().rev().filter(|unit| place.file.starts_with(&unit.package_dir)) {
        let mir = mir_of(unit, rustc)?;
        let types = types_at(&mir, &unit.working_dir, place, site);
        if let Some(first) = types.first() {
            return INTEGERS.into_iter().find(|integer| types.len() == 1 && integer == first);
        }
    }
    None
}

/// Compiles a crate again as far as its MIR, and writes nothing into the build.
fn mir_of(unit: &Unit, rustc: &Rustc) -> Option<String> {
    let scratch = files::scratch().ok()?;
    let file = scratch.path().join("mir");
    let mut command = Command::new(&rustc.program);
    let mut arguments = unit.arguments().iter();
    while let Some(argument) = arguments.next() {
        if argument == "--out-dir" || argument == "--emit" {
            arguments.next();
        } else if !argument.starts_with("--emit=") && !argument.starts_with("--out-dir=") {
            command.arg(argument);
        }
    }
    command.arg("--out-dir").arg(scratch.path()).args(["--emit=mir", "-o"]).arg(&file);
    // Places in MIR are an unstable option, which this variable allows.
    command.args(["-Copt-level=0", "-Zmir-opt-level=0", "-Zmir-include-spans=yes"]).env("RUSTC_BOOTSTRAP", "1");
    if command.current_dir(&unit.working_dir).output().ok()?.status.success() { read_text(&file).ok() } else { None }
}

/// The types of all operations that the place may mean. `dir` is where the paths in the text start.
fn types_at<'m>(mir: &'m str, dir: &Path, place: &Place, site: Site) -> BTreeSet<&'m str> {
    let mut types = BTreeSet::new();
    // A function declares its locals first, so the latest of a name is the one in use.
    let mut locals = HashMap::new();
    for line in mir.lines() {
        let Some((code, comment)) = line.trim_start().rsplit_once(" // ") else { continue };
        if let Some(declaration) = code.strip_prefix("let ") {
            locals.extend(declaration.trim_start_matches("mut ").split_once(": "));
            continue;
        }
        let Some((local, value)) = code.split_once(" = ") else { continue };
        let Some((start, end)) = span_in(comment, dir) else { continue };
        match site {
            Site::Operator(name) if start == *place => {
                if value.starts_with(&format!("{name}WithOverflow(")) || value.starts_with(&format!("Checked{name}(")) {
                    types.insert(locals.get(local).and_then(|pair| between(pair, "(", ",")).unwrap_or_default());
                } else if let Some(operand) = between(value, "<", &format!(" as {name}")) {
                    types.insert(operand.trim_start_matches('&'));
                } else if value.contains(&format!("::{}", name.to_lowercase())) {
                    types.insert("");
                }
            }
            Site::Method(name) if is_within(place, &start, &end) => {
                types.extend(between(value, &format!(">::{name}::<"), ">("));
                types.extend(between(value, "num::<impl ", &format!(">::{name}(")));
            }
            _ => {}
        }
    }
    types
}

/// Reads `scope 2 at src/main.rs:14:9: 14:14`.
fn span_in(comment: &str, dir: &Path) -> Option<(Place, Place)> {
    let (start, end) = comment.split_once(" at ")?.1.rsplit_once(": ")?;
    Some((Place::parse(start, dir)?, Place::parse(&format!(":{end}"), dir)?))
}

fn is_within(place: &Place, start: &Place, end: &Place) -> bool {
    let position = |place: &Place| (place.line, place.column);
    place.file == start.file && (position(start)..position(end)).contains(&position(place))
}

fn between<'t>(text: &'t str, before: &str, after: &str) -> Option<&'t str> {
    Some(text.split_once(before)?.1.split_once(after)?.0)
}
