//! Integers to decimal, four digits at a time from a table.

use std::mem::transmute;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

type Writer = fn(&mut Vec<u8>, bool, u64);

/// Enough for a sign, twenty digits and what a store writes beyond them.
const ROOM: usize = 32;
const ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);
const E8: u64 = 100_000_000;
static POWERS: [u64; 20] = {
    let (mut powers, mut n) = ([1; 20], 1);
    while n < 20 {
        powers[n] = powers[n - 1] * 10;
        n += 1;
    }
    powers
};

/// The four digits of each number below 10,000, the first in the lowest byte.
static GROUPS: [u32; 10_000] = {
    let (mut groups, mut n) = ([ZEROS as u32; 10_000], 0);
    while n < 10_000 {
        groups[n] = groups[n / 10] >> 8 | (0x30 + n as u32 % 10) << 24;
        n += 1;
    }
    groups
};

/// Numbers below this take the short path. It becomes 0 after a long number, so that the processor mispredicts few
/// branches on a mix of lengths. Either path gives the same digits.
static SHORT_BELOW: AtomicU64 = AtomicU64::new(E8);

/// The routine that appends an integer, from its sign and its magnitude, if the processor can run it.
pub fn writer() -> Option<Writer> {
    let is_supported =
        is_x86_feature_detected!("bmi1") && is_x86_feature_detected!("bmi2") && is_x86_feature_detected!("lzcnt");
    // SAFETY: `append` asks for nothing but those features, so where they are, any call of it is safe.
    is_supported.then(|| unsafe { transmute::<unsafe fn(&mut Vec<u8>, bool, u64), Writer>(append) })
}

/// # Safety
/// The processor must have BMI1, BMI2 and LZCNT.
#[target_feature(enable = "bmi1,bmi2,lzcnt")]
unsafe fn append(bytes: &mut Vec<u8>, negative: bool, n: u64) {
    if bytes.capacity() - bytes.len() < ROOM {
        return grow_and_append(bytes, negative, n);
    }
    if n >= SHORT_BELOW.load(Relaxed) {
        return append_long(bytes, negative, n);
    }
    let digits = eight(n);
    let zeros = ((digits ^ ZEROS) | 1 << 56).trailing_zeros() as usize / 8;
    extend(bytes, negative, 8 - zeros).cast::<u64>().write_unaligned(digits >> (8 * zeros));
}

/// # Safety
/// As `append`, and `ROOM` bytes must be reserved.
#[inline(always)]
unsafe fn append_long(bytes: &mut Vec<u8>, negative: bool, n: u64) {
    SHORT_BELOW.store(0, Relaxed);
    // 1233 / 4096 is just below the logarithm of 2.
    let estimate = ((64 - (n | 1).leading_zeros() as usize) * 1233) >> 12;
    let len = estimate + usize::from(n | 1 >= POWERS[estimate]);

    // SAFETY: `len` is at most 20, so each store ends within `ROOM` bytes. Together they fill the new length.
    let start = extend(bytes, negative, len);
    let put = |at: usize, digits: u64| start.add(at).cast::<u64>().write_unaligned(digits);
    let (upper, low) = (n / E8, eight(n % E8));
    if n >= E8 * E8 {
        let top = n / (E8 * E8);
        put(0, u64::from(GROUPS[top as usize]) >> (8 * (20 - len)));
        put(len - 16, eight(upper - top * E8));
        put(len - 8, low);
    } else {
        // The shifts drop the leading zeros. A short number's second store covers its first.
        let upper_len = len.saturating_sub(8);
        put(0, eight(upper).wrapping_shr(8 * (16 - len) as u32));
        put(upper_len, low >> (8 * (upper_len + 8 - len)));
    }
}

/// Appends the sign, makes room for `len` digits, and returns where they go.
///
/// # Safety
/// `ROOM` bytes must be reserved, `len` must be at most 20, and the caller must write the digits.
#[inline(always)]
unsafe fn extend(bytes: &mut Vec<u8>, negative: bool, len: usize) -> *mut u8 {
    let sign = bytes.as_mut_ptr().add(bytes.len());
    bytes.set_len(bytes.len() + usize::from(negative) + len);
    sign.write(b'-');
    sign.add(negative.into())
}

/// # Safety
/// As `append`.
#[cold]
#[inline(never)]
unsafe fn grow_and_append(bytes: &mut Vec<u8>, negative: bool, n: u64) {
    bytes.reserve(ROOM);
    append(bytes, negative, n);
}

/// The eight digits of a number, the first in the lowest byte.
///
/// # Safety
/// The number must be below 10^8.
#[inline(always)]
unsafe fn eight(n: u64) -> u64 {
    let group = |index: u32| u64::from(*GROUPS.get_unchecked(index as usize));
    group(n as u32 / 10_000) | group(n as u32 % 10_000) << 32
}

#[cfg(test)]
mod tests {
    #[test]
    fn digits_are_right_on_each_side_of_every_carry() {
        let Some(write) = super::writer() else { return };
        let groups = (0..10_000u64).flat_map(|group| [group, group * 10_000, group * 10_000 + 9_999]);
        let powers = (0..64).map(|bit| 1 << bit).chain(super::POWERS).flat_map(|power| [power - 1, power]);
        for n in groups.flat_map(|n| [n, n * super::E8 + n]).chain(powers).chain([u64::MAX]) {
            let mut bytes = b"x".to_vec();
            super::SHORT_BELOW.store(if n % 7 < 3 { 0 } else { super::E8 }, super::Relaxed);
            write(&mut bytes, n % 3 == 1, n);
            assert_eq!(bytes, format!("x{}{n}", if n % 3 == 1 { "-" } else { "" }).as_bytes());
        }
    }
}
