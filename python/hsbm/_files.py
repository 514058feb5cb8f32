"""The library's readers and writers."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from typing import Any, Literal, TypedDict

from hsbm import _native
from hsbm._call import Handle, call, constant
from hsbm._options import Running
from hsbm.errors import ArgumentError

Path = str | os.PathLike[str]
Column = str | int

FORMAT_ALIASES = {"hgr": "hmetis", "mtx": "matrix_market", "json": "hif"}


class Reading(TypedDict, total=False):
    """The tool's reader flags. A column is a heading, or a number from 1."""

    format: Literal["list", "incidence", "matrix", "categories", "gmt", "hif", "hgr", "mtx"]
    separator: str
    header: bool
    vertex_column: Column
    edge_column: Column
    member_column: Column | Sequence[Column]
    weight_column: Column
    split: str
    transpose: bool


def member_columns(reading: Reading) -> list[Any]:
    columns: Any = reading.get("member_column")
    if columns is None:
        return []
    return (
        list(columns)
        if hasattr(columns, "__iter__") and not isinstance(columns, str)
        else [columns]
    )


class FileOptions(Handle):
    _noun = "io_options"

    def __init__(self, reading: Reading) -> None:
        def text(keyword: str) -> str | None:
            return None if reading.get(keyword) is None else str(reading.get(keyword))

        self._own(call(_native.hsbm_io_options_new))
        word = text("format") or "auto"
        self.set("format", constant("format", "HSBM_FORMAT_", FORMAT_ALIASES.get(word, word)))
        separator = text("separator") or "\0"
        if len(separator) != 1:
            raise ArgumentError(f"separator is {separator!r}, but must be one character")
        self.set("separator", ord(separator))
        header = reading.get("header")
        if header not in (None, True, False):
            raise ArgumentError(f"header is {header!r}, but must be True or False")
        if header is not None:
            self.set(
                "header", _native.HSBM_HEADER_PRESENT if header else _native.HSBM_HEADER_ABSENT
            )
        self.set("columns", text("vertex_column"), text("edge_column"))
        for column in member_columns(reading):
            call(_native.hsbm_io_options_add_member_column, self, str(column))
        self.set("weight_column", text("weight_column"))
        self.set("split", text("split"))
        self.set("transposed", bool(reading.get("transpose")))

    def set(self, name: str, *values: object) -> None:
        call(getattr(_native, f"hsbm_io_options_set_{name}"), self, *values)


class Dataset(Handle):
    _noun = "dataset"

    @classmethod
    def read(cls, path: Path, reading: Reading, running: Running) -> Dataset:
        return cls._owning(call(_native.hsbm_dataset_read, path, FileOptions(reading), **running))

    @classmethod
    def parse(cls, text: bytes, reading: Reading, running: Running) -> Dataset:
        options = FileOptions(reading)
        return cls._owning(call(_native.hsbm_dataset_parse, text, len(text), options, **running))


class Output(Handle):
    _noun = "output"


def write_file(path: Path, writer: Callable[..., Any], *arguments: object) -> list[str]:
    """The file appears whole or not at all. Returns what its format could not hold."""
    output = Output._owning(call(_native.hsbm_output_open, path))
    try:
        call(writer, *arguments, output)
        call(_native.hsbm_output_commit, output)
        return str(_native.hsbm_output_notices(output)).splitlines()
    finally:
        # A traceback would keep the output alive, and with it a temporary file.
        output._free()


def write_bytes(writer: Callable[..., Any], *arguments: object) -> bytes:
    output = Output._owning(call(_native.hsbm_output_new, 0))
    call(writer, *arguments, output)
    call(_native.hsbm_output_commit, output)
    return bytes(_native.output_as_bytes(output))
