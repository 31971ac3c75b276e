"""Rules that make a table from text."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from likeso import _data, _native
from likeso._errors import InvalidInputError
from likeso._report import Reported, parse, warn, write_whole

Record = dict[str, str | None]


class ExtractRule:
    """A learned way to find records in text."""

    def __init__(self, native: _native.ExtractRule) -> None:
        self._native = native
        self.columns = native.columns()
        """The names of the columns that it makes."""

    def apply(self, text: str) -> Extraction:
        """The text's records. Lines that look like records but gave none give a DoubtWarning."""
        extraction = Extraction(self, *self._native.apply(text))
        warn(extraction.report, "line")
        return extraction

    def to_json(self) -> str:
        """The rule as `save` writes it."""
        return self._native.to_json()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the file that `likeso.load` and `likeso apply` read."""
        write_whole(path, self.to_json())

    def __repr__(self) -> str:
        return f"<likeso.ExtractRule: {self._native.english()}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self.to_json(),)


def _restore(text: str) -> ExtractRule:
    return ExtractRule(_native.ExtractRule.from_json(text))


class Extraction(Reported):
    """The records found in a text, with their rule. `pandas.DataFrame(extraction.records)` is the table."""

    _unit = "line"

    def __init__(self, rule: ExtractRule, rows: list[list[str | None]], report: str) -> None:
        super().__init__(parse(report))
        self.rule = rule
        self.records: list[Record] = [dict(zip(rule.columns, row, strict=True)) for row in rows]

    def __iter__(self) -> Iterator[Record]:
        return iter(self.records)

    def __len__(self) -> int:
        return len(self.records)

    def __getitem__(self, index: int) -> Record:
        return self.records[index]


def extract(
    text: str,
    examples: Iterable[Mapping[str, object]] | Mapping[str, object] = (),
    *,
    first: int = 0,
    not_: Iterable[Mapping[str, object]] = (),
) -> Extraction:
    """Finds the records in a text that are like the examples, which are records typed as values.

    The first `first` examples are exactly the text's first records, and those in `not_` must not come
    out. Without examples it proposes columns. Raises NothingFitsError.
    """
    shown, unwanted = [examples] if isinstance(examples, Mapping) else list(examples), list(not_)
    columns = list(dict.fromkeys(name for record in shown for name in record))
    if first > len(shown) or any(name not in columns for record in unwanted for name in record):
        raise InvalidInputError("`first` counts examples, and `not_` has only their columns")
    rows = [_data.texts([record.get(name) for name in columns]) for record in (*shown, *unwanted)]
    native, table, notes = _native.extract(text, columns, rows[: len(shown)], first, rows[len(shown) :])
    extraction = Extraction(ExtractRule(native), *table)
    warn(extraction.report, "line", notes)
    return extraction
