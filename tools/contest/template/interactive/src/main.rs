// {{url}}
#[allow(unused_imports)]
#[macro_use] // `println!` shares the buffer of `output`.
extern crate shared_io;

use shared_io::prelude::*;

fn main() -> std::process::ExitCode {
    shared_io::run_small(solve)
}

/// A read that waits for the judge first sends what was written, so this needs no `flush`.
fn solve(input: &mut Input, output: &mut Output) -> Result<()> {
    let tests: usize = 1; // or input.get()
    for _ in 0..tests {
        let n: usize = input.get();
        output.line(("?", n));
        let reply: Word = input.get();
        output.line(("!", reply));
    }
    Ok(())
}
