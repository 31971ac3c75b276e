//! Bytes in and out: files and pipes, gzip, encodings, chunks of whole lines, and atomic writes.

mod chunks;
mod decode;
mod input;
pub mod linked;
mod output;

use std::io;
use std::path::Path;

pub use chunks::{CHUNK_BYTES, Chunks, after_last_line, into_text};
pub use decode::{guess as guess_encoding, parse_encoding};
pub use input::{Input, Reader, read_text};
pub use output::{Output, protect_inputs, write_file, write_json};

/// Whether a path is `-`, which stands for standard input or output.
pub fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// The same kind of error, with a message that says what was being done to which file.
fn named(error: &io::Error, verb: &str, name: &str) -> io::Error {
    let cause = error.to_string();
    let cause = cause.split(" (os error").next().unwrap_or_default();
    io::Error::new(error.kind(), format!("cannot {verb} {name}: {cause}"))
}
