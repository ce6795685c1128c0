//! The least that any program must do: read the input, and write as many bytes as its argument says.

use std::io::{self, Read, Write};

fn main() -> io::Result<()> {
    let mut left: usize = std::env::args().nth(1).and_then(|bytes| bytes.parse().ok()).unwrap_or(0);
    let mut buffer = vec![0; 1 << 16];
    while io::stdin().read(&mut buffer)? > 0 {}
    // Stdout is line-buffered, and this spares it the search for a line's end.
    buffer.fill(b'\n');
    while left > 0 {
        left -= io::stdout().write(&buffer[..left.min(buffer.len())])?;
    }
    Ok(())
}
