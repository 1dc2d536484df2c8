"""Users' subclasses of `Game`, `View` and `GameBatch`, whose bases are native."""

import weakref

import pytest

import colorcore as cc
from tests.games import copies, played


class Annotated(cc.Game):
    pass


class Slotted(cc.Game):
    __slots__ = ("__hidden", "notes", "unset")

    def __init__(self, title, *, deal):
        super().__init__(3, seed=deal)
        self.__hidden = title

    @property
    def title(self):
        return self.__hidden


class Mixed(Slotted):
    """Slots and a dictionary."""


class Logged(cc.Game):
    """It has used the name `actions` since before a game had one."""

    def __init__(self, **settings):
        self.actions = []
        super().__init__(**settings)

    def play(self, move):
        super().play(move=move)
        self.actions.append(move)


class SlottedView(cc.View):
    __slots__ = ("notes",)


class Counted(cc.GameBatch):
    pass


@pytest.mark.parametrize("game", [Annotated(seed=1), Slotted("a", deal=1), Mixed("a", deal=1)])
def test_copies_of_a_game_keep_its_attributes(game):
    game.notes = ["first", game]
    if hasattr(game, "__dict__"):
        game.more = 1
    for other in (game.copy(), *copies(game)):
        assert (type(other), other, other.notes) == (type(game), game, ["first", game])
        assert other.notes[1] is other
        for name in ("title", "more", "unset"):
            assert getattr(other, name, None) == getattr(game, name, None)
        other.play(other.actions[0])
    assert not game.history


def test_copies_of_a_view_keep_its_attributes():
    view = SlottedView.from_json(played(5).view(1).to_json())
    view.notes = ["first"]
    for other in copies(view):
        assert (type(other), other, other.notes) == (SlottedView, view, ["first"])


def test_copies_of_a_batch_keep_its_attributes():
    batch = Counted(2, seed=1)
    batch.notes = ["first"]
    for other in copies(batch):
        assert (type(other), list(other), other.notes) == (Counted, [batch[0], batch[1]], ["first"])


def test_a_subclass_may_have_its_own_actions():
    game = Logged(seed=1)
    game.play(first := game.legal_actions()[0])
    assert [other.actions for other in (game, *copies(game))] == [[first]] * 6
    assert game.view(player=0).actions == game.legal_actions()


def test_a_game_that_was_never_dealt_says_so():
    game = cc.Game.__new__(Annotated)
    for ask in (game.legal_actions, game.copy, game.to_json, lambda: game.play(0)):
        with pytest.raises(AttributeError, match="__init__ was not called"):
            ask()


def test_a_view_comes_only_from_a_game_or_from_text():
    with pytest.raises(TypeError, match=r"game\.view"):
        cc.View()


@pytest.mark.parametrize("make", [cc.Game, Annotated, lambda: cc.Game().view(0), cc.Game().copy])
def test_weak_references(make):
    held = make()
    reference = weakref.ref(held)
    assert reference() is held
    del held
    assert reference() is None
