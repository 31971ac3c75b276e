"""What every result says about itself: as attributes, as a warning, and in a notebook."""

from __future__ import annotations

import warnings
from typing import Any

from likeso._errors import DoubtWarning

CHECKS_IN_WARNING = 3


def parse(text: str) -> Any:
    import json

    return json.loads(text)


def warn(report: dict[str, Any], unit: str, notes: list[str] | None = None) -> None:
    """Warns the caller of the function that calls this, unless the report is sure."""
    if report["sure"]:
        return
    lines = [*(notes or []), f"{report['confidence']:.0%} likely that every {unit} is right."]
    if report["unfilled"]:
        lines.append(f"The rule could not handle {report['unfilled']} of them.")
    for check in report["check"][:CHECKS_IN_WARNING]:
        candidates = " or ".join(map(repr, check["candidates"]))
        lines.append(f"  {unit} {check['row']}: {check['why']}{': ' if candidates else ''}{candidates}")
    warnings.warn("\n".join(lines), DoubtWarning, stacklevel=3)


class Reported:
    """A result with its report."""

    _unit = "row"

    def __init__(self, report: dict[str, Any]) -> None:
        self.report = report
        """The report, as the command's --report writes it."""

    @property
    def english(self) -> str:
        """The rule in English."""
        return str(self.report["rule"])

    @property
    def sure(self) -> bool:
        """Whether no row needs a look."""
        return bool(self.report["sure"])

    @property
    def confidence(self) -> float:
        """The estimated probability that every row is right."""
        return float(self.report["confidence"])

    @property
    def check(self) -> list[dict[str, Any]]:
        """The rows most worth a look, best first, each with its `row` (from 1), `why` and `candidates`."""
        return list(self.report["check"])

    def __repr__(self) -> str:
        verdict = "sure" if self.sure else f"{len(self.check)} to check"
        return f"<likeso.{type(self).__name__}: {self.english} ({verdict})>"

    def _repr_html_(self) -> str:
        from html import escape

        def row(tag: str, *cells: object) -> str:
            return (
                "<tr>"
                + "".join(f"<{tag} style='text-align: left'>{escape(str(c))}</{tag}>" for c in cells)
                + "</tr>"
            )

        verdict = "Sure" if self.sure else f"Not sure: {self.confidence:.0%} likely that all is right"
        rows = [row("td", c["row"], c["why"], " or ".join(map(repr, c["candidates"]))) for c in self.check]
        table = f"<table>{row('th', self._unit, 'why', 'candidates')}{''.join(rows)}</table>" if rows else ""
        return f"<div class='tex2jax_ignore mathjax_ignore'><pre>{escape(self.english)}</pre><p>{verdict}</p>{table}</div>"
