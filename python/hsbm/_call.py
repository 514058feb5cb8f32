"""Calling the library: contexts, statuses, handles and arrays."""

from __future__ import annotations

import operator
import weakref
from collections.abc import Callable
from functools import cache
from typing import Any, ClassVar, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hsbm import _native
from hsbm._progress import Progress, listening
from hsbm.errors import ArgumentError, _from_status

Integers = NDArray[np.int32]
Counts = NDArray[np.int64]
Reals = NDArray[np.float64]
AnyHandle = TypeVar("AnyHandle", bound="Handle")
Number = TypeVar("Number", bound=np.generic)

_usable_cores: Callable[[], int] = cache(_native.usable_cores)


class Handle:
    """Owns one of the library's handles. SWIG finds the pointer under the name `this`."""

    _noun: ClassVar[str]
    this: object

    def _own(self, pointer: object) -> None:
        self.this = pointer
        self._free = weakref.finalize(self, getattr(_native, f"hsbm_{self._noun}_free"), pointer)
        # At exit a daemon thread may still be inside a call that reads the handle.
        self._free.atexit = False

    @classmethod
    def _owning(cls: type[AnyHandle], pointer: object) -> AnyHandle:
        made = cls.__new__(cls)
        made._own(pointer)
        return made

    @classmethod
    def _borrowing(cls: type[AnyHandle], pointer: object) -> AnyHandle:
        """The caller keeps the pointer's owner alive."""
        made = cls.__new__(cls)
        made.this = pointer
        return made

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError(f"a {type(self).__name__} can't be pickled or copied")


def call(
    function: Callable[..., Any],
    *arguments: object,
    threads: int | None = None,
    progress: Progress = False,
) -> Any:
    """Calls a function that takes a context, and returns the handles that it makes.

    An array stands for its address and its length, and a memoryview for the address alone. Each
    call has a context of its own, so any thread, callback or forked child can make one.
    """
    flat: list[object] = []
    for argument in arguments:
        flat += (argument, argument.size) if isinstance(argument, np.ndarray) else (argument,)
    threads = _usable_cores() if threads is None else whole("threads", threads)
    status, context = _native.hsbm_context_new()
    if status != _native.HSBM_OK:
        raise MemoryError
    try:
        with listening(progress) as listener:
            _check(context, _native.hsbm_context_set_threads(context, threads))
            _check(context, _native.hsbm_context_set_progress(context, listener))
            return _check(context, function(context, *flat))
    finally:
        _native.hsbm_context_free(context)


def _check(context: object, result: Any) -> Any:
    status, *made = result if isinstance(result, list) else [result]
    if status != _native.HSBM_OK:
        raise _from_status(status, _native.hsbm_context_message(context))
    return made[0] if len(made) == 1 else made


def copied(
    function: Callable[..., Any],
    *arguments: object,
    shape: int | tuple[int, ...],
    kind: type[Number],
) -> NDArray[Number]:
    """Calls a function whose last argument is an array to fill."""
    array = np.empty(shape, kind)
    call(function, *arguments, array)
    return array


def one(
    function: Callable[..., Any], *arguments: object, kind: type[np.generic], **running: Any
) -> Any:
    """Calls a function whose last argument receives one number."""
    value = np.empty(1, kind)
    call(function, *arguments, value.data, **running)
    return value.item()


def frozen(array: NDArray[Number]) -> NDArray[Number]:
    """For arrays that are cached, since a change to one would not reach its handle."""
    array.flags.writeable = False
    return array


def whole(name: str, value: Any, kind: type[np.integer[Any]] = np.int32) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {value!r}") from None
    if not np.iinfo(kind).min <= number <= np.iinfo(kind).max:
        raise ArgumentError(f"{name} is {number}, which is out of range")
    return number


def integers(name: str, values: ArrayLike, kind: type[Number]) -> NDArray[Number]:
    """Refuses what a cast would silently change."""
    given = np.asarray(values)
    if given.ndim != 1 or (given.size and given.dtype.kind not in "iub"):
        raise TypeError(f"{name} must be a one-dimensional array of integers")
    if given.size and not np.can_cast(given.dtype, kind):
        limits = np.iinfo(np.dtype(kind).name)
        if given.min() < limits.min or given.max() > limits.max:
            place = np.argmax((given < limits.min) | (given > limits.max))
            raise ArgumentError(f"{name}[{place}] is out of range")
    return np.ascontiguousarray(given, kind)


def reals(name: str, values: ArrayLike, shape: tuple[int, ...]) -> Reals:
    if np.iscomplexobj(values):
        raise TypeError(f"{name} must be real, not complex")
    try:
        array = np.ascontiguousarray(values, np.float64)
    except (TypeError, ValueError) as error:
        raise TypeError(f"{name} must be numbers: {error}") from None
    if array.shape != shape:
        raise ArgumentError(f"{name} must have the shape {shape}, not {array.shape}")
    return array


def constant(name: str, prefix: str, word: str) -> int:
    """The C constant for a word, such as HSBM_RECIPE_PAPER for "paper"."""
    value: int | None = getattr(_native, f"{prefix}{str(word).upper()}", None)
    if value is None:
        raise ArgumentError(f"{name} is {word!r}, but must be one of {', '.join(words(prefix))}")
    return value


def words(prefix: str) -> dict[str, int]:
    """The words for a family of C constants, with their values."""
    return {
        name.removeprefix(prefix).lower(): value
        for name, value in vars(_native).items()
        if name.startswith(prefix)
    }


def block_count(k: int | None) -> int:
    if k is not None and whole("k", k) < 1:
        raise ArgumentError(f"k is {k}, but must be at least 1, or None to find it")
    return int(_native.HSBM_FIND_K if k is None else k)
