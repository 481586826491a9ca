//! Counts the bytes that the process holds, so that a memory limit covers everything.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout};
use std::cell::Cell;
use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};

/// A thread reports to the shared total only when it has drifted this far, which keeps atomics off the
/// path of small allocations.
const DRIFT: isize = 64 << 10;

static IN_USE: AtomicIsize = AtomicIsize::new(0);

thread_local! {
    // Constant and without a destructor, so that reaching it never allocates or fails.
    static UNREPORTED: Cell<isize> = const { Cell::new(0) };
}

/// A global allocator that lets [`Budget::with_memory`](crate::Budget::with_memory) see all memory in use.
///
/// Install it as `#[global_allocator] static ALLOCATOR: Metered<System> = Metered(System);`.
pub struct Metered<A>(pub A);

pub(crate) fn in_use() -> usize {
    IN_USE.load(Relaxed).max(0).cast_unsigned()
}

/// Runs `work` with `bytes` more counted as in use, for memory that no allocator sees, such as the stack.
#[inline]
pub fn while_holding<T>(bytes: u16, work: impl FnOnce() -> T) -> T {
    count(bytes as isize);
    let result = work();
    count(-(bytes as isize));
    result
}

#[inline]
fn count(bytes: isize) {
    let drift = UNREPORTED.get() + bytes;
    if drift.abs() < DRIFT {
        UNREPORTED.set(drift);
    } else {
        UNREPORTED.set(0);
        IN_USE.fetch_add(drift, Relaxed);
    }
}

#[inline]
fn counted(block: *mut u8, bytes: isize) -> *mut u8 {
    if !block.is_null() {
        count(bytes);
    }
    block
}

// SAFETY: every method passes its arguments to `A` unchanged and returns what `A` returns.
unsafe impl<A: GlobalAlloc> GlobalAlloc for Metered<A> {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's contract is the same as that of `A`.
        counted(unsafe { self.0.alloc(layout) }, layout.size().cast_signed())
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's contract is the same as that of `A`.
        counted(unsafe { self.0.alloc_zeroed(layout) }, layout.size().cast_signed())
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller's contract is the same as that of `A`, which made `block`.
        counted(
            unsafe { self.0.realloc(block, layout, size) },
            size.cast_signed() - layout.size().cast_signed(),
        )
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(-layout.size().cast_signed());
        // SAFETY: the caller's contract is the same as that of `A`, which made `block`.
        unsafe { self.0.dealloc(block, layout) }
    }
}
