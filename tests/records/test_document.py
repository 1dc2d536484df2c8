"""Records as people and their editors save them, the limits, and damage of any kind."""

import json
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

import colorcore as cc
from tests.games import BOX, CARDS, advanced, assorted, building, edited, played

GAME = played(40)
STORED = {"game": GAME, "view": GAME.view(1), "by_hand": advanced(building(), 9)}
MIB = 2**20


def respelt(value, text=lambda text: text, number=lambda number: number, order=list):
    """JSON with other spellings of every key, string and number, or another order of keys."""

    def walk(value):
        if isinstance(value, dict):
            return {text(key): walk(value[key]) for key in order(value)}
        if isinstance(value, list):
            return list(map(walk, value))
        return value if value is None else (text if isinstance(value, str) else number)(value)

    return json.dumps(walk(value), ensure_ascii=False)


FORMS = {
    "Windows line ends": lambda record: json.dumps(record, indent="\t").replace("\n", "\r\n"),
    "mark left in the text": lambda record: f"\ufeff \n{json.dumps(record)}\n\n",
    "upper case": lambda record: respelt(record, str.upper),
    "lower case": lambda record: respelt(record, str.lower),
    "spaces": lambda record: respelt(record, lambda text: f" {text.replace(',', ' , ')}\u00a0"),
    "minus": lambda record: json.dumps(record).replace("@-", "@\u2212").replace(",-", ",\u2013"),
    "2.0": lambda record: respelt(record, number=float),
    "key order": lambda record: respelt(record, order=reversed),
    "own keys": lambda record: json.dumps({"event": {"moves": [1e999, None]}, **record, "": "é"}),
    "own keys like ours": lambda record: json.dumps(
        {"Players": ["north", "south"], "Start": "10:30", "START": {"hour": 10}, **record}
    ),
    "own long number": lambda record: f'{json.dumps(record)[:-1]}, "id": {"9" * 5000}}}',
    "own note of two lines": lambda record: f'{json.dumps(record)[:-1]}, "note": "a\nb"}}',
}


@pytest.mark.parametrize("stored", STORED.values(), ids=STORED)
@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_another_form_gives_the_same(stored, form):
    assert stored.from_json(form(json.loads(stored.to_json()))) == stored


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_any_usual_encoding(encoding, tmp_path):
    text = f'{GAME.to_json()[:-1]}, "note": "café, €5"}}'.replace("@-", "@\u2013")
    (tmp_path / "game.json").write_bytes(text.encode(encoding))
    for game in cc.Game.load(tmp_path / "game.json"), cc.Game.from_json(text.encode(encoding)):
        assert (game, game.headers) == (GAME, {"note": "café, €5"})


@pytest.mark.parametrize(
    "note", ["€5", "雪", "x" * 300_000 + "é", "<meta charset=cp1252>é"], ids=len
)
def test_a_little_utf_8_is_not_taken_for_another_encoding(note):
    text = f'{{"note": "{note}", {GAME.to_json()[1:]}'
    assert cc.Game.from_json(text.encode()).headers == {"note": note}


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_emoji_in_utf_16_without_a_mark(encoding):
    note = "😀" * 30
    text = f'{{"note": "{note}", {GAME.to_json()[1:]}'
    assert cc.Game.from_json(text.encode(encoding)).headers == {"note": note}


def test_a_windows_editor_may_leave_the_mark_of_utf_8():
    data = f'{GAME.to_json()[:-1]}, "note": "'.encode("utf-8-sig") + 'café"}'.encode("cp1252")
    game = cc.Game.from_json(data)
    assert (game, game.headers) == (GAME, {"note": "café"})


