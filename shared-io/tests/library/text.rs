//! Words, lines and numbers mix freely.

use crate::support::readers;
use fastrand::Rng;
use shared_io::{Fixed, Input, Output, Raw};

enum Piece {
    Integer(i64),
    Float(f64),
    Word(String),
    Line(String),
}

fn write_piece(rng: &mut Rng, text: &mut String) -> Piece {
    let word = |rng: &mut Rng| {
        (0..rng.usize(1..9)).map(|_| ['7', '-', 'a', '.', '한', '🎈'][rng.usize(..6)]).collect::<String>()
    };
    let piece = match rng.u8(..8) {
        0 => Piece::Float(f64::from_bits(rng.u64(..) >> 2)),
        1 => Piece::Word(word(rng)),
        2 => Piece::Word(rng.u16(..).to_string()),
        3 if text.ends_with('\n') => Piece::Line([String::new(), " 1 2 3 ".into(), word(rng)][rng.usize(..3)].clone()),
        _ => Piece::Integer(rng.i64(..) >> rng.u32(..64)),
    };
    let end = ["\n", "\r\n", " ", " \n"][rng.usize(..if matches!(piece, Piece::Line(_)) { 2 } else { 4 })];
    *text += &match &piece {
        Piece::Integer(value) => format!("{value}{end}"),
        Piece::Float(value) => format!("{value:e}{end}"),
        Piece::Word(words) | Piece::Line(words) => format!("{words}{end}"),
    };
    piece
}

#[test]
fn what_was_written_is_read_back() {
    for seed in 0..20 {
        let (mut rng, mut text) = (Rng::with_seed(seed), String::from("\u{FEFF}first\n"));
        let pieces: Vec<Piece> = (0..600).map(|_| write_piece(&mut rng, &mut text)).collect();
        for mut input in readers(text.clone() + "last\x1A", seed) {
            assert_eq!(input.read_line().unwrap(), "first");
            for piece in &pieces {
                assert!(!input.is_at_end().unwrap());
                match piece {
                    Piece::Integer(value) => assert_eq!(input.read::<i64>().unwrap(), *value),
                    Piece::Float(value) => assert_eq!(input.read::<f64>().unwrap(), *value),
                    Piece::Word(word) if seed % 2 == 0 => assert_eq!(input.read_word().unwrap(), *word),
                    Piece::Word(word) => assert_eq!(input.read::<String>().unwrap(), *word),
                    Piece::Line(line) => assert_eq!(input.read_line().unwrap(), *line),
                }
            }
            assert_eq!(input.read_line().unwrap(), "last");
            assert_eq!(input.reject("here").to_string(), format!("line {}: here", text.matches('\n').count() + 1));
            assert!(input.is_at_end().unwrap() && input.read_line().is_err());
        }
    }
}

#[test]
fn a_token_may_be_longer_than_the_buffer() {
    let (zeros, word) = ("0".repeat(150_000), "é".repeat(80_000));
    for mut input in readers(format!("{zeros}7 {word} 8\n{word} {word}\n9"), 3) {
        assert_eq!(input.read::<(u8, String, u8)>().unwrap(), (7, word.clone(), 8));
        assert_eq!((input.read_line().unwrap(), input.read::<u8>().unwrap()), (format!("{word} {word}"), 9));
    }
    let mut output = Output::memory();
    output.line((1, Raw(&zeros), &word, Fixed(0.5, 3)));
    assert_eq!(output.into_string(), format!("1 {zeros} {word} 0.500\n"));
}

#[test]
fn a_word_is_borrowed_beside_bytes_that_are_not_text() {
    let text = [&b"a \xFF\xFE "[..], "상어 b ".repeat(20_000).as_bytes()].concat();
    for mut input in readers(text, 4) {
        assert_eq!(input.read_word().unwrap(), "a");
        assert_eq!(
            input.read_word().unwrap_err().to_string(),
            "line 1: expected a UTF-8 word, found \u{FFFD}\u{FFFD} (not ASCII)"
        );
        for word in ["상어", "b"].repeat(20_000) {
            assert_eq!(input.read_word().unwrap(), word);
        }
        assert!(input.read_word().unwrap_err().to_string().ends_with("the end of the input"));
    }
}

#[test]
fn a_look_for_the_end_keeps_the_blank_lines() {
    const COUNT: usize = 3000;
    for mut input in readers("\n".repeat(COUNT) + "x\n\n\x1A", 5) {
        let mut lines = 0;
        while !input.is_at_end().unwrap() {
            lines += 1;
            assert_eq!(input.read_line().unwrap(), if lines <= COUNT { "" } else { "x" });
        }
        assert_eq!(lines, COUNT + 1);
    }
}

#[test]
fn rows_that_take_no_input_cannot_exhaust_memory() {
    let message = "line 1: a list of 1000000000 empty values needs too much memory";
    let empty = || Input::from_bytes("");
    assert_eq!(empty().read_grid::<u8>(1_000_000_000, 0).unwrap_err().to_string(), message);
    assert_eq!(empty().read_char_grid(1_000_000_000, 0).unwrap_err().to_string(), message);
    assert_eq!(empty().read_vec_with(1_000_000_000, |input| input.read_vec::<u8>(0)).unwrap_err().to_string(), message);
    assert_eq!(empty().read_grid::<u8>(200_000, 0).unwrap(), vec![Vec::<u8>::new(); 200_000]);
}

#[test]
fn the_limit_on_empty_values_covers_a_list_and_all_inside_it() {
    // Each inner list takes 100 MiB, so the third is one too many.
    let inner = |input: &mut Input| input.read_vec_with(1600, |_| Ok([0u8; 1 << 16])).map(|list| list.len());
    let mut input = Input::from_bytes("");
    let error = input.read_vec_with(3, inner).unwrap_err();
    assert_eq!(error.to_string(), "line 1: a list of 1600 empty values needs too much memory");
    assert_eq!(input.read_vec_with(2, inner).unwrap(), [1600, 1600]);
}
