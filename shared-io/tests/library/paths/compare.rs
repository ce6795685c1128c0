//! One script of reads on one text, taken three ways that must agree on every value and every message: with
//! the vector code, without it, and a byte at a time, where only the exact path can run.

use shared_io::{Input, Output, Word};
use std::io::{self, Cursor, Read};

struct InPieces(Cursor<Vec<u8>>, usize);

impl Read for InPieces {
    fn read(&mut self, space: &mut [u8]) -> io::Result<usize> {
        let len = space.len().min(self.1);
        self.0.read(&mut space[..len])
    }
}

/// The first byte sets the size of a read, the next four are the script, and the rest is the text.
pub fn readers_agree(data: &[u8]) {
    let [piece, a, b, c, d, text @ ..] = data else { return };
    // UTF-16 is refused as a whole, and nothing is promised of the reads after that.
    if let [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] = text {
        return;
    }
    let transcript = |piece: usize, prepare: fn(Input) -> Input| {
        let mut input = prepare(Input::new(InPieces(Cursor::new(text.to_vec()), piece)));
        let step = |verb: &u8| match verb % 13 {
            0 | 1 => format!("{:?}", input.read::<i64>()),
            2 => format!("{:?}", input.read::<u64>()),
            3 => format!("{:?}", input.read_in::<i16>("x", -999..999)),
            4 => format!("{:?}", input.read::<i128>()),
            5 => format!("{:?}", input.read::<Word>().map(|word| word.0)),
            6 => format!("{:?}", input.read_line()),
            7 => format!("{:?}", input.read::<f64>()),
            8 => format!("{:?}", input.read::<char>()),
            9 => format!("{:?}", input.read::<String>()),
            10 => format!("{:?}", input.read_word()),
            11 => format!("{:?}", input.read_vec::<u32>(3)),
            _ => format!("{:?} {}", input.is_at_end(), input.reject("")),
        };
        [a, b, c, d].into_iter().cycle().take(text.len() / 2 + 4).map(step).collect::<Vec<_>>()
    };
    let (plain, piece) = (transcript(1, Input::portable), usize::from(*piece).pow(2) + 1);
    assert_eq!(transcript(piece, |input| input), plain);
    assert_eq!(transcript(piece, Input::portable), plain);
}

/// Writes the bytes as integers of any length, and as std does. The first two bytes say how full the buffer is.
pub fn writers_agree(data: &[u8]) {
    let number = |bytes: &[u8]| {
        let bits = bytes.iter().fold(0u64, |bits, &byte| bits << 8 | u64::from(byte));
        (bits >> (bytes[0] % 64), bits as i64 >> (bytes[0] / 4))
    };
    let numbers = data.chunks(9).map(number);
    let expected: String = numbers.clone().map(|(unsigned, signed)| format!("{unsigned} {signed}\n")).collect();
    let filler = vec![b'x'; data.iter().take(2).fold(0, |len, &byte| len << 8 | usize::from(byte))];
    let mut output = Output::memory();
    output.write(Word(filler.clone()));
    output.lines(numbers);
    assert_eq!(output.into_bytes(), [filler, expected.into_bytes()].concat());
}
