//! The scan for processors with AVX2: find where tokens end 64 bytes at a time, then convert four at a time.
//!
//! No closure here holds an intrinsic, because one that was not inlined would lose the target features.

use super::{each, has_avx2, load};
use crate::input::{NO_VALUE, SLOTS};
use std::arch::x86_64::*;

type Values = [i64; SLOTS];
type Ends = [u16; SLOTS];

/// A token is converted from the bytes before its end, so this many must precede the text.
const LEAD: usize = 32;
/// The most bytes in one scan, so that every end fits in 16 bits.
const LONGEST: usize = 1 << 15;
/// A scan of integers that another token stops sooner than this is done again as a mixed one, of up to this many bytes.
const FEWEST_INTEGERS: usize = 200;
const LONGEST_MIXED: usize = 1 << 12;
/// Magnitudes from here on, and tokens that take more than `WIDEST` bytes with their blanks, get `NO_VALUE`.
const TOO_LARGE: i64 = 922 * 10i64.pow(16);
const WIDEST: u8 = 25;

/// The kinds of scan: of digits alone, of integers, and of any ASCII tokens.
const UNSIGNED: u8 = 0;
const SIGNED: u8 = 1;
const MIXED: u8 = 2;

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

/// Finds the ASCII tokens from the blank at `bytes[at]` on. `values` gets each as an integer or as `NO_VALUE`, and then
/// `NO_VALUE`. `ends` gets 0, then where each token ends, counted from `at`, and then the last of those again.
///
/// Returns how many tokens it has found. It finds none near either end of `bytes`, or without AVX2. It is sound for
/// any arguments: every bound that the vector code needs is made here.
pub fn scan(bytes: &[u8], at: usize, values: &mut Values, ends: &mut Ends) -> usize {
    let Some(start) = at.checked_sub(LEAD) else { return 0 };
    let window = &bytes[start..bytes.len().min(at + LONGEST)];
    ends[0] = 0;
    if window.len() <= LEAD + 64 || !is_blank(window[LEAD]) || !has_avx2() {
        return 0;
    }
    // SAFETY: the processor has the features, and the arguments are as `fill` asks.
    unsafe { fill(window, values, ends) }
}

fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\n' | b'\r' | b'\t')
}

/// Tries the fastest kind of scan first, and returns how many tokens the last one found.
///
/// # Safety
/// The processor must have AVX2 and POPCNT. The window must be `LEAD` bytes and then from 2 to `LONGEST` bytes of text,
/// and `ends[0]` must be 0.
#[target_feature(enable = "avx2,popcnt")]
unsafe fn fill(window: &[u8], values: &mut Values, ends: &mut Ends) -> usize {
    let text = &window[LEAD..];
    let (mut len, mut stop) = find_ends::<UNSIGNED>(text, ends, &mut []);
    if text[stop] != b'-' && (len >= FEWEST_INTEGERS || stop + 64 >= text.len()) {
        return convert_all::<UNSIGNED>(window, len, values, ends);
    }
    (len, stop) = find_ends::<SIGNED>(text, ends, &mut []);
    if len >= FEWEST_INTEGERS || stop + 64 >= text.len() {
        return convert_all::<SIGNED>(window, len, values, ends);
    }
    let mut marked = [0; LEAD + LONGEST_MIXED];
    (len, _) = find_ends::<MIXED>(&text[..text.len().min(LONGEST_MIXED)], ends, &mut marked[LEAD..]);
    convert_all::<MIXED>(&marked, len, values, ends)
}

/// # Safety
/// As `fill`, and `ends[..=len]` must be as `find_ends` has left them for this window.
#[inline(always)]
unsafe fn convert_all<const KIND: u8>(window: &[u8], len: usize, values: &mut Values, ends: &mut Ends) -> usize {
    let last = ends[len];
    ends[len..len + 32].fill(last);
    let gaps = ends[1..].iter().zip(&ends[..len.next_multiple_of(16)]).map(|(end, start)| end - start);
    // SAFETY: each group of four that holds a token now has its ends in the text.
    match gaps.fold(0, u16::max) {
        0..=9 => convert::<1, KIND>(window, len, values, ends),
        10..=17 => convert::<2, KIND>(window, len, values, ends),
        _ => convert::<3, KIND>(window, len, values, ends),
    }
    values[len] = NO_VALUE;
    len
}

