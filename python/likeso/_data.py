"""Takes columns out of lists, pandas, Polars and Arrow, and puts results back in the same kind.

None of those libraries is imported unless the caller's data came from it.
"""

from __future__ import annotations

import sys
from collections.abc import Mapping
from typing import Any

from likeso._errors import InvalidInputError
from likeso._native import Column


def library(data: object) -> str:
    """The library that the data's class, or one of its bases, is from; or "" for plain Python."""
    modules = (kind.__module__.partition(".")[0] for kind in type(data).__mro__)
    return next((module for module in modules if module in ("pandas", "polars", "pyarrow", "numpy")), "")


def texts(values: list[object]) -> list[str]:
    """The values as a rule reads them."""
    return [text or "" for text in Column.from_list(values).to_list()]


def column(data: Any) -> Column:
    if isinstance(data, (str, bytes)):
        raise InvalidInputError("a column is a list of values; for one value, call the rule itself")
    if library(data) == "pandas":
        return _pandas_column(data)
    if hasattr(data, "__arrow_c_stream__") or hasattr(data, "__arrow_c_array__"):
        return Column.from_arrow(data)
    return Column.from_list(data if isinstance(data, list) else list(data))


def _pandas_column(series: Any) -> Column:
    if series.dtype != object:
        try:
            import pyarrow
        except ImportError:
            pass
        else:
            return Column.from_arrow(pyarrow.array(series, from_pandas=True))
    return Column.from_list(series.to_numpy(dtype=object, na_value=None).tolist())


def named_columns(data: Any) -> dict[str, Any] | None:
    """The columns of a frame, a table or a dict by their names; or None if the data is none of those."""
    if isinstance(data, Mapping):
        pairs = list(data.items())
    elif library(data) == "pyarrow" and hasattr(data, "column_names"):
        pairs = list(zip(data.column_names, data.columns, strict=True))
    elif type(data).__name__ == "LazyFrame":
        raise InvalidInputError("a LazyFrame has no rows yet: collect it, or use the rule in map_batches")
    elif library(data) in ("pandas", "polars") and hasattr(type(data), "columns"):
        pairs = [(name, data[name]) for name in data.columns]
    else:
        return None
    columns = {str(name): values for name, values in pairs}
    if len(columns) < len(pairs):
        raise InvalidInputError("two columns have the same name")
    return columns


def unnamed_columns(data: Any) -> list[Any]:
    """One column, or those of a list of rows."""
    if isinstance(data, (list, tuple)) and data and isinstance(data[0], (list, tuple)):
        if any(not isinstance(row, (list, tuple)) or len(row) != len(data[0]) for row in data):
            raise InvalidInputError("the rows differ in their number of values")
        return [list(values) for values in zip(*data, strict=True)]
    return [data]


def pick(columns: dict[str, Any], name: str) -> Any:
    if name not in columns:
        raise InvalidInputError(f"there is no column {name!r}; the columns are {list(columns)}")
    return columns[name]


def like(model: Any, result: Column, name: str | None = None) -> Any:
    """The result as the kind of column that the model is."""
    kind = library(model)
    if kind == "polars":
        polars = sys.modules["polars"]
        series = polars.Series(result.to_arrow()).alias(model.name if name is None else name)
        return series.cast(polars.Categorical) if model.dtype in (polars.Categorical, polars.Enum) else series
    if kind == "pyarrow":
        pyarrow = sys.modules["pyarrow"]
        is_text = model.type in (pyarrow.large_string(), pyarrow.string_view())
        chunked = pyarrow.chunked_array(result.to_arrow()).cast(model.type if is_text else pyarrow.string())
        return chunked if isinstance(model, pyarrow.ChunkedArray) else chunked.combine_chunks()
    if kind == "pandas":
        return _pandas_like(model, result, model.name if name is None else name)
    if kind == "numpy":
        return sys.modules["numpy"].array(result.to_list(), dtype=object)
    return tuple(result.to_list()) if isinstance(model, tuple) else result.to_list()


def _pandas_like(model: Any, result: Column, name: object) -> Any:
    pandas = sys.modules["pandas"]
    is_text = pandas.api.types.is_string_dtype(model.dtype)
    dtype = model.dtype if is_text else pandas.Series([""]).dtype
    if getattr(dtype, "storage", "") == "pyarrow":
        values = dtype.__from_arrow__(sys.modules["pyarrow"].chunked_array(result.to_arrow()))
    else:
        values = result.to_list()
    if isinstance(model, pandas.Index):
        return pandas.Index(values, name=name, dtype=dtype)
    series = pandas.Series(values, index=model.index, name=name, dtype=dtype, copy=False)
    return series.astype("category") if isinstance(model.dtype, pandas.CategoricalDtype) else series


def with_column(frame: Any, name: str, values: Any) -> Any:
    """A copy of the frame in which the column has these values."""
    kind = library(frame)
    if kind == "polars":
        return frame.with_columns(values)
    if kind == "pyarrow":
        return frame.set_column(frame.column_names.index(name), name, values)
    copy = frame.copy() if kind == "pandas" else dict(frame)
    copy[next(label for label in frame if str(label) == name)] = values
    return copy
