use std::fs::File;
use std::sync::Arc;

use arrow_array::types::{Int32Type, Int64Type};
use arrow_array::{
    ArrayRef, Date32Array, Decimal128Array, DictionaryArray, ListArray, RecordBatch, StringArray,
    StringViewArray, TimestampSecondArray,
};
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;
use parquet::file::properties::WriterProperties;

use crate::fill::with_rule;
use crate::sandbox::Sandbox;

/// Four rows in two row groups, with the target in the middle of other types.
fn batch(last: [Option<&str>; 4]) -> RecordBatch {
    let lists = [Some(vec![Some(1), None]), None, Some(vec![]), Some(vec![Some(2)])];
    let names = ["ada@oslo.example", "g.h@rome.test", "al@bern.test", "kurt@wien.example"];
    let columns: [(&str, ArrayRef); 6] = [
        ("list", Arc::new(ListArray::from_iter_primitive::<Int64Type, _, _>(lists))),
        ("name", Arc::new(DictionaryArray::<Int32Type>::from_iter(names))),
        ("last", Arc::new(StringViewArray::from_iter(last))),
        (
            "price",
            Arc::new(Decimal128Array::from(vec![150, 2, 30, 4]).with_precision_and_scale(20, 2).unwrap()),
        ),
        ("day", Arc::new(Date32Array::from(vec![Some(19_000), None, Some(1), Some(2)]))),
        ("at", Arc::new(TimestampSecondArray::from(vec![0, 1, 2, 3]).with_timezone("UTC"))),
    ];
    RecordBatch::try_from_iter_with_nullable(columns.map(|(name, array)| (name, array, true))).unwrap()
}

fn write(sandbox: &Sandbox, batch: &RecordBatch) {
    let properties = WriterProperties::builder().set_max_row_group_row_count(Some(2)).build();
    let file = File::create(sandbox.path("a.parquet")).unwrap();
    let mut writer = ArrowWriter::try_new(file, batch.schema(), Some(properties)).unwrap();
    writer.write(batch).unwrap();
    writer.close().unwrap();
}

fn read(sandbox: &Sandbox) -> RecordBatch {
    let builder = ParquetRecordBatchReaderBuilder::try_new(File::open(sandbox.path("a.parquet")).unwrap());
    builder.unwrap().build().unwrap().next().unwrap().unwrap()
}

#[test]
fn nulls_are_filled_and_every_type_is_kept() {
    let sandbox = Sandbox::new();
    write(&sandbox, &batch([Some("oslo.example"), None, Some("bern.test"), None]));
    sandbox.run(&["fill", "a.parquet", "-c", "last", "--in-place"]).ok();
    assert_eq!(read(&sandbox), batch(["oslo.example", "rome.test", "bern.test", "wien.example"].map(Some)));
}

#[test]
fn a_new_column_comes_last() {
    let (sandbox, before) = (with_rule(), batch([Some(""), None, None, None]));
    write(&sandbox, &before);
    let json = sandbox.run(&["apply", "rule.json", "a.parquet", "--to", "jsonl"]).ok();
    assert!(
        json.contains(r#""last":"","price":1.50,"day":"2022-01-08","at":"1970-01-01T00:00:00Z"}"#),
        "{json}"
    );
    sandbox.run(&["apply", "rule.json", "a.parquet", "-c", "host", "--in-place"]).ok();
    let mut after = read(&sandbox);
    let hosts = StringArray::from(vec!["oslo.example", "rome.test", "bern.test", "wien.example"]);
    assert_eq!(&after.remove_column(6), &(Arc::new(hosts) as ArrayRef));
    assert_eq!(after, before);
}

#[test]
fn a_file_that_is_cut_short_is_named() {
    let sandbox = Sandbox::new();
    write(&sandbox, &batch([None; 4]));
    sandbox.write("cut.parquet", &std::fs::read(sandbox.path("a.parquet")).unwrap()[..300]);
    sandbox.run(&["fill", "cut.parquet"]).fails(2, &["cut.parquet", "Parquet"]);
}
