//! The workloads of numbers and of `String`s with proconio, and a buffered stdout as its `fastout` gives.

use proconio::read_value;
use std::hint::black_box;
use std::io::{self, BufWriter, Write};

fn main() {
    let mut output = BufWriter::new(io::stdout().lock());
    let values = 0..read_value!(usize);
    let total: i64 = match std::env::args().nth(1).as_deref() {
        Some("pairs") => {
            return values.for_each(|_| writeln!(output, "{}", read_value!(u64) + read_value!(u64)).unwrap());
        }
        Some("small") => values.map(|_| i64::from(read_value!(u32))).sum(),
        Some("floats") => values.map(|_| read_value!(f64) as i64).sum(),
        Some("strings") => values.map(|_| black_box(read_value!(String)).len() as i64).sum(),
        _ => values.map(|_| read_value!(i64)).sum(),
    };
    writeln!(output, "{total}").unwrap();
}
