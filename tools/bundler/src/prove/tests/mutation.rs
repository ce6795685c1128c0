//! Changes a bundle by machine, runs each mutant, and requires the proof to refuse those that behave differently.

use super::*;

/// Each statement and each removable item has a line to itself, and operators have spaces around them.
///
/// The library is of edition 2018, so `run` and `check` match the bundle only in their normal forms.
const LIBRARY: &str = r#"
struct Guard(usize);
impl Drop for Guard { fn drop(&mut self) { println!("drop {}", self.0); } }
trait Shape {
    fn area(&self) -> usize { 1 }
    fn sides(&self) -> usize { 2 }
}
struct Square(usize);
impl Shape for Square {
    fn area(&self) -> usize { self.0 * self.0 }
    fn sides(&self) -> usize { 4 }
}
struct Point(usize);
impl Shape for Point {}
static TABLE: [u8; 2] = [7, 9];
fn check(n: usize) {
    let _early = Guard(5);
    let _late = Guard(6);
    assert!(n < 3, "too large");
}
pub fn run(n: usize) {
    let _first = Guard(n + 10);
    let _second = Guard(n);
    let mut total = TABLE[n] as usize;
    total = total * 3;
    total = total - 2;
    if total == 8 { panic!("eight") }
    let shape: &dyn Shape = &Square(total);
    println!("{} {}", shape.area(), shape.sides());
    check(total);
}
"#;

const REPLACEMENTS: [(&str, &str); 9] = [
    (" + ", " * "),
    (" - ", " + "),
    (" * ", " + "),
    (" < ", " > "),
    (" == ", " != "),
    ("&Square(", "&Point("),
    ("shape.area()", "shape.sides()"),
    ("drop {}", "drip {}"),
    ("println", "eprintln"),
];

#[test]
fn every_mutant_that_behaves_differently_is_refused() {
    let reference = Reference::new("2018", LIBRARY, CALL_RUN);
    let (original, expected) = build_and_run(LIBRARY).unwrap();
    assert!(equal(compare(&reference.program, &original, &|| None)).harmless > 0);

    // `just test-long` sets this.
    let step = if std::env::var_os("EVERY_MUTANT").is_some() { 1 } else { 5 };
    let mut changed = 0;
    for mutant in mutants().into_iter().step_by(step) {
        let Some((program, behaviour)) = build_and_run(&mutant) else { continue };
        if behaviour != expected {
            changed += 1;
            let outcome = compare(&reference.program, &program, &|| None);
            assert!(matches!(outcome, Outcome::Different(_)), "{outcome:?} for {mutant}");
        }
    }
    assert!(changed >= 25 / step, "only {changed} mutants behaved differently");
}

#[derive(PartialEq)]
struct Behaviour {
    stdout: Vec<u8>,
    status: Option<i32>,
}

/// Returns nothing for a mutant that does not compile.
fn build_and_run(library: &str) -> Option<(Program, Behaviour)> {
    let folder = TempDir::new().unwrap();
    let source = format!("{CALL_RUN}\nmod lib {{{library}}}");
    let module = compile(folder.path(), "Main", &source, "2021", &["--emit=link"]).ok()?;
    let output = Command::new(folder.path().join("Main")).output().unwrap();
    Some((read(&[module]), Behaviour { stdout: output.stdout, status: output.status.code() }))
}

fn mutants() -> Vec<String> {
    let replace = |start: usize, old: &str, new: &str| [&LIBRARY[..start], new, &LIBRARY[start + old.len()..]].concat();
    let mut mutants = Vec::new();
    for (start, digit) in LIBRARY.match_indices(|character: char| character.is_ascii_digit()) {
        mutants.push(replace(start, digit, &(digit.parse::<u8>().unwrap() ^ 1).to_string()));
    }
    for (old, new) in REPLACEMENTS {
        mutants.extend(LIBRARY.match_indices(old).map(|(start, _)| replace(start, old, new)));
    }
    let lines: Vec<_> = LIBRARY.lines().collect();
    for (number, line) in lines.iter().enumerate() {
        if line.starts_with("impl Drop") || line.starts_with("    ") {
            mutants.push([&lines[..number], &lines[number + 1..]].concat().join("\n"));
        }
        if line.starts_with("    ") && lines[number + 1].starts_with("    ") {
            let mut swapped = lines.clone();
            swapped.swap(number, number + 1);
            mutants.push(swapped.join("\n"));
        }
    }
    mutants
}
