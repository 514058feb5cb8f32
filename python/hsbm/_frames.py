"""A pandas table goes to the library's reader as text, so it means what its file would."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, cast

import numpy as np

from hsbm import _native
from hsbm._files import Dataset, Reading, member_columns
from hsbm._names import Name, from_texts
from hsbm._options import Running
from hsbm.errors import FormatError

CELLS_AT_ONCE = 1 << 15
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
        self.name = series.name
        self.values: list[Any] = distinct.tolist()
        self.numeric = distinct.dtype.kind in "iuf"
        self.texts = list(map(str if distinct.dtype.kind in "iu" else _text, self.values))

    def cells(self, end: str) -> str:
        """The text of a missing value and of each other, with `end` and a NUL after each."""
        written = self.texts if self.numeric else map(_quoted, self.texts)
        cells = f"{end}\0".join(["", *written, ""])
        if cells.count("\0") != len(self.texts) + 1:
            raise FormatError(f"the table's column {self.name!r} holds a NUL character")
        return cells


def _rows(columns: list[_Column]) -> Iterator[bytes]:
    """Writes each distinct value once, and gathers the bytes. to_csv is several times slower."""
    ends = "\t" * (len(columns) - 1) + "\n"
    pool = np.frombuffer("".join(map(_Column.cells, columns, ends)).encode(), np.uint8)
    stops = np.flatnonzero(pool == 0)
    lengths = np.diff(stops, prepend=-1) - 1
    # A missing value has the code -1.
    firsts = np.cumsum([1, *(len(column.texts) + 1 for column in columns[:-1])])
    step = CELLS_AT_ONCE // len(columns) + 1
    for row in range(0, len(columns[0].codes), step):
        cells = (
            np.stack([column.codes[row : row + step] for column in columns], 1) + firsts
        ).ravel()
        sizes = lengths[cells]
        places = np.repeat(stops[cells] - np.cumsum(sizes), sizes)
        yield pool[places + np.arange(places.size)].tobytes()


class Frame:
    """A table as it was read, which can give back the values behind the reader's names."""

    def __init__(self, table: Any, reading: Reading, running: Running) -> None:
        if table.empty:
            raise FormatError("the table is empty")
        table = _with_row_names(table, reading)
        reading = _by_position(table, reading)
        self._columns = [_Column(table.iloc[:, at]) for at in range(table.shape[1])]
        self._headings = _Column(table.columns)
        header = "\t".join(_quoted(_text(heading)) for heading in table.columns)
        text = b"".join([f"{header}\n".encode(), *_rows(self._columns)])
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
    if table.index.name is not None or table.index.dtype.kind != "i":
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
