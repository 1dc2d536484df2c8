"""The table in Chromium, by mouse, touch and keyboard."""

import re

import pytest

import colorcore as cc
from colorcore.render.shapes import middle
from tests.games import building, dismantling, played
from tests.web.pages import NAME, PHONE, cards_shown, expect, middles, reaches
from tests.web.sites import Link


@pytest.fixture
def sit(site, visit):
    """Opens a page on a game."""

    def open_table(game, kinds=("person", "medium"), names=None, **settings):
        link = site.seat(game, kinds, names)
        reaches(page := visit(link.url, **settings), 0)
        return page, link

    return open_table


def link_of(site, page):
    return Link(site, page.evaluate("location.hash")[1:])


def sizes_foretold(page):
    rows = page.locator("#sizes li").all_text_contents()
    return tuple(int(row.rpartition("→")[2]) for row in rows)


def field_fits(page):
    frame, tiles = (page.locator(part).bounding_box() for part in ("#field", "#tiles"))
    return all(
        frame[start] <= tiles[start] and tiles[start] + tiles[size] <= frame[start] + frame[size]
        for start, size in (("x", "width"), ("y", "height"))
    )


def act_by_mouse(page, game):
    """Plays a card if one is offered, else a tile, and checks what the page foretold."""
    me, revision = game.current_player, int(page.get_attribute("body", "data-revision"))
    score, sizes, points = game.scores[me], game.board.largest_regions(), 0
    if cards := page.query_selector_all(".playable"):
        points = int(cards[0].text_content())
        cards[0].click()
    else:
        place = middles(page, "#spots circle, #tiles .free")[0]
        page.mouse.move(*place)
        sizes = sizes_foretold(page)
        page.mouse.click(*place)
    page.wait_for_selector(f'body:not([data-revision="{revision}"])')
    page.wait_for_selector("#hint:enabled, #result:visible")
    return score + points, sizes


@pytest.mark.long
def test_a_whole_game_against_a_bot_with_save_load_and_reload(site, visit, tmp_path, monkeypatch):
    monkeypatch.setattr("colorcore.base.checks.seed", lambda seed: 3 if seed is None else seed)
    page = visit(site.url)
    page.get_by_label("Name for seat 1").fill(NAME)
    page.click("#deal")
    reaches(page, 0)
    link, saved, turn = link_of(site, page), tmp_path / "saved.json", 0
    while not link.game.is_over:
        count = len(link.game.history)
        foretold = act_by_mouse(page, link.game)
        after = link.game.copy()
        while len(after.history) > count + 1:
            after.undo()
        assert (after.scores[0], after.board.largest_regions()) == foretold
        assert after.is_over or link.game.is_over or field_fits(page)
        turn += 1
        if turn == 5:
            with page.expect_download() as download:
                page.click("#save")
            download.value.save_as(saved)
            assert cc.Game.load(saved) == link.game
        elif turn == 7:
            with page.expect_file_chooser() as chooser:
                page.click("#load")
            chooser.value.set_files(saved)
            reaches(page, 0)
            link = link_of(site, page)
            assert link.game == cc.Game.load(saved)
        elif turn in (9, 20) and not link.game.is_over:
            before = page.inner_text("#log"), cards_shown(page)
            page.reload()
            reaches(page, link.table.revision)
            assert (page.inner_text("#log"), cards_shown(page)) == before
    assert page.locator("#result b").all_inner_texts() == list(map(str, link.game.scores))
    assert page.locator("#result bdi").all_inner_texts() == [NAME, "Medium bot"]
    assert page.locator("#result .winner").count() == len(link.game.winners)


