"""Each way of installing gives the whole product."""

import json
import re
import subprocess
import threading
from contextlib import contextmanager
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.packaging.installs import CLEAN, ROOT, project_files
from tests.test_docs import script_of

pytestmark = pytest.mark.packaging

STATIC = "python/colorcore/web/static/"
ROLLOUT = ("rollout", "--games", "200", "--seed", "1", "--json")


@pytest.fixture(params=["from_wheel", "from_archive", "from_git"])
def installed(request):
    return request.getfixturevalue(request.param)


@contextmanager
def table(environment):
    """Serves the web page on a free port, and gives a function that fetches from it."""
    command = [environment.command, "play", "--no-browser", "--port", "0"]
    with subprocess.Popen(
        command,
        cwd=environment.folder,
        env=CLEAN,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as server:
        watchdog = threading.Timer(120, server.kill)
        watchdog.start()
        try:
            line = server.stdout.readline()
            address = re.search(r"http://127\.0\.0\.1:\d+", line)
            assert address, line

            def fetch(path):
                with build_opener(ProxyHandler({})).open(f"{address[0]}/{path}") as response:
                    return response.read()

            yield fetch
        finally:
            watchdog.cancel()
            server.kill()


def test_the_package_comes_from_the_environment(installed):
    code = "import json, colorcore; print(json.dumps(colorcore._native.__file__))"
    assert Path(installed.evaluate(code)).resolve().is_relative_to(installed.folder.resolve())


@pytest.mark.parametrize("name", ["from_archive", "from_git", "oldest"])
def test_a_seed_gives_the_same_results(request, name, expected):
    assert request.getfixturevalue(name).probe() == expected


def test_the_command_runs(installed, wheel):
    assert installed.run(installed.command, "--version").split() == wheel.name.split("-")[:2]
    direct = json.loads(installed.run(installed.command, *ROLLOUT))
    module = json.loads(installed.run(installed.python, "-m", "colorcore", *ROLLOUT))
    assert direct["mean_scores"] == module["mean_scores"]
    assert direct["mean_actions"] == pytest.approx(63.6, abs=1.5)


@pytest.mark.parametrize("name", ["from_wheel", "from_git"])
def test_the_readmes_example_runs(request, name):
    installed = request.getfixturevalue(name)
    script = script_of((ROOT / "README.md").read_text(encoding="utf-8"))
    assert installed.run(installed.python, "-I", "-c", script).strip()


def test_the_oldest_maturin_does_not_link_to_libpython(from_archive):
    (record,) = from_archive.folder.rglob("colorcore-*.dist-info/WHEEL")
    oldest = (from_archive.folder / "oldest.txt").read_text(encoding="utf-8")
    assert re.search(r"maturin \((.*)\)", record.read_text(encoding="utf-8"))[1] in oldest
    (extension,) = from_archive.folder.rglob("_native*.so")
    assert b"libpython" not in extension.read_bytes()


def test_uv_has_installed_links(from_links):
    (page,) = from_links.folder.rglob("static/index.html")
    assert page.is_symlink()


@pytest.mark.parametrize(
    "name", ["from_wheel", "from_archive", "from_git", "from_links", "oldest_extras"]
)
def test_the_web_page_is_served_whole(request, name):
    installed = request.getfixturevalue(name)
    assets = [name.removeprefix(STATIC) for name in project_files() if name.startswith(STATIC)]
    with table(installed) as fetch:
        assert fetch("") == (ROOT / STATIC / "index.html").read_bytes()
        for asset in assets:
            assert fetch(asset) == (ROOT / STATIC / asset).read_bytes(), asset


def test_the_oldest_extras_work(oldest_extras):
    script = Path(__file__).with_name("extras.py")
    uses = json.loads(oldest_extras.run(oldest_extras.python, "-I", script))
    assert list(uses.values()) == [True] * 6, uses


def test_the_base_install_is_light(oldest):
    code = "import json, importlib.metadata as m; "
    code += "print(json.dumps([d.name for d in m.distributions()]))"
    # On Windows, tqdm needs colorama.
    assert set(oldest.evaluate(code)) - {"colorama"} == {
        "chardet",
        "cloudpickle",
        "colorcore",
        "loky",
        "numpy",
        "psutil",
        "tqdm",
    }


@pytest.mark.parametrize(
    "arguments", [ROLLOUT, ("arena", "greedy", "random", "--games", "4", "--json")]
)
def test_the_command_runs_on_the_base_install(oldest, arguments):
    result = json.loads(oldest.run(oldest.command, *arguments))
    assert sum(result["win_rates"]) == pytest.approx(1)


BOOLEANS = """
import json, numpy, colorcore

def refuses(call):
    try:
        call(numpy.True_)
    except TypeError:
        return True
    return False

game = colorcore.Game(seed=1)
print(json.dumps([refuses(game.is_legal), refuses(game.view)]))
"""


def test_a_boolean_of_the_oldest_numpy_is_no_integer(oldest):
    # Unlike the newest, it has `__index__`.
    assert oldest.evaluate(BOOLEANS) == [True, True]
