"""Games outlive the server, and only the host can list them."""

import json
import shutil

import pytest

import colorcore as cc
from colorcore.web.store import StoreError
from tests.games import DATA, played
from tests.web.sites import Link, client_of, command, eventually, need_web, refusal, run

NEW = {"kinds": ["person", "guest"], "names": ["", ""], "removal": "slide"}


@pytest.fixture
def store(tmp_path):
    need_web()
    return tmp_path / "games.sqlite"


def listed(site, skip=0):
    return site.client.get(f"api/games?skip={skip}", headers=site.as_host).json()


@pytest.mark.long
def test_after_a_kill_every_link_goes_on_where_it_was(store):
    with command("--port=0", f"--store={store}", "--seats=person,guest") as links:
        url, keys = links[0].partition("#")[0], [link.partition("#")[2] for link in links[:2]]
        paths, host = [f"api/tables/{key}" for key in keys], links[2].partition("host=")[2]
        with client_of(url) as client:
            for revision, path in enumerate([paths[0], paths[0], paths[1]]):
                move = client.get(path).json()["outcomes"][0]["moves"][0]
                client.post(f"{path}/play", json={"revision": revision, "move": move})
            client.post(f"{paths[0]}/undo", json={"revision": 3})
            before = [client.get(path).json() for path in paths]
    assert (len(before[1]["log"]), before[1]["undoRequest"]["keep"]) == (3, 1)
    with command("--port=0", f"--store={store}") as links, client_of(links[0]) as client:
        assert links[1].endswith(host)
        assert [client.get(path).json() for path in paths] == before


def test_the_host_lists_and_deletes_games_and_nobody_else_can(make_site, monkeypatch):
    site = make_site()
    monkeypatch.setattr("colorcore.web.app.GAMES_ON_A_PAGE", 2)
    old, kept, new = (site.seat(played(n), ["person", "guest"], ["<b>", ""]) for n in (1, 99, 0))
    old.play()
    guest = old.guest(1)
    for key in ("", old.key, guest.key, site.store.host_key[:-1]):
        headers = {"authorization": f"Bearer {key}".strip()}
        assert site.client.get("api/games", headers=headers).status_code == 403
        assert site.client.delete(f"api/games/{old.key}", headers=headers).status_code == 403
        assert not site.client.get("api/about", headers=headers).json()["isHost"]
    pages = listed(site), listed(site, 2)
    assert [page["hasMore"] for page in pages] == [True, False]
    games = [
        (game["key"], game["moves"], game["isOver"]) for page in pages for game in page["games"]
    ]
    assert games == [
        (old.key, 2, False),
        (new.key, 0, False),
        (kept.key, len(kept.game.history), True),
    ]
    assert "skip must be" in listed(site, "-1")["error"]
    with guest.events() as events:
        next(events)
        site.client.delete(f"api/games/{old.key}", headers=site.as_host)
        assert not list(events)
    assert [link.show().status_code for link in (old, guest, new)] == [404, 404, 200]
    assert len(listed(site)["games"]) == 2


def test_a_full_disk_refuses_a_change_and_harms_nothing(make_site, store):
    site = make_site(store=store)
    links = [site.seat(played(4), ["person", "guest"]) for _ in range(2)]
    before = links[0].show().json()
    resource = pytest.importorskip("resource")
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    # No file of this process can grow, so the system itself refuses the write.
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, usual[1]))
    try:
        refused = links[0].play(), site.client.post("api/deal", json=NEW)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    for status, message in map(refusal, refused):
        assert status == 507
        assert "could not be stored: disk I/O error" in message
    assert links[0].show().json() == before
    assert [link.play().status_code for link in links] == [200, 200]
    assert len(listed(site)["games"]) == 2


def test_a_bots_move_that_cannot_be_stored_is_reported_and_made_later(make_site, store, pause):
    pause(0)
    link = make_site(store=store).seat(played(2))
    run(store, "CREATE TRIGGER no BEFORE UPDATE ON games BEGIN SELECT RAISE(FAIL, 'full'); END")
    assert link.settled()["botError"] == "nothing changed, since it could not be stored: full"
    run(store, "DROP TRIGGER no")
    link.ask("retry")
    assert link.settled()["log"][2]["seat"] == 1


@pytest.mark.parametrize(
    "damage",
    [
        "save = substr(save, 1, 300)",
        "save = replace(save, '\"seats\"', '\"seads\"')",
        "save = CAST(save || x'ff' AS TEXT)",
        "save = 7",
        "state = '[]'",
        "revision = 'x'",
    ],
)
def test_a_damaged_game_says_so_and_harms_no_other(make_site, store, damage):
    site = make_site(store=store)
    whole, damaged = site.seat(played(4)), site.seat(played(5))
    run(store, f"UPDATE games SET {damage} WHERE key = ?", damaged.key)
    status, message = refusal(damaged.show())
    assert (status, "cannot be read" in message, "damaged" in message) == (507, True, True)
    assert ">" not in message
    assert whole.play().status_code == 200
    assert ["seats" in game for game in listed(site)["games"]] == [True, False]
    site.client.delete(f"api/games/{damaged.key}", headers=site.as_host)
    assert len(listed(site)["games"]) == 1


