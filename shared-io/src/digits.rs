//! Integers to decimal, four digits at a time from a table.

/// Enough for a sign, twenty digits and the overhang of an eight-byte store.
pub const ROOM: usize = 32;
const ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);

/// The four digits of each number below 10,000, one to a byte, the first in the lowest.
static GROUPS: [u32; 10_000] = {
    let mut groups = [0; 10_000];
    let mut n = 0;
    while n < 10_000 {
        groups[n as usize] = (n / 1000) | (n / 100 % 10) << 8 | (n / 10 % 10) << 16 | (n % 10) << 24;
        n += 1;
    }
    groups
};

/// Writes the number at the start of `room`, and returns its length.
#[inline(always)]
pub fn write(room: &mut [u8; ROOM], negative: bool, magnitude: u64) -> usize {
    room[0] = b'-';
    let mut len = usize::from(negative);
    let mut push = |digits: u64, skipped: u32| {
        room[len..len + 8].copy_from_slice(&((digits | ZEROS) >> (8 * skipped)).to_le_bytes());
        len += 8 - skipped as usize;
    };
    let leading_zeros = |digits: u64| (digits | 1 << 56).trailing_zeros() / 8;
    let (high, low) = (magnitude / 100_000_000, magnitude % 100_000_000);
    if magnitude < 100_000_000 {
        let first = eight(magnitude);
        push(first, leading_zeros(first));
    } else if high < 100_000_000 {
        let first = eight(high);
        push(first, leading_zeros(first));
        push(eight(low), 0);
    } else {
        let first = u64::from(GROUPS[(high / 100_000_000) as usize]) << 32;
        push(first, leading_zeros(first));
        push(eight(high % 100_000_000), 0);
        push(eight(low), 0);
    }
    len
}

/// The eight digits of a number below 10^8.
#[inline(always)]
fn eight(n: u64) -> u64 {
    let n = n as u32;
    u64::from(GROUPS[(n / 10_000) as usize]) | u64::from(GROUPS[(n % 10_000) as usize]) << 32
}
