"""Rules that make a column from others."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

from likeso import _data, _native
from likeso._errors import InvalidInputError
from likeso._report import Reported, parse, warn
from likeso._saved import Saved

Frame = TypeVar("Frame")


class Rule(Reported, Saved[_native.FillRule]):
    """A learned rule. Call it on one row's values, or `apply` it to many."""

    _kind = _native.FillRule

    def __init__(self, native: _native.FillRule, report: dict[str, Any] | None = None) -> None:
        if report is None:
            report = parse(native.apply([])[1])
            report["sure"] = report["confidence"] >= _native.SURE
        Reported.__init__(self, report)
        Saved.__init__(self, native)
        self.columns = native.columns()
        """The names of the input columns that it was learned with."""
        self.reads = [self.columns[index] for index in native.reads()]
        """Those of them that it needs."""

    def _needed(self, given: Sequence[Any]) -> list[Any]:
        """Of values for all the columns, or for those that it reads, the latter."""
        if len(given) == len(self.columns):
            return [given[index] for index in self._native.reads()]
        if len(given) != len(self.reads):
            raise InvalidInputError(f"the rule reads {self.reads}, and was given {len(given)} inputs")
        return list(given)

    def __call__(self, *values: object) -> str | None:
        """The result for one row, or None if the rule cannot handle it or its inputs are all null."""
        if len(values) == len(self.columns) and all(type(value) is str for value in values):
            return self._native.call(list(map(str, values)))
        columns = [_native.Column.from_list([value]) for value in self._needed(values) or values]
        return self._native.apply(columns)[0].to_list()[0]

    def apply(self, data: Any) -> Any:
        """The results for a column, a frame or a list of rows, as the same library's kind of column.

        A row that the rule cannot handle is null. Such rows, and those of a shape that the rule never
        saw, give a DoubtWarning.
        """
        named = _data.named_columns(data)
        if named is None:
            given = _data.unnamed_columns(data)
            inputs = self._needed(given) or given
        elif len(named) == 1 and len(self.columns) == 1:
            inputs = list(named.values())
        else:
            inputs = [_data.pick(named, name) for name in self.reads] or list(named.values())
        is_polars = _data.library(inputs[0]) == "polars"
        result, report = self._native.apply([_data.column(values) for values in inputs], views=is_polars)
        warn(parse(report), "row")
        return _data.like(inputs[0], result)

    def to_python(self) -> str:
        """The rule as a function `program` that needs only the standard library. Raises ExportError."""
        return self._native.python()

    def to_sql(self) -> str:
        """The rule as one DuckDB expression over the input columns. Raises ExportError."""
        return self._native.sql()

    def __reduce__(self) -> tuple[Any, ...]:
        return self._from_json, (self.to_json(), self.report)


def _read_weights(path: str | os.PathLike[str] | None) -> str | None:
    if path is None:
        return None
    with open(path, encoding="utf-8-sig") as file:
        return file.read()


def learn(
    examples: Iterable[tuple[Any, Any]] | Mapping[Any, Any],
    inputs: Any = None,
    *,
    frontier: int | None = None,
    weights: str | os.PathLike[str] | None = None,
) -> Rule:
    """Learns a rule from pairs of an input and its result. An input of several values is a tuple.

    `inputs` is the data that the rule is for: a column, a frame or a list of rows. It settles much that
    one example leaves open, and the rule's `check` counts its rows. Raises NothingFitsError.
    """
    pairs = []
    for pair in examples.items() if isinstance(examples, Mapping) else examples:
        if not isinstance(pair, (list, tuple)) or len(pair) != 2:
            raise InvalidInputError(f"an example is a pair of an input and its result, not {pair!r}")
        *cells, output = _data.texts(
            [*(pair[0] if isinstance(pair[0], (list, tuple)) else pair[:1]), pair[1]]
        )
        pairs.append((cells, output))

    named = _data.named_columns(inputs)
    given = list(named.values()) if named else [] if inputs is None else _data.unnamed_columns(inputs)
    width = len(pairs[0][0]) if pairs else len(given)
    own_name = getattr(inputs, "name", None) if width == 1 and not named else None
    names = [str(own_name or "input")] if width == 1 else [f"input{number + 1}" for number in range(width)]
    names = list(named) if named and len(named) == width else names

    columns = [_data.column(values) for values in given]
    native = _native.learn(names, pairs, columns, None, frontier, _read_weights(weights))
    _, report = native.apply([columns[index] for index in native.reads() if columns] or columns, doubts=True)
    rule = Rule(native, parse(report))
    warn(rule.report, "row", native.notes())
    return rule


def learn_column(
    frame: Any,
    column: str,
    from_: Sequence[str] | str | None,
    frontier: int | None = None,
    weights: str | os.PathLike[str] | None = None,
) -> tuple[Rule, Any]:
    """The rule for a frame's column, and the frame completed by it."""
    named = _data.named_columns(frame)
    if named is None:
        raise InvalidInputError("fill takes a pandas or Polars frame, an Arrow table, or a dict of lists")
    target = _data.pick(named, column)
    wanted = [from_] if isinstance(from_, str) else from_
    names = [name for name in named if name != column] if wanted is None else list(wanted)
    inputs, typed = [_data.column(_data.pick(named, name)) for name in names], _data.column(target)

    native = _native.learn(names, [], inputs, (column, typed), frontier, _read_weights(weights))
    read = [inputs[index] for index in native.reads()]
    result, report = native.apply(read, typed, views=_data.library(frame) == "polars", doubts=True)
    return Rule(native, parse(report)), _data.with_column(frame, column, _data.like(target, result, column))


def fill(
    frame: Frame,
    column: str,
    from_: Sequence[str] | str | None = None,
    *,
    save: str | os.PathLike[str] | None = None,
    frontier: int | None = None,
    weights: str | os.PathLike[str] | None = None,
) -> Frame:
    """A copy of the frame, with the nulls in `column` filled like its other cells.

    `from_` names the columns that the rule may read, and `save` a file to keep it in. A row that the rule
    cannot handle stays null. Doubts give a DoubtWarning. Raises NothingFitsError.
    """
    completed: Frame
    rule, completed = learn_column(frame, str(column), from_, frontier, weights)
    if save is not None:
        rule.save(save)
    warn(rule.report, "row", rule._native.notes())
    return completed
