//! Columns from Python, and passes over them in batches.

use std::collections::BTreeSet;
use std::sync::Arc;

use arrow_array::builder::LargeStringBuilder;
use arrow_array::cast::AsArray;
use arrow_array::types::Float64Type;
use arrow_array::{Array, ArrayRef, LargeStringArray, StringArray, StringViewArray};
use arrow_cast::{CastOptions, cast_with_options, display::FormatOptions};
use arrow_schema::{ArrowError, DataType, Field};
use likeso::filling;
use likeso_core::Error;
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyList, PyString};
use pyo3_arrow::PyChunkedArray;
use pyo3_arrow::input::AnyArray;

use crate::{raise, views};

/// Batches this long keep all cores busy, and their text in the cache.
const BATCH_ROWS: usize = 1 << 15;

/// A column of any Arrow type, read as text.
#[pyclass(frozen, module = "likeso._native")]
pub struct Column {
    chunks: Vec<ArrayRef>,
}

#[pymethods]
impl Column {
    /// Shares the memory of anything that exports an Arrow array or stream.
    #[staticmethod]
    fn from_arrow(data: AnyArray) -> PyResult<Column> {
        Ok(Column { chunks: data.into_chunked_array()?.into_inner().0 })
    }

    /// Takes strings as they are, `None` and NaN as nulls, and other values as they print.
    #[staticmethod]
    fn from_list(values: &Bound<PyList>) -> PyResult<Column> {
        let mut builder = LargeStringBuilder::with_capacity(values.len(), 16 * values.len());
        for value in values {
            if let Ok(text) = value.cast::<PyString>() {
                builder.append_value(text.to_str()?);
            } else if let Ok(number) = value.cast::<PyFloat>() {
                builder.append_option(float_text(number.value()));
            } else if value.is_none() {
                builder.append_null();
            } else {
                builder.append_value(value.str()?.to_str()?);
            }
        }
        Ok(Column { chunks: vec![Arc::new(builder.finish())] })
    }

    fn __len__(&self) -> usize {
        self.chunks.iter().map(|chunk| chunk.len()).sum()
    }

    fn to_list<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let chunks: Vec<Texts> =
            self.chunks.iter().map(Texts::of).collect::<Result<_, _>>().map_err(raise)?;
        let texts: Vec<Option<&str>> =
            chunks.iter().flat_map(|texts| (0..texts.len()).map(|row| texts.get(row))).collect();
        PyList::new(py, texts)
    }

    /// The column as an object that exports an Arrow stream.
    fn to_arrow(&self) -> PyResult<PyChunkedArray> {
        let kind = self.chunks.first().map_or(DataType::LargeUtf8, |chunk| chunk.data_type().clone());
        PyChunkedArray::try_new(self.chunks.clone(), Arc::new(Field::new("", kind, true)))
    }
}

impl Column {
    pub fn new(chunks: Vec<ArrayRef>) -> Column {
        Column { chunks }
    }

    /// Each chunk with the row at which it starts.
    fn placed(&self) -> impl Iterator<Item = (usize, &ArrayRef)> {
        self.chunks
            .iter()
            .scan(0, |start, chunk| Some((std::mem::replace(start, *start + chunk.len()), chunk)))
    }
}

/// A whole number has no `.0`: pandas makes floats of any integers that have a gap among them.
fn float_text(number: f64) -> Option<String> {
    (!number.is_nan()).then(|| number.to_string())
}

/// Some rows of a column, as text.
pub enum Texts {
    Small(StringArray),
    Large(LargeStringArray),
    View(StringViewArray),
}

impl Texts {
    fn of(array: &ArrayRef) -> Result<Texts, Error> {
        let unreadable = |error: ArrowError| {
            Error::Invalid(format!("a column of {} cannot be read as text: {error}", array.data_type()))
        };
        Ok(match array.data_type() {
            DataType::Utf8 => Texts::Small(array.as_string().clone()),
            DataType::LargeUtf8 => Texts::Large(array.as_string().clone()),
            DataType::Utf8View => Texts::View(array.as_string_view().clone()),
            DataType::Float64 => Texts::Large(
                array.as_primitive::<Float64Type>().iter().map(|number| float_text(number?)).collect(),
            ),
            _ => {
                let format_options =
                    FormatOptions::new().with_timestamp_format(Some(likeso::table::TIMESTAMP_FORMAT));
                let options = CastOptions { safe: false, format_options };
                Texts::Large(
                    cast_with_options(array, &DataType::LargeUtf8, &options)
                        .map_err(unreadable)?
                        .as_string()
                        .clone(),
                )
            }
        })
    }

    fn len(&self) -> usize {
        match self {
            Texts::Small(array) => array.len(),
            Texts::Large(array) => array.len(),
            Texts::View(array) => array.len(),
        }
    }

    #[inline(always)]
    pub fn get(&self, row: usize) -> Option<&str> {
        match self {
            Texts::Small(array) => array.is_valid(row).then(|| array.value(row)),
            Texts::Large(array) => array.is_valid(row).then(|| array.value(row)),
            Texts::View(array) => array.is_valid(row).then(|| views::value(array, row)),
        }
    }
}

/// The same rows of several columns.
pub struct Batch {
    /// The number of rows before it.
    pub before: u64,
    pub rows: usize,
    pub columns: Vec<Texts>,
}

impl filling::Batch for Batch {
    fn rows(&self) -> usize {
        self.rows
    }

    #[inline(always)]
    fn text(&self, row: usize, column: usize) -> &str {
        self.columns[column].get(row).unwrap_or_default()
    }

    fn is_answered(&self, row: usize, column: usize) -> bool {
        self.columns[column].get(row).is_some()
    }

    fn is_spacer(&self, _: usize) -> bool {
        false
    }
}

/// Runs `work` on batches in parallel, and gives `take` each with its result, in order.
pub fn pass<T: Send>(
    columns: &[&Column],
    work: impl Fn(&Batch) -> T + Sync,
    mut take: impl FnMut(T, &Batch) + Send,
) -> Result<(), Error> {
    let rows = columns.first().map_or(0, |column| column.__len__());
    if columns.iter().any(|column| column.__len__() != rows) {
        return Err(Error::Invalid("the columns differ in length".to_owned()));
    }
    let placed: Vec<Vec<(usize, &ArrayRef)>> =
        columns.iter().map(|column| column.placed().collect()).collect();
    let starts = placed.iter().flatten().map(|(start, _)| *start).chain((0..rows).step_by(BATCH_ROWS));
    let cuts: Vec<usize> = starts.chain([rows]).collect::<BTreeSet<_>>().into_iter().collect();
    let batch = |cut: &[usize]| {
        let slice = |chunks: &Vec<(usize, &ArrayRef)>| {
            let (start, chunk) = chunks[chunks.partition_point(|(start, _)| *start <= cut[0]) - 1];
            Texts::of(&chunk.slice(cut[0] - start, cut[1] - cut[0]))
        };
        let batch = Batch {
            before: cut[0] as u64,
            rows: cut[1] - cut[0],
            columns: placed.iter().map(slice).collect::<Result<_, _>>()?,
        };
        Ok((work(&batch), batch))
    };
    let done = likeso::parallel::in_order(cuts.windows(2), batch, |outcome: Result<_, Error>| {
        let (result, batch) = outcome?;
        take(result, &batch);
        Ok(())
    });
    done.map_err(|error| Error::Invalid(error.to_string()))
}

/// The columns behind a list of handles.
pub fn borrowed(columns: &[Py<Column>]) -> Vec<&Column> {
    columns.iter().map(Py::get).collect()
}
