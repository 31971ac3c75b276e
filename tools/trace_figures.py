"""Measures `likeso trace` on the routines in examples/trace, and draws docs/trace-accuracy.svg.

cargo build --release && python3 tools/trace_figures.py
"""

import argparse
import inspect
import json
import random
import runpy
import subprocess
import tempfile
import time
from collections.abc import Callable
from itertools import groupby
from pathlib import Path
from statistics import mean
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
RECORDER = runpy.run_path(str(ROOT / "python/likeso/record.py"))
MOST_TRACES = 20
TESTS = 100
MODES = ("steps", "proposed starts", "variables alone", "changes alone")
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#555555")

Routine = Callable[..., object]
Rows = list[dict[str, Any]]


def routines(name: str) -> dict[str, Routine]:
    found = runpy.run_path(str(ROOT / "examples/trace" / name))
    return {name: value for name, value in found.items() if inspect.isfunction(value)}


def random_start(routine: Routine, rng: random.Random) -> dict[str, Any]:
    """As in the paper: integers from -100 to 100, and arrays of five."""
    return {
        name: [rng.randint(-100, 100) for _ in range(5)] if name.isupper() else rng.randint(-100, 100)
        for name in inspect.signature(routine).parameters
    }


def record(routine: Routine, start: dict[str, Any]) -> Rows:
    rows: Rows = RECORDER["record"](routine, **start)
    return rows


def shown(rows: Rows, mode: str) -> Rows:
    if mode in MODES[:2]:
        return rows
    states = [{name: value for name, value in row.items() if name != "step"} for row in rows]
    return states if mode == "variables alone" else [state for state, _ in groupby(states)]


def learn(binary: Path, runs: list[Rows]) -> tuple[dict[str, Any], float]:
    """The report, which is empty if nothing fits, and the milliseconds taken."""
    with tempfile.TemporaryDirectory() as folder:
        table, report = Path(folder, "traces.jsonl"), Path(folder, "report.json")
        table.write_text("".join(json.dumps(row) + "\n" for row in RECORDER["table"](runs)))
        start = time.perf_counter()
        done = subprocess.run([binary, "trace", table, "--report", report], capture_output=True, check=False)
        taken = (time.perf_counter() - start) * 1000
        return (json.loads(report.read_text()) if done.returncode == 0 else {}), taken


def accuracy(source: str, tests: list[tuple[dict[str, Any], Rows]]) -> float:
    """The share of the tests on which the program makes the right changes in the right order."""
    names: dict[str, Any] = {}
    exec(source, names)  # noqa: S102 (running the printed program is the test)
    right = 0
    for start, wanted in tests:
        try:
            right += shown(record(names["program"], start), "changes alone") == wanted
        except (ArithmeticError, LookupError, RuntimeError):
            continue
    return right / len(tests)


def curve(binary: Path, routine: Routine, mode: str, seed: int, times: list[float]) -> list[float]:
    """The accuracy after each further trace, until it is perfect."""
    rng = random.Random(f"{routine.__name__} {seed}")
    starts = [random_start(routine, rng) for _ in range(MOST_TRACES + TESTS)]
    tests = [(start, shown(record(routine, start), "changes alone")) for start in starts[MOST_TRACES:]]
    runs: list[Rows] = []
    scores: list[float] = []
    report: dict[str, Any] = {}
    for start in starts[:MOST_TRACES]:
        if mode == "proposed starts" and report.get("next_start"):
            start = RECORDER["parse_call"](report["next_start"])[1]
        runs.append(shown(record(routine, start), mode))
        report, taken = learn(binary, runs)
        times.append(taken)
        scores.append(accuracy(report.get("rule", ""), tests))
        if scores[-1] == 1:
            break
    return scores


def plot(curves: dict[str, list[float]]) -> str:
    def place(traces: int, share: float) -> tuple[float, float]:
        return 60 + (traces - 1) * 22, round(270 - share * 250, 1)

    parts = ['<rect width="640" height="320" fill="white"/>']
    for share in (0, 0.25, 0.5, 0.75, 1):
        y = place(1, share)[1]
        parts.append(f'<path d="M60 {y}H478" stroke="#ddd"/>')
        parts.append(f'<text x="52" y="{y + 4}" text-anchor="end">{share:.0%}</text>')
    for traces in (1, 5, 10, 15, 20):
        parts.append(f'<text x="{place(traces, 0)[0]}" y="288" text-anchor="middle">{traces}</text>')
    parts.append('<text x="269" y="310" text-anchor="middle">traces</text>')
    parts.append('<text transform="translate(14 145) rotate(-90)" text-anchor="middle">accuracy</text>')
    for n, ((name, shares), colour) in enumerate(zip(curves.items(), COLOURS, strict=True)):
        points = " ".join("{},{}".format(*place(count, share)) for count, share in enumerate(shares, 1))
        parts.append(f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="2"/>')
        parts.append(f'<text x="495" y="{30 + 20 * n}" fill="{colour}">{name}</text>')
    head = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 640 320" font-family="sans-serif" font-size="13">'
    return "\n".join([head, *parts, "</svg>\n"])


def million_states(binary: Path, mode: str) -> float:
    """Seconds for one trace of a loop with a branch."""

    def thirds(n: int, i: int, total: int) -> None:
        while i < n:
            if i % 3 == 0:
                total = total + i
            i = i + 1

    report, taken = learn(binary, [shown(record(thirds, {"n": 300_001, "i": 1, "total": 7}), mode)])
    assert "i % 3" in report["rule"], report
    return taken / 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, default=ROOT / "target/release/likeso")
    parser.add_argument(
        "--runs", type=int, default=25, help="draws for each classic routine; others get a fifth"
    )
    options = parser.parse_args()
    for mode in ("steps", "variables alone"):
        print(f"A million states, {mode}: {million_states(options.bin, mode):.1f} s", flush=True)
    # A wrong program may never stop.
    RECORDER["record"].__globals__["MOST_STATES"] = 2000
    print("| Routines | Shown | Learned | Mean traces | ms, 95th percentile |\n|---|---|---|---|---|")
    for file, runs in (("classic.py", options.runs), ("everyday.py", max(1, options.runs // 5))):
        for mode in MODES:
            times: list[float] = []
            curves = {
                name: [curve(options.bin, routine, mode, seed, times) for seed in range(runs)]
                for name, routine in routines(file).items()
            }
            every = [scores for draws in curves.values() for scores in draws]
            learned, traces = mean(scores[-1] == 1 for scores in every), mean(map(len, every))
            slow = sorted(times)[len(times) * 95 // 100]
            print(f"| {file} | {mode} | {learned:.0%} | {traces:.2f} | {slow:.0f} |", flush=True)
            if (file, mode) == ("classic.py", "steps"):
                means = {
                    name: [
                        mean(scores[min(n, len(scores) - 1)] for scores in draws) for n in range(MOST_TRACES)
                    ]
                    for name, draws in curves.items()
                }
                (ROOT / "docs/trace-accuracy.svg").write_text(plot(means))


if __name__ == "__main__":
    main()
