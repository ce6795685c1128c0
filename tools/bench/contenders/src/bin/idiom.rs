//! The IO workloads as std is usually used for them.

use std::hint::black_box;
use std::io::{self, BufWriter, Read, Write};

fn main() {
    let mut text = String::new();
    io::stdin().read_to_string(&mut text).unwrap();
    let mut tokens = text.split_ascii_whitespace();
    let mut output = BufWriter::new(io::stdout().lock());
    let count: usize = tokens.next().unwrap().parse().unwrap();
    let total: i64 = match std::env::args().nth(1).as_deref() {
        Some("pairs") => {
            let mut next = || tokens.next().unwrap().parse::<u64>().unwrap();
            return (0..count).for_each(|_| writeln!(output, "{}", next() + next()).unwrap());
        }
        Some("small") => tokens.take(count).map(|token| i64::from(token.parse::<u32>().unwrap())).sum(),
        Some("floats") => tokens.take(count).map(|token| token.parse::<f64>().unwrap() as i64).sum(),
        Some("words") => tokens.take(count).map(|token| black_box(token.to_owned()).len() as i64).sum(),
        _ => tokens.take(count).map(|token| token.parse::<i64>().unwrap()).sum(),
    };
    writeln!(output, "{total}").unwrap();
}
