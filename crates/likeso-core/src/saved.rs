//! What the files of saved rules have in common.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::{Error, Result};

#[derive(Deserialize)]
struct Head {
    version: u32,
    job: String,
}

/// Reads a rule, if it is this job's and has this version.
pub fn read<T: DeserializeOwned>(text: &str, job: &str, version: u32) -> Result<T> {
    let head: Head = serde_json::from_str(text).map_err(damaged)?;
    if head.job != job {
        return Err(Error::Invalid(format!("this is a rule for {}, not for {job}", head.job)));
    }
    if head.version != version {
        let found = head.version;
        return Err(Error::Invalid(format!(
            "the rule has version {found}, and this likeso reads version {version}"
        )));
    }
    serde_json::from_str(text).map_err(damaged)
}

pub fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::Invalid(format!("the rule is damaged: {cause}"))
}
