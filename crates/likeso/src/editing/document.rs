//! A text that is written back in the encoding that it came in, byte for byte.

use std::borrow::Cow;
use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::files::{self, Input};
use crate::{Error, Result, limits};

/// A whole file's text.
pub struct Document {
    /// The text, without a byte order mark.
    pub text: String,
    name: String,
    encoding: &'static Encoding,
    mark: Vec<u8>,
}

impl Document {
    /// Reads a file that must be text.
    pub fn read(path: &Path, encoding: Option<&'static Encoding>) -> Result<Self> {
        let mut input = Input::open(path)?;
        Self::of(&mut input, encoding)?.ok_or_else(|| Error::invalid(format!("{} is not text", input.name())))
    }

    /// Reads an input, or gives `None` if it is binary.
    pub fn of(input: &mut Input, encoding: Option<&'static Encoding>) -> Result<Option<Self>> {
        input.spool()?;
        let mut start = Vec::new();
        input.bytes()?.take(8_000).read_to_end(&mut start)?;
        let (marked, length) = Encoding::for_bom(&start).unzip();
        let known = marked.or(encoding);
        if start.contains(&0) && known != Some(UTF_16LE) && known != Some(UTF_16BE) {
            return Ok(None);
        }
        let bytes = limited(input)?;
        let encoding = known.unwrap_or_else(|| files::guess_encoding(&bytes, true));
        let mark = bytes[..length.unwrap_or(0)].to_vec();
        let mut document = Self { text: String::new(), name: input.name().to_owned(), encoding, mark };
        document.text = document.decode_alike(&bytes, input.name())?;
        if encoding != UTF_8 && document.encode(&document.text)? != &bytes[document.mark.len()..] {
            return Err(Error::invalid(format!(
                "{} would not come out of {} as it went in; name another encoding with --encoding",
                document.name,
                encoding.name()
            )));
        }
        Ok(Some(document))
    }

    /// A file's bytes, up to the limit on a text.
    pub fn bytes(path: &Path) -> Result<Vec<u8>> {
        limited(&mut Input::open(path)?)
    }

    /// What messages call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The byte order mark, which may be empty.
    pub fn mark(&self) -> &[u8] {
        &self.mark
    }

    /// Whether a patch can be made of it, which needs line ends of one byte.
    pub fn has_lines(&self) -> bool {
        self.encoding.is_ascii_compatible()
    }

    /// Decodes another version of this file.
    pub fn decode_alike(&self, bytes: &[u8], name: &str) -> Result<String> {
        let (encoding, length) = Encoding::for_bom(bytes).unwrap_or((self.encoding, 0));
        let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes[length..]);
        text.map(Cow::into_owned).ok_or_else(|| {
            Error::invalid(format!(
                "{name} is not {} text; name its encoding with --encoding",
                encoding.name()
            ))
        })
    }

    /// A text in this file's encoding, without the mark.
    pub fn encode<'t>(&self, text: &'t str) -> Result<Cow<'t, [u8]>> {
        // The library reads UTF-16 but does not write it.
        if self.encoding == UTF_16LE || self.encoding == UTF_16BE {
            let bytes = if self.encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
            return Ok(text.encode_utf16().flat_map(bytes).collect());
        }
        match self.encoding.encode(text) {
            (bytes, _, false) => Ok(bytes),
            _ => Err(Error::invalid(format!(
                "the new text has a character that {}'s encoding, {}, lacks",
                self.name,
                self.encoding.name()
            ))),
        }
    }

    /// The whole file, if it had this text.
    pub fn file_with(&self, text: &str) -> Result<Vec<u8>> {
        Ok([&self.mark[..], &self.encode(text)?].concat())
    }
}

fn limited(input: &mut Input) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input.bytes()?.take(limits::EDITED_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limits::EDITED_BYTES {
        return Err(Error::invalid(format!(
            "{} is larger than the limit of {} MB; learn on a part of it with --save, and use `likeso apply`",
            input.name(),
            limits::EDITED_BYTES >> 20
        )));
    }
    Ok(bytes)
}
