//! The page's extract job. It shows the start of the text, and learns from and runs on all of it.

use std::io::Read;

use axum::Json;
use likeso_core::extract::{self, Audit, Examples, Learned, Options, Record, Rule, Sample};
use serde::Deserialize;
use serde_json::{Value, json};

use super::download::{What, written};
use super::offsets::Offsets;
use super::store::{About, Store};
use crate::parallel::lock;
use crate::table::{Format, Layout, TableWriter};
use crate::{Error, Result, limits};

const SHOWN_BYTES: usize = 60_000;

#[derive(Deserialize)]
pub struct Question {
    file: u64,
    examples: Examples,
    what: Option<What>,
}

fn read(store: &Store, file: u64) -> Result<String> {
    let (file, mut bytes) = (store.get(file)?, Vec::new());
    let mut input = file.input()?;
    input.text()?.take(limits::UPLOAD_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    *lock(&file.guesses) = Vec::from_iter(input.guessed_encoding());
    if bytes.len() > limits::UPLOAD_BYTES {
        let limit = limits::UPLOAD_BYTES >> 20;
        return Err(Error::invalid(format!(
            "{} is larger than the page's limit of {limit} MB; `likeso extract` has none",
            file.name
        )));
    }
    String::from_utf8(bytes)
        .ok()
        .filter(|text| !text.contains('\0'))
        .ok_or_else(|| Error::invalid(format!("{} is not text", file.name)))
}

/// The whole lines that the page shows.
fn shown(text: &str) -> &str {
    let start = &text[..text.floor_char_boundary(SHOWN_BYTES)];
    start.rfind('\n').filter(|_| start.len() < text.len()).map_or(start, |end| &text[..=end])
}

pub fn text(store: &Store, About { file }: About) -> Result<Json<Value>> {
    let text = read(store, file)?;
    Ok(Json(
        json!({"text": shown(&text).replace("\r\n", "\n"), "is_whole": shown(&text).len() == text.len()}),
    ))
}

fn learn(text: &str, examples: &Examples) -> Result<Learned> {
    Ok(extract::learn(&Sample::of(text, examples), examples, &Options::default())?)
}

fn run(rule: &Rule, text: &str, mut take: impl FnMut(Record)) -> Audit {
    let mut runner = rule.runner();
    runner.push(text, &mut take);
    runner.finish(take)
}

pub fn records(store: &Store, question: Question) -> Result<Json<Value>> {
    let text = read(store, question.file)?;
    let learned = learn(&text, &question.examples)?;
    let (end, mut offsets, mut in_view) = (shown(&text).len() as u64, Offsets::new(&text), Vec::new());
    let mut is_in_view = true;
    let audit = run(&learned.rule, &text, |record| {
        if is_in_view {
            let record = record.to_extracted();
            is_in_view = record.values.iter().flatten().all(|value| value.range.end <= end);
            in_view.extend(is_in_view.then_some(record));
        }
    });
    let mut value = |value: &extract::Value| json!({"text": value.text, "start": offsets.of(value.range.start as usize), "end": offsets.of(value.range.end as usize)});
    let listed: Vec<Value> = in_view.iter()
        .map(|record| json!({"line": record.line, "values": record.values.iter().map(|own| own.as_ref().map(&mut value)).collect::<Vec<_>>()}))
        .collect();
    Ok(Json(
        json!({"records": listed, "count": audit.records, "report": learned.report(&audit), "notes": learned.notes}),
    ))
}

pub fn download(store: &Store, question: Question) -> Result<Vec<u8>> {
    let text = read(store, question.file)?;
    let rule = learn(&text, &question.examples)?.rule;
    if !matches!(question.what, None | Some(What::Result)) {
        return Ok(rule.to_json().into());
    }
    written(store, None, |output| {
        let layout = Layout::new(Format::Csv, rule.columns().to_vec());
        let (mut writer, mut rows, mut pushed) =
            (TableWriter::new(output, layout.clone())?, layout.rows(), Ok(()));
        run(&rule, &text, |record| {
            if pushed.is_ok() {
                pushed = rows.push(record.values());
            }
        });
        pushed.and_then(|()| writer.write(rows))?;
        writer.finish()
    })
}
