"""The built-in nouns with their cache, and users' word lists."""

import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dlx
from dlx_plugins.balda import _opencorpora
from dlx_plugins.balda._avoided import OFFENSIVE, SOUND_TWO_LETTER_WORDS
from dlx_plugins.balda._board import Board
from dlx_plugins.balda._dictionary import Dictionary
from dlx_plugins.balda._letters import RUSSIAN, flaw

WORDS = {"ОВОД", "ВОДА", "ЕЖИК", "ЙОД"}
CLEAN = "овод\nвода\nёжик\nйод\n"


def test_the_nouns_are_common_ones_in_the_nominative():
    nouns = _opencorpora.nouns()
    assert 61_000 < len(nouns) < 62_500
    assert set("".join(nouns)) == set(RUSSIAN)
    assert nouns >= {"ВЫВОД", "ОВОД", "ВОДА", "ЕЛКА", "НОЖНИЦЫ", "САНИ", "СУТКИ"}
    assert not nouns & {"ВОДЫ", "ОВОДОМ", "МОСКВА", "ИВАН", "ПУШКИН", "СССР", "БЕЖАТЬ", "КРАСИВЫЙ"}


def test_the_computer_avoids_whole_words_only():
    dictionary = Dictionary.built_in()
    assert _opencorpora.nouns() >= OFFENSIVE | SOUND_TWO_LETTER_WORDS
    assert not dictionary.words & {*OFFENSIVE, "ЙО", "ЛЭ", "ЭФ"}
    assert dictionary.words >= {"СКИПИДАР", "ГРЕБЛЯ", "ХЕРУВИМ", "ЖИДКОСТЬ", "ЕЖ", "УМ", "ЩИ"}


def test_an_obscenity_is_accepted_from_a_person_and_never_played():
    dictionary = Dictionary.built_in()
    moves = dictionary.finder.moves(Board.starting_with("ОПА"), (), dlx.Limits())
    assert "ПАР" in {move.word for move in moves}
    assert "ЖОПА" not in {move.word for move in moves}
    assert "ЖОПА" in dictionary


@pytest.fixture
def extractions(monkeypatch):
    calls = []
    monkeypatch.setattr(_opencorpora, "extract", lambda: calls.append(None) or WORDS)
    return calls


def test_the_nouns_are_extracted_once(tmp_path, extractions):
    cache = tmp_path / "new" / "nouns.gz"
    assert _opencorpora.cached(cache) == _opencorpora.cached(cache) == WORDS
    assert len(extractions) == 1


def test_a_damaged_cache_is_rebuilt(tmp_path, extractions):
    cache = tmp_path / "nouns.gz"
    _opencorpora.cached(cache)
    sound = cache.read_bytes()
    cut_short = [sound[:end] for end in range(len(sound))]
    flipped = [
        sound[:at] + bytes([sound[at] ^ 4]) + sound[at + 1 :] for at in range(10, len(sound))
    ]
    for damaged in *cut_short, *flipped, bytes(100), gzip.compress(b"\xff"), CLEAN.encode():
        cache.write_bytes(damaged)
        assert _opencorpora.cached(cache) == WORDS
        assert set(gzip.decompress(cache.read_bytes()).decode().split()) == WORDS


@pytest.mark.usefixtures("extractions")
def test_a_cache_that_cannot_be_written_costs_a_warning(tmp_path, caplog):
    (tmp_path / "file").touch()
    assert _opencorpora.cached(tmp_path / "file" / "nouns.gz") == WORDS
    assert "cannot keep the nouns" in caplog.text


def words_in(folder, data):
    (folder / "list.txt").write_bytes(data)
    return Dictionary.from_file(folder / "list.txt").words


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1251"]
)
def test_a_word_list_in_every_encoding(tmp_path, encoding, line_end):
    assert words_in(tmp_path, CLEAN.replace("\n", line_end).encode(encoding)) == WORDS


@pytest.mark.parametrize(
    "text",
    [
        "ОВОД\nВода\nЁЖИК\nЙОД",
        "овод вода\tежик\xa0йод \n\n",
        '"овод";"вода"\n"ёжик",йод,\n',
        "# nouns\nовод # a fly\nвода\nёжик\nйод\nовод\n",
        "title: Мои слова\n" + CLEAN,
        "Мои слова\n\n" + CLEAN,
        "о\u0301вод\nвода\u0301\nе\u0308жик\nи\u0306од\n",
    ],
)
def test_a_word_list_as_people_type_it(tmp_path, text):
    assert words_in(tmp_path, text.encode()) == WORDS


def test_a_word_list_in_any_alphabet(tmp_path):
    assert words_in(tmp_path, "straße λόγος ґанок 日本".encode()) == {
        "STRAßE",
        "ΛΌΓΟΣ",
        "ҐАНОК",
        "日本",
    }


def test_entries_that_cannot_be_played_cost_one_warning(tmp_path, caplog):
    assert words_in(tmp_path, (CLEAN + "кто-то\nя\nкoт\n").encode()) == WORDS
    (warning,) = caplog.messages
    assert "list.txt:5: 'КТО-ТО' is passed over, as are 2 more" in warning


@pytest.mark.parametrize(
    ("data", "message"),
    [(b"", "list.txt: the word list has no words"), (b"PK" + bytes(30), "not a text file")],
)
def test_a_file_without_words_is_an_error(tmp_path, data, message):
    with pytest.raises(dlx.SpecError, match=message):
        words_in(tmp_path, data)


@given(st.binary(max_size=30) | st.text(max_size=30).map(str.encode))
def test_any_file_gives_playable_words_or_a_clear_error(tmp_path_factory, data):
    try:
        words = words_in(tmp_path_factory.getbasetemp(), data)
    except dlx.SpecError as error:
        assert error.file.endswith("list.txt")  # noqa: PT017
    else:
        assert words
        assert not any(map(flaw, words))
