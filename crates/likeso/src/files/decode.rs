//! Turns text in any encoding into UTF-8, and never replaces a byte that it cannot decode.

use std::io::{self, Cursor, Read};
use std::mem;
use std::sync::{Arc, OnceLock};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{DecoderResult, Encoding, UTF_8};

use super::Reader;
use crate::terminal;

const BLOCK_BYTES: usize = 64 << 10;

/// Reads an encoding's name from the command line.
pub fn parse_encoding(label: &str) -> Result<&'static Encoding, String> {
    Encoding::for_label_no_replacement(label.as_bytes())
        .ok_or_else(|| "not an encoding; try utf-8, utf-16le, windows-1252 or shift_jis".into())
}

/// What to tell the user of a text that is read in this encoding.
pub fn choice(name: &str, encoding: &'static Encoding) -> Option<String> {
    (encoding != UTF_8).then(|| format!("{name} is read as {}", encoding.name()))
}

/// ASCII is the same in every encoding without a byte order mark, so the choice waits for the first
/// other byte, however far down that is.
pub(super) struct Decoder {
    bytes: Reader,
    encoding: Arc<OnceLock<&'static Encoding>>,
    name: String,
    decoder: Option<encoding_rs::Decoder>,
    decoded: Cursor<Vec<u8>>,
    offset: usize,
    finished: bool,
}

impl Decoder {
    pub(super) fn new(bytes: Reader, encoding: Arc<OnceLock<&'static Encoding>>, name: String) -> Self {
        Self { bytes, encoding, name, decoder: None, decoded: Cursor::default(), offset: 0, finished: false }
    }

    /// Chooses the encoding from `block` and what follows, and puts those bytes back.
    fn choose(&mut self, block: &[u8]) -> io::Result<()> {
        let mut sample = block.to_vec();
        if simdutf8::basic::from_utf8(block).is_err() {
            self.bytes.by_ref().take(BLOCK_BYTES as u64).read_to_end(&mut sample)?;
        }
        let encoding = self.encoding.get_or_init(|| guess(&sample, sample.len() < block.len() + BLOCK_BYTES));
        if let Some(choice) = choice(&self.name, encoding) {
            terminal::note(format_args!("{choice}; --encoding names another"));
        }
        let rest = mem::replace(&mut self.bytes, Box::new(io::empty()));
        self.bytes = Box::new(Cursor::new(sample).chain(rest));
        Ok(())
    }

    fn decode_block(&mut self, encoding: &'static Encoding) -> io::Result<()> {
        let mut block = vec![0; BLOCK_BYTES];
        let length = self.bytes.read(&mut block)?;
        self.finished = length == 0;
        let decoder = self.decoder.get_or_insert_with(|| encoding.new_decoder_without_bom_handling());
        let mut text = vec![0; decoder.max_utf8_buffer_length_without_replacement(length).unwrap_or(0)];
        let (result, read, written) =
            decoder.decode_to_utf8_without_replacement(&block[..length], &mut text, self.finished);
        self.offset += read;
        if result != DecoderResult::InputEmpty {
            let (name, offset, encoding) = (&self.name, self.offset, encoding.name());
            return Err(io::Error::other(format!(
                "{name} is not {encoding} text near byte {offset}; name its encoding with --encoding"
            )));
        }
        text.truncate(written);
        self.decoded = Cursor::new(text);
        Ok(())
    }
}

impl Read for Decoder {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match self.encoding.get().copied() {
                None => {
                    let length = self.bytes.read(buffer)?;
                    if buffer[..length].is_ascii() {
                        self.offset += length;
                        return Ok(length);
                    }
                    self.choose(&buffer[..length])?;
                }
                Some(encoding) if encoding == UTF_8 => return self.bytes.read(buffer),
                Some(encoding) => match self.decoded.read(buffer)? {
                    0 if !self.finished && !buffer.is_empty() => self.decode_block(encoding)?,
                    length => return Ok(length),
                },
            }
        }
    }
}

/// The likeliest encoding of a text that starts with `sample`, or is all in it.
pub fn guess(sample: &[u8], is_all: bool) -> &'static Encoding {
    // UTF-8 with a few damaged bytes must be refused, not read as another encoding, which would
    // garble all its good letters.
    let (mut good, mut bad) = (0, 0);
    for chunk in sample.utf8_chunks() {
        good += chunk.valid().bytes().filter(|byte| *byte >= 0xC0).count();
        bad += usize::from(!chunk.invalid().is_empty());
    }
    if good >= bad {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, is_all);
    // A few accented names fit several Latin encodings. A western domain makes Windows-1252 win then.
    detector.guess(Some(b"fr"), Utf8Detection::Deny)
}
