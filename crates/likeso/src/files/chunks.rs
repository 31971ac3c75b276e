//! Cuts a stream of text into chunks of whole records, which threads can work on apart.

use std::io::{ErrorKind, Read};
use std::mem;

use super::{Input, Reader};
use crate::{Error, Result, limits};

/// A chunk this size stays in a core's cache, with its cells and its output.
pub const CHUNK_BYTES: usize = 192 << 10;

/// The chunks of a text, in order. Together they are the whole text.
pub struct Chunks<C> {
    reader: Reader,
    name: String,
    cut: C,
    size: usize,
    is_pipe: bool,
    carried: Vec<u8>,
    finished: bool,
}

impl<C: FnMut(&[u8]) -> Option<usize>> Chunks<C> {
    /// Reads `reader`, which comes from `input`, in chunks of about `size` bytes.
    ///
    /// `cut` is given bytes that begin with a record, and says where the last whole record ends.
    pub fn new(reader: Reader, input: &Input, size: usize, cut: C) -> Self {
        let (name, is_pipe) = (input.name().to_owned(), input.is_pipe());
        Self { reader, name, cut, size, is_pipe, carried: Vec::new(), finished: false }
    }

    fn read_chunk(&mut self) -> Result<Vec<u8>> {
        let mut chunk = mem::take(&mut self.carried);
        loop {
            self.read_more(&mut chunk)?;
            if self.finished {
                return Ok(chunk);
            }
            if let Some(end) = (self.cut)(&chunk) {
                self.carried = chunk[end..].to_vec();
                chunk.truncate(end);
                return Ok(chunk);
            }
            if chunk.len() > limits::LINE_BYTES {
                return Err(Error::invalid(format!(
                    "{} has a line longer than the limit of {} MB, or a quote that is never closed, at {}",
                    self.name,
                    limits::LINE_BYTES >> 20,
                    crate::terminal::quoted(&String::from_utf8_lossy(&chunk[..256])),
                )));
            }
        }
    }

    fn read_more(&mut self, chunk: &mut Vec<u8>) -> Result<()> {
        let mut length = chunk.len();
        // A slow pipe's lines are answered as they come. A long line doubles, so as to be searched seldom.
        let hurry = self.is_pipe && length < self.size;
        let wanted = (length + length.max(self.size)).min(limits::LINE_BYTES + 1).max(length + 1);
        let mut grown = vec![0; wanted];
        grown[..length].copy_from_slice(chunk);
        while length < wanted && !self.finished {
            match self.reader.read(&mut grown[length..]) {
                Ok(0) => self.finished = true,
                Ok(read) => length += read,
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Err(error) => return Err(error.into()),
            }
            if hurry {
                break;
            }
        }
        grown.truncate(length);
        *chunk = grown;
        Ok(())
    }
}

impl<C: FnMut(&[u8]) -> Option<usize>> Iterator for Chunks<C> {
    type Item = Result<Vec<u8>>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.finished {
            return None;
        }
        let chunk = self.read_chunk();
        self.finished |= chunk.is_err();
        Some(chunk).filter(|chunk| !chunk.as_ref().is_ok_and(Vec::is_empty))
    }
}

/// Where the last whole line ends: the cut for [`Chunks`] of plain lines.
pub fn after_last_line(bytes: &[u8]) -> Option<usize> {
    memchr::memrchr(b'\n', bytes).map(|at| at + 1)
}

/// A chunk as text, or else the good bytes before the first one that is not UTF-8.
pub fn into_text(mut chunk: Vec<u8>) -> std::result::Result<String, Vec<u8>> {
    match simdutf8::compat::from_utf8(&chunk) {
        // SAFETY: the bytes were checked on the line above, many times faster than `String` would.
        Ok(_) => Ok(unsafe { String::from_utf8_unchecked(chunk) }),
        Err(error) => {
            chunk.truncate(error.valid_up_to());
            Err(chunk)
        }
    }
}
