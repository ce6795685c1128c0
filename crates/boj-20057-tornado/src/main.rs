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
//! a direction is one offset, and the pattern turns by trading the offsets for "ahead" and "aside".
//!
//! **Why it is right.** The tornado never enters the border, so what lands there stays, and its sum is the
//! answer. It enters no cell twice, so a cell that it has emptied need not be cleared.
//!
//! **Cost.** O(N²) time, and 4 bytes a cell.
//!
//! **Overflow.** Sand is only moved, and there is at most 1999² × 1000 < 2³² of it, so any amount fits in a
//! `u32`. Shares are worked out in a `u64`.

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
        let mut cell = self.sand.len() / 2;
        for leg in (1..self.size).step_by(2) {
            cell = self.sweep(cell, leg, -right, down);
            cell = self.sweep(cell, leg, down, right);
            cell = self.sweep(cell, leg + 1, right, down);
            cell = self.sweep(cell, leg + 1, -down, right);
        }
        // The last leg is cut short at the top-left corner.
        self.sweep(cell, self.size - 1, -right, down);

        self.rows_mut().for_each(|row| row.fill(0));
        self.sand.iter().sum()
    }

    /// Moves the tornado `steps` cells straight ahead from `cell`, and returns where it stops.
    fn sweep(&mut self, mut cell: usize, steps: usize, ahead: isize, aside: isize) -> usize {
        for _ in 0..steps {
            cell = cell.wrapping_add_signed(ahead);
            let sand = self.sand[cell];
            let share = |percent: u64| (u64::from(sand) * percent / 100) as u32;
            let mut drop = |offset: isize, amount: u32| self.sand[cell.wrapping_add_signed(offset)] += amount;

            let mut rest = sand - share(5);
            drop(2 * ahead, share(5));
            for (forward, sideways, percent) in [(1, 1, 10), (0, 1, 7), (0, 2, 2), (-1, 1, 1)] {
                drop(forward * ahead + sideways * aside, share(percent));
                drop(forward * ahead - sideways * aside, share(percent));
                rest -= 2 * share(percent);
            }
            drop(ahead, rest);
        }
        cell
    }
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