def test_the_keyboard_alone_lays_scores_removes_and_undoes(sit):
    page, link = sit(
        building(cards=[["R>Y:G"], 5], played_cards=["B>R:G", "B>R:Y", "B>G:R", "B>G:Y"])
    )
    for key in ("2", "r", "r", "r", "Shift+R", "ArrowLeft", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    reaches(page, 1)
    assert (link.game.history[0].tile, link.game.history[0].turn) == (cc.Tile("BBY"), 2)
    page.keyboard.press("c")
    page.keyboard.press("Enter")
    reaches(page, 4)
    assert (link.game.history[1], link.game.phase) == (cc.Score("R>Y:G"), "dismantle")
    for _ in link.game.board.placements:
        page.keyboard.press("n")
        if page.is_enabled("#confirm"):
            break
    page.keyboard.press("Enter")
    reaches(page, 5)
    assert isinstance(link.game.history[4], cc.Remove)
    page.keyboard.press("u")
    reaches(page, 6)
    assert len(link.game.history) == 4
    page.keyboard.press("?")
    expect(page.locator("#rules")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator("#rules")).to_be_hidden()


@pytest.mark.long
def test_every_legal_placement_can_be_reached(sit):
    page, link = sit(played(0))
    reached = page.evaluate(
        """() => {
        const press = (key) =>
            document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
        const moves = [];
        for (const key of "1rrrrr2rrrrr") {
            press(key);
            for (let spots = document.querySelectorAll("#spots circle").length; spots--; ) {
                press("n");
                moves.push(document.getElementById("spoken").textContent.split(":")[0]);
            }
        }
        return moves;
    }"""
    )
    assert set(reached) == set(map(str, link.game.legal_moves()))


def test_the_page_draws_each_tile_where_the_pictures_do(sit):
    page, link = sit(played(20))
    drawn = page.eval_on_selector_all(
        "#tiles > g", "all => all.map(g => g.getAttribute('transform'))"
    )
    assert drawn == [
        "translate({} {})".format(*middle(laid)) for laid in link.game.board.placements
    ]


@pytest.mark.long
def test_a_finger_tries_before_it_plays_and_a_reload_keeps_the_try(sit):
    page, link = sit(played(12), **PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.evaluate("document.documentElement.scrollHeight") == 700
    assert field_fits(page)
    page.tap("#turn")
    for spot in middles(page, "#spots circle")[:3]:
        page.touchscreen.tap(*spot)
        assert middles(page, "#ghost > g") == [pytest.approx(spot, abs=1)]
    page.reload()
    reaches(page, 0)
    assert middles(page, "#ghost > g") == [pytest.approx(spot, abs=1)]
    assert link.game == played(12)
    page.touchscreen.tap(*spot)
    reaches(page, 1)
    assert link.game.history[-1].turn == 1


@pytest.mark.long
def test_the_field_pans_zooms_and_fits_again(sit):
    page, link = sit(played(12), **PHONE)
    touch = page.context.new_cdp_session(page)

    def drag(*fingers):
        for kind, places in zip(("Start", "Move", "End"), (*fingers, []), strict=True):
            points = [{"x": x, "y": y} for x, y in places]
            touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
        page.evaluate("new Promise(requestAnimationFrame)")
        return page.locator("#tiles").bounding_box()

    fitted = page.locator("#tiles").bounding_box()
    assert drag([(100, 300)], [(160, 300)])["x"] == pytest.approx(fitted["x"] + 60, abs=1)
    pinched = drag([(140, 300), (220, 300)], [(100, 300), (260, 300)])
    assert pinched["width"] == pytest.approx(2 * fitted["width"], rel=0.02)
    page.keyboard.press("f")
    assert page.locator("#tiles").bounding_box() == pytest.approx(fitted)
    start, *_, goal = middles(page, "#spots circle")
    drag([start], [start])
    page.wait_for_selector("#ghost > g")
    assert drag([start], [goal]) == pytest.approx(fitted)
    assert middles(page, "#ghost > g") == [pytest.approx(goal, abs=1)]
    assert link.game == played(12)


@pytest.mark.long
def test_a_mouse_turns_pans_and_zooms_and_a_double_click_lays_one_tile(sit):
    page, link = sit(played(12))
    fitted, (x, y) = page.locator("#tiles").bounding_box(), middles(page, "#spots circle")[0]
    page.mouse.click(x, y, button="right")
    page.mouse.down()
    page.mouse.move(x + 50, y)
    page.mouse.up()
    assert page.locator("#tiles").bounding_box()["x"] == pytest.approx(fitted["x"] + 50, abs=1)
    page.mouse.wheel(0, 300)
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    assert page.locator("#tiles").bounding_box()["width"] < fitted["width"]
    page.click("#fit")
    assert link.game == played(12)
    x, y = middles(page, "#spots circle")[0]
    page.mouse.click(x, y)
    reaches(page, 1)
    page.mouse.move(x + 1, y)
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.click("#undo")
    reaches(page, 2)
    assert link.game == played(12)


@pytest.mark.long
def test_tiles_and_cards_that_cannot_be_played_say_why(sit):
    page, link = sit(dismantling())
    assert [page.locator(f"#tiles .{kind}").count() for kind in ("free", "stuck")] == [2, 1]
    assert page.locator(".worth").all_inner_texts() == ["+1", "+2", "unmet"]
    page.mouse.click(*middles(page, "#tiles .stuck")[0])
    expect(page.locator("#notice")).to_have_text("This tile would split the field.")
    page.click("[data-card]", force=True)
    expect(page.locator("#notice")).to_contain_text("This card cannot open a turn")
    page.mouse.move(*middles(page, "#tiles .free")[0])
    assert page.locator(".worth").all_inner_texts() == ["unmet", "+2", "unmet"]
    assert link.game == dismantling()


@pytest.mark.long
def test_a_hint_is_marked_and_can_be_played(sit):
    page, link = sit(played(8))
    with page.expect_response(re.compile("hint$")) as answer:
        page.click("#hint")
    page.wait_for_selector("#hinted .rim")
    expect(page.locator("#notice")).to_contain_text(answer.value.json()["odds"])
    page.keyboard.press("Enter")
    reaches(page, 1)
    assert str(link.game.history[-1]) == answer.value.json()["move"]


@pytest.mark.long
def test_a_finished_game_opens_its_review(sit):
    page, _ = sit(played(99), names=[NAME, ""])
    page.click("#show-review")
    review = page.frame_locator("#review iframe")
    expect(review.locator("#chances")).to_contain_text(NAME)
    review.locator("#next").click()
    expect(review.locator("#slider")).to_have_value("1")
    page.click("#review [data-close]")
    expect(page.locator("#again")).to_be_visible()


@pytest.mark.long
def test_people_who_share_a_screen_do_not_see_each_others_cards(sit):
    page, link = sit(played(1), ("person", "person"))
    assert cards_shown(page) == []
    page.click("#reveal")
    page.wait_for_selector("[data-card]")
    assert cards_shown(page) == list(map(str, link.game.cards(0)))
    page.keyboard.press("n")
    page.keyboard.press("Enter")
    reaches(page, 1)
    assert cards_shown(page) == []
    page.reload()
    expect(page.locator("#reveal")).to_be_focused()
    assert cards_shown(page) == []
    page.keyboard.press("Enter")
    page.wait_for_selector("[data-card]")
    assert cards_shown(page) == list(map(str, link.game.cards(1)))


@pytest.mark.long
def test_a_bad_file_and_a_stale_page_are_explained_and_lose_nothing(sit):
    page, link = sit(played(0), refusals=[422, 413, 409])
    for content, cause in ((b"{}", '"format" is missing'), (b" " * 2**22 + b"{}", "larger than")):
        file = {"name": "bad.json", "mimeType": "application/json", "buffer": content}
        page.set_input_files("#file", file)
        expect(page.locator("#notice")).to_contain_text(cause)
    # As if the news of another screen's move had not come through.
    page.route("**/events", lambda _: None)
    page.reload()
    reaches(page, 0)
    link.play()
    page.keyboard.press("n")
    page.keyboard.press("Enter")
    expect(page.locator("#notice")).to_contain_text("The game has moved on")
    assert page.locator("#log li").count() == len(link.game.history) == 1


@pytest.mark.long
def test_a_game_that_is_gone_leads_to_a_new_one_and_back_leads_to_the_one_before(site, visit):
    page = visit(f"{site.url}#gone", refusals=[404], reduced_motion="no-preference")
    expect(page.get_by_role("alert")).to_have_text("That game is no longer on the server.")
    page.get_by_label("Seat 4", exact=True).select_option("hard")
    page.select_option("#removal", "edge")
    page.click("#deal")
    reaches(page, 0)
    first = link_of(site, page).table
    assert [seat.kind for seat in first.seats] == ["person", "medium", "hard"]
    assert first.game.rules.removal == "edge"
    page.click("#new")
    page.get_by_label("Seat 4", exact=True).select_option("")
    page.click("#deal")
    expect(page.locator("#seats li")).to_have_count(2)
    page.go_back()
    expect(page.locator("#seats li")).to_have_count(3)
