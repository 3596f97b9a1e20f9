//! Two hints to the hardware. HashLife spends its time waiting for memory, and these shorten the wait.
//! They need `unsafe`; `docs/performance.md` has what they gain.
#![allow(unsafe_code)]

/// Starts to load `items[at]` into the cache.
#[inline(always)]
pub(super) fn prefetch<T>(items: &[T], at: usize) {
    let address = items.as_ptr().wrapping_add(at);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: SSE is part of x86-64, and a prefetch neither reads nor faults, whatever the address.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    // WebAssembly has no prefetch. But nothing waits for a load whose value is unused, so several overlap.
    #[cfg(target_family = "wasm")]
    if at < items.len() {
        // SAFETY: the address is within `items`, any byte is a valid `MaybeUninit`, and a page has no other thread to write it.
        unsafe { address.cast::<std::mem::MaybeUninit<u8>>().read_volatile() };
    }
    #[cfg(not(any(target_arch = "x86_64", target_family = "wasm")))]
    let _ = address;
}

/// Asks for huge pages behind an array that has `length` items in use, if it is large enough to fill them.
#[allow(clippy::ptr_arg, reason = "the advice covers the spare capacity too")]
pub(super) fn prefer_huge_pages<T>(items: &Vec<T>, length: usize) {
    #[cfg(target_os = "linux")]
    if length * size_of::<T>() >= 1 << 20 {
        let into_page = items.as_ptr().addr() % 4096;
        let start = items.as_ptr().wrapping_byte_sub(into_page).cast_mut();
        // SAFETY: this advice changes neither the contents nor the validity of any memory. A range that
        // the kernel dislikes gives an error, which is as good as not asking.
        unsafe {
            libc::madvise(start.cast(), into_page + items.capacity() * size_of::<T>(), libc::MADV_HUGEPAGE)
        };
    }
    #[cfg(not(target_os = "linux"))]
    let _ = (items, length);
}
