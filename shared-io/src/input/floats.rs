//! Reading floats. Ordinary decimals take an exact short cut, and all others go through std.

use super::digits::append_digits;
use super::{Input, Readable, Result};

/// Each of these powers of ten is exact in an `f64`, and those up to 10^10 in an `f32`.
const POWERS_OF_TEN: [u64; 20] = {
    let (mut powers, mut n) = ([1; 20], 1);
    while n < 20 {
        powers[n] = powers[n - 1] * 10;
        n += 1;
    }
    powers
};

/// A short decimal such as `-1.50`.
struct Decimal {
    negative: bool,
    digits: u64,
    /// How many of the digits follow the point.
    places: usize,
    /// How many bytes it takes, with the blanks before it.
    len: usize,
}

impl Decimal {
    /// The decimal at the start of the text, if an ASCII blank follows it.
    #[inline(always)]
    fn starting(text: &[u8]) -> Option<Self> {
        let first = text.iter().position(|byte| !byte.is_ascii_whitespace())?;
        let negative = text[first] == b'-';
        let start = first + usize::from(negative);
        let mut digits = 0;
        let point = append_digits(text, start, &mut digits)?;
        let len = if text[point] == b'.' { append_digits(text, point + 1, &mut digits)? } else { point };
        let is_plain = point > start && len - start <= 19 && text.get(len)?.is_ascii_whitespace();
        is_plain.then_some(Self { negative, digits, places: len.saturating_sub(point + 1), len })
    }
}

macro_rules! floats {
    ($($float:ty, $most_places:expr);*) => {$(
        /// Rounds correctly, and takes exponents. Refuses `nan`, `inf` and overflow.
        ///
        /// ```
        /// let mut input = shared_io::Input::from_bytes("-2.5e1 1e999");
        #[doc = concat!("assert_eq!(input.read::<", stringify!($float), ">()?, -25.0);")]
        #[doc = concat!("assert!(input.read::<", stringify!($float), ">().is_err());")]
        /// # Ok::<(), shared_io::Error>(())
        /// ```
        impl Readable for $float {
            #[inline]
            fn read_from(input: &mut Input) -> Result<Self> {
                input.end_batch();
                match Decimal::starting(input.unread()) {
                    // The quotient of two exact floats is rounded correctly.
                    Some(Decimal { negative, digits, places, len })
                        if digits >> Self::MANTISSA_DIGITS == 0 && places <= $most_places =>
                    {
                        input.at += len;
                        let magnitude = digits as i64 as Self / POWERS_OF_TEN[places] as i64 as Self;
                        Ok(if negative { -magnitude } else { magnitude })
                    }
                    _ => any_float(input),
                }
            }
        }
    )*};
}
floats!(f32, 10; f64, 18);

#[inline(never)]
fn any_float<T: std::str::FromStr + Copy + Into<f64>>(input: &mut Input) -> Result<T> {
    let word = input.word()?;
    match input.nonempty_text(word.clone(), "a finite number")?.parse::<T>() {
        Ok(value) if value.into().is_finite() => Ok(value),
        _ => Err(input.unexpected(word, "a finite number", String::new())),
    }
}
