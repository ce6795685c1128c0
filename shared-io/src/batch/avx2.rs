//! The scan for processors with AVX2: find where tokens end 64 bytes at a time, then convert four at a time.

use super::{Batch, MARGIN, SLOTS, TOO_LARGE, UNSURE, WIDEST};
use std::arch::x86_64::*;
use std::is_x86_feature_detected as has;

/// Fills the batch and returns its length, or returns `None` if the portable scan must do it.
pub fn scan(batch: &mut Batch, text: &[u8]) -> Option<usize> {
    // SAFETY: the processor has every feature that `fill` enables.
    (batch.use_vectors && has!("avx2") && has!("bmi1") && has!("popcnt")).then(|| unsafe { fill(batch, text) })
}

#[target_feature(enable = "avx2,bmi1,popcnt")]
unsafe fn fill(batch: &mut Batch, text: &[u8]) -> usize {
    let (len, has_minus) = find_ends(&mut batch.ends, text);
    let last = batch.ends[len];
    batch.ends[len..len + 4].fill(last);
    let gaps = batch.ends[1..].iter().zip(&batch.ends[..len]).map(|(end, start)| end - start);
    // SAFETY: each group of four that holds a token now has its ends in `MARGIN..text.len()`.
    match gaps.fold(0, u32::max) {
        0..=9 => convert::<1>(batch, text, len, has_minus),
        10..=17 => convert::<2>(batch, text, len, has_minus),
        _ => convert::<3>(batch, text, len, has_minus),
    }
    len
}

/// Returns how many tokens end in the text, and whether any may have a minus.
///
/// A block ends at most 32 tokens. Writing a few ends too many is cheaper than a branch for each, and volatile
/// stores are not merged into a slower vector one.
#[inline(always)]
unsafe fn find_ends(ends: &mut [u32; SLOTS], text: &[u8]) -> (usize, bool) {
    let each = |byte: u8| _mm256_set1_epi8(byte as i8);
    let blank_by_low_nibble = _mm256_broadcastsi128_si256(_mm_set_epi64x(0x0D00_000A_0900, 0x20));
    let (mut len, mut start, mut after_blank, mut after_minus, mut has_minus) = (0, MARGIN as u32, 1, 0, false);
    for block in text[MARGIN..].chunks_exact(64) {
        // SAFETY: the block has 64 bytes.
        let halves = [_mm256_loadu_si256(block.as_ptr().cast()), _mm256_loadu_si256(block[32..].as_ptr().cast())];
        let bits = |half| u64::from(_mm256_movemask_epi8(half) as u32);
        let mask = |test: &dyn Fn(__m256i) -> __m256i| bits(test(halves[0])) | bits(test(halves[1])) << 32;
        let is_blank = |bytes| _mm256_cmpeq_epi8(bytes, _mm256_shuffle_epi8(blank_by_low_nibble, bytes));
        let is_digit = |bytes| _mm256_cmpgt_epi8(_mm256_add_epi8(bytes, each(127 - b'9')), each(127 - 10));
        let is_plain = |bytes| _mm256_or_si256(is_blank(bytes), is_digit(bytes));

        let blanks = mask(&is_blank);
        after_blank |= blanks << 1;
        let (mut stops, mut unusual) = (blanks & !after_blank, 0);
        if has_minus || bits(_mm256_and_si256(is_plain(halves[0]), is_plain(halves[1]))) != u32::MAX.into() {
            let minuses = mask(&|bytes| _mm256_cmpeq_epi8(bytes, each(b'-')));
            unusual = !(mask(&is_digit) | (blanks | minuses & after_blank) & !(after_minus | minuses << 1));
            stops &= unusual.wrapping_sub(1) & !unusual;
            (after_minus, has_minus) = (minuses >> 63, has_minus || minuses != 0);
        }
        let slots = &mut ends[len + 1..len + 33];
        len += stops.count_ones() as usize;
        for group in slots.chunks_exact_mut(4) {
            for slot in group {
                // SAFETY: `slot` is a reference.
                std::ptr::write_volatile(slot, start | stops.trailing_zeros());
                stops &= stops.wrapping_sub(1);
            }
            if stops == 0 {
                break;
            }
        }
        if unusual != 0 || len > SLOTS - 40 {
            break;
        }
        (start, after_blank) = (start + 64, blanks >> 63);
    }
    (len, has_minus)
}

