//! Rule files. Their "job" field says which learner they belong to.

use std::path::Path;

use likeso_core::{edit, extract, fill};
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::{Error, Result, files, terminal};

/// The version of the file that holds several columns' rules. Each rule in it has its own.
const SEVERAL_VERSION: u32 = 1;

/// What `--save` wrote.
pub enum Saved {
    /// One rule for each column that was filled.
    Fill(Vec<fill::Rule>),
    /// A rule that makes a table from text.
    Extract(Box<extract::Rule>),
    /// A rule that edits text.
    Edit(edit::Rule),
}

#[derive(Deserialize)]
struct Head<'a> {
    version: u32,
    job: String,
    #[serde(borrow)]
    rules: Option<Vec<&'a RawValue>>,
}

impl Saved {
    /// Reads a rule file. Errors name it.
    pub fn load(path: &Path) -> Result<Self> {
        Self::parse(&files::read_text(path)?).map_err(|error| error.within(path.display()))
    }

    fn parse(text: &str) -> Result<Self> {
        let head: Head = serde_json::from_str(text).map_err(|error| {
            Error::invalid(format!("it is damaged, or is not a rule that --save wrote: {error}"))
        })?;
        match (head.job.as_str(), head.rules) {
            ("fill", None) => Ok(Self::Fill(vec![fill::Rule::from_json(text)?])),
            ("fill", Some(rules)) if head.version == SEVERAL_VERSION && !rules.is_empty() => {
                let rules = rules.iter().map(|rule| fill::Rule::from_json(rule.get()));
                Ok(Self::Fill(rules.collect::<likeso_core::Result<_>>()?))
            }
            ("extract", _) => Ok(Self::Extract(Box::new(extract::Rule::from_json(text)?))),
            ("edit", _) => Ok(Self::Edit(edit::Rule::from_json(text)?)),
            (job, _) => Err(Error::invalid(format!(
                "this likeso has no rule of version {} for the job {}",
                head.version,
                terminal::quoted(job)
            ))),
        }
    }
}

/// Writes one column's rule as it is, and several as a list.
pub fn save_fill<'a>(path: &Path, rules: impl Iterator<Item = &'a fill::Rule>) -> Result<()> {
    let rules: Vec<String> = rules.map(fill::Rule::to_json).collect();
    if let [only] = rules.as_slice() {
        return files::write_file(Some(path), only);
    }
    let indented: Vec<String> = rules.iter().map(|rule| rule.trim_end().replace('\n', "\n    ")).collect();
    let list = indented.join(",\n    ");
    let text = format!(
        "{{\n  \"version\": {SEVERAL_VERSION},\n  \"job\": \"fill\",\n  \"rules\": [\n    {list}\n  ]\n}}\n"
    );
    files::write_file(Some(path), text)
}
