//! The native module behind the `likeso` Python package. The package's own code gives it its shape:
//! here columns come as lists or Arrow streams, and reports go back as JSON.

mod column;
mod fill;
mod jobs;
mod views;

use std::ffi::OsString;

use likeso_core::Error;
use pyo3::prelude::*;

pyo3::import_exception!(likeso._errors, NothingFitsError);
pyo3::import_exception!(likeso._errors, InvalidInputError);
pyo3::import_exception!(likeso._errors, LimitError);
pyo3::import_exception!(likeso._errors, ExportError);

fn raise(error: Error) -> PyErr {
    match error {
        Error::NothingFits(message) => NothingFitsError::new_err(message),
        Error::Invalid(message) => InvalidInputError::new_err(message),
        Error::Limit(message) => LimitError::new_err(message),
    }
}

fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

/// Runs the `likeso` command, and gives its exit status.
#[pyfunction]
fn command(py: Python, args: Vec<OsString>) -> u8 {
    py.detach(|| likeso::run(args))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        column::Column,
        command,
        fill::{FillRule, learn, telling_rows},
        jobs::{EditRule, ExtractRule, edit, extract, profile, trace},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const SURE: f64 = likeso_core::fill::SURE;
}
