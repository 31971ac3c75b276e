"""Times likeso beside hand-written Polars and DuckDB, and checks that their outputs are equal."""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import duckdb
import polars as pl
from cases import CASES, Case, table_sql

EXAMPLES = 12


class Cost(NamedTuple):
    seconds: float
    megabytes: float = 0


class Bench:
    def __init__(self, binary: Path, folder: Path, repeats: int) -> None:
        self.binary, self.folder, self.repeats = binary, folder, repeats
        self.database = duckdb.connect()
        self.database.execute("SET enable_progress_bar = false")

    def likeso(self, *args: str | Path) -> Cost:
        """The whole process, start-up included."""
        measure = [sys.executable, "-S", str(Path(__file__).with_name("measure.py")), str(self.binary)]
        done = subprocess.run([*measure, *map(str, args)], capture_output=True, text=True, check=False)
        if done.returncode:
            sys.exit(done.stderr)
        return Cost(*map(float, done.stdout.split()))

    def race(self, suffix: str, runners: dict[str, Callable[[Path], object]]) -> dict[str, Cost]:
        """Each runner's best time. They take turns, so that a busy moment does not fall on one alone."""
        costs: dict[str, list[Cost]] = {name: [] for name in runners}
        outputs = {name: self.folder / f"out-{name}{suffix}" for name in runners}
        for _ in range(self.repeats):
            for name, runner in runners.items():
                outputs[name].unlink(missing_ok=True)
                start = time.perf_counter()
                own = runner(outputs[name])
                costs[name].append(own if isinstance(own, Cost) else Cost(time.perf_counter() - start))
        if len({digest(path) for path in outputs.values()}) > 1:
            sys.exit(f"the outputs differ: {[scan(path).head(20).collect() for path in outputs.values()]}")
        for path in outputs.values():
            path.unlink()
        return {name: min(own) for name, own in costs.items()}

    def copy(self, query: str, path: Path) -> None:
        self.database.execute(f"COPY ({query}) TO '{path}'")

    def make_tables(self, case: Case, rows: int) -> tuple[Path, Path]:
        """The table without its result column, and with the first few results typed in."""
        plain, typed = self.folder / "plain.csv", self.folder / "typed.csv"
        table = table_sql(case, rows)
        self.copy(table, plain)
        self.copy(
            f"SELECT *, if(id::INT < {1000000 + EXAMPLES}, {case.duckdb}, NULL) AS result FROM ({table})",
            typed,
        )
        return plain, typed

    def peers(self, case: Case, source: Path) -> dict[str, Callable[[Path], object]]:
        is_csv = source.suffix == ".csv"
        frame = scan(source).with_columns(result=case.polars)
        table = f"read_csv('{source}', all_varchar = true)" if is_csv else f"'{source}'"
        return {
            "Polars": lambda out: (
                frame.sink_csv(out) if is_csv else frame.sink_parquet(out, compression="snappy")
            ),
            "DuckDB": lambda out: self.copy(f"SELECT *, {case.duckdb} AS result FROM {table}", out),
        }

    def compare(self, case: Case, rows: int) -> tuple[dict[str, Cost], dict[str, Cost]]:
        plain, typed = self.make_tables(case, rows)
        rule, parquet = self.folder / "rule.json", self.folder / "plain.parquet"
        scan(plain).sink_parquet(parquet, compression="snappy")
        own: dict[str, Callable[[Path], object]] = {
            "fill": lambda out: self.likeso("fill", typed, "--save", rule, "-o", out),
            "apply": lambda out: self.likeso("apply", rule, plain, "-o", out),
        }
        csv = self.race(".csv", own | self.peers(case, plain))
        own = {"apply": lambda out: self.likeso("apply", rule, parquet, "-o", out)}
        return csv, self.race(".parquet", own | self.peers(case, parquet))

    def alone(self, rows: int) -> dict[str, Cost]:
        plain, typed = self.make_tables(CASES[0], rows)
        rule = self.folder / "rule.json"
        return self.race(
            ".csv",
            {
                "fill": lambda out: self.likeso("fill", typed, "--save", rule, "-o", out),
                "apply": lambda out: self.likeso("apply", rule, plain, "-o", out),
            },
        )

    def learn(self, frame: pl.DataFrame, answer: pl.Expr, examples: int) -> Cost:
        """Fills a small table that is hard in some other way."""
        typed, out = self.folder / "typed.csv", self.folder / "out.csv"
        frame.with_columns(result=pl.when(pl.int_range(pl.len()) < examples).then(answer)).write_csv(typed)
        cost = self.likeso("fill", typed, "--column", "result", "-o", out)
        if not scan(out).collect().equals(frame.with_columns(result=answer)):
            sys.exit(f"a wrong rule was learned from {examples} examples in {frame.width} columns")
        return cost


