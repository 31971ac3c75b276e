//! Searches that test eight bytes at once. Values are short, so these beat calls to `memchr`.

const ONES: u64 = u64::MAX / 255;
const HIGH: u64 = ONES << 7;

/// The high bit of each byte that equals `byte`.
#[inline(always)]
fn equal(word: u64, byte: u8) -> u64 {
    let differing = word ^ (ONES * u64::from(byte));
    !(((differing & !HIGH) + !HIGH) | differing) & HIGH
}

/// The offset of the `nth` byte, from `at` and counted from 1, whose high bit `marks` sets.
#[inline(always)]
fn find_nth(bytes: &[u8], mut at: usize, mut nth: u32, mut marks: impl FnMut(u64) -> u64) -> Option<usize> {
    while at < bytes.len() {
        let word = match bytes[at..].first_chunk::<8>() {
            Some(eight) => u64::from_le_bytes(*eight),
            None => bytes[at..].iter().rev().fold(0, |word, byte| word << 8 | u64::from(*byte)),
        };
        let mut found = marks(word);
        while found != 0 {
            if nth <= 1 {
                return Some(at + found.trailing_zeros() as usize / 8).filter(|found| *found < bytes.len());
            }
            (found, nth) = (found & (found - 1), nth - 1);
        }
        at += 8;
    }
    None
}

/// The first of two bytes at or after `at`.
#[inline(always)]
pub fn find_either(bytes: &[u8], at: usize, one: u8, other: u8) -> Option<usize> {
    find_nth(bytes, at, 1, |word| equal(word, one) | equal(word, other))
}

/// The `nth` copy of a byte at or after `at`.
#[inline(always)]
pub fn nth_byte(bytes: &[u8], at: usize, byte: u8, nth: u32) -> Option<usize> {
    find_nth(bytes, at, nth, |word| equal(word, byte))
}

/// The start of the `nth` word at or after `at`.
#[inline(always)]
pub fn nth_word(bytes: &[u8], at: usize, nth: u32) -> Option<usize> {
    let mut follows_blank = 0x80;
    find_nth(bytes, at, nth, |word| {
        let blanks = equal(word, b' ') | equal(word, b'\t');
        !blanks & (blanks << 8 | std::mem::replace(&mut follows_blank, blanks >> 56))
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(8), ..ProptestConfig::default() })]

        #[test]
        fn agrees_with_plain_loops(text in "[ \t!a\u{0}é]{0,40}", at in 0..8usize, nth in 1..5usize) {
            let (bytes, at) = (text.as_bytes(), at.min(text.len()));
            let is_blank = |index: usize| b" \t".contains(&bytes[index]);
            let mut words = (at..bytes.len()).filter(|index| !is_blank(*index) && (*index == at || is_blank(index - 1)));
            prop_assert_eq!(super::nth_word(bytes, at, nth as u32), words.nth(nth - 1));
            for byte in [b'!', 0] {
                let mut copies = (at..bytes.len()).filter(|index| bytes[*index] == byte);
                prop_assert_eq!(super::nth_byte(bytes, at, byte, nth as u32), copies.nth(nth - 1));
            }
        }
    }
}
