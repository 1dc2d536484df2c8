"""Writing SVG so that text stays text.

Drawings use no ids, classes or styles, so any number of them can stand in one page.
"""

import html
import re

from colorcore.render import palette

FONTS = "system-ui, Segoe UI, Helvetica, Arial, sans-serif"

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

# Left, top, width and height.
Box = tuple[float, float, float, float]


def escape(words: str) -> str:
    """Text that is safe in an element or an attribute, in SVG and in HTML."""
    return html.escape(_NOT_IN_XML.sub("\ufffd", words))


def number(value: float) -> str:
    # Adding zero turns -0.0 into 0.0.
    return f"{round(value, 2) + 0:g}"


def tag(name: str, *children: str, **attributes: str | float) -> str:
    """An element around markup. An underscore in an attribute's name stands for a hyphen."""
    pairs = "".join(
        f' {key.replace("_", "-")}="{escape(value) if isinstance(value, str) else number(value)}"'
        for key, value in attributes.items()
    )
    return f"<{name}{pairs}>{''.join(children)}</{name}>" if children else f"<{name}{pairs}/>"


def at(x: float, y: float, *children: str, scale: float = 1) -> str:
    zoom = "" if scale == 1 else f" scale({scale:.4g})"
    return tag("g", *children, transform=f"translate({number(x)} {number(y)}){zoom}")


def rect(box: Box, fill: str, radius: float = 0, **attributes: str | float) -> str:
    x, y, width, height = box
    return tag("rect", x=x, y=y, width=width, height=height, rx=radius, fill=fill, **attributes)


def text(
    x: float,
    y: float,
    words: str,
    size: float,
    fill: str = palette.PAPER,
    **attributes: str | float,
) -> str:
    return tag("text", escape(words), x=x, y=y, font_size=size, fill=fill, **attributes)


def fitted(markup: str, bounds: Box, box: Box, most: float = 1) -> str:
    """Centres what lies in `bounds` on `box`, as large as fits, at a scale of up to `most`."""
    scale = min(box[2] / bounds[2], box[3] / bounds[3], most)
    x = box[0] + box[2] / 2 - scale * (bounds[0] + bounds[2] / 2)
    y = box[1] + box[3] / 2 - scale * (bounds[1] + bounds[3] / 2)
    return at(x, y, markup, scale=scale)


def document(width: float, height: float, label: str, *children: str) -> str:
    """A whole picture, on the table's cloth. `label` is what a screen reader says."""
    return tag(
        "svg",
        "\n".join([rect((0, 0, width, height), palette.CLOTH), *children]),
        xmlns="http://www.w3.org/2000/svg",
        width=width,
        height=height,
        viewBox=f"0 0 {number(width)} {number(height)}",
        font_family=FONTS,
        role="img",
        aria_label=label,
    )
