"""The examples in the manual and in the docstring give what they show."""

import doctest
import re
from pathlib import Path

import pytest

import inglenook

MANUAL = Path(__file__).parents[2] / "docs" / "python.md"


def test_the_manual(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    blocks = re.findall(r"```pycon\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks), {}, "manual", None, None)
    result = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(examples)
    assert result.attempted > 0
    assert result.failed == 0
    assert (tmp_path / "couplings.png").read_bytes().startswith(b"\x89PNG")


def test_the_docstring() -> None:
    assert doctest.testmod(inglenook) == doctest.TestResults(failed=0, attempted=2)


def test_every_public_name_has_a_docstring() -> None:
    for owner in [inglenook, inglenook.Layout, inglenook.DistanceTable]:
        for name in dir(owner):
            assert name.startswith("_") or getattr(owner, name).__doc__, name
