"""The drawing of a position as pixels, for chats and video recorders."""

import io
import tempfile
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from colorcore.base.extras import require
from colorcore.render.svg import HEIGHT, WIDTH

SHAPE = (HEIGHT, WIDTH, 3)


class Drawable(Protocol):
    def to_svg(self) -> str: ...


def png(drawing: str, extra: str) -> bytes:
    """`extra` is the one that the error recommends if a library is missing."""
    resvg = require("resvg_py", extra)
    fonts = require("PIL.ImageFont", extra)
    # Pillow's own font makes the pictures alike everywhere, even where no font is installed.
    # It has few letters, so a name with others needs those of the system.
    font = fonts.load_default(16)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "font.ttf")
        file.write_bytes(font.font_bytes)
        picture = resvg.svg_to_bytes(
            drawing,
            skip_system_fonts=drawing.isascii(),
            font_files=[str(file)],
            sans_serif_family=font.getname()[0],
        )
    return bytes(picture)


def rgb_array(position: Drawable, extra: str = "gymnasium") -> NDArray[np.uint8]:
    """A new array of the shape `SHAPE`, for a game or a view."""
    picture = io.BytesIO(png(position.to_svg(), extra))
    return np.array(require("PIL.Image", extra).open(picture).convert("RGB"))
