"""A pandas table goes to the library's reader as text, so it means what its file would."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, cast

import numpy as np

from hsbm import _native
from hsbm._files import Dataset, Reading, member_columns
from hsbm._names import Name, from_texts
from hsbm._options import Running
from hsbm.errors import FormatError

NO_READING = (
    "the table's headings, {}, don't say how to read it. For a vertex and a hyperedge a row, use "
    "vertex_column= and edge_column=. For a hyperedge a row, use member_column=, or "
    'format="list" if every cell is a member. For a vertex a row, use format="matrix" or '
    'format="categories"'
)


def _text(value: object) -> str:
    # A gap turns a column of integers into floats.
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


class _Column:
    def __init__(self, series: Any) -> None:
        try:
            self.codes, distinct = series.factorize()
        except TypeError:
            self.codes, distinct = series.astype(str).factorize()
        self.values: list[Any] = distinct.tolist()
        self.numeric = distinct.dtype.kind in "iuf"
        self.texts = list(map(str if distinct.dtype.kind in "iu" else _text, self.values))

    def cells(self) -> list[str]:
        written = self.texts if self.numeric else map(_quoted, self.texts)
        # A missing value has the code -1.
        cells: list[str] = np.array([*written, ""], object)[self.codes].tolist()
        return cells


class Frame:
    """A table as it was read, which can give back the values behind the reader's names."""

    def __init__(self, table: Any, reading: Reading, running: Running) -> None:
        table = _with_row_names(table, reading)
        reading = _by_position(table, reading)
        self._columns = [_Column(table.iloc[:, at]) for at in range(table.shape[1])]
        self._headings = _Column(table.columns)
        header = "\t".join(_quoted(_text(heading)) for heading in table.columns)
        rows = map("\t".join, zip(*(column.cells() for column in self._columns), strict=True))
        text = "\n".join([header, *rows, ""]).encode()
        self.dataset = Dataset.parse(text, {**reading, "separator": "\t", "header": True}, running)
        read_as = _native.hsbm_dataset_description(self.dataset)
        if read_as.startswith("hyperedge list") and reading.get("format") != "list":
            raise FormatError(NO_READING.format(", ".join(map(repr, table.columns[:6]))))

    def restore(self, names: object) -> Sequence[Name]:
        texts: list[str] = _native.names_as_list(names)
        wanted = set(texts)
        values: dict[str, Name] = {}
        for column in (self._headings, *reversed(self._columns)):
            if wanted.issuperset(column.texts):
                values.update(zip(column.texts, column.values, strict=True))
        return list(map(values.get, texts, texts)) if values else from_texts(texts)


def _with_row_names(table: Any, reading: Reading) -> Any:
    """Makes columns of the index, where the reader needs it."""
    if reading.get("format") in ("matrix", "categories"):
        if _first_column_names_rows(table):
            return table
        return table.set_axis(table.index.to_flat_index()).reset_index(allow_duplicates=True)
    named = [name for name in table.index.names if name is not None and name not in table.columns]
    asked = [reading.get("vertex_column"), reading.get("edge_column"), *member_columns(reading)]
    return table.reset_index() if set(named) & set(asked) else table


def _first_column_names_rows(table: Any) -> bool:
    """As in a file, unless the index does. All-different values would make no hyperedge anyway."""
    if table.shape[1] == 0 or table.index.name is not None or table.index.dtype.kind != "i":
        return False
    first = table.iloc[:, 0]
    return bool(first.is_unique and not first.isin([0, 1]).all())


def _by_position(table: Any, reading: Reading) -> Reading:
    """A table's heading can be an integer, which the reader would take for a position."""
    positions = {heading: at + 1 for at, heading in enumerate(table.columns)}
    placed: Any = dict(reading)
    for keyword in ("vertex_column", "edge_column", "weight_column"):
        if placed.get(keyword) is not None:
            placed[keyword] = positions.get(placed[keyword], placed[keyword])
    placed["member_column"] = [positions.get(name, name) for name in member_columns(reading)]
    return cast(Reading, placed)