/// Converts each token from the `8 * WORDS` bytes before its end. Blanks and the minus count as zeros.
/// The factors are hidden from the optimiser, which would merge their 32-bit products into slower 64-bit ones.
///
/// # Safety
/// The ends of the first `len` tokens, rounded up to a multiple of four, must lie in `MARGIN..text.len()`.
#[inline(always)]
unsafe fn convert<const WORDS: usize>(batch: &mut Batch, text: &[u8], len: usize, has_minus: bool) {
    let (each, zero) = (|value| _mm256_set1_epi64x(value), _mm256_setzero_si256());
    let [e4, e8, five_to_8] = std::hint::black_box([each(10_000), each(100_000_000), each(390_625)]);
    let low_byte = _mm256_set_epi64x(0x0808_0808_0808_0808, 0, 0x0808_0808_0808_0808, 0);
    for (group, values) in batch.values.chunks_exact_mut(4).take(len.div_ceil(4)).enumerate() {
        // SAFETY: by the contract, these five ends exist, and 32 bytes of text precede the last four.
        let ends = batch.ends.as_ptr().add(4 * group);
        let before = |end: usize, back: usize| text.as_ptr().add(*ends.add(end) as usize - back).cast();
        let gaps = _mm_sub_epi32(_mm_loadu_si128(ends.add(1).cast()), _mm_loadu_si128(ends.cast()));
        let gaps = _mm256_shuffle_epi8(_mm256_cvtepu32_epi64(_mm_min_epu32(gaps, _mm_set1_epi32(99))), low_byte);

        let (mut eights, mut minuses) = ([zero; 3], zero);
        for (word, eight) in eights.iter_mut().enumerate().take(WORDS) {
            let back = 16 + word / 2 * 16;
            let odd = _mm256_loadu2_m128i(before(3, back), before(1, back));
            let even = _mm256_loadu2_m128i(before(4, back), before(2, back));
            let bytes = [_mm256_unpackhi_epi64(odd, even), _mm256_unpacklo_epi64(odd, even)][word % 2];
            // Clear the bytes that belong to the token before.
            let distances = each(0x0102_0304_0506_0708 + 0x0808_0808_0808_0808 * word as i64);
            let bytes = _mm256_and_si256(bytes, _mm256_cmpgt_epi8(gaps, distances));
            minuses = _mm256_or_si256(minuses, _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(b'-' as i8)));
            let ones = _mm256_subs_epu8(bytes, _mm256_set1_epi8(b'0' as i8));
            let twos = _mm256_maddubs_epi16(ones, _mm256_set1_epi16(0x0100 + 10));
            let fours = _mm256_madd_epi16(twos, _mm256_set1_epi32(0x1_0000 + 100));
            *eight = _mm256_add_epi64(_mm256_mul_epu32(fours, e4), _mm256_srli_epi64(fours, 32));
        }
        // 10^16 is 5^8 * 5^8 * 2^16.
        let top = _mm256_mul_epu32(_mm256_mul_epu32(eights[2], five_to_8), five_to_8);
        let rest = _mm256_add_epi64(_mm256_mul_epu32(eights[1], e8), eights[0]);
        let mut value = _mm256_add_epi64(_mm256_slli_epi64(top, 16), rest);

        let mut unsure = zero;
        if WORDS == 3 {
            let is_large = _mm256_cmpgt_epi64(eights[2], each(TOO_LARGE / 10i64.pow(16) - 1));
            unsure = _mm256_or_si256(is_large, _mm256_cmpgt_epi8(gaps, _mm256_set1_epi8(WIDEST as i8 + 1)));
        }
        if has_minus {
            let positive = _mm256_cmpeq_epi64(minuses, zero);
            unsure = _mm256_or_si256(unsure, _mm256_andnot_si256(positive, _mm256_cmpeq_epi64(value, zero)));
            value = _mm256_sub_epi64(positive, _mm256_xor_si256(value, positive));
        }
        // SAFETY: `values` has four elements.
        _mm256_storeu_si256(values.as_mut_ptr().cast(), _mm256_blendv_epi8(value, each(UNSURE), unsure));
    }
}
