//! Reading decimal digits eight at a time, as the bytes of one `u64`. The first digit is its lowest byte.

use std::convert::TryInto;

const ONES: u64 = 0x0101_0101_0101_0101;

const POWERS: [u64; 9] = [1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];

/// Appends the digits from `text[at]` on to a number, and returns where they end. More than 19 digits wrap around. It
/// gives up if the text ends within the eight bytes that it looks at.
///
/// Shifting the digits to the top drops what follows them, and puts zeros in front: `420 7 13` becomes `00000420`.
#[inline(always)]
pub(super) fn append_digits(text: &[u8], mut at: usize, number: &mut u64) -> Option<usize> {
    loop {
        let digits = u64::from_le_bytes(text.get(at..at + 8)?.try_into().ok()?) ^ (ONES * 0x30);
        let len = count_digits(digits);
        if len < 8 {
            *number = number.wrapping_mul(POWERS[len]).wrapping_add(join(digits << 8 << (56 - 8 * len)));
            return Some(at + len);
        }
        *number = number.wrapping_mul(POWERS[8]).wrapping_add(join(digits));
        at += 8;
    }
}

/// How many of the first bytes are below 10. Adding 118 sets the top bit of the others, unless it is set already:
/// `[4, 2, 16, 7, ..]` becomes `[122, 120, 134, 125, ..]`, so there are two.
#[inline]
fn count_digits(bytes: u64) -> usize {
    ((bytes.wrapping_add(ONES * 118) | bytes) & (ONES * 128)).trailing_zeros() as usize / 8
}

/// The number with these eight digits. Each multiplication joins neighbours: `[1, 2, 3, 4, 5, 6, 7, 8]` becomes
/// `[12, 34, 56, 78]`, then `[1234, 5678]`, and then `12345678`.
#[inline]
fn join(digits: u64) -> u64 {
    let twos = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF_00FF_00FF;
    let fours = (twos.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_FFFF_0000_FFFF;
    fours.wrapping_mul(10_000 << 32 | 1) >> 32
}
