//! The page's extract job. It shows the start of the text, and learns from and runs on all of it.

use std::io::Read;
use std::sync::Arc;

use axum::Json;
use likeso_core::extract::{self, Examples, Learned, Options, Record, Sample};
use serde::Deserialize;
use serde_json::{Value, json};

use super::download::{What, written};
use super::offsets::Offsets;
use super::store::{About, File, Store};
use crate::extracting::Extraction;
use crate::parallel::lock;
use crate::table::Format;
use crate::{Error, Result, files, limits};

const SHOWN_BYTES: usize = 60_000;

#[derive(Deserialize)]
pub struct Question {
    file: u64,
    examples: Examples,
    what: Option<What>,
}

fn text_of(file: &File) -> Result<Arc<String>> {
    file.text.get((), || read(file))
}

fn read(file: &File) -> Result<String> {
    let (mut input, mut bytes) = (file.input()?, Vec::new());
    input.text()?.take(limits::UPLOAD_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    *lock(&file.guesses) = Vec::from_iter(input.guessed_encoding());
    if bytes.len() > limits::UPLOAD_BYTES {
        let limit = limits::UPLOAD_BYTES >> 20;
        return Err(Error::invalid(format!(
            "{} is larger than the page's limit of {limit} MB; `likeso extract` has none",
            file.name
        )));
    }
    files::into_text(bytes)
        .ok()
        .filter(|text| memchr::memchr(0, text.as_bytes()).is_none())
        .ok_or_else(|| Error::invalid(format!("{} is not text", file.name)))
}

/// The whole lines that the page shows.
fn shown(text: &str) -> &str {
    let start = &text[..text.floor_char_boundary(SHOWN_BYTES)];
    start.rfind('\n').filter(|_| start.len() < text.len()).map_or(start, |end| &text[..=end])
}

pub fn text(store: &Store, About { file }: About) -> Result<Json<Value>> {
    let text = text_of(&*store.get(file)?)?;
    Ok(Json(
        json!({"text": shown(&text).replace("\r\n", "\n"), "is_whole": shown(&text).len() == text.len()}),
    ))
}

fn learn(file: &File, examples: &Examples) -> Result<Arc<Learned>> {
    file.extractions.get(examples.clone(), || {
        Ok(extract::learn(&Sample::of(&text_of(file)?, examples), examples, &Options::default())?)
    })
}

pub fn records(store: &Store, question: Question) -> Result<Json<Value>> {
    let file = store.get(question.file)?;
    let (text, learned) = (text_of(&file)?, learn(&file, &question.examples)?);
    let (end, mut offsets, mut in_view) = (shown(&text).len() as u64, Offsets::new(&text), Vec::new());
    let (mut runner, mut is_in_view) = (learned.rule.runner(), true);
    let mut keep = |record: Record| {
        if is_in_view {
            let record = record.to_extracted();
            is_in_view = record.values.iter().flatten().all(|value| value.range.end <= end);
            in_view.extend(is_in_view.then_some(record));
        }
    };
    runner.push(&text, &mut keep);
    let audit = runner.finish(keep);
    let mut value = |value: &extract::Value| json!({"text": value.text, "start": offsets.of(value.range.start as usize), "end": offsets.of(value.range.end as usize)});
    let listed: Vec<Value> = in_view.iter()
        .map(|record| json!({"line": record.line, "values": record.values.iter().map(|own| own.as_ref().map(&mut value)).collect::<Vec<_>>()}))
        .collect();
    Ok(Json(
        json!({"records": listed, "count": audit.records, "report": learned.report(&audit), "notes": learned.notes}),
    ))
}

pub fn download(store: &Store, question: Question) -> Result<Vec<u8>> {
    let file = store.get(question.file)?;
    let rule = &learn(&file, &question.examples)?.rule;
    if !matches!(question.what, None | Some(What::Result)) {
        return Ok(rule.to_json().into());
    }
    written(store, None, |path| {
        let mut extraction = Extraction::new(rule, Some(path), Some(Format::Csv))?;
        extraction.add(&mut file.input()?)?;
        extraction.finish()
    })
}
