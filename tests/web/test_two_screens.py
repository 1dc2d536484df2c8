"""A host at a desk and a guest on a phone, each in a browser of their own."""

import json
import queue
import re
from contextlib import ExitStack, closing
from urllib.parse import urlsplit

import pytest

import colorcore as cc
from colorcore.table.session import Table
from colorcore.web.snapshot import snapshots
from colorcore.web.store import Store
from tests.games import played
from tests.web.pages import NAME, PHONE, cards_shown, expect, middles, reaches
from tests.web.sites import Link, command, need_web


def overhear(page):
    """Gives the list of the tables that the page is sent from now on, in events and in answers."""
    heard, wire = [], page.context.new_cdp_session(page)

    def hear_answer(request):
        if request.url.endswith("/play"):
            heard.append(request.response().text())

    wire.send("Network.enable")
    wire.on("Network.eventSourceMessageReceived", lambda event: heard.append(event["data"]))
    page.on("requestfinished", hear_answer)
    return heard


def act(page, *, by_finger):
    """Plays a card if one is offered, else a tile."""
    if cards := page.query_selector_all(".playable"):
        (cards[0].tap if by_finger else cards[0].click)()
        return
    place = middles(page, "#spots circle, #tiles .free")[0]
    (page.touchscreen.tap if by_finger else page.mouse.move)(*place)
    (page.touchscreen.tap if by_finger else page.mouse.click)(*place)


@pytest.mark.long
def test_a_whole_game_on_two_screens_with_a_kill_in_the_middle(visit, tmp_path):
    need_web()
    store = str(tmp_path / "games.sqlite")

    def stored():
        with closing(Store(store)) as opened:
            return opened.find(urlsplit(links[0]).fragment)

    with ExitStack() as server:
        flags = "--port=0", f"--store={store}", "--seats=person,guest", "--seed=3"
        links = server.enter_context(command(*flags))
        desk = visit(
            links[-1], loses_server=True, permissions=["clipboard-read", "clipboard-write"]
        )
        desk.get_by_role("button", name="Copy the link for Guest").click()
        expect(desk.locator("#link-rows button")).to_have_text("Copied")
        assert desk.evaluate("navigator.clipboard.readText()") == links[1]
        desk.keyboard.press("Escape")
        pages = desk, visit(links[1], loses_server=True, **PHONE)
        expect(pages[1].locator("#prompt")).to_contain_text("Waiting for")
        assert pages[1].locator("nav button:visible").all_inner_texts() == ["Undo", "Rules"]
        assert [page.locator("#seats .own").inner_text() for page in pages] == ["Player", "Guest"]
        heard = list(map(overhear, pages))
        for page in pages:
            page.reload()

        while not (game := stored().table.game).is_over:
            for seat, page in enumerate(pages):
                reaches(page, len(game.history))
                assert cards_shown(page) == list(map(str, game.cards(seat)))
            if len(game.history) == 25:
                server.close()
                for page in pages:
                    expect(page.locator("#connection")).to_contain_text("No connection")
                server.enter_context(command(f"--port={urlsplit(links[0]).port}", flags[1]))
                for page in pages:
                    expect(page.locator("#connection")).to_be_hidden()
            act(pages[game.current_player], by_finger=game.current_player == 1)
            reaches(pages[game.current_player], len(game.history) + 1)

        for page in pages:
            expect(page.locator("#result b")).to_have_text(list(map(str, game.scores)))
            expect(page.locator("#save")).to_be_visible()

    # Each table that was sent is just what a game with another hand opposite would have sent.
    positions, end = [game.at(n) for n in range(len(game.history) + 1)], stored()
    for seat, screen in enumerate((None, 1)):
        told = [json.loads(text) for text in heard[seat] if text]
        assert {table["revision"] for table in told} == set(range(len(positions)))
        for table in told:
            twin = positions[table["revision"]].view(seat).sample(table["revision"])
            other = Table(twin, end.table.seats, 0, False, table["revision"])
            sent = snapshots(other, end.keys, None)[screen]
            assert table == json.loads(json.dumps(sent))


