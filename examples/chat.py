"""A game for two in a chat, stored between messages: `python examples/chat.py games.sqlite`.

A chat service calls `reply` for each message, and sends each answer to its player alone. Here the
chat is the standard input, with lines such as `ann: new bo` and `ann: 1`, and pictures go to files.
It needs the `png` extra.
"""

import sqlite3
import sys
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import colorcore as cc


@dataclass(frozen=True)
class Answer:
    """Send `text` as plain text: it may quote what a user wrote."""

    to: str
    text: str
    png: bytes | None = None


def connect(path: str) -> sqlite3.Connection:
    db = sqlite3.connect(path)
    db.execute("CREATE TABLE IF NOT EXISTS games (chat TEXT PRIMARY KEY, first, second, record)")
    return db


def offers(view: cc.View) -> dict[str, cc.Move]:
    """One move for each outcome, by number. A player may also write any move in notation."""
    return {str(n): view.move_of(action) for n, action in enumerate(view.outcomes().actions, 1)}


def show(view: cc.View, names: list[str]) -> Answer:
    """Made from one player's view, so it cannot hold the other's cards."""
    if view.is_over:
        text = f"The game is over, {view.scores[0]} to {view.scores[1]}."
    elif view.current_player == view.player:
        text = "\n".join(["Your move:", *(f"{n}. {move}" for n, move in offers(view).items())])
    else:
        text = f"{names[view.current_player]} is to move."
    return Answer(names[view.player], text, view.to_png(names=names))


def reply(db: sqlite3.Connection, chat: str, sender: str, message: str) -> list[Answer]:
    with db:
        # Two messages may arrive at once, and the second must see what the first has done.
        db.execute("BEGIN IMMEDIATE")
        row = db.execute(
            "SELECT first, second, record FROM games WHERE chat = ?", [chat]
        ).fetchone()
        names, game = (list(row[:2]), cc.Game.from_json(row[2])) if row else ([], None)
        if game is None or game.is_over:
            word, _, other = message.partition(" ")
            if word != "new" or other in ("", sender):
                return [Answer(sender, 'Say "new NAME" to play against someone.')]
            names, game = [sender, other], cc.Game()
        elif sender != names[game.current_player]:
            return [Answer(sender, f"{names[game.current_player]} is to move.")]
        else:
            try:
                game.play(offers(game.view(game.current_player)).get(message, message))
            except cc.ColorcoreError as error:
                return [Answer(sender, str(error))]
        db.execute("REPLACE INTO games VALUES (?, ?, ?, ?)", [chat, *names, game.to_json()])
    return [show(game.view(player), names) for player in range(2)]


def main() -> None:
    with closing(connect(sys.argv[1])) as db:
        for line in sys.stdin:
            sender, _, message = map(str.strip, line.partition(":"))
            for number, answer in enumerate(reply(db, "terminal", sender, message)):
                print(f"to {answer.to}: {answer.text}")
                if answer.png:
                    # A name is no safe name for a file.
                    Path(f"player-{number}.png").write_bytes(answer.png)


if __name__ == "__main__":
    main()
