//! Words, lines and numbers mix freely.

mod support;

use fastrand::Rng;
use shared_io::{Fixed, Input, Output, Raw, Result, input};
use support::readers;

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
fn the_macro_nests_and_names_a_bad_index() -> Result<()> {
    fn index(input: &mut Input) -> Result<usize> {
        input! { from input, index: Usize1 }
        Ok(index)
    }
    let input = &mut Input::from_bytes("1 2\n3 4\n-1 ab 9\n1 5 0\n0");
    input! { from input, (rows, columns): (usize, usize), grid: [[u8; columns]; rows], (at, word): (Isize1, Chars) }
    input! { from input, _: std::primitive::u8, lists: [[u8]; 2], }
    assert_eq!((grid, at, word, lists), (vec![vec![3, 4]], -2, vec!['a', 'b'], vec![vec![5], vec![]]));
    assert_eq!(index(input).unwrap_err().to_string(), "line 5: an index must be in 1.., found 0");
    Ok(())
}
