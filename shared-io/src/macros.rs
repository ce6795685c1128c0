//! `input!`, `print!` and `println!`, with what their expansions name, and `debug!`.

use crate::buffer::format_into;
use crate::shared::shared_buffer;
use crate::{Input, Readable, Result, Text};
use std::convert::TryInto;
use std::fmt::{self, Display};
use std::marker::PhantomData;
use std::ops::{Deref, Index, IndexMut};
use std::str::FromStr;

/// Declares variables and reads them, in the style of proconio. An error is returned with `?`.
///
/// It starts with `from` and the [`Input`](crate::Input) to read, which is evaluated once. Besides any
/// [`Readable`](crate::Readable) or [`FromStr`] type, a variable may be:
///
/// | written | gives |
/// | --- | --- |
/// | `[T; n]` | a `Vec` of `n` values, where `n` is any integer |
/// | `[T]` | a `Vec` whose length comes first |
/// | `(T, U)` | a tuple |
/// | `Usize1`, `Isize1` | a number that counts from 1, less 1 |
/// | `Chars`, `Bytes` | a word, as a `Vec<char>` or a `Vec<u8>`. Only a [`Word`](crate::Word) is written back as text |
///
/// ```
/// let mut input = shared_io::Input::from_bytes("2\n1 2 -5\n2 3 7\n#.\n.#\n3 7 8 9");
/// shared_io::input! {
///     from input,
///     n: usize,
///     edges: [(Usize1, Usize1, i64); n],
///     mut grid: [Bytes; n],
///     list: [u8],
/// }
/// grid.reverse();
/// assert_eq!((edges, &grid[0][..], list), (vec![(0, 1, -5), (1, 2, 7)], &b".#"[..], vec![7, 8, 9]));
/// # Ok::<(), shared_io::Error>(())
/// ```
#[macro_export]
macro_rules! input {
    (from $source:expr $(,)?) => {};
    // A variable or a field is borrowed for each read alone, so that a length can use its owner in between.
    (from $variable:ident $(. $field:tt)*, $($fields:tt)+) => {
        $crate::input!(@fields [@declare ($variable $(. $field)*)] $($fields)+);
    };
    (from $source:expr, $($fields:tt)+) => { $crate::input!(@fields [@evaluate $source] $($fields)+); };

    // Each name and each type becomes one token tree, and is added to the call that ends the parsing.
    (@fields [$($call:tt)+]) => { $crate::input!($($call)+); };
    (@fields $call:tt mut $name:ident : $($rest:tt)+) => { $crate::input!(@field $call [mut $name] $($rest)+); };
    (@fields $call:tt $name:tt : $($rest:tt)+) => { $crate::input!(@field $call [$name] $($rest)+); };
    (@field [$($call:tt)+] $name:tt $kind:tt $(, $($rest:tt)*)?) => {
        $crate::input!(@fields [$($call)+ $name $kind] $($($rest)*)?);
    };
    (@field $call:tt $name:tt $kind:ty $(, $($rest:tt)*)?) => {
        $crate::input!(@field $call $name $kind, $($($rest)*)?);
    };
    (@declare $input:tt $([$($name:tt)+] $kind:tt)+) => { $(let $($name)+ = $crate::input!(@read $input $kind)?;)+ };

    // The values move out of a scope of their own, so that a source such as a lock is released after the last read.
    // That needs names that are also expressions. With any other pattern, the source lives as long as the variables.
    (@evaluate $source:tt $($fields:tt)+) => { $crate::input!(@scope $source [$($fields)+] $($fields)+); };
    (
        @scope $source:tt [$([$($word:ident)* $(_)? $(($($part:ident),*))?] $any:tt)+]
        $([$($name:tt)+] $kind:tt)+
    ) => {
        let values = match &mut $source[$crate::macros::Whole] {
            input => $crate::input!(@values input $([$($name)+] $kind)+),
        };
        $(
            // Its only use may have been as a length.
            #[allow(unused_variables)]
            let ($($name)+, values) = values;
        )+
        let () = values;
    };
    (@scope $source:tt $patterns:tt $($fields:tt)+) => {
        let input = &mut $source[$crate::macros::Whole];
        $crate::input!(@declare input $($fields)+);
    };
    (@values $input:tt) => { () };
    (@values $input:tt [$($name:tt)+] $kind:tt $($rest:tt)*) => {{
        #[allow(unused_mut)]
        let $($name)+ = $crate::input!(@read $input $kind)?;
        let rest = $crate::input!(@values $input $($rest)*);
        ($crate::input!(@value $($name)+), rest)
    }};
    (@value _) => { () };
    (@value mut $name:ident) => { $name };
    (@value $name:tt) => { $name };

    (@tuple $input:tt [$($done:tt)*]) => {
        'tuple: {
            $crate::Result::<_>::Ok(($(match $crate::input!(@read $input $done) {
                Ok(value) => value,
                Err(error) => break 'tuple Err(error),
            },)*))
        }
    };
    (@tuple $input:tt [$($done:tt)*] $kind:tt $(, $($rest:tt)*)?) => {
        $crate::input!(@tuple $input [$($done)* $kind] $($($rest)*)?)
    };
    (@tuple $input:tt [$($done:tt)*] $kind:ty $(, $($rest:tt)*)?) => {
        $crate::input!(@tuple $input [$($done)* $kind] $($($rest)*)?)
    };
    (@read $input:tt [$kind:tt; $len:expr]) => {
        match $crate::macros::Length::of($len).check(&$input[$crate::macros::Whole]) {
            Ok(len) => $input.read_vec_with(len, |input| $crate::input!(@read input $kind)),
            Err(error) => Err(error),
        }
    };
    (@read $input:tt [$kind:ty; $len:expr]) => { $crate::input!(@read $input [$kind; $len]) };
    (@read $input:tt [$($kind:tt)+]) => {
        match $input.read::<usize>() {
            Ok(len) => $crate::input!(@read $input [$($kind)+; len]),
            Err(error) => Err(error),
        }
    };
    (@read $input:tt ($($kinds:tt)*)) => { $crate::input!(@tuple $input [] $($kinds)*) };
    (@read $input:tt Usize1) => { $input.read_in::<usize>("an index", 1..).map(|index| index - 1) };
    (@read $input:tt Isize1) => { $input.read_in::<isize>("an index", -isize::MAX..).map(|index| index - 1) };
    (@read $input:tt Chars) => { $input.read_chars() };
    (@read $input:tt Bytes) => { $input.read_bytes() };
    (@read $input:tt $kind:ty) => {
        $crate::macros::Reader::<$kind>::NEW.read(&mut $input[$crate::macros::Whole])
    };
    ($($other:tt)*) => {
        compile_error!("expected `input! { from input, name: Type, ... }`")
    };
}

