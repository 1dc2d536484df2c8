"""A link for each seat: what it is sent, what it may do, and its stream of events."""

from contextlib import ExitStack
from types import SimpleNamespace

import pytest

import colorcore as cc
from tests.games import played
from tests.web.sites import JSON, Link, eventually, refusal


def all_that_is_sent(link, game):
    """The answers to every request of a screen, with the keys taken out."""
    answers = [link.show(), link.show("/save"), link.show("/review"), link.ask("hint")]
    # The refusal of a card must not tell who holds it.
    cards = [card for card in ("R>G:B", "B>Y:R", "Y>R:G", "G>B:Y") if not game.is_legal(card)]
    answers += [link.ask("play", move=card) for card in cards]
    with link.events() as events:
        assert next(events) == answers[0].json()
    text = str([(answer.status_code, answer.text) for answer in [*answers, link.ask("undo")]])
    for key in (link.key, *(guest["key"] for guest in answers[0].json()["links"])):
        text = text.replace(key, "")
    return text


@pytest.mark.parametrize("moves", [0, 1, 7, 22, 39, 40, 50])
@pytest.mark.parametrize("seat", range(3))
def test_nothing_sent_to_a_seat_depends_on_another_hand(site, seat, moves):
    game = played(moves, 3)
    twin, other = game.view(seat).sample(1), (seat + 1) % 3
    assert twin.cards(other) != game.cards(other)
    homes = [site.seat(each, ["person", "guest", "guest"]) for each in (game, twin)]
    # Only the mover's own cards are tried, or else the same ones in both games.
    judge = game if game.current_player == seat else SimpleNamespace(is_legal=lambda _: False)
    first, second = (all_that_is_sent(home.guest(seat) if seat else home, judge) for home in homes)
    assert first == second
    assert all(card.name in first for card in game.cards(seat))


def test_a_link_moves_only_for_its_seat_and_leads_to_no_other(site):
    home = site.seat(played(2, 3), ["person", "guest", "guest"])
    mover, other = home.guest(1), home.guest(2)
    for link in (home, other):
        assert (
            refusal(link.play())
            == refusal(link.ask("reveal"))
            == (422, "it is the turn of Guest 1")
        )
    told = mover.play()
    assert len(home.game.history) == 3
    assert not any(key in told.text for key in (home.key, other.key, site.store.host_key))
    assert [link["key"] for link in home.show().json()["links"]] == [mover.key, other.key]


def test_every_move_of_a_game_reaches_every_screen_and_the_server_drives_the_bot(site, pause):
    pause(0)
    home = site.seat(played(0, 3), ["person", "medium", "guest"])
    links = {0: home, 2: home.guest(2)}
    with ExitStack() as stack:
        streams = {seat: stack.enter_context(link.events()) for seat, link in links.items()}
        revision = -1
        while not home.game.is_over:
            for seat, events in streams.items():
                told = next(e for e in events if e["revision"] > revision and not e["botToMove"])
                game = home.game
                assert [entry["move"] for entry in told["log"]] == list(map(str, game.history))
                hand = () if game.is_over else game.cards(seat)
                assert [card["card"] for card in told["hand"]] == list(map(str, hand))
            revision = told["revision"]
            if not game.is_over:
                assert links[game.current_player].play().status_code == 200
    assert {step.player for step in home.game.steps()} == {0, 1, 2}


def test_the_record_is_saved_only_at_the_end(site):
    for moves, status in ((5, 403), (99, 200)):
        home = site.seat(played(moves), ["person", "guest"])
        assert [link.show("/save").status_code for link in (home, home.guest(1))] == [status] * 2
    assert cc.Game.from_json(home.show("/save").text) == played(99)


def test_undo_needs_consent(site):
    home = site.seat(played(4), ["person", "guest"])
    guest = home.guest(1)
    with home.events() as events:
        next(events)
        guest.ask("undo")
        assert next(events)["undoRequest"] == {"asker": 1, "keep": 3, "awaited": [None]}
        guest.ask("answer", asker=1, agrees=True)
        assert home.ask("answer", asker=1, agrees="no").status_code == 422
        assert home.game == played(4)
        home.ask("answer", asker=1, agrees=True)
    assert guest.game == played(3)


