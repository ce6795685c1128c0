//! The IO workloads with `shared-io`, one `read` at a time.

use shared_io::{Input, Output, Result};

fn main() -> std::process::ExitCode {
    shared_io::run(match std::env::args().nth(1).as_deref() {
        Some("pairs") => pairs,
        Some("small") => sum::<u32>,
        _ => sum::<i64>,
    })
}

fn pairs(input: &mut Input, output: &mut Output) -> Result<()> {
    for _ in 0..input.read::<usize>()? {
        output.line(input.read::<u64>()? + input.read::<u64>()?);
    }
    Ok(())
}

fn sum<T: shared_io::Readable + Into<i64>>(input: &mut Input, output: &mut Output) -> Result<()> {
    let mut total = 0;
    for _ in 0..input.read::<usize>()? {
        total += input.read::<T>()?.into();
    }
    output.line(total);
    Ok(())
}
