//! Floats are read as `str::parse` reads them, and written as `format!` writes them.

use crate::support::readers;
use fastrand::Rng;
use shared_io::{Fixed, Output};

#[test]
fn decimals_are_read_to_the_same_bits() {
    let mut rng = Rng::with_seed(1);
    let mut token = || {
        let mut text: String = (0..rng.usize(1..=21)).map(|_| ['0', '9', rng.digit(10)][rng.usize(..3)]).collect();
        for extra in [".", ["", "", "", "", "", ".", "e", "-"][rng.usize(..8)]] {
            text.insert_str(rng.usize(..=text.len()), extra);
        }
        format!("{}{text}", ["", "", "-", "+"][rng.usize(..4)])
    };
    let edges = ["-0", "-0.0", "7", "16777217", "1.6777217", "9007199254740993", "900719925474099.3", ".", "-", "nan"];
    let tokens: Vec<String> = edges.map(String::from).into_iter().chain((0..4000).map(|_| token())).collect();
    for mut input in readers(tokens.iter().flat_map(|token| [token, " ", token, "\n"]).collect::<String>(), 1) {
        for token in &tokens {
            let (wide, narrow) = (token.parse().ok(), token.parse().ok());
            let (wide, narrow) = (wide.filter(|x: &f64| x.is_finite()), narrow.filter(|x: &f32| x.is_finite()));
            assert_eq!(input.read().ok().map(f64::to_bits), wide.map(f64::to_bits), "{token}");
            assert_eq!(input.read().ok().map(f32::to_bits), narrow.map(f32::to_bits), "{token}");
        }
    }
}

#[test]
fn fixed_rounds_as_format_does() {
    let mut rng = Rng::with_seed(2);
    let edges = [0.0, 0.5, 0.125, 0.375, 0.999_999_5, 9.95, 1e-30, 5e-324, 4503599627370495.5, 1e22, f64::INFINITY];
    let random = (0..3000).flat_map(|_| {
        // A short binary fraction is often an exact tie.
        [rng.f64() * 2f64.powi(rng.i32(-80..60)), f64::from(rng.u16(..)) / f64::from(1 << rng.u32(..20))]
    });
    for value in edges.into_iter().chain(random) {
        for places in 0..=21 {
            let mut output = Output::memory();
            output.write((Fixed(value, places), Fixed(-value, places)));
            let text = format!("{value:.places$}");
            let minus = if text.parse() == Ok(0.0) { "" } else { "-" };
            assert_eq!(output.into_string(), format!("{text} {minus}{text}"));
        }
    }
}
