"""Print the API reference, docs/api.md, from the public headers. `make api` runs it."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator
from pathlib import Path

HEADERS = Path(__file__).parent.parent / "include" / "hsbm"
COMMENT = r"/\*(?:(?!\*/).)*\*/"
ITEM = re.compile(
    rf"(?P<comment>{COMMENT})"
    r"|enum \{(?P<enum>.*?)\n\};"
    r"|(?P<code>(?:typedef|HSBM_API) [^;]*;)",
    re.DOTALL,
)
CONSTANT = re.compile(rf"\s*({COMMENT})?\s*(HSBM_\w+) = (-?\d+),? *({COMMENT})?", re.DOTALL)


def prose(comment: str) -> str:
    """A comment as Markdown."""
    text = re.sub(r"\n +\* ?", "\n", comment[2:-2]).strip()
    pieces = text.split("`")
    for index in range(0, len(pieces), 2):
        escaped = re.sub(r"([*<])", r"\\\1", pieces[index])
        pieces[index] = re.sub(r"\b(hsbm_\w+|HSBM_\w+)", r"`\1`", escaped)
    return "`".join(pieces)


def constants(body: str) -> str:
    rows = ["| constant | value | meaning |", "| --- | --- | --- |"]
    for above, name, value, beside in CONSTANT.findall(body):
        meaning = " ".join(prose(above).split() + prose(beside).split())
        rows.append(f"| `{name}` | {value} | {meaning} |")
    return "\n".join(rows)


def declaration(code: str) -> str:
    line = " ".join(code.removeprefix("HSBM_API ").split())
    # Lines break only after a comma.
    glued = re.sub(r"(?<!,) ", "\0", line)
    return textwrap.fill(glued, 96, subsequent_indent="    ").replace("\0", " ")


def entry(paragraph: str) -> Iterator[str]:
    """The declarations of one paragraph of a header, then their comments and constants."""
    items = list(ITEM.finditer(paragraph))
    code = [declaration(item["code"]) for item in items if item["code"]]
    if code:
        yield "```c\n" + "\n".join(code) + "\n```"
    yield from (prose(item["comment"]) for item in items if item["comment"])
    yield from (constants(item["enum"]) for item in items if item["enum"])


def section(name: str) -> Iterator[str]:
    text = (HEADERS / name).read_text(encoding="utf-8")
    yield f"## {name}"
    yield prose(text[: text.index("*/") + 2])
    body = text.rpartition("\nHSBM_BEGIN_DECLS\n")[2]
    for paragraph in re.split(r"\n\n(?=\S)", body):
        yield from entry(paragraph)


def main() -> None:
    names = re.findall(r"#include <hsbm/(.*)>", (HEADERS / "hsbm.h").read_text(encoding="utf-8"))
    links = ", ".join(f"[{name}](#{name.replace('.', '')})" for name in names)
    parts = [
        "# API reference",
        "`make api` makes this page from the headers. `<hsbm/hsbm.h>` includes them all:\n" + links,
    ]
    for name in names:
        parts.extend(section(name))
    print("\n\n".join(parts))


if __name__ == "__main__":
    main()
