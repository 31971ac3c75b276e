"""Rules on Apache Spark. The package must be installed on the workers too."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import pyarrow as pa
from pyspark.sql import Column, DataFrame, SparkSession, functions
from pyspark.sql.pandas.functions import arrow_udf
from pyspark.sql.types import StringType, StructField, StructType

from likeso import _data, _native
from likeso._errors import InvalidInputError, LimitError
from likeso._extract import ExtractRule
from likeso._fill import Rule, learn_column
from likeso._report import warn

MOST_EXAMPLES = 100_000
# A partition's sample is sampled again when it has grown to this many rows.
MOST_HELD = 20_000


def _named(name: str) -> Column:
    return functions.col("`" + name.replace("`", "``") + "`")


def udf(rule: Rule) -> Callable[..., Column]:
    """The rule as a function of Spark columns, run over Arrow batches. Rows that it cannot handle are null."""

    def run(*arrays: pa.Array) -> pa.Array:
        result, _ = rule._native.apply([_data.column(array) for array in arrays])
        return pa.chunked_array(result.to_arrow()).cast(pa.string()).combine_chunks()

    make: Any = arrow_udf
    function = make(run, StringType())

    def call(*columns: Column | str) -> Column:
        needed = rule._needed(columns) or list(columns)
        result: Column = function(*(_named(c) if isinstance(c, str) else c for c in needed))
        return result

    return call


def _telling(batches: list[pa.RecordBatch]) -> pa.RecordBatch:
    """The rows with an example in their last column, and a row of each shape among the others."""
    batch = pa.concat_batches(batches)
    is_example = batch.columns[-1].is_valid()
    others = batch.filter(batch.columns[-1].is_null())
    kept = _native.telling_rows([_data.column(values) for values in others.columns[:-1]])
    return pa.concat_batches([batch.filter(is_example), others.take(pa.array(kept, pa.uint64()))])


def _sample(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    held: list[pa.RecordBatch] = []
    for batch in batches:
        held.append(_telling([batch]))
        if sum(part.num_rows for part in held[1:]) > MOST_HELD:
            held = [_telling(held)]
            if held[0].num_rows - held[0].columns[-1].null_count > MOST_EXAMPLES:
                raise LimitError(f"the column has more than the limit of {MOST_EXAMPLES} examples")
    if held:
        yield _telling(held)


def fill(
    frame: DataFrame,
    column: str,
    from_: Sequence[str] | str | None = None,
    *,
    save: str | os.PathLike[str] | None = None,
) -> DataFrame:
    """The frame with the nulls in `column` filled like its other cells.

    The rule is learned at once, from a sample of every partition's shapes. A Spark frame has no row
    numbers, so a DoubtWarning names rows by their inputs.
    """
    wanted = [from_] if isinstance(from_, str) else from_
    names = [name for name in frame.columns if name != column] if wanted is None else list(wanted)
    if missing := [name for name in (*names, column) if name not in frame.columns]:
        raise InvalidInputError(f"there is no column {missing[0]!r}; the columns are {frame.columns}")
    # mapInArrow reads a dot in a name as a path, so the columns go by number for the while.
    chosen = frame.select(*map(_named, names), _named(column).cast("string"))
    chosen = chosen.toDF(*(f"c{number}" for number in range(len(names) + 1)))
    sample = chosen.mapInArrow(_sample, chosen.schema).toArrow().rename_columns([*names, column])

    rule, _ = learn_column(sample, column, names)
    if save is not None:
        rule.save(save)
    inputs = sample.select(rule.reads)
    checks = [{**check, "row": inputs.slice(check["row"] - 1, 1).to_pylist()[0]} for check in rule.check]
    warn({**rule.report, "check": checks}, "row", rule._native.notes())
    return frame.withColumn(column, functions.coalesce(_named(column).cast("string"), udf(rule)(*names)))


def extract(spark: SparkSession, rule: ExtractRule, path: str, file_column: str = "file") -> DataFrame:
    """The records in every UTF-8 file under `path`, which may be a folder or a pattern, with each one's file.

    A record may span lines, so each file is read whole by one task. Files ending in .gz are unpacked.
    """
    if file_column in rule.columns:
        raise InvalidInputError(f"the rule has a column {file_column!r}: give another name as file_column")
    names = [*rule.columns, file_column]

    def run(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        import gzip

        for batch in batches:
            for name, content in zip(batch["path"].to_pylist(), batch["content"], strict=True):
                data = gzip.decompress(content.as_py()) if name.endswith(".gz") else content.as_py()
                try:
                    rows, _ = rule._native.apply(data.decode("utf-8-sig"))
                except UnicodeDecodeError as error:
                    raise InvalidInputError(f"{name} is not UTF-8: {error}") from None
                columns = [*([row[column] for row in rows] for column in rule.columns), [name] * len(rows)]
                if rows:
                    yield pa.RecordBatch.from_arrays(
                        [pa.array(values, pa.string()) for values in columns], names
                    )

    files = spark.read.format("binaryFile").load(path).select("path", "content")
    return files.mapInArrow(run, StructType([StructField(name, StringType()) for name in names]))