def test_a_damaged_page_of_the_file_loses_only_the_games_on_it(make_site, store):
    with make_site(store=store) as site:
        keys = [site.seat(played(4), ["person", "guest"], [f"n{n}.", ""]).key for n in range(20)]
    data = bytearray(store.read_bytes())
    page = data.index(b"n10.") // 4096 * 4096
    on_it = data[page : page + 4096].count(b'"seats"')
    data[page : page + 4096] = b"\xff" * 4096
    store.write_bytes(data)
    site = make_site(store=store)
    statuses = [Link(site, key).show().status_code for key in keys]
    assert (statuses[10], set(statuses)) == (507, {200, 507})
    assert (
        sum("seats" in game for game in listed(site)["games"]) == statuses.count(200) >= 20 - on_it
    )
    assert Link(site, keys[0]).play().status_code == 200


def test_a_full_store_drops_no_game(make_site, monkeypatch):
    monkeypatch.setattr("colorcore.web.store.MAX_GAMES", 1)
    finished = (site := make_site()).seat(played(99))
    with pytest.raises(StoreError, match="the host must delete some"):
        site.seat(played(0))
    assert finished.show().status_code == 200


def test_two_servers_with_one_store_do_not_overwrite_each_other(make_site, store):
    here = make_site(store=store).seat(played(0))
    there = Link(make_site(store=store), here.key)
    move = there.show().json()["outcomes"][0]["moves"][0]
    here.play()
    kept = here.game
    assert there.ask("play", revision=0, move=move).status_code == 409
    assert (there.show().json()["revision"], there.game) == (1, kept)


def test_a_guest_on_a_second_server_hears_of_every_change(make_site, store, monkeypatch):
    monkeypatch.setattr("colorcore.web.table_registry.POLL_SECONDS", 0.01)
    home = make_site(store=store).seat(played(0), ["person", "guest"])
    guest = Link(make_site(store=store), home.guest(1).key)
    with guest.events() as events:
        next(events)
        home.play()
        assert next(events)["revision"] == 1
        home.ask("undo")
        assert next(events)["undoRequest"]["keep"] == 0
        guest.ask("answer", asker=None, agrees=True)
        assert (next(events)["log"], home.show().json()["log"]) == ([], [])
        home.site.client.delete(f"api/games/{home.key}", headers=home.site.as_host)
        assert not list(events)
    assert guest.show().status_code == 404


def test_a_request_to_a_second_server_waits_for_no_poll(make_site, store, monkeypatch):
    monkeypatch.setattr("colorcore.web.table_registry.POLL_SECONDS", 3600)
    here = make_site(store=store).seat(played(0), ["person", "guest"])
    there = Link(make_site(store=store), here.key)
    for link in (there, here):
        link.show()
    assert [here.play().status_code, there.play().status_code] == [200, 200]
    assert here.guest(1).show().json()["revision"] == 2


def test_two_servers_make_each_move_of_a_bot_once(make_site, store, pause):
    pause(0)
    here = make_site(store=store).seat(played(50), ["easy", "medium"])
    there = Link(make_site(store=store), here.key)
    there.show()
    ends = [link.settled() for link in (here, there)]
    assert ends[0] == ends[1]
    assert (ends[0]["phase"], ends[0]["revision"]) == ("over", len(here.game.history) - 50)


def test_a_copy_of_the_file_alone_soon_has_every_move(make_site, store, monkeypatch):
    monkeypatch.setattr("colorcore.web.table_registry.POLL_SECONDS", 0.01)
    link = make_site(store=store).seat(played(0), ["person", "guest"])
    link.play()
    moves = json.dumps([str(link.game.history[0])]).encode()
    assert eventually(lambda: moves in store.read_bytes())


def test_a_database_of_version_1_opens_whole(make_site, store):
    """The file is never to be made anew: every later release must open it as it is."""
    shutil.copy(DATA / "tables-1.sqlite", store)
    site = make_site(store=store)
    assert site.store.host_key == "host-of-version-1"
    assert [game["key"] for game in listed(site)["games"]] == ["finished", "with-guests"]
    assert Link(site, "finished").game == cc.Game.load(DATA / "v1" / "games" / "over.json")
    guest = Link(site, "guest-1")
    table = guest.table
    assert table.game == cc.Game.load(DATA / "v1" / "games" / "mid_turn.json")
    seats = [("Sêat ①", "person"), ("Guest", "guest"), ("Hand", "mybots:Hand")]
    assert [(seat.name, seat.kind) for seat in table.seats] == seats
    assert (table.revision, table.seed, table.hints) == (11, 2**64 - 1, True)
    assert len(guest.ask("answer", asker=None, agrees=True).json()["log"]) == 7
