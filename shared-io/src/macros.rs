//! `input!`, a thin layer over the reading methods, and `debug!`.

/// Declares variables and reads them, in the style of proconio. An error is returned with `?`.
///
/// It starts with `from` and the [`Input`](crate::Input) to read. Besides any [`Readable`](crate::Readable)
/// type, a variable may be:
///
/// | written | gives |
/// | --- | --- |
/// | `[T; n]` | a `Vec` of `n` values |
/// | `[T]` | a `Vec` whose length comes first |
/// | `(T, U)` | a tuple |
/// | `Usize1`, `Isize1` | a number that counts from 1, less 1 |
/// | `Chars`, `Bytes` | a word, as a `Vec<char>` or a `Vec<u8>` |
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
    (from $input:expr $(,)?) => {};
    (from $input:expr, mut $name:ident : $($rest:tt)+) => {
        $crate::input!(@type $input, [mut $name] [] $($rest)+);
    };
    (from $input:expr, $name:tt : $($rest:tt)+) => {
        $crate::input!(@type $input, [$name] [] $($rest)+);
    };
    (@type $input:expr, [$($name:tt)+] [$($kind:tt)+] $(, $($rest:tt)*)?) => {
        let $($name)+ = $crate::input!(@read $input, $($kind)+)?;
        $crate::input!(from $input, $($($rest)*)?);
    };
    (@type $input:expr, $name:tt [$($kind:tt)*] $next:tt $($rest:tt)*) => {
        $crate::input!(@type $input, $name [$($kind)* $next] $($rest)*);
    };
    (@read $input:expr, [$kind:tt; $len:expr]) => {
        $input.read_vec_with($len, |input| $crate::input!(@read input, $kind))
    };
    (@read $input:expr, [$kind:ty; $len:expr]) => { $input.read_vec::<$kind>($len) };
    (@read $input:expr, [$($kind:tt)+]) => {
        $input.read::<usize>().and_then(|len| $crate::input!(@read $input, [$($kind)+; len]))
    };
    (@read $input:expr, ($($kind:tt),+ $(,)?)) => {
        (|| $crate::Result::<_>::Ok(($($crate::input!(@read $input, $kind)?,)+)))()
    };
    (@read $input:expr, Usize1) => { $input.read_in::<usize>("an index", 1..).map(|index| index - 1) };
    (@read $input:expr, Isize1) => { $input.read_in::<isize>("an index", -isize::MAX..).map(|index| index - 1) };
    (@read $input:expr, Chars) => { $input.read_chars() };
    (@read $input:expr, Bytes) => { $input.read_bytes() };
    (@read $input:expr, $kind:ty) => { $input.read::<$kind>() };
    ($($other:tt)*) => {
        compile_error!("expected `input! { from input, name: Type, ... }`")
    };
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
