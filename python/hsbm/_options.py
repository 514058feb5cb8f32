"""The keywords that every stage takes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, TypedDict

import numpy as np

from hsbm import _native
from hsbm._call import Handle, call, constant, whole
from hsbm._progress import Progress


class Running(TypedDict, total=False):
    """How a call runs. Neither changes its result."""

    threads: int | None
    progress: Progress


class Searching(Running, total=False):
    """The settings of hsbm/options.h but the seed. `method` is its recipe."""

    method: Literal["auto", "paper"]
    effort: int
    learning: bool
    regularization: Literal["bethe", "degree"]
    iteration_limit: int
    tolerance: float
    vote: Literal["largest", "threshold"]
    nu: float
    row_sum_limit: float


class Options(Searching, total=False):
    seed: int


def check_keywords(given: Iterable[str], allowed: Iterable[str]) -> None:
    unknown = sorted(set(given) - set(allowed))
    if unknown:
        raise TypeError(f"unknown keyword {unknown[0]!r}; these are known: {', '.join(allowed)}")


def only(kind: type, keywords: Mapping[str, Any]) -> Any:
    """Those of the keywords that a TypedDict lists."""
    return {name: value for name, value in keywords.items() if name in kind.__annotations__}


def _native_value(name: str, value: Any) -> object:
    if name in ("recipe", "regularization", "vote"):
        return constant("method" if name == "recipe" else name, f"HSBM_{name.upper()}_", value)
    if name in ("tolerance", "nu", "row_sum_limit"):
        return float(value)
    return whole(name, value, np.uint64 if name == "seed" else np.int32)


class Settings(Handle):
    """Options as the library takes them."""

    _noun = "options"

    def __init__(self, options: Options) -> None:
        check_keywords(options, Options.__annotations__)
        self._own(call(_native.hsbm_options_new))
        self.running: Running = only(Running, options)
        for keyword, value in options.items():
            if keyword not in self.running and value is not None:
                name = "recipe" if keyword == "method" else keyword
                call(getattr(_native, f"hsbm_options_set_{name}"), self, _native_value(name, value))

    def run(self, function: Callable[..., Any], *arguments: object) -> Any:
        """Calls a function whose last input is the options."""
        return call(function, *arguments, self, **self.running)
