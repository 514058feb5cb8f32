"""The library's statuses, as exceptions.

Each is also the built-in exception that fits it. Running out of memory is a plain MemoryError.
"""

import errno
import os
import re

from hsbm import _native


class Error(Exception):
    """The base of the exceptions that the library reports."""


class ArgumentError(Error, ValueError):
    """A wrong value, or objects that don't match."""


class FormatError(Error, ValueError):
    """The content of a file or table is wrong or ambiguous."""


class LimitError(Error, ValueError):
    """The input is past a documented limit."""


class FileError(Error, OSError):
    """A file could not be opened, read or written."""


class _MissingFileError(FileError, FileNotFoundError):
    pass


class NoPartitionError(Error, RuntimeError):
    """The paper's method found fewer than k sets."""


class NumericError(Error, ArithmeticError):
    """LAPACK failed, or a product was not finite."""


_EXCEPTIONS: dict[int, type[Exception]] = {
    _native.HSBM_ERROR_ARGUMENT: ArgumentError,
    _native.HSBM_ERROR_MEMORY: MemoryError,
    _native.HSBM_ERROR_LIMIT: LimitError,
    _native.HSBM_ERROR_NO_PARTITION: NoPartitionError,
    _native.HSBM_ERROR_NUMERIC: NumericError,
    _native.HSBM_ERROR_IO: FileError,
    _native.HSBM_ERROR_FORMAT: FormatError,
}
_FLAG = re.compile(
    r"(?<= )--(?:format (?P<format>\w+)|header (?P<header>yes|no)"
    r"|(?P<name>header|separator|split|(?:vertex|edge|member|weight)-column)"
    r"(?: (?P<column>\d+-?|last))?)"
)
_MEMBER_COLUMNS = re.compile(r"member_column=\S*[\w\"](?: member_column=\S*[\w\"])+")


def _keyword(flag: re.Match[str]) -> str:
    if flag["format"]:
        return f'format="{flag["format"]}"'
    if flag["header"]:
        return f"header={flag['header'] == 'yes'}"
    column = flag["column"] or ""
    value = f'"{column}"' if column and not column.isdigit() else column
    return f"{flag['name'].replace('-', '_')}={value}"


def _in_keywords(message: str) -> str:
    """The readers advise in terms of the tool's flags. Here those are keywords."""

    def as_list(repeats: re.Match[str]) -> str:
        return f"member_column=[{', '.join(repeats[0].replace('member_column=', '').split())}]"

    return _MEMBER_COLUMNS.sub(as_list, _FLAG.sub(_keyword, message))


def _from_status(status: int, message: str) -> Exception:
    if status == _native.HSBM_ERROR_IO and message.endswith(os.strerror(errno.ENOENT)):
        return _MissingFileError(message)
    return _EXCEPTIONS.get(status, Error)(_in_keywords(message))
