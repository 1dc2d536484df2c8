"""Draws the pictures in docs/images with the package's own art: `python -m tools.diagrams`.

The engine supplies every label. `--screenshot` also photographs the browser table.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from collections import deque
from pathlib import Path

import colorcore as cc
from colorcore.reference.escape import SIDE_STEPS, shadow, slide_fence
from colorcore.render import art, palette, shapes
from colorcore.render.markup import at, document, fitted, number, rect, tag, text

IMAGES = Path(__file__).parents[1] / "docs" / "images"
WIDTH, HEIGHT = 400, 360

# The first tile of each field is the one that the picture is about.
REMOVALS = {
    "splits": "RRB@2,0/0 RRG@0,0/0 GGY@4,0/0",
    "held": "GBB@0,0/0 RRY@-1,0/1 GGB@-2,2/0 RBB@1,-2/1 GBB@0,2/1",
    "bent": "GGY@0,0/0 GBY@1,1/1 GYY@2,1/4 RGY@3,-1/4 GGB@4,-4/1 RRB@-2,2/5",
    "caged": "GGB@0,0/0 RGB@3,-1/1 RRG@-1,1/3 RBY@-1,-2/0 RGG@3,-3/0 BBY@-2,-2/4 GYY@3,1/5 "
    "RBB@1,-3/5",
    "hole": "GBB@2,-2/1 GBY@-2,2/5 RGG@1,1/1 GYY@3,0/2 GBB@3,-1/4 RYG@0,-1/2 RGY@-2,0/1 "
    "RYY@0,-2/5 RRY@3,-3/3",
    "jam": "GYB@0,-3/5 GGY@0,1/4 RRG@-1,-1/1 RRB@-3,-1/1 RRB@2,-1/3 GGB@-4,-2/1 RGY@-4,-3/3 "
    "RRY@2,-4/0 RGG@-3,-6/0 GBY@0,-6/3 GGY@-1,-5/0",
}


def _label(words: str, size: float, fill: str = palette.PAPER) -> str:
    return text(0, 0.35 * size, words, size, fill, text_anchor="middle", font_weight=600)


def _tile(laid: cc.Place) -> str:
    return at(*shapes.middle(laid), art.tile(laid.tile, laid.turn))


def coordinates() -> str:
    """The cells around the origin, the six directions, and a placement."""
    cells = [(q, r) for q in range(-2, 3) for r in range(-2, 3) if abs(q + r) <= 2]
    empty = tag("path", d=shapes.hexagon(28.5), fill=palette.PANEL)
    grid = "".join(at(*shapes.centre(cell), empty) for cell in cells)

    def names(covered: tuple[tuple[int, int], ...], lowered: set[tuple[int, int]]) -> str:
        return "".join(
            at(x, y + 16 * (cell in lowered), _label("{},{}".format(*cell), 11, ink))
            for cell in cells
            for x, y in [shapes.centre(cell)]
            for ink in [palette.INK if cell in covered else palette.MUTED]
        )

    steps = [cc.Place("RGB", (0, 0), turn).cells[1] for turn in range(6)]
    turns = "".join(
        at(x, y - 5, _label(str(turn), 22, palette.ACCENT))
        for turn, (x, y) in enumerate(map(shapes.centre, steps))
    )
    laid = cc.Place("RGY", (1, -1), 1)
    left = grid + turns + names((), set(steps))
    right = grid + _tile(laid) + names(laid.cells, set(laid.cells))
    return document(
        720,
        350,
        f"Axial coordinates, the six directions, and the placement {laid}",
        at(185, 160, left, scale=1.2),
        at(535, 160, right, scale=1.2),
        at(185, 326, _label("cells q,r and the directions from 0,0", 15)),
        at(535, 326, _label(str(laid), 15)),
    )


def verdict(board: cc.Board, laid: cc.Place, removal: str) -> str:
    """What the engine says to removing a tile."""
    spare = ["RGB"] * 2
    game = cc.Game.from_position(
        board,
        tiles=[[], []],
        cards=[0, 0],
        scores=[0, 0],
        phase="dismantle",
        current_player=0,
        rules=cc.Rules(removal, [*(tile.tile.name for tile in board.placements), *spare]),
    )
    return game.why_illegal(cc.Remove(laid.cell)) or "legal"


def _way_out(laid: cc.Place, others: list[cc.Place]) -> list[tuple[int, int]]:
    """A shortest series of shifts, in thirds, that takes a tile clear of the field."""
    barred = set[tuple[int, int]]().union(*(shadow(frozenset(tile.cells)) for tile in others))
    fence = slide_fence([cell for tile in others for cell in tile.cells])
    ways, seen = deque([[(0, 0)]]), {(0, 0)}
    while ways:
        way = ways.popleft()
        x, y = way[-1]
        hexagons = [(3 * q + x, 3 * r + y) for q, r in laid.cells]
        if not barred.isdisjoint(hexagons):
            continue
        if fence.depth(*hexagons[0]) < 0:
            return way
        fresh = [step for step in ((x + a, y + b) for a, b in SIDE_STEPS) if step not in seen]
        seen.update(fresh)
        ways.extend([*way, step] for step in fresh)
    return []


def _trail(laid: cc.Place, way: list[tuple[int, int]]) -> str:
    points = [(x / 3, y / 3) for x, y in map(shapes.centre, way)]
    path = "M" + "L".join(f"{number(x)} {number(y)}" for x, y in points)
    line = "".join(
        tag("path", d=path, fill="none", stroke=ink, stroke_width=width, stroke_linejoin="round")
        for ink, width in ((palette.SHADOW, 10), (palette.ACCENT, 5))
    )
    goal = art.ring(laid.turn, palette.ACCENT, 2, stroke_dasharray="6 6")
    goal += tag("circle", r=7, fill=palette.ACCENT)
    return at(*shapes.middle(laid), line, at(*points[-1], goal))


def removal(case: str) -> str:
    """A field with one tile marked, and what each reading says to removing it."""
    board = cc.Board(REMOVALS[case].split())
    marked, *others = board.placements
    parts = [tag("g", *map(_tile, others), opacity=0.6), _tile(marked)]
    parts.append(at(*shapes.middle(marked), art.ring(marked.turn, "#fff", 4)))
    reached = list(board.placements)
    if case == "bent":
        way = _way_out(marked, others)
        parts.append(_trail(marked, way))
        (q, r), (x, y) = marked.cell, way[-1]
        reached.append(cc.Place(marked.tile, (q + round(x / 3), r + round(y / 3)), marked.turn))
    verdicts = [f"{reading}: {verdict(board, marked, reading)}" for reading in ("slide", "edge")]
    return document(
        WIDTH,
        HEIGHT,
        f"Removing the marked tile. {', '.join(verdicts)}",
        fitted("".join(parts), shapes.bounds(reached, 20), (0, 0, WIDTH, HEIGHT - 44)),
        rect((0, HEIGHT - 44, WIDTH, 44), palette.PANEL),
        *(
            at(WIDTH * (1 + 2 * side) / 4, HEIGHT - 22, _label(words, 19))
            for side, words in enumerate(verdicts)
        ),
    )


def _game_under_way() -> cc.Game:
    """No bot plays here, since a bot may change from release to release."""
    game = cc.Game(2, seed=5)
    while len(game.history) < 17:
        preview = game.preview()
        worth = preview.sizes.sum(axis=1) + (preview.points >= 9) * preview.points
        game.play(preview.actions[worth.argmax()])
    return game


def diagrams() -> dict[str, str]:
    """Each picture, by the name of its file."""
    drawn = {"coordinates": coordinates(), "view": _game_under_way().view(0).to_svg()}
    drawn |= {f"removal-{case}": removal(case) for case in REMOVALS}
    return {f"{name}.svg": f"{picture}\n" for name, picture in drawn.items()}


def screenshot(out: Path) -> None:
    from playwright.sync_api import sync_playwright

    with tempfile.TemporaryDirectory() as folder, sync_playwright() as driver:
        _game_under_way().save(record := str(Path(folder, "game.json")))
        command = [sys.executable, "-m", "colorcore", "play", record, "--port=0", "--no-browser"]
        command.append("--store=:memory:")
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout is not None
                url = next(word for word in server.stdout.readline().split() if "://" in word)
                browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
                page = browser.new_page(
                    viewport={"width": 1280, "height": 800}, reduced_motion="reduce"
                )
                page.goto(url)
                page.wait_for_selector("#spots circle")
                # Try the tile on one spot after another, until it would enlarge a region.
                for _ in range(page.locator("#spots circle").count()):
                    if not page.locator("#sizes .up:not(:empty)").count():
                        page.keyboard.press("n")
                page.screenshot(path=out)
            finally:
                server.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--screenshot", action="store_true", help="needs Playwright and Chromium")
    arguments = parser.parse_args()
    IMAGES.mkdir(exist_ok=True)
    for name, picture in diagrams().items():
        (IMAGES / name).write_bytes(picture.encode())
    if arguments.screenshot:
        screenshot(IMAGES / "table.png")


if __name__ == "__main__":
    main()
