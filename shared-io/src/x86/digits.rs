//! Sixteen digits at once, with the SSE2 that every x86-64 processor has.

use std::arch::x86_64::*;

/// The eight digits of each of two numbers below 10^8.
///
/// Each step halves the lanes, dividing by a multiplication and a shift that are exact for numbers that small.
#[inline(always)]
pub fn sixteen(high: u64, low: u64) -> [u64; 2] {
    // SAFETY: these are SSE2 instructions, and any 16 bytes are two `u64`s.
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
        std::mem::transmute(_mm_sub_epi16(shifted, _mm_mullo_epi16(left, _mm_set1_epi16(2560 - 1))))
    }
}
