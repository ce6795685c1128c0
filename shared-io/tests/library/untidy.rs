//! Untidy input gives the clean answer, and bad input gives one line that says where and why.

use crate::support::readers;
use shared_io::{Input, Result, Word};
use std::fmt::Debug;
use std::io::{self, Read};

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{FEFF}{text}").encode_utf16().flat_map(unit).collect()
}

#[track_caller]
fn refused<T: Debug>(text: impl AsRef<[u8]>, read: impl Fn(&mut Input) -> Result<T>, line: &str) {
    for mut input in readers(text, 1) {
        assert_eq!(read(&mut input).unwrap_err().to_string(), line);
    }
}

#[test]
fn untidy_forms_read_as_the_clean_one() {
    let texts = [
        "12 -3\r\n45\r\n",
        "\n\n\t12\t-3  \n\n45",
        "\u{FEFF}12 -3 45\n",
        "12 -3 45\x1A",
        "12 -3 45\r\n\x1A\r\n",
        "+12 -003 +0045\n",
    ];
    for text in texts {
        for mut input in readers(text, 2) {
            assert_eq!(input.read_vec::<i32>(3).unwrap(), [12, -3, 45], "{text:?}");
            assert!(input.is_at_end().unwrap());
            assert!(input.read::<i32>().unwrap_err().to_string().ends_with("the end of the input"));
        }
    }
}

#[test]
fn utf_16_and_a_web_pages_characters_are_refused_by_name() {
    let cause = "line 1: the input is UTF-16; save it as UTF-8";
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        refused(utf16("1 2", unit), Input::read::<u8>, cause);
        refused(utf16("1 2", unit), Input::read::<Word>, cause);
        refused(utf16("1 2", unit), Input::read_line, cause);
    }
    refused("1\u{A0}2", Input::read::<u8>, "line 1: expected an integer, found 1\\u{a0}2 (not ASCII)");
    refused("\u{2212}3", Input::read::<i8>, "line 1: expected an integer, found \u{2212}3 (not ASCII)");
    refused("\u{2212}.5", Input::read::<f64>, "line 1: expected a finite number, found \u{2212}.5 (not ASCII)");
    let cause = "line 1: expected a word with no blank in it, found a\\u{3000}b (not ASCII)";
    refused("a\u{3000}b", Input::read::<Word>, cause);
}

#[test]
fn a_bad_token_is_named_with_its_line() {
    let pair = |input: &mut Input| input.read::<(u8, u8)>();
    refused("1\n256\n", pair, "line 2: expected an integer in 0..=255, found 256");
    refused("1 -0\n", pair, "line 1: expected an integer in 0..=255, found -0");
    refused("1\r\n\r\n1.5\r\n", pair, "line 3: expected an integer, found 1.5");
    refused("12x 1", pair, "line 1: expected an integer, found 12x");
    refused("1 - 2", pair, "line 1: expected an integer, found -");
    refused("1\u{200B}2 3", pair, "line 1: expected an integer, found 1\\u{200b}2 (not ASCII)");
    refused("1\x002\0 \x003\0", pair, "line 1: expected an integer, found 1\\02\\0");
    refused("1\n\x1A\n2", pair, "line 2: expected an integer, found the end of the input");
    refused(b"1 2\xA03", pair, "line 1: expected an integer, found 2\u{FFFD}3 (not ASCII)");
    refused("1\n", pair, "line 2: expected an integer, found the end of the input");
    refused("", pair, "line 1: expected an integer, found the end of the input");
    refused("x".repeat(99), pair, &format!("line 1: expected an integer, found {}...", "x".repeat(48)));
}

#[test]
fn a_bad_field_is_named_with_its_range() {
    let hp = |input: &mut Input| input.read_vec_in::<u32>("hp", 3, 1..=9);
    refused("1\n2\n0\n", hp, "line 3: hp must be in 1..=9, found 0");
    refused("1\n-2\n3\n", hp, "line 2: hp must be in 1..=9, found -2");
    refused("1 99999999999 3\n", hp, "line 1: hp must be in 1..=9, found 99999999999");
    refused("1 2.0 3\n", hp, "line 1: hp must be an integer in 1..=9, found 2.0");
    refused("1 2", hp, "line 1: hp must be an integer in 1..=9, found the end of the input");
}

#[test]
fn lines_are_counted_across_many_buffers() {
    let text = format!("{}0\n\n\n1\n", "7 7\n".repeat(40_000));
    let read = |input: &mut Input| input.read_vec_in::<u8>("x", 90_000, 1..);
    refused(text, read, "line 40001: x must be in 1.., found 0");
}

#[test]
fn it_asks_for_nothing_beyond_the_token() {
    struct Silent;
    impl Read for Silent {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::other("this would have waited"))
        }
    }
    for bytes in ["5\n", "\u{FEFF}5 "] {
        let mut input = Input::new(io::Cursor::new(bytes).chain(Silent));
        assert_eq!(input.read::<u8>().unwrap(), 5);
        assert_eq!(input.read::<u8>().unwrap_err().to_string(), "cannot read the input: this would have waited");
    }
}

#[test]
fn an_error_is_one_pointer() {
    assert_eq!(std::mem::size_of::<Result<()>>(), std::mem::size_of::<usize>());
}
