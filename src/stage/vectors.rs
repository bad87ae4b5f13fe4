//! Using the processor's newer instructions where it has them, in a build that must run on any.

/// Runs `work`, and all that is inlined into it, with AVX2 if there is AVX2. The results are the same either way.
#[inline(always)]
pub fn with_wide_vectors(work: impl FnOnce()) {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn wide(work: impl FnOnce()) {
            work();
        }
        // SAFETY: the processor has just been found to have AVX2.
        return unsafe { wide(work) };
    }
    work();
}
