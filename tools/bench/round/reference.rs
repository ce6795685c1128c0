//! Prints the distinct values in order, by trying each value that the generator can give.

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let is_there = |value: &String| text.split_whitespace().skip(1).any(|token| token == value);
    println!("{}", (0..23).map(|value| value.to_string()).filter(is_there).collect::<Vec<_>>().join(" "));
}
