"""Runs every Python sample of the README and the docs, and the examples."""

import doctest
import re
import runpy
import shutil
from pathlib import Path

import pytest

import hsbm

ROOT = Path(__file__).parents[2]


def samples():
    for page in ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")):
        text = page.read_text()
        for match in re.finditer(r"^```python\n(.*?)^```", text, re.DOTALL | re.MULTILINE):
            line = text.count("\n", 0, match.start(1))
            code = compile("\n" * line + match[1], str(page), "exec")
            marks = [pytest.mark.peers] if {"xgi", "hypernetx"} & set(code.co_names) else []
            yield pytest.param(code, id=f"{page.name}:{line}", marks=marks)


@pytest.mark.parametrize("code", list(samples()))
def test_a_sample_runs_and_prints_something(code, planted, tmp_path, monkeypatch, capsys):
    """Samples may read edges.txt."""
    shutil.copy(planted.path, tmp_path)
    monkeypatch.chdir(tmp_path)
    exec(code, {"__name__": "sample"})
    assert capsys.readouterr().out


def test_the_example_recovers_its_blocks(capsys):
    runpy.run_path(str(ROOT / "examples/python/own_stage.py"))
    assert re.match(r"3 blocks, accuracy (0\.9[5-9]|1)", capsys.readouterr().out)


def test_the_packages_docstring_is_true():
    assert doctest.testmod(hsbm) == (0, 3)
