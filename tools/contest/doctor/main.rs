use shared_io::{Input, Output, Result};

fn main() -> std::process::ExitCode {
    shared_io::run_small(solve)
}

fn solve(input: &mut Input, output: &mut Output) -> Result<()> {
    let (a, b): (i64, i64) = input.read()?;
    output.line(a + b);
    Ok(())
}
