//! Reads and makes Arrow's string views, in which Polars keeps text.
//!
//! A view holds a string of up to 12 bytes itself, and points to a longer one. Arrow's own functions
//! branch on that, which is mispredicted on cells such as names and takes longer than a rule does.

use std::hint::select_unpredictable;

use arrow_array::{Array, LargeStringArray, StringViewArray};

const INLINE: usize = 12;

/// As [`StringViewArray::value`], for a row that is not null.
#[inline(always)]
pub fn value(array: &StringViewArray, row: usize) -> &str {
    let view = &array.views()[row];
    let (length, buffer, offset) = (*view as u32 as usize, (view >> 64) as u32, (view >> 96) as usize);
    let is_inline = length <= INLINE;
    let Some(buffer) = array.data_buffers().get(select_unpredictable(is_inline, 0, buffer) as usize) else {
        return array.value(row);
    };
    let own = std::ptr::from_ref(view).cast::<u8>().wrapping_add(4);
    let start = select_unpredictable(is_inline, own, buffer.as_ptr().wrapping_add(offset));
    // SAFETY: by Arrow's layout, the view's string is at that place and is UTF-8.
    unsafe { str::from_utf8_unchecked(std::slice::from_raw_parts(start, length)) }
}

/// The same strings as views, which share their text.
pub fn of(strings: &LargeStringArray) -> StringViewArray {
    /// For each length, the bits of a view that hold text.
    const KEPT: [u128; INLINE + 2] = {
        let (mut kept, mut length) = ([u32::MAX as u128; INLINE + 2], 0);
        while length <= INLINE {
            (kept[length], length) = ((1 << (8 * length)) - 1, length + 1);
        }
        kept
    };
    let text = strings.value_data();
    if i32::try_from(text.len()).is_err() {
        return strings.iter().collect();
    }
    let mut has_long = false;
    let view = |ends: &[i64]| {
        let (start, length) = (ends[0] as usize, (ends[1] - ends[0]) as usize);
        let head = match text[start..].first_chunk() {
            Some(head) => u128::from_le_bytes(*head),
            None => text[start..].iter().rfold(0, |head, byte| head << 8 | u128::from(*byte)),
        };
        has_long |= length > INLINE;
        let offset = select_unpredictable(length > INLINE, start, 0);
        length as u128 | (head & KEPT[length.min(INLINE + 1)]) << 32 | (offset as u128) << 96
    };
    let views: Vec<u128> = strings.value_offsets().windows(2).map(view).collect();
    let buffers = Vec::from_iter(has_long.then(|| strings.values().clone()));
    // SAFETY: each view holds its string padded with zeros, or its first bytes and its place in buffer 0.
    unsafe { StringViewArray::new_unchecked(views.into(), buffers.into(), strings.nulls().cloned()) }
}
