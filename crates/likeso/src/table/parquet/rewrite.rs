//! Writes a Parquet file again with some columns filled. The others are copied still compressed, so
//! they keep their types exactly and cost no decoding.

use std::io;
use std::sync::Arc;

use arrow_schema::{DataType, Schema, SchemaRef};
use parquet::arrow::arrow_writer::{ArrowColumnChunk, ArrowRowGroupWriterFactory, compute_leaves};
use parquet::arrow::{ARROW_SCHEMA_META_KEY, ArrowWriter, encode_arrow_schema};
use parquet::basic::Compression;
use parquet::column::writer::ColumnCloseResult;
use parquet::file::metadata::KeyValue;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::{SchemaDescriptor, Type, TypePtr};

use super::{Parquet, string_array, string_schema, unwritable};
use crate::files::Output;
use crate::table::cells::Kind;
use crate::table::rewrite::{Filler, Plan};
use crate::table::scan::row_error;
use crate::{Result, parallel};

/// Other programs' copies of the schema, which they would trust and so miss a new column.
const STALE_KEYS: [&str; 3] =
    ["org.apache.spark.sql.parquet.row.metadata", "parquet.avro.schema", "avro.schema"];

/// A column with more distinct text than this gains little from a dictionary, and is slow to hash.
const DICTIONARY_BYTES: usize = 64 << 10;

/// One row group's new columns, and each of its batches' tally and rows.
struct Filled<T> {
    group: usize,
    chunks: Vec<ArrowColumnChunk>,
    tallies: Vec<(T, usize)>,
}

/// Writes `source` to `output` with the plan's targets filled, and returns the number of rows.
pub(in crate::table) fn rewrite<F: Filler>(
    source: &Parquet,
    answered: u64,
    plan: &Plan,
    filler: &F,
    output: &mut Output,
) -> Result<u64> {
    let old_fields = source.metadata.schema().fields();
    let name = |&column: &usize| old_fields.get(column).map_or(&plan.names[column], |field| field.name());
    let made = string_schema(plan.targets.iter().map(name));
    let properties = properties(source, plan, &made);
    // A writer of the new columns alone supplies their Parquet types and their encoders.
    let (model, encoders) = ArrowWriter::try_new(io::sink(), made.clone(), Some(properties.clone()))
        .and_then(ArrowWriter::into_serialized_writer)
        .map_err(unwritable)?;
    let schema = schema(source, plan, model.schema_descr()).map_err(unwritable)?;
    let mut writer = SerializedFileWriter::new(output, schema, Arc::new(properties)).map_err(unwritable)?;

    let groups = source.metadata.metadata().row_groups();
    let starts =
        groups.iter().scan(0, |rows, group| Some(std::mem::replace(rows, *rows + group.num_rows() as u64)));
    let jobs: Vec<(usize, u64)> = starts.enumerate().collect();
    let progress = source.progress();
    let work = |(group, start)| fill_group(source, (group, start), answered, plan, filler, &made, &encoders);
    let mut rows = 0;
    parallel::in_order(jobs.into_iter(), work, |filled| {
        let filled = filled?;
        for (tally, count) in filled.tallies {
            filler.tally(tally, rows);
            rows += count as u64;
        }
        progress(rows);
        write_group(source, filled.group, plan, filled.chunks, &mut writer).map_err(unwritable)
    })?;
    writer.close().map_err(unwritable)?;
    Ok(rows)
}

/// `old` with each target's item put in its column, or after the others if it is new.
fn with_targets<T>(mut old: Vec<T>, plan: &Plan, new: impl IntoIterator<Item = T>) -> Vec<T> {
    for (&column, item) in plan.targets.iter().zip(new) {
        match old.get_mut(column) {
            Some(old) => *old = item,
            None => old.push(item),
        }
    }
    old
}

fn schema(source: &Parquet, plan: &Plan, made: &SchemaDescriptor) -> parquet::errors::Result<TypePtr> {
    let root = source.metadata.parquet_schema().root_schema();
    let fields = with_targets(root.get_fields().to_vec(), plan, made.root_schema().get_fields().to_vec());
    Ok(Arc::new(Type::group_type_builder(root.name()).with_fields(fields).build()?))
}

