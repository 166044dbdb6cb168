//! Makes glibc's allocator give large buffers back to the system.

/// A frame of 1280 × 720 is smaller, and a page's picture is larger.
const LARGE_BYTES: libc::c_int = 4 << 20;

/// By default, each large buffer that is freed raises the size up to which glibc keeps freed memory. After a few pages
/// have been decoded, that is 130 MB of the game's resident memory. Fixed limits turn this off.
#[expect(unsafe_code, reason = "the standard library has no way to set this")]
pub(crate) fn return_large_buffers() {
    for limit in [libc::M_MMAP_THRESHOLD, libc::M_TRIM_THRESHOLD] {
        // SAFETY: `mallopt` takes two integers, and changes only these settings, under the main arena's lock. Every
        // allocation stays valid whichever value another thread reads.
        unsafe { libc::mallopt(limit, LARGE_BYTES) };
    }
}
