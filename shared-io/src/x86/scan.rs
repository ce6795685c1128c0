//! The scan for processors with AVX2: find where tokens end 64 bytes at a time, then convert four at a time.
//!
//! No closure here holds an intrinsic, because one that was not inlined would lose the target features.

use super::{each, has_avx2, load};
use crate::batch::{Batch, SLOTS, TOO_LARGE, UNSURE, WIDEST, is_blank};
use crate::buffer::MARGIN;
use std::arch::x86_64::*;

/// For each set of the eight 16-bit lanes, the byte shuffle that moves them to the front. It is that of the set
/// without lane 0, two bytes further on, and behind bytes 0 and 1 if lane 0 is in the set.
static PACK: [u128; 256] = {
    let (mut pack, mut set) = ([0; 256], 1);
    while set < 256 {
        let rest = pack[set / 2] + u128::from_le_bytes([2; 16]);
        pack[set] = if set % 2 == 0 { rest } else { rest << 16 | 0x0100 };
        set += 1;
    }
    pack
};

/// Fills the batch and returns its length, or returns `None` if the portable scan must do it.
pub fn scan(batch: &mut Batch, text: &[u8]) -> Option<usize> {
    let fill = if batch.has_minus { fill::<true> } else { fill::<false> };
    // SAFETY: the processor has the features that `fill` enables.
    (batch.use_vectors && has_avx2()).then(|| unsafe { fill(batch, text) })
}

#[target_feature(enable = "avx2,popcnt")]
unsafe fn fill<const SIGNED: bool>(batch: &mut Batch, text: &[u8]) -> usize {
    let (len, stop) = find_ends::<SIGNED>(&mut batch.ends, text);
    batch.has_minus |= text[stop] == b'-';
    let last = batch.ends[len];
    batch.ends[len..len + 32].fill(last);
    let gaps = batch.ends[1..].iter().zip(&batch.ends[..len.next_multiple_of(16)]).map(|(end, start)| end - start);
    // SAFETY: each group of four that holds a token now has its ends in `MARGIN..text.len()`.
    match gaps.fold(0, u16::max) {
        0..=9 => convert::<1, SIGNED>(batch, text, len),
        10..=17 => convert::<2, SIGNED>(batch, text, len),
        _ => convert::<3, SIGNED>(batch, text, len),
    }
    len
}

/// Returns how many tokens end in the plain part of the text, and where the scan stopped. A minus is plain only
/// between a blank and a digit from 1 to 9.
///
/// Two neighbouring bytes hold at most one end, so each 16-bit lane gets the place of its end, or zero.
#[inline(always)]
unsafe fn find_ends<const SIGNED: bool>(ends: &mut [u16; SLOTS], text: &[u8]) -> (usize, usize) {
    let blank_by_low_nibble = _mm256_broadcastsi128_si256(_mm_set_epi64x(0x0D00_000A_0900, 0x20));
    let places: [u8; 64] = std::array::from_fn(|at| at as u8 + 1);
    let (mut len, mut block) = (0, MARGIN + usize::from(is_blank(text[MARGIN])));
    let mut base = _mm256_set1_epi16(block as i16 - 1);
    // SAFETY: loads reach one byte beyond each side of the block, and stores at most 40 slots beyond `len`.
    while block + 64 < text.len() && len < SLOTS - 64 {
        let (mut plain, mut found) = ([each(0); 2], [each(0); 2]);
        for half in 0..2 {
            let at = block + 32 * half;
            let (bytes, in_token) = (load(text, at), _mm256_cmpgt_epi8(load(text, at - 1), each(b' ')));
            let blanks = _mm256_cmpeq_epi8(bytes, _mm256_shuffle_epi8(blank_by_low_nibble, bytes));
            let digits = _mm256_cmpgt_epi8(_mm256_add_epi8(bytes, each(127 - b'9')), each(127 - 10));
            let signs = _mm256_andnot_si256(in_token, _mm256_cmpeq_epi8(bytes, each(b'-')));
            let signs = _mm256_and_si256(signs, _mm256_cmpgt_epi8(load(text, at + 1), each(b'0')));
            plain[half] = _mm256_or_si256(_mm256_or_si256(blanks, digits), if SIGNED { signs } else { digits });
            found[half] = _mm256_maddubs_epi16(load(&places, 32 * half), _mm256_and_si256(blanks, in_token));
        }
        let sets = _mm256_movemask_epi8(_mm256_packs_epi16(found[0], found[1])).to_le_bytes();
        let quarters: [__m128i; 4] =
            std::mem::transmute([_mm256_sub_epi16(base, found[0]), _mm256_sub_epi16(base, found[1])]);
        for (quarter, set) in quarters.into_iter().zip([sets[0], sets[2], sets[1], sets[3]]) {
            let packed = _mm_shuffle_epi8(quarter, _mm_loadu_si128(PACK.as_ptr().add(set.into()).cast()));
            _mm_storeu_si128(ends.as_mut_ptr().add(len + 1).cast(), packed);
            len += set.count_ones() as usize;
        }
        if _mm256_movemask_epi8(_mm256_and_si256(plain[0], plain[1])) != -1 {
            let (low, high) = (_mm256_movemask_epi8(plain[0]) as u32, _mm256_movemask_epi8(plain[1]) as u64);
            block += (u64::from(low) | high << 32).trailing_ones() as usize;
            break;
        }
        (block, base) = (block + 64, _mm256_add_epi16(base, _mm256_set1_epi16(64)));
    }
    while usize::from(ends[len]) >= block {
        len -= 1;
    }
    (len, block)
}

