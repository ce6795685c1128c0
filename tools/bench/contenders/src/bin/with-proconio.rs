//! The IO workloads with proconio, and a buffered stdout as its `fastout` gives.

use proconio::read_value;
use std::io::{self, BufWriter, Write};

fn main() {
    let mut output = BufWriter::new(io::stdout().lock());
    let values = 0..read_value!(usize);
    let total: i64 = match std::env::args().nth(1).as_deref() {
        Some("pairs") => {
            return values.for_each(|_| writeln!(output, "{}", read_value!(u64) + read_value!(u64)).unwrap());
        }
        Some("small") => values.map(|_| i64::from(read_value!(u32))).sum(),
        _ => values.map(|_| read_value!(i64)).sum(),
    };
    writeln!(output, "{total}").unwrap();
}
