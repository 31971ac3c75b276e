"""Records the runs of a Python function as traces for `likeso trace`.

    python record.py routines.py gcd "18, 12" "a=35, b=14" > traces.jsonl

Each further argument is one call's arguments, written as in Python. This file needs only the standard library.
"""

import argparse
import ast
import contextlib
import copy
import inspect
import json
import runpy
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from types import FrameType
from typing import Any

END = "end"
COLUMNS = ("trace", "step", "changed")
MOST_STATES = 10_000_000

Value = int | list[int]
Row = dict[str, Value | str]


def record(function: Callable[..., object], /, *args: object, **kwargs: object) -> list[Row]:
    """Calls the function on copies of the arguments, and gives its state before each line and at the end.

    The variables are its integers and its lists of integers. `step` is the line's number.
    """
    code = inspect.unwrap(function).__code__
    rows: list[Row] = []
    watched: list[FrameType] = []

    def see(frame: FrameType, event: str, _: object) -> Any:
        # A recursive call is part of the step that makes it.
        if event == "call" and frame.f_code is code and not watched:
            watched.append(frame)
        if not watched or frame is not watched[0]:
            return None
        if event in ("line", "return"):
            if len(rows) >= MOST_STATES:
                raise RuntimeError(f"{code.co_name} has run for more than {MOST_STATES:,} steps")
            rows.append({"step": frame.f_lineno if event == "line" else END, **_variables(frame)})
        return see

    args, kwargs = copy.deepcopy((args, kwargs))
    previous = sys.gettrace()
    sys.settrace(see)
    try:
        function(*args, **kwargs)
    finally:
        sys.settrace(previous)
    if len(rows) > 1 and _is_return(function, rows[-2]["step"]) and {**rows[-2], "step": END} == rows[-1]:
        del rows[-2]
    return rows


def table(runs: Iterable[list[Row]]) -> list[Row]:
    """Numbers the runs, and gives every row every variable.

    Until it is first set, an integer reads as 0, and a list as its first value.
    """
    runs = list(runs)
    blank: Row = {}
    for row in (row for run in runs for row in run):
        blank.update({name: [] if isinstance(row[name], list) else 0 for name in row if name not in blank})
    rows = []
    for number, run in enumerate(runs, 1):
        lists = {
            name: value for row in reversed(run) for name, value in row.items() if isinstance(value, list)
        }
        state: Row = {"trace": number, **blank, **lists}
        for row in run:
            state = {**state, **row}
            rows.append(state)
    return rows


def _variables(frame: FrameType) -> Row:
    found: Row = {}
    for name, value in frame.f_locals.items():
        column = name + "_" if name in COLUMNS else name
        if isinstance(value, int):
            found[column] = int(value)
        elif isinstance(value, list | tuple) and all(isinstance(item, int) for item in value):
            found[column] = [int(item) for item in value]
    return found


def _is_return(function: Callable[..., object], line: object) -> bool:
    """A `return` is no statement of the routine, and would be taken for a test that went only one way."""
    try:
        lines, first = inspect.getsourcelines(function)
    except OSError:
        return False
    return isinstance(line, int) and lines[line - first].lstrip().split("(")[0].split()[0] == "return"


def parse_call(text: str) -> tuple[list[object], dict[str, object]]:
    """The literal arguments in a text such as `18, b=[1, 2]`."""
    call = ast.parse(f"call({text})", mode="eval").body
    if not isinstance(call, ast.Call):
        raise TypeError(text)
    named = {str(keyword.arg): ast.literal_eval(keyword.value) for keyword in call.keywords}
    return [ast.literal_eval(argument) for argument in call.args], named


def main() -> None:
    parser = argparse.ArgumentParser(description="Record a Python function's runs for `likeso trace`.")
    parser.add_argument("file", type=Path, help="the Python file that defines the function")
    parser.add_argument("function")
    parser.add_argument(
        "calls", nargs="+", metavar="ARGUMENTS", help='one call\'s arguments, such as "a=18, b=12"'
    )
    options = parser.parse_args()
    if not options.file.is_file():
        parser.error(f"there is no file {options.file}")
    try:
        calls = [parse_call(text) for text in options.calls]
    except (SyntaxError, TypeError, ValueError):
        parser.error('write each call\'s arguments as Python literals, such as "18, b=[1, 2]"')
    sys.path.insert(0, str(options.file.resolve().parent))
    # What the function prints must not end up among the traces.
    with contextlib.redirect_stdout(sys.stderr):
        function = runpy.run_path(str(options.file)).get(options.function)
        if not inspect.isfunction(function):
            parser.error(f"{options.file} has no function {options.function}")
        rows = table(record(function, *args, **named) for args, named in calls)
    sys.stdout.writelines(json.dumps(row) + "\n" for row in rows)


if __name__ == "__main__":
    main()
