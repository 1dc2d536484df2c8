"""A missing library is reported by the name of its extra."""

import subprocess
import sys

import pytest

from colorcore.base.extras import require


@pytest.mark.parametrize(
    ("extra", "library"),
    [
        ("openspiel", "pyspiel"),
        ("pettingzoo", "pettingzoo"),
        ("gymnasium", "gymnasium"),
        ("sb3", "stable_baselines3"),
    ],
)
def test_an_adapter_names_its_extra(extra, library):
    code = f"import sys; sys.modules[{library!r}] = None; import colorcore.adapters.{extra}"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.stderr.splitlines()[-1].endswith(f'pip install ".[{extra}]"')


def test_require_returns_the_module():
    assert require("sys", "web") is sys


def test_a_missing_parent_counts_as_missing():
    with pytest.raises(ImportError, match="'web' extra"):
        require("not_a_library.part", "web")


def test_a_broken_library_tells_its_own_story(tmp_path, monkeypatch):
    (tmp_path / "broken_library.py").write_text("import its_missing_part")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(ImportError, match="No module named 'its_missing_part'"):
        require("broken_library", "web")
