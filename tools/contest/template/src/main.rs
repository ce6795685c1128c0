// {{url}}
use shared_io::{Input, Output, Result};

fn main() -> std::process::ExitCode {
    shared_io::run_small(solve)
}

fn solve(input: &mut Input, output: &mut Output) -> Result<()> {
    let n: usize = input.read_in("N", 1..=1_000_000)?;
    output.line(n);
    Ok(())
}
