"""What the server tells, refuses and keeps."""

import mimetypes
import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import colorcore as cc
from colorcore.table.levels import LEVELS
from tests.games import assorted, dismantling, played
from tests.web.sites import JSON, SlowBot, eventually, need_web, refusal

NEW = {"kinds": ["person", "easy"], "names": ["", ""], "removal": "slide"}
GAMES = assorted()


@pytest.fixture(autouse=True)
def bots_wait(pause):
    pause(3600)


@pytest.fixture
def client(site):
    return site.client


def cards_in(told):
    return set(map(cc.Card, re.findall(r"[RGBY]>[RGBY]:[RGBY]", str(told))))


@pytest.mark.parametrize(
    "kinds", [("person", "medium"), ("easy", "person", "person"), ("easy", "medium")], ids=str
)
def test_nothing_sent_in_a_whole_game_holds_a_hidden_card(site, kinds, pause):
    pause(0)
    link = site.seat(played(0, len(kinds)), kinds)
    sent = []
    with link.events() as events:
        for told in events:
            sent.append(told)
            if told["phase"] == "over":
                break
            if told["awaitsReveal"]:
                sent.append(link.ask("reveal").json())
            elif not told["botToMove"]:
                sent.append(link.play().json())
    end = link.game
    for told in sent:
        game = end.at(len(told["log"]))
        assert told["viewer"] in ({0} if kinds[0] == "person" else {None, game.current_player})
        hand = () if told["viewer"] is None or game.is_over else game.cards(told["viewer"])
        assert not hand or kinds[told["viewer"]] == "person"
        assert cards_in(told) == {*hand, *game.played_cards}
    assert sent[-1]["winners"] == list(game.winners)


@pytest.mark.parametrize("name", GAMES)
def test_games_that_differ_only_in_secrets_are_told_alike(site, name):
    game = GAMES[name]
    me = game.current_player
    kinds = ["person" if seat == me else "easy" for seat in range(game.players)]
    first, second = (
        site.seat(twin, kinds).show().json() | {"key": None}
        for twin in (game, game.view(me).sample(1))
    )
    assert first == second
    offered = [move for outcome in first["outcomes"] for move in outcome["moves"]]
    if game.phase == "dismantle":
        assert {each["move"] for each in first["removals"] if "outcome" in each} == set(offered)
    offered += [card["card"] for card in first["hand"] if not card["refusal"]]
    assert sorted(offered) == sorted(map(str, game.legal_moves()))


@pytest.mark.parametrize(
    ("verb", "fields", "status", "cause"),
    [
        ("play", {"move": "x2,0"}, 422, "x2,0 would split the field"),
        ("play", {"move": "<b>"}, 422, "<b>"),
        ("play", {"move": 4608}, 422, "must be a string"),
        ("play", {}, 422, '"move" is missing'),
        ("play", {"move": "x0,0", "revision": 1}, 409, "moved on"),
        ("play", {"move": "x0,0", "revision": False}, 422, "revision"),
        ("play", {"move": "x0,0" + " " * 5000}, 413, "4,096 bytes"),
        ("hint", {"revision": -1}, 409, "moved on"),
        ("undo", {}, 422, "no move of a person"),
        ("retry", {}, 422, "not a bot"),
        ("advance", {}, 404, "Not Found"),
    ],
)
def test_a_bad_request_is_explained_and_changes_nothing(site, verb, fields, status, cause):
    link = site.seat(dismantling())
    code, message = refusal(link.ask(verb, **fields))
    assert code == status
    assert cause in message
    assert (link.game, link.table.revision) == (dismantling(), 0)


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"[]",
        b"\xff\xfe{",
        b"[" * 4000,
        b'{"revision": NaN}',
        b'{"revision":0,"move":"\\ud800"}',
    ],
    ids=range(6),
)
def test_a_broken_body_is_refused(site, client, body):
    for path in (f"tables/{site.seat(played(0)).key}/play", "deal", "load"):
        assert refusal(client.post(f"api/{path}", content=body, headers=JSON))[0] in (400, 422)


@pytest.mark.parametrize(
    "changes", [{"kinds": "ab"}, {"names": [1, 2]}, {"names": []}, {"removal": "lift"}], ids=str
)
def test_a_bad_set_up_is_refused(client, changes):
    assert client.post("api/deal", json=NEW | changes).status_code == 422


def test_a_person_cannot_play_for_a_bot_or_learn_its_cards_from_a_refusal(site):
    link = site.seat(game := played(3))
    for verb in ("play", "hint", "reveal"):
        answer = link.ask(verb, move=str(game.cards(1)[0]))
        assert refusal(answer) == (422, "it is the turn of Medium bot")


def test_a_doubled_request_is_done_once(site):
    link = site.seat(game := played(40))
    for revision, verb in enumerate(("play", "undo")):
        fields = {"revision": revision, "move": str(game.legal_moves()[0])}
        with ThreadPoolExecutor() as pool:
            answers = [pool.submit(link.ask, verb, **fields) for _ in range(2)]
        assert sorted(answer.result().status_code for answer in answers) == [200, 409]
    assert link.game == played(40)


@pytest.fixture
def slow_bot(monkeypatch):
    bot = SlowBot()
    monkeypatch.setitem(LEVELS, "medium", lambda _: bot)
    monkeypatch.setattr("colorcore.bots.SearchBot.choose", lambda _, view: bot.choose(view))
    return bot


def test_a_bot_that_is_asked_again_while_it_thinks_moves_once(site, slow_bot, pause):
    pause(0)
    link = site.seat(played(3))
    assert [link.ask("retry").status_code for _ in range(2)] == [200, 200]
    slow_bot.may_end.set()
    assert (link.settled()["revision"], slow_bot.asked) == (1, 1)


