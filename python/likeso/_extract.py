"""Rules that make a table from text."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping

from likeso import _data, _native
from likeso._errors import InvalidInputError
from likeso._report import Reported, parse, warn
from likeso._saved import Saved

Record = dict[str, str | None]


class ExtractRule(Saved[_native.ExtractRule]):
    """A learned way to find records in text."""

    _kind = _native.ExtractRule

    def __init__(self, native: _native.ExtractRule) -> None:
        super().__init__(native)
        self.columns = native.columns()
        """The names of the columns that it makes."""

    def apply(self, text: str) -> Extraction:
        """The text's records. Lines that look like records but gave none give a DoubtWarning."""
        extraction = Extraction(self, *self._native.apply(text))
        warn(extraction.report, "line")
        return extraction


class Extraction(Reported):
    """The records found in a text, with their rule. `pandas.DataFrame(extraction.records)` is the table."""

    _unit = "line"

    def __init__(self, rule: ExtractRule, records: list[Record], report: str) -> None:
        super().__init__(parse(report))
        self.rule = rule
        self.records = records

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
