"""Learns each task, and holds its exported Python and SQL to the engine's results on every row.

python tools/check_exports.py corpus/fill/*.jsonl
"""

import json
import sys
import warnings
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import duckdb

import likeso

MOST_EXAMPLES = 10

Row = list[str]
Results = list[str | None]


def solve(rows: list[Row], outputs: list[str]) -> likeso.Rule | None:
    """The rule that a user gets by correcting the first mistake until there is none."""
    shown = [0]
    while len(shown) <= min(MOST_EXAMPLES, len(rows) - 1):
        try:
            rule = likeso.learn([(rows[index], outputs[index]) for index in shown], inputs=rows)
            results = [rule(*row) or "" for row in rows]
        except likeso.NothingFitsError:
            rule, results = None, [outputs[index] if index in shown else "\0" for index in range(len(rows))]
        wrong = [index for index, result in enumerate(results) if result != outputs[index]]
        if not wrong or all(index in shown for index in wrong):
            return None if wrong else rule
        shown.append(next(index for index in wrong if index not in shown))
    return None


def by_python(rule: likeso.Rule, rows: list[Row]) -> Results:
    names: dict[str, Any] = {}
    exec(rule.to_python(), names)  # noqa: S102 (running the export is the point)
    return [names["program"](*(row[rule.columns.index(name)] for name in rule.reads)) for row in rows]


def by_sql(rule: likeso.Rule, rows: list[Row]) -> Results:
    quoted = ['"' + name.replace('"', '""') + '"' for name in rule.columns]
    table = ", ".join(f"unnest(?::VARCHAR[]) AS {name}" for name in quoted)
    columns = [list(column) for column in zip(*rows, strict=True)]
    return [
        row[0] for row in duckdb.execute(f"SELECT {rule.to_sql()} FROM (SELECT {table})", columns).fetchall()
    ]


LANGUAGES: dict[str, Callable[[likeso.Rule, list[Row]], Results]] = {"Python": by_python, "SQL": by_sql}


def differences(rule: likeso.Rule, language: str, rows: list[Row]) -> list[str]:
    """Raises ExportError if the rule has no translation."""
    pairs = zip(rows, LANGUAGES[language](rule, rows), strict=True)
    return [
        f"{row} gives {got!r} in {language}, not {rule(*row)!r}" for row, got in pairs if got != rule(*row)
    ]


def read_tasks(path: Path) -> dict[str, tuple[list[Row], list[str]]]:
    tasks = map(json.loads, path.read_bytes().splitlines())
    return {
        task["id"]: (
            [[cell or "" for cell in row["in"]] for row in task["rows"]],
            [row["out"] or "" for row in task["rows"]],
        )
        for task in tasks
    }


def main() -> int:
    warnings.simplefilter("ignore", likeso.DoubtWarning)
    counts: Counter[str] = Counter()
    for name, (rows, outputs) in (task for path in sys.argv[1:] for task in read_tasks(Path(path)).items()):
        if rule := solve(rows, outputs):
            counts["solved"] += 1
            for language in LANGUAGES:
                try:
                    found = differences(rule, language, rows)
                except likeso.ExportError as error:
                    counts[str(error)] += 1
                    continue
                counts[f"{language}: {'different' if found else 'exact'}"] += 1
                print(*(f"{name}: {rule.english}: {line}\n" for line in found[:1]), end="")
    for what, count in counts.most_common():
        print(f"{count:5} {count / counts['solved']:6.1%}  {what}")
    return any(what.endswith("different") for what in counts)


if __name__ == "__main__":
    sys.exit(main())
