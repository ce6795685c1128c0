//! Writing decimal digits eight at a time, as the bytes of one `u64`. The first digit is its lowest byte.

pub(super) const E8: u64 = 100_000_000;
/// For `put`: the last digit stays, so that zero is `0`.
pub(super) const LAST: u64 = 1 << 56;

/// The four digits of each number below 10,000. Those of 1234 are those of 0123 moved to the front, and a 4.
static GROUPS: [u32; 10_000] = {
    let (mut groups, mut n) = ([0x3030_3030; 10_000], 1);
    while n < 10_000 {
        groups[n] = groups[n / 10] >> 8 | (0x30 + n as u32 % 10) << 24;
        n += 1;
    }
    groups
};

/// Writes any number at `room[at]`, and returns where it ends. `4200000007` is the parts `00000042` and `00000007`, which
/// give `42` and `00000007`. A first part of 0 is written and then overwritten, so up to 16 digits need no branch.
#[inline(always)]
pub(super) fn put_any(room: &mut [u8], mut at: usize, n: u64) -> usize {
    let (top, high) = (n / (E8 * E8), n / E8);
    if top > 0 {
        at = put(room, at, top, LAST);
        at = put(room, at, high - top * E8, 1);
        return put(room, at, n % E8, 1);
    }
    at = put(room, at, high, LAST) - usize::from(high == 0);
    put(room, at, n % E8, LAST | high.min(1))
}

/// Writes a part below 10^8 from its first digit that is not 0, or whose byte has a bit in `kept`. So `00000420` is
/// shifted by five bytes, and not at all with a `kept` of 1.
#[inline(always)]
pub(super) fn put(room: &mut [u8], at: usize, part: u64, kept: u64) -> usize {
    let part = part as u32 as usize;
    let digits = u64::from(GROUPS[part / 10_000]) | u64::from(GROUPS[part % 10_000]) << 32;
    let zeros = ((digits ^ 0x3030_3030_3030_3030) | kept).trailing_zeros() as usize / 8;
    room[at..at + 8].copy_from_slice(&(digits >> (8 * zeros)).to_le_bytes());
    at + 8 - zeros
}
