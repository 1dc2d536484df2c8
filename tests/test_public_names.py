"""Every public name has a docstring, and a place in the reference that is generated from them."""

import ast
import doctest
import inspect
import re
from pathlib import Path

import pytest

import colorcore as cc
from colorcore import _native

PACKAGE = Path(cc.__file__).parent
REFERENCE = Path(__file__).parent.parent / "docs" / "reference" / "api"
SOURCES = {path: path.read_text(encoding="utf-8") for path in sorted(PACKAGE.rglob("*.py"))}


def exports():
    """Each module with its `__all__`, read from the source, so that no extra is needed."""
    for path, source in SOURCES.items():
        found = re.search(r"^__all__.*?= (\[.*?\])", source, re.M | re.S)
        parts = path.relative_to(PACKAGE.parent).with_suffix("").parts
        if found and "reference" not in parts and (names := ast.literal_eval(found[1])):
            yield ".".join(parts).removesuffix(".__init__"), names


EXPORTS = sorted(f"{module}.{name}" for module, names in exports() for name in names)
EXPORTS.remove("colorcore.bots")
PUBLIC = {name: getattr(module, name) for module in (cc, cc.bots) for name in module.__all__}


def value_of(export):
    module, _, name = export.rpartition(".")
    return getattr(pytest.importorskip(module, exc_type=ModuleNotFoundError), name)


def member_names(kind):
    """The public names that colorcore gives a class."""
    bases = [base for base in kind.__mro__ if base.__module__.startswith("colorcore")]
    return sorted({name for base in bases for name in vars(base) if not name.startswith("_")})


def members(value):
    """The public methods and properties that colorcore gives a class."""
    names = member_names(value) if inspect.isclass(value) else []
    found = {name: getattr(value, name) for name in names}
    return {
        name: member
        for name, member in found.items()
        if inspect.isroutine(member)
        or isinstance(member, property)
        or inspect.isgetsetdescriptor(member)
    }


def test_the_reference_has_every_public_name_once():
    pages = "".join(page.read_text(encoding="utf-8") for page in REFERENCE.glob("*.md"))
    assert {"colorcore.Game", "colorcore.bots.Bot", "colorcore.adapters.ray.RayExecutor"} < {
        *EXPORTS
    }
    assert sorted(re.findall(r"^::: (\S+)", pages, re.M)) == EXPORTS


@pytest.mark.parametrize("export", EXPORTS)
def test_a_public_name_has_a_docstring(export):
    value = value_of(export)
    if not inspect.isclass(value) and not inspect.isfunction(value):
        # A constant's docstring follows its assignment, where the site and editors find it.
        pattern = rf'^{export.rpartition(".")[2]}\b.* = .*\n"""'
        assert any(re.search(pattern, source, re.M) for source in SOURCES.values())
        return
    assert value.__doc__
    assert not value.__doc__.startswith(f"{value.__name__}("), "a dataclass made this one up"
    assert not [name for name, member in members(value).items() if not inspect.getdoc(member)]


@pytest.mark.parametrize("export", EXPORTS)
def test_the_examples_of_a_docstring_run(export, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    value = value_of(export)
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS)
    for name, member in {export: value, **members(value)}.items():
        if ">>>" in (text := member.__doc__ or ""):
            runner.run(doctest.DocTestParser().get_doctest(text, {"cc": cc}, name, None, None))
    assert runner.failures == 0


def test_the_stub_has_the_native_docstrings():
    """`help()` reads the Rust doc comments, while the site and editors read the stub."""
    stub = ast.parse((PACKAGE / "_native.pyi").read_text(encoding="utf-8"))
    classes = {node.name: node for node in stub.body if isinstance(node, ast.ClassDef)}
    assert ast.get_docstring(classes["LegalActions"]) == inspect.getdoc(cc.LegalActions)
    for name in ("GameOrView", "Game", "View", "LegalActions"):
        for node in classes[name].body:
            if isinstance(node, ast.FunctionDef) and not node.name.startswith("_"):
                native = getattr(getattr(_native, name), node.name)
                assert ast.get_docstring(node) == inspect.getdoc(native)
