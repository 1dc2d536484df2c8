"""The notebook runs in a real kernel, and its bot learns."""

import json
from pathlib import Path

import pytest

PATH = Path(__file__).parents[2] / "examples" / "first_bot.ipynb"
REPORT = """\
import json
print(json.dumps(dict(zip(ratings.names, ratings.intervals.tolist()))))"""


def test_it_is_stored_without_outputs():
    cells = json.loads(PATH.read_text(encoding="utf-8"))["cells"]
    code = [cell for cell in cells if cell["cell_type"] == "code"]
    assert code
    assert not any(cell["outputs"] or cell["execution_count"] for cell in code)


@pytest.mark.long
def test_it_runs_without_a_warning_and_its_bot_learns(tmp_path, monkeypatch):
    nbclient, nbformat, _ = map(pytest.importorskip, ("nbclient", "nbformat", "ipykernel"))
    for folder in "IPYTHONDIR", "JUPYTER_RUNTIME_DIR", "JUPYTER_DATA_DIR":
        monkeypatch.setenv(folder, str(tmp_path))
    notebook = nbformat.read(PATH, as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(REPORT))
    nbclient.execute(notebook, cwd=str(tmp_path), timeout=600)

    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert not [output.text for output in outputs if "Warning" in output.get("text", "")]
    assert sum("image/svg+xml" in output.get("data", ()) for output in outputs) == 2
    # The ends of the 95% intervals, in Elo above GreedyBot.
    elo = json.loads(outputs[-1].text)
    assert elo["trained"][0] > max(elo["untrained"][1] + 200, -200)
