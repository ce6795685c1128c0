//! A tornado spirals out from the centre of a grid and scatters the sand of each cell that it enters.
//! How much sand leaves the grid?
//!
//! Moving left from `x` into `y`, it sends each share, rounded down, to these cells, and the rest to `α`:
//!
//! ```text
//!                2%
//!         10%    7%    1%
//!    5%    α     y  <- x
//!         10%    7%    1%
//!                2%
//! ```
//!
//! **Idea.** Sand flies at most two cells, so a border two cells wide catches all that leaves. In a flat array
//! a direction is one offset, and the pattern turns by trading the offsets for "ahead" and "outward".
//!
//! **Why it is right.** The tornado never enters the border, so what lands there stays, and its sum is the
//! answer. It enters no cell twice, so what a visited cell holds does not matter.
//!
//! **Cost.** O(N²) time, and 4 bytes a cell.
//!
//! **Overflow.** Sand is only moved, and there is at most 1999² × 1000 < 2³² of it, so any amount fits in a
//! `u32`. Its product with a percentage is taken in a `u64`.

use itertools::Itertools;
use shared_io::prelude::*;

const BORDER: usize = 2;

fn main() -> std::process::ExitCode {
    shared_io::run(solve)
}

fn solve(input: &mut Input, output: &mut Output) -> Result<()> {
    output.line(read_desert(input)?.sand_blown_off());
    Ok(())
}

fn read_desert(input: &mut Input) -> Result<Desert> {
    let size: usize = input.read_in("N", 1..=1999)?;
    if size % 2 == 0 {
        return Err(input.reject(format!("N must be odd, found {size}")));
    }
    let mut desert = Desert::empty(size);
    for row in desert.rows_mut() {
        for sand in row {
            *sand = input.read_in("sand", 0..=1000)?;
        }
    }
    Ok(desert)
}

/// The grid inside its border, row after row.
struct Desert {
    size: usize,
    width: usize,
    sand: Vec<u32>,
}

impl Desert {
    fn empty(size: usize) -> Self {
        let width = size + 2 * BORDER;
        Self { size, width, sand: vec![0; width * width] }
    }

    /// The rows of the grid, without the border.
    fn rows_mut(&mut self) -> impl Iterator<Item = &mut [u32]> {
        let size = self.size;
        self.sand.chunks_mut(self.width).skip(BORDER).take(size).map(move |row| &mut row[BORDER..][..size])
    }

    fn sand_blown_off(mut self) -> u32 {
        let (right, down) = (1, self.width as isize);
        let headings = [(-right, -down), (down, -right), (right, down), (-down, right)];
        // The legs are 1, 1, 2, 2 and so on, and the last is cut short at the top-left corner.
        let legs = (1..self.size).interleave(1..self.size).chain([self.size - 1]);
        let mut cell = self.sand.len() / 2;
        for (steps, (ahead, outward)) in legs.zip(headings.into_iter().cycle()) {
            for steps_left in (0..steps).rev() {
                cell = cell.wrapping_add_signed(ahead);
                scatter(&mut self.sand, cell, Heading { ahead, outward }, steps_left);
            }
        }
        self.rows_mut().for_each(|row| row.fill(0));
        self.sand.iter().sum()
    }
}

/// A part of the sand, and where it lands: in cells from `y`, ahead and toward the outside of the spiral.
struct Share {
    ahead: isize,
    outward: isize,
    percent: u64,
}

/// The diagram, row by row.
const SHARES: [Share; 9] = [
    Share { ahead: 0, outward: 2, percent: 2 },
    Share { ahead: 1, outward: 1, percent: 10 },
    Share { ahead: 0, outward: 1, percent: 7 },
    Share { ahead: -1, outward: 1, percent: 1 },
    Share { ahead: 2, outward: 0, percent: 5 },
    Share { ahead: 1, outward: -1, percent: 10 },
    Share { ahead: 0, outward: -1, percent: 7 },
    Share { ahead: -1, outward: -1, percent: 1 },
    Share { ahead: 0, outward: -2, percent: 2 },
];

/// From here on, the shares land on the inner side of the spiral.
const FIRST_INNER: usize = 5;

/// The offsets of one cell ahead of the tornado and of one cell outward.
#[derive(Clone, Copy)]
struct Heading {
    ahead: isize,
    outward: isize,
}

/// Sends each share of the sand in `cell` to its place, and the rest to `α`.
fn scatter(desert: &mut [u32], cell: usize, heading: Heading, steps_left: usize) {
    let sand = desert[cell];
    let amount = |share: &Share| (u64::from(sand) * share.percent / 100) as u32;
    let mut land = |share: &Share| {
        let offset = share.ahead * heading.ahead + share.outward * heading.outward;
        desert[cell.wrapping_add_signed(offset)] += amount(share);
    };
    SHARES[..FIRST_INNER].iter().for_each(&mut land);
    if inner_side_matters(steps_left) {
        SHARES[FIRST_INNER..].iter().for_each(&mut land);
    }
    let rest = sand - SHARES.iter().map(amount).sum::<u32>();
    desert[cell.wrapping_add_signed(heading.ahead)] += rest;
}

/// Until the last two steps of a leg, the inner side has only visited cells. Skipping those saves a tenth of the run.
fn inner_side_matters(steps_left: usize) -> bool {
    steps_left < 2
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fullest_grid_of_the_statement_has_its_known_answer() {
        let mut desert = Desert::empty(499);
        desert.rows_mut().for_each(|row| row.fill(1000));
        let centre = desert.sand.len() / 2;
        desert.sand[centre] = 0;
        assert_eq!(desert.sand_blown_off(), 2_203_346);
    }
}
