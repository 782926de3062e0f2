//! Asks the processor for memory before it is needed.
//!
//! By its next turn, other rooms have pushed a room out of the caches. Met one by one, its pieces are waited for one by
//! one. Asked for together, they come together.

const LINE_BYTES: usize = 64;
/// More would push out of the nearest caches what was asked for first.
const MOST_BYTES: usize = 64 * 1024;

#[inline]
pub fn fetch<T: ?Sized>(value: &T) {
    let start = std::ptr::from_ref(value).cast::<i8>();
    let before = start.addr() % LINE_BYTES;
    let bytes = Some(size_of_val(value)).filter(|bytes| *bytes > 0).map_or(0, |bytes| before + bytes.min(MOST_BYTES));
    (0..bytes.div_ceil(LINE_BYTES)).for_each(|line| fetch_line(start.wrapping_add(line * LINE_BYTES)));
}

#[cfg(target_arch = "x86_64")]
#[expect(unsafe_code, reason = "the standard library has no safe way to ask")]
#[inline]
fn fetch_line(address: *const i8) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    // SAFETY: it is only a hint, which faults at no address, and every x86-64 has the instruction.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(address) }
}

#[cfg(not(target_arch = "x86_64"))]
fn fetch_line(_: *const i8) {}
