"""What is public stays for ever, so it must be meant, and be on the reference page."""

import ast
import enum
import inspect
import re
from pathlib import Path

import pytest

import colorcore as cc
from colorcore import cli
from colorcore.engine.results import Arrays

PACKAGE = Path(cc.__file__).parent
PAGE = (Path(__file__).parent.parent / "docs" / "api.md").read_text(encoding="utf-8")
# What the page sets as code, outside its examples.
SPANS = [
    " ".join(span.split())
    for span in re.findall("`([^`]+)`", re.sub("```.*?```", "", PAGE, flags=re.DOTALL))
]
NAMED = set(re.findall(r"\w+", " ".join(SPANS)))
PUBLIC = {name: getattr(module, name) for module in (cc, cc.bots) for name in module.__all__}
# Protocols, and what only colorcore makes.
NOT_CALLED = (
    cc.View,
    cc.Policy,
    cc.OpenTable,
    cc.Solution,
    cc.Standings,
    cc.Ratings,
    cc.bots.Bot,
    cc.bots.Repeatable,
)


def exports():
    """Each module's `__all__`, read from the source, so that no extra is needed."""
    for path in sorted(PACKAGE.rglob("*.py")):
        found = re.search(r"^__all__.*?= (\[.*?\])", path.read_text(encoding="utf-8"), re.M | re.S)
        parts = path.relative_to(PACKAGE.parent).with_suffix("").parts
        if found and "reference" not in parts and (names := ast.literal_eval(found[1])):
            yield ".".join(parts).removesuffix(".__init__"), names


def members(kind):
    """The public members that colorcore gives a class."""
    if issubclass(kind, enum.Enum):
        return list(kind.__members__)
    ours = [base for base in kind.__mro__ if base.__module__.startswith("colorcore")]
    names = (name for base in ours for name in (*vars(base), *inspect.get_annotations(base)))
    return sorted({name for name in names if not name.startswith("_")})


def calls():
    for name, value in PUBLIC.items():
        if inspect.isfunction(value):
            yield name, value
        elif inspect.isclass(value) and not issubclass(value, (enum.Enum, Exception)):
            if value not in NOT_CALLED and not issubclass(value, Arrays):
                yield name, value
            for member in members(value):
                if callable(method := getattr(value, member, None)):
                    yield member, method


@pytest.mark.parametrize(("module", "names"), list(exports()))
def test_the_page_names_every_export(module, names):
    assert module in SPANS
    assert not set(names) - NAMED


def test_the_page_names_every_member_and_command():
    assert {"colorcore", "colorcore.bots"} <= dict(exports()).keys()
    classes = filter(inspect.isclass, PUBLIC.values())
    assert not {name for kind in classes for name in members(kind)} - NAMED
    assert not set(cli.COMMANDS) - NAMED


def test_the_page_has_every_signature_as_it_is():
    wrong = []
    for name, call in calls():
        signature = inspect.signature(call)
        bare = [
            parameter.replace(annotation=parameter.empty)
            for parameter in signature.parameters.values()
            if parameter.name != "self"
        ]
        text = f"{name}{inspect.Signature(bare)}".replace("'", '"').replace(", /", "")
        if not any(f".{span}".endswith(f".{text}") for span in SPANS):
            wrong.append(text)
    assert not wrong


def test_everything_public_has_a_docstring():
    assert not [name for name, call in calls() if not inspect.getdoc(call)]
