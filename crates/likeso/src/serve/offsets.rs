//! Offsets as a browser counts them: in UTF-16, in a text box that has no `\r` before a `\n`.

/// Converts byte offsets of one text. It is quickest when they come in order.
pub struct Offsets<'a> {
    text: &'a str,
    bytes: usize,
    units: usize,
}

impl<'a> Offsets<'a> {
    pub fn new(text: &'a str) -> Self {
        Offsets { text, bytes: 0, units: 0 }
    }

    pub fn of(&mut self, byte: usize) -> usize {
        let byte = self.text.floor_char_boundary(byte);
        let (low, high) = (byte.min(self.bytes), byte.max(self.bytes));
        let dropped = self.text[low..high]
            .match_indices('\r')
            .filter(|(at, _)| self.text[low + at..].starts_with("\r\n"));
        let between = self.text[low..high].encode_utf16().count() - dropped.count();
        self.units = if byte >= self.bytes { self.units + between } else { self.units - between };
        self.bytes = byte;
        self.units
    }
}

/// The byte offset of a browser's offset, in a text without `\r`.
pub fn byte_offset(text: &str, units: usize) -> usize {
    let mut seen = 0;
    let is_past = |(_, c): &(usize, char)| {
        seen += c.len_utf16();
        seen > units
    };
    text.char_indices().find(is_past).map_or(text.len(), |(at, _)| at)
}
