"""Times `likeso apply` on an access log beside hand-written regexes in Polars and DuckDB."""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import duckdb
import polars as pl

ROOT = Path(__file__).parents[2]
COLUMNS = ["client", "user", "time", "method", "path", "status", "bytes", "referrer", "agent"]
PARTS = r'^([^ ]+) [^ ]+ ([^ ]+) \[([^\]]+)\] "([^ ]+) ([^ ]+) [^"]*" ([0-9]+) ([^ ]+) "([^"]*)" "([^"]*)"'


def likeso(binary: Path, *args: str | Path) -> float:
    """Runs the whole process, and gives its peak memory in megabytes."""
    measure = [sys.executable, "-S", str(ROOT / "benchmarks/tables/measure.py"), str(binary)]
    return float(subprocess.check_output([*measure, *map(str, args)], stderr=subprocess.DEVNULL).split()[1])


def parsed(log: Path) -> pl.LazyFrame:
    lines = pl.scan_csv(log, has_header=False, separator="\x01", quote_char=None, schema={"line": pl.String})
    return lines.select(pl.col("line").str.extract_groups(PARTS).struct.rename_fields(COLUMNS)).unnest("line")


def with_duckdb(log: Path, out: Path) -> None:
    lines = f"read_csv('{log}', header = false, delim = chr(1), quote = '', columns = {{line: varchar}})"
    database = duckdb.connect()
    database.execute("SET enable_progress_bar = false")
    database.execute(
        f"COPY (SELECT unnest(regexp_extract(line, '{PARTS}', {COLUMNS})) FROM {lines}) TO '{out}'"
    )


def digest(path: Path) -> tuple[object, ...]:
    """A hash of every cell with its row number, which does not depend on quoting."""
    rows = pl.scan_csv(path, infer_schema=False).with_row_index().select(pl.struct(pl.all()).hash() % 2**32)
    return rows.sum().collect(engine="streaming").row(0)


def race(binary: Path, folder: Path, size: int, repeats: int) -> None:
    log, examples, rule, out = (folder / name for name in ("access.log", "first.csv", "rule.json", "out.csv"))
    with log.open("wb") as file:
        subprocess.run(
            [sys.executable, ROOT / "tools/extract_logs.py", "--access", str(size)], stdout=file, check=True
        )
    parsed(log).head(1).sink_csv(examples)
    runners: dict[str, Callable[[], object]] = {
        "likeso extract": lambda: likeso(
            binary, "extract", log, "--examples", examples, "--save", rule, "-o", out
        ),
        "likeso apply": lambda: likeso(binary, "apply", rule, log, "-o", out),
        f"Polars {pl.__version__}": lambda: parsed(log).sink_csv(out),
        f"DuckDB {duckdb.__version__}": lambda: with_duckdb(log, out),
    }
    results: dict[str, list[tuple[float, object]]] = {name: [] for name in runners}
    digests = set()
    # They take turns, so that a busy moment does not fall on one alone.
    for repeat in range(repeats):
        for name, runner in runners.items():
            start = time.perf_counter()
            megabytes = runner()
            results[name].append((time.perf_counter() - start, megabytes))
            if repeat == 0:
                digests.add(digest(out))
            out.unlink()
    if len(digests) > 1:
        sys.exit("the outputs differ")
    print(
        f"| {log.stat().st_size / 1e9:.2f} GB, best of {repeats} | Seconds | Peak MB |\n| --- | --: | --: |"
    )
    for name, runs in results.items():
        seconds, megabytes = min(runs, key=lambda run: run[0])
        print(f"| {name} | {seconds:.2f} | {round(megabytes) if isinstance(megabytes, float) else ''} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, required=True)
    parser.add_argument("--bytes", type=int, default=1_000_000_000)
    parser.add_argument("--repeats", type=int, default=2)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        race(args.binary.resolve(), Path(folder), args.bytes, args.repeats)


if __name__ == "__main__":
    main()
