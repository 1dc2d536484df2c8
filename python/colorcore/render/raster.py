"""The drawing of a position as pixels, for video recorders."""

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


def rgb_array(position: Drawable, extra: str = "gymnasium") -> NDArray[np.uint8]:
    """A new array of the shape `SHAPE`, for a game or a view.

    `extra` is the one that the error recommends if a library is missing.
    """
    resvg = require("resvg_py", extra)
    image, fonts = require("PIL.Image", extra), require("PIL.ImageFont", extra)
    # Pillow's own font makes the frames alike everywhere, even where no font is installed.
    font = fonts.load_default(16)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "font.ttf")
        file.write_bytes(font.font_bytes)
        png = resvg.svg_to_bytes(
            position.to_svg(),
            skip_system_fonts=True,
            font_files=[str(file)],
            sans_serif_family=font.getname()[0],
        )
    return np.array(image.open(io.BytesIO(png)).convert("RGB"))
