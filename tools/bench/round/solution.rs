//! Prints the distinct values in order.

use itertools::Itertools;
use rustc_hash::FxHashSet;
use shared_io::{Input, Output, Result};

fn main() -> std::process::ExitCode {
    shared_io::run_small(solve)
}

fn solve(input: &mut Input, output: &mut Output) -> Result<()> {
    let count: usize = input.read()?;
    let values: FxHashSet<u32> = input.read_vec(count)?.into_iter().collect();
    output.line(values.iter().sorted_unstable().join(" "));
    Ok(())
}
