//! Texts whose records are all known, to train and measure on.

use serde::Deserialize;

use crate::extract::Examples;
use crate::extract::look::hash;
use crate::rank::Random;
use crate::{Error, Result};

/// The widths of the narrower tasks that are made of each.
const NARROWER: [usize; 2] = [1, 3];

/// A text with every record known.
#[derive(Debug, Clone)]
pub struct Task {
    /// Its name.
    pub id: String,
    /// The text.
    pub text: String,
    /// All its records.
    pub answer: Examples,
}

impl Task {
    /// Reads `{"id": "…", "text": "…", "records": [{"name": "…"}]}`, where `null` is an empty value.
    ///
    /// # Errors
    /// [`Error::Invalid`] if the text is no such task, or has fewer than two records.
    pub fn from_json(line: &str) -> Result<Task> {
        #[derive(Deserialize)]
        struct Line {
            id: String,
            text: String,
            records: Vec<Pairs>,
        }
        let Line { id, text, records } = serde_json::from_str(line)
            .map_err(|error| Error::Invalid(format!("this is not an extract task: {error}")))?;
        let columns: Vec<String> =
            records.first().into_iter().flat_map(|first| &first.0).map(|(name, _)| name.clone()).collect();
        let values = |record: &Pairs| {
            let value = |name: &String| {
                record.0.iter().find(|(key, _)| key == name).and_then(|(_, value)| value.clone())
            };
            columns.iter().map(|name| value(name).unwrap_or_default()).collect()
        };
        let (records, first) = (records.iter().map(values).collect(), records.len());
        let answer = Examples { columns, records, first, not: Vec::new() }.tidied();
        if answer.records.len() < 2 {
            return Err(Error::Invalid(format!("the task {id} needs two or more records")));
        }
        Ok(Task { id, text, answer })
    }

    /// Tasks with a few of this one's columns, always the same ones. People often want only some, and then
    /// the others do not help to find them.
    pub fn narrower(&self) -> Vec<Task> {
        let order = Random::new(hash(self.id.bytes())).permutation(self.answer.columns.len());
        let task = |width: usize| {
            let mut kept = order[..width].to_vec();
            kept.sort_unstable();
            let pick = |cells: &Vec<String>| kept.iter().map(|column| cells[*column].clone()).collect();
            let records = self.answer.records.iter().map(pick).collect();
            let answer =
                Examples { columns: pick(&self.answer.columns), records, ..self.answer.clone() }.tidied();
            // Values that mostly repeat may be a heading's, and then would not say what a record is.
            let changes = answer.records.windows(2).filter(|pair| pair[0] != pair[1]).count();
            (changes > 1 && changes * 3 >= answer.records.len() * 2).then(|| Task {
                id: format!("{}:{}", self.id, answer.columns.join(",")),
                text: self.text.clone(),
                answer,
            })
        };
        NARROWER.into_iter().filter(|width| *width < order.len()).filter_map(task).collect()
    }
}

/// A JSON object with its keys in their order.
struct Pairs(Vec<(String, Option<String>)>);

impl<'de> Deserialize<'de> for Pairs {
    fn deserialize<R: serde::Deserializer<'de>>(reader: R) -> std::result::Result<Pairs, R::Error> {
        struct Visitor;
        impl<'de> serde::de::Visitor<'de> for Visitor {
            type Value = Pairs;
            fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                formatter.write_str("a record")
            }
            fn visit_map<M: serde::de::MapAccess<'de>>(
                self,
                mut map: M,
            ) -> std::result::Result<Pairs, M::Error> {
                std::iter::from_fn(|| map.next_entry().transpose())
                    .collect::<std::result::Result<_, _>>()
                    .map(Pairs)
            }
        }
        reader.deserialize_map(Visitor)
    }
}
