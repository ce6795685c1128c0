//! UTF-16, as PowerShell's `>` writes it, turned into UTF-8 while it streams.

use std::collections::VecDeque;
use std::io::{self, BufReader, Bytes, Read};

pub struct Utf16<R> {
    bytes: Bytes<BufReader<R>>,
    unit: fn([u8; 2]) -> u16,
    ready: VecDeque<u8>,
}

impl<R: Read> Utf16<R> {
    pub fn new(source: R, unit: fn([u8; 2]) -> u16) -> Self {
        Self { bytes: BufReader::new(source).bytes(), unit, ready: VecDeque::new() }
    }

    fn next_unit(&mut self) -> io::Result<Option<u16>> {
        let Some(first) = self.bytes.next().transpose()? else { return Ok(None) };
        Ok(Some(match self.bytes.next().transpose()? {
            Some(second) => (self.unit)([first, second]),
            None if first == 0 || first == 0x1A => 0,
            None => 0xFFFD,
        }))
    }
}

/// It takes a word at a time, so as not to wait for input that nobody has asked for.
impl<R: Read> Read for Utf16<R> {
    fn read(&mut self, space: &mut [u8]) -> io::Result<usize> {
        if self.ready.is_empty() {
            let mut units = Vec::new();
            while let Some(unit) = self.next_unit()? {
                units.push(unit);
                if matches!(unit, 9..=32 | 0xA0) {
                    break;
                }
            }
            self.ready = String::from_utf16_lossy(&units).into_bytes().into();
        }
        self.ready.read(space)
    }
}
