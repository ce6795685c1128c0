//! All of the vector and `unsafe` code. Each routine has a plain twin, which other processors run.

pub mod digits;
pub mod scan;

/// Does `work` with AVX2 allowed in it, or returns `None` if the processor lacks that.
#[inline(always)]
pub fn with_avx2<T>(work: impl FnOnce() -> T) -> Option<T> {
    #[target_feature(enable = "avx2,popcnt")]
    unsafe fn call<T>(work: impl FnOnce() -> T) -> T {
        work()
    }
    // SAFETY: the processor has both features.
    (is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt")).then(|| unsafe { call(work) })
}