/// Returns how many tokens end in the plain part of the text, and where the scan stopped. A minus is plain only
/// between a blank and a digit from 1 to 9. A mixed scan goes on over other ASCII characters, and copies the text to
/// `marked` with 0x80 in their place.
///
/// Two neighbouring bytes hold at most one end, so each 16-bit lane gets the place of its end, or zero.
///
/// # Safety
/// As `fill`, of whose window this is the text. For a mixed scan, `marked` must be at least as long as the text.
#[inline(always)]
unsafe fn find_ends<const KIND: u8>(text: &[u8], ends: &mut Ends, marked: &mut [u8]) -> (usize, usize) {
    let blank_by_low_nibble = _mm256_broadcastsi128_si256(_mm_set_epi64x(0x0D00_000A_0900, 0x20));
    let places: [u8; 64] = std::array::from_fn(|at| at as u8 + 1);
    let (mut len, mut block) = (0, 1);
    let mut base = each(0);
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
            plain[half] =
                _mm256_or_si256(_mm256_or_si256(blanks, digits), if KIND == UNSIGNED { digits } else { signs });
            if KIND == MIXED {
                let copy = _mm256_blendv_epi8(each(0x80), bytes, plain[half]);
                _mm256_storeu_si256(marked.as_mut_ptr().add(at).cast(), copy);
                plain[half] = _mm256_or_si256(blanks, _mm256_cmpgt_epi8(bytes, each(b' ')));
            }
            found[half] = _mm256_maddubs_epi16(load(&places, 32 * half), _mm256_and_si256(blanks, in_token));
        }
        let sets = _mm256_movemask_epi8(_mm256_packs_epi16(found[0], found[1])).to_le_bytes();
        let quarters: [__m128i; 4] =
            std::mem::transmute([_mm256_sub_epi16(base, found[0]), _mm256_sub_epi16(base, found[1])]);
        for (quarter, set) in IntoIterator::into_iter(quarters).zip([sets[0], sets[2], sets[1], sets[3]]) {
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
/// The processor must have AVX2, and `len` must be at most `SLOTS - 32`. The ends of the first `len` tokens, rounded up
/// to a multiple of four, must lie in the text, which starts `LEAD` bytes into the window.
#[inline(always)]
unsafe fn convert<const WORDS: usize, const KIND: u8>(window: &[u8], len: usize, values: &mut Values, ends: &Ends) {
    let text = window.as_ptr().add(LEAD);
    let (four, ones) = (_mm256_set1_epi64x, 0x0101_0101_0101_0101);
    let spread = _mm256_set_epi64x(6 * ones, 4 * ones, 2 * ones, 0);
    let close_up = _mm256_set_epi64x(0x0D0C_0908, 0x0504_0100, 0x0D0C_0908, 0x0504_0100);
    let [e8, five_to_8, spread, close_up] = std::hint::black_box([four(100_000_000), four(390_625), spread, close_up]);
    for first in (0..len).step_by(4) {
        // SAFETY: by the contract, these five ends exist, and 32 bytes of the window precede the last four.
        let ends = ends.as_ptr().add(first);
        let [a, b, c, d] = [1, 2, 3, 4].map(|end| text.add(ends.add(end).read_volatile().into()));
        let (stops, starts) = (ends.add(1).cast::<i64>().read_unaligned(), ends.cast::<i64>().read_unaligned());
        let gaps = _mm256_sub_epi16(four(stops), four(starts));
        let gaps = if WORDS == 3 { _mm256_min_epu16(gaps, _mm256_set1_epi16(99)) } else { gaps };
        let gaps = _mm256_shuffle_epi8(gaps, spread);

        let (mut eights, mut minuses, mut marks) = ([each(0); 3], each(0), each(0));
        for (word, eight) in eights.iter_mut().enumerate().take(WORDS) {
            let back = 16 + word / 2 * 16;
            let odd = _mm256_loadu2_m128i(c.sub(back).cast(), a.sub(back).cast());
            let even = _mm256_loadu2_m128i(d.sub(back).cast(), b.sub(back).cast());
            let bytes = [_mm256_unpackhi_epi64(odd, even), _mm256_unpacklo_epi64(odd, even)][word % 2];
            // Clear the bytes of the token before.
            let distances = four(0x0102_0304_0506_0708 + 8 * ones * word as i64);
            let bytes = _mm256_and_si256(bytes, _mm256_cmpgt_epi8(gaps, distances));
            marks = _mm256_or_si256(marks, _mm256_and_si256(bytes, each(0x80)));
            minuses = _mm256_or_si256(minuses, _mm256_cmpeq_epi8(bytes, each(b'-')));
            let twos = _mm256_maddubs_epi16(_mm256_subs_epu8(bytes, each(b'0')), _mm256_set1_epi16(0x0100 + 10));
            let fours = _mm256_madd_epi16(twos, _mm256_set1_epi32(0x1_0000 + 100));
            *eight = _mm256_madd_epi16(_mm256_shuffle_epi8(fours, close_up), four(0x1_0000 + 10_000));
        }
        // 10^16 is 5^8 * 5^8 * 2^16.
        let top = _mm256_mul_epu32(_mm256_mul_epu32(eights[2], five_to_8), five_to_8);
        let rest = _mm256_add_epi64(_mm256_mul_epu32(eights[1], e8), eights[0]);
        let mut value = _mm256_add_epi64(_mm256_slli_epi64(top, 16), rest);
        if KIND != UNSIGNED {
            let positive = _mm256_cmpeq_epi64(minuses, each(0));
            value = _mm256_sub_epi64(positive, _mm256_xor_si256(value, positive));
        }
        if KIND == MIXED {
            value = _mm256_blendv_epi8(four(NO_VALUE), value, _mm256_cmpeq_epi64(marks, each(0)));
        }
        if WORDS == 3 {
            let is_large = _mm256_cmpgt_epi64(eights[2], four(TOO_LARGE / 10i64.pow(16) - 1));
            let is_left_out = _mm256_or_si256(is_large, _mm256_cmpgt_epi8(gaps, each(WIDEST)));
            value = _mm256_blendv_epi8(value, four(NO_VALUE), is_left_out);
        }
        // SAFETY: `len` is at most `SLOTS - 32`.
        _mm256_storeu_si256(values.as_mut_ptr().add(first).cast(), value);
    }
}
