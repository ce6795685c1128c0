//! Reading and writing floats. Ordinary decimals take an exact short cut, and all others go through std.

use super::readable::parse_number;
use super::{Input, Output, Readable, Result, Writable};

/// The powers of ten that a `u64` holds. Each is exact in an `f64`, and those up to 10^10 in an `f32`.
const POWERS: [u64; 20] = {
    let (mut powers, mut n) = ([1; 20], 1);
    while n < 20 {
        powers[n] = powers[n - 1] * 10;
        n += 1;
    }
    powers
};

/// Splits a short decimal such as `-1.50` into whether it is negative, its digits, and how many follow the point.
#[inline]
fn decimal(token: &[u8]) -> Option<(bool, u64, usize)> {
    let negative = token.first() == Some(&b'-');
    let body = &token[usize::from(negative)..];
    if body.len() > 19 || !body.first()?.is_ascii_digit() {
        return None;
    }
    let (mut digits, mut places) = (0, None);
    for (at, byte) in body.iter().enumerate() {
        match byte {
            b'0'..=b'9' => digits = digits * 10 + u64::from(byte - b'0'),
            b'.' if places.is_none() => places = Some(body.len() - at - 1),
            _ => return None,
        }
    }
    Some((negative, digits, places.unwrap_or(0)))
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
            fn read_from(input: &mut Input) -> Result<Self> {
                let by_std = |token: &[u8]| parse_number(token).filter(|x: &Self| x.is_finite());
                let quick = |token: &[u8]| match decimal(token) {
                    // The quotient of two exact floats is rounded correctly.
                    Some((negative, digits, places)) if digits >> Self::MANTISSA_DIGITS == 0 && places <= $most_places => {
                        Some(digits as Self / POWERS[places] as Self * [1.0, -1.0][usize::from(negative)])
                    }
                    _ => by_std(token),
                };
                input.word("a finite number", quick, by_std)
            }
        }
    )*};
}
floats!(f32, 10; f64, 19);

/// A float with this many digits after the point. One that rounds to zero has no minus sign.
///
/// ```
/// use shared_io::{Fixed, Output};
///
/// let mut output = Output::memory();
/// output.line((Fixed(2.0 / 3.0, 4), Fixed(-0.0001, 2)));
/// assert_eq!(output.into_string(), "0.6667 0.00\n");
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Fixed(pub f64, pub usize);

impl Fixed {
    /// The magnitude's whole part and its digits after the point, with ties rounded to even as std does.
    fn rounded(self) -> Option<(u64, u64)> {
        let (bits, scale) = (self.0.abs().to_bits(), *POWERS.get(self.1).filter(|_| self.1 > 0)?);
        // The magnitude is `mantissa / 2^shift`.
        let mantissa = u128::from(bits % (1 << 52) + (1 << 52));
        let shift = 1075u64.checked_sub(bits >> 52).filter(|shift| (1..128).contains(shift))?;
        let (whole, scaled) = ((mantissa >> shift) as u64, mantissa % (1 << shift) * u128::from(scale));
        let is_odd = scaled >> shift & 1;
        let fraction = ((scaled + (1 << (shift - 1)) - 1 + is_odd) >> shift) as u64;
        Some(if fraction == scale { (whole + 1, 0) } else { (whole, fraction) })
    }
}

impl Writable for Fixed {
    fn write_to(&self, output: &mut Output) {
        if let Some((whole, fraction)) = self.rounded() {
            output.integer(self.0 < 0.0 && (whole, fraction) != (0, 0), whole);
            output.byte(b'.');
            POWERS[1..self.1].iter().rev().take_while(|&&power| fraction < power).for_each(|_| output.byte(b'0'));
            return output.integer(false, fraction);
        }
        let text = format!("{:.*}", self.1, self.0);
        let zero = text.strip_prefix('-').filter(|digits| digits.bytes().all(|byte| b"0.".contains(&byte)));
        output.text(zero.unwrap_or(&text).as_bytes());
    }
}
