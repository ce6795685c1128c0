//! Writing decimal digits eight at a time, as the bytes of one `u64`. The first digit is its lowest byte.

pub(super) const E8: u64 = 100_000_000;
const ZEROS: u64 = u64::from_le_bytes(*b"00000000");

/// The four digits of each number below 10,000. Those of 1234 are those of 0123 moved to the front, and a 4.
static GROUPS: [u32; 10_000] = {
    let mut groups = [ZEROS as u32; 10_000];
    let mut n = 1;
    while n < 10_000 {
        groups[n] = (groups[n / 10] >> 8) | (b'0' as u32 + n as u32 % 10) << 24;
        n += 1;
    }
    groups
};

/// Writes any number at `room[at]`, and returns where it ends.
///
/// Up to 16 digits need no branch. `4200000007` is the parts `00000042` and `00000007`, whose first is written without
/// its zeros. If it is 0, it is overwritten, and the second goes without its zeros instead.
#[inline(always)]
pub(super) fn put_long(room: &mut [u8], mut at: usize, number: u64) -> usize {
    let (top, high) = (number / (E8 * E8), number / E8);
    if top > 0 {
        at = put(room, at, top, 0);
        for part in [high - top * E8, number % E8] {
            let [left, right] = groups(part);
            room[at..at + 4].copy_from_slice(&left.to_le_bytes());
            room[at + 4..at + 8].copy_from_slice(&right.to_le_bytes());
            at += 8;
        }
        return at;
    }
    at = put(room, at, high, 0) - usize::from(high == 0);
    put(room, at, number % E8, high.min(1))
}

/// Writes a part below 10^8. `00000420` is shifted by five bytes, unless a `padding` of 1 makes its first digit count.
#[inline(always)]
pub(super) fn put(room: &mut [u8], at: usize, part: u64, padding: u64) -> usize {
    let [left, right] = groups(part);
    let digits = u64::from(left) | u64::from(right) << 32;
    // The top bit stands for the last digit, so that zero is `0`.
    let zeros = ((digits ^ ZEROS) | padding | 1 << 63).trailing_zeros() as usize / 8;
    room[at..at + 8].copy_from_slice(&(digits >> (8 * zeros)).to_le_bytes());
    at + 8 - zeros
}

#[inline(always)]
fn groups(part: u64) -> [u32; 2] {
    let part = part as u32 as usize;
    [GROUPS[part / 10_000], GROUPS[part % 10_000]]
}
