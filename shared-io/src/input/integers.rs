//! Reading integers: from the batch, or by a plain loop, or by the exact path.

use super::{Input, NO_VALUE, Readable, Result};
use std::{fmt::Display, str::FromStr};

macro_rules! integers {
    ($($int:ty)*) => {$(
        /// Takes a sign and leading zeros. Refuses overflow, and a minus on an unsigned type.
        impl Readable for $int {
            #[inline(always)]
            fn read_from(input: &mut Input) -> Result<Self> {
                match plain_integer(input) {
                    Some(value) => Ok(value),
                    None => Ok(any_integer(input, Self::MIN, Self::MAX)?),
                }
            }
        }
    )*};
}
integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

/// Takes the next integer from the batch. Without a batch, reads an `i64` between ASCII blanks.
#[inline(always)]
fn plain_integer<T: TryFrom<i64>>(input: &mut Input) -> Option<T> {
    if let Some(&value) = input.values.get(input.taken) {
        let fitting = T::try_from(value).ok().filter(|_| value != NO_VALUE)?;
        input.taken += 1;
        return Some(fitting);
    }
    let mut bytes = input.unread().iter();
    let mut byte = *bytes.find(|byte| !byte.is_ascii_whitespace())?;
    let negative = byte == b'-';
    if negative {
        byte = *bytes.next()?;
    }
    let mut value = 0i64;
    while byte.is_ascii_digit() {
        value = value.checked_mul(10)?.checked_add((byte - b'0').into())?;
        byte = *bytes.next()?;
    }
    if !byte.is_ascii_whitespace() || negative && value == 0 {
        return None;
    }
    let fitting = T::try_from(if negative { -value } else { value }).ok()?;
    input.at = input.end - bytes.len() - 1;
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
    text.parse().map_err(|_| {
        let digits = text.strip_prefix(['+', '-']).unwrap_or(&text);
        let is_integer = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
        input.unexpected(token, "an integer", if is_integer { format!(" in {min}..={max}") } else { String::new() })
    })
}
