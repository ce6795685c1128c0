//! The scan for processors with AVX2: find where tokens end 64 bytes at a time, then convert four at a time.

use super::{Batch, MARGIN, SLOTS, TOO_LARGE, UNSURE, WIDEST};
use std::arch::x86_64::*;

/// Fills the batch and returns its length, or returns `None` if the portable scan must do it.
pub(super) fn scan(batch: &mut Batch, text: &[u8]) -> Option<usize> {
    let supported = is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("popcnt");
    // SAFETY: the processor has every feature that `fill` enables.
    (supported && batch.use_vectors).then(|| unsafe { fill(batch, text) })
}

#[target_feature(enable = "avx2,bmi1,popcnt")]
unsafe fn fill(batch: &mut Batch, text: &[u8]) -> usize {
    let len = find_ends(&mut batch.ends, text);
    if len == 0 {
        return 0;
    }
    let last = batch.ends[len];
    batch.ends[len..len + 4].fill(last);
    let widest =
        batch.ends[1..=len].iter().zip(&batch.ends).fold(0, |most, (end, start)| most.max(end - start));
    // SAFETY: `ends[1..len + 4]` all lie in `MARGIN..text.len()`, as `convert` requires.
    match widest - 1 {
        0..=8 => convert::<1>(batch, text, len),
        9..=16 => convert::<2>(batch, text, len),
        _ => convert::<3>(batch, text, len),
    }
    len
}

#[inline(always)]
unsafe fn find_ends(ends: &mut [u32; SLOTS], text: &[u8]) -> usize {
    let blank_by_low_nibble = _mm256_broadcastsi128_si256(_mm_set_epi64x(0x0D00_000A_0900, 0x20));
    let (mut len, mut after_blank, mut after_minus) = (0, 1, 0);
    for (index, block) in text[MARGIN..].chunks_exact(64).enumerate() {
        // One bit for each byte of the block.
        let (mut blanks, mut digits, mut minuses) = (0, 0, 0);
        for half in [0, 32] {
            // SAFETY: the block has 64 bytes.
            let bytes = _mm256_loadu_si256(block.as_ptr().add(half).cast());
            let bits = |matches| u64::from(_mm256_movemask_epi8(matches) as u32) << half;
            let nine_at_top = _mm256_add_epi8(bytes, _mm256_set1_epi8(127 - b'9' as i8));
            digits |= bits(_mm256_cmpgt_epi8(nine_at_top, _mm256_set1_epi8(127 - 10)));
            blanks |= bits(_mm256_cmpeq_epi8(bytes, _mm256_shuffle_epi8(blank_by_low_nibble, bytes)));
            minuses |= bits(_mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(b'-' as i8)));
        }
        after_blank |= blanks << 1;
        after_minus |= minuses << 1;
        let unusual = !(digits | (blanks | minuses & after_blank) & !after_minus);
        let mut stops = blanks & !after_blank & unusual.wrapping_sub(1) & !unusual;
        (after_blank, after_minus) = (blanks >> 63, minuses >> 63);

        // A block ends at most 32 tokens. Writing a few too many is cheaper than a branch for each.
        let slots = &mut ends[len + 1..len + 33];
        len += stops.count_ones() as usize;
        for group in slots.chunks_exact_mut(4) {
            for slot in group {
                // SAFETY: `slot` is a reference. Being volatile keeps these from a slower, vectorised form.
                std::ptr::write_volatile(slot, (MARGIN + 64 * index) as u32 + stops.trailing_zeros());
                stops &= stops.wrapping_sub(1);
            }
            if stops == 0 {
                break;
            }
        }
        if unusual != 0 || len > SLOTS - 40 {
            break;
        }
    }
    len
}

/// Converts each token from the `8 * WORDS` bytes before its end. Blanks and the minus count as zeros.
///
/// # Safety
/// `batch.ends[1..len + 4]` must lie in `MARGIN..text.len()`, and `len + 4` must not exceed `SLOTS`.
#[inline(always)]
unsafe fn convert<const WORDS: usize>(batch: &mut Batch, text: &[u8], len: usize) {
    let (each, zero) = (|value| _mm256_set1_epi64x(value), _mm256_setzero_si256());
    for (group, values) in batch.values.chunks_exact_mut(4).take(len.div_ceil(4)).enumerate() {
        // SAFETY: by the contract, these five ends exist, and 32 bytes of text precede the last four.
        let ends = batch.ends.as_ptr().add(4 * group);
        let before =
            |token: usize, back: usize| text.as_ptr().add(*ends.add(token + 1) as usize - back).cast();
        let gaps = _mm_sub_epi32(_mm_loadu_si128(ends.add(1).cast()), _mm_loadu_si128(ends.cast()));
        let widths = _mm256_sub_epi64(_mm256_cvtepu32_epi64(gaps), each(1));

        let (mut eights, mut minuses) = ([zero; 3], zero);
        for (word, eight) in eights.iter_mut().enumerate().take(WORDS) {
            let back = 16 + word / 2 * 16;
            let even = _mm256_loadu2_m128i(before(2, back), before(0, back));
            let odd = _mm256_loadu2_m128i(before(3, back), before(1, back));
            let bytes =
                if word == 1 { _mm256_unpacklo_epi64(even, odd) } else { _mm256_unpackhi_epi64(even, odd) };
            // Clear the bytes that belong to the token before.
            let own_bits = _mm256_subs_epu16(_mm256_slli_epi64(widths, 3), each(64 * word as i64));
            let bytes = _mm256_andnot_si256(_mm256_srlv_epi64(each(-1), own_bits), bytes);
            minuses = _mm256_or_si256(minuses, _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(b'-' as i8)));
            let ones = _mm256_subs_epu8(bytes, _mm256_set1_epi8(b'0' as i8));
            let twos = _mm256_maddubs_epi16(ones, _mm256_set1_epi16(0x0100 + 10));
            let fours = _mm256_madd_epi16(twos, _mm256_set1_epi32(0x1_0000 + 100));
            *eight = _mm256_add_epi64(_mm256_mul_epu32(fours, each(10_000)), _mm256_srli_epi64(fours, 32));
        }
        // Factors have 32 bits, so 10^16 is taken as 390625 * 390625 * 2^16.
        let top = _mm256_mul_epu32(_mm256_mul_epu32(eights[2], each(390_625)), each(390_625));
        let rest = _mm256_add_epi64(_mm256_mul_epu32(eights[1], each(100_000_000)), eights[0]);
        let magnitude = _mm256_add_epi64(_mm256_slli_epi64(top, 16), rest);

        let positive = _mm256_cmpeq_epi64(minuses, zero);
        let signed = _mm256_sub_epi64(positive, _mm256_xor_si256(magnitude, positive));
        let mut unsure = _mm256_andnot_si256(positive, _mm256_cmpeq_epi64(magnitude, zero));
        if WORDS == 3 {
            let large = _mm256_cmpgt_epi64(eights[2], each(TOO_LARGE / 10i64.pow(16) - 1));
            unsure = _mm256_or_si256(
                _mm256_or_si256(unsure, large),
                _mm256_cmpgt_epi64(widths, each(WIDEST as i64)),
            );
        }
        // SAFETY: `values` has four elements.
        _mm256_storeu_si256(values.as_mut_ptr().cast(), _mm256_blendv_epi8(signed, each(UNSURE), unsure));
    }
}