/// `&mut source[Whole]` is the source's `Input`. Unlike a method call, indexing keeps a temporary source alive.
pub struct Whole;

impl Index<Whole> for Input {
    type Output = Self;

    fn index(&self, _: Whole) -> &Self {
        self
    }
}

impl IndexMut<Whole> for Input {
    #[inline]
    fn index_mut(&mut self, _: Whole) -> &mut Self {
        self
    }
}

/// The length of a list. One whose type is still open becomes a `usize`, and other types reach `AnyLength` by `Deref`.
pub struct Length<T>(AnyLength<T>);
pub struct AnyLength<T>(T);

impl<T> Length<T> {
    pub fn of(len: T) -> Self {
        Self(AnyLength(len))
    }
}

impl Length<usize> {
    #[inline]
    pub fn check(&self, _: &Input) -> Result<usize> {
        Ok(self.0.0)
    }
}

impl<T> Deref for Length<T> {
    type Target = AnyLength<T>;

    fn deref(&self) -> &AnyLength<T> {
        &self.0
    }
}

impl<T: Copy + Display + TryInto<usize>> AnyLength<T> {
    pub fn check(&self, input: &Input) -> Result<usize> {
        let len = self.0;
        len.try_into().map_err(move |_| input.reject(format_args!("a list cannot have the length {len}")))
    }
}

/// Reads a `Readable` type. Other types reach `Parser` by `Deref`.
pub struct Reader<T>(Parser<T>);
pub struct Parser<T>(PhantomData<T>);

impl<T> Reader<T> {
    pub const NEW: Self = Self(Parser(PhantomData));
}

impl<T: Readable> Reader<T> {
    #[inline(always)]
    pub fn read(&self, input: &mut Input) -> Result<T> {
        input.read()
    }
}

impl<T> Deref for Reader<T> {
    type Target = Parser<T>;

    fn deref(&self) -> &Parser<T> {
        &self.0
    }
}

impl<T: FromStr> Parser<T> {
    pub fn read(&self, input: &mut Input) -> Result<T> {
        input.read().map(|Text(value)| value)
    }
}

/// Does what std's `print!` does, into the buffer of `solve`'s `output`. `#[macro_use] extern crate shared_io;` puts it in
/// the place of std's, in every module of a crate. Outside an entry point, and on another thread, it is std's.
#[macro_export]
macro_rules! print {
    ($($argument:tt)*) => {{
        $crate::macros::print_text(format_args!($($argument)*));
    }};
}

/// Does what [`print!`] does, and ends the line.
#[macro_export]
macro_rules! println {
    () => {
        $crate::macros::print_line(format_args!(""))
    };
    ($($argument:tt)*) => {{
        $crate::macros::print_line(format_args!($($argument)*));
    }};
}

pub fn print_text(text: fmt::Arguments) {
    match shared_buffer() {
        Some(buffer) => format_into(&buffer, text),
        None => std::print!("{text}"),
    }
}

pub fn print_line(text: fmt::Arguments) {
    let Some(buffer) = shared_buffer() else { return std::println!("{text}") };
    format_into(&buffer, text);
    buffer.borrow_mut().byte(b'\n');
}

/// Prints expressions with their values to stderr, but only in a build with debug assertions, as `--debug` makes.
/// Elsewhere they are not even evaluated.
///
/// ```
/// let (best, path) = (7, [1, 2]);
/// shared_io::debug!(best, path); // line 2: best = 7, path = [1, 2]
/// ```
#[macro_export]
macro_rules! debug {
    ($($value:expr),* $(,)?) => {
        if cfg!(debug_assertions) {
            let parts: &[String] = &[$(format!("{} = {:?}", stringify!($value), $value)),*];
            eprintln!("line {}: {}", line!(), parts.join(", "));
        }
    };
}
