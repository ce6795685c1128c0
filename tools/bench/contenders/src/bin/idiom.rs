//! The IO workloads as std is usually used for them.

use std::hint::black_box;
use std::io::{self, BufWriter, Read, Write};

fn main() {
    let mut text = String::new();
    io::stdin().read_to_string(&mut text).unwrap();
    let mut tokens = text.split_ascii_whitespace();
    let mut next = || tokens.next().unwrap();
    let mut output = BufWriter::new(io::stdout().lock());
    let items = 0..next().parse::<usize>().unwrap();
    let total: i64 = match std::env::args().nth(1).unwrap_or_default().as_str() {
        "pairs" => {
            let mut number = || next().parse::<u64>().unwrap();
            return items.for_each(|_| writeln!(output, "{}", number() + number()).unwrap());
        }
        "echo" => return items.for_each(|_| writeln!(output, "{}", next().parse::<u32>().unwrap()).unwrap()),
        "write-words" => {
            let words = items.map(|index| black_box(["YES", "NO", "IMPOSSIBLE"][index % 3]));
            return words.for_each(|word| writeln!(output, "{word}").unwrap());
        }
        "println" => return items.for_each(|index| writeln!(output, "{} {}", index, index % 1000).unwrap()),
        "write-floats" => return items.for_each(|index| writeln!(output, "{:.6}", index as f64 / 7.0).unwrap()),
        "small" => items.map(|_| i64::from(next().parse::<u32>().unwrap())).sum(),
        "floats" => items.map(|_| next().parse::<f64>().unwrap() as i64).sum(),
        "strings" => items.map(|_| black_box(next().to_owned()).len() as i64).sum(),
        "words" => items.map(|_| black_box(next()).len() as i64).sum(),
        "lines" => text.lines().skip(1).map(|line| black_box(line.to_owned()).len() as i64).sum(),
        "queries" => {
            let query = |_| {
                let (verb, left, right) = (next(), next().parse::<i64>().unwrap(), next().parse::<i64>().unwrap());
                if verb == "Q" { left + right } else { left - right }
            };
            items.map(query).sum()
        }
        "grids" => {
            let grid = |_| {
                let (rows, _columns) = (next().parse::<usize>().unwrap(), next());
                let grid: Vec<Vec<u8>> = (0..rows).map(|_| next().into()).collect();
                black_box(grid).iter().filter(|row| row[0] == b'#').count() as i64
            };
            items.map(grid).sum()
        }
        _ => items.map(|_| next().parse::<i64>().unwrap()).sum(),
    };
    writeln!(output, "{total}").unwrap();
}
