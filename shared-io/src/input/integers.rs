//! Reading integers: from the batch, or eight digits at a time, or by the exact path.

use super::digits::append_digits;
use super::{Input, NO_VALUE, Readable, Result};
use std::convert::{TryFrom, TryInto};
use std::fmt::Display;
use std::str::FromStr;

macro_rules! integers {
    ($($int:ty)*) => {$(
        /// Takes a sign and leading zeros. Refuses overflow, and a minus on an unsigned type.
        impl Readable for $int {
            #[inline(always)]
            fn read_from(input: &mut Input) -> Result<Self> {
                integer(input, Self::MIN, Self::MAX)
            }
        }
    )*};
}
integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

/// Reloading `taken` through `black_box` on the slow path lets the compiler keep it in a register on the fast one.
#[inline(always)]
fn integer<T: TryFrom<i64> + FromStr + Display>(input: &mut Input, min: T, max: T) -> Result<T> {
    if let Some(value) = plain_integer(input) {
        return Ok(value);
    }
    let value = any_integer(input, min, max)?;
    input.taken = std::hint::black_box(input.taken);
    Ok(value)
}

/// Takes the next integer from the batch. Without a batch, reads an `i64` that an ASCII blank follows. An unsigned
/// type sees no digits in `-0`, and leaves it to the exact path.
#[inline(always)]
fn plain_integer<T: TryFrom<i64>>(input: &mut Input) -> Option<T> {
    if let Some(&value) = input.values.get(input.taken) {
        if value == NO_VALUE {
            return None;
        }
        let fitting = T::try_from(value).ok()?;
        input.taken += 1;
        return Some(fitting);
    }
    let text = &input.bytes[..input.end];
    let mut start = input.at;
    while text.get(start)?.is_ascii_whitespace() {
        start += 1;
    }
    let is_negative = T::try_from(-1).is_ok() && text[start] == b'-';
    start += usize::from(is_negative);
    let digits: &[u8; 20] = text.get(start..start + 20)?.try_into().ok()?;
    let (magnitude, len) = magnitude(digits)?;
    if len == 0 || !digits[len].is_ascii_whitespace() {
        return None;
    }
    let magnitude = i64::try_from(magnitude).ok()?;
    let fitting = T::try_from(if is_negative { -magnitude } else { magnitude }).ok()?;
    input.at = start + len;
    Some(fitting)
}

/// The number of up to 19 digits that these bytes start with, and its length.
///
/// The first four bytes are taken one by one. In `371 905 44` the processor then guesses where each number ends, and
/// starts on the next one at once.
#[inline(always)]
fn magnitude(bytes: &[u8; 20]) -> Option<(u64, usize)> {
    let mut number = 0;
    for (len, byte) in bytes[..4].iter().enumerate() {
        if !byte.is_ascii_digit() {
            return Some((number, len));
        }
        number = 10 * number + u64::from(byte - b'0');
    }
    let len = append_digits(bytes, 4, &mut number)?;
    Some((number, len))
}

#[cold]
fn any_integer<T: TryFrom<i64> + FromStr + Display>(input: &mut Input, min: T, max: T) -> Result<T> {
    (input.scan)(input);
    if let Some(value) = plain_integer(input) {
        return Ok(value);
    }
    let token = input.token()?;
    (input.scan)(input);
    let text = String::from_utf8_lossy(&input.bytes[token.clone()]);
    if let Ok(value) = text.parse() {
        return Ok(value);
    }
    let digits = text.strip_prefix(['+', '-']).unwrap_or(&text);
    let is_integer = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    let limits = if is_integer { format!(" in {min}..={max}") } else { String::new() };
    Err(input.unexpected(token, "an integer", limits))
}