/// Converts each token from the `8 * WORDS` bytes before its end. Blanks and the minus count as zeros.
///
/// The constants in `black_box` and the volatile reads keep the optimiser from choosing slower instructions.
///
/// # Safety
/// The ends of the first `len` tokens, rounded up to a multiple of four, must lie in `MARGIN..text.len()`.
#[inline(always)]
unsafe fn convert<const WORDS: usize, const SIGNED: bool>(batch: &mut Batch, text: &[u8], len: usize) {
    let (four, ones) = (_mm256_set1_epi64x, 0x0101_0101_0101_0101);
    let spread = _mm256_set_epi64x(6 * ones, 4 * ones, 2 * ones, 0);
    let close_up = _mm256_set_epi64x(0x0D0C_0908, 0x0504_0100, 0x0D0C_0908, 0x0504_0100);
    let [e8, five_to_8, spread, close_up] = std::hint::black_box([four(100_000_000), four(390_625), spread, close_up]);
    for first in (0..len).step_by(4) {
        // SAFETY: by the contract, these five ends exist, and 32 bytes of text precede the last four.
        let ends = batch.ends.as_ptr().add(first);
        let [a, b, c, d] = [1, 2, 3, 4].map(|end| text.as_ptr().add(ends.add(end).read_volatile().into()));
        let (stops, starts) = (ends.add(1).cast::<i64>().read_unaligned(), ends.cast::<i64>().read_unaligned());
        let gaps = _mm256_sub_epi16(four(stops), four(starts));
        let gaps = if WORDS == 3 { _mm256_min_epu16(gaps, _mm256_set1_epi16(99)) } else { gaps };
        let gaps = _mm256_shuffle_epi8(gaps, spread);

        let (mut eights, mut minuses) = ([each(0); 3], each(0));
        for (word, eight) in eights.iter_mut().enumerate().take(WORDS) {
            let back = 16 + word / 2 * 16;
            let odd = _mm256_loadu2_m128i(c.sub(back).cast(), a.sub(back).cast());
            let even = _mm256_loadu2_m128i(d.sub(back).cast(), b.sub(back).cast());
            let bytes = [_mm256_unpackhi_epi64(odd, even), _mm256_unpacklo_epi64(odd, even)][word % 2];
            // Clear the bytes of the token before.
            let distances = four(0x0102_0304_0506_0708 + 8 * ones * word as i64);
            let bytes = _mm256_and_si256(bytes, _mm256_cmpgt_epi8(gaps, distances));
            minuses = _mm256_or_si256(minuses, _mm256_cmpeq_epi8(bytes, each(b'-')));
            let twos = _mm256_maddubs_epi16(_mm256_subs_epu8(bytes, each(b'0')), _mm256_set1_epi16(0x0100 + 10));
            let fours = _mm256_madd_epi16(twos, _mm256_set1_epi32(0x1_0000 + 100));
            *eight = _mm256_madd_epi16(_mm256_shuffle_epi8(fours, close_up), four(0x1_0000 + 10_000));
        }
        // 10^16 is 5^8 * 5^8 * 2^16.
        let top = _mm256_mul_epu32(_mm256_mul_epu32(eights[2], five_to_8), five_to_8);
        let rest = _mm256_add_epi64(_mm256_mul_epu32(eights[1], e8), eights[0]);
        let mut value = _mm256_add_epi64(_mm256_slli_epi64(top, 16), rest);
        if SIGNED {
            let positive = _mm256_cmpeq_epi64(minuses, each(0));
            value = _mm256_sub_epi64(positive, _mm256_xor_si256(value, positive));
        }
        if WORDS == 3 {
            let is_large = _mm256_cmpgt_epi64(eights[2], four(TOO_LARGE / 10i64.pow(16) - 1));
            let unsure = _mm256_or_si256(is_large, _mm256_cmpgt_epi8(gaps, each(WIDEST as u8 + 1)));
            value = _mm256_blendv_epi8(value, four(UNSURE), unsure);
        }
        // SAFETY: `len` is at most `SLOTS - 32`.
        _mm256_storeu_si256(batch.values.as_mut_ptr().add(first).cast(), value);
    }
}
