"""Each fact of a reason is read back from its words, and checked in the game that was played.

The sentences are made from a view. Here the real game stands behind them, with its real secrets.
"""

import random
import re
from collections import Counter

import colorcore as cc
from colorcore.table.reasons import why_good, why_worse
from tests.games import CARDS, ROW, blundered, dismantling, view_of
from tests.tracking.games import lively

COLOR = "(red|green|blue|yellow)"
STEPS = [(1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)]


def after(game, move):
    game = game.copy()
    game.play(move)
    return game


def size(game, color):
    return max(map(len, game.board.regions(color[0])), default=0)


def worth(game, card):
    return size(game, card[4]) if size(game, card[0]) > size(game, card[2]) else None


def threat(before, game):
    seen = {*map(str, before.cards(before.current_player)), *map(str, before.played_cards)}
    return max(worth(game, card) or 0 for card in CARDS if card not in seen)


def next_sizes(game, color):
    moves = (move for move in game.legal_moves() if not isinstance(move, cc.Score))
    return [after(game, move).board.largest_regions()["rgby".index(color[0])] for move in moves]


def room(game, color):
    largest = [one for one in game.board.regions(color[0]) if len(one) == size(game, color)]
    beside = {(q + x, r + y) for region in largest for q, r in region for x, y in STEPS}
    return len(beside - {*game.board.cells})


def holds(before, game, card):
    return cc.Card(card) in {*before.cards(before.current_player)} - {*game.played_cards}


def check_action(words, before, move, color=None):
    """Checks what a move is said to do, and returns the last colour that is named."""
    game, player = after(before, move), before.current_player
    verb = None
    for part in words.split(" and "):
        if found := re.fullmatch(rf"(\w+ )?({COLOR}|it) (?:at|to) (\d+)", part):
            verb, color = found[1] or verb, found[3] or color
            change = {"gr": 1, "cu": -1, "le": 0, "ke": 0}[verb[:2]]
            old, new = size(before, color), size(game, color)
            assert (new, (new > old) - (new < old)) == (int(found[4]), change)
        elif found := re.fullmatch(rf"score[sd] (\d+)( with {move})?", part):
            assert isinstance(move, cc.Score)
            assert game.scores[player] - before.scores[player] == int(found[1])
        elif part == "keeps the card":
            assert not isinstance(move, cc.Score)
        else:
            assert re.fullmatch("change[sd] no size", part)
            assert game.board.largest_regions() == before.board.largest_regions()
    return color


def ends(before, game, what):
    return game.phase != before.phase and game.is_over == (what == "game")


def comparisons(before, played, better):
    """For each kind of clause, its pattern and whether its numbers are true."""

    def both(measure):
        return lambda color, *numbers: (
            tuple(measure(game, color) for game in (played, better)) == numbers
        )

    def cuts(game, color):
        return sum(new < size(game, color) for new in next_sizes(game, color))

    def card_is_worth(card, verb, points, now=None):
        at_once = (verb == "have scored") == (before.actions_left == 2)
        true = worth(better, card) == points and now in (None, worth(played, card))
        return holds(before, better, card) and at_once and true

    def leads(card, larger, smaller, lead):
        kept = holds(before, played, card) and not holds(before, better, card)
        named = f"{larger[0]}>{smaller[0]}".upper() == card[:3]
        return kept and named and size(played, larger) - size(played, smaller) == lead

    own, rather = r"your (\S+) would (have scored|be worth) (\d+)", r"(\d+), rather than (\d+)"
    return {
        own: card_is_worth,
        rf"{own}, not (\d+)": card_is_worth,
        f"{own}, and now cannot be played": lambda card, *rest: (
            card_is_worth(card, *rest) and worth(played, card) is None
        ),
        f"a card that you have not seen can now score {rather}": lambda *numbers: (
            numbers == (threat(before, played), threat(before, better))
        ),
        f"the next tile can take {COLOR} up to {rather}": both(lambda *x: max(next_sizes(*x))),
        f"the next removal can take {COLOR} down to {rather}": both(lambda *x: min(next_sizes(*x))),
        f"the number of free hexagons beside {COLOR}'s largest region is now {rather}": both(room),
        f"the number of removals that shrink {COLOR} is now {rather}": both(cuts),
        rf"(\S+) may not last, since {COLOR} leads {COLOR} by only (\d+)": leads,
        "it ended the (game|first phase)": lambda what: ends(before, played, what),
        r"\S+ would have ended the (game|first phase)": lambda what: ends(before, better, what),
    }


