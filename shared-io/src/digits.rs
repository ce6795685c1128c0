//! Integers to decimal: four digits at a time from a table, and long numbers by vector.

#[cfg(target_arch = "x86_64")]
use super::x86::digits::sixteen;

/// Enough for a sign, twenty digits and the overhang of an eight-byte store.
pub const ROOM: usize = 32;
const ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);
const E8: u64 = 100_000_000;

/// The four digits of each number below 10,000, the first in the lowest byte.
static GROUPS: [u32; 10_000] = {
    let (mut groups, mut n) = ([ZEROS as u32; 10_000], 0);
    while n < 10_000 {
        groups[n] = groups[n / 10] >> 8 | (0x30 + n as u32 % 10) << 24;
        n += 1;
    }
    groups
};

/// Writes the number at the start of `room`, and returns its length.
///
/// Once an `earlier` number has been long, short ones take its path too, so that a mix of lengths costs the
/// processor few wrong guesses.
#[inline(always)]
pub fn write(room: &mut [u8; ROOM], negative: bool, n: u64, earlier: u64) -> usize {
    room[0] = b'-';
    let at = usize::from(negative);
    if earlier | n < E8 {
        trimmed(room, at, eight(n))
    } else if n < E8 * E8 {
        let is_short = usize::from(n < E8);
        let [high, low] = sixteen([n / E8, n][is_short], n % E8);
        let at = trimmed(room, at, high);
        put(room, at, low) - 8 * is_short
    } else {
        let top = n / (E8 * E8);
        let [high, low] = sixteen(n / E8 - top * E8, n % E8);
        let at = trimmed(room, at, GROUPS[top as usize].into()) - 4;
        let at = put(room, at, high);
        put(room, at, low)
    }
}

/// The digits of a number below 10^8, the first in the lowest byte.
#[inline(always)]
fn eight(n: u64) -> u64 {
    u64::from(GROUPS[n as u32 as usize / 10_000]) | u64::from(GROUPS[n as u32 as usize % 10_000]) << 32
}

/// The plain twin of the vector routine.
#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
fn sixteen(high: u64, low: u64) -> [u64; 2] {
    [eight(high), eight(low)]
}

/// Writes eight digits without their leading zeros, and returns where they end.
#[inline(always)]
fn trimmed(room: &mut [u8; ROOM], at: usize, digits: u64) -> usize {
    let zero_bits = ((digits ^ ZEROS) | 1 << 56).trailing_zeros() & 56;
    put(room, at, digits >> zero_bits) - zero_bits as usize / 8
}

#[inline(always)]
fn put(room: &mut [u8; ROOM], at: usize, digits: u64) -> usize {
    room[at..at + 8].copy_from_slice(&digits.to_le_bytes());
    at + 8
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_twins_agree_on_each_side_of_every_carry() {
        for n in (0..10_000).flat_map(|group| [group, group * 10_000, group * 10_000 + 9_999]) {
            let (high, low) = (eight(n), eight(E8 - 1 - n));
            assert_eq!(high.to_le_bytes(), format!("{n:08}").as_bytes());
            assert_eq!(sixteen(n, E8 - 1 - n), [high, low]);
        }
    }
}
