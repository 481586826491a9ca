//! The choice of vector instructions, made at run time.

/// A set of vector instructions that this processor has. Holding one is the proof that it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Simd(InstructionSet);

/// The sets of instructions that kernels are compiled for. Each includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum InstructionSet {
    /// Whatever every processor of the target has.
    Portable,
    /// `avx2`, `bmi1`, `bmi2`, `lzcnt` and `popcnt`.
    Avx2,
}

impl Simd {
    /// The path that runs everywhere.
    pub const PORTABLE: Simd = Simd(InstructionSet::Portable);

    /// The fastest path on this processor.
    pub fn best() -> Simd {
        if has_avx2() { Simd(InstructionSet::Avx2) } else { Simd::PORTABLE }
    }

    /// Every path that this processor can run, so that tests cover each.
    pub fn available() -> impl Iterator<Item = Simd> {
        [InstructionSet::Portable, InstructionSet::Avx2]
            .into_iter()
            .filter(|&set| set <= Simd::best().0)
            .map(Simd)
    }

    /// Runs `work`, compiled for these instructions. Only code that is inlined into it gains from them, so
    /// the closure and the loops that it calls are marked `#[inline(always)]`.
    #[inline]
    #[allow(unsafe_code)]
    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        match self.0 {
            // SAFETY: only `best` and `available` make this variant, and only if the processor has the features.
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2 => unsafe { with_avx2(work) },
            _ => work(),
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
    work()
}

#[cfg(target_arch = "x86_64")]
fn has_avx2() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("lzcnt")
        && is_x86_feature_detected!("popcnt")
}

#[cfg(not(target_arch = "x86_64"))]
fn has_avx2() -> bool {
    false
}
