"""The built-in nouns, and users' word lists."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dlx
from dlx_plugins.balda._board import RUSSIAN, Board, flaw
from dlx_plugins.balda._dictionary import VOCABULARIES, Dictionary, labelled, nouns

WORDS = {"ОВОД", "ВОДА", "ЕЖИК", "ЙОД"}
CLEAN = "овод\nвода\nёжик\nйод\n"


def test_the_nouns_are_common_ones_in_the_nominative():
    every = nouns("all")
    assert 66_000 < len(every) < 67_000
    assert set("".join(every)) == set(RUSSIAN)
    assert every >= {"ВЫВОД", "ОВОД", "ВОДА", "ЕЛКА", "НОЖНИЦЫ", "САНИ", "СУТКИ"}
    assert not every & {"ОВОДОМ", "МОСКВА", "ИВАН", "ПУШКИН", "СССР", "ГЭС", "БЕЖАТЬ", "КРАСИВЫЙ"}
    assert not every & {"ВОДЫ", "СТОЛЫ", "СТЕНЫ", "ДРУЗЬЯ", "ДНИ"}


@pytest.mark.parametrize(
    "words",
    [
        pytest.param("ЛЮДИ ДЕТИ", id="plurals from another root"),
        pytest.param("ДЕНЬГИ ВОЛОСЫ ГАСТРОЛИ ОПИЛКИ ЩИПЦЫ", id="plurals with a rare singular"),
        pytest.param("ВУЗ ЗАГС НЭП ДЗОТ", id="abbreviations that became words"),
        pytest.param("СЧАСТЬЕ УЩЕЛЬЕ БОБР СУПРУГА", id="filed under another word"),
        pytest.param("АВТОСЕРВИС ПТИЦЕФАБРИКА", id="filed as organisations"),
        pytest.param("ШАУРМА ДУРДОМ ОЗВУЧКА ТРАВМПУНКТ", id="only in the spelling dictionary"),
        pytest.param("ХАЙП КОВИД БИТКОИН", id="newer than both dictionaries"),
    ],
)
def test_nouns_that_are_no_plain_lemmas_of_opencorpora(words):
    assert Dictionary.built_in().words >= set(words.split())


@pytest.mark.parametrize(
    ("words", "vocabularies"),
    [
        ("ВОДА ДОМ ЛЮДИ РОЗА ЧАСЫ КОФЕ МОРОЖЕНОЕ СМАРТФОН", {"common", "familiar", "all"}),
        ("ОВОД ЕЖИК ЛУПА ФАГОТ", {"familiar", "all"}),
        ("ЧЕПАН КЯРИЗ КРОКОИТ ГЭЗ ЖИРЯК", {"all"}),
        pytest.param("ТУТ ПАРКА ТУРА ПОЛОН СТРИТ", {"all"}, id="homographs of frequent words"),
        ("АДИДАС МАРГО ГОЛЛИВУД", set()),
    ],
)
def test_a_vocabulary_limits_what_is_played_and_not_what_is_accepted(words, vocabularies):
    for vocabulary in VOCABULARIES:
        dictionary = Dictionary.built_in(vocabulary)
        for word in words.split():
            assert word in dictionary
            assert (word in dictionary.words) == (vocabulary in vocabularies), (word, vocabulary)


def test_a_learnt_word_is_played_however_rare():
    assert "КЯРИЗ" in Dictionary.built_in("common").amended({"КЯРИЗ": True}).words


def test_the_computer_avoids_whole_words_only():
    dictionary = Dictionary.built_in()
    assert nouns("all") >= labelled("names") | labelled("offensive") | labelled("two_letters")
    assert not dictionary.words & {*labelled("offensive"), "ЙО", "ЛЭ", "ЭФ"}
    assert dictionary.words >= {"СКИПИДАР", "ГРЕБЛЯ", "ХЕРУВИМ", "ЖИДКОСТЬ", "ЕЖ", "УМ", "ЩИ"}


def test_an_obscenity_is_accepted_from_a_person_and_never_played():
    dictionary = Dictionary.built_in()
    moves = dictionary.finder.moves(Board.starting_with("ОПА"), (), dlx.Limits())
    assert "ПАР" in {move.word for move in moves}
    assert "ЖОПА" not in {move.word for move in moves}
    assert "ЖОПА" in dictionary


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
