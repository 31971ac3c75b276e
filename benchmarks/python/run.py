"""Times `rule.apply` beside hand-written Polars and pandas' `map`, and on Spark beside Spark SQL."""

import argparse
import os
import statistics
import subprocess
import sys
import time
import warnings
from collections.abc import Callable
from pathlib import Path

import duckdb
import polars as pl

import likeso

sys.path.append(str(Path(__file__).parents[1] / "tables"))
from cases import CASES, Case, table_sql

EXAMPLES = 12
MONTHS = ["", "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
# The rules of one column, as the quickest plain functions. Rounding a float is not exact, and is not compared.
FUNCTIONS: dict[str, Callable[[str], str]] = {
    "substring": lambda text: text.partition("@")[2],
    "case": str.upper,
    "date layout": lambda text: f"{text[8:]} {MONTHS[int(text[5:7])]} {text[:4]}",
    "number rounding": lambda text: f"{float(text):.2f}",
    "branches": lambda text: f"({text[:3]}) {text[-8:]}" if len(text) > 8 else "local " + text,
    "list": lambda text: "".join([word[0] + "." for word in text.split()]),
    "non-ASCII, quoted": lambda text: " ".join(text.split(", ")[::-1]),
}


def seconds(work: Callable[[], object], repeats: int) -> float:
    def once() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return min(once() for _ in range(repeats))


def compare(case: Case, rows: int, repeats: int) -> tuple[float, float | None]:
    """Prints the case's line, and gives how many times as fast likeso is as Polars and as pandas."""
    frame = pl.DataFrame(duckdb.sql(table_sql(case, rows))).select(list(case.inputs)).rechunk()
    expected = frame.select(case.polars).to_series()
    rule = likeso.learn(zip(frame.head(EXAMPLES).rows(), expected, strict=False), inputs=frame)
    if not rule.apply(frame).equals(expected):
        sys.exit(f"{case.name}: {rule.english} gives other results")
    own, polars = (
        seconds(lambda: rule.apply(frame), repeats),
        seconds(lambda: frame.select(case.polars), repeats),
    )
    line, ahead = f"| {case.name} | {own * 1000:.0f} | {polars * 1000:.0f} | {polars / own:.1f}× |", None
    if function := FUNCTIONS.get(case.name):
        series = frame.to_series().to_pandas()
        on_pandas, mapped = (
            seconds(lambda: rule.apply(series), repeats),
            seconds(lambda: series.map(function), 1),
        )
        ahead = mapped / on_pandas
        line += f" {on_pandas * 1000:.0f} | {mapped * 1000:.0f} | {ahead:.0f}× |"
    print(line if ahead else line + " | | |", flush=True)
    return polars / own, ahead


def on_spark(rows: int) -> None:
    from pyspark.sql import SparkSession, functions

    from likeso.spark import udf

    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)
    spark = (
        SparkSession.builder.master("local[2]")
        .config("spark.ui.enabled", "false")
        .config("spark.driver.memory", "4g")
        .getOrCreate()
    )
    spark.sparkContext.setLogLevel("ERROR")
    frame = spark.range(rows, numPartitions=8).selectExpr("concat('Ada', id % 997, ' Lovelace', id) AS name")
    rule = likeso.learn([("Ada1 Lovelace7", "Lovelace7, A."), ("Bo20 Chen130", "Chen130, B.")])
    own = udf(rule)("name")
    table = frame.withColumn("short", own).toArrow()
    if not table["short"].equals(rule.apply(table["name"])):
        sys.exit("Spark's result differs from the local one")
    by_hand = functions.expr("concat(substring_index(name, ' ', -1), ', ', left(name, 1), '.')")
    for name, column in (("likeso", own), ("Spark SQL", by_hand)):
        job = frame.select(column).write.format("noop").mode("overwrite")
        print(f"{name} on Spark, {rows:,} rows: {seconds(job.save, 3):.2f} s")


def import_milliseconds() -> float:
    code = "import time; start = time.perf_counter(); import likeso; print(time.perf_counter() - start)"
    return 1000 * min(float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(10))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", help=argparse.SUPPRESS)
    parser.add_argument("--rows", type=int, default=5_000_000)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--spark", type=int, default=10_000_000, metavar="ROWS", help="0 leaves Spark out")
    args = parser.parse_args()
    warnings.simplefilter("ignore", likeso.DoubtWarning)
    print(
        "| Rule | likeso on Polars, ms | Polars, ms | Ahead | likeso on pandas, ms | `map`, ms | Ahead |\n|"
        + "---|" * 7
    )
    polars, pandas = zip(*(compare(case, args.rows, args.repeats) for case in CASES), strict=True)
    means = [statistics.geometric_mean(ahead for ahead in each if ahead) for each in (polars, pandas)]
    print(
        f"| geometric mean | | | {means[0]:.1f}× | | | {means[1]:.0f}× |\n\nimport likeso: {import_milliseconds():.0f} ms"
    )
    if args.spark:
        on_spark(args.spark)


if __name__ == "__main__":
    main()