def scan(path: Path) -> pl.LazyFrame:
    return pl.scan_csv(path, infer_schema=False) if path.suffix == ".csv" else pl.scan_parquet(path)


def digest(path: Path) -> tuple[object, ...]:
    """A hash of every cell with its row number, which does not depend on quoting."""
    rows = scan(path).with_row_index().select(pl.struct(pl.all()).hash() % 2**32)
    return rows.sum().collect(engine="streaming").row(0)


def line(*cells: object) -> None:
    print(
        "| " + " | ".join(f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells) + " |",
        flush=True,
    )


def heading(*cells: str) -> None:
    print()
    line(*cells)
    line("---", *["--:"] * (len(cells) - 1))


def lead(costs: dict[str, Cost]) -> float:
    return min(costs["Polars"].seconds, costs["DuckDB"].seconds) / costs["apply"].seconds


def against_peers(bench: Bench, cases: list[Case], rows: int) -> None:
    results = [bench.compare(case, rows) for case in cases]
    heading("CSV", "apply, s", "Polars, s", "DuckDB, s", "Lead", "apply, MB", "fill, s", "fill ÷ apply")
    for case, (csv, _) in zip(cases, results, strict=True):
        apply, fill = csv["apply"], csv["fill"]
        peers = csv["Polars"].seconds, csv["DuckDB"].seconds
        line(
            case.name,
            apply.seconds,
            *peers,
            lead(csv),
            round(apply.megabytes),
            fill.seconds,
            fill.seconds / apply.seconds,
        )
    line("geometric mean", "", "", "", statistics.geometric_mean(lead(csv) for csv, _ in results), "", "", "")
    heading("Parquet", "apply, s", "Polars, s", "DuckDB, s", "Lead", "apply, MB")
    for case, (_, costs) in zip(cases, results, strict=True):
        line(
            case.name,
            *(cost.seconds for cost in costs.values()),
            lead(costs),
            round(costs["apply"].megabytes),
        )
    line("geometric mean", "", "", "", statistics.geometric_mean(lead(costs) for _, costs in results), "")


def scaling(bench: Bench, rows: int) -> None:
    heading("Rows", "apply, s", "apply, MB", "fill, s", "fill, MB")
    for size in (rows, rows * 10):
        costs = bench.alone(size)
        line(
            f"{size:,}",
            *(
                cell
                for name in ("apply", "fill")
                for cell in (costs[name].seconds, round(costs[name].megabytes))
            ),
        )


def learning(bench: Bench) -> None:
    case = CASES[0]
    cursor = bench.database.execute(table_sql(case, 2000))
    frame = pl.DataFrame(cursor.fetchall(), schema=["id", "email", "city"], orient="row")
    email = pl.col("email")
    others = {f"other {n}": pl.col("city").shuffle(n) + " " + pl.col("id").shuffle(n) for n in range(197)}
    prose = pl.concat_str([pl.col("city").shuffle(n) for n in range(160)], separator=" ").str.head(1000)
    long = frame.with_columns(email=prose + " <" + email + "> " + prose)
    heading("Table of 2,000 rows", "fill, s")
    line("1,000 examples", bench.learn(frame, case.polars, 1000).seconds)
    line("200 columns", bench.learn(frame.with_columns(**others), case.polars, 3).seconds)
    line("2,000-character cells", bench.learn(long, email.str.extract("<(.*)>"), 3).seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, required=True)
    parser.add_argument("--rows", type=int, default=5_000_000)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--rule", default="", help="only the rules whose names hold this")
    parser.add_argument("--part", choices=["peers", "scaling", "learning"], help="only this part")
    args = parser.parse_args()
    print(f"Polars {pl.__version__}, DuckDB {duckdb.__version__}, {args.rows:,} rows, best of {args.repeats}")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(args.binary.resolve(), Path(folder), args.repeats)
        if args.part in (None, "peers"):
            against_peers(bench, [case for case in CASES if args.rule in case.name], args.rows)
        if args.part in (None, "scaling"):
            scaling(bench, args.rows)
        if args.part in (None, "learning"):
            learning(bench)


if __name__ == "__main__":
    main()
