"""The patterns in a column, and the program behind traces."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import chain
from typing import Any

from likeso import _data, _native
from likeso._report import Reported, parse, warn


def profile(column: Any) -> list[dict[str, Any]]:
    """A column's patterns, commonest first: each has a `pattern`, `count`, `samples`, `rows` and `outlier`."""
    patterns: list[dict[str, Any]] = parse(_native.profile(_data.column(column)))["patterns"]
    return patterns


class Program(Reported):
    """A program recovered from traces. Its report also has `open` statements and a `next_start`."""

    @property
    def source(self) -> str:
        """A Python function `program`, whose parameters are the variables."""
        return self.english

    def __str__(self) -> str:
        return self.source


def trace(states: Any) -> Program:
    """Recovers a program from a frame of states, or a list of them as dicts. Raises NothingFitsError."""
    named = _data.named_columns(states)
    if named is None:
        given: list[Mapping[str, object]] = list(states)
        names = dict.fromkeys(chain.from_iterable(given))
        named = {name: [state.get(name) for state in given] for name in names}

    def cell(value: Any) -> object:
        plain = value.tolist() if hasattr(value, "tolist") else value
        is_names = isinstance(plain, (list, tuple)) and any(isinstance(item, str) for item in plain)
        return " ".join(plain) if is_names else list(plain) if isinstance(plain, tuple) else plain

    def cells(values: Any) -> _native.Column:
        kind = str(getattr(values, "dtype", None) or getattr(values, "type", None)).lower()
        if kind in ("int64", "string", "str") and _data.library(values) != "numpy":
            return _data.column(values)
        listed = getattr(values, "to_pylist", None) or getattr(values, "to_list", None)
        plain = list(listed() if listed else values)
        is_scalar = set(map(type, plain)) <= {int, float, str, type(None)}
        return _native.Column.from_list(plain if is_scalar else list(map(cell, plain)))

    program = Program(parse(_native.trace(list(named), list(map(cells, named.values())))))
    warn(program.report, "row")
    return program
