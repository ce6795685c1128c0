//! The types that `Input::read` gives.

use super::text::from_word;
use super::{Input, Result};
use std::fmt::Display;
use std::str::FromStr;

/// A type that [`Input::read`] can read: every integer type, `f32`, `f64`, `char`, `String`, tuples of up to
/// eight, arrays, and your own.
///
/// ```
/// use shared_io::{Input, Readable, Result};
///
/// struct Point {
///     x: i32,
///     y: i32,
/// }
///
/// impl Readable for Point {
///     fn read_from(input: &mut Input) -> Result<Self> {
///         Ok(Point { x: input.read()?, y: input.read_in("y", 0..)? })
///     }
/// }
///
/// let points: Vec<Point> = Input::from_bytes("1 2\n3 4").read_vec(2)?;
/// assert_eq!(points[1].x + points[1].y, 7);
/// # Ok::<(), shared_io::Error>(())
/// ```
pub trait Readable: Sized {
    /// Reads one value.
    fn read_from(input: &mut Input) -> Result<Self>;
}

macro_rules! integers {
    ($($int:ty)*) => {$(
        /// Takes a sign and leading zeros. Refuses overflow, and a minus on an unsigned type.
        impl Readable for $int {
            #[inline(always)]
            fn read_from(input: &mut Input) -> Result<Self> {
                if let Some(value) = input.batch.take() {
                    return Ok(value);
                }
                let value = read_integer(input, Self::MIN, Self::MAX)?;
                input.batch.touch();
                Ok(value)
            }
        }
    )*};
}
integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

#[cold]
fn read_integer<T: TryFrom<i64> + FromStr + Display>(input: &mut Input, min: T, max: T) -> Result<T> {
    input.scan_ahead();
    if let Some(value) = input.batch.take() {
        return Ok(value);
    }
    input.token("an integer", |token| {
        parse_number(token).ok_or_else(|| {
            let text = String::from_utf8_lossy(token);
            let digits = text.strip_prefix(['+', '-', '\u{2212}']).unwrap_or(&text);
            let is_integer = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
            is_integer.then(|| format!("an integer in {min}..={max}"))
        })
    })
}

/// Parses as std does, and also takes the minus that web pages use.
pub fn parse_number<T: FromStr>(token: &[u8]) -> Option<T> {
    let text = std::str::from_utf8(token).ok()?;
    text.parse().or_else(|_| text.replace('\u{2212}', "-").parse()).ok()
}

/// Reads one word, which must be UTF-8.
///
/// ```
/// assert_eq!(shared_io::Input::from_bytes(" 상어 2").read::<String>()?, "상어");
/// # Ok::<(), shared_io::Error>(())
/// ```
impl Readable for String {
    fn read_from(input: &mut Input) -> Result<Self> {
        input.parse("a UTF-8 word")
    }
}

/// Reads a word of exactly one character.
///
/// ```
/// let mut input = shared_io::Input::from_bytes("L RR");
/// assert_eq!(input.read::<char>()?, 'L');
/// assert!(input.read::<char>().is_err());
/// # Ok::<(), shared_io::Error>(())
/// ```
impl Readable for char {
    fn read_from(input: &mut Input) -> Result<Self> {
        input.word("one character", |word| (word.len() == 1).then(|| word[0].into()), from_word)
    }
}

/// Reads the elements in order.
///
/// ```
/// assert_eq!(shared_io::Input::from_bytes("1 2\n3 4").read::<[[u8; 2]; 2]>()?, [[1, 2], [3, 4]]);
/// # Ok::<(), shared_io::Error>(())
/// ```
impl<T: Readable, const N: usize> Readable for [T; N] {
    #[inline]
    fn read_from(input: &mut Input) -> Result<Self> {
        let mut slots: [Option<T>; N] = std::array::from_fn(|_| None);
        for slot in &mut slots {
            *slot = Some(input.read()?);
        }
        Ok(slots.map(|slot| slot.expect("the loop filled every slot")))
    }
}

macro_rules! tuple {
    ($($field:ident)*) => {
        impl<$($field: Readable),*> Readable for ($($field,)*) {
            #[inline(always)]
            fn read_from(input: &mut Input) -> Result<Self> {
                Ok(($(input.read::<$field>()?,)*))
            }
        }
    };
}
tuple!(A);
tuple!(A B);
tuple!(A B C);
tuple!(A B C D);
tuple!(A B C D E);
tuple!(A B C D E F);
tuple!(A B C D E F G);
tuple!(A B C D E F G H);
