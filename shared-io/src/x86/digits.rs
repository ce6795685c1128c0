//! Integers to decimal: short ones from a table, and long ones sixteen digits at a time.

use super::has_avx2;
use std::arch::x86_64::*;
use std::mem::transmute;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

type Writer = fn(&mut Vec<u8>, bool, u64);

/// Enough for a sign and twenty digits.
const ROOM: usize = 21;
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

/// The bytes 0 to 15, twice. Any 16 of them in a row are a shuffle that rotates a vector.
static PLACES: [u128; 2] = [0x0F0E_0D0C_0B0A_0908_0706_0504_0302_0100; 2];

/// Numbers below this take the short path. It becomes 0 after a medium one, so that the processor mispredicts few
/// branches on a mix of lengths. Either path gives the same digits.
static SHORT_BELOW: AtomicU64 = AtomicU64::new(E8);

/// The routine that appends an integer, from its sign and its magnitude, if the processor can run it.
pub fn writer() -> Option<Writer> {
    let is_supported = has_avx2() && is_x86_feature_detected!("bmi1") && is_x86_feature_detected!("bmi2");
    // SAFETY: `append` asks for nothing but those features, so where they are, any call of it is safe.
    is_supported.then(|| unsafe { transmute::<unsafe fn(&mut Vec<u8>, bool, u64), Writer>(append) })
}

/// # Safety
/// The processor must have AVX2, BMI1 and BMI2.
#[target_feature(enable = "avx2,bmi1,bmi2")]
unsafe fn append(bytes: &mut Vec<u8>, negative: bool, n: u64) {
    if bytes.capacity() - bytes.len() < ROOM {
        return grow_and_append(bytes, negative, n);
    }
    // SAFETY: the sign and the 20 bytes after it are reserved, and each routine fills the length that it returns.
    let len = bytes.len() + usize::from(negative);
    bytes.as_mut_ptr().add(bytes.len()).write(b'-');
    let start = bytes.as_mut_ptr().add(len);
    let digits = if n >= E8 * E8 {
        put_long(start, n)
    } else if n >= SHORT_BELOW.load(Relaxed) {
        SHORT_BELOW.store(0, Relaxed);
        put_medium(start, n)
    } else {
        put_short(start, n)
    };
    bytes.set_len(len + digits);
}

/// # Safety
/// As `append`.
#[cold]
#[inline(never)]
unsafe fn grow_and_append(bytes: &mut Vec<u8>, negative: bool, n: u64) {
    bytes.reserve(ROOM);
    append(bytes, negative, n);
}

/// Writes the digits of a number, and returns how many there are. So do the next two.
///
/// # Safety
/// The number must be below 10^8, and 8 bytes must be writable.
#[inline(always)]
unsafe fn put_short(start: *mut u8, n: u64) -> usize {
    let group = |index: u32| u64::from(*GROUPS.get_unchecked(index as usize));
    let digits = group(n as u32 / 10_000) | group(n as u32 % 10_000) << 32;
    let zeros = ((digits ^ ZEROS) | 1 << 56).trailing_zeros() as usize / 8;
    start.cast::<u64>().write_unaligned(digits >> (8 * zeros));
    8 - zeros
}

/// # Safety
/// The processor must have AVX2, the number must be below 10^16, and 16 bytes must be writable.
#[inline(always)]
unsafe fn put_medium(start: *mut u8, n: u64) -> usize {
    let digits = sixteen(n / E8, n % E8);
    let zeros = (_mm_movemask_epi8(_mm_cmpgt_epi8(digits, _mm_set1_epi8(b'0' as i8))) | 1 << 15).trailing_zeros();
    let rotation = _mm_loadu_si128(PLACES.as_ptr().cast::<u8>().add(zeros as usize).cast());
    _mm_storeu_si128(start.cast(), _mm_shuffle_epi8(digits, rotation));
    16 - zeros as usize
}

/// # Safety
/// The number must be at least 10^16, and 20 bytes must be writable.
#[inline(always)]
unsafe fn put_long(start: *mut u8, n: u64) -> usize {
    let (top, upper) = (n / (E8 * E8), n / E8);
    let digits = sixteen(upper - top * E8, n - upper * E8);
    let group = GROUPS[top as usize];
    let zeros = (group ^ ZEROS as u32).trailing_zeros() as usize / 8;
    start.cast::<u32>().write_unaligned(group >> (8 * zeros));
    _mm_storeu_si128(start.add(4 - zeros).cast(), digits);
    20 - zeros
}

/// The eight digits of each of two numbers below 10^8.
///
/// Each step halves the lanes. It divides by a multiplication and a shift, which are exact for numbers that small.
#[inline(always)]
fn sixteen(high: u64, low: u64) -> __m128i {
    // SAFETY: these are SSE2 instructions, which every x86-64 processor has.
    unsafe {
        let eights = _mm_set_epi64x(low as i64, high as i64);
        let left = _mm_srli_epi64(_mm_mul_epu32(eights, _mm_set1_epi64x((1 << 40) / 10_000 + 1)), 40);
        let right = _mm_sub_epi64(eights, _mm_mul_epu32(left, _mm_set1_epi64x(10_000)));
        let fours = _mm_or_si128(left, _mm_slli_epi64(right, 32));

        let left = _mm_srli_epi16(_mm_mulhi_epu16(fours, _mm_set1_epi32((1 << 19) / 100 + 1)), 3);
        let right = _mm_sub_epi16(fours, _mm_mullo_epi16(left, _mm_set1_epi32(100)));
        let twos = _mm_or_si128(left, _mm_slli_epi32(right, 16));

        // 256 * (twos - 10 * left) + left, with one multiplication.
        let left = _mm_mulhi_epu16(twos, _mm_set1_epi16(((1 << 16) / 10 + 1) as i16));
        let shifted = _mm_add_epi16(_mm_slli_epi16(twos, 8), _mm_set1_epi8(b'0' as i8));
        _mm_sub_epi16(shifted, _mm_mullo_epi16(left, _mm_set1_epi16(2560 - 1)))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn digits_are_right_on_each_side_of_every_carry() {
        let Some(write) = super::writer() else { return };
        let groups = (0..10_000u64).flat_map(|group| [group, group * 10_000, group * 10_000 + 9_999]);
        let powers = (0..64).map(|bit| 1 << bit).chain((0..20).map(|exponent| 10u64.pow(exponent)));
        let edges = powers.chain((1..=1844).map(|top| top * 10u64.pow(16))).flat_map(|edge| [edge - 1, edge]);
        for n in groups.flat_map(|n| [n, n * super::E8 + n]).chain(edges).chain([u64::MAX]) {
            let mut bytes = b"x".to_vec();
            super::SHORT_BELOW.store(if n % 7 < 3 { 0 } else { super::E8 }, super::Relaxed);
            write(&mut bytes, n % 3 == 1, n);
            assert_eq!(bytes, format!("x{}{n}", if n % 3 == 1 { "-" } else { "" }).as_bytes());
        }
    }
}
