//! `shared-io` is edition 2021 and some judges have only 2018 or 2024, so no proof of a solution may hinge on that move.

use super::*;

/// Calls every public function and macro, since generic code is compiled only when it is used.
const SOLUTION: &str = r#"
#[macro_use]
extern crate shared_io;
use shared_io::{prelude::*, run_small, run_with_stack};
fn main() {
    run_small(solve);
    run_with_stack(1, solve);
    let (mut input, mut output) = (Input::from_bytes("1").portable(), Output::memory());
    solve(&mut input, &mut output).unwrap();
    output.into_string();
    solve(&mut Input::new(std::io::empty()), &mut Output::new(std::io::sink())).unwrap();
}
fn solve(input: &mut Input, output: &mut Output) -> Result<()> {
    let n = input.read_in("N", 1..=9)?;
    output.line(input.read::<(u8, i64, u128, f64, char, String)>()?);
    output.line(input.read::<[i32; 2]>()?);
    output.line(input.read::<Text<std::net::Ipv4Addr>>()?);
    output.line_joined(input.read_vec::<u64>(n)?, ' ');
    output.write_joined(input.read_vec_in("A", n, -1..1_i32)?, ", ");
    output.lines(input.read_grid::<f32>(n, n)?);
    output.lines(input.read_char_grid(n, n)?.into_iter().map(Raw));
    output.write(input.read_index("I", n)?);
    output.write(input.read_word()?);
    output.write((input.read_bytes()?, input.read_chars()?, input.read_line()?));
    output.write(Fixed(input.parse("a number")?, 2));
    writeln!(output, "{}", input.is_at_end()?);
    let mut word: Word = input.get();
    word.push(word[0]);
    output.line((&word, u8::from(word == "a"), word.iter().collect::<Word>()));
    output.line(std::collections::BTreeSet::from([Word::from("a")]));
    writeln!(output, "{word} {word:?}");
    output.flush();
    print!("{n}");
    println!("{n}");
    input! { from input, m: u8, _edges: [(Usize1, Isize1, Chars); m], _list: [Bytes], _flag: bool }
    input! { from Input::from_bytes("1 2"), _pair: (u8, u8), _rows: [[i64; n]; n] }
    debug!(n);
    Err(input.reject("too long"))
}"#;

fn solution_with_library_of(edition: &str) -> Program {
    let folder = TempDir::new().unwrap();
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared-io/src/lib.rs");
    let mut command = Command::new(&RUSTC.program);
    command.current_dir(folder.path()).arg(root).args(["--crate-name=shared_io", "--crate-type=lib"]);
    command.args(["--edition", edition, "--emit=llvm-ir,link", "--cap-lints=allow", "-Cdebug-assertions=off"]);
    // The hook for Windows has an `extern` block, which the bundler edits for 2024.
    let output = command.arg(format!("--cfg={}", crate::compiler::flags::NEVER_EXITS)).args(PROOF).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let binary = compile(folder.path(), "app", SOLUTION, "2021", &["--extern=shared_io=libshared_io.rlib"]);
    read(&[binary.unwrap_or_else(|errors| panic!("{errors}")), folder.path().join("shared_io.ll")])
}

#[test]
fn shared_io_compiles_to_the_same_code_in_every_edition_from_2018() {
    let own = solution_with_library_of("2021");
    let summary = equal(compare(&own, &solution_with_library_of(newest_edition()), &|| None));
    assert_eq!(summary.harmless, 0, "`rustc --emit=mir` for both editions shows which functions differ");
    // Some compilers start a panic in another way in 2018.
    equal(compare(&own, &solution_with_library_of("2018"), &|| None));
}
