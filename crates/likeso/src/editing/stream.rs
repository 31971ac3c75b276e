//! Runs a saved edit rule on a file of any size.

use std::io::Write;

use encoding_rs::{Encoding, UTF_8};
use likeso_core::edit::{Rule, Tally};

use super::Document;
use crate::files::{CHUNK_BYTES, Chunks, Input, Output, after_last_line, into_text};
use crate::{Error, Result, parallel};

/// Writes the input with every place edited.
pub fn apply(
    rule: &Rule,
    input: &mut Input,
    encoding: Option<&'static Encoding>,
    output: &mut Output,
) -> Result<Tally> {
    input.spool()?;
    if encoding.is_some_and(|encoding| encoding != UTF_8) || !is_plain(input)? {
        let document = Document::of(input, encoding)?;
        let document = document.ok_or_else(|| Error::invalid(format!("{} is not text", input.name())))?;
        let (text, tally) = rule.run(&document.text);
        output.write_all(&document.file_with(&text)?)?;
        return Ok(tally);
    }
    let name = input.name().to_owned();
    let text = |chunk: Result<Vec<u8>>| {
        into_text(chunk?).map_err(|_| Error::invalid(format!("{name} changed while it was read")))
    };
    let mut total = Tally::default();
    if rule.keeps_to_lines() {
        let work = |chunk| text(chunk).map(|text| rule.run(&text));
        parallel::in_order(chunks(input)?, work, |done| {
            let (text, tally) = done?;
            total.append(tally);
            Ok(output.write_all(text.as_bytes())?)
        })?;
        return Ok(total);
    }
    let mut stream = rule.stream();
    for chunk in chunks(input)? {
        output.write_all(stream.push(&text(chunk)?).as_bytes())?;
    }
    let (rest, tally) = stream.finish();
    output.write_all(rest.as_bytes())?;
    Ok(tally)
}

fn chunks(input: &mut Input) -> Result<impl Iterator<Item = Result<Vec<u8>>> + Send + use<>> {
    Ok(Chunks::new(input.bytes()?, input, CHUNK_BYTES, after_last_line))
}

/// Whether all of the input is UTF-8 text without a byte order mark.
fn is_plain(input: &mut Input) -> Result<bool> {
    for (index, chunk) in chunks(input)?.enumerate() {
        let chunk = chunk?;
        let starts_oddly = index == 0 && (Encoding::for_bom(&chunk).is_some() || chunk.contains(&0));
        if starts_oddly || simdutf8::basic::from_utf8(&chunk).is_err() {
            return Ok(false);
        }
    }
    Ok(true)
}
