//! One script of reads on one text, taken three ways that must agree on every value and every message: with
//! vectors, on the portable path, and a byte at a time, where no batch ever forms.

use shared_io::Input;
use std::io::{self, Cursor, Read};

struct InPieces(Cursor<Vec<u8>>, usize);

impl Read for InPieces {
    fn read(&mut self, space: &mut [u8]) -> io::Result<usize> {
        let len = space.len().min(self.1);
        self.0.read(&mut space[..len])
    }
}

/// The first byte sets the size of a read, the next four are the script, and the rest is the text.
pub fn twins_agree(data: &[u8]) {
    let [piece, a, b, c, d, text @ ..] = data else { return };
    let transcript = |piece: usize, prepare: fn(Input) -> Input| {
        let mut input = prepare(Input::new(InPieces(Cursor::new(text.to_vec()), piece)));
        let step = |verb: &u8| match verb % 11 {
            0 | 1 => format!("{:?}", input.read::<i64>()),
            2 => format!("{:?}", input.read::<u64>()),
            3 => format!("{:?}", input.read_in::<i16>("x", -999..999)),
            4 => format!("{:?}", input.read::<i128>()),
            5 => format!("{:?}", input.read_bytes()),
            6 => format!("{:?}", input.read_line()),
            7 => format!("{:?}", input.read::<f64>()),
            8 => format!("{:?}", input.read::<char>()),
            9 => format!("{:?}", input.read::<String>()),
            _ => format!("{:?} {}", input.is_at_end(), input.reject("")),
        };
        [a, b, c, d].into_iter().cycle().take(text.len() / 2 + 4).map(step).collect::<Vec<_>>()
    };
    let (plain, piece) = (transcript(1, Input::portable), usize::from(*piece).pow(2) + 1);
    assert_eq!(transcript(piece, |input| input), plain);
    assert_eq!(transcript(piece, Input::portable), plain);
}
