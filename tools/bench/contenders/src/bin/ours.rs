//! The IO workloads with `shared-io`, one `read` at a time.

use shared_io::{Input, Output, Result};
use std::hint::black_box;

fn main() -> std::process::ExitCode {
    shared_io::run(|input, output| match std::env::args().nth(1).as_deref() {
        Some("pairs") => pairs(input, output),
        Some("small") => sum::<u32>(input, output, i64::from),
        Some("floats") => sum(input, output, |value: f64| value as i64),
        Some("words") => sum(input, output, |word: String| black_box(word).len() as i64),
        _ => sum::<i64>(input, output, i64::from),
    })
}

// Each workload is a function of its own, as it would be in a solution.
#[inline(never)]
fn pairs(input: &mut Input, output: &mut Output) -> Result<()> {
    for _ in 0..input.read::<usize>()? {
        output.line(input.read::<u64>()? + input.read::<u64>()?);
    }
    Ok(())
}

#[inline(never)]
fn sum<T: shared_io::Readable>(input: &mut Input, output: &mut Output, worth: impl Fn(T) -> i64) -> Result<()> {
    let mut total = 0;
    for _ in 0..input.read::<usize>()? {
        total += worth(input.read()?);
    }
    output.line(total);
    Ok(())
}
