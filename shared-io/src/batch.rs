//! The fast way to read integers: convert all that have arrived, up to a thousand at a time.
//!
//! A scan covers plain integers between ASCII blanks and stops at the first byte that is anything else. It
//! never reads from the source, and it consumes nothing: the same bytes can still be read as words.

use super::buffer::{Buffer, MARGIN};

pub const SLOTS: usize = 1024;
/// Stands for a token that the exact path must read, and for the end of the batch. "-0" is such a token,
/// because an unsigned type must refuse it.
pub const UNSURE: i64 = i64::MIN;
/// Magnitudes from here on, and tokens that take more than `WIDEST` bytes with their blanks, are `UNSURE`.
pub const TOO_LARGE: i64 = 922 * 10i64.pow(16);
pub const WIDEST: usize = 24;

pub struct Batch {
    /// Token `i` has the value `values[i]` and ends just before `ends[i + 1]`, an index into the scanned text.
    pub values: [i64; SLOTS],
    pub ends: [u16; SLOTS],
    next: usize,
    len: usize,
    offset: u64,
    /// Whether a minus has been seen. Until then, the vector scan need not look for signs.
    pub has_minus: bool,
    pub use_vectors: bool,
}

impl Batch {
    pub fn new() -> Self {
        Self {
            values: [UNSURE; SLOTS],
            ends: [0; SLOTS],
            next: 0,
            len: 0,
            offset: 0,
            has_minus: false,
            use_vectors: true,
        }
    }

    /// Takes the next token if it is a plain integer that fits in `T`.
    #[inline(always)]
    pub fn take<T: TryFrom<i64>>(&mut self) -> Option<T> {
        let value = self.values[self.next % SLOTS];
        let taken = T::try_from(value).ok().filter(|_| std::mem::size_of::<T>() < 8 || value != UNSURE)?;
        self.next += 1;
        Some(taken)
    }

    /// Changes nothing. With `next` stored on the slow path too, the compiler can keep it in a register between reads.
    #[inline(always)]
    pub fn touch(&mut self) {
        self.next = std::hint::black_box(self.next);
    }

    pub fn is_empty(&self) -> bool {
        self.next == self.len
    }

    /// How far the tokens taken so far reach beyond the buffer's reading position.
    pub fn lead(&self, buffer: &Buffer) -> usize {
        self.end_of(self.next).saturating_sub(buffer.offset()) as usize
    }

    /// Drops the tokens that were read some other way.
    pub fn catch_up(&mut self, buffer: &Buffer) {
        while !self.is_empty() && self.end_of(self.next + 1) <= buffer.offset() {
            self.next += 1;
        }
    }

    fn end_of(&self, tokens: usize) -> u64 {
        (self.offset + u64::from(self.ends[tokens])).saturating_sub(MARGIN as u64)
    }

    /// Starts a new batch at the buffer's reading position. It covers at most 32 KiB, so that `ends` fit in 16 bits.
    pub fn refill(&mut self, buffer: &Buffer) {
        let text = buffer.with_margins();
        (self.next, self.offset, self.ends[0]) = (0, buffer.offset(), MARGIN as u16 - 1);
        self.len = self.scan(&text[..text.len().min(1 << 15)]);
        self.values[self.len] = UNSURE;
    }

    fn scan(&mut self, text: &[u8]) -> usize {
        #[cfg(target_arch = "x86_64")]
        if let Some(len) = super::x86::scan::scan(self, text) {
            return len;
        }
        self.scan_portably(text)
    }

    /// The plain twin of the vector scan.
    fn scan_portably(&mut self, text: &[u8]) -> usize {
        let is_blank = |at: usize| text.get(at).copied().is_some_and(is_blank);
        let mut at = MARGIN;
        for len in 0..SLOTS - 1 {
            while is_blank(at) {
                at += 1;
            }
            let negative = text.get(at) == Some(&b'-');
            at += usize::from(negative);
            let (start, mut value) = (at, 0i64);
            while let Some(digit @ b'0'..=b'9') = text.get(at) {
                value = value.saturating_mul(10).saturating_add(i64::from(digit - b'0'));
                at += 1;
            }
            if at == start || !is_blank(at) {
                return len;
            }
            let unsure = value >= TOO_LARGE || at - self.ends[len] as usize > WIDEST + 1 || negative && value == 0;
            let signed = if negative { -value } else { value };
            (self.values[len], self.ends[len + 1]) = (if unsure { UNSURE } else { signed }, at as u16);
        }
        SLOTS - 1
    }
}

pub fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\n' | b'\r' | b'\t')
}
