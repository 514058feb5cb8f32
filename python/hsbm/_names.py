"""Names: any hashable value here, and text in the library."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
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


def in_order(names: Iterable[Name]) -> list[Name]:
    """The order that a file's names get, so that the same hypergraph has the same labels."""
    listed = list(names)
    if set(map(type, listed)) == {str} and from_texts(listed) is not listed:
        return sorted(listed, key=int)
    try:
        return sorted(listed)
    except TypeError:
        return sorted(listed, key=lambda name: (type(name).__name__, str(name)))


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
