//! The shortcut for dropping a class of characters, and perhaps putting the others in a mask.

use super::items::{AsciiClass, take_bit};
use crate::fill::language::Step;
use crate::text::Token;
use crate::text::shape::lanes;

#[derive(Debug)]
pub struct Strip<'a> {
    dropped: AsciiClass,
    /// The mask, and the offsets of its `#`s.
    mask: Option<(&'a str, Vec<usize>)>,
}

impl<'a> Strip<'a> {
    pub fn new(steps: &'a [Step]) -> Option<Strip<'a>> {
        let [Step::Replace { token: Token::Run(class), with }, rest @ ..] = steps else { return None };
        let mask = match rest {
            [] => None,
            [Step::Mask(mask)] => Some((mask.as_str(), mask.match_indices('#').map(|(at, _)| at).collect())),
            _ => return None,
        };
        Some(Strip { dropped: AsciiClass::new(*class).filter(|_| with.is_empty())?, mask })
    }

    /// Appends the result, and says whether there is one. `None` where the evaluator must decide.
    #[inline]
    pub fn write(&self, text: &str, out: &mut String) -> Option<bool> {
        let (bytes, start) = (text.as_bytes(), out.len());
        let mut kept = self.dropped.places(bytes)? ^ ((1 << bytes.len()) - 1);
        let count = kept.count_ones() as usize;
        let kept = std::iter::from_fn(|| take_bit(&mut kept, false)).map(|at| bytes[at] & 127);
        match &self.mask {
            None => kept.for_each(|byte| out.push(char::from(byte))),
            Some((_, places)) if places.len() != count => return Some(false),
            Some((mask, places)) => {
                lanes::push_str(out, mask);
                // SAFETY: ASCII takes the place of ASCII.
                let written = unsafe { out[start..].as_bytes_mut() };
                places.iter().zip(kept).for_each(|(place, byte)| written[*place] = byte);
            }
        }
        Some(true)
    }
}
