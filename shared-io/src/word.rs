//! A token as bytes that still prints as text.

use crate::{Input, Output, Raw, Readable, Result, Writable};
use std::borrow::Borrow;
use std::fmt::{self, Display};
use std::iter::FromIterator;
use std::ops::{Deref, DerefMut};

/// One token, which is read and written as text. In between it is a `Vec<u8>`: it is indexed, changed, sorted, compared
/// and hashed as bytes. A grid is a `Vec<Word>`.
///
/// ```
/// use shared_io::prelude::*;
///
/// let mut input = Input::from_bytes("2\n#.\n.#\nxbx");
/// input! { from input, n: usize, mut grid: [Word; n], mut word: Word }
/// grid[0][1] = b'o';
/// word.sort();
/// assert!(word == "bxx" && grid[0] < grid[1]);
///
/// let mut output = Output::memory();
/// output.lines(&grid);
/// output.line((&word, Raw(&word[1..])));
/// assert_eq!(output.into_string(), "#o\n.#\nbxx xx\n");
/// # Ok::<(), shared_io::Error>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Word(pub Vec<u8>);

impl Word {
    /// Appends a byte. Through `DerefMut`, the compiler would refuse `word.push(word[0])`.
    #[inline]
    pub fn push(&mut self, byte: u8) {
        self.0.push(byte);
    }
}

impl Readable for Word {
    #[inline]
    fn read_from(input: &mut Input) -> Result<Self> {
        input.read_bytes().map(Word)
    }
}

impl Writable for Word {
    #[inline]
    fn write_to(&self, output: &mut Output) {
        Raw(&self.0).write_to(output);
    }
}

impl Deref for Word {
    type Target = Vec<u8>;

    #[inline]
    fn deref(&self) -> &Vec<u8> {
        &self.0
    }
}

impl DerefMut for Word {
    #[inline]
    fn deref_mut(&mut self) -> &mut Vec<u8> {
        &mut self.0
    }
}

impl AsRef<[u8]> for Word {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

/// A set or a map of words can be searched with a slice.
impl Borrow<[u8]> for Word {
    fn borrow(&self) -> &[u8] {
        &self.0
    }
}

/// Shows U+FFFD for what is not UTF-8. Writing the word itself keeps every byte.
impl Display for Word {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&String::from_utf8_lossy(&self.0))
    }
}

impl fmt::Debug for Word {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(&String::from_utf8_lossy(&self.0), f)
    }
}

macro_rules! like_bytes {
    ($other:ty $(, $($parameter:tt)+)?) => {
        impl<$($($parameter)+)?> From<$other> for Word {
            fn from(bytes: $other) -> Self {
                Word(bytes.into())
            }
        }

        impl<$($($parameter)+)?> PartialEq<$other> for Word {
            fn eq(&self, other: &$other) -> bool {
                self.0 == AsRef::<[u8]>::as_ref(other)
            }
        }
    };
}
like_bytes!(&str);
like_bytes!(String);
like_bytes!(&[u8]);
like_bytes!(Vec<u8>);
like_bytes!([u8; N], const N: usize);

impl<const N: usize> From<&[u8; N]> for Word {
    fn from(bytes: &[u8; N]) -> Self {
        Word(bytes.to_vec())
    }
}

impl<const N: usize> PartialEq<&[u8; N]> for Word {
    fn eq(&self, other: &&[u8; N]) -> bool {
        self.0 == *other
    }
}

/// This lets a `&Word` be compared with a literal.
impl PartialEq<str> for Word {
    fn eq(&self, other: &str) -> bool {
        self.0 == other.as_bytes()
    }
}

impl<B: Borrow<u8>> FromIterator<B> for Word {
    fn from_iter<I: IntoIterator<Item = B>>(bytes: I) -> Self {
        Word(bytes.into_iter().map(|byte| *byte.borrow()).collect())
    }
}

impl IntoIterator for Word {
    type Item = u8;
    type IntoIter = std::vec::IntoIter<u8>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'w> IntoIterator for &'w Word {
    type Item = &'w u8;
    type IntoIter = std::slice::Iter<'w, u8>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}

impl<'w> IntoIterator for &'w mut Word {
    type Item = &'w mut u8;
    type IntoIter = std::slice::IterMut<'w, u8>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter_mut()
    }
}
