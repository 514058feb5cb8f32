"""Names: any hashable value here, and text in the library."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import repeat
from typing import Any

import numpy as np

from hsbm import _native
from hsbm._call import Handle, Integers, call

Name = Any
ABSENT = -1


def from_texts(texts: list[str]) -> list[Name]:
    """Integers if each text is exactly how one is written, and else the texts."""
    try:
        numbers = list(map(int, texts))
    except ValueError:
        return texts
    return numbers if list(map(str, numbers)) == texts else texts


def read_names(names: object) -> list[Name]:
    return from_texts(_native.names_as_list(names))


def is_missing(value: object) -> bool:
    """None, NaN, or one of pandas' markers, which refuse to be a truth value."""
    try:
        return value is None or bool(value != value)
    except TypeError:
        return True


def ordering(names: list[Name]) -> list[int]:
    """The places in the order that a file's names get, so that a hypergraph has the same labels."""
    keys = from_texts(names) if set(map(type, names)) == {str} else names
    try:
        return sorted(range(len(keys)), key=keys.__getitem__)
    except TypeError:
        return ordering([(type(name).__name__, str(name)) for name in names])


class Texts(Handle):
    """Names as the library writes them."""

    _noun = "names"

    def __init__(self, names: Sequence[Name]) -> None:
        try:
            self._own(call(_native.hsbm_names_new, tuple(map(str, names))))
        except ValueError:
            # Such as 1 beside "1", or a name with a NUL.
            self._own(call(_native.hsbm_names_new, tuple(map(repr, names))))


class Index:
    """Finds names by value, or else by text, since a file holds only the text."""

    def __init__(self, names: Sequence[Name]) -> None:
        self._names = names
        self._by_value = dict(zip(names, range(len(names)), strict=True))

    @cached_property
    def _by_text(self) -> dict[str, int]:
        return {str(name): place for place, name in enumerate(self._names)}

    def find(self, names: Sequence[Name]) -> Integers:
        """The place of each name, or ABSENT."""
        places = np.fromiter(map(self._by_value.get, names, repeat(ABSENT)), np.int32, len(names))
        for missed in np.flatnonzero(places == ABSENT).tolist():
            places[missed] = self._by_text.get(str(names[missed]), ABSENT)
        return places
