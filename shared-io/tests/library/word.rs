//! `Word`, and the collections that are written as sequences.

use crate::support::readers;
use shared_io::prelude::*;
use std::collections::{BTreeSet, HashSet, VecDeque};

fn written(value: impl Writable) -> Vec<u8> {
    let mut output = Output::memory();
    output.write(value);
    output.into_bytes()
}

#[test]
fn words_of_every_length_come_back_as_they_were() {
    for letter in [&b"x"[..], b"7", "é".as_bytes(), b"\xFF"] {
        let words: Vec<Vec<u8>> = (0..3000).map(|index| letter.repeat(index % 37 + 1)).collect();
        let text = [&b"a "[..], &words.join(&b' ')].concat();
        for mut input in readers(&text, 1) {
            let read: Vec<Word> = (0..=words.len()).map(|_| input.get()).collect();
            assert_eq!(written(&read), text);
            assert_eq!(
                input.read::<Word>().unwrap_err().to_string(),
                "line 1: expected a word, found the end of the input"
            );
        }
        for mut input in readers(&text, 2) {
            input.get::<char>();
            for word in &words {
                assert_eq!(input.read::<String>().ok(), String::from_utf8(word.clone()).ok());
            }
        }
    }
}

#[test]
fn a_word_is_changed_compared_and_hashed_as_bytes() -> Result<()> {
    input! { from Input::from_bytes("2 xbx a.#"), n: usize, mut grid: [Word; n] }
    grid[0].sort_unstable();
    grid[1][1] = b'Z';
    grid[1].push(b'!');
    for byte in &mut grid[1] {
        byte.make_ascii_lowercase();
    }
    grid.sort();
    assert_eq!(written(&grid), b"az#! bxx");
    assert!(grid[1] == "bxx" && grid[1] == b"bxx" && grid[1] == *b"bxx" && grid[1] != "bx" && grid[1][1..] == *b"xx");
    assert!(grid.iter().any(|row| row == "bxx"));

    let backwards: Word = grid[0].iter().rev().collect();
    assert_eq!(format!("{backwards:>5}{backwards:?}"), " !#za\"!#za\"");
    let set: HashSet<Word> = grid.into_iter().collect();
    assert!(set.contains(&b"bxx"[..]) && set.contains(&Word::from("az#!")) && !set.contains(&backwards));
    Ok(())
}

#[test]
fn sets_and_deques_are_sequences() {
    let mut deque = VecDeque::from([2, 3]);
    deque.push_front(-1);
    assert_eq!(written((&deque, BTreeSet::from(["b", "a"]), HashSet::from([7u8]))), b"-1 2 3 a b 7");
}
