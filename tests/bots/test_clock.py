"""The limit on a move, as the table and a run keep it."""

import sys
from threading import Event

import colorcore as cc
from colorcore.bots import ProcessBot, clock
from colorcore.bots.process import limited


def test_a_move_in_time_is_done_and_a_late_one_is_not():
    release = Event()
    assert clock.within(600, lambda: 7).result(0) == 7
    assert isinstance(clock.within(600, lambda: 1 / 0).exception(0), ZeroDivisionError)
    late = clock.within(0.01, release.wait)
    assert not late.done()
    release.set()
    assert late.result(60)


def test_a_programs_start_is_not_counted_whoever_holds_it():
    view = cc.Game(seed=1).view(0)
    script = f"import time; time.sleep(1.3); print({str(view.legal_moves()[0])!r})"
    with ProcessBot([sys.executable, "-S", "-c", script], start_seconds=600) as bot:
        assert clock.within(1, lambda: bot.choose(view)).result(0) == view.legal_moves()[0]


def test_a_program_waits_as_long_as_a_move_may_take():
    bot = ProcessBot("bot", seconds=5)
    assert (limited(bot, 90).seconds, limited(bot, None).seconds, bot.seconds) == (90, 5, 5)
