"""A gdb command that records a compiled function's runs as traces for `likeso trace`.

    gdb -batch -x record_gdb.py -ex 'likeso-record FUNCTION OUTPUT.jsonl [POINTER:LENGTH]...' ./program

Each call of the function is one run. Compile with `-g -O0`, so that each line is a step and each
variable has a home.
"""

import json
import os
from typing import Any

import gdb  # type: ignore[import-not-found, import-untyped, unused-ignore]

COLUMNS = ("trace", "step", "changed")
INTEGERS = (gdb.TYPE_CODE_INT, gdb.TYPE_CODE_CHAR, gdb.TYPE_CODE_BOOL, gdb.TYPE_CODE_ENUM)

Row = dict[str, int | str | list[int]]


def read(value: Any, length: str | None) -> int | list[int] | None:
    """An integer or an array of them, and None for anything else."""
    kind = value.type.strip_typedefs()
    if value.is_optimized_out:
        raise gdb.GdbError("a variable was optimised away: compile with -g -O0")
    if kind.code in INTEGERS:
        return int(value)
    if kind.code == gdb.TYPE_CODE_ARRAY and kind.target().strip_typedefs().code in INTEGERS:
        return [int(value[n]) for n in range(kind.range()[1] + 1)]
    if kind.code == gdb.TYPE_CODE_PTR and length:
        return [int(value[n]) for n in range(int(length))]
    return None


def variables(frame: Any, lengths: dict[str, str]) -> Row:
    """The variables in scope, parameters first. An inner one hides an outer one of the same name."""
    blocks = [frame.block()]
    while blocks[0].function is None:
        blocks.insert(0, blocks[0].superblock)
    found: Row = {}
    for symbol in (
        symbol for block in blocks for symbol in block if symbol.is_variable or symbol.is_argument
    ):
        value = read(symbol.value(frame), lengths.get(symbol.name))
        if value is not None:
            found[symbol.name + "_" * (symbol.name in COLUMNS)] = value
    return found


def record_call(lengths: dict[str, str]) -> list[Row]:
    """Steps through the call at which the program is stopped."""
    frame = gdb.selected_frame()
    # Lengths are taken once, since the function may count them down.
    lengths = {name: str(int(gdb.parse_and_eval(length))) for name, length in lengths.items()}
    rows: list[Row] = []
    while gdb.selected_inferior().pid and frame.is_valid():
        rows.append({"step": frame.find_sal().line, **variables(frame, lengths)})
        gdb.execute("next", to_string=True)
    # The last line is the closing brace. A `return` just before it changes nothing, and is no test.
    if len(rows) > 2 and rows[-2] == {**rows[-1], "step": rows[-2]["step"]}:
        source = gdb.execute(f"list {rows[-2]['step']},{rows[-2]['step']}", to_string=True)
        if source.split("\t", 1)[-1].strip().startswith("return"):
            del rows[-2]
    rows[-1]["step"] = "end"
    return rows


def write(runs: list[list[Row]], path: str) -> None:
    """Gives every row every variable: out of its scope, one keeps the nearest value that it had."""
    anywhere = {name: value for run in runs for row in run for name, value in row.items()}
    with open(path + ".tmp", "w") as file:
        for number, run in enumerate(runs, 1):
            state: Row = {"trace": number, **anywhere}
            for row in reversed(run):
                state.update(row)
            for row in run:
                state.update(row)
                file.write(json.dumps(state) + "\n")
    os.replace(path + ".tmp", path)


class Record(gdb.Command):  # type: ignore[misc, unused-ignore]
    """Run the program, and record every call of a function for `likeso trace`.

    Usage: likeso-record FUNCTION OUTPUT.jsonl [POINTER:LENGTH]...
    POINTER:LENGTH records a pointer as an array. LENGTH is an expression, such as a parameter's name.
    """

    def __init__(self) -> None:
        super().__init__("likeso-record", gdb.COMMAND_USER)

    def invoke(self, argument: str, from_tty: bool) -> None:
        words = gdb.string_to_argv(argument)
        if len(words) < 2 or not all(":" in word for word in words[2:]):
            raise gdb.GdbError("usage: likeso-record FUNCTION OUTPUT.jsonl [POINTER:LENGTH]...")
        function, path, *pointers = words
        if not (gdb.lookup_global_symbol(function) or gdb.lookup_static_symbol(function)):
            raise gdb.GdbError(
                f"no debug information for {function}: check its name, and compile with -g -O0"
            )
        lengths = dict(pointer.split(":", 1) for pointer in pointers)
        gdb.execute("set suppress-cli-notifications on")
        entry = gdb.Breakpoint(function, internal=True)
        gdb.execute("run", to_string=True)
        runs = []
        while gdb.selected_inferior().pid:
            if gdb.selected_frame().name() != function:
                raise gdb.GdbError(f"the program stopped outside {function}, as on a crash")
            # A loop may lead back to the first line, and a recursive call is part of the step that makes it.
            entry.enabled = False
            runs.append(record_call(lengths))
            entry.enabled = True
            if gdb.selected_inferior().pid:
                gdb.execute("continue", to_string=True)
        if not runs:
            raise gdb.GdbError(f"the program never called {function}")
        write(runs, path)
        print(f"recorded {len(runs)} calls of {function} in {path}")


Record()
