//! Parquet files: read a batch at a time, and [rewritten](rewrite) without decoding the other columns.

pub(super) mod rewrite;
mod shared;

use std::sync::Arc;

use arrow_array::builder::StringBuilder;
use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, GenericStringArray, OffsetSizeTrait, RecordBatch};
use arrow_cast::display::{ArrayFormatter, FormatOptions};
use arrow_schema::{ArrowError, DataType, Field, Schema, SchemaRef};
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReader, ParquetRecordBatchReaderBuilder,
};

use self::shared::SharedFile;
use super::cells::{Cells, Kind, Span};
use super::header;
use crate::files::Input;
use crate::{Error, Result, terminal};

const BATCH_CELLS: usize = 32 << 10;
const TYPICAL_ROW_BYTES: u64 = 32;

pub(super) struct Parquet {
    name: String,
    file: SharedFile,
    metadata: ArrowReaderMetadata,
}

impl Parquet {
    pub fn open(input: &mut Input) -> Result<Self> {
        let (name, file) = (input.name().to_owned(), SharedFile::new(input.file()?)?);
        let metadata = ArrowReaderMetadata::load(&file, ArrowReaderOptions::new())
            .map_err(|error| unreadable(&name, error))?;
        Ok(Self { name, file, metadata })
    }

    pub fn columns(&self) -> Vec<String> {
        let names: Vec<String> =
            self.metadata.schema().fields().iter().map(|field| field.name().clone()).collect();
        header::names(&names, names.len())
    }

    /// A function that moves a progress bar, if there is to be one, to a number of rows.
    pub fn progress(&self) -> impl Fn(u64) + Send + Sync + use<> {
        let rows = self.metadata.metadata().file_metadata().num_rows().max(0) as u64;
        let bar = terminal::progress(&self.name, rows.saturating_mul(TYPICAL_ROW_BYTES));
        move |done| bar.iter().for_each(|bar| bar.set_position(done * TYPICAL_ROW_BYTES))
    }

    /// The `wanted` columns, which are sorted and distinct, of one row group or of all.
    pub fn batches(&self, wanted: &[usize], group: Option<usize>) -> Result<ParquetRecordBatchReader> {
        let mut builder =
            ParquetRecordBatchReaderBuilder::new_with_metadata(self.file.clone(), self.metadata.clone())
                .with_projection(ProjectionMask::roots(
                    self.metadata.parquet_schema(),
                    wanted.iter().copied(),
                ))
                .with_batch_size((BATCH_CELLS / self.width().max(1)).max(64));
        if let Some(group) = group {
            builder = builder.with_row_groups(vec![group]);
        }
        builder.build().map_err(|error| unreadable(&self.name, error))
    }

    /// One of [`batches`](Self::batches) as text.
    pub fn cells(
        &self,
        batch: std::result::Result<RecordBatch, ArrowError>,
        wanted: &[usize],
        answered: u64,
    ) -> Result<Cells> {
        let batch = batch.map_err(|error| unreadable(&self.name, error))?;
        let mut cells = Cells::missing(batch.num_rows(), self.width());
        cells.answered = answered as usize;
        for (array, &column) in batch.columns().iter().zip(wanted) {
            copy_column(array, &mut cells, column).map_err(|error| unreadable(&self.name, error))?;
        }
        if u32::try_from(cells.text.len()).is_err() {
            return Err(Error::invalid(format!("{} has cells that are larger than the limit", self.name)));
        }
        Ok(cells)
    }

    fn width(&self) -> usize {
        self.metadata.schema().fields().len()
    }
}

fn unreadable(name: &str, error: impl std::fmt::Display) -> Error {
    Error::invalid(format!("cannot read {name} as Parquet: {error}"))
}

