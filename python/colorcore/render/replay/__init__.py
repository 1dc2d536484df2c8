"""One page that steps through a game, and needs no other file."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from string import Template

from colorcore.engine.pieces import Color
from colorcore.engine.rules import Phase
from colorcore.render import art, shapes
from colorcore.render.chart import Line, chart
from colorcore.render.markup import at, escape, tag
from colorcore.render.palette import MISTAKE, PAINTS
from colorcore.render.scene import Scene
from colorcore.render.svg import scene_svg

# Players' lines differ in their dashes too, and keep clear of the game's four colours.
_PENS = (("#fbf5e6", "none"), ("#d59cff", "8 3"), ("#5fe0dc", "2 3"), ("#ff9f5a", "9 3 2 3"))


@dataclass(frozen=True)
class Commentary:
    """What a review adds, by the number of moves played. `notes` and `summary` are markup.

    `chances` are each judged player's, in percent. `mistakes` has the player who made each, and
    `instead` the position after the better move.
    """

    chances: Mapping[int, Sequence[int]]
    mistakes: Mapping[int, int]
    instead: Mapping[int, Scene]
    notes: Sequence[str]
    summary: str


def _frames(scenes: Sequence[Scene], instead: Mapping[int, Scene]) -> str:
    """The pictures as JSON. They have most of their elements in common, so each is stored once."""
    fields = (scene.field for scene in [*scenes, *instead.values()])
    bounds = shapes.bounds((laid for field in fields for laid in field.placements), 4)
    pool: dict[str, int] = {}

    def frame(scene: Scene) -> list[int]:
        return [pool.setdefault(part, len(pool)) for part in scene_svg(scene, bounds).split("<")]

    frames = list(map(frame, scenes))
    others = {move: frame(one) for move, one in instead.items()}
    # Splitting has left no "<" that could end the script element.
    stored = {"parts": list(pool), "frames": frames, "others": others}
    return json.dumps(stored, separators=(",", ":"))


def _legend(scene: Scene, seats: Iterable[int]) -> str:
    keys = []
    for seat in seats:
        stroke, dashes = _PENS[seat]
        sample = tag("path", d="M0 4H30", stroke=stroke, stroke_width=3, stroke_dasharray=dashes)
        key = tag("svg", sample, width=30, height=8)
        keys.append(tag("li", key, tag("bdi", escape(scene.players[seat].name))))
    return tag("ul", *keys)


def _chances(commentary: Commentary, seat: int) -> Line:
    pen, _ = _PENS[seat]
    marks = {
        move: tag("circle", r=5.5, data_go=move, fill=MISTAKE, stroke=pen, stroke_width=1.5)
        for move, player in commentary.mistakes.items()
        if player == seat
    }
    return Line(commentary.chances[seat], *_PENS[seat], marks)


def _sizes(scenes: Sequence[Scene], color: Color) -> Line:
    sizes = [scene.field.sizes[list(Color).index(color)] for scene in scenes]
    peak = {sizes.index(max(sizes)): at(0, 0, art.chip(color), scale=0.6)}
    return Line(sizes, PAINTS[color].fill, marks=peak)


def _figures(scenes: Sequence[Scene], commentary: Commentary | None) -> str:
    later = (move for move, scene in enumerate(scenes) if scene.phase is not Phase.BUILD)
    turning_point = next(later, None)
    seats = range(len(scenes[0].players))
    scores = [Line([scene.players[seat].score for scene in scenes], *_PENS[seat]) for seat in seats]
    sizes = [_sizes(scenes, color) for color in Color]
    figures = [
        tag("figure", chart("Scores", scores, turning_point), _legend(scenes[0], seats)),
        tag("figure", chart("Largest regions", sizes, turning_point)),
    ]
    if commentary is not None:
        lines = [_chances(commentary, seat) for seat in commentary.chances]
        chances = chart("Win chances in %, as each could tell", lines, turning_point, 100)
        legend = _legend(scenes[0], commentary.chances)
        figures[:0] = [tag("figure", chances, legend, id="chances"), commentary.summary]
    return "".join(figures)


def _notes(commentary: Commentary | None) -> str:
    if commentary is None:
        return ""
    notes = (tag("p", note, hidden="") for note in commentary.notes)
    buttons = tag("button", "Show the better move", id="instead", aria_pressed="false", hidden="")
    if commentary.mistakes:
        buttons += tag("button", "Next mistake", id="mistake")
    return tag("div", tag("div", *notes, aria_live="polite"), buttons, id="notes")


def replay_html(
    title: str,
    scenes: Sequence[Scene],
    captions: Sequence[str],
    commentary: Commentary | None = None,
) -> str:
    """`scenes` has the start and the position after each move; `captions` has one for each."""
    page, style, script = (
        files(__name__).joinpath(f"page.{kind}").read_text("utf-8")
        for kind in ("html", "css", "js")
    )
    return Template(page).substitute(
        title=escape(title),
        style=style,
        script=script,
        frames=_frames(scenes, commentary.instead if commentary else {}),
        last=len(scenes) - 1,
        options="".join(tag("option", escape(caption)) for caption in captions),
        notes=_notes(commentary),
        figures=_figures(scenes, commentary),
    )
