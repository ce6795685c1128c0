//! All of the vector and `unsafe` code. Each routine gives the same results as the portable one that it replaces.

pub mod scan;

use std::arch::x86_64::*;

fn has_avx2() -> bool {
    is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt")
}

/// # Safety
/// The processor must have AVX2.
#[inline(always)]
unsafe fn each(byte: u8) -> __m256i {
    _mm256_set1_epi8(byte as i8)
}

/// # Safety
/// The processor must have AVX2, and `bytes[at..at + 32]` must exist.
#[inline(always)]
unsafe fn load(bytes: &[u8], at: usize) -> __m256i {
    _mm256_loadu_si256(bytes.as_ptr().add(at).cast())
}
