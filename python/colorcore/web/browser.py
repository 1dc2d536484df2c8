"""Opening a link that holds a key in the user's browser."""

import atexit
import html
import shutil
import tempfile
import threading
import webbrowser
from collections.abc import Callable
from pathlib import Path

from colorcore.base import checks

# Time enough for a browser to start. After that, a server that is killed leaves no file.
_KEPT_SECONDS = 120
_PAGE = """\
<!doctype html>
<meta charset="utf-8">
<meta http-equiv="refresh" content="0; url={url}">
<title>Campos · colorcore</title>
<a href="{url}">Open the table</a>
"""


def open_privately(url: str) -> Callable[[], None]:
    """Every user can read a command line, so the browser gets a private file that leads to `url`.

    It gives a function that removes the file. That also happens in time, and when Python ends.
    """
    home = Path(checks.path("~"))
    # A browser from a snap, as Ubuntu's are, has a /tmp of its own and reads no hidden folder.
    folder = tempfile.mkdtemp(prefix="colorcore-", dir=home if (home / "snap").is_dir() else None)
    page = Path(folder, "table.html").absolute()
    page.write_text(_PAGE.format(url=html.escape(url)), encoding="utf-8")
    # Some browsers do not return until they are closed.
    threading.Thread(target=webbrowser.open, args=(page.as_uri(),), daemon=True).start()

    def remove() -> None:
        timer.cancel()
        atexit.unregister(remove)
        shutil.rmtree(folder, ignore_errors=True)

    timer = threading.Timer(_KEPT_SECONDS, remove)
    timer.daemon = True
    timer.start()
    atexit.register(remove)
    return remove