@pytest.mark.parametrize(("given", "status"), [({}, 422), ({"hints": True}, 200)])
def test_hints_are_off_unless_the_table_was_opened_with_them(site, given, status):
    new = {"kinds": ["guest", "person"], "names": ["", ""], "removal": "slide", **given}
    told = site.client.post("api/deal", json=new).json()
    hints = [
        site.client.post(f"api/tables/{key}/hint", json={"revision": 0})
        for key in (told["links"][0]["key"], told["key"])
    ]
    assert [hint.status_code for hint in hints] == [status, 422]


def test_a_quiet_stream_has_a_heartbeat(site, monkeypatch):
    monkeypatch.setattr("colorcore.web.events.HEARTBEAT_SECONDS", 0.01)
    with site.client.stream("GET", f"{site.seat(played(0)).path}/events") as stream:
        assert "event: heartbeat" in stream.iter_lines()


def test_streams_and_live_tables_are_limited_and_no_game_is_lost_to_that(make_site, monkeypatch):
    site = make_site()
    limits = {
        "events.MAX_STREAMS_OF_A_LINK": 2,
        "events.MAX_STREAMS": 3,
        "table_registry.MAX_LIVE": 2,
    }
    for name, limit in limits.items():
        monkeypatch.setattr(f"colorcore.web.{name}", limit)
    first, second, third = (site.seat(played(0)) for _ in range(3))
    assert third.play().status_code == 200
    with first.events(), first.events(), second.events():
        assert refusal(first.show("/events")) == (429, "that link is open on 2 screens")
        assert refusal(second.show("/events")) == (
            429,
            "the server is full: 3 screens are connected",
        )
        assert refusal(third.show()) == (429, "the server is full: 2 games are under way")
    # The server learns that the streams have ended.
    assert eventually(lambda: third.show().json().get("revision") == 1)


@pytest.mark.parametrize(
    ("host", "found"),
    [
        ("127.0.0.1", None),
        ("0.0.0.0", "http://192.168.0.7:1/"),
        ("den.local", "http://den.local:1/"),
    ],
)
def test_links_have_an_address_that_others_can_reach(host, found, monkeypatch):
    addresses = pytest.importorskip("colorcore.web.addresses")
    cards = {"lo": "127.0.0.1", "bridge": "172.17.0.1", "off": "192.168.9.9", "air": "192.168.0.7"}
    family = addresses.socket.AF_INET
    entries = {name: [SimpleNamespace(family=family, address=ip)] for name, ip in cards.items()}
    states = {name: SimpleNamespace(isup=name != "off") for name in cards}
    monkeypatch.setattr("psutil.net_if_addrs", lambda: entries)
    monkeypatch.setattr("psutil.net_if_stats", lambda: states)
    assert addresses.address_for_others(host, 1) == found


def test_the_notes_of_a_loaded_game_outlast_play_and_undo_and_stay_with_the_host(site):
    seats = [{"kind": "person", "name": "Ann", "club": "North"}, {"kind": "guest", "name": "Bo"}]
    game = played(99)
    game.undo()
    game.headers = {"notes": "Bo bluffs", "seats": seats}
    key = site.client.post("api/load", content=game.to_json(), headers=JSON).json()["key"]
    home = Link(site, key)
    links = home, home.guest(1)
    home.ask("undo")
    links[1].ask("answer", asker=None, agrees=True)
    assert len(home.game.history) < len(game.history)
    while not home.game.is_over:
        links[home.game.current_player].play()
    hosts, guests = (cc.Game.from_json(link.show("/save").text).headers for link in links)
    assert hosts == game.headers
    assert guests == {"seats": [{"name": "Ann", "kind": "person"}, seats[1]]}
