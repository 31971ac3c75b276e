"""Show it one example, and it does the rest like so.

>>> import likeso
>>> rule = likeso.learn([("Ada Lovelace", "Lovelace, A.")], inputs=["Grace Hopper", "Alan Turing"])
>>> rule("Emmy Noether")
'Noether, E.'
"""

from likeso._edit import Edited, EditRule, edit
from likeso._errors import (
    DoubtWarning,
    ExportError,
    InvalidInputError,
    LikesoError,
    LimitError,
    NothingFitsError,
)
from likeso._extract import Extraction, ExtractRule, extract
from likeso._fill import Rule, fill, learn
from likeso._inspect import Program, profile, trace
from likeso._load import load
from likeso._native import VERSION as __version__

__all__ = [
    "DoubtWarning",
    "EditRule",
    "Edited",
    "ExportError",
    "ExtractRule",
    "Extraction",
    "InvalidInputError",
    "LikesoError",
    "LimitError",
    "NothingFitsError",
    "Program",
    "Rule",
    "__version__",
    "edit",
    "extract",
    "fill",
    "learn",
    "load",
    "profile",
    "trace",
]


def __getattr__(name: str) -> object:
    # Importing Spark takes seconds, so `likeso.spark` is loaded when it is first used.
    if name in ("spark", "record"):
        import importlib

        return importlib.import_module(f"likeso.{name}")
    raise AttributeError(f"module 'likeso' has no attribute {name!r}")