def test_a_byte_that_is_no_letter_is_kept():
    game = cc.Game.from_json(f'{GAME.to_json()[:-1]}, "note": "'.encode() + b'\xe9\x81"}')
    note = cc.Game.from_json(game.to_json()).headers["note"]
    assert (game, note.encode("cp1252", "surrogateescape")) == (GAME, b"\xe9\x81")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\ufeff \n", "empty"),
        ("[]", "must be a JSON object"),
        ("game.json", "line 1, column 1, at 'game.json'"),
        ('{"format": 1,\n // note', "line 2, column 2, at '// note'"),
        ('{"moves": [', "line 1, column 12, the end"),
        ("{}{}", "Extra data"),
        ("{}".encode("utf-16")[:-1], "not valid utf-16"),
        (b"\x89PNG\r\n\x1a\n", "a record is text, and this is not"),
    ],
)
def test_what_is_no_record_says_why(text, cause):
    with pytest.raises(cc.RecordError, match=cause):
        cc.Game.from_json(text)


@pytest.mark.parametrize("wrong", [None, 1, json.loads(GAME.to_json())], ids=type)
def test_a_wrong_type_is_refused(wrong):
    with pytest.raises(TypeError, match="a string or bytes"):
        cc.Game.from_json(wrong)


def test_the_limit_on_size():
    text = GAME.to_json().ljust(4 * MIB)
    assert cc.Game.from_json(text) == GAME
    with pytest.raises(cc.RecordError, match="at most 4 MiB"):
        cc.Game.from_json(text + " ")


def test_the_limit_on_nesting():
    def nested(depth):
        return f'{GAME.to_json()[:-1]}, "own": {"[" * (depth - 1)}{"]" * (depth - 1)}}}'

    assert cc.Game.from_json(nested(100)) == GAME
    assert cc.Game.from_json(edited(GAME, note='\\"[{' * 500, own=[[]] * 500)) == GAME
    for text in (nested(101), "[" * MIB, '{"a":' * 100_000):
        with pytest.raises(cc.RecordError, match="more than 100 levels"):
            cc.Game.from_json(text)


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge.json").open("wb") as stream:
        stream.truncate(256 * MIB)
    tracemalloc.start()
    try:
        with pytest.raises(cc.RecordError, match=r"huge\.json: a record is at most 4 MiB"):
            cc.Game.load(tmp_path / "huge.json")
        assert tracemalloc.get_traced_memory()[1] < 16 * MIB
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("key", ["format", "players", "rules", "bag", "moves"])
def test_a_huge_value_gets_a_short_message(key):
    for value in ("x" * 100_000, ["x" * 100_000], ["RGB"] * 10_001, {"x" * 100_000: 1}):
        with pytest.raises(cc.RecordError) as caught:
            cc.Game.from_json(edited(GAME, **{key: value}))
        assert len(str(caught.value)) < 200


originals = st.sampled_from([one for game in assorted().values() for one in (game, game.view(1))])
words = st.sampled_from([*BOX[::4], *CARDS[::4], "x0,0", "RGB@0,0/0", "edge", "over", "dismantle"])
json_values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-1, 5)
    | st.integers()
    | st.floats()
    | st.text()
    | words,
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["tiles", "board"]), inner),
    max_leaves=4,
)


def check_refused_or_sound(kind, text):
    try:
        loaded = kind.from_json(text)
    except cc.RecordError:
        return
    assert kind.from_json(loaded.to_json()) == loaded
    assert (loaded.rollout(1, seed=0).scores >= loaded.scores).all()


@given(originals, st.data())
def test_a_changed_value_anywhere_is_refused_or_sound(original, data):
    holder = record = json.loads(original.to_json())
    while True:
        keys = list(holder) if isinstance(holder, dict) else range(len(holder))
        key = data.draw(st.sampled_from(keys))
        if not (isinstance(holder[key], (dict, list)) and holder[key] and data.draw(st.booleans())):
            break
        holder = holder[key]
    other = data.draw(st.sampled_from(keys))
    match data.draw(st.sampled_from(["replace", "swap", "delete"])):
        case "replace":
            holder[key] = data.draw(json_values)
        case "swap":
            holder[key], holder[other] = holder[other], holder[key]
        case "delete":
            del holder[key]
    check_refused_or_sound(type(original), json.dumps(record))


@given(originals, st.integers(0, 2000), st.integers(0, 9), st.binary(max_size=4))
def test_changed_bytes_are_refused_or_sound(original, at, cut, noise):
    data = original.to_json().encode()
    at %= len(data)
    check_refused_or_sound(type(original), data[:at] + noise + data[at + cut :])
