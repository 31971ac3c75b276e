"""Measures `likeso edit`: places and actions needed, and `apply` beside `sed -E`."""

import argparse
import filecmp
import json
import subprocess
import tempfile
import time
from pathlib import Path

from scenarios import ROWS, SCENARIOS

CORPUS = Path(__file__).resolve().parents[2] / "corpus" / "edit"
MOST_PLACES = 6
# A line of the text, the same line edited, and the script that does it.
JOBS = {
    "rename": ("  x = old_name({word}, {n});", "  x = fresh({word}, {n});", r"s/\bold_name\b/fresh/g"),
    "swap arguments": (
        '  check({word}, "{name}");',
        '  expect("{name}").is({word});',
        r"s/check\(([^,]*), (.*)\);/expect(\2).is(\1);/",
    ),
    "move a field": ("{word}|{name}|{n}", "{name}|{n}|{word}", r"s/^([^|]*)\|(.*)$/\2|\1/"),
}


def edit(binary: Path, folder: Path, *args: str) -> str:
    done = subprocess.run([binary, "edit", *args], cwd=folder, capture_output=True, check=False)
    return done.stdout.decode()


def edited(parts: list[str | list[str]], places: int) -> str:
    changing = [index for index, part in enumerate(parts) if not isinstance(part, str)][:places]
    return "".join(part if isinstance(part, str) else part[at in changing] for at, part in enumerate(parts))


def places(binary: Path, folder: Path) -> None:
    needed = []
    for line in (line for path in CORPUS.glob("*.jsonl") for line in path.read_text().splitlines()):
        parts = json.loads(line)["parts"]
        count = sum(not isinstance(part, str) for part in parts)
        (folder / "old").write_text(edited(parts, 0))
        needed.append(MOST_PLACES + 1)
        for shown in range(1, min(MOST_PLACES + 1, count)):
            (folder / "new").write_text(edited(parts, shown))
            if edit(binary, folder, "new", "--original", "old") == edited(parts, count):
                needed[-1] = shown
                break
    within = [round(100 * sum(n <= most for n in needed) / len(needed), 1) for most in (1, 2, 3)]
    print(f"right within 1, 2 and 3 places: {within}%; mean {sum(needed) / len(needed):.2f}")


def actions(binary: Path, folder: Path) -> None:
    for name, scenario in SCENARIOS.items():
        trace, finished = scenario.trace()
        (folder / "text").write_text(scenario.text)
        for count in range(len(scenario.steps), len(trace) + 1):
            (folder / "actions").write_text("".join(json.dumps(action) + "\n" for action in trace[:count]))
            if edit(binary, folder, "text", "--actions", "actions") == finished:
                break
        print(f"| {name} | {count} of {len(trace)}, {count / len(scenario.steps):.2f} | {scenario.paper} |")


def timed(command: list[str | Path], folder: Path, output: str, runs: int) -> float:
    seconds = []
    for _ in range(runs):
        with (folder / output).open("wb") as sink:
            start = time.perf_counter()
            subprocess.run(command, cwd=folder, stdout=sink, stderr=subprocess.DEVNULL, check=True)
            seconds.append(time.perf_counter() - start)
    return min(seconds)


def speed(binary: Path, folder: Path, megabytes: int, runs: int) -> None:
    for job, (before, after, script) in JOBS.items():
        old, new = (
            [f"{line}\n# a remark on {w}\n".format(name=name, word=w, n=n) for name, w, n in ROWS]
            for line in (before, after)
        )
        (folder / "old").write_text("".join(old))
        (folder / "new").write_text("".join(new[:2] + old[2:]))
        edit(binary, folder, "new", "--original", "old", "--save", "rule.json")
        (folder / "big").write_text("".join(old) * (megabytes * 10**6 // len("".join(old))))
        ours = timed([binary, "apply", "rule.json", "big"], folder, "ours", runs)
        theirs = timed(["env", "LC_ALL=C", "sed", "-E", script, "big"], folder, "theirs", runs)
        if not filecmp.cmp(folder / "ours", folder / "theirs", shallow=False):
            raise SystemExit(f"{job}: the results differ")
        print(f"| {job} | {ours:.2f} s | {theirs:.2f} s | {theirs / ours:.1f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, required=True)
    parser.add_argument("--only", choices=["places", "actions", "speed"])
    parser.add_argument("--megabytes", type=int, default=100)
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        binary, folder = args.binary.resolve(), Path(name)
        if args.only in (None, "places"):
            places(binary, folder)
        if args.only in (None, "actions"):
            actions(binary, folder)
        if args.only in (None, "speed"):
            speed(binary, folder, args.megabytes, args.runs)


if __name__ == "__main__":
    main()
