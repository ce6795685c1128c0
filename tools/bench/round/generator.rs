//! Prints up to 20 small values, from the seed in its argument.

fn main() {
    let seed: u64 = std::env::args().nth(1).unwrap().parse().unwrap();
    let values: Vec<String> = (0..=seed % 20).map(|index| ((seed + index).pow(2) % 23).to_string()).collect();
    println!("{}\n{}", values.len(), values.join(" "));
}
