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
//! answer. It enters no cell twice, so what a visited cell holds does not matter. Until the last two steps of a
//! leg, all the sand that falls on its inner side lands on visited cells, and is ignored.
//!
//! **Cost.** O(N²) time, and 4 bytes a cell.
//!
//! **Overflow.** Sand is only moved, and there is at most 1999² × 1000 < 2³² of it, so any amount fits in a
//! `u32`. Only the 7% share needs a product, which is taken in a `u64`.

use itertools::Itertools;
use shared_io::{Input, Output, Result};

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
            let near_the_corner = steps.min(2);
            cell = sweep(&mut self.sand, cell, steps - near_the_corner, ahead, [outward]);
            cell = sweep(&mut self.sand, cell, near_the_corner, ahead, [outward, -outward]);
        }
        self.rows_mut().for_each(|row| row.fill(0));
        self.sand.iter().sum()
    }
}

/// Moves the tornado `steps` cells straight ahead from `cell`, and returns where it stops. Only the sand that falls
/// ahead or to one of `sides` is kept.
fn sweep<const K: usize>(desert: &mut [u32], mut cell: usize, steps: usize, ahead: isize, sides: [isize; K]) -> usize {
    // Sand for cells that the next steps add to again stays in the air, so that each cell is written once: for
    // the two cells ahead, and on either side for the cells level with the tornado and one further on.
    let (mut in_front, mut alongside) = ([0; 2], [0; 2]);
    for _ in 0..steps {
        cell = cell.wrapping_add_signed(ahead);
        let sand = desert[cell] + in_front[0];
        let (ten, five, two, one) = (sand / 10, sand / 20, sand / 50, sand / 100);
        let seven = (u64::from(sand) * 7 / 100) as u32;
        let rest = sand - five - 2 * (ten + seven + two + one);

        for side in sides {
            desert[cell.wrapping_add_signed(side - ahead)] += alongside[0] + one;
            desert[cell.wrapping_add_signed(2 * side)] += two;
        }
        in_front = [in_front[1] + rest, five];
        alongside = [alongside[1] + seven, ten];
    }
    for (first, amounts) in sides.into_iter().map(|side| (side, alongside)).chain([(ahead, in_front)]) {
        desert[cell.wrapping_add_signed(first)] += amounts[0];
        desert[cell.wrapping_add_signed(first + ahead)] += amounts[1];
    }
    cell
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
