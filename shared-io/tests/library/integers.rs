//! Integers are read as `str::parse` reads them, and written as `Display` writes them.

use crate::support::readers;
use fastrand::Rng;
use shared_io::{Fixed, Input, Output, Readable, Writable};
use std::fmt::{Debug, Display};
use std::str::FromStr;

/// A number near a power of two or ten, or one of random length.
fn magnitude(rng: &mut Rng, digits: u32) -> u128 {
    let near = match rng.u8(..5) {
        0 => 1 << rng.u32(..(digits * 10 / 3 + 1)),
        1 => 10u128.pow(rng.u32(..=digits)),
        2 if digits > 18 => 922 * 10u128.pow(16),
        _ => 10u128.pow(digits).min(rng.u128(..) >> rng.u32(..128)),
    };
    near.saturating_add_signed(rng.i128(-2..=2))
}

fn token(rng: &mut Rng, sign: &str, digits: u32, untidy_in: u32) -> String {
    let mut token = format!("{}{}", ["", sign][rng.usize(..2)], magnitude(rng, digits));
    if rng.u32(..untidy_in) == 0 {
        let extra = ["+", "-", "0", "00000000000000000000000", ".", "x", "/", ":", "é"][rng.usize(..9)];
        token.insert_str(if rng.bool() { 0 } else { rng.usize(..=token.len()) }, extra);
    }
    token
}

fn agrees_with_std<T: Readable + Writable + FromStr + Display + PartialEq + Debug>() {
    for (seed, digits) in (0..).zip([1, 3, 6, 7, 10, 14, 15, 18, 19, 22, 38]) {
        let mut rng = Rng::with_seed(seed);
        let untidy_in = [4, 2000][rng.usize(..2)];
        // The vector scan has one form for digits alone, and another for signs.
        let sign = |index| if index < 1100 { "" } else { "-" };
        let tokens: Vec<String> = (0..2200).map(|index| token(&mut rng, sign(index), digits, untidy_in)).collect();
        let blanks = [" ", "\n", "\r\n", "\t", " \n\n", &" ".repeat(70)];
        let kinds = rng.usize(2..=blanks.len());
        let text: String = tokens.iter().flat_map(|token| [token, blanks[rng.usize(..kinds)]]).collect();
        for mut input in readers(&text, seed) {
            for token in &tokens {
                assert_eq!(input.read::<T>().ok(), token.parse().ok(), "{token} with seed {seed}");
            }
            assert!(input.read::<T>().unwrap_err().to_string().ends_with("the end of the input"));
        }

        let values: Vec<T> = tokens.iter().filter_map(|token| token.parse().ok()).collect();
        let mut output = Output::memory();
        output.lines(&values);
        assert_eq!(output.into_string(), values.iter().map(|value| format!("{value}\n")).collect::<String>());
    }
}

/// Numbers of each length from 1 to 20 digits: the lowest, the highest, and one with other digits.
fn of_every_length() -> impl Iterator<Item = i128> {
    (1..=20)
        .flat_map(|len| [10i128.pow(len - 1), 10i128.pow(len) - 1, 80_705_060_401_020_309_017 / 10i128.pow(20 - len)])
}

#[test]
fn every_length_is_read_at_every_place_in_the_buffer() {
    const BUFFER: usize = 1 << 17;
    // The number starts at each place in a block of the vector scan, and at each place around the buffer's end.
    for before in (0..70).chain(BUFFER - 45..BUFFER + 2) {
        let filler = format!("{}0{}", " ".repeat(before.saturating_sub(100)), " ".repeat(before.min(100)));
        for number in of_every_length().flat_map(|number| [number, -number]) {
            // Far into the buffer, the number with other digits stands for its length.
            if before > 70 && number.abs().to_string().starts_with(['1', '9']) {
                continue;
            }
            let text = format!("{filler} {number} {number}\r\n{number}\n{}", "1 ".repeat(50));
            for mut input in [Input::from_bytes(&text), Input::from_bytes(&text).portable()] {
                assert_eq!(input.read_word().unwrap(), "0");
                assert_eq!(input.read::<i64>().ok(), number.try_into().ok(), "{number} after {before}");
                assert_eq!(input.read::<u64>().ok(), number.try_into().ok(), "{number} after {before}");
                assert_eq!(input.get::<(i128, u8)>(), (number, 1));
            }
        }
    }
}

#[test]
fn every_length_is_written_at_every_place_in_the_buffer() {
    const BUFFER: usize = 1 << 16;
    for before in (0..8).chain(BUFFER - 60..=BUFFER) {
        let filler = "x".repeat(before);
        for number in of_every_length().chain([0]) {
            let (unsigned, signed) = (number as u64, (number as i64).wrapping_neg());
            let mut output = Output::memory();
            output.write(&filler);
            // After a long number, a short one takes another path.
            output.line((signed, unsigned, u64::MAX, unsigned, Fixed(-12.5, 3)));
            let expected = format!("{signed} {unsigned} {} {unsigned} -12.500\n", u64::MAX);
            assert_eq!(output.into_bytes()[before..], *expected.as_bytes());
        }
    }
}

#[test]
fn every_group_of_four_digits_is_written_in_every_position() {
    let numbers =
        (0..5).flat_map(|position| (0..10_000u64).map(move |group| group.wrapping_mul(10_000u64.pow(position))));
    let mut output = Output::memory();
    output.lines(numbers.clone());
    assert_eq!(output.into_string(), numbers.map(|number| format!("{number}\n")).collect::<String>());
}

#[test]
fn blanks_of_any_length_separate_numbers() {
    // These straddle what a byte counts, what one scan covers, and the buffer.
    let gaps = (1..300).chain(32_700..32_706).chain([65_536, 65_540, 131_072, 131_076]);
    let text: String = gaps.clone().map(|gap| format!("{}{gap}", " ".repeat(gap))).collect();
    for mut input in readers(text, 0) {
        gaps.clone().for_each(|gap| assert_eq!(input.read::<usize>().unwrap(), gap));
    }
}

#[test]
fn an_error_after_megabytes_names_its_line() {
    let text: String = (1..=500_000).map(|line| format!("{line}\n")).collect();
    let error = Input::from_bytes(text).read_vec_in::<u32>("x", 500_000, 1..499_999).unwrap_err();
    assert_eq!(error.to_string(), "line 499999: x must be in 1..499999, found 499999");
}

macro_rules! every_type {
    ($($int:ident)*) => {$(
        #[test]
        fn $int() {
            agrees_with_std::<$int>();
            let text = format!("{} {}\n", $int::MIN, $int::MAX);
            for mut input in readers(text.repeat(2), 0) {
                assert_eq!(input.read::<[$int; 4]>().unwrap(), [$int::MIN, $int::MAX, $int::MIN, $int::MAX]);
            }
            let mut output = Output::memory();
            (0..9000).for_each(|_| output.line(($int::MIN, $int::MAX)));
            assert_eq!(output.into_string(), text.repeat(9000));
        }
    )*};
}
every_type!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
