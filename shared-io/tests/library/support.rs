//! Sources that deliver their bytes in awkward pieces.

use fastrand::Rng;
use shared_io::Input;
use std::io::{self, Cursor, ErrorKind, Read};

struct Pieces {
    bytes: Cursor<Vec<u8>>,
    longest: usize,
    rng: Rng,
}

impl Read for Pieces {
    fn read(&mut self, space: &mut [u8]) -> io::Result<usize> {
        match self.rng.usize(0..=self.longest).min(space.len()) {
            0 => Err(ErrorKind::Interrupted.into()),
            len => self.bytes.read(&mut space[..len]),
        }
    }
}

/// Readers of the same bytes, cut into reads at arbitrary points, on the vector path and the portable one.
pub fn readers(bytes: impl AsRef<[u8]>, seed: u64) -> Vec<Input> {
    let cut = |longest| {
        Input::new(Pieces { bytes: Cursor::new(bytes.as_ref().to_vec()), longest, rng: Rng::with_seed(seed) })
    };
    [1, 7, 300, 1 << 20].into_iter().flat_map(|longest| [cut(longest), cut(longest).portable()]).collect()
}
