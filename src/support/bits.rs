//! Working on eight bytes at once.

/// The lowest bit of each byte.
pub(crate) const EACH_BYTE: u64 = 0x0101_0101_0101_0101;

/// Bit n of the result is the lowest bit of byte n.
#[inline]
pub(crate) fn gather_lowest_bits(bytes: u64) -> u8 {
    // The product has them all in its top byte.
    ((bytes & EACH_BYTE).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
}
