// {{url}}
use shared_io::prelude::*;

fn main() -> std::process::ExitCode {
    shared_io::run_small(solve)
}

/// Writes one line and flushes it. The judge sees nothing that is not flushed.
fn send(output: &mut Output, line: impl Writable) {
    output.line(line);
    output.flush();
}

fn solve(input: &mut Input, output: &mut Output) -> Result<()> {
    let tests: usize = 1; // or input.get()
    for _ in 0..tests {
        let n: usize = input.get();
        send(output, ("?", n));
        let reply: Word = input.get();
        send(output, ("!", reply));
    }
    Ok(())
}