def statements(before, game):
    return {
        r"your (\S+) (?:then scores|is then worth) (\d+)": lambda card, points: (
            holds(before, game, card) and worth(game, card) == points
        ),
        r"no card that you have not seen then scores more than (\d+)": lambda most: (
            threat(before, game) == most
        ),
        rf"your next tile can take {COLOR}, which a card of yours scores, up to (\d+)": (
            lambda color, most: (
                max(next_sizes(game, color)) == most
                and color[0].upper() in {card.scored for card in view_of(before).hand}
                and game.current_player == before.current_player
            )
        ),
        "it ends the (game|first phase)": lambda what: ends(before, game, what),
    }


def check_clauses(clauses, kinds):
    """Returns the patterns that were met."""
    met = []
    for clause in clauses:
        [(pattern, found)] = [(one, found) for one in kinds if (found := re.fullmatch(one, clause))]
        assert kinds[pattern](*(int(x) if x.isdigit() else x for x in found.groups())), clause
        met.append(pattern)
    return met


def check_reason(reason, before, move, better_move):
    played, better = after(before, move), after(before, better_move)
    first, *clauses = reason.split("; ")
    if first == f"led to the same sizes as {better_move}, but to another field":
        assert played.board.largest_regions() == better.board.largest_regions()
        assert played.board != better.board
    else:
        did, does = first.split(f", where {better_move} ")
        check_action(does, before, better_move, check_action(did, before, move))
    return check_clauses(clauses, comparisons(before, played, better))


def choices():
    """Positions of every kind, each with two different moves, cards often among them."""
    for seed in range(9):
        game, rng = lively(2 + seed % 3, seed), random.Random(seed)
        turn = next(count for count, step in enumerate(game.steps()) if step.phase != "build")
        for count in {*range(seed % 3, len(game.history), 3), turn - 1, len(game.history) - 1}:
            before = game.at(count)
            moves = before.legal_moves()
            moves = list({*rng.choices(moves, k=3), *moves[-2:]})
            if moves[1:]:
                yield before, *rng.sample(sorted(moves, key=str), 2)


def test_every_fact_of_a_comparison_is_true_and_every_kind_is_told():
    met = Counter()
    for before, move, other in choices():
        for pair in [(move, other), (other, move)]:
            met.update(check_reason(why_worse(view_of(before), *pair), before, *pair))
    assert met.keys() == comparisons(None, None, None).keys()


def test_every_fact_of_a_hint_is_true_and_every_kind_is_told():
    met = Counter()
    for before, move, _ in choices():
        first, *clauses = why_good(view_of(before), move).split("; ")
        check_action(first, before, move)
        met.update(check_clauses(clauses, statements(before, after(before, move))))
    assert met.keys() == statements(None, None).keys()


def test_a_reason_names_the_card_that_it_costs():
    view = dismantling(ROW, cards=[["G>Y:R"], 2], played_cards=[]).view(0)
    assert why_worse(view, cc.Remove((0, 0)), cc.Remove((4, 0))) == (
        "cut red to 2 and left green at 2, where x4,0 keeps red at 4 and cuts green to 1; "
        "your G>Y:R would have scored 4, not 2"
    )


def test_the_reasons_of_a_review_are_about_its_mistakes():
    found = cc.review(blundered(), simulations=600, seed=1)
    assert found.reasons == ("", "scored 1 with R>B:G, where B>Y:R scores 4", "", "")
