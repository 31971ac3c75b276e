"""Times each job through the command, the Rust library, Python and the page's API, at three sizes."""

import argparse
import csv
import http.client
import json
import random
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import parse_qs, urlsplit

import polars as pl
from inputs import JOBS

import likeso

SMALL = 200
Result = TypeVar("Result")
Way = Callable[[str, list[Path]], tuple[float, str]]
"""Does a job on its files, and gives the seconds and the result."""


def timed(work: Callable[[], Result]) -> tuple[float, Result]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def plain(job: str, output: str) -> str:
    """Of a table that was written, the part that `Input.is_right` checks."""
    lines = output.splitlines(keepends=True)
    if job == "fill":
        return "".join(line.rpartition(",")[2] for line in lines[1:])
    return "".join(lines[1:]) if job == "extract" else output


def command(binary: Path, job: str, files: list[Path]) -> tuple[float, str]:
    out = files[0].with_name("out" + files[-1].suffix)
    flags: dict[str, list[str | Path]] = {
        "extract": [files[0], "--examples", files[-1]],
        "edit": [files[-1], "--original", files[0]],
    }
    args: list[str | Path] = [binary, job, *flags.get(job, files), "-o", out]
    seconds, _ = timed(lambda: subprocess.run(args, capture_output=True, check=True))
    return seconds, plain(job, out.read_text("utf-8"))


def library(binary: Path, job: str, files: list[Path]) -> tuple[float, str]:
    example = binary.parent / "examples" / f"timed{binary.suffix}"
    done = subprocess.run([example, job, *files], capture_output=True, encoding="utf-8", check=True)
    return float(done.stderr), done.stdout


def python(job: str, files: list[Path]) -> tuple[float, str]:
    texts = [file.read_text("utf-8") for file in files]
    if job == "edit":
        return timed(lambda: likeso.edit(*texts).text)
    if job == "extract":
        seconds, found = timed(lambda: likeso.extract(texts[0], csv.DictReader(texts[1].splitlines())))
        return seconds, "".join(",".join(map(str, record.values())) + "\n" for record in found)
    frame = pl.read_csv(files[0])
    if job == "trace":
        return timed(lambda: likeso.trace(frame).source)
    seconds, filled = timed(lambda: likeso.fill(frame, frame.columns[-1]))
    return seconds, "\n".join(filled[filled.columns[-1]]) + "\n"


class Page:
    """Asks a server of its own what the page would: from the upload to the whole result."""

    def __init__(self, address: str) -> None:
        parts = urlsplit(address.strip())
        self.connection = http.client.HTTPConnection(parts.netloc)
        self.headers = {"x-likeso-token": parse_qs(parts.query)["token"][0]}

    def send(self, path: str, body: bytes) -> bytes:
        self.connection.request("POST", f"/api/{path}", body, self.headers)
        response = self.connection.getresponse()
        if response.status != 200:
            sys.exit(f"{path}: {response.read().decode()}")
        return response.read()

    def ask(self, path: str, **question: object) -> Any:
        answer = self.send(path, json.dumps(question).encode())
        return answer.decode() if path.endswith("download") else json.loads(answer)

    def do(self, job: str, name: str, contents: bytes, second: str) -> str:
        file = json.loads(self.send(f"upload?name={name}", contents))["id"]
        if job == "trace":
            return str(self.ask("trace", file=file)["rule"])
        if job == "edit":
            self.ask("edit/text", file=file)
            parts, at = [], 0
            for change in self.ask("edit", file=file, text=second, refused=[])["changes"]:
                parts += [second[at : change["start"]], change["text"]]
                at = change["end"]
            return "".join(parts) + second[at:]
        if job == "extract":
            columns, *records = csv.reader(second.splitlines())
            self.ask("text", file=file)
            self.ask("extract", file=file, examples={"columns": columns, "records": records})
            return str(
                self.ask("extract/download", file=file, examples={"columns": columns, "records": records})
            )
        table = self.ask("table", file=file)
        targets = [{"name": table["columns"][table["open"]], "typed": {}, "frontier": 100}]
        self.ask("fill", file=file, targets=targets, rows=list(range(1, 81)))
        self.ask("fill/report", file=file, targets=targets)
        return str(self.ask("fill/download", file=file, targets=targets))

    def __call__(self, job: str, files: list[Path]) -> tuple[float, str]:
        contents, second = files[0].read_bytes(), files[-1].read_text("utf-8")
        seconds, output = timed(lambda: self.do(job, files[0].name, contents, second))
        return seconds, plain(job, output)


def measure(ways: dict[str, Way], job: str, size: int, repeats: int) -> list[float]:
    """Each way's best time. They take turns, so that a busy moment does not fall on one alone."""
    made, times = JOBS[job].make(size, random.Random(1)), dict.fromkeys(ways, float("inf"))
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, name) for name in made.files]
        for file, text in zip(files, made.files.values(), strict=True):
            file.write_bytes(text.encode())
        for name, way in list(ways.items()) * repeats:
            seconds, result = way(job, files)
            if not made.is_right(result):
                sys.exit(f"{name}: {job} gives a wrong result at size {size}:\n{result[:600]}")
            times[name] = min(times[name], seconds)
    return list(times.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, required=True)
    parser.add_argument("--scale", type=float, default=1, help="multiplies the two larger sizes")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--job", choices=JOBS, help="only this job")
    args = parser.parse_args()
    warnings.simplefilter("ignore", likeso.DoubtWarning)
    with subprocess.Popen(
        [args.binary, "serve"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as server:
        try:
            ways: dict[str, Way] = {
                "Command": lambda job, files: command(args.binary, job, files),
                "Rust": lambda job, files: library(args.binary, job, files),
                "Python": python,
                "Page": Page(next(iter(server.stdout or ())).decode()),
            }
            print("| Job | Input | " + " | ".join(f"{name}, ms" for name in ways) + " |")
            print("| --- |" + " --: |" * (1 + len(ways)))
            for job in [args.job] if args.job else JOBS:
                large = max(SMALL, round(JOBS[job].large * args.scale))
                for size in (SMALL, large, 10 * large):
                    cells = [f"{1000 * seconds:,.0f}" for seconds in measure(ways, job, size, args.repeats)]
                    print(f"| {job} | {size:,} {JOBS[job].unit} | {' | '.join(cells)} |", flush=True)
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
