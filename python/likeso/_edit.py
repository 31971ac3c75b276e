"""Rules that finish a repetitive edit."""

from __future__ import annotations

from likeso import _native
from likeso._report import Reported, parse, warn
from likeso._saved import Saved


class EditRule(Saved[_native.EditRule]):
    """A learned edit."""

    _kind = _native.EditRule

    def apply(self, text: str) -> Edited:
        """Makes the edit at every place in the text. Doubtful places give a DoubtWarning."""
        edited = Edited(self, *self._native.apply(text))
        warn(edited.report, "line")
        return edited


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
