"""Reads saved rules."""

from __future__ import annotations

import os
from typing import Any

from likeso._edit import EditRule
from likeso._errors import InvalidInputError, LikesoError
from likeso._extract import ExtractRule
from likeso._fill import Rule
from likeso._report import parse


def load(path: str | os.PathLike[str]) -> Any:
    """Reads a rule that `save` or the command's --save wrote: a Rule, ExtractRule or EditRule.

    A file with rules for several columns gives a list of them. Raises InvalidInputError if it is damaged.
    """
    try:
        with open(path, encoding="utf-8-sig") as file:
            return _rule(parse(file.read()))
    except (LikesoError, ValueError, RecursionError) as error:
        raise InvalidInputError(f"{os.fspath(path)} is not a rule that can be read: {error}") from None


def _rule(saved: Any) -> Any:
    import json

    if isinstance(saved, dict) and isinstance(saved.get("rules"), list):
        return [_rule(one) for one in saved["rules"]]
    job = saved.get("job") if isinstance(saved, dict) else None
    kind = EditRule if job == "edit" else ExtractRule if job == "extract" else Rule
    return kind._from_json(json.dumps(saved))
