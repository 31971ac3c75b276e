"""Rules that finish a repetitive edit."""

from __future__ import annotations

import os
from typing import Any

from likeso import _native
from likeso._report import Reported, parse, warn, write_whole


class EditRule:
    """A learned edit."""

    def __init__(self, native: _native.EditRule) -> None:
        self._native = native

    def apply(self, text: str) -> Edited:
        """Makes the edit at every place in the text. Doubtful places give a DoubtWarning."""
        edited = Edited(self, *self._native.apply(text))
        warn(edited.report, "line")
        return edited

    def to_json(self) -> str:
        """The rule as `save` writes it."""
        return self._native.to_json()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the file that `likeso.load` and `likeso apply` read."""
        write_whole(path, self.to_json())

    def __repr__(self) -> str:
        return f"<likeso.EditRule: {self._native.english()}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self.to_json(),)


def _restore(text: str) -> EditRule:
    return EditRule(_native.EditRule.from_json(text))


class Edited(Reported):
    """A finished text, with its rule."""

    _unit = "line"

    def __init__(self, rule: EditRule, text: str, report: str) -> None:
        super().__init__(parse(report))
        self.rule = rule
        self.text = text

    def __str__(self) -> str:
        return self.text


def edit(original: str, started: str) -> Edited:
    """Finishes the edit that was begun in `started`, a copy of `original`. Raises NothingFitsError."""
    native, text, report, notes = _native.edit(original, started)
    edited = Edited(EditRule(native), text, report)
    warn(edited.report, "line", notes)
    return edited
