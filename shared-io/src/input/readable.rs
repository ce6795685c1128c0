//! Reading strings, characters, arrays and tuples.

use super::{Input, Readable, Result};

/// Reads one word, which must be UTF-8.
///
/// ```
/// assert_eq!(shared_io::Input::from_bytes(" 상어 2").read::<String>()?, "상어");
/// # Ok::<(), shared_io::Error>(())
/// ```
impl Readable for String {
    #[inline]
    fn read_from(input: &mut Input) -> Result<Self> {
        input.read_string()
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
    #[inline(always)]
    fn read_from(input: &mut Input) -> Result<Self> {
        match input.ascii_letter() {
            Some(letter) => Ok(letter),
            None => Ok(any_character(input)?),
        }
    }
}

#[inline(never)]
fn any_character(input: &mut Input) -> Result<char> {
    input.convert_word("one character", |word| match *word {
        [byte @ 0..=0x7F] => Some(byte.into()),
        _ => std::str::from_utf8(word).ok()?.parse().ok(),
    })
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
