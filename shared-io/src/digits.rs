//! Integers to decimal, four digits at a time from a table.

/// Enough for a sign, twenty digits and the overhang of an eight-byte store.
pub const ROOM: usize = 32;
const ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);
const E8: u64 = 100_000_000;

/// The four digits of each number below 10,000, the first in the lowest byte.
static GROUPS: [u32; 10_000] = {
    let (mut groups, mut n) = ([ZEROS as u32; 10_000], 0);
    while n < 10_000 {
        groups[n as usize] |= (n / 1000) | (n / 100 % 10) << 8 | (n / 10 % 10) << 16 | (n % 10) << 24;
        n += 1;
    }
    groups
};

/// Writes the number at the start of `room`, and returns its length.
#[inline(always)]
pub fn write(room: &mut [u8; ROOM], negative: bool, n: u64) -> usize {
    room[0] = b'-';
    let at = usize::from(negative);
    if n < E8 {
        trimmed(room, at, groups(n as u32))
    } else if n < E8 * E8 {
        let at = trimmed(room, at, groups((n / E8) as u32));
        padded(room, at, n % E8)
    } else {
        let at = trimmed(room, at, [ZEROS as u32, GROUPS[(n / (E8 * E8)) as usize]]);
        let at = padded(room, at, n / E8 - n / (E8 * E8) * E8);
        padded(room, at, n % E8)
    }
}

/// The eight digits of a number below 10^8.
#[inline(always)]
fn groups(n: u32) -> [u32; 2] {
    [GROUPS[(n / 10_000) as usize], GROUPS[(n % 10_000) as usize]]
}

/// Writes eight digits without their leading zeros, and returns where they end.
#[inline(always)]
fn trimmed(room: &mut [u8; ROOM], at: usize, [high, low]: [u32; 2]) -> usize {
    let digits = u64::from(high) | u64::from(low) << 32;
    let zero_bits = ((digits ^ ZEROS) | 1 << 56).trailing_zeros() & 56;
    room[at..at + 8].copy_from_slice(&(digits >> zero_bits).to_le_bytes());
    at + 8 - zero_bits as usize / 8
}

#[inline(always)]
fn padded(room: &mut [u8; ROOM], at: usize, n: u64) -> usize {
    let [high, low] = groups(n as u32);
    room[at..at + 4].copy_from_slice(&high.to_le_bytes());
    room[at + 4..at + 8].copy_from_slice(&low.to_le_bytes());
    at + 8
}