fn properties(source: &Parquet, plan: &Plan, made: &Schema) -> WriterProperties {
    let (file, old) = (source.metadata.metadata(), source.metadata.schema().fields());
    let keep_string_type =
        made.fields().iter().zip(&plan.targets).map(|(field, &column)| match old.get(column) {
            Some(old) if matches!(old.data_type(), DataType::LargeUtf8 | DataType::Utf8View) => {
                Arc::new(old.as_ref().clone().with_nullable(true))
            }
            _ => field.clone(),
        });
    let mut arrow_schema = Schema::new(with_targets(old.to_vec(), plan, keep_string_type));
    arrow_schema.metadata = source.metadata.schema().metadata.clone();
    let mut pairs: Vec<KeyValue> = file.file_metadata().key_value_metadata().cloned().unwrap_or_default();
    pairs.retain(|pair| !STALE_KEYS.contains(&pair.key.as_str()));
    for pair in pairs.iter_mut().filter(|pair| pair.key == ARROW_SCHEMA_META_KEY) {
        pair.value = Some(encode_arrow_schema(&arrow_schema));
    }
    let first_chunk = file.row_groups().first().and_then(|group| group.columns().first());
    WriterProperties::builder()
        .set_compression(first_chunk.map_or(Compression::SNAPPY, |chunk| chunk.compression()))
        .set_dictionary_page_size_limit(DICTIONARY_BYTES)
        .set_statistics_enabled(EnabledStatistics::Chunk)
        .set_offset_index_disabled(true)
        .set_key_value_metadata(Some(pairs))
        .build()
}

fn fill_group<F: Filler>(
    source: &Parquet,
    (group, mut start): (usize, u64),
    answered: u64,
    plan: &Plan,
    filler: &F,
    schema: &SchemaRef,
    encoders: &ArrowRowGroupWriterFactory,
) -> Result<Filled<F::Tally>> {
    let mut writers = encoders.create_column_writers(group).map_err(unwritable)?;
    let mut tallies = Vec::new();
    for batch in source.batches(&plan.reads, Some(group))? {
        let cells = source.cells(batch, &plan.reads, answered.saturating_sub(start))?;
        cells.check_sizes(&plan.reads).map_err(|fault| row_error(&source.name, start, fault))?;
        let (made, tally) = filler.fill(&cells);
        for (index, (made, &column)) in made.iter().zip(&plan.targets).enumerate() {
            let old = |row| {
                (column < cells.width && cells.kind(row, column) != Kind::Missing)
                    .then(|| cells.text(row, column))
            };
            let array = string_array(
                (0..cells.rows).map(|row| made.get(row).or_else(|| old(row))),
                made.bytes().len(),
            );
            for leaf in compute_leaves(schema.field(index), &array).map_err(unwritable)? {
                writers[index].write(&leaf).map_err(unwritable)?;
            }
        }
        tallies.push((tally, cells.rows));
        start += cells.rows as u64;
    }
    let chunks =
        writers.into_iter().map(|writer| writer.close().map_err(unwritable)).collect::<Result<_>>()?;
    Ok(Filled { group, chunks, tallies })
}

fn write_group(
    source: &Parquet,
    group: usize,
    plan: &Plan,
    made: Vec<ArrowColumnChunk>,
    writer: &mut SerializedFileWriter<&mut Output>,
) -> parquet::errors::Result<()> {
    let group = source.metadata.metadata().row_group(group);
    let mut old_leaves = group.columns().iter().enumerate().peekable();
    let mut out = writer.next_row_group()?;
    let columns = with_targets((0..source.width()).map(|_| None).collect(), plan, made.into_iter().map(Some));
    for (column, made) in columns.into_iter().enumerate() {
        let is_here = |(leaf, _): &(usize, _)| group.schema_descr().get_column_root_idx(*leaf) == column;
        while let Some((_, chunk)) = old_leaves.next_if(is_here) {
            if made.is_none() {
                let close = ColumnCloseResult {
                    bytes_written: chunk.compressed_size() as u64,
                    rows_written: group.num_rows() as u64,
                    metadata: chunk.clone(),
                    bloom_filter: None,
                    column_index: None,
                    offset_index: None,
                };
                out.append_column(&source.file, close)?;
            }
        }
        if let Some(made) = made {
            made.append_to_row_group(&mut out)?;
        }
    }
    out.close().map(drop)
}
