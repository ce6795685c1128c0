// {{url}}
use shared_io::{Input, Output, Result, Writable};

fn main() -> std::process::ExitCode {
    shared_io::run_small(solve)
}

/// Writes one line and flushes it. The judge sees nothing that is not flushed.
fn send(output: &mut Output, line: impl Writable) {
    output.line(line);
    output.flush();
}

fn solve(input: &mut Input, output: &mut Output) -> Result<()> {
    let n: usize = input.read()?;
    send(output, ("?", n));
    let reply: String = input.read()?;
    send(output, ("!", reply));
    Ok(())
}