fn copy_column(array: &ArrayRef, cells: &mut Cells, column: usize) -> std::result::Result<(), ArrowError> {
    fn copy<'a>(values: impl IntoIterator<Item = Option<&'a str>>, cells: &mut Cells, column: usize) {
        for (row, value) in values.into_iter().enumerate() {
            if let Some(value) = value {
                cells.set(row, column, Kind::Text, value);
            }
        }
    }
    /// Strings that lie end to end are copied at once.
    fn copy_whole<Offset: OffsetSizeTrait>(
        array: &GenericStringArray<Offset>,
        cells: &mut Cells,
        column: usize,
    ) {
        let Ok(text) = simdutf8::basic::from_utf8(array.value_data()) else {
            return copy(array, cells, column);
        };
        let base = cells.text.len();
        cells.text.push_str(text);
        for (row, ends) in
            array.value_offsets().windows(2).enumerate().filter(|(row, _)| array.is_valid(*row))
        {
            cells.place(
                row,
                column,
                Kind::Text,
                Span::new(base + ends[0].as_usize(), base + ends[1].as_usize()),
            );
        }
    }
    match array.data_type() {
        DataType::Utf8 => copy_whole(array.as_string::<i32>(), cells, column),
        DataType::LargeUtf8 => copy_whole(array.as_string::<i64>(), cells, column),
        DataType::Utf8View => copy(array.as_string_view(), cells, column),
        // Older writers leave strings unmarked.
        DataType::Binary | DataType::LargeBinary | DataType::BinaryView
            if let Ok(strings) = arrow_cast::cast(array, &DataType::Utf8)
                && strings.null_count() == array.null_count() =>
        {
            copy(strings.as_string::<i32>(), cells, column);
        }
        // No time zone database is built in, so a moment in a named zone is shown in UTC.
        DataType::Timestamp(unit, Some(zone)) if !zone.starts_with(['+', '-']) => {
            let in_utc =
                array.to_data().into_builder().data_type(DataType::Timestamp(*unit, Some("+00:00".into())));
            display_column(&arrow_array::make_array(in_utc.build()?), cells, column)?;
        }
        _ => display_column(array, cells, column)?,
    }
    Ok(())
}

fn display_column(
    array: &dyn Array,
    cells: &mut Cells,
    column: usize,
) -> std::result::Result<(), ArrowError> {
    let options = FormatOptions::new().with_timestamp_format(Some(super::TIMESTAMP_FORMAT));
    let (formatter, nulls) = (ArrayFormatter::try_new(array, &options)?, array.logical_nulls());
    let mut text = String::new();
    for row in (0..array.len()).filter(|&row| nulls.as_ref().is_none_or(|nulls| nulls.is_valid(row))) {
        text.clear();
        formatter.value(row).write(&mut text)?;
        // JSON has no NaN or infinity.
        let is_number =
            array.data_type().is_numeric() && text.ends_with(|letter: char| letter.is_ascii_digit());
        let is_literal = is_number || *array.data_type() == DataType::Boolean;
        cells.set(row, column, if is_literal { Kind::Literal } else { Kind::Text }, &text);
    }
    Ok(())
}

/// The schema of columns that likeso makes: strings that may be null.
pub(super) fn string_schema<'a>(names: impl IntoIterator<Item = &'a String>) -> SchemaRef {
    Arc::new(Schema::new(
        names.into_iter().map(|name| Field::new(name, DataType::Utf8, true)).collect::<Vec<_>>(),
    ))
}

/// A column of strings, with room for about `bytes`.
pub(super) fn string_array<'a>(
    values: impl ExactSizeIterator<Item = Option<&'a str>>,
    bytes: usize,
) -> ArrayRef {
    let mut builder = StringBuilder::with_capacity(values.len(), bytes);
    values.for_each(|value| builder.append_option(value));
    Arc::new(builder.finish())
}

/// An error in writing. One from the output itself keeps its kind, so that a closed pipe stays quiet.
pub(super) fn unwritable(error: parquet::errors::ParquetError) -> Error {
    match error {
        parquet::errors::ParquetError::External(inner) => match inner.downcast::<std::io::Error>() {
            Ok(error) => (*error).into(),
            Err(other) => Error::invalid(format!("cannot write Parquet: {other}")),
        },
        other => Error::invalid(format!("cannot write Parquet: {other}")),
    }
}
