"""What the rules of all jobs share: they can be saved and pickled."""

from __future__ import annotations

import os
from typing import Any, ClassVar, Generic, TypeVar

from likeso import _native

Native = TypeVar("Native", _native.FillRule, _native.ExtractRule, _native.EditRule)


class Saved(Generic[Native]):
    """A rule, around its native form."""

    _kind: ClassVar[Any]
    """The class of that form."""

    def __init__(self, native: Native) -> None:
        self._native: Native = native

    @classmethod
    def _from_json(cls, text: str, *more: Any) -> Any:
        return cls(cls._kind.from_json(text), *more)

    def to_json(self) -> str:
        """The rule as `save` writes it."""
        return self._native.to_json()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the file that `likeso.load` and `likeso apply` read. A failure leaves the old file whole."""
        target = os.path.realpath(path)
        temporary = f"{target}.{os.urandom(6).hex()}.tmp"
        try:
            with open(temporary, "x", encoding="utf-8", newline="") as file:
                if os.path.exists(target):
                    os.chmod(temporary, os.stat(target).st_mode)
                file.write(self.to_json())
            os.replace(temporary, target)
        finally:
            if os.path.exists(temporary):
                os.remove(temporary)

    def __repr__(self) -> str:
        return f"<likeso.{type(self).__name__}: {self._native.english()}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return self._from_json, (self.to_json(),)
