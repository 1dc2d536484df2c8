"""One page that steps through a game, and needs no other file."""

import json
from collections.abc import Sequence
from importlib.resources import files
from string import Template

from colorcore.engine.pieces import Color
from colorcore.engine.rules import Phase
from colorcore.render import art, shapes
from colorcore.render.chart import Line, chart
from colorcore.render.markup import escape, tag
from colorcore.render.palette import PAINTS
from colorcore.render.scene import Scene
from colorcore.render.svg import scene_svg

# Players' lines differ in their dashes too, and keep clear of the game's four colours.
_PENS = (("#fbf5e6", "none"), ("#d59cff", "8 3"), ("#5fe0dc", "2 3"), ("#ff9f5a", "9 3 2 3"))


def _frames(scenes: Sequence[Scene]) -> str:
    """The pictures as JSON. They have most of their elements in common, so each is stored once."""
    bounds = shapes.bounds((laid for scene in scenes for laid in scene.field.placements), 4)
    pool: dict[str, int] = {}
    frames = [
        [pool.setdefault(part, len(pool)) for part in scene_svg(scene, bounds).split("<")]
        for scene in scenes
    ]
    # Splitting has left no "<" that could end the script element.
    return json.dumps({"parts": list(pool), "frames": frames}, separators=(",", ":"))


def _charts(scenes: Sequence[Scene]) -> dict[str, str]:
    later = (move for move, scene in enumerate(scenes) if scene.phase is not Phase.BUILD)
    turning_point = next(later, None)
    scores, legend = [], []
    for seat, player in enumerate(scenes[0].players):
        stroke, dashes = _PENS[seat]
        scores.append(Line([scene.players[seat].score for scene in scenes], stroke, dashes))
        sample = tag("path", d="M0 4H30", stroke=stroke, stroke_width=3, stroke_dasharray=dashes)
        key = tag("svg", sample, width=30, height=8)
        legend.append(tag("li", key, tag("bdi", escape(player.name))))
    sizes = [
        Line(
            [scene.field.sizes[rank] for scene in scenes], PAINTS[color].fill, mark=art.chip(color)
        )
        for rank, color in enumerate(Color)
    ]
    return {
        "scores": chart("Scores", scores, turning_point),
        "legend": "".join(legend),
        "sizes": chart("Largest regions", sizes, turning_point),
    }


def replay_html(title: str, scenes: Sequence[Scene], captions: Sequence[str]) -> str:
    """`scenes` has the start and the position after each move; `captions` has one for each."""
    page, style, script = (
        files(__name__).joinpath(f"page.{kind}").read_text("utf-8")
        for kind in ("html", "css", "js")
    )
    return Template(page).substitute(
        title=escape(title),
        style=style,
        script=script,
        frames=_frames(scenes),
        last=len(scenes) - 1,
        options="".join(tag("option", escape(caption)) for caption in captions),
        **_charts(scenes),
    )