def test_the_server_answers_while_a_bot_thinks_and_drops_a_move_that_is_overtaken(
    site, slow_bot, pause
):
    pause(0)
    link = site.seat(played(2))
    link.show()
    assert slow_bot.began.wait(60)
    assert link.ask("undo").status_code == 200
    slow_bot.may_end.set()
    live, _ = site.server.tables._screens[link.key]
    assert eventually(lambda: not live.is_in_use)
    assert link.game == played(1)


def test_a_hint_that_is_overtaken_is_refused(site, slow_bot):
    link = site.seat(played(1))
    with ThreadPoolExecutor() as pool:
        hint = pool.submit(link.ask, "hint")
        assert slow_bot.began.wait(60)
        undone = link.ask("undo")
        slow_bot.may_end.set()
    assert (undone.status_code, hint.result().status_code) == (200, 409)


def test_a_hint_is_legal_and_plays_nothing(site):
    link = site.seat(game := played(4))
    assert game.is_legal(link.ask("hint").json()["move"])
    assert link.game == played(4)


@pytest.mark.parametrize(
    ("scores", "chance", "odds"), [([90, 0], 1, "over 99% to win"), ([0, 90], 0, "under 1% to win")]
)
def test_a_hint_has_its_win_chance(site, scores, chance, odds):
    hint = site.seat(dismantling(scores=scores)).ask("hint").json()
    assert (hint["chance"], hint["odds"]) == (pytest.approx(chance, abs=0.005), odds)


@pytest.mark.parametrize(
    ("moves", "failing"), [(4, "table.hints.hint"), (99, "web.live_table.review")]
)
def test_advice_that_fails_says_so_and_can_be_asked_for_again(site, monkeypatch, moves, failing):
    link = site.seat(played(moves))

    def ask():
        return link.show("/review") if link.game.is_over else link.ask("hint")

    with monkeypatch.context() as patch:
        patch.setattr(f"colorcore.{failing}", lambda *_, **__: 1 / 0)
        assert refusal(ask()) == (500, "that failed on the server; try again")
    assert ask().status_code == 200


def test_a_finished_game_has_one_review_for_all_and_an_unfinished_one_none(site):
    home = site.seat(played(99), ["person", "guest"], ["<i>Ann", ""])
    pages = [link.show("/review") for link in (home, home.guest(1))]
    assert pages[0].text == pages[1].text
    assert (
        "&lt;i&gt;Ann lost" in re.sub("</?bdi>", "", pages[0].text),
        "<i>" in pages[0].text,
    ) == (True, False)
    assert pages[0].headers["content-security-policy"] == "sandbox allow-scripts"
    assert site.seat(played(50)).show("/review").status_code == 403


def test_a_save_loads_as_the_same_table(site, client):
    link = site.seat(played(7), ["hard", "person"], ["", "Zoë"])
    save = client.get(f"api/tables/{link.key}/save").text
    loaded = client.post("api/load", content=save.encode("utf-16"), headers=JSON).json()
    assert loaded | {"key": link.key} == link.show().json()


def test_a_file_of_unknown_length_is_bounded_too(client):
    chunks = (b" " * 2**16 for _ in range(65))
    assert client.post("api/load", content=chunks, headers=JSON).status_code == 413


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"host": "localhost:9", "origin": "http://localhost:9"}, 200),
        ({"host": "[::1]:9"}, 200),
        ({"host": "table.example"}, 403),
        ({"host": "localhost.table.example"}, 403),
        ({"host": "table.example@localhost"}, 403),
        ({"host": "192.0.2.1"}, 403),
        ({"host": "[::1"}, 403),
        ({"origin": "http://table.example"}, 403),
        ({"origin": "http://127.0.0.1:9"}, 403),
        ({"origin": "null"}, 403),
    ],
    ids=str,
)
def test_a_foreign_host_or_origin_is_refused(site, client, headers, status):
    link = site.seat(played(1))
    undo = client.post(f"api/tables/{link.key}/undo", json={"revision": 0}, headers=headers)
    assert undo.status_code == client.get("", headers=headers).status_code == status
    assert len(link.game.history) == (status == 403)


def test_a_server_that_is_open_to_the_network_still_refuses_a_foreign_name(make_site):
    client = make_site(host="0.0.0.0").client
    assert client.get("", headers={"host": "192.0.2.1:8642"}).status_code == 200
    assert client.get("", headers={"host": "table.example:8642"}).status_code == 403


def test_a_form_is_refused_and_the_page_may_load_nothing_foreign(client):
    assert client.post("api/deal", data=NEW).status_code == 415
    assert client.get("").headers["content-security-policy"].startswith("default-src 'self';")


def test_files_that_are_links_are_served_with_types_of_their_own(make_site, tmp_path, monkeypatch):
    """An installer may link each file to its cache, and Windows may call any file plain text."""
    need_web()
    static = Path(cc.__file__).parent / "web" / "static"
    shutil.copytree(static, tmp_path / "static", copy_function=os.symlink)
    monkeypatch.setattr("colorcore.web.app._STATIC", tmp_path / "static")
    mimetypes.guess_type("page.js")
    for suffix in (".html", ".css", ".js", ".svg"):
        monkeypatch.setitem(mimetypes.types_map, suffix, "text/plain")
    client = make_site().client
    types = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg"}
    files = [file for file in static.rglob("*") if file.is_file()]
    assert len(files) > 20
    for file in files:
        answer = client.get(file.relative_to(static).as_posix())
        assert answer.content == file.read_bytes()
        assert answer.headers["content-type"].startswith(types[file.suffix[1:]])
    assert client.get("%2e%2e/app.py").status_code == 404
