//! `input!` takes proconio's forms.

use shared_io::{Input, Readable, Result, input};
use std::net::Ipv4Addr;

#[derive(Debug, PartialEq)]
struct Clamp<const LOW: i32, const HIGH: i32>(i32);

impl<const LOW: i32, const HIGH: i32> Readable for Clamp<LOW, HIGH> {
    fn read_from(input: &mut Input) -> Result<Self> {
        Ok(Self(input.read::<i32>()?.clamp(LOW, HIGH)))
    }
}

#[test]
fn the_macro_nests_and_names_a_bad_index() -> Result<()> {
    fn index(input: &mut Input) -> Result<usize> {
        input! { from input, index: Usize1 }
        Ok(index)
    }
    let input = &mut Input::from_bytes("1 2\n3 4\n-1 ab 9\n1 5 0\n0");
    input! { from input, (rows, columns): (usize, usize), grid: [[u8; columns]; rows], (at, word): (Isize1, Chars) }
    input! { from input, _: std::primitive::u8, lists: [[u8]; 2], }
    assert_eq!((grid, at, word, lists), (vec![vec![3, 4]], -2, vec!['a', 'b'], vec![vec![5], vec![]]));
    assert_eq!(index(input).unwrap_err().to_string(), "line 5: an index must be in 1.., found 0");
    Ok(())
}

#[test]
fn the_source_is_evaluated_once() -> Result<()> {
    input! { from Input::from_bytes("1 2"), a: u8, b: u8 }
    assert_eq!((a, b), (1, 2));

    let (mut owned, mut calls) = (Input::from_bytes("3 4 5 6 7"), 0);
    input! { from { calls += 1; &mut owned }, c: u8, d: u8 }
    input! { from &mut owned, e: u8 }
    let holder = (&mut owned,);
    input! { from holder.0, f: u8 }
    input! { from owned, g: u8 }
    assert_eq!((calls, [c, d, e, f, g]), (1, [3, 4, 5, 6, 7]));
    Ok(())
}

#[test]
fn a_guard_is_released_after_the_last_read() -> Result<()> {
    let cell = std::cell::RefCell::new(Input::from_bytes("2 5 6  a b  1 2 3  7 8 9  4"));
    input! { from cell.borrow_mut(), n: usize, mut list: [u8; n], _: char }
    input! { from *cell.borrow_mut(), _word: String, (a, rows, c): (u8, usize, u8), _word: [u8; rows] }
    input! { from &mut cell.borrow_mut(), last: u8 }
    list.extend([a, c, last]);
    assert_eq!((list, _word), (vec![5, 6, 1, 3, 9], vec![7, 8]));
    Ok(())
}

#[test]
#[allow(unused_parens)]
fn a_name_is_any_pattern() -> Result<()> {
    type Pair = [u8; 2];
    input! {
        from Input::from_bytes("1 2  3 4 5  12  6"),
        [len, _]: Pair,
        (mut b, ..): (u8, u8, u8),
        (Clamp(c)): Clamp<0, 9>,
        list: [u8; len],
    }
    b += 1;
    assert_eq!((b, c, list), (4, 9, vec![6]));
    Ok(())
}

#[test]
fn a_length_may_use_the_owner_of_the_source() -> Result<()> {
    struct Reader {
        input: Input,
    }
    impl Reader {
        fn width(&self) -> usize {
            2
        }

        fn row(&mut self) -> Result<(u8, Vec<u8>)> {
            input! { from self.input, label: u8, row: [u8; self.width()] }
            Ok((label, row))
        }
    }
    assert_eq!(Reader { input: Input::from_bytes("1 2 3") }.row()?, (1, vec![2, 3]));
    Ok(())
}

#[test]
fn a_length_is_any_integer() -> Result<()> {
    fn list(text: &str) -> Result<Vec<u8>> {
        input! { from Input::from_bytes(text), n: i64, list: [u8; n] }
        Ok(list)
    }
    let mut input = Input::from_bytes("1 9  2 7 8  5 6  1 2 3");
    let inferred = input.read()?;
    input! { from input, a: [u8; inferred], n: u32, b: [u8; n], c: [[u8; 1]; n], d: [u8; n + 1] }
    assert_eq!((a, b, c, d), (vec![9], vec![7, 8], vec![vec![5], vec![6]], vec![1, 2, 3]));
    assert_eq!(list("\n-1").unwrap_err().to_string(), "line 2: a list cannot have the length -1");
    Ok(())
}

#[test]
fn generic_types_and_paths_stand_anywhere() -> Result<()> {
    input! {
        from Input::from_bytes("12  1 2 -3  2 20 5  1 4 30"),
        one: Clamp<0, 9>,
        triple: (Usize1, std::primitive::u8, Clamp<0, 9>),
        list: [Clamp<0, 9>],
        pairs: [(Usize1, [Clamp<0, 9>; 2]); 1],
    }
    assert_eq!((one, triple), (Clamp(9), (0, 2, Clamp(0))));
    assert_eq!((list, pairs), (vec![Clamp(9), Clamp(5)], vec![(0, vec![Clamp(4), Clamp(9)])]));
    Ok(())
}

#[test]
fn any_from_str_type_is_read() -> Result<()> {
    fn read<T: std::str::FromStr>(text: &str) -> Result<T> {
        input! { from Input::from_bytes(text), value: T }
        Ok(value)
    }
    input! { from Input::from_bytes("true 1 10.0.0.7"), flag: bool, hosts: [(Usize1, Ipv4Addr); 1] }
    assert_eq!((flag, hosts), (true, vec![(0, Ipv4Addr::new(10, 0, 0, 7))]));
    assert_eq!(read::<bool>("maybe").unwrap_err().to_string(), "line 1: expected a valid value, found maybe");
    Ok(())
}