@pytest.mark.long
def test_undo_is_asked_refused_and_granted_and_the_aim_outlasts_the_question(site, visit):
    home = site.seat(played(2), ["person", "guest"], [NAME, "Bo"])
    desk, phone = visit(home.url), visit(home.guest(1).url, **PHONE)
    desk.locator("#links [data-close]").click()
    reaches(phone, 0)
    phone.touchscreen.tap(*middles(phone, "#spots circle")[0])
    for answer, moves in (("Refuse", 2), ("Agree", 1)):
        desk.click("#undo")
        expect(phone.locator("#question p")).to_contain_text(NAME)
        expect(desk.locator("#question p")).to_contain_text(re.compile("Waiting for .Bo. to agree"))
        assert phone.locator("#ghost > g").count() == 1
        phone.get_by_role("button", name=answer).tap()
        expect(desk.locator("#question")).to_be_hidden()
        assert home.game == played(moves)


@pytest.mark.long
def test_a_move_that_the_network_swallows_can_be_made_again(site, visit):
    home = site.seat(played(2), ["person", "guest"])
    phone, swallowed = visit(home.guest(1).url, loses_server=True, **PHONE), []
    reaches(phone, 0)
    phone.route("**/play", lambda route: swallowed.append(route), times=1)
    phone.evaluate("() => {AbortSignal.timeout = () => (self.clock = new AbortController).signal}")
    with phone.expect_request("**/play"):
        act(phone, by_finger=True)
    phone.evaluate("clock.abort()")
    expect(phone.locator("#notice")).to_contain_text("does not answer")
    assert (len(swallowed), home.game) == (1, played(2))
    phone.tap("#confirm")
    reaches(phone, 1)


class Broken:
    def choose(self, view):
        raise cc.SetupError(NAME)


@pytest.mark.long
def test_the_host_seats_a_bot_replaces_it_and_resumes_and_deletes_games(make_site, visit):
    site = make_site(Broken())
    site.seat(played(9, 3), ["person", "person", "easy"], [NAME, "", ""])
    page = visit(f"{site.url}#host={site.store.host_key}", refusals=[404])
    page.get_by_label("Seat 1", exact=True).select_option(label="Broken")
    page.get_by_label("Seat 2", exact=True).select_option("person")
    assert page.url == site.url
    page.click("#deal")
    expect(page.locator("#question p")).to_contain_text(f"Broken failed: SetupError: {NAME}")
    page.get_by_label("Replace the bot").select_option("easy")
    expect(page.locator("#prompt")).to_contain_text("Your turn")
    page.reload()
    page.click("#show-games")
    page.locator("#game-rows a").filter(has_text=NAME).click()
    expect(page.locator("#log li")).to_have_count(9)
    page.click("#show-games")
    for label in ("Delete", "For good?"):
        page.locator("#game-rows li").filter(has_text=NAME).get_by_text(label).click()
    expect(page.locator("#game-rows li")).to_have_count(1)
    expect(page.locator("#connection")).to_have_text("That game is no longer on the server.")
    stranger = visit(site.url)
    expect(stranger.locator("#deal")).to_be_visible()
    expect(stranger.locator("#setup-games")).to_be_hidden()


@pytest.mark.long
def test_more_tabs_than_a_browser_has_connections_all_play(site, visit):
    home = site.seat(played(0), ["person", "guest"])
    tabs = [visit(home.url)]
    tabs[0].locator("#links [data-close]").click()
    for _ in range(7):
        tabs.append(visit(home.guest(1).url, beside=tabs[0]))
        reaches(tabs[-1], 0)
    for revision, mover in enumerate([tabs[0], tabs[0], tabs[-1], tabs[1]], 1):
        for key in ("n", "Enter"):
            mover.keyboard.press(key)
        for tab in tabs:
            reaches(tab, revision)


@pytest.mark.long
def test_a_guests_page_on_a_second_server_follows_the_game(make_site, visit, tmp_path):
    home = make_site(store=tmp_path / "games.sqlite").seat(played(1), ["person", "guest"])
    guest = Link(make_site(store=tmp_path / "games.sqlite"), home.guest(1).key)
    reaches(page := visit(guest.url), 0)
    home.play()
    expect(page.locator("#prompt")).to_contain_text("Your turn")


def test_the_file_that_the_browser_is_given_leads_the_host_to_the_table(browser, monkeypatch):
    need_web()
    opened = queue.SimpleQueue()
    monkeypatch.setattr("webbrowser.open", opened.put)
    with cc.serve(["person", "easy"], port=0, block=False) as table, browser.new_page() as page:
        page.goto(opened.get(timeout=60))
        expect(page.locator("#show-games")).to_be_visible()
        expect(page).to_have_url(table.url)
