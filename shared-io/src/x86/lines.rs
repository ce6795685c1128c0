//! Counting line ends, which every byte of the input pays for.

use super::{each, has_avx2, load};
use std::arch::x86_64::*;

/// Returns `None` if the processor lacks AVX2.
pub fn count(text: &[u8]) -> Option<u64> {
    let (rows, rest) = text.split_at(text.len() / 32 * 32);
    let in_rest = rest.iter().filter(|&&byte| byte == b'\n').count() as u64;
    // SAFETY: the processor has AVX2.
    has_avx2().then(|| in_rest + unsafe { count_in_rows(rows) })
}

/// # Safety
/// The processor must have AVX2.
#[target_feature(enable = "avx2")]
unsafe fn count_in_rows(text: &[u8]) -> u64 {
    let mut totals = each(0);
    // A byte can count 255 rows.
    for run in text.chunks(32 * 255) {
        let mut sums = each(0);
        for row in run.chunks_exact(32) {
            sums = _mm256_sub_epi8(sums, _mm256_cmpeq_epi8(load(row, 0), each(b'\n')));
        }
        totals = _mm256_add_epi64(totals, _mm256_sad_epu8(sums, each(0)));
    }
    std::mem::transmute::<__m256i, [u64; 4]>(totals).iter().sum()
}
