//! The types that `Output::write` takes.

use super::{Output, Writable};
use crate::buffer::format_into;
use std::collections::{BTreeSet, HashSet, VecDeque};
use std::fmt;

impl Output {
    /// Writes the items with `separator` between them, and ends the line.
    ///
    /// ```
    /// let mut output = shared_io::Output::memory();
    /// output.line_joined(1..=3, ", ");
    /// assert_eq!(output.into_string(), "1, 2, 3\n");
    /// ```
    pub fn line_joined(&mut self, items: impl IntoIterator<Item = impl Writable>, separator: impl Writable) {
        self.write_joined(items, separator);
        self.0.borrow_mut().byte(b'\n');
    }

    /// Writes the items with `separator` between them, and nothing after them.
    ///
    /// ```
    /// let mut output = shared_io::Output::memory();
    /// output.write_joined(["a", "b"], '-');
    /// assert_eq!(output.into_string(), "a-b");
    /// ```
    pub fn write_joined(&mut self, items: impl IntoIterator<Item = impl Writable>, separator: impl Writable) {
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                separator.write_to(self);
            }
            self.write(item);
        }
    }

    /// Makes `write!` and `writeln!` work, with no import and no result to unwrap.
    ///
    /// # Panics
    /// A `Display` implementation returns an error, as with `format!`.
    ///
    /// ```
    /// let mut output = shared_io::Output::memory();
    /// writeln!(output, "Case #{}: {:03}", 1, 7);
    /// assert_eq!(output.into_string(), "Case #1: 007\n");
    /// ```
    pub fn write_fmt(&mut self, arguments: fmt::Arguments) {
        format_into(&self.0, arguments);
    }
}

macro_rules! integers {
    ($($unsigned:ty, $signed:ty);*) => {$(
        impl Writable for $unsigned {
            #[inline(always)]
            fn write_to(&self, output: &mut Output) {
                output.0.borrow_mut().integer(false, *self as u64);
            }

            #[inline(always)]
            fn as_integer(&self) -> Option<(bool, u64)> {
                Some((false, *self as u64))
            }
        }

        impl Writable for $signed {
            #[inline(always)]
            fn write_to(&self, output: &mut Output) {
                output.0.borrow_mut().integer(*self < 0, self.unsigned_abs() as u64);
            }

            #[inline(always)]
            fn as_integer(&self) -> Option<(bool, u64)> {
                Some((*self < 0, self.unsigned_abs() as u64))
            }
        }
    )*};
}
integers!(u8, i8; u16, i16; u32, i32; u64, i64; usize, isize);

macro_rules! displayed {
    ($($number:ty)*) => {$(
        impl Writable for $number {
            fn write_to(&self, output: &mut Output) {
                write!(output, "{self}");
            }
        }
    )*};
}
displayed!(u128 i128);
displayed!(f32 f64);

/// A byte string, written as it is. Without this, a `[u8]` is a sequence of numbers.
///
/// ```
/// use shared_io::{Output, Raw};
///
/// let mut output = Output::memory();
/// output.lines([b"#.", b".#"].map(Raw));
/// output.line(b"#.");
/// assert_eq!(output.into_string(), "#.\n.#\n35 46\n");
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Raw<B>(pub B);

impl<B: AsRef<[u8]>> Writable for Raw<B> {
    fn write_to(&self, output: &mut Output) {
        output.0.borrow_mut().text(self.0.as_ref());
    }
}

impl Writable for char {
    #[inline]
    fn write_to(&self, output: &mut Output) {
        if self.is_ascii() {
            output.0.borrow_mut().byte(*self as u8);
        } else {
            output.0.borrow_mut().text(self.encode_utf8(&mut [0; 4]).as_bytes());
        }
    }
}

impl Writable for str {
    #[inline]
    fn write_to(&self, output: &mut Output) {
        output.0.borrow_mut().text(self.as_bytes());
    }
}

impl Writable for String {
    fn write_to(&self, output: &mut Output) {
        output.0.borrow_mut().text(self.as_bytes());
    }
}

impl<T: Writable + ?Sized> Writable for &T {
    #[inline(always)]
    fn write_to(&self, output: &mut Output) {
        (**self).write_to(output);
    }

    #[inline(always)]
    fn as_integer(&self) -> Option<(bool, u64)> {
        (**self).as_integer()
    }
}

macro_rules! sequence {
    ($sequence:ty $(, $($parameter:tt)+)?) => {
        impl<T: Writable $(, $($parameter)+)?> Writable for $sequence {
            fn write_to(&self, output: &mut Output) {
                output.write_joined(self, ' ');
            }
        }
    };
}
sequence!([T]);
sequence!([T; N], const N: usize);
sequence!(Vec<T>);
sequence!(VecDeque<T>);
sequence!(BTreeSet<T>);
sequence!(HashSet<T, S>, S);

macro_rules! tuple {
    ($($field:ident $index:tt)*) => {
        impl<A: Writable, $($field: Writable),*> Writable for (A, $($field),*) {
            #[inline]
            fn write_to(&self, output: &mut Output) {
                self.0.write_to(output);
                $(
                    output.0.borrow_mut().byte(b' ');
                    self.$index.write_to(output);
                )*
            }
        }
    };
}
tuple!();
tuple!(B 1);
tuple!(B 1 C 2);
tuple!(B 1 C 2 D 3);
tuple!(B 1 C 2 D 3 E 4);
tuple!(B 1 C 2 D 3 E 4 F 5);
tuple!(B 1 C 2 D 3 E 4 F 5 G 6);
tuple!(B 1 C 2 D 3 E 4 F 5 G 6 H 7);
