//! The page's edit job. The page holds the text as edited so far, with `\n` for its line ends.

use axum::Json;
use likeso_core::Report;
use likeso_core::edit::{self, Learned, Options};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::download::What;
use super::offsets::{Offsets, byte_offset};
use super::store::{About, Store};
use crate::editing::Document;
use crate::{Error, Result, limits};

#[derive(Deserialize)]
pub struct Question {
    file: u64,
    text: String,
    /// The changes that the user turned down, as ranges of the text.
    refused: Vec<[usize; 2]>,
    what: Option<What>,
}

#[derive(Serialize)]
pub struct Offer {
    changes: Vec<Change>,
    report: Report,
    notes: Vec<String>,
}

/// A change, placed by the page's offsets.
#[derive(Serialize)]
struct Change {
    start: usize,
    end: usize,
    text: String,
    line: u64,
    doubt: Option<String>,
}

/// A file, and its text as a text box holds it.
struct Original {
    document: Document,
    text: String,
}

impl Original {
    fn read(store: &Store, file: u64) -> Result<Original> {
        let file = store.get(file)?;
        let document = Document::read(&file.path, file.options.encoding)?;
        let original = Original { text: document.text.replace("\r\n", "\n"), document };
        let trouble = if original.text.len() > limits::TEXT_BOX_BYTES {
            format!("is larger than the page's limit of {} MB", limits::TEXT_BOX_BYTES >> 20)
        } else if original.text.contains('\r')
            || original.with_own_line_ends(&original.text) != original.document.text
        {
            "mixes kinds of line end, which a browser's text box would change".to_owned()
        } else {
            return Ok(original);
        };
        Err(Error::invalid(format!("{} {trouble}; `likeso edit` can take it", file.name)))
    }

    fn with_own_line_ends(&self, text: &str) -> String {
        if self.text.len() < self.document.text.len() { text.replace('\n', "\r\n") } else { text.to_owned() }
    }
}

impl Question {
    fn learn(&self, original: &Original) -> Result<Learned> {
        let refused = self
            .refused
            .iter()
            .map(|[start, end]| byte_offset(&self.text, *start)..byte_offset(&self.text, *end.max(start)));
        Ok(edit::learn(
            &original.text,
            &self.text,
            &Options { refused: refused.collect(), ..Options::default() },
        )?)
    }
}

pub fn text(store: &Store, About { file }: About) -> Result<Json<Value>> {
    Ok(Json(json!({"text": Original::read(store, file)?.text})))
}

pub fn changes(store: &Store, question: Question) -> Result<Json<Offer>> {
    let learned = question.learn(&Original::read(store, question.file)?)?;
    let mut offsets = Offsets::new(&question.text);
    let placed = |edit::Change { replacement, line, doubt, .. }| {
        let (start, end) = (offsets.of(replacement.range.start), offsets.of(replacement.range.end));
        Change { start, end, text: replacement.text, line, doubt }
    };
    let changes = learned.changes.into_iter().map(placed).collect();
    Ok(Json(Offer { changes, report: learned.report, notes: learned.notes }))
}

pub fn download(store: &Store, question: Question) -> Result<Vec<u8>> {
    let original = Original::read(store, question.file)?;
    match question.what {
        None | Some(What::Result) => {
            original.document.file_with(&original.with_own_line_ends(&question.text))
        }
        Some(_) => Ok(question.learn(&original)?.rule.to_json().into()),
    }
}
