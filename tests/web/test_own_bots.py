"""The host's own bots: who may seat one, and what happens when it fails."""

import json
import sys

import pytest

import colorcore as cc
from tests.games import played
from tests.web.sites import JSON, Link, SlowBot


class Scripted:
    """Does each of its deeds once, and then plays properly."""

    def __init__(self, *deeds):
        self.deeds = list(deeds)

    def choose(self, view):
        return self.deeds.pop(0)(view) if self.deeds else view.actions[0]


def tell_hand(view):
    raise RuntimeError(" ".join(map(str, view.hand)))


@pytest.fixture(autouse=True)
def no_pause(pause):
    pause(0)


def test_a_browser_or_a_file_can_only_choose_among_the_bots_on_offer(make_site, monkeypatch):
    site = make_site(Scripted(), Scripted())
    assert site.kinds == [f"{__name__}:Scripted", f"{__name__}:Scripted 2"]
    assert [bot["kind"] for bot in site.client.get("api/about").json()["bots"]][-2:] == site.kinds
    monkeypatch.delitem(sys.modules, "this", raising=False)
    for kind in (site.kinds[1], "this:s", "cmd=python", "greedy", "search:seconds=9999"):
        new = {"kinds": [kind, "person"], "names": ["", ""], "removal": "slide"}
        answers = [site.client.post("api/deal", json=new)]
        for seat in ({"kind": "bot", "bot": kind}, {"kind": kind}):
            save = json.loads(played(0).to_json()) | {"seats": [seat, {"kind": "person"}]}
            answers.append(site.client.post("api/load", content=json.dumps(save), headers=JSON))
        statuses = [answer.status_code for answer in answers]
        assert statuses == ([200, 200, 422] if kind in site.kinds else [422] * 3)
        if kind in site.kinds:
            assert len(Link(site, answers[1].json()["key"]).settled()["log"]) == 2
    assert "this" not in sys.modules


@pytest.mark.parametrize(
    ("deed", "cause"),
    [
        (lambda _: 1 / 0, "ZeroDivisionError: division by zero"),
        (lambda _: sys.exit(3), "SystemExit: 3"),
        (lambda _: "x0,0", "IllegalMoveError: x0,0"),
        (lambda _: None, "TypeError"),
    ],
)
def test_a_bot_that_fails_is_reported_and_can_try_again(make_site, deed, cause):
    link = make_site().seat(played(2), ["person", Scripted(deed)])
    assert link.settled()["botError"].startswith(f"Scripted failed: {cause}")
    assert link.game == played(2)
    link.ask("retry")
    assert len(link.settled()["log"]) == 4


def test_with_guests_only_the_hosts_log_has_the_cause(make_site, caplog):
    home = make_site().seat(game := played(4, 3), ["person", "guest", Scripted(tell_hand)])
    assert home.settled()["botError"] == home.guest(1).settled()["botError"] == "Scripted failed"
    assert game.cards(2)[0].name in caplog.text
    assert "in tell_hand" in caplog.text
    assert home.guest(1).ask("replace", kind="easy").status_code == 403


def test_a_bot_that_stalls_is_reported_holds_up_no_other_game_and_can_be_replaced(make_site):
    site, bot = make_site(move_seconds=0.05), SlowBot()
    link = site.seat(played(2), ["person", bot])
    assert link.settled()["botError"] == "SlowBot did not move within 0.05 s"
    link.ask("retry")
    assert link.settled()["botError"] == "SlowBot is still busy with an earlier move"
    assert len(site.seat(played(2)).settled()["log"]) == 4
    for kind in ("person", "guest", "this:s"):
        assert link.ask("replace", kind=kind).status_code == 422
    link.ask("replace", kind="easy")
    told = link.settled()
    bot.may_end.set()
    assert (len(told["log"]), told["seats"][1]["name"], told["botError"]) == (4, "Easy bot", None)
    assert link.ask("replace", kind="hard").status_code == 403


def test_a_stored_game_waits_for_its_bot_to_be_offered_again(make_site, tmp_path):
    store = tmp_path / "games.sqlite"
    key = make_site(store=store).seat(played(2), ["person", Scripted()]).key
    assert "the host has not offered" in Link(make_site(store=store), key).settled()["botError"]
    assert len(Link(make_site(Scripted(), store=store), key).settled()["log"]) == 4


def test_a_seed_repeats_the_choices_of_a_bot_that_copies_itself(make_site):
    links = [make_site().seat(played(0), [cc.bots.RandomBot(), "person"]) for _ in range(2)]
    assert links[0].settled()["log"] == links[1].settled()["log"]
