//! Reading integers: from the batch, or by a plain loop, or by the exact path.

use super::{Input, NO_VALUE, Readable, Result};
use std::{fmt::Display, str::FromStr};

// The `black_box` reloads `taken` on the slow path, so that the compiler keeps it in a register on the fast one.
macro_rules! integers {
    ($($int:ty)*) => {$(
        /// Takes a sign and leading zeros. Refuses overflow, and a minus on an unsigned type.
        impl Readable for $int {
            #[inline(always)]
            fn read_from(input: &mut Input) -> Result<Self> {
                if let Some(value) = plain_integer(input) {
                    return Ok(value);
                }
                let value = any_integer(input, Self::MIN, Self::MAX)?;
                input.taken = std::hint::black_box(input.taken);
                Ok(value)
            }
        }
    )*};
}
integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

/// Takes the next integer from the batch. Without a batch, reads an `i64` that an ASCII blank follows.
/// `-0` is left to the exact path, because an unsigned type must refuse it. Skipping one space before the loop over
/// blanks saves a tenth of the time on short lines.
#[inline(always)]
fn plain_integer<T: TryFrom<i64>>(input: &mut Input) -> Option<T> {
    if let Some(&value) = input.values.get(input.taken) {
        let fitting = T::try_from(value).ok().filter(|_| value != NO_VALUE)?;
        input.taken += 1;
        return Some(fitting);
    }
    let (text, mut at) = (&input.bytes[..input.end], input.at);
    let mut byte = *text.get(at)?;
    if byte == b' ' {
        at += 1;
        byte = *text.get(at)?;
    }
    while byte.is_ascii_whitespace() {
        at += 1;
        byte = *text.get(at)?;
    }
    let (mut sign, mut value) = (1, 0i64);
    if byte == b'-' {
        (sign, at) = (-1, at + 1);
        byte = *text.get(at).filter(|&&next| next > b'0')?;
    }
    while byte.is_ascii_digit() {
        value = value.checked_mul(10)?.checked_add((byte - b'0').into())?;
        at += 1;
        byte = *text.get(at)?;
    }
    let fitting = T::try_from(sign * value).ok().filter(|_| byte.is_ascii_whitespace())?;
    input.at = at;
    Some(fitting)
}

#[cold]
fn any_integer<T: TryFrom<i64> + FromStr + Display>(input: &mut Input, min: T, max: T) -> Result<T> {
    (input.scan)(input);
    if let Some(value) = plain_integer(input) {
        return Ok(value);
    }
    let token = input.token()?;
    (input.scan)(input);
    let text = String::from_utf8_lossy(&input.bytes[token.clone()]).replace('\u{2212}', "-");
    let parsed = text.parse();
    if let Ok(value) = parsed {
        return Ok(value);
    }
    let digits = text.strip_prefix(['+', '-']).unwrap_or(&text);
    let is_integer = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    let limits = if is_integer { format!(" in {min}..={max}") } else { String::new() };
    Err(input.unexpected(token, "an integer", limits))
}
