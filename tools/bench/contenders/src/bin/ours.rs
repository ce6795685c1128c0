//! The IO workloads with `shared-io`, one `read` at a time. A second argument chooses the small entry point.

#[macro_use]
extern crate shared_io;

use shared_io::prelude::*;
use std::hint::black_box;

fn main() -> std::process::ExitCode {
    if std::env::args().nth(2).is_some() { shared_io::run_small(solve) } else { shared_io::run(solve) }
}

fn solve(input: &mut Input, output: &mut Output) -> Result<()> {
    let count = input.read()?;
    let total = match std::env::args().nth(1).unwrap_or_default().as_str() {
        "pairs" => return pairs(input, output, count),
        "echo" => return echo(input, output, count),
        "println" => return print_pairs(count),
        "write-words" => return write_words(output, count),
        "write-floats" => return write_floats(output, count),
        "small" => sum(input, count, |input| Ok(input.read::<u32>()?.into()))?,
        "floats" => sum(input, count, |input| Ok(input.read::<f64>()? as i64))?,
        "strings" => sum(input, count, |input| Ok(black_box(input.read::<String>()?).len() as i64))?,
        "words" => sum(input, count, |input| Ok(black_box(input.read_word()?).len() as i64))?,
        "lines" => sum(input, count, |input| Ok(black_box(input.read_line()?).len() as i64))?,
        "queries" => sum(input, count, |input| {
            let (verb, left, right): (char, i64, i64) = input.read()?;
            Ok(if verb == 'Q' { left + right } else { left - right })
        })?,
        "grids" => sum(input, count, |input| {
            let (rows, columns) = input.read()?;
            Ok(black_box(input.read_char_grid(rows, columns)?).iter().filter(|row| row[0] == b'#').count() as i64)
        })?,
        _ => sum(input, count, Input::read)?,
    };
    output.line(total);
    Ok(())
}

// Each workload is a function of its own, as it would be in a solution.
#[inline(never)]
fn pairs(input: &mut Input, output: &mut Output, count: usize) -> Result<()> {
    for _ in 0..count {
        output.line(input.read::<u64>()? + input.read::<u64>()?);
    }
    Ok(())
}

#[inline(never)]
fn echo(input: &mut Input, output: &mut Output, count: usize) -> Result<()> {
    for _ in 0..count {
        output.line(input.read::<u32>()?);
    }
    Ok(())
}

#[inline(never)]
fn print_pairs(count: usize) -> Result<()> {
    for index in 0..count {
        println!("{} {}", index, index % 1000);
    }
    Ok(())
}

#[inline(never)]
fn sum(input: &mut Input, count: usize, read_one: impl Fn(&mut Input) -> Result<i64>) -> Result<i64> {
    let mut total = 0;
    for _ in 0..count {
        total += read_one(input)?;
    }
    Ok(total)
}

#[inline(never)]
fn write_words(output: &mut Output, count: usize) -> Result<()> {
    output.lines((0..count).map(|index| black_box(["YES", "NO", "IMPOSSIBLE"][index % 3])));
    Ok(())
}

#[inline(never)]
fn write_floats(output: &mut Output, count: usize) -> Result<()> {
    output.lines((0..count).map(|index| Fixed(index as f64 / 7.0, 6)));
    Ok(())
}
