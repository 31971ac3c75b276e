//! Looks at short texts, and copies them, 16 bytes at a time.
//!
//! Cells are too short to repay a call to `memchr` or `memcpy`, and a branch on their length is often
//! mispredicted. Here loads that overlap cover any length from 4 to 16, or from 17 to 32, in one way.

use wide::u8x16;

/// The longest text whose [`places`], and its end, fit in 64 bits.
pub const LONGEST: usize = 63;

/// Where in a text a block's bytes are from.
#[derive(Clone, Copy)]
enum Origin {
    /// Sixteen bytes from this offset.
    Whole(usize),
    /// Four bytes from each of these.
    Quarters([usize; 4]),
    /// The first, the middle and the last of at most three bytes. The last fills the block.
    Few,
}

#[inline(always)]
fn chunk<const N: usize>(bytes: &[u8], at: usize) -> [u8; N] {
    bytes[at..at + N].try_into().unwrap_or([0; N])
}

#[inline(always)]
fn visit_blocks(bytes: &[u8], mut visit: impl FnMut(u8x16, Origin)) {
    let length = bytes.len();
    if (4..=16).contains(&length) {
        let step = length >> 3 << 2;
        let starts = [0, step, length - 4 - step, length - 4];
        let quarter = |index: usize| {
            // SAFETY: `step` is 0 below a length of 8, 4 below 16, and else 8, so four bytes follow each start.
            let word = unsafe { bytes.as_ptr().add(starts[index]).cast::<[u8; 4]>().read() };
            u128::from(u32::from_le_bytes(word)) << (32 * index)
        };
        let block = quarter(0) | quarter(1) | quarter(2) | quarter(3);
        visit(u8x16::from_array(block.to_le_bytes()), Origin::Quarters(starts));
    } else if length > 16 {
        let mut at = 0;
        while at + 16 < length {
            visit(u8x16::from_array(chunk(bytes, at)), Origin::Whole(at));
            at += 16;
        }
        visit(u8x16::from_array(chunk(bytes, length - 16)), Origin::Whole(length - 16));
    } else if length > 0 {
        let last = u128::from(u64::from(bytes[length - 1]) * (u64::MAX / 255));
        let block = last << 64 | last << 16 | u128::from(bytes[length / 2]) << 8 | u128::from(bytes[0]);
        visit(u8x16::from_array(block.to_le_bytes()), Origin::Few);
    }
}

/// All ones in each lane that is from `first` to `last`.
#[inline(always)]
pub fn within(block: u8x16, first: u8, last: u8) -> u8x16 {
    let offsets = block - u8x16::splat(first);
    offsets.min(u8x16::splat(last.wrapping_sub(first))).simd_eq(offsets)
}

/// A bit for each of at most 64 bytes, set where `test` sets the top bit of the byte's lane.
#[inline(always)]
pub fn places(bytes: &[u8], test: impl Fn(u8x16) -> u8x16) -> u64 {
    let mut all = 0;
    visit_blocks(
        bytes,
        #[inline(always)]
        |block, origin| {
            let found = u64::from(test(block).to_bitmask());
            all |= match origin {
                Origin::Whole(at) => found << at,
                Origin::Quarters([_, second, third, fourth]) => {
                    found & 15
                        | (found >> 4 & 15) << second
                        | (found >> 8 & 15) << third
                        | found >> 12 << fourth
                }
                Origin::Few => found & ((1 << bytes.len()) - 1),
            };
        },
    );
    all
}

/// A hash of the bytes as `map` changes them, the same on every machine.
#[inline(always)]
pub(crate) fn hash(bytes: &[u8], map: impl Fn(u8x16) -> u8x16) -> u64 {
    let mut hash = (bytes.len() as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    visit_blocks(
        bytes,
        #[inline(always)]
        |block, _| {
            let block = u128::from_le_bytes(map(block).to_array());
            let product = u128::from(block as u64 ^ hash ^ 0xa076_1d64_78bd_642f)
                * u128::from((block >> 64) as u64 ^ 0xe703_7ed1_a0b4_28db);
            hash = product as u64 ^ (product >> 64) as u64;
        },
    );
    hash
}

/// Appends the bytes as `map` changes them. It must treat all lanes alike, and may see a byte twice.
#[inline(always)]
pub fn push(out: &mut Vec<u8>, bytes: &[u8], mut map: impl FnMut(u8x16) -> u8x16) {
    let (start, length) = (out.len(), bytes.len());
    if out.capacity() - start < length {
        out.reserve(length);
    }
    let room = out.spare_capacity_mut().as_mut_ptr().cast::<u8>();
    visit_blocks(
        bytes,
        #[inline(always)]
        |block, origin| {
            let block = map(block).to_array();
            // SAFETY: there is room for the text, and each part is written at the offset it was read from.
            let put = |from: usize, count: usize, at: usize| unsafe {
                room.add(at).copy_from_nonoverlapping(block.as_ptr().add(from), count)
            };
            match origin {
                Origin::Whole(at) => put(0, 16, at),
                Origin::Quarters(starts) => (0..4).for_each(|index| put(4 * index, 4, starts[index])),
                Origin::Few => (0..3).for_each(|index| put(index, 1, index.min(length - 1))),
            }
        },
    );
    // SAFETY: the blocks cover the text, so every byte up to here has been written.
    unsafe { out.set_len(start + length) };
}

/// As [`String::push_str`].
#[inline(always)]
pub fn push_str(out: &mut String, text: &str) {
    // SAFETY: the bytes of a string are appended unchanged.
    push(unsafe { out.as_mut_vec() }, text.as_bytes(), |block| block);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_byte_of_every_length_is_found_hashed_and_copied() {
        for length in 0..=64 {
            let bytes: Vec<u8> = (1..=length).collect();
            let mut out = vec![7];
            push(&mut out, &bytes, |block| block + u8x16::splat(1));
            assert_eq!(out, [7].into_iter().chain(2..length + 2).collect::<Vec<_>>());
            for at in 0..length {
                assert_eq!(places(&bytes, |block| within(block, at + 1, at + 1)), 1 << at);
                let mut other = bytes.clone();
                other[usize::from(at)] = 0;
                assert_ne!(hash(&bytes, |block| block), hash(&other, |block| block));
            }
        }
    }
}
